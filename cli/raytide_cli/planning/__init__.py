"""Running the autoscaler's planner offline."""
