"""Pure builders: from a RayCluster to the objects that it needs."""
