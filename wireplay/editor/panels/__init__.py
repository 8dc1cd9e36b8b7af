"""The panels for text, problems, the log, search results and the game."""
