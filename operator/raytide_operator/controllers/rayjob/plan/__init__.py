"""What to do about a RayJob: pure functions of a snapshot."""
