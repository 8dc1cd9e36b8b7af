"""A scene's seeded random numbers. Python and machine code step the same state."""

from __future__ import annotations

import hashlib
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

# A full-period linear congruential generator modulo 2**63, of which only the top 53 bits are
# used. It is one multiplication, so it is as cheap in Python as a generator can be.
MULTIPLIER = 6364136223846793005
INCREMENT = 1442695040888963407
STATE_MASK = (1 << 63) - 1
DROPPED_BITS = 10
UNIT = 2.0**-53


class RandomState(NamedTuple):
    state: int | None = None  # none for the first of the scene's seed


class Random:
    """A scene service."""

    def __init__(self, scene: Scene) -> None:
        self._state = scene.tables["random"].column("state", "int").cells
        self._first_seed = scene.seed
        self.reseed(scene.seed)

    @property
    def state(self) -> int:
        state: int = self._state[0]
        return state

    def reseed(self, seed: int) -> None:
        """Starts the sequence that belongs to `seed`."""
        digest = hashlib.sha256(str(seed).encode()).digest()
        self._state[0] = int.from_bytes(digest[:8]) & STATE_MASK

    def between(self, low: float = 0.0, high: float = 1.0) -> float:
        """A number from `low` up to, but not including, `high`."""
        state: int = (self._state[0] * MULTIPLIER + INCREMENT) & STATE_MASK
        self._state[0] = state
        return low + (high - low) * ((state >> DROPPED_BITS) * UNIT)

    def _capture(self) -> RandomState:
        return RandomState(self._state[0])

    def _restore(self, state: RandomState) -> None:
        if state.state is None:
            self.reseed(self._first_seed)
        else:
            self._state[0] = state.state & STATE_MASK
