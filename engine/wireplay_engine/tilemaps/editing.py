"""Changes to a map while a game runs, and what a checkpoint keeps of them."""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple

import numpy as np

from wireplay_engine.scene.errors import GameError
from wireplay_engine.tilemaps.cells import SIDE, Cells, room_for
from wireplay_engine.tilemaps.lattices import Area
from wireplay_engine.tilemaps.model import FARTHEST_CELL, MOST_CELLS, Edit, Layer, Map

MOST_ADDED_LAYERS = 100
_GROWTH = 16  # an infinite map grows by Tiled's chunks
_SHORTEST_JOURNAL = 4096


class ChangedBlock(NamedTuple):
    x: int = 0
    y: int = 0
    runs: bytes = b""


class LayerState(NamedTuple):
    """`number` tells apart the file's layers of one name."""

    name: str = ""
    number: int = 0
    is_added: bool = False
    blocks: tuple[ChangedBlock, ...] = ()


class MapState(NamedTuple):
    """Only what differs from the file."""

    area: Area | None = None
    layers: tuple[LayerState, ...] = ()


def blank_map() -> Map:
    """What a map with no file starts as."""
    return Map(layers=[Layer("Ground", cells=Cells())])


def checked_area(left: int, top: int, columns: int, rows: int) -> Area:
    if min(columns, rows) < 0 or columns * rows > MOST_CELLS or max(columns, rows) > FARTHEST_CELL:
        raise GameError(f"a map has from 0 to {MOST_CELLS:,} cells, not {columns} by {rows}")
    if max(abs(left), abs(top)) > FARTHEST_CELL:
        raise GameError(f"no cell is more than {FARTHEST_CELL:,} from the first")
    return Area(left, top, columns, rows)


def put(tiled: Map, layer: Layer, column: int, row: int, number: int) -> bool:
    """Says whether that changed the cell."""
    assert layer.cells is not None
    if not tiled.area.has(column, row):
        if not tiled.is_infinite:
            raise GameError(f"there is no cell {column}, {row}")
        grown = checked_area(column - column % _GROWTH, row - row % _GROWTH, _GROWTH, _GROWTH)
        tiled.area = tiled.area.joined(grown)
    before = layer.cells.at(column, row)
    if before == number:
        return False
    if not before:
        _require_room(tiled, layer, len(layer.cells))
    layer.cells.put(column, row, number)
    # Once following the edits would cost as much as reading the map again, they are dropped.
    if len(tiled.journal) > max(_SHORTEST_JOURNAL, len(layer.cells) // 4):
        tiled.journal = []
    tiled.journal.append(Edit(layer, column, row, before, number))
    return True


def fill(tiled: Map, layer: Layer, number: int) -> None:
    assert layer.cells is not None
    area = tiled.area
    if number:
        _require_room(tiled, layer, room_for(area))
        layer.cells.paste(area, np.broadcast_to(np.uint32(number), (area.rows, area.columns)))
    else:
        layer.cells.crop(Area())
    tiled.journal = []


def resize(tiled: Map, columns: int, rows: int) -> None:
    tiled.area = checked_area(tiled.area.left, tiled.area.top, columns, rows)
    for layer in tiled.layers:
        if layer.cells is not None:
            layer.cells.crop(tiled.area)
    tiled.journal = []


def add_layer(tiled: Map, name: str) -> None:
    if not name or any(it.name == name and it.cells is not None for it in tiled.layers):
        raise GameError(f'a new layer needs a name of its own, not "{name}"')
    if sum(layer.is_added for layer in tiled.layers) >= MOST_ADDED_LAYERS:
        raise GameError(f"at most {MOST_ADDED_LAYERS} layers can be added to a map")
    tiled.layers.append(Layer(name, cells=Cells(), is_added=True))


def state_of(tiled: Map) -> MapState:
    layers = []
    for (name, number), (layer, cells) in _tile_layers(tiled.layers).items():
        blocks = tuple(ChangedBlock(*key, runs) for key, runs in cells.changes().items())
        if blocks or layer.is_added:
            layers.append(LayerState(name, number, layer.is_added, blocks))
    return MapState(None if tiled.area == tiled.loaded_area else tiled.area, tuple(layers))


def restore(tiled: Map, state: MapState) -> list[str]:
    """Gives the layers that lose changes, because the file has lost those cells since.

    Raises ValueError, and then has changed nothing.
    """
    area = tiled.loaded_area if state.area is None else Area(*state.area)
    names = [it.name for it in state.layers if it.is_added]
    added = [layer for layer in tiled.layers if layer.is_added]
    if [layer.name for layer in added] != names:
        added = [Layer(name, cells=Cells(), is_added=True) for name in names]
    layers = [layer for layer in tiled.layers if not layer.is_added] + added
    known = _tile_layers(layers)
    changes = {
        (it.name, it.number): {(x, y): runs for x, y, runs in it.blocks} for it in state.layers
    }
    farthest = max((abs(part) for it in changes.values() for key in it for part in key), default=0)
    is_far = max(map(abs, (*area, farthest * SIDE))) > 4 * FARTHEST_CELL
    is_large = sum(map(len, changes.values())) * SIDE * SIDE > 2 * MOST_CELLS
    if is_far or is_large or min(area[2:]) < 0 or len(added) > MOST_ADDED_LAYERS:
        raise ValueError("the map's size is impossible")
    losers = [name for name, _ in sorted(changes.keys() - known.keys())]
    restored = [cells.with_changes(changes.get(key, {})) for key, (_, cells) in known.items()]
    edits: list[Edit] = []
    for (layer, former), cells in zip(known.values(), restored, strict=True):
        layer.cells = cells
        if cells.undo_outside(area):
            losers.append(layer.name)
        places = islice(former.differences(cells), _SHORTEST_JOURNAL)
        edits += [Edit(layer, *it, former.at(*it), cells.at(*it)) for it in places]
    is_alike = (area, layers) == (tiled.area, tiled.layers)
    is_few = len(tiled.journal) + len(edits) < _SHORTEST_JOURNAL
    if is_alike and is_few and all(area.has(it.column, it.row) for it in edits):
        tiled.journal += edits
    else:
        tiled.area, tiled.layers, tiled.journal = area, layers, []
    return losers


def _tile_layers(layers: list[Layer]) -> dict[tuple[str, int], tuple[Layer, Cells]]:
    found = {}
    counts: dict[str, int] = {}
    for layer in layers:
        if layer.cells is not None:
            counts[layer.name] = number = counts.get(layer.name, -1) + 1
            found[layer.name, number] = layer, layer.cells
    return found


def _require_room(tiled: Map, layer: Layer, wanted: int) -> None:
    others = sum(len(it.cells) for it in tiled.layers if it.cells is not None and it is not layer)
    if others + wanted > MOST_CELLS:
        raise GameError(f"a map's layers have at most {MOST_CELLS:,} cells in all")
