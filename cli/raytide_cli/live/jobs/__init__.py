"""What `why`, `status` and `list` read and say of RayJobs and RayCronJobs."""
