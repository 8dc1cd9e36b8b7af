"""Prints the IR as Python: the tier that is always there."""
