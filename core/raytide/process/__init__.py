"""What a long-running program needs around its work: logs, health, metrics, signals."""
