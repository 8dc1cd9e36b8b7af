"""Turns sprites, shapes and particles into quads, with no Python work for each one."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from wireplay_engine.frames import quads
from wireplay_engine.frames.atlas import SceneImages
from wireplay_engine.frames.quads import ACCENT, BOX, COLOR, PLACE, SOURCE, STYLE, Quads
from wireplay_engine.frames.sheet_rows import SheetRows
from wireplay_engine.rendering import shape
from wireplay_engine.rendering.batch import MOST_POLYGON_POINTS
from wireplay_engine.rendering.drawable import Array, CurveCodes, Drawable, ImageCodes
from wireplay_engine.rendering.image_sizes import cell_of
from wireplay_engine.rendering.particles import Emitters, Particles
from wireplay_engine.rendering.sprite import Sprite
from wireplay_engine.scene.errors import GameError

if TYPE_CHECKING:
    from wireplay_engine.scene.component import Component
    from wireplay_engine.scene.scene import Scene

Columns = dict[str, Array]

_ORDERING = {"active", "layer", "order", "y_sort", "object"}
_SET_ONCE = {"object", "order"}  # they change only with the handle
_TINT = {f"color.{part}" for part in "rgba"}


class Changes:
    """Finds the columns that differ from last time, since compiled graphs write without notice."""

    def __init__(self) -> None:
        # A column that holds one value throughout is remembered as that value: half the reading.
        self._seen: dict[str, tuple[int, Any]] = {}

    def among(self, columns: Columns, names: Iterable[str]) -> set[str]:
        changed = set()
        for name in names:
            values = columns[name][1:]
            count, before = self._seen.get(name, (-1, None))
            if count != len(values) or not (values == before).all():
                uniform = len(values) and (values == values[0]).all()
                self._seen[name] = (len(values), values[0] if uniform else values.copy())
                changed.add(name)
        return changed


class _TableQuads(Quads):
    """Record n is row n of a component's table."""

    component: type[Drawable]

    def __init__(self, scene: Scene, images: SceneImages) -> None:
        super().__init__()
        self._scene, self._images = scene, images
        self._changes = Changes()
        self._has_y_sort = False

    def update(self, world: Columns, world_changes: set[str]) -> None:
        table = self._scene.tables.by_name.get(self.component._table_name)
        if table is None or len(table) == 1:
            return
        self._owner_at, at = table.owner_at, table.used_arrays()
        watched = (name for name in at if name not in _SET_ONCE and not name.startswith("flash."))
        changed = self._changes.among(at, watched) | world_changes
        if "handle" in changed:
            changed |= _SET_ONCE
        self.resize(len(table))
        objects = at["object"]
        y = world["y"].take(objects, mode="wrap")  # no bounds check
        turned = [world["rotation"].take(objects)] if changed & {"rotation", "object"} else []
        self.write(PLACE, world["x"].take(objects, mode="wrap"), y, *turned)
        if changed & _TINT:
            self.write(COLOR, *_color(at, "color"))
        reordered = self._update_looks(at, world, changed) or changed & _ORDERING
        if reordered or self._has_y_sort:
            shown, pages = self._visible()
            y_sort = at["y_sort"][shown]
            self._has_y_sort = bool(y_sort.any())
            depth = np.where(y_sort, y[shown], -np.inf) if self._has_y_sort else None
            self.show(shown, quads.sort_keys(at["layer"][shown], depth), at["order"][shown], pages)

    def objects(self) -> Array:
        return objects_in(self._scene, self.component, self.shown)

    def _update_looks(self, at: Columns, world: Columns, changed: set[str]) -> bool:
        """Writes the other planes. Says whether what `_visible` gives may have changed."""
        raise NotImplementedError

    def _visible(self) -> tuple[Array, Array]:
        """The rows to draw, and their atlas pages."""
        raise NotImplementedError


class SpriteQuads(_TableQuads):
    component = Sprite

    def __init__(self, scene: Scene, images: SceneImages) -> None:
        super().__init__(scene, images)
        self._sheets = SheetRows()
        self._flashing = False
        # The part of each one's frame that its quad covers, if a sheet may have trimmed any.
        self.trims: Array | None = None

    def _update_looks(self, at: Columns, world: Columns, changed: set[str]) -> bool:
        reloaded = bool(changed & {"image_code", "active"})
        if reloaded:
            codes = at["image_code"] * at["active"]
            self._regions = _regions(self._scene, self._images, codes, self._owner_at)
            self._rows = np.flatnonzero(codes)
            self._sheets.update(self._scene.services[ImageCodes].paths, self._images, codes)
        if reloaded or changed - _TINT - {"rotation", "layer", "order", "y_sort"}:
            self._write_frames(at, world)
        if "flash.end" in at:
            self._write_flashes(at)
        return reloaded

    def _visible(self) -> tuple[Array, Array]:
        return self._rows, self._regions[4][self._rows]

    def _write_frames(self, at: Columns, world: Columns) -> None:
        source = self._cells(at)
        (width, height), trims, is_turned = source[2:], None, None
        if len(self._sheets.rows):
            source, (width, height), trims, is_turned = self._sheets.apply(source, at)
        self.trims = trims
        self.write(SOURCE, *source)
        corners, sizes, repeats = [], [], []
        for index, (axis, own) in enumerate((("x", width), ("y", height))):
            size = np.where(at[f"size.{axis}"] == 0, own, at[f"size.{axis}"])
            repeats.append(np.where(at["tiled"], abs(size) / own, 1.0) if at["tiled"].any() else 1)
            size *= world[f"scale_{axis}"].take(at["object"])
            size = np.where(at[f"flip_{axis}"], -size, size)
            start, share = (0.0, None) if trims is None else trims[index::2]
            corners.append(size * (start - at[f"origin.{axis}"]))
            sizes.append(size if share is None else size * share)
        kind = quads.PICTURE + at["additive"] * quads.ADDITIVE
        if is_turned is not None:
            kind += is_turned * quads.TURNED
            repeats = [np.where(is_turned, *repeats[::way]) for way in (-1, 1)]
        self.write(BOX, *corners, *sizes)
        self.write(STYLE, kind, at["parallax"], *repeats)

    def _cells(self, at: Columns) -> list[Array]:
        """Where each one's cell of an evenly cut picture is in the atlas."""
        left, top, width, height, _, is_placeholder = self._regions
        columns = np.where(is_placeholder, 1, at["columns"].clip(1))
        rows = np.where(is_placeholder, 1, at["rows"].clip(1))
        row, column = np.divmod(at["frame"], columns)
        if not (at["margin"].any() or at["spacing"].any()):
            width, height = width / columns, height / rows
            return [left + column * width, top + row % rows * height, width, height]
        margin, gap = (np.where(is_placeholder, 0, at[it].clip(0)) for it in ("margin", "spacing"))
        width = cell_of(width, columns, margin, gap).clip(0)
        height = cell_of(height, rows, margin, gap).clip(0)
        left = left + margin + column * (width + gap)
        top = top + margin + row % rows * (height + gap)
        return [left, top, width, height]

    def _write_flashes(self, at: Columns) -> None:
        left = at["flash.end"] - self._scene.time.real_now
        was_flashing, self._flashing = self._flashing, bool((left > 0).any())
        if self._flashing or was_flashing:
            # Solid for the first half, so that even a short flash is seen.
            strength = np.where(left > 0, (2 * left / at["flash.seconds"]).clip(0, 1), 0.0)
            *color, alpha = _color(at, "flash")
            self.write(ACCENT, *color, alpha * strength)


class ShapeQuads(_TableQuads):
    component = shape.Shape

    def __init__(self, scene: Scene, images: SceneImages) -> None:
        super().__init__(scene, images)
        self.corners = np.zeros((0, 2))
        self._polygons = np.zeros(0, np.int64)

    def _update_looks(self, at: Columns, world: Columns, changed: set[str]) -> bool:
        # A list of points can be edited in place, so polygons are read in every frame.
        if not len(self._polygons) and not changed - _TINT - {"rotation"}:
            return False
        self._rows = np.flatnonzero(at["active"])
        scale = [world[name].take(at["object"]) for name in ("scale_x", "scale_y")]
        kind, thickness = at["kind_code"], np.minimum(abs(scale[0]), abs(scale[1]))
        width, height = (
            np.where(kind == shape.CIRCLE, 2 * at["radius"], at[f"size.{axis}"]) * factor
            for axis, factor in zip("xy", scale, strict=True)
        )
        self.write(BOX, -width * at["origin.x"], -height * at["origin.y"], width, height)
        self.write(SOURCE, *(at[name] * thickness for name in ("corner_radius", "outline", "glow")))
        self.write(ACCENT, *_color(at, "outline_color"))
        self.write(STYLE, quads.RECT + kind + at["additive"] * quads.ADDITIVE, 1, 0, 0)
        self._polygons = np.flatnonzero(at["active"] & (kind == shape.POLYGON))
        self._write_polygons(np.stack(scale, axis=1)[self._polygons])
        return True

    def _visible(self) -> tuple[Array, Array]:
        return self._rows, np.full(len(self._rows), quads.ANY_PAGE)

    def _write_polygons(self, scales: Array) -> None:
        outlines = [self._points(self._owner_at(row)) for row in self._polygons.tolist()]
        if not outlines:
            self.corners = np.zeros((0, 2))
            return
        counts = np.array([len(each) for each in outlines])
        starts = counts.cumsum() - counts
        self.corners = np.concatenate(outlines) * scales.repeat(counts, axis=0)
        low, high = (each.reduceat(self.corners, starts) for each in (np.minimum, np.maximum))
        self.planes[BOX, self._polygons] = np.hstack([low, high - low])
        self.planes[STYLE, self._polygons, 2:] = np.stack([starts, counts], axis=1)

    def _points(self, polygon: shape.Shape) -> Array:
        try:
            if len(polygon.points) > MOST_POLYGON_POINTS:
                raise GameError(f"a polygon has at most {MOST_POLYGON_POINTS} points")
            if len(polygon.points) >= 3:
                return np.array([(float(x), float(y)) for x, y in polygon.points])
        except (GameError, TypeError, ValueError) as error:
            self._scene.report(error, polygon, "drawing")
        return np.zeros((1, 2))


class ParticleQuads(Quads):
    def __init__(self, scene: Scene, images: SceneImages) -> None:
        super().__init__()
        self._scene, self._images = scene, images

    def update(self) -> None:
        emitters = self._scene.services.get(Emitters)
        if emitters is None or emitters.pool is None or not (len(emitters.pool) or self.count):
            return
        at = emitters.pool.lanes
        self.resize(len(emitters.pool))
        codes, orders = at["image_code"].astype(np.int64), at["order"].astype(np.int64)

        def emitter_of(index: int) -> Component | None:
            table = Particles._table_in(self._scene)
            rows = np.flatnonzero(table.used_arrays()["order"] == orders[index]).tolist()
            return next(map(table.owner_at, rows), None)

        left, top, width, height, pages, _ = _regions(self._scene, self._images, codes, emitter_of)
        age, is_dot = at["age"] / at["lifetime"], codes == 0
        grown = faded = age
        if (curves := self._scene.services.get(CurveCodes)) and len(curves.curves) > 1:
            grown = curves.bend(at["size_curve_code"], age)
            faded = curves.bend(at["color_curve_code"], age).clip(0, 1)
        size = at["start_size"] + (at["end_size"] - at["start_size"]) * grown
        size = size if grown is age else np.maximum(size, 0)
        tall = size * np.where(is_dot, 1.0, height / width)
        fades = zip(_color(at, "start_color"), _color(at, "end_color"), strict=True)
        kind = np.where(is_dot, quads.DOT, quads.PICTURE)
        self.write(PLACE, at["x"], at["y"], at["rotation"])
        self.write(BOX, -size / 2, -tall / 2, size, tall)
        self.write(COLOR, *(start + (end - start) * faded for start, end in fades))
        self.write(SOURCE, np.where(is_dot, at["softness"], left), top, width, height)
        self.write(STYLE, kind + at["additive"] * quads.ADDITIVE, 1, 1, 1)
        self.show(np.arange(self.count), quads.sort_keys(at["layer"]), orders, pages)

    def objects(self) -> Array:
        """A particle whose emitter is gone belongs to no object."""
        if not len(self.shown):
            return self.shown
        at = Particles._table_in(self._scene).used_arrays()
        ranking = at["order"].argsort()
        rows = ranking.take(at["order"].searchsorted(self.orders, sorter=ranking), mode="clip")
        is_there = (at["order"][rows] == self.orders) & (at["handle"][rows] > 0)
        return np.where(is_there, at["object"][rows], 0)


def objects_in(scene: Scene, component: type[Drawable], rows: Array) -> Array:
    table = scene.tables.by_name.get(component._table_name)
    return table.columns["object"].array[rows] if table and len(rows) else rows


def _color(at: Columns, name: str) -> list[Array]:
    return [at[f"{name}.{part}"] for part in "rgba"]


def _regions(
    scene: Scene, images: SceneImages, codes: Array, user_at: Callable[[int], Component | None]
) -> Array:
    """For each image code, the fields of its `Region`, one field to a row."""
    paths = scene.services[ImageCodes].paths
    table = np.zeros((6, len(paths)), np.int64)
    table[4] = quads.ANY_PAGE
    for code in np.flatnonzero(np.bincount(codes)).tolist():
        if code:
            path = paths[code]
            user = None if path in images.known else user_at(int((codes == code).argmax()))
            table[:, code] = images.region(path, user)
    return table.take(codes, axis=1)
