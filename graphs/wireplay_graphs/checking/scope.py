"""The state of checking one root."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from wireplay_graphs import types
from wireplay_graphs.checking.unit import Input, Root
from wireplay_graphs.model import VALUE, Kind, Pin, Source
from wireplay_graphs.problems import MOST_HINTS, Code, Place, did_you_mean
from wireplay_graphs.types import Type

if TYPE_CHECKING:
    from wireplay_graphs.checking.workspace import Workspace

LITERAL_TYPES = {
    bool: types.BOOL,
    int: types.INT,
    float: types.FLOAT,
    str: types.STRING,
    type(None): types.NONE,
}


class Scope:
    """`infer(scope, node, may_act)` gives an expression node its meaning and type."""

    def __init__(
        self, workspace: Workspace, root: Root, infer: Callable[[Scope, int, bool], Type]
    ) -> None:
        self.workspace = workspace
        self.registry = workspace.registry
        self.root = root
        self.unit = root.unit
        self.model = root.unit.model
        self.nodes = root.unit.model.nodes
        self.infer = infer
        # Consts, globals and defaults are worked out with no object.
        self.is_static = root.kind not in (Kind.ON, Kind.FUNC, Kind.PROP, Kind.VAR, Kind.LOOSE)
        self.is_loose = False
        self.loops: list[str] = []  # "loop" or "fork", from the outside in
        self.local_names: list[str] = []
        self.fresh_locals: set[Source] = set()  # lists and maps that this root made itself

    def error(self, node: int, code: Code, message: str, place: Place | None = None) -> Type:
        """What never runs cannot stop a game, so an error in a `loose` block is a warning."""
        self.unit.report(node, code, message, place, warning=self.is_loose)
        return types.UNKNOWN

    def hint(self, name: str, known: Callable[[], Iterable[str]]) -> str:
        return did_you_mean(name, known()) if len(self.unit.problems) < MOST_HINTS else ""

    def note(self, *traits: str) -> None:
        if not self.is_loose:
            self.root.traits.update(traits)

    def source(self, node: int, key: str) -> Source | None:
        return self.model.sources(node).get(key)

    def input(self, node: int, pin: Pin | None, may_act: bool = False) -> Input:
        """Infers what reaches a pin. `fit` then says what the pin takes."""
        assert pin is not None
        source = expression = None
        if pin.literal is not None:
            kind: Type = LITERAL_TYPES[type(pin.literal.value)]
        elif (source := self.model.sources(node).get(pin.key)) is None:
            kind = types.UNKNOWN
        elif source.output == VALUE:
            kind = self.infer(self, expression := source.node, may_act)
        else:
            kind = self.unit.locals.get(source, types.UNKNOWN)
        found = Input(node, pin, source, kind, expression)
        self.unit.inputs.setdefault(node, {})[pin.key] = found
        return found

    def declare(self, node: int, name: str, kind: Type) -> None:
        self.unit.locals[Source(node, name)] = kind
        self.local_names.append(name)
