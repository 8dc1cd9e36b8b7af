"""The game's types as graphs see them, and how references to its objects are stored.

Each is a handle, which machine code can follow: a row of a table, and a serial number.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from wireplay_engine.inside.components import has_own_table, table_in, table_name_of
from wireplay_engine.inside.objects import is_gone, row_of
from wireplay_engine.inside.scenes import component_rows_of
from wireplay_engine.rendering.image_files import CAMERA_PREFIX
from wireplay_engine.scene import component_rows, tombstones
from wireplay_engine.scene.column_component import ColumnComponent
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.hooks import Attachment
from wireplay_engine.world.columns import ROW_MASK
from wireplay_engine.world.curves import Curve
from wireplay_engine.world.values import Color, Font, Image, Prefab, Sound, Vec2
from wireplay_graphs import types
from wireplay_graphs.conversion import describe
from wireplay_graphs.failures import Cause, RunFailure
from wireplay_graphs.ir.code import Column
from wireplay_graphs.ir.hosting import ask_host, call_host, known
from wireplay_graphs.ir.values import Value, load, scalar, when
from wireplay_graphs.machine import runs, state
from wireplay_graphs.types import FLOAT, Reference

if TYPE_CHECKING:
    from wireplay_nodes.running.runtime import Runtime

VEC2 = types.Record("vec2", {"x": FLOAT, "y": FLOAT}, Vec2, is_vector=True)
COLOR = types.Record("color", dict.fromkeys("rgba", FLOAT), Color, is_vector=True)
CURVE = types.Record("curve", {"text": types.STRING}, Curve)
IMAGE = types.Path("image", Image, (CAMERA_PREFIX,))
SOUND = types.Path("sound", Sound)
FONT = types.Path("font", Font)
PREFAB = types.Path("prefab", Prefab)
SCENE_FILE = types.Path("scene", str)

OBJECTS = "objects"
VALID = Column(OBJECTS, "valid", "bool")
SCENE = types.Provided(attrgetter("scene"))


@cache
def service(kind: type) -> types.Provided:
    """One of the scene's, as a host call's argument. It is made when a call first needs it."""
    return types.Provided(lambda host: host.scene.services[kind], is_lazy=True)


class GameReference(Reference):
    def require(self, reference: Value) -> None:
        """Builds the error for using one that is none, or whose destruction is complete."""
        raise NotImplementedError

    @property
    def _missing(self) -> str:
        return f"this {self.name} is none, or was destroyed; test it with `!= none` first"

    def _refuse(self, value: Any) -> TypeError:
        return TypeError(f"expected {self.name}, not {describe(value)}")


class HandleType(GameReference):
    def provide(self, host: Runtime) -> None:
        """Makes sure that its table is set up."""

    def column(self, name: str, kind: types.Kind) -> Column:
        return Column(self.table, name, kind, provide=self.provide)

    @property
    def first_on_object(self) -> Column:
        return Column(OBJECTS, self.table, "int", provide=self.provide)

    def _follow(self, reference: Value) -> tuple[Value, Value]:
        """Its row, and whether that is still its own."""
        builder = reference.builder
        if reference.lane in builder.notes:
            return scalar(builder, builder.notes[reference.lane]), reference.like(True)
        handle = scalar(builder, reference.lane)
        row = handle.apply("bit_and", ROW_MASK)
        return row, load(builder, self.column("handle", "int"), row) == handle

    def row(self, reference: Value) -> Value:
        row, is_current = self._follow(reference)
        if (holder := reference.builder.holders.get(reference.lane)) is not None:
            with when(reference == 0):
                owner = Value(reference.builder, OBJECT, (holder,))
                ask_host(self._refuse_absent, types.NOTHING, owner, is_rare=True)
                reference.like(True).is_an_error(self._missing, Cause.NONE)
        (~is_current).is_an_error(self._missing, Cause.NONE)
        return row

    def _refuse_absent(self, holder: GameObject | None) -> None:
        if holder is not None:
            message = f"{holder.name} has no {self.name}, so this is none"
            raise RunFailure(Cause.NONE, f"{message}; test it with `!= none` first")

    def first_on(self, holder: Value) -> Value:
        """Builds an object's first one, or none."""
        return load(holder.builder, self.first_on_object, OBJECT.row(holder))

    def or_none(self, reference: Value) -> Value:
        handle = self._follow(reference)[1].select(scalar(reference.builder, reference.lane), 0)
        return Value(reference.builder, self, handle.lanes)

    def require(self, reference: Value) -> None:
        self.row(reference)

    def object_row(self, row: Value) -> Value:
        return load(row.builder, self.column("object", "int"), row)

    def exists(self, reference: Value) -> Value:
        row, is_current = self._follow(reference)
        return is_current & load(row.builder, VALID, self.object_row(row))

    def at(self, row: Value) -> Value:
        """A reference to the owner of a row. Row 0 gives none."""
        handle = load(row.builder, self.column("handle", "int"), row)
        return Value(row.builder, self, (row != 0).select(handle, 0).lanes)

    def wrap(self, host: Runtime, lane: int) -> Any:
        if not lane:
            return None
        table, row = host.tables.by_name[self.table], lane & ROW_MASK
        if table.handles.cells[row] != lane:
            return None
        return table.owner_at(row) if (owner := table.owners[row]) is None else owner

    def _handle(self, host: Runtime, value: Any, owner: GameObject | Component) -> int:
        if is_gone(owner):
            return 0
        if owner.scene is not host.scene:
            raise TypeError(f"{value!r} is in another scene")
        handle: int = host.tables[self.table].handles.cells[row_of(value)]
        return handle


class ObjectType(HandleType):
    table = OBJECTS

    def object_row(self, row: Value) -> Value:
        return row

    def own(self, row: Value) -> Value:
        """A reference to the running graph's object, which needs no check."""
        handle = load(row.builder, self.column("handle", "int"), row)
        row.builder.notes[handle.lane] = row.lane
        return Value(row.builder, self, handle.lanes)

    def require_own(self, reference: Value) -> None:
        """Python may have deleted the running graph's object, for which `row` has no check."""
        (reference == 0).is_an_error(self._missing, Cause.NONE)

    def wrap(self, host: Runtime, lane: int) -> Any:
        objects, row = host.objects, lane & ROW_MASK
        if objects.handles.cells[row] != lane:
            return None
        return objects.owners[row] or objects.owner_at(row)

    def tombstone(self, host: Runtime) -> Any:
        return tombstones.gone_object(host.scene)

    def unwrap(self, host: Runtime, value: Any) -> int:
        if isinstance(value, GameObject):
            if not is_gone(value) and value.scene is host.scene:
                return host.objects.handles.cells[row_of(value)]  # type: ignore[no-any-return]
            return self._handle(host, value, value)
        if value is not None:
            raise self._refuse(value)
        return 0


OBJECT = ObjectType("object")


class ComponentType(HandleType):
    """`python` is the component's class."""

    table = component_rows.TABLE

    def __init__(self, python: type[Component]) -> None:
        super().__init__(python.__name__)
        self.python = python

    def is_a(self, other: Reference) -> bool:
        return isinstance(other, ComponentType) and issubclass(self.python, other.python)

    def tombstone(self, host: Runtime) -> Any:
        return tombstones.gone_component(host.scene, self.python)

    def _component(self, value: Any) -> Any:
        component = getattr(value, "_component", value)  # a graph instance is a Component too
        if component is not None and not isinstance(component, self.python):
            raise self._refuse(value)
        return component

    def unwrap(self, host: Runtime, value: Any) -> int:
        if (component := self._component(value)) is None or is_gone(component):
            return 0
        if component.scene is not host.scene:
            raise TypeError(f"{value!r} is in another scene")
        handle: int = component_rows_of(host.scene).handle_of(component)
        return handle

    def exists(self, reference: Value) -> Value:
        row = self._follow(reference)[0]
        return super().exists(reference) & load(row.builder, self.column("alive", "bool"), row)

    def first_on(self, holder: Value) -> Value:
        """Python is asked once, and again only when the object's components have changed."""
        builder, row = holder.builder, OBJECT.row(holder)
        column = Column(OBJECTS, component_rows.ComponentRows.first_column_name(self.python), "int")
        with when(load(builder, column, row) == component_rows.UNKNOWN):
            call_host(_find_first, types.NOTHING, holder, known(builder, self.python), is_rare=True)
        found = load(builder, column, row)
        return (found == component_rows.ABSENT).select(0, found)


def _find_first(game_object: GameObject, kind: type[Component]) -> None:
    component_rows_of(game_object.scene).find_first(game_object, kind)


COMPONENT = ComponentType(Component)


class ColumnComponentType(ComponentType):
    python: type[ColumnComponent]
    exists, first_on = HandleType.exists, HandleType.first_on

    def __init__(self, python: type[ColumnComponent]) -> None:
        super().__init__(python)
        self.table = table_name_of(python)

    def provide(self, host: Runtime) -> None:
        table_in(self.python, host.scene)

    def unwrap(self, host: Runtime, value: Any) -> int:
        component = self._component(value)
        return 0 if component is None else self._handle(host, component, component)


def component_type(python: type[Component]) -> ComponentType:
    if issubclass(python, ColumnComponent) and has_own_table(python):
        return ColumnComponentType(python)
    return COMPONENT if python is Component else ComponentType(python)


class GraphType(HandleType, types.InstanceType):
    """`home` tells apart the files of two projects that have the same path in each."""

    def __init__(self, name: str, key: str, home: str = "") -> None:
        super().__init__(name, f"graph {key}")
        self.table = f"graph:{home}:{key}"

    def is_a(self, other: Reference) -> bool:
        return other in (self, COMPONENT)

    def tombstone(self, host: Runtime) -> Any:
        loaded, component = host.by_table[self.table], COMPONENT.tombstone(host)
        return loaded.graph.instance_class._adopt(loaded, component, 0)

    def rows(self, instance: Value) -> tuple[Value, Value]:
        row = self.row(instance)
        return row, self.object_row(row)

    def unwrap(self, host: Runtime, value: Any) -> int:
        instance: Any = value
        if isinstance(value, Attachment) and instance._loaded.kind.table == self.table:
            return self._handle(host, instance, instance._component)
        if value is not None:
            raise self._refuse(value)
        return 0


@dataclass(frozen=True)
class Task:
    """What `start` gives, as Python sees it. It stays usable after its func has ended."""

    _host: Runtime
    _handle: int

    @property
    def is_done(self) -> bool:
        return not runs.is_running(self._host.machine, self._handle)

    def cancel(self) -> None:
        runs.cancel(self._host.machine, self._handle)

    def __str__(self) -> str:
        return "a task"


class TaskType(GameReference):
    table, can_be_destroyed = state.Runs.table, False
    _ENDED = 1 << 32  # no run ever has this handle

    def wrap(self, host: Runtime, lane: int) -> Task | None:
        return Task(host, lane) if lane else None

    def unwrap(self, host: Runtime, value: Any) -> int:
        if isinstance(value, Task):
            return value._handle if value._host is host else self._ENDED
        if value is not None:
            raise self._refuse(value)
        return 0

    def exists(self, reference: Value) -> Value:
        return reference != 0

    def or_none(self, reference: Value) -> Value:
        return reference

    def require(self, reference: Value) -> None:
        (~self.exists(reference)).is_an_error(self._missing, Cause.NONE)


TASK = TaskType("task")
