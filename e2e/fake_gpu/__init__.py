"""A device plugin for GPUs that do not exist. Imports nothing else of the repository."""
