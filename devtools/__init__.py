"""What maintainers run: generators, and the check of the stability contract."""
