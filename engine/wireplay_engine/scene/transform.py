"""Where objects are: the "objects" table, and the properties that read and write it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NoReturn

from wireplay_engine.scene.errors import DestroyedError
from wireplay_engine.world.columns import Tables
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.scene.game_object import GameObject
    from wireplay_engine.scene.scene import Scene

TRANSFORM_COLUMNS = {"x": 0.0, "y": 0.0, "rotation": 0.0, "scale_x": 1.0, "scale_y": 1.0}
_SHORTEST_CHAIN = 8
LONGEST_LINEAGE = 64  # of parents that machine code goes through by itself

Place = tuple[float, float, float, float, float]  # in the order of those columns
_new = tuple.__new__  # twice as fast as calling the class


class ObjectCells:
    """The cells of the "objects" table as attributes, kept current as it grows.

    A write in fixed step n first copies the transform to the `previous_` columns and sets
    `blend_step` to n. Any other write sets it to 0. So `blend_step` equals the latest step
    exactly where there is something to blend.

    Reading along a long chain of parents would cost the square of its length, so `chains` keeps the
    places of such parents. It is dropped whole once any of them is written, or anything is linked.
    """

    def __init__(self, tables: Tables, write_step: Any) -> None:
        self.table = table = tables["objects"]
        self.write_step = write_step
        for name, default in TRANSFORM_COLUMNS.items():
            table.column(name, "float", default)
            table.column(f"previous_{name}", "float")
        table.column("blend_step", "int")
        table.column("parent", "int")  # its row
        table.column("unpausable", "bool")
        table.column("valid", "bool")  # false once it is marked for destruction
        table.column("stamp", "int")  # of its record in checkpoints, or 0 if it has changed since
        table.column("is_on", "bool", True)  # its own `active`
        # A list of its children for machine code, or 0 until Python has made that.
        table.column("first_child", "int")
        table.column("next_sibling", "int")
        # The bare objects that were spawned under it follow those, in a list that ends with 0.
        table.column("first_spawned", "int")
        table.column("is_in_chain", "bool")  # `chains` may have its place in the world
        self.chains: dict[int, Place] = {}
        tables["chains"].reserve(LONGEST_LINEAGE)
        self.are_chains_stale = tables["chains"].column("are_stale", "bool").cells
        tables["chains"].is_state = False
        table.watch(self._fetch)
        self._fetch()

    def _fetch(self) -> None:
        columns = self.table.columns
        self.x, self.y, self.rotation, self.scale_x, self.scale_y = (
            columns[name].cells for name in TRANSFORM_COLUMNS
        )
        self.blend_step = columns["blend_step"].cells
        self.parent = columns["parent"].cells
        self.valid = columns["valid"].cells
        self.stamp = columns["stamp"].cells
        self.is_on, self.first_child = columns["is_on"].cells, columns["first_child"].cells
        self.first_spawned = columns["first_spawned"].cells
        self.is_in_chain = columns["is_in_chain"].cells
        self._pairs = [
            (columns[name].cells, columns[f"previous_{name}"].cells) for name in TRANSFORM_COLUMNS
        ]

    def before_write(self, row: int) -> None:
        if self.is_in_chain[row]:
            self.are_chains_stale[0] = True
        step = self.write_step[0]
        if self.blend_step[row] != step:
            self.blend_step[row] = step
            for current, previous in self._pairs:
                previous[row] = current[row]

    def before_writes(self, rows: Any) -> None:
        """The same, for an array of rows."""
        columns, step = self.table.columns, self.write_step[0]
        self.are_chains_stale[0] = True
        rows = rows[columns["blend_step"].array[rows] != step]
        columns["blend_step"].array[rows] = step
        for name in TRANSFORM_COLUMNS:
            columns[f"previous_{name}"].array[rows] = columns[name].array[rows]

    def forget_chains(self) -> None:
        for row in self.chains:
            self.is_in_chain[row] = False
        self.chains.clear()
        self.are_chains_stale[0] = False


class DestroyedCells(str):
    """Stands in for the cells of an object whose row may have gone to another. It is its name."""

    __slots__ = ()

    def __getattr__(self, attribute: str) -> NoReturn:
        raise DestroyedError(f'the object "{self}" was destroyed')


def turn_under(scale: tuple[float, float], degrees: float) -> float:
    """A child's rotation as seen from outside a parent of this scale. A mirror reverses it."""
    return -degrees if (scale[0] < 0) != (scale[1] < 0) else degrees


class Transform:
    """The spatial half of `GameObject`. A parent's scale applies along the child's own axes."""

    __slots__ = ("_cells", "_parent", "_row", "scene")

    scene: Scene
    _cells: ObjectCells
    _parent: GameObject | None
    _row: int

    @property
    def position(self) -> Vec2:
        """Where it is, relative to its parent."""
        cells, row = self._cells, self._row
        return _new(Vec2, (cells.x[row], cells.y[row]))

    @position.setter
    def position(self, position: tuple[float, float]) -> None:
        cells, row = self._cells, self._row
        cells.before_write(row)
        cells.x[row], cells.y[row] = position

    @property
    def rotation(self) -> float:
        """Degrees clockwise, relative to its parent."""
        rotation: float = self._cells.rotation[self._row]
        return rotation

    @rotation.setter
    def rotation(self, degrees: float) -> None:
        self._cells.before_write(self._row)
        self._cells.rotation[self._row] = degrees

    @property
    def scale(self) -> Vec2:
        """Its size along each axis, relative to its parent."""
        return Vec2(self._cells.scale_x[self._row], self._cells.scale_y[self._row])

    @scale.setter
    def scale(self, scale: tuple[float, float]) -> None:
        cells, row = self._cells, self._row
        cells.before_write(row)
        cells.scale_x[row], cells.scale_y[row] = scale

    def _world(self) -> tuple[Vec2, float, Vec2]:
        """Its position, rotation and scale as they are drawn: scaled first, and then turned."""
        cells, rows, above = self._cells, [self._row], self._parent
        if cells.are_chains_stale[0]:
            cells.forget_chains()
        chains = cells.chains
        while above is not None and above._row not in chains:
            rows.append(above._row)
            above = above._parent
        if above is None:
            top = rows.pop()
            x, y, rotation = cells.x[top], cells.y[top], cells.rotation[top]
            scale_x, scale_y = cells.scale_x[top], cells.scale_y[top]
        else:
            top = above._row
            x, y, rotation, scale_x, scale_y = chains[top]
        is_chain = above is not None or len(rows) >= _SHORTEST_CHAIN
        for row in reversed(rows):
            if is_chain:
                chains[top], cells.is_in_chain[top] = (x, y, rotation, scale_x, scale_y), True
                top = row
            dx, dy = cells.x[row] * scale_x, cells.y[row] * scale_y
            if rotation:
                dx, dy = Vec2(dx, dy).rotated(rotation if math.isfinite(rotation) else math.nan)
            x, y, turn = x + dx, y + dy, cells.rotation[row]
            rotation += -turn if (scale_x < 0) != (scale_y < 0) else turn
            scale_x, scale_y = scale_x * cells.scale_x[row], scale_y * cells.scale_y[row]
        return tuple.__new__(Vec2, (x, y)), rotation, tuple.__new__(Vec2, (scale_x, scale_y))

    @property
    def world_position(self) -> Vec2:
        """Where it is in the scene."""
        if self._parent is not None:
            return self._world()[0]
        cells, row = self._cells, self._row
        return _new(Vec2, (cells.x[row], cells.y[row]))

    @world_position.setter
    def world_position(self, position: tuple[float, float]) -> None:
        if self._parent is not None:
            origin, rotation, scale = self._parent._world()
            position = _divided((Vec2(*position) - origin).rotated(-rotation), scale)
        self.position = position

    @property
    def world_rotation(self) -> float:
        """The way that it faces in the scene, in degrees clockwise. Mirrored parents count."""
        if self._parent is None:
            return self.rotation
        _, rotation, scale = self._parent._world()
        rotation += turn_under(scale, self.rotation)
        return rotation + 180.0 if scale.x < 0 else rotation

    @world_rotation.setter
    def world_rotation(self, degrees: float) -> None:
        is_reversed = self._parent is not None and self._parent.world_scale.x < 0
        self._turn_as_drawn(degrees - 180.0 if is_reversed else degrees)

    def _turn_as_drawn(self, degrees: float) -> None:
        """Sets the rotation that `_world` gives."""
        if self._parent is not None:
            _, rotation, scale = self._parent._world()
            degrees = turn_under(scale, degrees - rotation)
        self.rotation = degrees

    @property
    def world_scale(self) -> Vec2:
        """Its scale times that of all its parents."""
        return self.scale if self._parent is None else self._world()[2]

    @world_scale.setter
    def world_scale(self, scale: tuple[float, float]) -> None:
        self.scale = _divided(Vec2(*scale), self._parent.world_scale) if self._parent else scale

    @property
    def render_position(self) -> Vec2:
        """`position` as it is drawn: blended between the last two fixed steps that wrote it."""
        position, row, time = self.position, self._row, self.scene.time
        if not self.scene.interpolation_enabled or not 0 < time.step == self._cells.blend_step[row]:
            return position
        columns = self._cells.table.columns
        previous = Vec2(columns["previous_x"].cells[row], columns["previous_y"].cells[row])
        return previous + (position - previous) * time.blend

    def teleport(self, position: Vec2) -> None:
        """Moves it with no blending, even inside a fixed step."""
        self.position = position
        self._cells.blend_step[self._row] = 0


def _divided(vector: Vec2, scale: Vec2) -> Vec2:
    return Vec2(vector.x / scale.x if scale.x else 0.0, vector.y / scale.y if scale.y else 0.0)
