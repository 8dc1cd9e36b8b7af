"""The player's changes to the bindings, as they stand in the saved data."""

from __future__ import annotations

from wireplay_engine.input.bindings import read_controls
from wireplay_engine.input.controls import InputError
from wireplay_engine.saves.service import Saves

_KEY = "wireplay.bindings"


class SavedBindings:
    def __init__(self, saves: Saves) -> None:
        self._saves = saves

    def read(self) -> tuple[dict[str, tuple[str, ...]], list[InputError]]:
        """Each changed action's controls, and an error for each entry that cannot be used."""
        changed, problems = {}, []
        for action, controls in self._entries().items():
            try:
                changed[action] = read_controls(action, controls)
            except InputError as error:
                problems.append(InputError(f"a saved binding is ignored: {error}"))
        return changed, problems

    def set(self, action: str, controls: object) -> None:
        self._saves.set(_KEY, {**self._entries(), action: list(read_controls(action, controls))})

    def forget(self, action: str) -> None:
        self._saves.set(_KEY, {name: it for name, it in self._entries().items() if name != action})

    def clear(self) -> None:
        self._saves.set(_KEY, {})

    def _entries(self) -> dict[str, object]:
        saved = self._saves.get(_KEY)
        return saved if isinstance(saved, dict) else {}
