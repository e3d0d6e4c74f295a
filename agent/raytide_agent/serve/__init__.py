"""Deploying Serve on one cluster of a RayService, and following it."""
