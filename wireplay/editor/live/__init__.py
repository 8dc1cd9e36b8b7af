"""The running game, in the Hierarchy and the Inspector."""
