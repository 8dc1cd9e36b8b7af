"""Keeps a grid for each tag that a graph asks about, and builds it only when it is needed."""

from __future__ import annotations

from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from wireplay_engine.crowds.crowd import Crowd
from wireplay_engine.crowds.grid import Array, Grid, Members
from wireplay_engine.rendering.placement import apply_parents
from wireplay_engine.scene.transform import TRANSFORM_COLUMNS

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene


class _Snapshot:
    """Plain copies of columns. They cost little in a phase that asks nothing."""

    def __init__(self, scene: Scene, tags: list[str]) -> None:
        self._objects = scene.tables["objects"]
        self._crowd = crowd = Crowd._table_in(scene)
        self._active = crowd.columns["active"].array[: len(crowd)].copy()
        self._radius = crowd.columns["radius"].array[: len(crowd)].copy()
        self._parents = self._copy("parent")
        names = TRANSFORM_COLUMNS if self._has_a_child_member() else ("x", "y")
        self._transforms = {name: self._copy(name) for name in names}
        self._tags = {tag: self._copy(f"tag:{tag}") for tag in tags}

    def _has_a_child_member(self) -> bool:
        first_crowds = self._objects.columns[Crowd._table_name].array[: len(self._objects)]
        return bool(np.logical_and(first_crowds, self._parents).any())

    def _copy(self, name: str) -> Array:
        return self._objects.columns[name].array[: len(self._objects)].copy()

    @cached_property
    def _everyone(self) -> Members:
        rows = np.flatnonzero(self._active)
        objects = self._crowd.columns["object"].array.take(rows)
        if len(self._transforms) > 2:
            with np.errstate(all="ignore"):
                apply_parents(self._transforms, self._parents)
        x, y = self._transforms["x"].take(objects), self._transforms["y"].take(objects)
        everyone = Members(x, y, np.fmax(self._radius.take(rows), 0.0), rows, objects)
        firsts = self._objects.columns[Crowd._table_name].array.take(objects)
        counts = (firsts == self._crowd.handles.array.take(rows)) & np.isfinite(x) & np.isfinite(y)
        return everyone.where(counts)

    def tagged(self, tag: str) -> Members:
        # A graph that was loaded since may ask about a new tag.
        has_tag = self._tags[tag] if tag in self._tags else self._copy(f"tag:{tag}")
        return self._everyone.where(has_tag.take(self._everyone.object))


class Crowds:
    """A scene service. Its grids show the scene as the fixed step, or the update, began.

    A grid that was used in the last such phase is built at once, so that machine code finds it
    ready. Any other is built by the first query, from the same snapshot.
    """

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._grids: dict[str, Grid] = {}
        self._snapshot: _Snapshot | None = None
        self._used_in: dict[str, list[Grid]] = {}
        self._phase = ""
        Crowd._table_in(scene)
        scene.stages.fixed_begin.append(partial(self._begin, "fixed"))
        scene.stages.update_begin.append(partial(self._begin, "update"))
        scene.stages.frame_end.append(self._end)

    def grid(self, tag: str) -> Grid:
        if tag not in self._grids:
            self._scene._lookup.tag_column(tag)
            self._grids[tag] = Grid(self._scene.tables, tag)
        return self._grids[tag]

    def build(self, tag: str) -> None:
        self._snapshot = self._snapshot or _Snapshot(self._scene, list(self._grids))
        self._grids[tag].build(self._snapshot.tagged(tag))

    def _restore(self, state: None) -> None:
        self._end()

    def _begin(self, phase: str) -> None:
        self._end()
        self._phase = phase
        self._snapshot = _Snapshot(self._scene, list(self._grids))
        for grid in self._used_in.get(phase, ()):
            self.build(grid.tag)

    def _end(self) -> None:
        grids = self._grids.values()
        self._used_in[self._phase] = [grid for grid in grids if grid.header["was_used"][0]]
        self._phase, self._snapshot = "", None
        for grid in grids:
            grid.header["is_built"][0] = grid.header["was_used"][0] = False
            grid.header["version"][0] += 1
