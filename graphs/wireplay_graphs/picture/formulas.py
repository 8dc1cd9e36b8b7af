"""Which expressions read better as a line of text than as boxes, and that text."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from wireplay_graphs import types
from wireplay_graphs.checking.fitting import NO_VALUES
from wireplay_graphs.checking.unit import EnumChoice, Unit
from wireplay_graphs.model import OF, VALUE, Kind, Node, Pin, Source
from wireplay_graphs.text.precedence import needs_brackets
from wireplay_graphs.text.strings import spelled_parts

OPERATORS = frozenset({Kind.UNARY, Kind.BINARY, Kind.COMPARE, Kind.FORMAT})
_GETTERS = frozenset({Kind.NAME, Kind.MEMBER, Kind.INDEX})
_MAKERS = frozenset({Kind.CALL, Kind.LIST, Kind.MAP})
_NAMED = frozenset({Kind.NAME, Kind.MEMBER})
_MOST_ITEMS_IN_A_PIN = 4
TARGET = "target"


class Target(NamedTuple):
    """A component node's first pin: an object, or the component itself."""

    component: str
    node: int
    pin: Pin
    hidden: list[int]  # the nodes that the title stands for


def is_component(kind: types.Type | None) -> bool:
    """Whether it is the type of a component, or of a graph's instance."""
    return isinstance(kind, types.Reference) and kind.name not in ("object", "task")


class Reading:
    """Questions about how a checked file's expressions are drawn."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.nodes = unit.model.nodes
        self.sources = unit.model.sources

    def source(self, node_id: int, pin: Pin) -> Source | None:
        return self.sources(node_id).get(pin.key) if pin.literal is None else None

    def expression(self, node_id: int, pin: Pin | None) -> int | None:
        source = self.sources(node_id).get(pin.key) if pin else None
        return source.node if source and source.output == VALUE else None

    def is_qualifier(self, node_id: int) -> bool:
        """Whether it only says where a name is found, as `input` does in `input.axis`."""
        return isinstance(self.unit.node_types.get(node_id), NO_VALUES)

    def is_getter(self, node_id: int) -> bool:
        """Whether it is a link of a chain such as `self.get(Sprite).color`."""
        node = self.nodes[node_id]
        return node.kind in _GETTERS or self.is_component_lookup(node_id)

    def is_component_lookup(self, node_id: int) -> bool:
        """Whether it is a call such as `other.get(Sprite)`."""
        node = self.nodes[node_id]
        if node.name != "get" or (node.kind, len(node.pins)) != (Kind.CALL, 2) or not node.pin(OF):
            return False
        kind = self.expression(node_id, node.arguments[0])
        return kind is not None and self.is_qualifier(kind)

    def target_of(self, node_id: int) -> Target | None:
        """What a component's field or method works on. A lookup counts as its own."""
        pin = self.nodes[node_id].pin(OF)
        if pin is None or self.nodes[node_id].kind is Kind.INDEX:
            return None
        lookup = node_id if self.is_component_lookup(node_id) else self.expression(node_id, pin)
        if lookup is not None and self.is_component_lookup(lookup):
            call = self.nodes[lookup]
            named = Formula(self, self.expression(lookup, call.arguments[0]) or 0)
            hidden = [lookup] * (lookup != node_id) + named.nodes
            return Target(named.text, lookup, call.pin(OF) or pin, hidden)
        given = self.unit.inputs.get(node_id, {}).get(OF)
        kind = given and (given.wanted if given.is_empty else given.type)
        if kind and is_component(kind) and kind.name != "Component":
            return Target(kind.name, node_id, pin, [])
        return None

    def is_written_out(self, node_id: int) -> bool:
        """Whether it is a constructor or short list of literals, such as `vec2(1, 1)`."""
        node = self.nodes[node_id]
        if node.kind not in _MAKERS:
            return False
        if node.kind is Kind.CALL:
            made = self.unit.node_types.get(node_id)
            if (
                not made
                or made.name != node.name
                or not isinstance(made, types.Record | types.Path)
            ):
                return False
        return len(node.pins) <= _MOST_ITEMS_IN_A_PIN and all(pin.literal for pin in node.pins)

    def fits_in_pin(self, node_id: int) -> bool:
        node = self.nodes[node_id]
        if node.name == "self" and node.kind is Kind.NAME:
            return True
        if node.kind in _NAMED:
            meaning = self.unit.meanings.get(node_id)
            return isinstance(meaning, EnumChoice) if meaning else self.is_qualifier(node_id)
        return self.is_written_out(node_id)


class Formula:
    """The text of an expression, with a hole for each part that needs a box or a wire.

    `holes` has the node, pin and name of each. With `keeps_operators` off, operators are holes.
    With `has_target`, `self.get(Label).text` reads `Label.text`, and `target` has `self`'s pin.
    """

    def __init__(
        self, reading: Reading, node_id: int, keeps_operators: bool = True, has_target: bool = False
    ) -> None:
        self._reading = reading
        self._keeps_operators = keeps_operators
        self._parts: list[str] = []
        self._unnamed: list[tuple[int, int, Pin]] = []
        self._locals: set[Source] = set()
        self.nodes: list[int] = []
        self.holes: list[tuple[int, Pin, str]] = []
        self.has_operators = False
        self.target: Target | None = None
        self._targeted = self._find_target(node_id) if has_target else None
        self._write(node_id)
        if self._unnamed:
            self._name_holes()
        self.text = "".join(self._parts)

    def _find_target(self, link: int | None) -> int | None:
        reading = self._reading
        while link is not None and reading.nodes[link].pins and reading.is_getter(link):
            if target := reading.target_of(link):
                self.target = target
                return link
            link = reading.expression(link, reading.nodes[link].pin(OF))
        return None

    def _name_holes(self) -> None:
        if len(self.holes) == 1 and not self._unnamed[0][0] and not self.has_operators:
            return  # `.position.x`, on whatever is wired in
        names = _spare_names(set(self._parts))
        for part, hole, pin in self._unnamed:
            self._parts[part] = name = next(names)
            self.holes[hole] = self.holes[hole][0], pin, name

    def _write(self, node_id: int) -> None:
        node, write = self._reading.nodes[node_id], self._parts.append
        self.nodes.append(node_id)
        kind, pins = node.kind, node.pins
        if self.target and node_id == self._targeted:
            self.nodes += self.target.hidden
            write(self.target.component + f".{node.name}" * (kind is Kind.MEMBER))
        elif kind is Kind.NAME:
            write(node.name)
        elif kind is Kind.MEMBER:
            self._operand(node_id, node, pins[0])
            write(f".{node.name}")
        elif kind is Kind.INDEX:
            self._operand(node_id, node, node.pin(OF) or Pin(OF))
            write("[")
            self._operand(node_id, node, node.pin("index") or Pin("index"))
            write("]")
        elif kind is Kind.CALL and (holder := node.pin(OF)):
            self._operand(node_id, node, holder)
            write(f".{node.name}(")
            self._operand(node_id, node, node.arguments[0])
            write(")")
        elif kind in OPERATORS:
            self.has_operators = True
            self._operation(node_id, node)
        else:
            write(_written_out(node))

    def _operation(self, node_id: int, node: Node) -> None:
        write = self._parts.append
        if node.kind is Kind.FORMAT:
            first, *pieces = spelled_parts(node)
            write(f'"{first}')
            for pin, form, piece in zip(node.pins, node.formats, pieces, strict=False):
                write("{")
                self._operand(node_id, node, pin)
                write((f":{form}}}" if form else "}") + piece)
            write('"')
            return
        if node.kind is Kind.UNARY:
            write("not " if node.name == "not" else node.name)
        for number, pin in enumerate(node.pins):
            if number:
                write(f" {node.parts[number - 1] if node.parts else node.name} ")
            self._operand(node_id, node, pin)

    def _operand(self, node_id: int, node: Node, pin: Pin) -> None:
        reading, write = self._reading, self._parts.append
        source = reading.source(node_id, pin)
        if pin.literal is not None:
            spelling = pin.literal.spelling
            write(f"({spelling})" if needs_brackets(node, pin.key, pin.literal) else spelling)
        elif source is not None and source.output != VALUE:
            write(source.output)
            if source not in self._locals:
                self._locals.add(source)
                self.holes.append((node_id, pin, source.output))
        elif source is not None and self._is_plain(source.node):
            inner = reading.nodes[source.node]
            bracketed = inner.kind in OPERATORS and (
                pin.parenthesised or needs_brackets(node, pin.key, inner)
            )
            if bracketed:
                write("(")
            self._write(source.node)
            if bracketed:
                write(")")
        else:
            self._unnamed.append((len(self._parts), len(self.holes), pin))
            self.holes.append((node_id, pin, ""))
            write("")

    def _is_plain(self, node_id: int) -> bool:
        kind = self._reading.nodes[node_id].kind
        if kind in OPERATORS:
            return self._keeps_operators
        return self._reading.is_getter(node_id) or self._reading.is_written_out(node_id)


def _written_out(node: Node) -> str:
    items = [
        (f"{pin.label} = " if pin.label else "") + (pin.literal.spelling if pin.literal else "_")
        for pin in node.pins
    ]
    if node.kind is Kind.MAP:
        return "{" + ", ".join(map(": ".join, zip(items[::2], items[1::2], strict=False))) + "}"
    return f"[{', '.join(items)}]" if node.kind is Kind.LIST else f"{node.name}({', '.join(items)})"


def _spare_names(taken: set[str]) -> Iterator[str]:
    for lap in count():
        for letter in "ABCDEFGHJKLMNPQRSTUVWXYZ":
            if (name := f"{letter}{lap or ''}") not in taken:
                yield name
