"""Editing a project's files with no window, as `wireplay_graphs.editing` edits a graph."""
