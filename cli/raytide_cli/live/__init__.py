"""Explaining running clusters: `why`, `status` and `list`."""
