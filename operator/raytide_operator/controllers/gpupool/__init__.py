"""The GPUPool controller."""
