"""The models of RayCronJob."""
