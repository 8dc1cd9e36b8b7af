"""A small scene that shows one effect, kept in step with its graph."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from wireplay.project.project import Project
from wireplay_engine.rendering.batch import SpriteBatch
from wireplay_engine.rendering.bounds import local_bounds
from wireplay_engine.rendering.camera import Camera
from wireplay_engine.rendering.effect import Effect
from wireplay_engine.rendering.sprite import Sprite
from wireplay_engine.rendering.view import View
from wireplay_engine.scene.component import Component, ExecuteInEditor
from wireplay_engine.scene.scene import Scene
from wireplay_engine.world.values import Color, Vec2
from wireplay_graphs.model import Kind
from wireplay_graphs.problems import GraphError
from wireplay_nodes.binding.graph import Graph
from wireplay_nodes.running.instance import Instance, get_variable, set_variable

if TYPE_CHECKING:
    from wireplay_graphs.checking.unit import Variable

SIDE = 128  # of the logical screen, unless the subject is a scene
_SQUARE = 16
_FILLED = 0.75  # of the screen, by a picture, which leaves room for a margin


class EffectPreview:
    """`subject` is the key of a picture or of a scene, or "" for a sample drawing.

    `values` are tried out in the place of the graph's own, and never written to a file.
    """

    def __init__(self, project: Project, key: str) -> None:
        self.subject = ""
        self.values: dict[str, Any] = {}
        self.scene: Scene | None = None
        self.is_behind = False  # the file has errors, so this is its last version that had none
        self._project, self._key = project, key
        self._graph: Graph | None = None
        self._instance: Instance | None = None

    @property
    def variables(self) -> list[Variable]:
        """The props and vars that `on pixel` reads."""
        unit = self._graph and self._graph.unit
        own = (it for it in (unit.variables if unit else ()) if unit and it in unit.shaded)
        return [it for it in own if it.kind in (Kind.PROP, Kind.VAR)]

    def refresh(self) -> None:
        try:
            graph, self.is_behind = self._project.graph(self._key), False
        except GraphError:
            self.is_behind = True
            return
        former = {it.name: it.type for it in self.variables}
        self.close()
        self._graph = graph if graph.pixel_root else None
        kept = {it.name for it in self.variables if former.get(it.name) == it.type}
        self.values = {name: value for name, value in self.values.items() if name in kept}
        if self._graph:
            self.scene = scene = self._project.new_scene(mode="editor", tier="python")
            self._instance = graph.attach(self._effect_in(scene))
            for name, value in self.values.items():
                self.try_out(name, value)

    def value_of(self, name: str) -> Any:
        assert self._instance is not None
        return get_variable(self._instance, name, only_looks=True)

    def try_out(self, name: str, value: Any) -> None:
        assert self._instance is not None
        self.values[name] = value
        set_variable(self._instance, name, value)

    def close(self) -> None:
        scene, self.scene, self._instance = self.scene, None, None
        if scene is not None:
            scene.unload()

    def _effect_in(self, scene: Scene) -> Effect:
        view = scene.services[View]
        if self.subject.lower().endswith(".scene"):
            with suppress(GraphError):  # which the Problems panel shows
                self._project.load(scene, self.subject)
            return scene.create_object().add_component(Effect, whole_screen=True)
        view.size, view.background = Vec2(SIDE, SIDE), Color.parse("#23262e")
        scene.create_object().add_component(Camera)
        scene.create_object().add_component(_Chequers)
        thing = scene.create_object()
        if not self.subject:
            thing.add_component(_Sample)
        elif bounds := local_bounds(thing.add_component(Sprite, image=self.subject)):
            longest = max(1.0, bounds.right - bounds.left, bounds.bottom - bounds.top)
            thing.scale = Vec2(1, 1) * (SIDE * _FILLED / longest)
        return thing.add_component(Effect)


class _Chequers(Component, ExecuteInEditor):
    def on_render(self, batch: SpriteBatch) -> None:
        count, color = SIDE // _SQUARE, Color.parse("#2e323c")
        for row in range(count):
            for column in range(row % 2, count, 2):
                middle = Vec2(column + 0.5 - count / 2, row + 0.5 - count / 2) * _SQUARE
                batch.rect(middle, Vec2(_SQUARE, _SQUARE), color, layer=-1)


class _Sample(Component, ExecuteInEditor):
    """It has bright and dark parts, thin and thick ones, and an edge."""

    def on_render(self, batch: SpriteBatch) -> None:
        color = Color.parse
        batch.rect(Vec2(0, 0), Vec2(92, 92), color("#27508c"), corner_radius=16)
        batch.circle(Vec2(22, -22), 11, color("#ffe27a"))
        batch.polygon([Vec2(-40, 16), Vec2(-16, -24), Vec2(8, 16)], color("#e0566b"))
        batch.polygon([Vec2(-6, 16), Vec2(16, -4), Vec2(40, 16)], color("#46b98a"))
        batch.text("Wireplay", Vec2(0, 30), 17, align="center", vertical_align="middle", bold=True)
