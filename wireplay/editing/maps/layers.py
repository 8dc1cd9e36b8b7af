"""Commands on a map's layers and their tiles. A layer is known by its place in `Map.layers`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from wireplay.editing.maps import tile_data
from wireplay.editing.maps.elements import LAYERS, TiledElement
from wireplay.editing.maps.files import checked_name, editing, parse
from wireplay.editing.maps.tile_data import Cell
from wireplay.editing.maps.users import follow_name
from wireplay.editing.scenes import properties
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.outline import Path
from wireplay.editing.scenes.spelling import free_name
from wireplay.project.names import Named
from wireplay_engine.tilemaps.documents import is_on
from wireplay_engine.tilemaps.editing import checked_area
from wireplay_engine.world.values import Vec2
from wireplay_graphs.editing.refusal import Refusal

LARGEST_MAP = 1_000_000  # cells, of one that is made or resized here


class FileLayer(NamedTuple):
    """A layer that is not a group, and the map and groups around it, outermost first."""

    element: TiledElement
    above: tuple[TiledElement, ...]

    @property
    def name(self) -> str:
        return str(self.element.get("name"))

    @property
    def is_locked(self) -> bool:
        return any(it.is_on("locked") for it in (self.element, *self.above))

    @property
    def is_solid(self) -> bool:
        settings = (it.property_named("collision") for it in (self.element, *self.above[:0:-1]))
        return next((is_on(it.get("value")) for it in settings if it), False)


def layers_of(top: TiledElement) -> list[FileLayer]:
    """From the back to the front."""

    def inside(above: tuple[TiledElement, ...]) -> Iterator[FileLayer]:
        for element in above[-1].children(*LAYERS):
            yield from (
                inside((*above, element))
                if element.kind == "group"
                else [FileLayer(element, above)]
            )

    return list(inside((top,)))


def layer_at(top: TiledElement, index: int) -> FileLayer:
    if not 0 <= index < len(layers := layers_of(top)):
        raise Refusal("that layer is no longer there")
    return layers[index]


def open_layer(top: TiledElement, index: int, kind: str) -> TiledElement:
    """One that is about to get tiles or objects."""
    layer = layer_at(top, index)
    if layer.element.kind != kind:
        raise Refusal(
            f'the layer "{layer.name}" holds no {"tiles" if kind == "layer" else "objects"}'
        )
    if layer.is_locked:
        raise Refusal(f'the layer "{layer.name}" is locked')
    return layer.element


def new_ids(top: TiledElement, kind: str, count: int = 1) -> range:
    """Takes the next free ids of a "layer" or an "object"."""
    elements = [element for it in layers_of(top) for element in (it.element, *it.above[1:])]
    if kind == "object":
        elements = [each for element in elements for each in element.children("object")]
    used = max((int(it.number("id")) for it in elements), default=0)
    number = max(used + 1, int(top.number(f"next{kind}id")))
    top.set(f"next{kind}id", number + count)
    return range(number, number + count)


def paint(change: Change, key: str, index: int, tiles: Mapping[Cell, int]) -> None:
    with editing(change, key) as top:
        tile_data.put(top, open_layer(top, index, "layer"), tiles)


def add_layer(change: Change, key: str, kind: str, name: str = "") -> int:
    """A "layer" of tiles or an "objectgroup", in front of the others. Gives its index."""
    with editing(change, key) as top:
        names = [it.name for it in layers_of(top)]
        name = free_name(name or ("Tiles" if kind == "layer" else "Objects"), names)
        layer = top.add(kind, id=new_ids(top, "layer")[0], name=name)
        if kind == "layer":
            area = tile_data.area_of(top)
            layer.set("width", area.columns)
            layer.set("height", area.rows)
            holder = layer.data_holder
            if not top.is_on("infinite"):
                tile_data.pack_if_large(holder, area.columns * area.rows)
                tile_data.write(holder, holder, np.zeros((area.rows, area.columns), np.uint32))
    return len(names)


def remove_layer(change: Change, key: str, index: int) -> None:
    with editing(change, key) as top:
        layer = layer_at(top, index)
        layer.above[-1].remove(layer.element)
    follow_name(change, key, Named.MAP_LAYER, layer.name)


def rename_layer(change: Change, key: str, index: int, name: str) -> None:
    with editing(change, key) as top:
        layer, name = layer_at(top, index), checked_name(name, "layer")
        if name != layer.name and any(it.name == name for it in layers_of(top)):
            raise Refusal(f'there is a layer "{name}" already')
        old = layer.name
        layer.element.set("name", name)
    follow_name(change, key, Named.MAP_LAYER, old, name)


def move_layer(change: Change, key: str, index: int, forward: bool) -> int:
    """Past its neighbour, within its group. Gives its new index."""
    with editing(change, key) as top:
        element, (*_, group) = layer_at(top, index)
        siblings = group.children(*LAYERS)
        place = siblings.index(element) + (1 if forward else -1)
        if not 0 <= place < len(siblings):
            where = "the front" if forward else "the back"
            raise Refusal(f"it is at {where}{' of its group' * (group.kind == 'group')} already")
        group.swap(element, siblings[place])
        return [it.element for it in layers_of(top)].index(element)


def set_switch(change: Change, key: str, index: int, name: str, is_set: bool) -> None:
    """`name` is "visible", "locked" or "solid"."""
    with editing(change, key) as top:
        layer = layer_at(top, index)
        if name != "solid":
            layer.element.set(name, is_set)
            return
        layer.element.set_property("collision", None)
        if layer.is_solid != is_set:
            layer.element.set_property("collision", is_set)


def set_draw_layer(change: Change, key: str, index: int, draw_layer: int | None) -> None:
    with editing(change, key) as top:
        layer_at(top, index).element.set_property("draw_layer", draw_layer)


def require_size(columns: int, rows: int) -> None:
    if min(columns, rows) < 1 or columns * rows > LARGEST_MAP:
        raise Refusal(f"a map has from 1 to {LARGEST_MAP:,} cells here, not {columns} by {rows}")


def resize(change: Change, key: str, columns: int, rows: int, shift: Cell = (0, 0)) -> None:
    """What the map has moves by `shift` cells. Tiles that end up outside are dropped."""
    require_size(columns, rows)
    with editing(change, key) as top:
        if top.is_on("infinite"):
            raise Refusal("this map is infinite: it grows where you paint")
        if any(shift) and top.get("orientation") != "orthogonal":
            raise Refusal("only an orthogonal map can grow at its left or its top")
        for layer, _ in layers_of(top):
            if layer.kind == "layer":
                _resize_layer(top, layer, columns, rows, shift)
            moved = layer.children("object") if layer.kind == "objectgroup" else []
            for axis, side, cells in zip("xy", ("tilewidth", "tileheight"), shift, strict=True):
                places = [(each, axis) for each in moved]
                places += [(layer, f"offset{axis}")] * (layer.kind == "imagelayer")
                for element, name in places if cells else ():
                    element.set(name, element.number(name) + cells * top.number(side))
        top.set("width", columns)
        top.set("height", rows)


def stay_in_scene(change: Change, key: str, scene: str, path: Path, shift: Cell) -> None:
    """After a resize, moves the map's object back, so that its tiles are where they were."""
    top, item = parse(change.text(key), key), change.outline(scene)[path]
    pixels = Vec2(top.number("tilewidth"), top.number("tileheight")) * shift
    moves = [(item, -pixels * item.placement.scale), *((it, pixels) for it in item.children)]
    for each, way in moves:
        placement = each.placement._replace(position=each.placement.position + way)
        properties.place(change, scene, each.path, placement)


def _resize_layer(
    top: TiledElement, layer: TiledElement, columns: int, rows: int, shift: Cell
) -> None:
    size = (int(layer.number(it, top.number(it))) for it in ("width", "height"))
    holder, (left, up) = layer.data_holder, shift
    old = tile_data.read(holder, holder, checked_area(0, 0, *size))
    numbers = np.zeros((rows, columns), np.uint32)
    kept = old[max(0, -up) : max(0, rows - up), max(0, -left) : max(0, columns - left)]
    numbers[max(0, up) :, max(0, left) :][: len(kept), : kept.shape[1]] = kept
    if not np.array_equal(numbers, old):
        tile_data.pack_if_large(holder, numbers.size)
        tile_data.write(holder, holder, numbers)
    layer.set("width", columns)
    layer.set("height", rows)
