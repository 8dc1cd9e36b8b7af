"""The whole of a scene as one JSON document: for a saved game, or to hash."""

from __future__ import annotations

import hashlib
import json
from typing import Any

from wireplay_engine.files.assets import Assets
from wireplay_engine.saves.encoding import Encoder
from wireplay_engine.saves.game_names import GameNames
from wireplay_engine.saves.scene_reader import SceneReader
from wireplay_engine.saves.scene_writer import SceneWriter
from wireplay_engine.scene.randomness import Random
from wireplay_engine.scene.scene import Scene
from wireplay_graphs.lowering import storage
from wireplay_nodes.binding.graph import Library
from wireplay_nodes.running.heap import NO_FLOOR
from wireplay_nodes.running.instance import Instance
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.saved_games.graph_reader import GraphReader
from wireplay_nodes.saved_games.graph_writer import GraphWriter
from wireplay_nodes.saved_games.run_reader import RunReader
from wireplay_nodes.saved_games.run_writer import RunWriter


def _library_of(scene: Scene) -> Library | None:
    return getattr(scene.services.get(Assets), "library", None) or scene.services[Runtime].library


def _names_in(scene: Scene) -> GameNames:
    library = _library_of(scene)
    return GameNames(library.registry.own_things if library else ())


def write(scene: Scene, only_compares: bool = False, with_unsaved: bool = False) -> dict[str, Any]:
    """Raises StateError for what cannot be saved, unless it `only_compares`."""
    scene.services[Random]  # its state counts before its first use too, as it stands for the seed
    encoder = Encoder(scene, _names_in(scene), only_compares)
    graphs = GraphWriter(scene.services[Runtime], encoder)
    runs = RunWriter(graphs)
    document = SceneWriter(scene, encoder, graphs.describe).write(with_unsaved)
    document |= {"globals": graphs.globals(), "fingerprints": graphs.fingerprints(), **runs.write()}
    return document | {"shared": encoder.table()}


def state_hash(scene: Scene, with_unsaved: bool = True) -> str:
    """Of all that a checkpoint has or, without the unsaved, of all that a saved game has."""
    text = json.dumps(write(scene, only_compares=True, with_unsaved=with_unsaved))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def read(scene: Scene, document: dict[str, Any]) -> tuple[list[str], dict[Instance, str]]:
    """Gives the warnings, and the states that are yet to be entered. Hold a checkpoint."""
    runtime, reader = scene.services[Runtime], SceneReader(scene, _names_in(scene), document)
    graphs = GraphReader(runtime, _library_of(scene), reader, document)
    runs = RunReader(graphs, document)
    # Handles are given out before any column has them, so nothing may be collected meanwhile.
    floor, runtime.heap.floor = runtime.heap.floor, NO_FLOOR
    try:
        with scene.batch().dropping():
            reader.make()
            graphs.make()
            runs.begin()
            graphs.fill()
            runs.fill()
            reader.fill()
            runs.resume()
            graphs.give_defaults()
            reader.finish()
    finally:
        runtime.heap.floor = floor
    return list(reader.warnings), graphs.stateless


def enter_afresh(instance: Instance, state: str) -> None:
    """Enters a state, with no `on exit` of the state that the instance is in."""
    if instance.is_valid:
        instance._cells(storage.state(instance._loaded.graph.unit))[instance._row] = 0
        instance._go_to(state)
