"""Reading a running game in words, without changing it."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from wireplay.debugging.outline import Outline
from wireplay.debugging.probe import Probe, Trace, Visit
from wireplay.debugging.stack import Call
from wireplay_engine.inside.objects import id_of
from wireplay_engine.inside.scenes import last_id_of
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.scene import Scene
from wireplay_engine.world.columns import Column
from wireplay_graphs import conversion, types
from wireplay_graphs.checking.unit import Unit
from wireplay_graphs.ir.code import Site
from wireplay_graphs.lowering import storage
from wireplay_graphs.machine import alarms
from wireplay_graphs.model import Kind, Source
from wireplay_graphs.types import Type
from wireplay_nodes.running.instance import (
    Instance,
    component_under,
    instance_row,
    loaded_of,
    member_of,
)
from wireplay_nodes.running.references import COLOR, VEC2
from wireplay_nodes.running.runtime import Runtime

_MOST_ITEMS, _LONGEST_STRING, _DEEPEST = 20, 200, 4
_NUMBER = re.compile(r"\d[\d.]*(e[-+]\d+)?")
_TYPES_OF_FIELDS: dict[type, Type] = {
    bool: types.BOOL,
    int: types.INT,
    float: types.FLOAT,
    VEC2.python: VEC2,
    COLOR.python: COLOR,
}

Cells = tuple[Type, list[Column], int]  # where a value is kept: its columns, and its row in them


class InstanceId(NamedTuple):
    """Finds an instance again in a replay."""

    file: str
    component: int

    @classmethod
    def of(cls, instance: Instance) -> InstanceId:
        return cls(loaded_of(instance).graph.unit.key, id_of(component_under(instance)))

    def find(self, scene: Scene) -> Instance | None:
        everyone = instances_of(scene, self.file) if last_id_of(scene) >= self.component else ()
        return next((it for it in everyone if id_of(component_under(it)) == self.component), None)


class Named(NamedTuple):
    name: str
    type: Type
    text: str


class Wait(NamedTuple):
    site: Site
    left: str


class Seen(NamedTuple):
    """The last value on a pin."""

    text: str
    brief: str
    frame: int


def instances_of(scene: Scene, file: str) -> list[Instance]:
    graphs = scene.services[Runtime].by_table.values()
    return [each for it in graphs if it.graph.unit.key == file for each in it.everyone]


def spelt(kind: Type, lanes: Sequence[Any], runtime: Runtime) -> str:
    return in_words(conversion.from_lanes(kind, iter(lanes), runtime), kind)


def in_words(value: Any, kind: Type = types.ANY, depth: int = 0) -> str:
    """As a graph would write it, but rounded and cut short."""
    if isinstance(value, float):
        text = f"{value:.6g}"
        return f"{text}.0" if text.lstrip("-").isdigit() else text
    if isinstance(value, str):
        if isinstance(kind, types.Enum) and not kind.reads_as_string:
            return f"{kind.name}.{value}"
        cut = value[:_LONGEST_STRING] + "..." * (len(value) > _LONGEST_STRING)
        return json.dumps(cut, ensure_ascii=False)
    if isinstance(value, list | dict | tuple):
        return _items_in_words(value, kind, depth + 1) if depth < _DEEPEST else "..."
    if isinstance(value, GameObject) and value.is_valid:
        return f"<{value!s}>"
    component = component_under(value) if isinstance(value, Instance) else value
    if isinstance(component, Component) and component.is_valid:
        return f"<{type(value).__name__} on {component.game_object!s}>"
    return conversion.to_text(value)


def briefly(kind: Type, text: str) -> str:
    """A float or a vector with fewer digits, for where there is little room."""
    if kind is not types.FLOAT and not getattr(kind, "is_vector", False):
        return text

    def rounded(match: re.Match[str]) -> str:
        number = float(match[0])
        return in_words(round(number, 1) if number >= 100 else float(f"{number:.3g}"))

    return _NUMBER.sub(rounded, text.removeprefix(kind.name))


def _items_in_words(value: Any, kind: Type, depth: int) -> str:
    if isinstance(value, dict):
        key, item = getattr(kind, "key", types.ANY), getattr(kind, "value", types.ANY)
        pairs = value.items()
        texts = (f"{in_words(k, key, depth)}: {in_words(v, item, depth)}" for k, v in pairs)
        brackets = "{", "}"
    elif isinstance(kind, types.Record):
        parts = zip(value, kind.fields.values(), strict=True)
        texts, brackets = (in_words(*part, depth) for part in parts), (f"{kind.name}(", ")")
    else:
        texts = (in_words(it, getattr(kind, "item", types.ANY), depth) for it in value)
        brackets = ("[", "]") if isinstance(value, list) else ("(", ")")
    more = [f"... {len(value) - _MOST_ITEMS} more"] * (len(value) > _MOST_ITEMS)
    return f"{brackets[0]}{', '.join([*islice(texts, _MOST_ITEMS), *more])}{brackets[1]}"


def state_of(instance: Instance) -> str:
    """Empty if its graph has none. A var may hide the property of the same purpose."""
    return vars(Instance)["current_state"].fget(instance) or ""


def variables_of(instance: Instance) -> list[Named]:
    loaded = loaded_of(instance)
    return [
        _named(name, (it.type, columns, instance_row(instance)), loaded.runtime)
        for name, (it, columns) in loaded.variables.items()
    ]


def field_of(component: Component, name: str) -> Named:
    value = getattr(component, name)
    kind = _TYPES_OF_FIELDS.get(type(value), types.STRING if isinstance(value, str) else types.ANY)
    return Named(name, kind, in_words(value, kind))


def globals_of(runtime: Runtime) -> list[Named]:
    """Those that the game has used so far."""
    found = ((name, cells_of_global(runtime, name)) for name in sorted(runtime.globals.declared))
    return [_named(name, cells, runtime) for name, cells in found if cells]


def cells_of_global(runtime: Runtime, name: str) -> Cells | None:
    if name not in runtime.globals.declared:
        return None
    variable = runtime.globals.declared[name][0]
    return variable.type, [runtime.column(it) for it in storage.variable_columns(variable)], 0


def _named(name: str, cells: Cells, runtime: Runtime) -> Named:
    kind, columns, row = cells
    return Named(
        name, kind, spelt(kind, [runtime.heap.look(column, row) for column in columns], runtime)
    )


def locals_of(call: Call, runtime: Runtime) -> list[Named]:
    parts = call.here.spot.split(call.here.lanes) if call.here else ()
    by_name = {source.output: (kind, lanes) for source, kind, lanes in parts}
    return [Named(name, it[0], spelt(*it, runtime)) for name, it in by_name.items()]


def waits_of(instance: Instance) -> list[Wait]:
    """With the node in which each run waits. One that waits for its branches is left out."""
    runtime, waits = loaded_of(instance).runtime, []
    for run in runtime.scheduler.runs_of(member_of(instance)):
        sites = [site for _, site in runtime.scheduler.calls_of(run) if site]
        if sites and (left := _time_left(runtime, run)):
            waits.append(Wait(sites[-1], left))
    return waits


def _time_left(runtime: Runtime, run: int) -> str:
    runs = runtime.machine.runs
    if not runs.queue[run] or runs.is_stepping[run]:
        return "paused while inactive" if runs.is_held[run] else ""
    clock = runs.clock[run]
    left = max(0.0, runs.due[run] - alarms.time_on(runtime.machine, clock))
    if clock >> 2 != alarms.TICKS:
        return f"{left:.2f} s left"
    tick = "step" if clock & alarms.FIXED else "frame"
    return f"{left:.0f} {tick}s left" if left > 1 else f"next {tick}"


class Pins:
    """One object's trace on the nodes of `shown`, which may be another version of its file."""

    def __init__(self, probe: Probe, file: str, shown: Outline) -> None:
        self.shown = shown
        self.reached: dict[int, int] = {}  # the last frame of each statement
        self._probe, self._file = probe, file
        self._nodes: dict[Unit, dict[int, int]] = {}
        self._values: dict[Source, tuple[Type, Visit]] = {}

    def node_for(self, unit: Unit, node: int) -> int | None:
        if unit not in self._nodes:
            self._nodes[unit] = self._probe.outline(unit).nodes_in(self.shown)
        return self._nodes[unit].get(node)

    def read(self, trace: Trace, instance: Instance | None) -> None:
        self.reached, self._values = {}, {}
        is_its_file = instance is not None and InstanceId.of(instance).file == self._file
        for (spot, row), visit in sorted(trace.items(), key=lambda it: it[1].order):
            if spot.unit.key != self._file or (
                instance and is_its_file and row != instance_row(instance)
            ):
                continue
            if spot.is_statement and (node := self.node_for(spot.unit, spot.node)) is not None:
                self.reached[node] = visit.frame
            for source, kind, lanes in spot.split(visit.lanes):
                if (node := self.node_for(spot.unit, source.node)) is not None:
                    self._values[Source(node, source.output)] = kind, visit._replace(lanes=lanes)

    def on(self, source: Source, runtime: Runtime) -> Seen | None:
        found, model = self._values.get(source), self.shown.model
        if found is None and source.node in model.dag:
            # Nothing ran after this `let`, or it is a `node`.
            is_named = model[source.node].kind in (Kind.LET, Kind.NODE)
            given = model.sources(source.node).get("value") if is_named else None
            found = self._values.get(given) if given else None
        if found is None:
            return None
        text = spelt(found[0], found[1].lanes, runtime)
        return Seen(text, briefly(found[0], text), found[1].frame)
