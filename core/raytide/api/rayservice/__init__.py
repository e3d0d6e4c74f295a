"""The models of a RayService."""
