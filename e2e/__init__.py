"""Real clusters for tests and the demo. See docs/test-clusters.md."""
