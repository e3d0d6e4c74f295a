"""Speaking to Ray's GCS and raylets over gRPC, without importing Ray."""
