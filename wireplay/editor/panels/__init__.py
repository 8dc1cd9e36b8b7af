"""The panels for text, problems, the log and the game."""
