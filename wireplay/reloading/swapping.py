"""Moving a running scene over to another version of its project."""

from __future__ import annotations

from collections.abc import Container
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
    from wireplay_nodes.running.loaded import Loaded


def swap_in(scene: Scene, version: Version, later: Container[str] = ()) -> None:
    """Call it between frames. The graphs that are left for `later` each need a `swap_graph`."""
    assets = assets_of(scene)
    project, maps = assets.project, changed_maps(assets.version, version)
    scene.services[Spawners].start_afresh()
    assets.version = version
    project.go_to(version)
    with scene.batch():
        for loaded in outdated_graphs(scene):
            if loaded.graph.unit.key not in later:
                _replace(loaded, project)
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


def swap_graph(scene: Scene, key: str) -> None:
    """Call it between frames."""
    project = assets_of(scene).project
    loaded = scene.services[Runtime].by_table.get(project.graph_file(key).kind.table)
    if loaded is not None and not project.library.is_current(loaded.graph):
        scene.services[Spawners].start_afresh()
        with scene.batch():
            _replace(loaded, project)


def outdated_graphs(scene: Scene) -> list[Loaded]:
    """Not those that Python parsed. An unchanged graph stays, and with it its machine code."""
    project = assets_of(scene).project
    is_current, running = project.library.is_current, scene.services[Runtime].by_table.values()
    return [
        it for it in running if not is_current(it.graph) and it.graph.unit.key in project.version
    ]


def _replace(loaded: Loaded, project: Project) -> None:
    with suppress(GraphError):
        loaded.runtime.replace(loaded, project.graph(loaded.graph.unit.key))


def tile_maps_in(scene: Scene) -> list[TileMap]:
    return [it for each in scene.objects for it in each.get_components(TileMap)]


def map_keys(project: Project, component: TileMap) -> list[str]:
    """Of its map and its tilesets."""
    keys = []
    for path in files_of(component):
        with suppress(MissingFile):
            keys.append(project.files.key_of(path))
    return keys
