"""What a RayJob's conditions and message say."""
