"""The changes to a graph, in words."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from wireplay.drawing.shapes import visible
from wireplay_graphs.model import Model
from wireplay_graphs.picture.changes import Change, Item, summary

_LONGEST_LINE = 160


def report_lines(changes: list[Change], old: Model, new: Model) -> Iterator[str]:
    """Lines count in the new version, apart from those of what was removed."""
    for heading, group in groupby(changes, _heading):
        if heading:
            yield f"  in {visible(heading)}"
        for change in group:
            item, model = (change.new, new) if change.new else (change.old, old)
            assert item is not None
            what = "moved" if change.is_move else change.what
            start = f"{'    ' if heading else '  '}{what:<8} line {model[item.node].place.line}: "
            text = summary(model, item.node)
            if change.old is None or change.new is None:
                yield start + _shown(text)
            elif change.is_move:
                yield f"{start}{_shown(text)}  (from line {old[change.old.node].place.line})"
            else:
                was = summary(old, change.old.node)
                yield start + _shown(text, was)
                yield "was: ".rjust(len(start)) + _shown(was, text)


def _heading(change: Change) -> str:
    item: Item | None = change.new or change.old
    assert item is not None
    if item.node != item.root:
        return item.root_key
    state = item.root_key.rpartition(": ")[0]
    return f"state {state}" if state else ""


def _shown(text: str, other: str = "") -> str:
    """A long line is cut down to the part where it first differs from `other`."""
    if len(text) > _LONGEST_LINE:
        pairs = enumerate(zip(text, other, strict=False))
        same = next((at for at, (one, two) in pairs if one != two), min(len(text), len(other)))
        start = max(0, same - _LONGEST_LINE // 2)
        end = start + _LONGEST_LINE
        text = "…" * bool(start) + text[start:end] + "…" * (end < len(text))
    return visible(text)
