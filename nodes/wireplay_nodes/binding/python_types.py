"""The graph type that a Python annotation stands for."""

from __future__ import annotations

import typing
from collections.abc import Iterator, Mapping
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar

from wireplay_engine.scene.component import Component
from wireplay_engine.scene.fields import resolve_type
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.schema import is_built_in
from wireplay_engine.world.curves import Curve
from wireplay_engine.world.values import Color, Font, Image, Prefab, Sound, Vec2
from wireplay_graphs import types
from wireplay_graphs.grids import CellGrid
from wireplay_graphs.recursive_records import BadRecord, groups_from, tie
from wireplay_graphs.registry import Registry
from wireplay_graphs.types import Type
from wireplay_nodes.running import references

Records = Mapping[type, Type | None]  # of the tuple classes that are being looked at
_PLAIN: dict[Any, Type] = {
    bool: types.BOOL,
    int: types.INT,
    float: types.FLOAT,
    str: types.STRING,
    Vec2: references.VEC2,
    Color: references.COLOR,
    Curve: references.CURVE,
    Image: references.IMAGE,
    Sound: references.SOUND,
    Font: references.FONT,
    Prefab: references.PREFAB,
    GameObject: references.OBJECT,
    None: types.NOTHING,
    NoneType: types.NOTHING,
    object: types.ANY,
}
_CONTAINERS: dict[Any, Any] = {list: types.ListOf, dict: types.MapOf, type: types.TypeOf}
_CONTAINERS[CellGrid] = types.GridOf
# No tuple class hid these in the first release, so its games may rely on their staying built in.
_FIRST_TYPES = {
    *("bool", "int", "float", "string", "vec2", "color", "Rect", "RayHit", "object", "task"),
    *("image", "sound", "prefab", "scene", "Component", "Script", "Sprite", "Shape", "Text"),
    *("Animator", "Particles", "Camera", "Body", "Collider", "CharacterController", "Crowd"),
    *("TileMap", "NavGrid", "Networked", "Label", "Button", "Bar", "Panel", "Picture", "Row"),
    "Column",
}


def is_optional(annotation: Any) -> bool:
    is_union = typing.get_origin(annotation) in (UnionType, typing.Union)
    return is_union and NoneType in typing.get_args(annotation)


def type_of(registry: Registry, annotation: Any) -> Type | None:
    """None if graphs have no such type."""
    return _type_of(registry, annotation, {})


def _type_of(registry: Registry, annotation: Any, made: Records) -> Type | None:
    if annotation in _PLAIN:
        return _PLAIN[annotation]
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        named = next((each for each in arguments if isinstance(each, Type)), None)
        return named or _type_of(registry, arguments[0], made)
    if is_optional(annotation) and len(arguments) == 2:
        return _type_of(registry, next(each for each in arguments if each is not NoneType), made)
    if origin is Literal:
        return types.Choice(arguments) if all(type(each) is str for each in arguments) else None
    if isinstance(annotation, TypeVar):
        return types.Variable(annotation.__name__)
    if origin in _CONTAINERS:
        inner = [kind for each in arguments if (kind := _type_of(registry, each, made))]
        make = _CONTAINERS[origin]
        return make(*inner) if len(inner) == len(arguments) == 1 + (origin is dict) else None
    if isinstance(annotation, type) and issubclass(annotation, Component):
        known = registry.types.get(annotation.__name__)
        is_same = getattr(known, "python", None) is annotation
        return known if is_same else references.component_type(annotation)
    if isinstance(annotation, type) and issubclass(annotation, tuple):
        return made[annotation] if annotation in made else _record(registry, annotation)
    return None


def _record(registry: Registry, python: type) -> Type | None:
    made: dict[type, Type | None] = {}

    def fields_of(each: type) -> dict[str, Type]:
        kinds = {name: _type_of(registry, it, made) for name, it in _annotations(each).items()}
        return {name: kind for name, kind in kinds.items() if kind is not None}

    for group, is_recursive in groups_from(python, lambda it: _tuples_in(_annotations(it))):
        known = [registry.types.get(each.__name__) for each in group]
        if [getattr(it, "python", None) for it in known] == group:
            made.update(zip(group, known, strict=True))
            continue
        records = [
            types.Record(it.__name__, {} if is_recursive else fields_of(it), it) for it in group
        ]
        made.update(zip(group, records, strict=True))
        try:
            if is_recursive:
                tie(records, lambda record: fields_of(record.python))
        except BadRecord:
            return None
        if not all(0 < len(it.fields) == len(_annotations(it.python)) for it in records):
            return None
        for record in records:
            if _takes_its_name(registry, record):
                registry.types[record.name] = record
    return made[python]


def _takes_its_name(registry: Registry, record: types.Record) -> bool:
    """A game's tuple class hides a built-in type, unless the first release had that type."""
    if (holder := registry.types.get(record.name)) is None:
        return True
    python = getattr(holder, "python", None)
    is_newer = record.name not in _FIRST_TYPES and (python is None or is_built_in(python))
    return is_newer and not is_built_in(record.python)


def _annotations(python: type) -> dict[str, Any]:
    written = getattr(python, "__annotations__", {})
    return {name: resolve_type(python, annotation) for name, annotation in written.items()}


def _tuples_in(annotations: Mapping[str, Any]) -> Iterator[type]:
    waiting = list(annotations.values())
    for each in waiting:  # which grows as it goes
        waiting += typing.get_args(each)
        if isinstance(each, type) and issubclass(each, tuple) and each not in _PLAIN:
            yield each
