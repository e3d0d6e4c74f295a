"""What the live commands do alike for the kinds that own clusters: jobs and services."""
