"""The steps that undo and redo walk."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

Contents = dict[str, bytes | None]  # by key; None where there is no file

_MOST_BYTES = 512 * 1024 * 1024


@dataclass
class Step:
    label: str
    before: Contents
    after: Contents
    reaches_disk: bool = False

    @property
    def size(self) -> int:
        return sum(len(data or b"") for data in (*self.before.values(), *self.after.values()))


class History:
    def __init__(self) -> None:
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self._gesture: Hashable = None
        self._size = 0  # never less than the true size

    def record(self, step: Step, gesture: Hashable = None) -> None:
        """A step joins the last one if both are of the same gesture."""
        self.undone.clear()
        if gesture is not None and gesture == self._gesture:
            last = self.done.pop()
            before, after = step.before | last.before, last.after | step.after
            step = Step(last.label, before, after, last.reaches_disk or step.reaches_disk)
        if step.before == step.after:
            self._gesture = None
            return
        self.done.append(step)
        self._gesture = gesture
        self._size += step.size
        if self._size > _MOST_BYTES:
            self._size = sum(each.size for each in self.done)
            while self._size > _MOST_BYTES and len(self.done) > 1:
                self._size -= self.done.pop(0).size

    def end_gesture(self) -> None:
        self._gesture = None

    def mentions(self, key: str) -> bool:
        return any(key in step.after for step in (*self.done, *self.undone))
