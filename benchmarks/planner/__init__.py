"""The planner alone, beside an exact optimum and Ray's own planner."""
