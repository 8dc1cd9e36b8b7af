"""A game's texts in several languages."""
