"""The game's types as graphs see them, and how references to its objects are stored.

An object, a graph instance or a column component is a handle, which machine code can follow.
Any other component is the Python object itself.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from wireplay_engine.column_component import ColumnComponent
from wireplay_engine.columns import ROW_MASK
from wireplay_engine.component import GONE, Component
from wireplay_engine.game_object import GameObject
from wireplay_engine.hooks import Attachment
from wireplay_engine.values import Color, Image, Prefab, Sound, Vec2
from wireplay_graphs import types
from wireplay_graphs.conversion import describe
from wireplay_graphs.ir import boxing
from wireplay_graphs.ir.code import Column
from wireplay_graphs.ir.values import Value, load, scalar
from wireplay_graphs.types import BOOL, FLOAT, Lane, Reference

if TYPE_CHECKING:
    from wireplay_nodes.runtime import Runtime

VEC2 = types.Record("vec2", {"x": FLOAT, "y": FLOAT}, Vec2, is_vector=True)
COLOR = types.Record("color", dict.fromkeys("rgba", FLOAT), Color, is_vector=True)
IMAGE = types.Path("image", Image)
SOUND = types.Path("sound", Sound)
PREFAB = types.Path("prefab", Prefab)
SCENE_FILE = types.Path("scene", str)

OBJECTS = "objects"
VALID = Column(OBJECTS, "valid", "bool")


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
    lanes = (Lane("", "int", 0),)
    table: str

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
        (~is_current).is_an_error(self._missing)
        return row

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
        return host.tables[self.table].owner_of(lane) if lane else None

    def _handle(self, host: Runtime, value: Any, owner: GameObject | Component) -> int:
        if owner._life == GONE:
            return 0
        if owner.scene is not host.scene:
            raise TypeError(f"{value!r} is in another scene")
        handle: int = host.tables[self.table].handles.cells[value._row]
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

    def wrap(self, host: Runtime, lane: int) -> Any:
        objects, row = host.objects, lane & ROW_MASK
        return objects.owners[row] if objects.handles.cells[row] == lane else None

    def unwrap(self, host: Runtime, value: Any) -> int:
        if isinstance(value, GameObject):
            if value._life != GONE and value.scene is host.scene:
                return host.objects.handles.cells[value._row]  # type: ignore[no-any-return]
            return self._handle(host, value, value)
        if value is not None:
            raise self._refuse(value)
        return 0


OBJECT = ObjectType("object")


class ComponentType(GameReference):
    """`python` is the component's class."""

    def __init__(self, python: type[Component]) -> None:
        super().__init__(python.__name__)
        self.python = python

    def is_a(self, other: Reference) -> bool:
        return isinstance(other, ComponentType) and issubclass(self.python, other.python)

    def wrap(self, host: Runtime, lane: Any) -> Any:
        return None if lane is None or lane._life == GONE else lane

    def unwrap(self, host: Runtime, value: Any) -> Any:
        component = getattr(value, "_component", value)  # a graph instance is a Component too
        if component is not None and not isinstance(component, self.python):
            raise self._refuse(value)
        return component

    def exists(self, reference: Value) -> Value:
        template = "{0} is not None and {0}.is_valid"
        return boxing.from_python(reference.builder, BOOL, template, reference.lanes, pure=True)

    def require(self, reference: Value) -> None:
        template = f"{{0}} is None or {{0}}._life == {GONE}"
        lanes = reference.builder.python(template, reference.lanes, ("bool",), droppable=True)
        reference.builder.fail_if(lanes[0], self._missing)


COMPONENT = ComponentType(Component)


class ColumnComponentType(HandleType, ComponentType):
    python: type[ColumnComponent]

    def __init__(self, python: type[ColumnComponent]) -> None:
        super().__init__(python)
        self.table = python._table_name

    def provide(self, host: Runtime) -> None:
        self.python._table_in(host.scene)

    def unwrap(self, host: Runtime, value: Any) -> int:
        component = super().unwrap(host, value)
        return 0 if component is None else self._handle(host, component, component)


def component_type(python: type[Component]) -> ComponentType:
    if issubclass(python, ColumnComponent) and getattr(python, "_table_class", None) is python:
        return ColumnComponentType(python)
    return COMPONENT if python is Component else ComponentType(python)


class GraphType(HandleType, types.InstanceType):
    """`home` tells apart the files of two projects that have the same path in each."""

    def __init__(self, name: str, key: str, home: str = "") -> None:
        super().__init__(name, f"graph {key}")
        self.table = f"graph:{home}:{key}"

    def is_a(self, other: Reference) -> bool:
        return other in (self, COMPONENT)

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


class TaskType(GameReference):
    """What `start` gives. It stays usable after its func has ended."""

    def wrap(self, host: Runtime, lane: Any) -> Any:
        return lane

    def unwrap(self, host: Runtime, value: Any) -> Any:
        if value is not None and not hasattr(value, "cancel"):
            raise self._refuse(value)
        return value

    def exists(self, reference: Value) -> Value:
        builder = reference.builder
        return boxing.from_python(builder, BOOL, "{0} is not None", reference.lanes, pure=True)

    def require(self, reference: Value) -> None:
        (~self.exists(reference)).is_an_error(self._missing)


TASK = TaskType("task")
