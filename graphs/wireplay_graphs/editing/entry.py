"""One thing that can be added to a graph, as the text that it adds."""

from __future__ import annotations

import enum
from contextlib import suppress
from dataclasses import dataclass

from wireplay_graphs.checking.unit import Unit
from wireplay_graphs.editing import snippets
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.model import OF, Source
from wireplay_graphs.types import NOTHING, Type


class Shape(enum.Enum):
    EXPRESSION = enum.auto()
    ACTION = enum.auto()
    DECLARATION = enum.auto()


@dataclass(frozen=True, slots=True)
class Entry:
    """`inputs` are the pins that a dragged wire may go to, best first. "target.of" is the pin
    `of` of the node on the pin `target`."""

    title: str
    category: str
    doc: str
    text: str
    shape: Shape = Shape.EXPRESSION
    inputs: tuple[tuple[str, Type], ...] = ()
    result: Type = NOTHING
    keywords: str = ""
    local: Source | None = None  # the one that the text names
    aliases: tuple[str, ...] = ()  # what people call it who come from elsewhere
    is_at_hand: bool = False  # it belongs to something that the graph's object has
    is_lacking: bool = False  # it belongs to a component that the graph's object does not have


def harmless_value(unit: Unit, kind: Type) -> str:
    with suppress(Refusal):
        return snippets.first_value(unit, kind)
    return "_"


def component_entry(graph: EditableGraph, name: str, kind: Type) -> Entry:
    doc, inputs = f"An object's {name}, or none.", ((OF, graph.registry.types["object"]),)
    return Entry(
        f"Get {name}", f"components/{name}", doc, f"self.get({name})", inputs=inputs, result=kind
    )
