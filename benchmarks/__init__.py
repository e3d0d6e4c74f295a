"""Measurements on a test cluster. They report figures and judge none."""
