"""Moving a running scene over to another version of its project."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from wireplay.project.project import Project, Version, assets_of
from wireplay.reloading.patching import patch_objects
from wireplay.reloading.versions import changed_maps
from wireplay_engine.inside.maps import files_of, follow_files
from wireplay_engine.tilemaps.tile_map import TileMap
from wireplay_engine.translation.service import Locale
from wireplay_engine.ui.theme import Theme
from wireplay_graphs.checking.workspace import MissingFile
from wireplay_graphs.problems import GraphError
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.spawning.spawners import Spawners

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene


def swap_in(scene: Scene, version: Version) -> None:
    """Call it between frames."""
    assets = assets_of(scene)
    project, maps = assets.project, changed_maps(assets.version, version)
    scene.services[Spawners].start_afresh()
    assets.version = version
    project.go_to(version)
    with scene.batch():
        _swap_graphs(scene.services[Runtime], project)
    if locale := scene.services.get(Locale):
        with suppress(GraphError):
            project.translate(scene, [locale.language])
    if project.config.theme:
        with suppress(GraphError):
            scene.services[Theme].use(project.styles())
    patch_objects(scene)
    for each in tile_maps_in(scene) if maps else ():
        if each.is_valid and not maps.isdisjoint(map_keys(project, each)):
            follow_files(each)


def _swap_graphs(runtime: Runtime, project: Project) -> None:
    """An unchanged graph stays, and with it its machine code."""
    library = project.library
    for loaded in [it for it in runtime.by_table.values() if not library.is_current(it.graph)]:
        if (key := loaded.graph.unit.key) in project.version:  # and not one that Python parsed
            with suppress(GraphError):
                runtime.replace(loaded, library.load(key))


def tile_maps_in(scene: Scene) -> list[TileMap]:
    return [it for each in scene.objects for it in each.get_components(TileMap)]


def map_keys(project: Project, component: TileMap) -> list[str]:
    """Of its map and its tilesets."""
    keys = []
    for path in files_of(component):
        with suppress(MissingFile):
            keys.append(project.files.key_of(path))
    return keys
