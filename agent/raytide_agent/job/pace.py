"""How often to ask Ray about a job."""

_FASTEST, _SLOWEST = 0.25, 1.0
# The share of its age by which a job's end may be noticed late.
_LATENESS = 0.001


def poll_pause(age: float) -> float:
    """Returns the seconds between polls: 0.25 for 250 s, and rising to 1 at about 17 minutes."""
    return min(max(_FASTEST, age * _LATENESS), _SLOWEST)
