"""Prints `on pixel` as GLSL that is valid both as 3.30 and as ES 3.00."""
