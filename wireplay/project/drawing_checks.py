"""Warning of cameras, effects and `Unlit`s that would not show as their file means them to."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from wireplay_engine.rendering.camera import Camera
from wireplay_engine.rendering.effect import LONGEST_CHAIN, Effect
from wireplay_engine.rendering.light import Unlit
from wireplay_engine.rendering.particles import Particles
from wireplay_engine.rendering.shape import Shape
from wireplay_engine.rendering.sprite import Sprite
from wireplay_engine.rendering.text import Text
from wireplay_engine.tilemaps.tile_map import TileMap
from wireplay_engine.ui.grid import Grid
from wireplay_engine.ui.layout import Layout
from wireplay_engine.ui.widget import Widget
from wireplay_graphs.problems import Code, Problem
from wireplay_nodes.binding.declaring import is_built_in

if TYPE_CHECKING:
    from wireplay.project.templates import ComponentTemplate, ObjectTemplate, Template

_CHECKED = (Camera, Effect, Unlit)
_DRAWING = (Sprite, Shape, Text, Particles, TileMap, Widget, Camera)


def drawing_warnings(template: Template) -> Iterator[Problem]:
    """Each is at the entry of this file that made or changed the component."""
    stack = list(template.objects)
    while stack:
        owner = stack.pop()
        stack += owner.children
        for component in owner.components:
            if component.kind not in _CHECKED or component.origins[-1].file != template.key:
                continue
            if message := _mistake(owner, component):
                place = component.origins[-1].entry.place
                yield replace(template.problem(place, Code.NO_EFFECT, message), is_warning=True)


def _mistake(owner: ObjectTemplate, component: ComponentTemplate) -> str:
    if component.kind is Camera:
        left, top, right, bottom = component.fields.get("viewport", (0, 0, 1, 1))
        if 0 <= left < right <= 1 and 0 <= top < bottom <= 1:
            return ""
        form = "Rect(left, top, right, bottom), each from 0 to 1"
        return f"`viewport` is {form}; the right half of the screen is Rect(0.5, 0, 1, 1)"
    if component.fields.get("whole_screen"):
        return ""
    if owner.children and not any(map(_may_draw, owner.components)):
        fix = "put it on the child that draws"
        kind = component.kind.__name__
        return f"`{owner.name}` draws nothing, and an {kind} does not reach its children; {fix}"
    if any(issubclass(it.kind, Camera) for it in owner.components):
        return ""
    chain = [it for it in owner.components if it.kind is Effect and it.enabled]
    chain = [it for it in chain if not it.fields.get("whole_screen")]
    if len(chain) > LONGEST_CHAIN and chain[LONGEST_CHAIN] is component:
        return f"an object may have {LONGEST_CHAIN} effects at once, and this is one more"
    return ""


def _may_draw(component: ComponentTemplate) -> bool:
    kind = component.kind
    if not is_built_in(kind) or "on_component_render" in component.hooks:
        return True
    if component.graph and any(root.name == "render" for root in component.graph.roots):
        return True
    return issubclass(kind, _DRAWING) and not issubclass(kind, Layout | Grid)
