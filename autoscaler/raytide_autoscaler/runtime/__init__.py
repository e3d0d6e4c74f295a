"""The moving parts: the loop, its view of Kubernetes, and what it publishes."""
