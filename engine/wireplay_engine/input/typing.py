"""The keyboard while the player types: keys go to one listener, and not to the game's actions."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

_MODIFIERS = {
    f"{side}_{name}": name
    for side in ("left", "right")
    for name in ("shift", "ctrl", "alt", "super")
}


class Stroke(NamedTuple):
    """A key that went down or repeated, with what the keys that were held make of it."""

    key: str
    selects: bool
    is_shortcut: bool
    by_word: bool


class Typing:
    """`copied` is text for the clipboard, which a window takes away."""

    def __init__(self, controls: dict[str, float]) -> None:
        self._controls = controls
        self.listener: Callable[[str | Stroke], None] | None = None
        self.copied: str | None = None

    def stroke(self, key: str) -> Stroke:
        held = {name for control, name in _MODIFIERS.items() if self._controls.get(control)}
        # Windows reports AltGr, which types letters, as Ctrl and Alt.
        is_shortcut = not held.isdisjoint(("ctrl", "super")) and "alt" not in held
        return Stroke(key, "shift" in held, is_shortcut, not held.isdisjoint(("ctrl", "alt")))
