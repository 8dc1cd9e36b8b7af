"""Brings a model up to a new text by reading only the declarations that differ."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from wireplay_graphs.editing import structure
from wireplay_graphs.editing.excerpts import long_roots
from wireplay_graphs.editing.matching import counterparts, shared_length, transplant
from wireplay_graphs.editing.moving import down, move_places
from wireplay_graphs.editing.rewriting import STAND_IN, Part
from wireplay_graphs.editing.spans import file_spans
from wireplay_graphs.model import Comments, Model
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.parser import read_model

Ids = tuple[int, ...]  # declarations that share a line


def patch(model: Model, text: str) -> bool:
    """Nodes that are still there keep their ids. False if the whole text has to be read."""
    old, new = model.lines, text.split("\n")
    if not model.declarations or "\r" in text or text.startswith("\ufeff"):
        return False
    head = shared_length(old, new)
    tail = shared_length(old[head:][::-1], new[head:][::-1])
    whose, changed = file_spans(model, old), range(head, len(old) - tail)
    for root in long_roots(model, old, whose).values():
        if head in root.span and root.reread(new, changed):
            return True
    spans = whose.spans
    before = [ids for ids, span in spans.items() if span.stop <= head]
    # Lines above a declaration are its comments, so what is read has to end in unchanged code.
    after = [ids for ids, span in spans.items() if span.start > len(old) - tail]
    after = [ids for ids in after if ids != next(iter(spans)) and ids not in before]
    if (part := _read_between(model, spans, before, after, new)) is None:
        return False
    added = len(new) - len(old)
    first, last = sum(map(len, before)), len(model.declarations) - sum(map(len, after))
    fresh = part.declarations[bool(before) :]
    if added:
        move_places(model, structure.subtree(model, *model.declarations[last:]), down(added))
    stale = model.declarations[first:last]
    pairs = counterparts(Part(model, stale, Comments()), Part(part, fresh, Comments()))
    ids = transplant(model, stale, part, fresh, pairs)
    model.declarations[first:last] = [ids[each] for each in fresh]
    above, below = (model if before else part).comments, (model if after else part).comments
    model.dag.graph["comments"] = Comments(above.above, below=below.below)
    model.lines = new
    return True


def _read_between(
    model: Model, spans: Mapping[Ids, range], before: list[Ids], after: list[Ids], lines: list[str]
) -> Model | None:
    """Reads what is between, and shortens `before` and `after` where an error may reach them."""

    def is_damaged(owner: Model, ids: Iterable[int]) -> bool:
        return any(owner[each].damage for each in ids)

    taken = {*before, *after}
    if after and any(is_damaged(model, ids) for ids in spans if ids not in taken):
        after.pop(0)  # unread lines above it have passed for blank ones
    for _ in range(3):
        while before and is_damaged(model, before[-1]):
            before.pop()
        while after and is_damaged(model, after[0]):
            after.pop(0)
        start = spans[before[-1]].stop if before else 0
        end = spans[after[0]].start + len(lines) - len(model.lines) if after else len(lines)
        above = [*[""] * (start - 1), STAND_IN] if before else []
        try:
            part = read_model("\n".join(above + lines[start:end]), model.file)
        except GraphError:
            return None
        reaches_back = before and is_damaged(part, part.declarations[:1])
        reaches_on = after and is_damaged(part, part.declarations[-1:])
        if not reaches_back and not reaches_on:
            return part
        if reaches_back:
            before.pop()
        if reaches_on:
            after.pop(0)
    return None
