"""Finds a forgotten `Networked`, which is no error and goes unnoticed in a game played alone."""

from __future__ import annotations

from collections.abc import Iterator

from wireplay.network.shared import Shared
from wireplay.network.slots import synced_variables
from wireplay.project.project import assets_of
from wireplay_engine.inside.objects import lineage_of, tree_of
from wireplay_engine.networking.networked import Networked
from wireplay_engine.networking.service import NOBODY, Network
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.scene import Scene
from wireplay_nodes.running.instance import instances_on, loaded_of


def warnings(scene: Scene, shared: Shared) -> Iterator[tuple[str, str]]:
    """Each comes after a key, which is the same for every object that has that mistake."""
    network = scene.services[Network]
    objects = list(scene.objects)
    plain = [each for each in objects if not each.get_component(Networked)]
    if len(plain) == len(objects) and not (shared.events or shared.globals):
        key = assets_of(scene).scene_key
        yield key, f"nothing in {key} is `Networked`, so each player plays it alone"
    for each in plain:
        if network.player_of(each) != NOBODY and not _is_seen(each):
            cause = f'a player owns "{each.name}", but it has no `Networked`'
            yield "owned", f"{cause}, so clients do not see what it does"
        for instance in instances_on(each):
            graph = loaded_of(instance).graph
            for name in synced_variables(graph):
                variable = f"`sync var {name}` of {graph.unit.key}"
                yield variable, f'{variable} is not sent, as "{each.name}" has no `Networked`'


def _is_seen(thing: GameObject) -> bool:
    return any(each.get_component(Networked) for each in (*lineage_of(thing), *tree_of(thing)))
