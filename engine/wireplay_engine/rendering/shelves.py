"""Packing boxes into a texture."""

from __future__ import annotations


class Shelves:
    """Finds room in a texture, on rows that each hold boxes of about one height."""

    def __init__(self, width: int, height: int) -> None:
        self._width, self._height = width, height
        self._shelves: list[list[int]] = []
        self._used = 0

    def place(self, width: int, height: int) -> tuple[int, int] | None:
        for shelf in self._shelves:
            left, top, room = shelf
            if height <= room <= height * 1.5 + 4 and left + width <= self._width:
                shelf[0] += width
                return left, top
        if width > self._width or self._used + height > self._height:
            return None
        self._shelves.append([width, self._used, height])
        self._used += height
        return 0, self._used - height
