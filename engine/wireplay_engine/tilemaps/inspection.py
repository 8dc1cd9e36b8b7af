"""What a map needs and what is wrong with it, found with no scene."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from wireplay_engine.files.assets import AssetError, locate
from wireplay_engine.physics.outline import Surface
from wireplay_engine.tilemaps.collision import map_outlines
from wireplay_engine.tilemaps.documents import blaming
from wireplay_engine.tilemaps.loading import MapLoader
from wireplay_engine.tilemaps.model import Map
from wireplay_engine.tilemaps.objects import label


class MapReport(NamedTuple):
    """The paths start at the project folder, and name only files that exist."""

    problems: list[str]
    prefabs: list[str]
    images: list[str]
    tilesets: list[str]
    physics_layers: list[str]  # also of tiles that are not placed yet, and of spawned objects


def inspect_map(root: Path, path: str) -> MapReport:
    loader = MapLoader(root, path)
    try:
        tiled = loader.load()
        with blaming(path):
            map_outlines(tiled, Surface())
    except AssetError as error:
        return MapReport([*loader.problems, str(error)], [], [], [], [])
    problems, prefabs = loader.problems, []
    for found in (each for layer in tiled.layers for each in layer.objects if each.prefab):
        try:
            locate(root, found.prefab)
            prefabs.append(found.prefab)
        except AssetError as error:
            problems.append(f"{path}: {label(found)}: {error}")
    layers = sorted(_layers_in_properties(tiled))
    return MapReport(problems, list(dict.fromkeys(prefabs)), tiled.images, tiled.tilesets, layers)


def _layers_in_properties(tiled: Map) -> set[str]:
    objects = [each for layer in tiled.layers for each in layer.objects]
    tables = [each.properties for each in tiled.layers] + [each.properties for each in objects]
    for tile in tiled.tiles.values():
        tables += [tile.properties, *(properties for _, properties in tile.shapes)]
    values = (table.get(name) for table in tables for name in ("physics_layer", "layer"))
    return {value for value in values if isinstance(value, str)}
