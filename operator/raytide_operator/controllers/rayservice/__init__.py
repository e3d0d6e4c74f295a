"""The controller of RayServices."""
