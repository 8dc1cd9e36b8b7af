"""Taking edited files into a game that is running."""
