"""Benchmarks of the operator at scale: a real API server, and a stand-in for the kubelets."""
