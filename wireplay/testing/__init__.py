"""Testing a game with no window. `Game` is the type of pytest's `game` fixture."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wireplay.testing.game import Game as Game
else:

    def __getattr__(name: str) -> object:
        # pytest imports this package in every run, also of projects that are not games.
        if name != "Game":
            raise AttributeError(f"module 'wireplay.testing' has no attribute {name!r}")
        from wireplay.testing.game import Game

        return Game
