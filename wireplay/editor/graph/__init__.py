"""The graph canvas, its side panel and its text pane. Start at `panels`."""
