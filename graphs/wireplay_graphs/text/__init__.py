"""Graph files as text: reading, parsing and printing. Start at `parser` and `printer`."""
