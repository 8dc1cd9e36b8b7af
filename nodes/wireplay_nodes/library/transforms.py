"""An object's position, rotation and scale, straight from the columns."""

from collections.abc import Callable
from typing import Any

from wireplay_engine.transform import TRANSFORM_COLUMNS
from wireplay_graphs.ir import boxing
from wireplay_graphs.ir.code import Column
from wireplay_graphs.ir.values import Slot, Value, load, store, when
from wireplay_graphs.registry import Effect
from wireplay_nodes.inlining import Float, Object, Vector, inline, vector
from wireplay_nodes.library import vectors
from wireplay_nodes.references import OBJECT, OBJECTS

PARENT = Column(OBJECTS, "parent", "int")
_BLEND_STEP = Column(OBJECTS, "blend_step", "int")
_WRITE_STEP = Column("time", "write_step", "int", steady=True)


def _read(row: Value, name: str) -> Any:
    return load(row.builder, Column(OBJECTS, name, "float"), row)


def _write(target: Value, **parts: Value) -> None:
    """Keeps to the rule for blending that `ObjectCells` describes."""
    builder, row = target.builder, OBJECT.row(target)
    step = load(builder, _WRITE_STEP)
    with when(load(builder, _BLEND_STEP, row) != step):
        store(_BLEND_STEP, row, step)
        for name in TRANSFORM_COLUMNS:
            store(Column(OBJECTS, f"previous_{name}", "float"), row, _read(row, name))
    builder.assume(_BLEND_STEP, row.lane, step.lane)
    for name, part in parts.items():
        store(Column(OBJECTS, name, "float"), row, part)


def set_position(target: Value, value: Any) -> None:
    _write(target, x=value.x, y=value.y)


def set_rotation(target: Value, value: Any) -> None:
    _write(target, rotation=value)


def set_scale(target: Value, value: Any) -> None:
    _write(target, scale_x=value.x, scale_y=value.y)


@inline("object/position", is_property=True, is_member=True, assign=set_position)
def position(self: Object) -> Vector:
    """Where it is, relative to its parent."""
    row = OBJECT.row(self)
    return vector(_read(row, "x"), _read(row, "y"))


@inline("object/rotation", is_property=True, is_member=True, assign=set_rotation)
def rotation(self: Object) -> Float:
    """Degrees clockwise, relative to its parent."""
    return _read(OBJECT.row(self), "rotation")


@inline("object/scale", is_property=True, is_member=True, assign=set_scale)
def scale(self: Object) -> Vector:
    """Its size along each axis, relative to its parent."""
    row = OBJECT.row(self)
    return vector(_read(row, "scale_x"), _read(row, "scale_y"))


def _has_parent(target: Value) -> Any:
    return load(target.builder, PARENT, OBJECT.row(target)) != 0


def _in_world(target: Value, name: str, local: Any) -> Any:
    result = Slot(local)
    with when(_has_parent(target)):
        operands = (boxing.box(target),)
        result.set(
            boxing.from_python(target.builder, local.type, f"{{0}}.{name}", operands, pure=True)
        )
    return result.get()


def _world_setter(name: str, set_local: Callable[[Value, Any], None]) -> Callable[..., None]:
    def assign(target: Value, value: Value) -> None:
        with when(_has_parent(target)):
            target.builder.python(f"{{0}}.{name} = {{1}}", (boxing.box(target), boxing.box(value)))
        with target.builder.otherwise():
            set_local(target, value)

    return assign


_set_world_position = _world_setter("world_position", set_position)
_set_world_rotation = _world_setter("world_rotation", set_rotation)
_set_world_scale = _world_setter("world_scale", set_scale)


@inline("object/world_position", is_property=True, is_member=True, assign=_set_world_position)
def world_position(self: Object) -> Vector:
    """Where it is in the scene."""
    return _in_world(self, "world_position", position(self))


@inline("object/world_rotation", is_property=True, is_member=True, assign=_set_world_rotation)
def world_rotation(self: Object) -> Float:
    """Degrees clockwise in the scene."""
    return _in_world(self, "world_rotation", rotation(self))


@inline("object/world_scale", is_property=True, is_member=True, assign=_set_world_scale)
def world_scale(self: Object) -> Vector:
    """Its scale times that of all its parents."""
    return _in_world(self, "world_scale", scale(self))


@inline("object/forward", is_property=True, is_member=True)
def forward(self: Object) -> Vector:
    """The way that it faces in the scene, with length one. At rotation 0 that is to the right."""
    return vectors.from_angle(world_rotation(self))


@inline("object/distance_to", is_member=True)
def distance_to(self: Object, other: Object) -> Float:
    """How far another object is, in the scene."""
    return vectors.distance(world_position(self), world_position(other))


@inline("object/direction_to", is_member=True)
def direction_to(self: Object, other: Object) -> Vector:
    """The vector of length one that leads to another object."""
    return vectors.direction_to(world_position(self), world_position(other))


@inline("object/look_at", Effect.ACTION, is_member=True)
def look_at(self: Object, point: Vector) -> None:
    """Turns it so that `forward` leads to a point of the scene."""
    _set_world_rotation(self, vectors.angle(point - world_position(self)))


@inline("object/move_toward", Effect.ACTION, is_member=True)
def move_toward(self: Object, point: Vector, step: Float) -> None:
    """Moves it by at most `step` toward a point of the scene, and never past it."""
    _set_world_position(self, vectors.move_toward(world_position(self), point, step))


@inline("object/teleport", Effect.ACTION, is_member=True)
def teleport(self: Object, position: Vector) -> None:
    """Sets `position` with no blending, even in a fixed step."""
    set_position(self, position)
    store(_BLEND_STEP, OBJECT.row(self), self.like(0))
