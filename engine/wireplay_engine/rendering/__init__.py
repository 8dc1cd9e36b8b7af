"""What is drawn, as components and plain data. Nothing here needs a window."""
