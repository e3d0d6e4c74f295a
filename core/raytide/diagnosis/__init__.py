"""What Kubernetes knows about why workers do not come. The sidecar and the CLI share it."""
