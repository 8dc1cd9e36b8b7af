"""What dragging a move, rotate or scale handle does to an object's transform."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

from wireplay.editing.scenes.outline import Placement
from wireplay.editing.scenes.spelling import rounded
from wireplay_engine.scene.transform import turn_under
from wireplay_engine.world.values import Vec2

Tool = Literal["move", "rotate", "scale", "shape"]  # "shape" shows only those of `grips`
Axis = Literal["x", "y", "both"]

ARM = 72.0  # a handle's length on the screen
_REACH = 9.0
_SNAP_DEGREES = 15.0
_SNAP_SCALE = 0.25


def axes(tool: Tool, rotation: float) -> tuple[Vec2, Vec2]:
    """Moving follows the world's axes, and scaling the object's own."""
    turn = rotation if tool == "scale" else 0.0
    return Vec2(1, 0).rotated(turn), Vec2(0, 1).rotated(turn)


def handle_at(tool: Tool, offset: Vec2, rotation: float) -> Axis | None:
    """`offset` goes from the pivot to the pointer, on the screen."""
    if tool == "rotate":
        return "both" if abs(offset.length - ARM) <= _REACH else None
    x, y = (offset.dot(axis) for axis in axes(tool, rotation))
    if max(abs(x), abs(y)) <= _REACH + 2:
        return "both"
    if 0 < x <= ARM + _REACH and abs(y) <= _REACH:
        return "x"
    return "y" if 0 < y <= ARM + _REACH and abs(x) <= _REACH else None


@dataclass
class Drag:
    """Points are in the world. `pixel` is a screen pixel's size there. It limits the decimals."""

    tool: Tool
    axis: Axis
    pivot: Vec2
    rotation: float
    start: Vec2
    pixel: float

    def applied(self, own: Placement, parent: Placement, pointer: Vec2, grid: float) -> Placement:
        """An object's transform from before the drag, as it is now. A `grid` of zero is no snap."""
        if self.tool == "move":
            return own._replace(position=self._moved(own, parent, pointer - self.start, grid))
        before, now = self.start - self.pivot, pointer - self.pivot
        if self.tool == "rotate":
            turn = math.degrees(math.atan2(now.y, now.x) - math.atan2(before.y, before.x))
            turn = turn_under(parent.scale, turn)
            angle = _snapped(own.rotation + turn, _SNAP_DEGREES if grid else 1.0)
            return own._replace(rotation=180 - (180 - angle) % 360)
        x, y = axes("scale", self.rotation)
        direction = {"x": x, "y": y, "both": Vec2(1, -1).normalized()}[self.axis]
        factor = 1 + (now - before).dot(direction) / (ARM * self.pixel)
        step = _SNAP_SCALE if grid else 0.01
        scaled = Vec2(*(_snapped(it * factor, step) or step for it in own.scale))
        return own._replace(scale=self._along_axis(own.scale, scaled))

    def _moved(self, own: Placement, parent: Placement, shift: Vec2, grid: float) -> Vec2:
        shift = self._along_axis(Vec2(0, 0), shift)
        if grid:
            goal = Vec2(*(_snapped(it, grid) for it in self.pivot + shift))
            shift = self._along_axis(Vec2(0, 0), goal - self.pivot)
        world = own.inside(parent)
        local = world._replace(position=world.position + shift).relative_to(parent).position
        # Whole numbers, unless the view is so close that they would make the object jump.
        step = 0.01 if grid else min(1.0, 4 * self.pixel / (max(map(abs, parent.scale)) or 1))
        pairs = zip(own.position, local, strict=True)
        return Vec2(*(old if abs(new - old) < 1e-9 else rounded(new, step) for old, new in pairs))

    def _along_axis(self, old: Vec2, new: Vec2) -> Vec2:
        return Vec2(old.x if self.axis == "y" else new.x, old.y if self.axis == "x" else new.y)


def _snapped(number: float, step: float) -> float:
    return round(round(number / step) * step, 4) + 0.0
