"""The graph type that a Python annotation stands for."""

from __future__ import annotations

import typing
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar

from wireplay_engine.scene.component import Component
from wireplay_engine.scene.fields import resolve_type
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.world.values import Color, Image, Prefab, Sound, Vec2
from wireplay_graphs import types
from wireplay_graphs.registry import Registry
from wireplay_graphs.types import Type
from wireplay_nodes.running import references

_PLAIN: dict[Any, Type] = {
    bool: types.BOOL,
    int: types.INT,
    float: types.FLOAT,
    str: types.STRING,
    Vec2: references.VEC2,
    Color: references.COLOR,
    Image: references.IMAGE,
    Sound: references.SOUND,
    Prefab: references.PREFAB,
    GameObject: references.OBJECT,
    None: types.NOTHING,
    NoneType: types.NOTHING,
    object: types.ANY,
}


def is_optional(annotation: Any) -> bool:
    is_union = typing.get_origin(annotation) in (UnionType, typing.Union)
    return is_union and NoneType in typing.get_args(annotation)


def type_of(registry: Registry, annotation: Any) -> Type | None:
    """None if graphs have no such type."""
    if annotation in _PLAIN:
        return _PLAIN[annotation]
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        named = next((each for each in arguments if isinstance(each, Type)), None)
        return named or type_of(registry, arguments[0])
    if is_optional(annotation) and len(arguments) == 2:
        return type_of(registry, next(each for each in arguments if each is not NoneType))
    if origin is Literal:
        return types.Choice(arguments) if all(type(each) is str for each in arguments) else None
    if isinstance(annotation, TypeVar):
        return types.Variable(annotation.__name__)
    if origin in (list, dict, type):
        inner = [kind for each in arguments if (kind := type_of(registry, each))]
        make: Any = {list: types.ListOf, dict: types.MapOf, type: types.TypeOf}[origin]
        return make(*inner) if len(inner) == len(arguments) == 1 + (origin is dict) else None
    if isinstance(annotation, type) and issubclass(annotation, Component):
        known = registry.types.get(annotation.__name__)
        is_same = getattr(known, "python", None) is annotation
        return known if is_same else references.component_type(annotation)
    if isinstance(annotation, type) and issubclass(annotation, tuple):
        return _record(registry, annotation)
    return None


def _record(registry: Registry, python: type) -> Type | None:
    known = registry.types.get(python.__name__)
    if getattr(known, "python", None) is python:
        return known
    fields = {}
    for name, annotation in getattr(python, "__annotations__", {}).items():
        resolved = resolve_type(python, annotation)
        if resolved is python or (kind := type_of(registry, resolved)) is None:
            return None
        fields[name] = kind
    if not fields:
        return None
    record = types.Record(python.__name__, fields, python)
    registry.types.setdefault(python.__name__, record)
    return record
