"""The debugger without its panels: tracing, breakpoints, steps and the search for a last write."""
