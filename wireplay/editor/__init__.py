"""The visual editor. Start at `state.editor`, which every panel is given, or at `app.shell`."""
