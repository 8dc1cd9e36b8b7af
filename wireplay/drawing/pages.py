"""Whole drawings, of a graph or of changes, and saving them."""

from __future__ import annotations

from collections.abc import Container, Mapping
from pathlib import Path

from wireplay.drawing.layers import (
    diagram_layer,
    heading_layer,
    key_layer,
    legend_layer,
    picture_layer,
)
from wireplay.drawing.shapes import Drawing, Layer, measure, stacked
from wireplay.drawing.svg import to_svg
from wireplay_graphs.checking.unit import Unit
from wireplay_graphs.picture.arrangement import Arrangement
from wireplay_graphs.picture.build import picture_of
from wireplay_graphs.picture.changes import Comparison, box_marks
from wireplay_graphs.picture.parts import Box, Picture
from wireplay_graphs.picture.states import state_diagram
from wireplay_graphs.problems import GraphError, Problem
from wireplay_graphs.text.files import write_atomically

_NARROWEST_LEGEND = 600


def graph_drawing(
    unit: Unit, arrangement: Arrangement | None = None, only: Container[int] | None = None
) -> Drawing:
    """With `only`, just those roots, with no legend or state diagram."""
    rows = _rows(picture_of(unit, measure, arrangement, only=only))
    diagram = state_diagram(unit, measure)
    if diagram.transitions and only is None:
        rows.insert(-1, [diagram_layer(diagram)])
    return stacked(rows)


def change_rows(
    comparison: Comparison, old: Unit, new: Unit, old_name: str, new_name: str
) -> list[list[Layer]]:
    """The roots and declarations that differ: as they were, if any was lost, and as they are."""
    changes = comparison.changes
    before = picture_of(old, measure, only={each.old.root for each in changes if each.old})
    after = picture_of(new, measure, only=comparison.touched_roots)
    old_marks, new_marks = box_marks(changes, before, after)
    rows = []
    if before.sections or before.declarations or before.frames:
        rows.append([heading_layer("Before", old_name)])
        rows += _rows(before, old_marks, {it.old.node: it.what for it in changes if it.old})
    if after.sections or after.declarations or after.frames:
        rows.append([heading_layer("After", new_name)])
        rows += _rows(after, new_marks, {it.new.node: it.what for it in changes if it.new})
    return rows


def changes_drawing(rows: list[list[Layer]]) -> Drawing:
    return stacked([[key_layer()], *rows] if rows else [[heading_layer("No changes")]])


def _rows(
    picture: Picture,
    marks: Mapping[Box, str] | None = None,
    declaration_marks: Mapping[int, str] | None = None,
) -> list[list[Layer]]:
    body = picture_layer(picture, marks)
    room = max(body.bounds.width, _NARROWEST_LEGEND)
    entries = picture.declarations
    legend = [legend_layer(entries, room, declaration_marks)] if entries else []
    return [legend, [body] if body.shapes else []]


def save_drawing(drawing: Drawing, path: Path) -> None:
    """As PNG if the name says so, else as SVG. Raises GraphError."""
    if path.suffix.lower() != ".png":
        write_atomically(path, to_svg(drawing))
        return
    from wireplay.drawing.png import TooLarge, to_png

    try:
        write_atomically(path, to_png(drawing))
    except TooLarge as error:
        raise GraphError([Problem(f"{error}; draw it as SVG", str(path))]) from None
