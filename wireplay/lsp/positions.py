"""Between our places and the protocol's positions, which count in a client's own units."""

from __future__ import annotations

import re

from lsprotocol import types as lsp
from pygls.workspace import PositionCodec

from wireplay.authoring.text.formatting import replacements
from wireplay.authoring.text.spans import Span
from wireplay_graphs.problems import Place

_LINE_END = re.compile(r"\r\n|\r|\n")  # and not the further ones of `str.splitlines`


class ClientText:
    """A text as the client has it. Ours has no byte-order mark, and ends its lines with LF."""

    def __init__(self, text: str, codec: PositionCodec) -> None:
        self._codec = codec
        self._lines = _LINE_END.split(text)
        self._marks = len(text) - len(text.lstrip("\ufeff"))
        self._line_end = found[0] if (found := _LINE_END.search(text)) else "\n"

    def place(self, position: lsp.Position) -> Place:
        """One beyond the end of its line, or of the text, counts as that end."""
        index = min(position.line, len(self._lines) - 1)
        line = self._lines[index]
        units = self._units(line)
        wanted = lsp.Position(
            0, min(position.character, units) if index == position.line else units
        )
        column = self._codec.position_from_client_units([line], wanted).character
        return Place(index + 1, max(column - self._marks * (index == 0), 0) + 1)

    def position(self, place: Place) -> lsp.Position:
        index = min(max(place.line - 1, 0), len(self._lines) - 1)
        column = max(place.column - 1, 0) + self._marks * (index == 0)
        return lsp.Position(index, self._units(self._lines[index][:column]))

    def between(self, start: Place, end: Place) -> lsp.Range:
        return lsp.Range(self.position(start), self.position(end))

    def range(self, span: Span) -> lsp.Range:
        return self.between(span.place, span.end)

    def edits_to(self, new: str) -> list[lsp.TextEdit]:
        """They keep its kind of line end."""
        old = "\n".join(self._lines)[self._marks :]
        return [
            lsp.TextEdit(self.between(start, end), text.replace("\n", self._line_end))
            for start, end, text in replacements(old, new)
        ]

    def _units(self, text: str) -> int:
        return len(text) if text.isascii() else int(self._codec.client_num_units(text))
