"""A spatial index for crowds that are too large for physics."""
