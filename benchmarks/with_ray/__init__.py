"""Benchmarks on a whole cluster, with real Ray."""
