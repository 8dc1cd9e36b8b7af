"""The scene editor's `panels`, and the `session` that they share."""
