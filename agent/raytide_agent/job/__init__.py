"""Submitting, following and stopping one Ray job."""
