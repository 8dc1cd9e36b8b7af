"""Data that outlives a run: high scores, settings and key bindings."""
