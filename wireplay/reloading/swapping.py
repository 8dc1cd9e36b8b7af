"""Moving a running scene over to another version of its project."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from wireplay.project.project import Project, assets_of
from wireplay.reloading.prefabs import update_instances
from wireplay_engine.translation.service import Locale
from wireplay_engine.ui.theme import Theme
from wireplay_graphs.problems import GraphError
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.spawning.spawners import Spawners

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene
    from wireplay_nodes.binding.graph import Graph


def swap_in(scene: Scene, project: Project) -> None:
    """Call it between frames. What is spawned or loaded from now on comes from `project`."""
    assets, runtime = assets_of(scene), scene.services[Runtime]
    scene.services[Spawners].start_afresh()
    former, assets.project = assets.project, project
    with scene.batch():
        for loaded in list(runtime.by_table.values()):
            key = loaded.graph.unit.key
            if key not in project.files.overlay:  # such as one that Python code parsed
                continue
            with suppress(GraphError):
                graph = project.graph(key)
                # An unchanged graph stays, and with it its machine code.
                if _texts(graph) != _texts(loaded.graph):
                    loaded.reload(graph)
                runtime.load(graph)
    if locale := scene.services.get(Locale):
        with suppress(GraphError):
            project.translate(scene, [locale.language])
    if project.config.theme:
        with suppress(GraphError):
            scene.services[Theme].use(project.styles())
    with scene.batch():
        update_instances(scene, former, project)


def _texts(graph: Graph) -> dict[str, object]:
    """Its own, and those of all that it uses."""
    units = [graph.unit]
    for unit in units:  # which grows as it goes
        units += [used for used in dict.fromkeys(unit.uses) if used not in units]
    return {unit.key: (unit.model.lines, unit.data_texts) for unit in units}
