"""A checked graph as boxes and wires, laid out. `build.picture_of` is the way in."""
