"""Where every object is drawn: hierarchy and interpolation for a whole scene at once."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from wireplay_engine.rendering.drawable import Array
from wireplay_engine.scene.transform import TRANSFORM_COLUMNS

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene


def drawn_transforms(scene: Scene) -> dict[str, Array]:
    """x, y, rotation, scale_x and scale_y in the world, by object row. Only for reading."""
    table = scene.tables["objects"]
    columns, count = table.columns, len(table)
    world = {name: columns[name].array[:count] for name in TRANSFORM_COLUMNS}
    if scene.interpolation_enabled and scene.time.step:
        moved = np.flatnonzero(columns["blend_step"].array[:count] == scene.time.step)
        for name in TRANSFORM_COLUMNS if len(moved) else ():
            previous = columns[f"previous_{name}"].array[moved]
            change = world[name][moved] - previous
            if name == "rotation":  # the short way round
                change = (change + 180) % 360 - 180
            if change.any():
                world[name] = world[name].copy()
                world[name][moved] = previous + change * scene.time.blend
    parents = columns["parent"].array[:count]
    if parents.max():
        world = {name: values.copy() for name, values in world.items()}
        apply_parents(world, parents)
    return world


def apply_parents(world: dict[str, Array], parents: Array) -> None:
    x, y, rotation, scale_x, scale_y = world.values()
    placed = parents == 0
    waiting = np.flatnonzero(~placed)
    while (ready := placed[parents[waiting]]).any():
        rows, waiting = waiting[ready], waiting[~ready]
        above = parents[rows]
        radians = np.radians(rotation[above])
        cosine, sine = np.cos(radians), np.sin(radians)
        right, down = x[rows] * scale_x[above], y[rows] * scale_y[above]
        x[rows] = x[above] + right * cosine - down * sine
        y[rows] = y[above] + right * sine + down * cosine
        is_mirrored = (scale_x[above] < 0) != (scale_y[above] < 0)
        rotation[rows] = rotation[above] + np.where(is_mirrored, -rotation[rows], rotation[rows])
        scale_x[rows] *= scale_x[above]
        scale_y[rows] *= scale_y[above]
        placed[rows] = True
