"""A wire that is being dragged, a box that is dragged onto one, and cutting wires. No drawing."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from wireplay.editor.graph.document import GraphDocument
from wireplay.editor.graph.space import Hit, touches
from wireplay_graphs import types
from wireplay_graphs.editing import (
    accepting,
    converting,
    joining,
    promoting,
    signals,
    splicing,
    structure,
    wiring,
)
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.model import Kind, Source
from wireplay_graphs.picture.parts import Box, Port, Wire

_ONE_STATEMENT = "these two boxes are one statement, so their wire is fixed"


def address(port: Port) -> Any:
    """Its shape depends on the side and the type: see `Port`."""
    if port.address is None:
        raise Refusal(_ONE_STATEMENT)
    return port.address


class Link:
    def __init__(self, document: GraphDocument, box: Box, port: Port) -> None:
        self.document, self.box, self.port = document, box, port
        self.is_from_output = port in box.outputs
        self._misfits: dict[Port, bool] = {}
        self._refusals: dict[Port, Refusal | None] = {}

    @property
    def anchor(self) -> dict[str, Any]:
        """As the palette and `nodes.add` take it. A signal input gives none."""
        if self.port.type is None:
            return {"after": address(self.port)} if self.is_from_output else {}
        return {"from_output" if self.is_from_output else "to_input": address(self.port)}

    def ends(self, port: Port) -> tuple[Any, Any]:
        output, taker = (self.port, port) if self.is_from_output else (port, self.port)
        return address(output), address(taker)

    def _mismatch(self, box: Box, port: Port) -> str:
        if (port in box.outputs) == self.is_from_output:
            return "a wire joins an output to an input"
        if (port.type is None) != (self.port.type is None):
            return "a signal and a value cannot be joined"
        return _ONE_STATEMENT if None in (port.address, self.port.address) else ""

    def _stays_inside(self, port: Port) -> bool:
        """Whether it leads from the item of a list's `for` to a pin of that same list."""
        output = self.port if self.is_from_output else port
        source, model = output.address, self.document.graph.model
        is_item = isinstance(source, Source) and model[source.node].kind is Kind.EACH
        return is_item and port is not self.port

    def is_misfit(self, box: Box, port: Port) -> bool:
        """By side and type alone, which is quick enough for every pin in view."""
        if port not in self._misfits:
            misfit = (box is self.box and not self._stays_inside(port)) or bool(
                self._mismatch(box, port)
            )
            if not misfit and port.type is not None:
                graph, (source, at) = self.document.graph, self.ends(port)
                given = accepting.output_type(graph, source)
                misfit = given is not types.UNKNOWN and not converting.reaches(graph, given, at)
            self._misfits[port] = misfit and port is not self.port
        return self._misfits[port]

    def target(self, hit: Hit) -> tuple[Box, Port] | None:
        """On a box's body, that is its first pin that fits."""
        box = hit.box
        if box is None or (box is self.box and not (hit.port and self._stays_inside(hit.port))):
            return None
        if hit.port:
            return box, hit.port
        ports = box.inputs if self.is_from_output else box.outputs
        ranked = sorted(ports, key=lambda it: (self.is_misfit(box, it), it.is_wired))
        return (box, ranked[0]) if ranked else None

    def refusal(self, box: Box, port: Port) -> Refusal | None:
        if reason := self._mismatch(box, port):
            return Refusal(reason)
        if port not in self._refusals:
            graph, ends = self.document.graph, self.ends(port)
            self._refusals[port] = (
                wiring.why_not_connect(graph, *ends)
                if port.type
                else joining.why_not_connect_signal(graph, *ends)
            )
        return self._refusals[port]

    def connect(self, port: Port) -> None:
        with self.document.edit("Connect") as edit:
            if port.type:
                wiring.connect(self.document.graph, *self.ends(port))
            else:
                model, (output, target) = self.document.graph.model, self.ends(port)
                before = model.signal_into(target)
                edit.notice = joining.connect_signal(self.document.graph, output, target)
                now = model.signal_into(target)
                if edit.notice and now and now not in (before, output):
                    edit.misplaced = set(structure.subtree(model, *model.chain(target)))

    def carry(self, port: Port) -> None:
        label = "Carry through a variable"
        self.document.run(label, promoting.carry_through_variable, *self.ends(port))


class Splice:
    """A loose box that is being dragged, and the wire that it would go into if it were let go."""

    def __init__(self, document: GraphDocument, box: Box) -> None:
        self._document, self._box = document, box
        self._commands: dict[Wire, Callable[[], None] | None] = {}

    def wire(self) -> Wire | None:
        """One that runs through its title bar."""
        grid, moving = self._document.grid, set(self._document.selection)
        bar = self._box.rect._replace(height=self._box.header)
        for wire in grid.within(bar)[1]:
            is_other = wire.source not in moving and wire.target not in moving
            crosses = is_other and any(touches(curve, bar) for curve in grid.curves[wire])
            if crosses and self._command(wire):
                return wire
        return None

    def into(self, wire: Wire) -> None:
        box, command = self._box, self._command(wire)
        assert command is not None
        (left, top), (right, bottom) = wire.ends
        is_signal, y = wire.input.type is None, box.y
        if is_signal and top == bottom:
            y = top - box.inputs[0].y  # so that the signal line stays straight
        has_room = is_signal or left < box.x < right - box.width  # only a signal's row can part
        at = (box.x, y) if has_room else None
        with self._document.edit(f"Insert {box.title}", at=at) as edit:
            edit.misplaced = set() if has_room else {box.node}
            command()
            edit.added = [box.node]

    def _command(self, wire: Wire) -> Callable[[], None] | None:
        if wire not in self._commands:
            self._commands[wire] = next(filter(self._works, self._candidates(wire)), None)
        return self._commands[wire]

    def _candidates(self, wire: Wire) -> list[Callable[[], None]]:
        graph, box = self._document.graph, self._box
        is_action = bool(box.inputs) and box.inputs[0].type is None
        if None in (wire.input.address, wire.output.address) or is_action == bool(wire.input.type):
            return []
        if is_action:
            return [partial(splicing.splice_signal, graph, box.node, address(wire.output))]
        free = (port for port in box.inputs if not port.is_wired and port.address)
        return [
            partial(splicing.splice_value, graph, address(it), address(wire.input)) for it in free
        ]

    def _works(self, command: Callable[[], None]) -> bool:
        with suppress(Refusal), self._document.graph.atomic(keep=False):
            command()
            return True
        return False


def wires_at(document: GraphDocument, hit: Hit) -> list[Wire]:
    if hit.wire or not hit.port:
        return [hit.wire] if hit.wire else []
    return [wire for wire in document.picture.wires if hit.port in (wire.input, wire.output)]


def cut(document: GraphDocument, wires: list[Wire]) -> None:
    with document.editor.attempt(), document.edit("Cut wire"):
        for wire in wires:
            if wire.output.type is None:
                signals.disconnect_signal(document.graph, address(wire.output))
            else:
                wiring.disconnect(document.graph, address(wire.input))
