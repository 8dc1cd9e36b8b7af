"""Writes new names into a text in place, which is far quicker than printing its roots again."""

from __future__ import annotations

import copy
import re
from typing import NamedTuple

from wireplay_graphs.editing.draft import Draft
from wireplay_graphs.editing.moving import Moves, move_in_draft
from wireplay_graphs.editing.spans import FileSpans
from wireplay_graphs.problems import Place
from wireplay_graphs.text.syntax import DECLARATION_WORDS, MODIFIERS

_MAY_MEAN_MORE = {*DECLARATION_WORDS, *MODIFIERS, "start", "to", "as", "_"}
_ALIGNED_COMMENT = "   #"


class Respelled(NamedTuple):
    lines: list[str]
    moves: Moves


def respell(draft: Draft, old: FileSpans, lines: list[str]) -> Respelled | None:
    """Writes an edit that only gave nodes other names.

    None if it did more, or if a new name might be read as something else, which only printing
    and parsing can tell.
    """
    model = draft.model
    names = {model[each].name for each in draft.respelled}
    if draft.touched or not names or not names.isdisjoint(_MAY_MEAN_MORE):
        return None
    text = "\n".join(lines)
    if not text.isascii() and not all(map(str.isascii, names)):
        return None  # its accents may be written in another way
    if any(re.search(rf"\b{name}\b", text) for name in names if name in text):
        return None
    lines, growth = lines.copy(), dict[int, list[tuple[int, int]]]()
    changes = [(model[each].place, was, model[each].name) for each, was in draft.respelled.items()]
    for (number, column), was, now in sorted(changes, reverse=True):
        line = lines[number - 1]
        if not line.startswith(was, column - 1) or _ALIGNED_COMMENT in line or '\\"' in line:
            return None
        lines[number - 1] = line[: column - 1] + now + line[column - 1 + len(was) :]
        growth.setdefault(number, []).append((column, len(now) - len(was)))

    def moved(place: Place) -> Place:
        if place.line not in growth:
            return place
        more = sum([by for column, by in growth[place.line] if column < place.column])
        return Place(place.line, place.column + more)

    for ids, span in old.spans.items():
        if not growth.keys().isdisjoint(range(span.start + 1, span.stop + 1)):
            for root in (each for it in ids for each in (it, *model[it].members)):
                draft.put(root, copy.copy(model[root]))  # which tells a picture that it changed
    moves = Moves(moved)
    if any(len(was) != len(now) for _, was, now in changes):
        move_in_draft(draft, list(model.dag), moves)
    return Respelled(lines, moves)
