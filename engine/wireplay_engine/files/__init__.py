"""A game's files on disk."""
