"""Editing one line of text: the caret moves by whole characters as a reader sees them."""

from __future__ import annotations

import unicodedata
from bisect import bisect_left, bisect_right
from typing import NamedTuple

from wireplay_engine.rendering.typesetting.breaking import grapheme_edges, graphemes

_SPELLING = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789 -_.'"
_AS_SPACES = dict.fromkeys(map(ord, "\t\n\r\u2028\u2029"), " ")


class Line(NamedTuple):
    """The selection lies between `anchor` and `caret`. Each method gives the line after an edit."""

    text: str
    caret: int
    anchor: int

    @property
    def selection(self) -> slice:
        return slice(*sorted((self.caret, self.anchor)))

    def moved_to(self, index: int, selects: bool = False) -> Line:
        return Line(self.text, index, self.anchor if selects else index)

    def stepped(self, sign: int, by_word: bool = False, selects: bool = False) -> Line:
        if self.caret != self.anchor and not (selects or by_word):
            return self.moved_to(self.selection.stop if sign > 0 else self.selection.start)
        edges = _word_edges(self.text, sign) if by_word else grapheme_edges(self.text)
        at = bisect_right(edges, self.caret) if sign > 0 else bisect_left(edges, self.caret) - 1
        return self.moved_to(edges[min(len(edges) - 1, max(0, at))], selects)

    def with_word_selected(self) -> Line:
        edges = sorted({*_word_edges(self.text, -1), *_word_edges(self.text, 1)})
        at = min(len(edges) - 1, bisect_right(edges, self.caret))
        return Line(self.text, edges[at], edges[max(0, at - 1)])

    def erased(self, sign: int, by_word: bool = False) -> Line:
        """Without its selection, or else without what lies beside the caret."""
        line = self.stepped(sign, by_word, selects=True) if self.caret == self.anchor else self
        return line.typed("", 0)

    def typed(self, text: str, most: int) -> Line:
        """With its selection replaced by as much of `text` as keeps it within `most` characters."""
        before, after = self.text[: self.selection.start], self.text[self.selection.stop :]
        spaced = text.replace("\r\n", "\n").translate(_AS_SPACES)
        clean = "".join(it for it in spaced if _can_be_typed(it))
        head = unicodedata.normalize("NFC", before + clean) if clean else before
        if clean and len(head) + len(after) > most:
            edges = grapheme_edges(head)
            fitting = edges[max(0, bisect_right(edges, most - len(after)) - 1)]
            head = head[:fitting] if fitting > len(before) else before
        return Line(head + after, len(head), len(head))

    def spelt(self, sign: int, most: int) -> Line:
        """With the character before the caret turned to the next one, or with a first one."""
        line = self.moved_to(self.caret).stepped(-1, selects=True)
        at = _SPELLING.find(line.text[line.selection]) if line.caret != line.anchor else -1
        return line.typed(_SPELLING[(at + sign) % len(_SPELLING) if at >= 0 else 0], most)

    def with_next_letter(self, most: int) -> Line:
        if self.caret < len(self.text):
            return self.stepped(1)
        return self.moved_to(self.caret).typed("a" if self.text[-1:].isalpha() else "A", most)


def _can_be_typed(character: str) -> bool:
    is_noncharacter = "\ufdd0" <= character <= "\ufdef"  # markup's escapes are among them
    return not is_noncharacter and unicodedata.category(character) not in ("Cc", "Cs")


def _word_edges(text: str, sign: int) -> list[int]:
    """Where words end, for going forwards, or else where they begin."""
    edges, at, was_word = [0], 0, False
    for grapheme in graphemes(text):
        is_word = grapheme[0].isalnum() or grapheme == "_"
        if is_word != was_word and is_word == (sign < 0):
            edges.append(at)
        at, was_word = at + len(grapheme), is_word
    return [*edges, len(text)]
