"""What a map needs and what is wrong with it, found with no scene."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from wireplay_engine.files.assets import AssetError, locate
from wireplay_engine.tilemaps.documents import NO_TEXTS, Texts
from wireplay_engine.tilemaps.loading import MapLoader
from wireplay_engine.tilemaps.model import Map
from wireplay_engine.tilemaps.shapes import label
from wireplay_engine.world.values import Vec2

_LARGE_TILE = Vec2(256, 256)  # the size of a picture's tiles is not known here


class MapReport(NamedTuple):
    """The paths start at the project folder, and name only files that exist."""

    problems: list[str]
    warnings: list[str]
    prefabs: list[str]
    images: list[str]
    documents: list[str]  # the other Tiled files that it needs
    physics_layers: list[str]  # also of tiles that are not placed yet, and of spawned objects


def inspect_map(
    root: Path, path: str, is_tileset: bool = False, texts: Texts = NO_TEXTS
) -> MapReport:
    loader = MapLoader(root, path, texts)
    try:
        tiled = loader.load_tileset(_LARGE_TILE) if is_tileset else loader.load()
    except AssetError as error:
        return MapReport([*loader.problems, str(error)], [], [], [], [], [])
    problems = list(loader.problems)
    prefabs: dict[str, None] = {}
    for found in (each for layer in tiled.layers for each in layer.objects if each.prefab):
        try:
            if found.prefab not in prefabs and found.prefab not in texts:
                locate(root, found.prefab)
            prefabs[found.prefab] = None
        except AssetError as error:
            problems.append(f"{path}: {label({'id': found.id, 'name': found.name})}: {error}")
    images, documents = list(dict.fromkeys(tiled.images)), list(dict.fromkeys(tiled.documents))
    layers = sorted(_physics_layers(tiled))
    return MapReport(problems, list(loader.warnings), list(prefabs), images, documents, layers)


def _physics_layers(tiled: Map) -> set[str]:
    objects = [each for layer in tiled.layers for each in layer.objects]
    tables = [each.settings for each in tiled.layers] + [each.properties for each in objects]
    for tile in tiled.tiles.values():
        tables += [tile.properties, *(settings for _, settings in tile.shapes)]
    values = (table.get(name) for table in tables for name in ("physics_layer", "layer"))
    return {value for value in values if isinstance(value, str)}
