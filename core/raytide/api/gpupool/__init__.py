"""The GPUPool resource."""
