"""A trembling of the picture that dies away."""

import math
from typing import NamedTuple

from wireplay_engine.world.values import Vec2


class Shake(NamedTuple):
    """`end`, and every `now`, is in real seconds since the game began."""

    strength: float = 0.0
    seconds: float = 1.0
    end: float = 0.0

    def reach(self, now: float) -> float:
        return self.strength * max(0.0, self.end - now) / self.seconds

    def offset(self, now: float) -> Vec2:
        # Waves of unrelated lengths look random, and take no numbers from the game's generator.
        x = 0.7 * math.sin(now * 71.0) + 0.3 * math.sin(now * 127.0 + 1.0)
        y = 0.7 * math.cos(now * 83.0) + 0.3 * math.sin(now * 109.0 + 2.0)
        return Vec2(x, y) * self.reach(now)
