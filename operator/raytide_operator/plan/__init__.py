"""Pure decisions: from a snapshot and the time to actions, each with its reason."""
