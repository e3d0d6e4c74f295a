"""What a RayService's status says."""
