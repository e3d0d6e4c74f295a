"""Reads and explains RayServices."""
