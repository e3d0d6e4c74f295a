"""A real Prometheus beside a test cluster, set up from the chart's monitors and rules."""
