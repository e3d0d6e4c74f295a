"""Replaying a trace of tasks through the planners, in virtual time."""
