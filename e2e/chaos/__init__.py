"""`make chaos`: real Ray work under faults, on the sandbox."""
