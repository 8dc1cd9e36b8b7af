"""The built-in nodes, a module for each category."""
