"""How a command says no."""

from __future__ import annotations


class Refusal(Exception):
    """A command changed nothing. `reason` tells the user why."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class OutOfReach(Refusal):
    """An output does not reach that far. `promoting.carry_through_variable` gets it there."""
