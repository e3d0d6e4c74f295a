"""The autoscaler: turns pending Ray work into replicas. It never writes a Pod."""
