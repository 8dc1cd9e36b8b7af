"""The ranges of volumes and pitches."""

from __future__ import annotations

import math

from wireplay_engine.scene.errors import GameError

_LOWEST_PITCH, _HIGHEST_PITCH = 0.125, 8.0


def within(name: str, value: float, lowest: float = 0.0, highest: float = 1.0) -> float:
    if math.isnan(value):
        raise GameError(f"{name} must be a number, not nan")
    return float(min(highest, max(lowest, value)))


def as_pitch(pitch: float) -> float:
    return within("pitch", pitch, _LOWEST_PITCH, _HIGHEST_PITCH)


def not_negative(name: str, value: float) -> float:
    return within(name, value, highest=math.inf)


def require_levels(volume: float, pitch: float) -> None:
    """Of what a saved game holds."""
    if not (0 <= volume <= 1 and _LOWEST_PITCH <= pitch <= _HIGHEST_PITCH):
        raise ValueError(f"a sound cannot have the volume {volume!r} and the pitch {pitch!r}")


class Volume:
    """An attribute that stays between 0 and 1."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, audio: object, owner: type) -> float:
        return 1.0 if audio is None else float(vars(audio).get(self._name, 1.0))

    def __set__(self, audio: object, volume: float) -> None:
        vars(audio)[self._name] = within(self._name, volume)
