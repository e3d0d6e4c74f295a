"""The operator: turns RayClusters into Pods. It never talks to Ray."""
