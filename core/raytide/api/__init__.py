"""The RayCluster API and what can be derived from it without I/O."""
