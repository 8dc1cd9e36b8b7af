"""Fills a registry: with the built-in nodes and components, and then with a project's own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, partial
from types import FunctionType, ModuleType
from typing import Any

from wireplay_engine.audio.voices import Voice
from wireplay_engine.crowds.crowd import Crowd
from wireplay_engine.inside.components import info_of
from wireplay_engine.networking.networked import Networked
from wireplay_engine.pathfinding.nav_grid import NavGrid
from wireplay_engine.physics.body import Body
from wireplay_engine.physics.character import CharacterController
from wireplay_engine.physics.collider import Collider
from wireplay_engine.physics.joint import Joint
from wireplay_engine.physics.service import RayHit
from wireplay_engine.rendering.animator import Animator
from wireplay_engine.rendering.camera import Camera
from wireplay_engine.rendering.effect import Effect
from wireplay_engine.rendering.light import Light, Unlit
from wireplay_engine.rendering.particles import Particles
from wireplay_engine.rendering.shape import Shape
from wireplay_engine.rendering.sprite import Sprite
from wireplay_engine.rendering.text import Text
from wireplay_engine.saves.slots import SavedGame
from wireplay_engine.scene import hooks
from wireplay_engine.scene.component import Component, Script
from wireplay_engine.tilemaps.tile_map import TileMap
from wireplay_engine.ui.bar import Bar
from wireplay_engine.ui.button import Button
from wireplay_engine.ui.dropdown import Dropdown
from wireplay_engine.ui.grid import Grid
from wireplay_engine.ui.label import Label
from wireplay_engine.ui.layout import Column, Row
from wireplay_engine.ui.panel import Panel
from wireplay_engine.ui.picture import Picture
from wireplay_engine.ui.scroll import Scroll
from wireplay_engine.ui.slider import Slider
from wireplay_engine.ui.text_field import TextField
from wireplay_engine.ui.toggle import Toggle
from wireplay_graphs.registry import Declaration, Parameter, Registry, RootKind
from wireplay_graphs.types import STRING
from wireplay_nodes.binding import components, declaring, inlining
from wireplay_nodes.binding.python_types import type_of
from wireplay_nodes.library import (
    colors,
    crowds,
    curves,
    data,
    drawing,
    enums,
    flow,
    grids,
    inputs,
    lists,
    local_players,
    maps,
    maths,
    native_methods,
    network,
    objects,
    physics,
    randomness,
    rebinding,
    rects,
    saving,
    screen,
    sight,
    sound,
    strings,
    tags,
    timing,
    transforms,
    translating,
    vectors,
    words,
)
from wireplay_nodes.running import references
from wireplay_nodes.running.references import ComponentType

_LIBRARY = (
    *(maths, vectors, colors, lists, maps, strings, randomness, timing, flow, inputs, rebinding),
    *(transforms, objects, tags, physics, crowds, sound, saving, screen, rects, drawing, words),
    *(data, translating, network, local_players),
    *(enums, grids, sight, curves),
)
COMPONENTS: tuple[type[Component], ...] = (
    *(Script, Sprite, Shape, Text, Animator, Particles, Camera, Effect, Light, Unlit),
    *(Body, Collider, CharacterController, Joint, Crowd, TileMap, NavGrid, Networked),
    *(Label, Button, Bar, Panel, Picture, Row, Column),
    *(Slider, Toggle, Dropdown, TextField, Scroll, Grid),
)
_RECORDS = (RayHit, Voice, SavedGame)  # which a graph may name before it uses their nodes
_CANNOT_WAIT = (hooks.DISABLED, hooks.DESTROY, hooks.RENDER)
_NEWER_NAMESPACES = {"locale", "pixel"}  # than the first release, so a game's class hides them
_FAILURE = (Parameter("slot", STRING), Parameter("reason", STRING))
_HEARD_EVERYWHERE = (
    RootKind(
        "game_loaded", "On every active object, once `load_game` has brought a saved game back."
    ),
    RootKind("save_failed", "On every active object, if `save_game` has failed.", _FAILURE),
    RootKind("load_failed", "On every active object, if `load_game` has failed.", _FAILURE),
    RootKind(
        "language_changed", "On every active object, as soon as `locale.language` is another."
    ),
)


def standard_registry() -> Registry:
    """A new registry with everything that is built in."""
    return _built_in().extended()


@cache
def _built_in() -> Registry:
    registry = Registry(references.TASK, references.GraphType)
    for kind in (
        *(references.VEC2, references.COLOR, references.OBJECT, references.COMPONENT),
        *(references.IMAGE, references.SOUND, references.PREFAB, references.SCENE_FILE),
        *(references.FONT, references.TASK, rects.RECT, references.CURVE),
    ):
        registry.types[kind.name] = kind
    for callback in hooks.CALLBACKS:
        registry.roots[callback.name] = RootKind(
            callback.name,
            info_of(Component).hooks[callback.hook].__doc__ or "",
            is_lifecycle=True,
            per_frame=callback in hooks.PER_FRAME,
            can_wait=callback not in _CANNOT_WAIT,
        )
    registry.markup = words.MARKUP
    registry.roots |= {root.name: root for root in (drawing.PIXEL_ROOT, *_HEARD_EVERYWHERE)}
    _add_components(registry, COMPONENTS)
    for record in _RECORDS:
        type_of(registry, record)
    for module in _LIBRARY:
        for function in _nodes_in(module):
            name = declaring.SPECS[function].path.rpartition("/")[2]
            registry.add_later(name, partial(_declare, registry, function))
        # A module may make further declarations from a table.
        for declaration in module.declarations(registry) if "declarations" in vars(module) else ():
            registry.add(declaration)
    return registry


def _nodes_in(module: ModuleType) -> list[FunctionType]:
    functions = (each for each in vars(module).values() if isinstance(each, FunctionType))
    return [it for it in functions if it in declaring.SPECS and it.__module__ == module.__name__]


def add_module(registry: Registry, module: ModuleType) -> None:
    """Adds the `@node` functions and components that a module has. Raises NodeError."""
    things = [it for it in vars(module).values() if isinstance(it, type | FunctionType)]
    add(registry, *[thing for thing in things if not declaring.is_built_in(thing)])


def add_everything_defined(registry: Registry) -> None:
    """Adds the program's own nodes and components. Of two with one name, the later counts."""
    functions = [function for function in declaring.SPECS if not declaring.is_built_in(function)]
    classes = {
        each.__name__: each for each in _subclasses(Component) if not declaring.is_built_in(each)
    }
    _add_components(registry, classes.values())
    registry.own_things += [*classes.values(), *functions]
    for function in functions:
        try:
            _add_own_nodes(registry, [function])
        except declaring.NodeError as error:  # only a graph that uses it should hear of that
            registry.unusable[declaring.SPECS[function].path.rpartition("/")[2]] = str(error)


def add(registry: Registry, *things: Any) -> None:
    """Adds `@node` functions and component classes, which hide built-in ones of the same name."""
    classes = [it for it in things if isinstance(it, type) and issubclass(it, Component)]
    _add_components(registry, classes)
    registry.own_things += things
    _add_own_nodes(registry, [it for it in things if it in declaring.SPECS])


def _subclasses(kind: type[Component]) -> Iterator[type[Component]]:
    for subclass in kind.__subclasses__():
        yield subclass
        yield from _subclasses(subclass)


def _add_components(registry: Registry, classes: Iterable[type[Component]]) -> None:
    kinds = [references.component_type(python) for python in classes]
    registry.types |= {kind.name: kind for kind in kinds}
    registry.namespaces -= _NEWER_NAMESPACES & {kind.name for kind in kinds}
    for kind in kinds:
        for name in components.member_names(kind.python):
            registry.add_later(name, partial(_declare_member, registry, kind, name))
            if not declaring.is_built_in(kind.python):
                registry.nodes.named(name)  # now, as later modules may hide the types that it uses
        for root in components.root_kinds(registry, kind.python):
            if root.name not in registry.roots or not registry.roots[root.name].is_lifecycle:
                registry.roots[root.name] = root


def _declare_member(registry: Registry, kind: ComponentType, name: str) -> list[Declaration]:
    declaration = components.member(registry, kind, name)
    return [native_methods.in_native_form(kind.python, declaration)] if declaration else []


def _add_own_nodes(registry: Registry, functions: Iterable[Any]) -> None:
    for function in functions:
        is_inline = isinstance(declaring.SPECS[function], inlining.InlineSpec)
        for declaration in _declare(registry, function):
            registry.add(declaration, hiding=not is_inline)


def _declare(registry: Registry, function: Any) -> Iterable[Declaration]:
    spec = declaring.SPECS[function]
    if isinstance(spec, inlining.InlineSpec):
        return inlining.declare(registry, function, spec)
    return [declaring.declare(registry, function, spec)]
