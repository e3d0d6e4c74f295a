"""What the controllers of RayJob and RayService share, as the owners of clusters."""
