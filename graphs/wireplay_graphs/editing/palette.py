"""The entries that suit a place in a graph. `searching` finds one among them."""

from __future__ import annotations

import re
from dataclasses import replace

from wireplay_graphs import types
from wireplay_graphs.editing import accepting, converting, structure
from wireplay_graphs.editing.entries import all_entries
from wireplay_graphs.editing.entry import Entry, Shape
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.structure import Input, Output
from wireplay_graphs.model import Source
from wireplay_graphs.types import Type


def entries(
    graph: EditableGraph,
    *,
    root: int | None = None,
    after: Output | None = None,
    from_output: Source | None = None,
    to_input: Input | None = None,
) -> list[Entry]:
    """What can be added in a root, or wired to what was dragged from. See `nodes.add`."""
    model, operand = graph.model, types.UNKNOWN
    if anchor := after or from_output or to_input:
        root = structure.root_of(model, anchor[0])
    if after:
        in_sight = structure.locals_after(model, after)
    elif to_input:
        in_sight = structure.locals_at(model, to_input[0])
        operand = accepting.wanted_at(graph, to_input).type
    else:
        in_sight = structure.locals_in(model, root) if root else {}
    if from_output:
        operand = accepting.output_type(graph, from_output)
    if operand in (types.UNKNOWN, types.ANY):
        operand = types.INT
    found = list(all_entries(graph, root, in_sight, operand))
    if after:
        found = [each for each in found if each.shape is Shape.ACTION]
    elif from_output:
        kind = accepting.output_type(graph, from_output)
        found = [_as_wired(each, kind) for each in found if input_for(each, kind)]
        found.sort(key=lambda each: (not _fitting_input(each, kind), each.inputs[0][1] != kind))
    elif to_input:
        wanted = accepting.wanted_at(graph, to_input)
        may_act = model.signal_into(structure.statement_of(model, to_input[0]))
        found = [each for each in found if each.result is not types.NOTHING]
        found = [each for each in found if may_act or each.shape is Shape.EXPRESSION]
        found = [
            each
            for each in found
            if isinstance(each.result, types.Variable)
            or wanted.takes(each.result)
            or converting.converts(each.result, wanted.type)
        ]
        found.sort(key=lambda each: (not wanted.takes(each.result), each.result != operand))
    # Of a node's overloads, the first that fits stands for all.
    firsts: dict[tuple[str, str], Entry] = {}
    for each in found:
        firsts.setdefault((each.category, each.title), each)
    return list(firsts.values())


def _as_wired(entry: Entry, kind: Type) -> Entry:
    """An object on the wire takes the place of `self`."""
    if kind.name != "object":
        return entry
    return replace(entry, title=re.sub(r"\bself\.", "object.", entry.title))


def input_for(entry: Entry, kind: Type) -> str | None:
    """The pin of a new node that a wire of this type goes to."""
    converting_ones = (key for key, wanted in entry.inputs if converting.converts(kind, wanted))
    return _fitting_input(entry, kind) or next(converting_ones, None)


def _fitting_input(entry: Entry, kind: Type) -> str | None:
    return next((key for key, wanted in entry.inputs if accepting.fits(kind, wanted)), None)
