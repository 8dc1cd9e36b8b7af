"""Moving a running scene over to another version of its project."""

from __future__ import annotations

from collections.abc import Sequence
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
    from wireplay_nodes.binding.graph import Graph


def swap_in(scene: Scene, version: Version, graphs: Sequence[str] | None = None) -> None:
    """Call it between frames. Given some `graphs`, it leaves the others to `swap_graphs`."""
    assets = assets_of(scene)
    project, maps = assets.project, changed_maps(assets.version, version)
    assets.version = version
    project.go_to(version)
    if graphs is None:
        graphs = [it.unit.key for it in outdated_graphs(scene)]
    swap_graphs(scene, graphs)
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


def swap_graphs(scene: Scene, keys: Sequence[str]) -> None:
    """Gives these graphs' instances the project's present code. Call it between frames."""
    project, runtime = assets_of(scene).project, scene.services[Runtime]
    scene.services[Spawners].start_afresh()
    with scene.batch():
        for key in keys:
            loaded = runtime.by_table.get(project.graph_file(key).kind.table)
            if loaded is not None and not project.library.is_current(loaded.graph):
                with suppress(GraphError):
                    runtime.replace(loaded, project.graph(key))


def outdated_graphs(scene: Scene) -> list[Graph]:
    """Not those that Python parsed. An unchanged graph stays, and with it its machine code."""
    project = assets_of(scene).project
    is_current, running = project.library.is_current, scene.services[Runtime].by_table.values()
    outdated = (it.graph for it in running if not is_current(it.graph))
    return [it for it in outdated if it.unit.key in project.version]


def tile_maps_in(scene: Scene) -> list[TileMap]:
    return [it for each in scene.objects for it in each.get_components(TileMap)]


def map_keys(project: Project, component: TileMap) -> list[str]:
    """Of its map and its tilesets."""
    keys = []
    for path in files_of(component):
        with suppress(MissingFile):
            keys.append(project.files.key_of(path))
    return keys
