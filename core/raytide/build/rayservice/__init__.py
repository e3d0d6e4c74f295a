"""Builds the objects of a RayService."""
