"""An object's position, rotation and scale, straight from the columns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from wireplay_engine.scene.transform import SHORTEST_CHAIN, TRANSFORM_COLUMNS
from wireplay_engine.world.columns import ROW_MASK
from wireplay_graphs.ir.code import Column
from wireplay_graphs.ir.hosting import get_attribute, set_attribute
from wireplay_graphs.ir.values import Mutable, Value, break_if, counting, load, store, when
from wireplay_graphs.machine.fast_paths import FastPath, Native, native
from wireplay_graphs.registry import Effect
from wireplay_nodes.binding.inlining import Float, Object, Vector, each_part, inline, vector
from wireplay_nodes.library import vectors
from wireplay_nodes.running.references import OBJECT, OBJECTS

PARENT = Column(OBJECTS, "parent", "int")
_BLEND_STEP = Column(OBJECTS, "blend_step", "int")
_IS_IN_CHAIN = Column(OBJECTS, "is_in_chain", "bool")
_ARE_CHAINS_STALE = Column("chains", "are_stale", "bool")
_WRITE_STEP = Column("time", "write_step", "int", steady=True)


def _read(row: Value, name: str) -> Any:
    return load(row.builder, Column(OBJECTS, name, "float"), row)


def _write(target: Value, **parts: Value) -> None:
    """Keeps to the rule for blending that `ObjectCells` describes."""
    builder, row = target.builder, OBJECT.row(target)
    with when(load(builder, _IS_IN_CHAIN, row)):
        store(_ARE_CHAINS_STALE, None, row.like(True))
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
    return _position_at(OBJECT.row(self))


@inline("object/rotation", is_property=True, is_member=True, assign=set_rotation)
def rotation(self: Object) -> Float:
    """Degrees clockwise, relative to its parent."""
    return _read(OBJECT.row(self), "rotation")


@inline("object/scale", is_property=True, is_member=True, assign=set_scale)
def scale(self: Object) -> Vector:
    """Its size along each axis, relative to its parent."""
    return _scale_at(OBJECT.row(self))


def _turned(offset: Any, degrees: Any) -> Any:
    result = Mutable(offset)
    with when(degrees != 0):
        result.set(vectors.rotate(offset, degrees))
    return result.get()


def _unscaled(value: Any, size: Any) -> Any:
    return each_part(vectors.shrunk, value, size)


def _position_at(row: Value) -> Any:
    return vector(_read(row, "x"), _read(row, "y"))


def _scale_at(row: Value) -> Any:
    return vector(_read(row, "scale_x"), _read(row, "scale_y"))


def _turn_under(parent: Value, degrees: Any) -> Any:
    """A mirrored parent reverses its child's rotation."""
    size = _scale_at(parent)
    return ((size.x < 0.0) != (size.y < 0.0)).select(-degrees, degrees)


def _facing_in_world(degrees: Any, parent: Value) -> Any:
    drawn = _read(parent, "rotation") + _turn_under(parent, degrees)
    return (_read(parent, "scale_x") < 0.0).select(drawn + 180.0, drawn)


def _facing_in_parent(degrees: Any, parent: Value) -> Any:
    drawn = (_read(parent, "scale_x") < 0.0).select(degrees - 180.0, degrees)
    return _turn_under(parent, drawn - _read(parent, "rotation"))


@native
def _position_in_world(fast: FastPath, target: Value) -> Value:
    """As `Transform._world` has it. A longer chain is Python's, which remembers it."""
    builder, own = fast.builder, target.apply("bit_and", ROW_MASK)

    def ancestor(steps: Value) -> Value:
        row = Mutable(own)
        with counting(fast.int(0), steps):
            row.set(load(builder, PARENT, row.get()))
        return row.get()

    top, depth = Mutable(own), Mutable(fast.int(0))
    with builder.loop():
        break_if((above := load(builder, PARENT, top.get())) == 0)
        fast.leave_if(depth.get() == SHORTEST_CHAIN)
        top.set(above)
        depth.set(depth.get().plus(1))
    place, size = Mutable(_position_at(top.get())), Mutable(_scale_at(top.get()))
    turn = Mutable(_read(top.get(), "rotation"))
    with counting(fast.int(1), depth.get().plus(1)) as level:
        row, scale = ancestor(depth.get().minus(level)), size.get()
        place.set(place.get() + _turned(_position_at(row) * scale, turn.get()))
        degrees = _read(row, "rotation")
        turn.set(turn.get() + ((scale.x < 0.0) != (scale.y < 0.0)).select(-degrees, degrees))
        size.set(scale * _scale_at(row))
    return place.get()


@dataclass(frozen=True)
class _InWorld:
    """One of the `world_` properties. The conversions take the row of the parent.

    They match `Transform`'s, which an object with a grandparent is left to.
    """

    name: str
    set_local: Callable[[Value, Any], None]
    to_world: Callable[[Any, Value], Any]
    to_local: Callable[[Any, Value], Any]
    far_from_the_top: Native | None = None

    def get(self, target: Value, local: Any) -> Any:
        builder, result = target.builder, Mutable(local)
        parent = load(builder, PARENT, OBJECT.row(target))
        with when(parent != 0):
            with when(load(builder, PARENT, parent) == 0):
                result.set(self.to_world(local, parent))
            with builder.otherwise():
                result.set(get_attribute(target, self.name, local.type, self.far_from_the_top))
        return result.get()

    def set(self, target: Value, value: Value) -> None:
        builder, local = target.builder, Mutable(value)
        parent = load(builder, PARENT, OBJECT.row(target))
        with when((parent != 0) & (load(builder, PARENT, parent) != 0)):
            set_attribute(target, self.name, value)
        with builder.otherwise():
            with when(parent != 0):
                local.set(self.to_local(value, parent))
            self.set_local(target, local.get())


_POSITION = _InWorld(
    "world_position",
    set_position,
    lambda it, row: _position_at(row) + _turned(it * _scale_at(row), _read(row, "rotation")),
    lambda it, row: _unscaled(
        _turned(it - _position_at(row), -_read(row, "rotation")), _scale_at(row)
    ),
    _position_in_world,
)
_ROTATION = _InWorld("world_rotation", set_rotation, _facing_in_world, _facing_in_parent)
_SCALE = _InWorld(
    "world_scale",
    set_scale,
    lambda it, row: _scale_at(row) * it,
    lambda it, row: _unscaled(it, _scale_at(row)),
)


@inline(
    "object/world_position",
    is_property=True,
    is_member=True,
    assign=_POSITION.set,
    same_value_as="position",
)
def world_position(self: Object) -> Vector:
    """Where it is in the scene."""
    return _POSITION.get(self, position(self))


@inline(
    "object/world_rotation",
    is_property=True,
    is_member=True,
    assign=_ROTATION.set,
    same_value_as="rotation",
)
def world_rotation(self: Object) -> Float:
    """The way that it faces in the scene, in degrees clockwise. Mirrored parents count."""
    return _ROTATION.get(self, rotation(self))


@inline(
    "object/world_scale", is_property=True, is_member=True, assign=_SCALE.set, same_value_as="scale"
)
def world_scale(self: Object) -> Vector:
    """Its scale times that of all its parents."""
    return _SCALE.get(self, scale(self))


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
    _ROTATION.set(self, vectors.angle(point - world_position(self)))


@inline("object/move_toward", Effect.ACTION, is_member=True)
def move_toward(self: Object, point: Vector, step: Float) -> None:
    """Moves it by at most `step` toward a point of the scene, and never past it."""
    _POSITION.set(self, vectors.move_toward(world_position(self), point, step))


@inline("object/teleport", Effect.ACTION, is_member=True)
def teleport(self: Object, position: Vector) -> None:
    """Sets `position` with no blending, even in a fixed step."""
    set_position(self, position)
    store(_BLEND_STEP, OBJECT.row(self), self.like(0))
