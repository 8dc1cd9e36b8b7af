"""The graph language: its model, text, checker and compiler. It knows nothing of games."""
