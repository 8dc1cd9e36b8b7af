"""The form for game.toml."""
