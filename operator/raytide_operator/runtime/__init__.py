"""The moving parts: caches, the queue, and the writes that carry out a plan."""
