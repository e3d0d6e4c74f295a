"""The rolling upgrade: two clusters behind one Service, within a budget of GPU workers."""
