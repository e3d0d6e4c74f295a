"""Pure decisions: from a snapshot and the time to orders, each with its reason."""
