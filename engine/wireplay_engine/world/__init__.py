"""The state of a game as plain data. It imports nothing else of the engine."""
