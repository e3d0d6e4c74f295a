"""The command line: `raytide`, also installed as `kubectl-raytide`."""
