"""Speaking to the Ray GCS over gRPC, without importing Ray."""
