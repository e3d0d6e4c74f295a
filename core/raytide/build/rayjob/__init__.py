"""Builders of what a RayJob makes: its cluster, its submitter, and its request to Ray."""
