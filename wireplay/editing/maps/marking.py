"""Commands that make a tileset's terrains, and mark which parts of its tiles show them."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Mapping
from typing import NamedTuple

from wireplay.editing.maps.elements import TiledElement
from wireplay.editing.maps.files import checked_name
from wireplay.editing.maps.patches import patches_in
from wireplay.editing.maps.terrain import SPOTS, SPOTS_OF, UNMARKED, Marks, marks_in, sharers
from wireplay.editing.maps.tile_data import Cell
from wireplay.editing.maps.tilesets import TilesetAddress, editing_tileset, tileset_at
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.spelling import free_name
from wireplay_graphs.editing.refusal import Refusal

_COLORS = ("#ff5fd2", "#4cc9ff", "#ffd84d", "#9d7bff", "#ff7b4d", "#5fe38a")
_MOST_COLORS = 254  # in a set, for Tiled


class Terrain(NamedTuple):
    """The place of a Wang set in its tileset, and one of its colours."""

    wang_set: int
    color: int


def add_terrain(
    change: Change, home: TilesetAddress, name: str = "", joins: int | None = None
) -> Terrain:
    """In a set of its own, or in the set that it `joins`, whose tiles may then have both."""
    with editing_tileset(change, home) as tileset:
        sets = tileset.children("wangset")
        names = [color.get("name") for it in sets for color in it.children("wangcolor")]
        name = free_name(name or "Terrain", names)
        if joins is None:
            sets.append(tileset.add("wangset", name=name, type="mixed", tile=-1))
        index = len(sets) - 1 if joins is None else joins
        if len(sets[index].children("wangcolor")) >= _MOST_COLORS:
            raise Refusal(f"a set has at most {_MOST_COLORS} terrains")
        color = _COLORS[len(names) % len(_COLORS)]
        sets[index].add("wangcolor", name=name, color=color, tile=-1, probability=1)
        return Terrain(index, len(sets[index].children("wangcolor")))


def rename_terrain(change: Change, home: TilesetAddress, terrain: Terrain, name: str) -> None:
    with editing_tileset(change, home) as tileset:
        wang_set, color = _elements(tileset, terrain)
        if wang_set.get("name") == color.get("name"):
            wang_set.set("name", checked_name(name, "terrain"))
        color.set("name", checked_name(name, "terrain"))


def remove_terrain(change: Change, home: TilesetAddress, terrain: Terrain) -> None:
    """What was painted with it stays."""
    with editing_tileset(change, home) as tileset:
        wang_set, color = _elements(tileset, terrain)
        if len(wang_set.children("wangcolor")) == 1:
            tileset.remove(wang_set)
            return
        wang_set.remove(color)
        gone = terrain.color
        marks = {
            tile: tuple(0 if it == gone else it - (it > gone) for it in old)
            for tile, old in _marks(wang_set).items()
        }
        _write(wang_set, marks)


def set_kind(change: Change, home: TilesetAddress, terrain: Terrain, kind: str) -> None:
    """Which spots count: "mixed", "edge" or "corner". As in Tiled, the others keep their marks."""
    with editing_tileset(change, home) as tileset:
        _elements(tileset, terrain)[0].set("type", kind)


def mark(
    change: Change, home: TilesetAddress, terrain: Terrain, spots: Mapping[tuple[int, int], bool]
) -> None:
    """Says for each tile and spot whether it shows the terrain."""
    with editing_tileset(change, home) as tileset:
        wang_set, _ = _elements(tileset, terrain)
        old = _marks(wang_set)
        marks = {tile: list(old.get(tile, UNMARKED)) for tile, _ in spots}
        for (tile, spot), is_shown in spots.items():
            if is_shown or marks[tile][spot] == terrain.color:
                marks[tile][spot] = terrain.color * is_shown
        _write(wang_set, {tile: tuple(it) for tile, it in marks.items()})


def mark_patches(
    change: Change, home: TilesetAddress, terrain: Terrain, tiles: Mapping[Cell, int]
) -> None:
    """For tiles that lie as patches of the terrain would. A tile chosen alone is its inside."""
    known = tileset_at(change, home).tiles
    if missing := set(tiles.values()) - known.keys():
        raise Refusal(f"the tileset has no tile {min(missing)}")
    block = {cell: known[tile] for cell, tile in tiles.items()}
    spots = {
        (tiles[cell], spot): len(tiles) == 1 or sharers(cell, spot) <= patch
        for patch in map(set, patches_in(change.project.root, block))
        for cell in patch
        for spot in range(len(SPOTS))
    }
    with editing_tileset(change, home) as tileset:
        used = SPOTS_OF.get(_elements(tileset, terrain)[0].get("type"), SPOTS_OF["mixed"])
    mark(change, home, terrain, {at: is_shown for at, is_shown in spots.items() if at[1] in used})


def _elements(tileset: TiledElement, terrain: Terrain) -> tuple[TiledElement, TiledElement]:
    sets = tileset.children("wangset")[terrain.wang_set :][:1]
    colors = [color for it in sets for color in it.children("wangcolor")]
    if not 1 <= terrain.color <= len(colors):
        raise Refusal("that terrain is no longer there")
    return sets[0], colors[terrain.color - 1]


def _marks(wang_set: TiledElement) -> dict[int, Marks]:
    return {int(it.get("tileid")): marks_in(it) for it in wang_set.children("wangtile")}


def _write(wang_set: TiledElement, marks: Mapping[int, Marks]) -> None:
    known = {int(it.get("tileid")): it for it in wang_set.children("wangtile")}
    present = [*sorted(known), -1]
    for tile, new in sorted(marks.items()):  # so the tile after a new one has not yet been removed
        if tile not in known and any(new):
            later = known.get(present[bisect(present, tile, hi=len(present) - 1)])
            wang_set.add("wangtile", later, tileid=tile, wangid=list(new))
        elif tile in known and not any(new):
            wang_set.remove(known[tile])
        elif tile in known and marks_in(known[tile]) != new:
            known[tile].set("wangid", list(new))
