"""New maps and tilesets, as the XML that Tiled writes."""

from __future__ import annotations

import posixpath
from typing import NamedTuple

from wireplay.editing.maps import layers
from wireplay.editing.maps.files import editing, path_from, refusing_damage
from wireplay.editing.maps.objects import loaded
from wireplay.editing.maps.tilesets import tilesets_in
from wireplay.editing.scenes.change import Change
from wireplay_engine.files.assets import locate
from wireplay_engine.rendering.image_files import picture_size
from wireplay_engine.tilemaps.model import TILE_BITS
from wireplay_engine.tilemaps.tilesets import MOST_TILES
from wireplay_graphs.editing.refusal import Refusal

_HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n'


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
    with refusing_damage(picture):
        size = picture_size(locate(change.project.root, picture), picture)
    columns, rows = cut.counts(size)
    if min(cut[:2]) < 1 or min(cut[2:]) < 0 or not columns * rows:
        raise Refusal(f"no such tile fits in {picture}, which is {size[0]} by {size[1]} pixels")
    if columns * rows > MOST_TILES:
        raise Refusal(f"that makes more than {MOST_TILES:,} tiles; choose larger ones")
    if known := next((it for it, its in cuts_of(change, picture).items() if its == cut), None):
        return known
    name = posixpath.splitext(posixpath.basename(picture))[0]
    key = change.free_key(posixpath.join(folder, name), ".tsx")
    change.new_file(key, ".tsx", f'{_HEAD}<tileset version="1.8"/>\n')
    with editing(change, key) as top:
        values = {"tilewidth": cut.width, "tileheight": cut.height}
        values |= {it: getattr(cut, it) for it in ("spacing", "margin") if getattr(cut, it)}
        top.set("name", name)
        for field, value in (values | {"tilecount": columns * rows, "columns": columns}).items():
            top.set(field, value)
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
            if {tile.image.partition("\0")[0] for tile in each.tiles.values()} == {picture}:
                names = ("tilewidth", "tileheight", "margin", "spacing")
                found[key] = Cut(*(int(each.part.number(it)) for it in names))
    return found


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
            max(int(it.part.number("tilecount")), max(it.tiles, default=0) + 1) for it in present
        )
        ends = [it.first + count for it, count in zip(present, counts, strict=True)]
        placed = (it for layer in loaded(change, key).layers for it in layer.loaded_numbers)
        first = max([1, *ends, *((number & TILE_BITS) + 1 for number in placed)])
        top.add("tileset", firstgid=first, source=path_from(key, tileset))
