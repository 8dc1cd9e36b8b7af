"""An object's position, rotation and scale, straight from the columns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from wireplay_engine.scene.transform import LONGEST_LINEAGE, TRANSFORM_COLUMNS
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
_LINEAGE = Column("chains", "lineage", "int")  # scratch: the rows of one object's parents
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


class _Place(NamedTuple):
    """Where a parent is in the world."""

    position: Any
    rotation: Any
    scale: Any

    def point_in_world(self, local: Any) -> Any:
        return self.position + _turned(local * self.scale, self.rotation)

    def local_point(self, point: Any) -> Any:
        return _unscaled(_turned(point - self.position, -self.rotation), self.scale)

    def turn_under(self, degrees: Any) -> Any:
        """A mirrored parent reverses its child's rotation."""
        return ((self.scale.x < 0.0) != (self.scale.y < 0.0)).select(-degrees, degrees)

    def facing_in_world(self, degrees: Any) -> Any:
        drawn = self.rotation + self.turn_under(degrees)
        return (self.scale.x < 0.0).select(drawn + 180.0, drawn)

    def local_facing(self, degrees: Any) -> Any:
        drawn = (self.scale.x < 0.0).select(degrees - 180.0, degrees)
        return self.turn_under(drawn - self.rotation)


def _place_at(row: Value) -> _Place:
    return _Place(_position_at(row), _read(row, "rotation"), _scale_at(row))


def _is_no_angle(degrees: Any) -> Any:
    """Infinite, or NaN. Python then gives NaN, where turning a vector would be an error."""
    return degrees - degrees != 0


def has_parent_with_no_angle(target: Value) -> Any:
    return _is_no_angle(_read(load(target.builder, PARENT, OBJECT.row(target)), "rotation"))


def _place_of_parent(fast: FastPath, target: Value) -> _Place:
    """As `Transform._world` has it. A longer chain is left to Python, which remembers it."""
    builder, depth = fast.builder, Mutable(fast.int(0))
    top = Mutable(load(builder, PARENT, target.apply("bit_and", ROW_MASK)))
    with builder.loop():
        break_if((above := load(builder, PARENT, top.get())) == 0)
        fast.leave_if(depth.get() == LONGEST_LINEAGE - 1)
        store(_LINEAGE, depth.get(), top.get())
        top.set(above)
        depth.set(depth.get().plus(1))
    parts = [Mutable(it) for it in _place_at(top.get())]

    def so_far() -> _Place:
        place = _Place(*[it.get() for it in parts])
        fast.leave_if(_is_no_angle(place.rotation))
        return place

    with counting(fast.int(1), depth.get().plus(1)) as level:
        outer = so_far()
        own = _place_at(load(builder, _LINEAGE, depth.get().minus(level)))
        parts[0].set(outer.point_in_world(own.position))
        parts[1].set(outer.rotation + outer.turn_under(own.rotation))
        parts[2].set(outer.scale * own.scale)
    return so_far()


@dataclass(frozen=True)
class _InWorld:
    """One of the `world_` properties. Its conversions match `Transform`'s."""

    name: str
    local_at: Callable[[Value], Any]
    set_local: Callable[[Value, Any], None]
    to_world: Callable[[_Place, Any], Any]
    to_local: Callable[[_Place, Any], Any]

    @cached_property
    def _far_getter(self) -> Native:
        def in_world(fast: FastPath, target: Value) -> Any:
            parent = _place_of_parent(fast, target)
            return self.to_world(parent, self.local_at(target.apply("bit_and", ROW_MASK)))

        return native(in_world)

    @cached_property
    def _far_setter(self) -> Native:
        def set_in_world(fast: FastPath, target: Value, value: Value) -> None:
            self.set_local(target, self.to_local(_place_of_parent(fast, target), value))

        return native(set_in_world)

    def get(self, target: Value) -> Any:
        builder, row = target.builder, OBJECT.row(target)
        result, parent = Mutable(local := self.local_at(row)), load(builder, PARENT, row)
        with when(parent != 0):
            with when(load(builder, PARENT, parent) == 0):
                result.set(self.to_world(_place_at(parent), local))
            with builder.otherwise():
                result.set(get_attribute(target, self.name, local.type, self._far_getter))
        return result.get()

    def set(self, target: Value, value: Value) -> None:
        builder, local = target.builder, Mutable(value)
        parent = load(builder, PARENT, OBJECT.row(target))
        with when((parent != 0) & (load(builder, PARENT, parent) != 0)):
            set_attribute(target, self.name, value, self._far_setter)
        with builder.otherwise():
            with when(parent != 0):
                local.set(self.to_local(_place_at(parent), value))
            self.set_local(target, local.get())


_POSITION = _InWorld(
    "world_position", _position_at, set_position, _Place.point_in_world, _Place.local_point
)
_ROTATION = _InWorld(
    "world_rotation",
    lambda row: _read(row, "rotation"),
    set_rotation,
    _Place.facing_in_world,
    _Place.local_facing,
)
_SCALE = _InWorld(
    "world_scale",
    _scale_at,
    set_scale,
    lambda parent, it: parent.scale * it,
    lambda parent, it: _unscaled(it, parent.scale),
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
    return _POSITION.get(self)


@inline(
    "object/world_rotation",
    is_property=True,
    is_member=True,
    assign=_ROTATION.set,
    same_value_as="rotation",
)
def world_rotation(self: Object) -> Float:
    """The way that it faces in the scene, in degrees clockwise. Mirrored parents count."""
    return _ROTATION.get(self)


@inline(
    "object/world_scale", is_property=True, is_member=True, assign=_SCALE.set, same_value_as="scale"
)
def world_scale(self: Object) -> Vector:
    """Its scale times that of all its parents."""
    return _SCALE.get(self)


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
