"""Keyboard shortcuts, as the menus write them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache

from imgui_bundle import imgui

# The Edit menu's entries that the canvas and the scene's panels each do in their own way.
EDIT_KEYS = {
    "Cut": "Ctrl+X",
    "Copy": "Ctrl+C",
    "Paste": "Ctrl+V",
    "Duplicate": "Ctrl+D",
    "Delete": "Delete Backspace",
    "Select all": "Ctrl+A",
    "Find in the graph": "Ctrl+F",
}


@cache
def chords_of(keys: str) -> tuple[int, ...]:
    """ImGui's number for each chord of a text such as "Ctrl+Y Ctrl+Shift+Z"."""

    def chord(text: str) -> int:
        *modifiers, key = text.split("+")
        return sum(int(getattr(imgui.Key, it)) for it in [key, *(f"mod_{it}" for it in modifiers)])

    return tuple(map(chord, keys.lower().split()))


def edit_chords(commands: Mapping[str, Callable[[], object]]) -> dict[int, Callable[[], object]]:
    return {chord: run for name, run in commands.items() for chord in chords_of(EDIT_KEYS[name])}
