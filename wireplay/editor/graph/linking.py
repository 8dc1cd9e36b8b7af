"""A wire that is being dragged, and cutting wires. No drawing."""

from __future__ import annotations

from typing import Any

from wireplay.editor.graph.document import GraphDocument
from wireplay.editor.graph.space import Hit
from wireplay_graphs import types
from wireplay_graphs.editing import accepting, signals, wiring
from wireplay_graphs.editing.refusal import Refusal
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

    def is_misfit(self, box: Box, port: Port) -> bool:
        """By side and type alone, which is quick enough for every pin in view."""
        if port not in self._misfits:
            misfit = box is self.box or bool(self._mismatch(box, port))
            if not misfit and port.type is not None:
                graph, (source, at) = self.document.graph, self.ends(port)
                given = accepting.output_type(graph, source)
                takes = accepting.wanted_at(graph, at).takes
                misfit = given is not types.UNKNOWN and not takes(given)
            self._misfits[port] = misfit and port is not self.port
        return self._misfits[port]

    def target(self, hit: Hit) -> tuple[Box, Port] | None:
        """On a box's body, that is its first pin that fits."""
        box = hit.box
        if box is None or box is self.box:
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
                else signals.why_not_connect_signal(graph, *ends)
            )
        return self._refusals[port]

    def connect(self, port: Port) -> None:
        command = wiring.connect if port.type else signals.connect_signal
        self.document.run("Connect", command, *self.ends(port), steady=True)

    def carry(self, port: Port) -> None:
        label = "Carry through a variable"
        self.document.run(label, wiring.carry_through_variable, *self.ends(port), steady=True)


def wires_at(document: GraphDocument, hit: Hit) -> list[Wire]:
    if hit.wire:
        return [hit.wire]
    return [wire for wire in document.picture.wires if hit.port in (wire.input, wire.output)]


def cut(document: GraphDocument, wires: list[Wire]) -> None:
    with document.editor.attempt(), document.edit("Cut wire", steady=True):
        for wire in wires:
            if wire.output.type is None:
                signals.disconnect_signal(document.graph, address(wire.output))
            else:
                wiring.disconnect(document.graph, address(wire.input))
