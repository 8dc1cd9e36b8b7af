"""Help with graphs, scenes and prefabs as text, for the text pane and the language server."""
