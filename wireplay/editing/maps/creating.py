"""New maps and tilesets, as the XML that Tiled writes, and cutting a tileset's picture again."""

from __future__ import annotations

import math
import posixpath
from typing import NamedTuple

from wireplay.editing.maps import layers, tile_data
from wireplay.editing.maps.elements import TiledElement
from wireplay.editing.maps.files import editing, path_from, refusing_damage
from wireplay.editing.maps.objects import loaded
from wireplay.editing.maps.tilesets import Tileset, editing_tileset, tilesets_in
from wireplay.editing.scenes.change import SCENE_SUFFIXES, Change
from wireplay.project.file_kinds import SUFFIXES
from wireplay_engine.files.assets import locate
from wireplay_engine.rendering.image_files import picture_size, split_transparent
from wireplay_engine.tilemaps.model import TILE_BITS
from wireplay_engine.tilemaps.tilesets import MOST_TILES
from wireplay_graphs.editing.refusal import Refusal

_HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n'
_TILESET_USERS = (*SUFFIXES["map"], *SCENE_SUFFIXES)


class Cut(NamedTuple):
    """How a picture is cut into tiles, in pixels."""

    width: int = 16
    height: int = 16
    margin: int = 0
    spacing: int = 0

    def counts(self, size: tuple[int, int]) -> tuple[int, int]:
        """Its columns and rows in a picture of that size."""
        columns, rows = (
            max(0, (side - self.margin + self.spacing) // max(1, tile + self.spacing))
            for side, tile in zip(size, self[:2], strict=True)
        )
        return columns, rows


def tileset_for(change: Change, folder: str, picture: str, cut: Cut) -> str:
    """The key of a tileset that cuts the picture so. One is made in the folder if there is none."""
    size = _size_for(change, picture, cut)
    if known := next((it for it, its in cuts_of(change, picture).items() if its == cut), None):
        return known
    name = posixpath.splitext(posixpath.basename(picture))[0]
    key = change.free_key(posixpath.join(folder, name), ".tsx")
    change.new_file(key, ".tsx", f'{_HEAD}<tileset version="1.8"/>\n')
    with editing(change, key) as top:
        top.set("name", name)
        _write_cut(top, cut, size)
        top.add("image", source=path_from(key, picture), width=size[0], height=size[1])
    return key


def cuts_of(change: Change, picture: str) -> dict[str, Cut]:
    """How each of the project's tilesets that shows the picture cuts it."""
    found = {}
    for key, text in change.readable((".tsx", ".tsj")):
        try:
            sets = tilesets_in(change, key) if posixpath.basename(picture) in text else []
        except Refusal:
            continue
        for each in sets:
            if picture_of(each) == picture:
                found[key] = cut_of(each)
    return found


def picture_of(tileset: Tileset) -> str:
    """The one that all of its tiles are cut from, or else nothing."""
    pictures = {split_transparent(tile.image)[0] for tile in tileset.tiles.values()}
    return pictures.pop() if len(pictures) == 1 else ""


def cut_of(tileset: Tileset) -> Cut:
    names = ("tilewidth", "tileheight", "margin", "spacing")
    return Cut(*(int(tileset.element.number(it)) for it in names))


def cut_again(change: Change, key: str, index: int, cut: Cut) -> None:
    """Gives a map's tileset another tile size. Cells that were of that size follow it.

    Tiles keep their numbers. Those that the picture no longer has are erased from the map.
    """
    present = tilesets_in(change, key)
    tileset, old = present[index], cut_of(present[index])
    if not (picture := picture_of(tileset)):
        raise Refusal("this tileset is not cut from one picture")
    if tileset.home.key != key:
        name, texts = posixpath.basename(tileset.home.key), change.readable(_TILESET_USERS)
        if others := [user for user, text in texts if user != key and name in text]:
            raise Refusal(f"{others[0]} uses {name} too; add another tileset instead")
    size = _size_for(change, picture, cut)
    end = tileset.first + math.prod(cut.counts(size))
    if any(tileset.first < it.first < end for it in present):
        raise Refusal("its new tiles would take the next tileset's numbers; add another instead")
    lost = {it for it in (tileset.first + tile for tile in tileset.tiles) if it >= end}
    tiled = loaded(change, key)
    with editing_tileset(change, tileset.home) as element:
        _write_cut(element, cut, size)
        _forget_tiles(element, end - tileset.first)
    with editing(change, key) as top:
        if (top.number("tilewidth"), top.number("tileheight")) == old[:2]:
            top.set("tilewidth", cut.width)
            top.set("tileheight", cut.height)
        for layer, (element, _) in zip(tiled.layers, layers.layers_of(top), strict=True):
            filled = (it.tolist() for it in layer.cells.filled()) if layer.cells else ()
            gone = {(x, y): 0 for x, y, it in zip(*filled, strict=True) if it & TILE_BITS in lost}
            if gone:
                tile_data.put(top, element, gone)
                change.notes.append("Tiles that the tileset no longer has were erased")


def _size_for(change: Change, picture: str, cut: Cut) -> tuple[int, int]:
    """The picture's size. Refuses a cut that gives no tiles, or too many."""
    with refusing_damage(picture):
        size = picture_size(locate(change.project.root, picture), picture)
    count = math.prod(cut.counts(size))
    if min(cut[:2]) < 1 or min(cut[2:]) < 0 or not count:
        raise Refusal(f"no such tile fits in {picture}, which is {size[0]} by {size[1]} pixels")
    if count > MOST_TILES:
        raise Refusal(f"that makes more than {MOST_TILES:,} tiles; choose larger ones")
    return size


def _forget_tiles(tileset: TiledElement, count: int) -> None:
    """Takes out the collision and the terrain marks of the tiles from that id on."""
    lists = [(tileset, "tile", "id")]
    lists += [(it, "wangtile", "tileid") for it in tileset.children("wangset")]
    for parent, kind, name in lists:
        for child in parent.children(kind)[::-1]:
            if child.number(name) >= count:
                parent.remove(child)


def _write_cut(tileset: TiledElement, cut: Cut, size: tuple[int, int]) -> None:
    columns, rows = cut.counts(size)
    tileset.set("tilewidth", cut.width)
    tileset.set("tileheight", cut.height)
    for name, pixels in (("spacing", cut.spacing), ("margin", cut.margin)):
        if pixels != tileset.number(name):
            tileset.set(name, pixels)
    tileset.set("tilecount", columns * rows)
    tileset.set("columns", columns)


def create_map(
    change: Change, key: str, picture: str, cut: Cut, size: tuple[int, int], is_solid: bool = True
) -> None:
    """It has one tile layer, "Ground". `size` is in cells."""
    layers.require_size(*size)
    change.new_file(
        key,
        ".tmx",
        f'{_HEAD}<map version="1.8" orientation="orthogonal" renderorder="right-down" '
        f'width="{size[0]}" height="{size[1]}" tilewidth="{cut.width}" tileheight="{cut.height}" '
        'infinite="0" nextlayerid="1" nextobjectid="1"/>\n',
    )
    add_tileset(change, key, picture, cut)
    layers.add_layer(change, key, "layer", "Ground")
    layers.set_switch(change, key, 0, "solid", is_solid)


def add_tileset(change: Change, key: str, picture: str, cut: Cut) -> None:
    tileset = tileset_for(change, posixpath.dirname(key), picture, cut)
    present = tilesets_in(change, key)
    if any(it.home.key == tileset for it in present):
        raise Refusal(f"the map has {tileset} already")
    with editing(change, key) as top:
        if len(present) < len(top.children("tileset")):
            raise Refusal("one of the map's tilesets cannot be read; mend that first")
        # A picture may have been cropped, and its lost tiles must not become the new one's.
        counts = (
            max(int(it.element.number("tilecount")), max(it.tiles, default=0) + 1) for it in present
        )
        ends = [it.first + count for it, count in zip(present, counts, strict=True)]
        placed = (it for layer in loaded(change, key).layers for it in layer.loaded_numbers)
        first = max([1, *ends, *((number & TILE_BITS) + 1 for number in placed)])
        top.add("tileset", firstgid=first, source=path_from(key, tileset))
