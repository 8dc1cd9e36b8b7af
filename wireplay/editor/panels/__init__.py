"""The panels for files, text, problems, the log and the game."""
