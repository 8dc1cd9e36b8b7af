"""What an instrumented graph calls as it runs, and the observer that adds those calls."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from wireplay.debugging.expressions import with_values
from wireplay.debugging.outline import Outline
from wireplay_engine.inside.objects import row_of
from wireplay_graphs.checking.unit import Unit
from wireplay_graphs.ir import code
from wireplay_graphs.ir.code import Effects
from wireplay_graphs.ir.hosting import call_host, known, method
from wireplay_graphs.ir.values import Value, lanes_of, scalar
from wireplay_graphs.lowering.context import Context
from wireplay_graphs.lowering.program import Observer
from wireplay_graphs.model import VALUE, Kind, Source
from wireplay_graphs.types import ANY, NOTHING, Type, has_containers

if TYPE_CHECKING:
    from wireplay.debugging.breakpoints import Breakpoint
    from wireplay_engine.scene.game_object import GameObject
    from wireplay_engine.scene.scene import Scene

_LONGEST_COPY = 200

Lanes = tuple[Any, ...]


@dataclass(eq=False, slots=True)
class Spot:
    """A statement with the locals in sight there, or an expression with its value."""

    unit: Unit
    node: int
    is_statement: bool
    shows: list[tuple[Source, Type]]
    has_containers: bool
    breakpoint: Breakpoint | None = None

    def split(self, lanes: Lanes) -> Iterator[tuple[Source, Type, Lanes]]:
        at = 0
        for source, kind in self.shows:
            yield source, kind, lanes[at : at + len(kind.lanes)]
            at += len(kind.lanes)


class Visit(NamedTuple):
    order: int
    frame: int
    lanes: Lanes


class Here(NamedTuple):
    """The statement that a call is at. `call` stands for that call, through its waits too."""

    spot: Spot
    row: int
    object_row: int
    lanes: Lanes
    call: object


Trace = dict[tuple[Spot, int], Visit]  # the last visit of one object, by spot and row


class Probe(Observer):
    """`on_statement` is called at each breakpoint, and at every statement while `is_stepping`."""

    needs_python = True

    def __init__(self, on_statement: Callable[[Here], None]) -> None:
        self.is_on = self.is_stepping = False
        self.statements: dict[Unit, dict[int, Spot]] = {}
        self.on_new_statements: Callable[[], None] = lambda: None
        self._on_statement = on_statement
        self._expressions: dict[tuple[Unit, int], Spot] = {}
        self._outlines: dict[Unit, Outline] = {}
        self._calls: dict[code.Function, code.Operand] = {}  # while a graph is lowered
        self.visits = 0

    def enter(self, scene: Scene) -> None:
        self._objects = scene.tables["objects"]
        self._frame = scene.tables["time"].columns["ticks"].cells
        self._traces: dict[int, tuple[object, Trace]] = {}  # by row, with its owner

    def outline(self, unit: Unit) -> Outline:
        if unit not in self._outlines:
            self._outlines[unit] = Outline(unit.model)
        return self._outlines[unit]

    def trace_of(self, game_object: GameObject) -> Trace:
        owner, trace = self._traces.get(row_of(game_object), (None, {}))
        return trace if owner is game_object else {}

    # While a graph is lowered

    def reached(self, context: Context, node_id: int) -> None:
        unit = context.unit
        if node_id not in (spots := self.statements.setdefault(unit, {})):
            in_sight = with_values(unit, self.outline(unit).in_sight[node_id])
            spots[node_id] = _spot(unit, node_id, True, [(it, unit.locals[it]) for it in in_sight])
        held = [context.locals[source] for source, _ in spots[node_id].shows]
        lanes = lanes_of([it if isinstance(it, Value) else it.get() for it in held])
        builder = context.builder
        if builder.function not in self._calls:
            making = code.HostFunction(object, (), ANY, Effects.READS)
            (self._calls[builder.function],) = builder.host(making, ())
        call = self._calls[builder.function]
        builder.assign(
            code.HERE, self._call(context, "place", ANY, spots[node_id], (call, *lanes)).lane
        )
        here = scalar(builder, code.HERE)
        call_host(method("reach"), NOTHING, known(builder, self), here, effects=Effects.READS)

    def evaluated(self, context: Context, node_id: int, value: Value) -> None:
        unit = context.unit
        if value.lanes and context.root.kind in (Kind.ON, Kind.FUNC) and unit is context.root.unit:
            spot = _spot(unit, node_id, False, [(Source(node_id, VALUE), value.type)])
            spot = self._expressions.setdefault((unit, node_id), spot)
            self._call(context, "note", NOTHING, spot, value.lanes)

    def finished(self, program: object) -> None:
        self._calls.clear()
        self.on_new_statements()

    def _call(
        self, context: Context, name: str, result: Type, spot: Spot, lanes: tuple[code.Operand, ...]
    ) -> Value:
        builder = context.builder
        fixed = known(builder, self), known(builder, spot), context.row, context.object_row
        values = [scalar(builder, lane) for lane in lanes]
        return call_host(method(name), result, *fixed, *values, effects=Effects.READS)

    # While it runs

    def place(self, spot: Spot, row: int, object_row: int, call: object, *lanes: Any) -> Here:
        return Here(spot, row, object_row, lanes, call)

    def note(self, spot: Spot, row: int, object_row: int, *lanes: Any) -> None:
        if not self.is_on:
            return
        owner, entry = self._objects.owners[object_row], self._traces.get(object_row)
        if entry is None or entry[0] is not owner:
            entry = self._traces[object_row] = owner, {}
        if spot.has_containers:
            lanes = tuple(map(_as_it_is_now, lanes))
        self.visits += 1
        entry[1][spot, row] = Visit(self.visits, self._frame[0], lanes)

    def reach(self, here: Here) -> None:
        self.note(here.spot, here.row, here.object_row, *here.lanes)
        if self.is_on and (self.is_stepping or here.spot.breakpoint is not None):
            self._on_statement(here)


def _spot(unit: Unit, node: int, is_statement: bool, shows: list[tuple[Source, Type]]) -> Spot:
    return Spot(unit, node, is_statement, shows, any(has_containers(it) for _, it in shows))


def _as_it_is_now(lane: Any) -> Any:
    is_small = isinstance(lane, list | dict) and len(lane) <= _LONGEST_COPY
    return lane.copy() if is_small else lane
