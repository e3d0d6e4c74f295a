"""The packing planner. `planner.plan` takes `demand` and `supply` and returns a `result`."""
