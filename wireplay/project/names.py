"""Which pins of a graph name something of the project's: a tag, a clip, a layer and so on."""

from __future__ import annotations

import enum
from collections.abc import Iterator
from typing import NamedTuple

from wireplay_graphs import types
from wireplay_graphs.checking.unit import Applied, Input, Unit
from wireplay_graphs.editing import accepting, structure
from wireplay_graphs.model import OF, Kind
from wireplay_graphs.registry import Declaration
from wireplay_nodes.library.inputs import ACTION_NAME


class Named(enum.StrEnum):
    ACTION = "action"
    TAG = "tag"
    CLIP = "clip"
    PHYSICS_LAYER = "physics layer"
    OBJECT = "object"
    CHILD = "child"
    MAP = "map"
    MAP_LAYER = "map layer"
    MAP_OBJECT = "map object"
    SAVED_KEY = "saved key"


FILES = (Named.MAP,)  # a graph has these paths as plain strings

# By the name of an object's property or a built-in component's field, in a scene.
NAMING_FIELDS = {
    "tags": Named.TAG,
    **dict.fromkeys(("clip", "clips", "clip_fps"), Named.CLIP),
    **dict.fromkeys(("layer", "physics_layer", "collides_with", "blocked_by"), Named.PHYSICS_LAYER),
}
# By a node's category, and the name of its parameter or, for a field, its own.
_BY_PIN = {
    ("tag", "tag"): Named.TAG,
    ("tag", "tags"): Named.TAG,
    ("crowd", "tag"): Named.TAG,
    ("components/Animator", "clip"): Named.CLIP,
    ("physics", "layers"): Named.PHYSICS_LAYER,
    ("components/Collider", "layer"): Named.PHYSICS_LAYER,
    ("components/Collider", "collides_with"): Named.PHYSICS_LAYER,
    ("components/CharacterController", "layer"): Named.PHYSICS_LAYER,
    ("components/CharacterController", "collides_with"): Named.PHYSICS_LAYER,
    ("components/Light", "blocked_by"): Named.PHYSICS_LAYER,
    ("components/TileMap", "physics_layer"): Named.PHYSICS_LAYER,
    ("components/TileMap", "file"): Named.MAP,
    ("components/TileMap", "layer"): Named.MAP_LAYER,
    ("object", "name"): Named.OBJECT,
    ("object", "path"): Named.CHILD,
    ("saving", "key"): Named.SAVED_KEY,
}
_BY_NODE = {
    ("object_points", "name"): Named.MAP_OBJECT,
    ("object_position", "name"): Named.MAP_OBJECT,
    ("create_object", "name"): None,
}


class NamePin(NamedTuple):
    """`owner` is the pin with the component or the object that the name is looked for on."""

    named: Named
    node_name: str
    owner: Input | None = None


def name_pin(unit: Unit, at: structure.Input) -> NamePin | None:
    """What the text on a pin, or each text of the list on it, is the name of."""
    model, (node_id, key) = unit.model, at
    node, inputs = model[node_id], unit.inputs.get(node_id, {})
    if node.kind is Kind.LIST or (node.kind is Kind.CHOOSE and key != "condition"):
        fed = structure.consumer(model, node_id)
        return name_pin(unit, fed) if fed else None
    if node.kind is Kind.COMPARE or (node.kind is Kind.ASSIGN and key == "value"):
        others = (each.expression for other, each in inputs.items() if other != key)
        return next(filter(None, (_field(unit, each) for each in others if each)), None)
    applied, index = accepting.applied_at(unit, node_id), accepting.parameter_at(unit, at)
    if applied is None or index is None or not isinstance(applied.target, Declaration):
        return None
    parameter = applied.parameters[index]
    if isinstance(parameter.type, types.Name) and parameter.type.what == ACTION_NAME.what:
        return NamePin(Named.ACTION, applied.target.name)
    return _looked_up(applied.target, parameter.name, parameter.type, inputs.get(OF))


def written_names(unit: Unit) -> Iterator[tuple[NamePin, Input, str]]:
    """Each name that is typed into such a pin."""
    for node_id, inputs in unit.inputs.items():
        for key, given in inputs.items():
            text = given.pin.literal.value if given.pin.literal else None
            if isinstance(text, str) and text and (found := name_pin(unit, (node_id, key))):
                yield found, given, text


def _field(unit: Unit, node_id: int) -> NamePin | None:
    meaning = unit.meanings.get(node_id)
    target = meaning.target if isinstance(meaning, Applied) else None
    if not isinstance(target, Declaration) or not target.is_property:
        return None
    return _looked_up(target, target.name, target.result, unit.inputs.get(node_id, {}).get(OF))


def _looked_up(
    node: Declaration, pin: str, kind: types.Type, owner: Input | None
) -> NamePin | None:
    named = _BY_NODE.get((node.name, pin), _BY_PIN.get((node.category, pin)))
    is_text = getattr(kind, "item", kind) == types.STRING
    return NamePin(named, node.name, owner) if named and is_text else None
