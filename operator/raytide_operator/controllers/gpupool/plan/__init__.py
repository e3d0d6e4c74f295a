"""Pure functions between the caches and `raytide.pool`: its inputs, and what follows from it."""
