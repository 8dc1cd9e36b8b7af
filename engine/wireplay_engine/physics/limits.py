"""Checks on numbers before they reach the solver, which aborts the process on a bad one."""

from __future__ import annotations

from wireplay_engine.scene.errors import GameError
from wireplay_engine.world.values import Vec2

LARGEST = 1e9
# A position that a game changes by more than this in one step has jumped, not travelled.
LONGEST_MOVE = 100.0
IDLE_SPEED = 4.0  # a body that stays slower than this may fall asleep
NUMBERS = (float, int)


def checked(name: str, value: float, least: float = -LARGEST, most: float = LARGEST) -> float:
    if not isinstance(value, NUMBERS) or not least <= value <= most:
        raise GameError(f"{name} must be a number from {least:g} to {most:g}, not {value!r}")
    return value


def checked_vector(name: str, value: tuple[float, float], least: float = -LARGEST) -> Vec2:
    try:
        x, y = value
        if least <= x <= LARGEST and least <= y <= LARGEST:
            if type(value) is Vec2 and type(x) is float and type(y) is float:
                return value
            return tuple.__new__(Vec2, (float(x), float(y)))
    except (TypeError, ValueError):
        pass
    raise GameError(f"{name} must be two numbers from {least:g} to {LARGEST:g}, not {value!r}")


def checked_choice(name: str, value: str, *choices: str) -> str:
    if value not in choices:
        raise GameError(f"{name} is one of {', '.join(choices)}; not {value!r}")
    return value


def require_finite(name: str, value: object) -> None:
    """Of each number in stored tuples and lists. The bound is far past what any run reaches."""
    if isinstance(value, tuple | list):
        for each in value:
            require_finite(name, each)
    elif isinstance(value, float) and not abs(value) <= LARGEST**2:
        raise ValueError(f"{name} cannot hold {value!r}")
