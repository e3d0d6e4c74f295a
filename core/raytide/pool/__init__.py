"""Choosing the workers that make room for a Pod, for the operator and `raytide simulate`."""
