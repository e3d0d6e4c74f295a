"""What the operator, the autoscaler and the command line share."""
