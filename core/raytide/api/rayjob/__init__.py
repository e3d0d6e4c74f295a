"""The models of RayJob."""
