"""The decisions of a RayService's reconcile, as pure functions of a snapshot."""
