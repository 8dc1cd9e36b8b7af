"""Gives every node of a graph its meaning and type, or a located error."""
