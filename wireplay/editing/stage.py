"""The edited file, built as a live scene in editor mode and kept in step with its text."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from wireplay.editing.scenes.outline import Path, steps_for
from wireplay.editing.staged_maps import StagedMap
from wireplay.project.building import Built, instance_of
from wireplay.project.plan import NO_PARENT, ComponentStep, ObjectStep, Plan
from wireplay.project.project import Project, assets_of
from wireplay_engine.scene.component import Component, ExecuteInEditor
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.scene import Scene
from wireplay_engine.tilemaps.tile_map import TileMap
from wireplay_engine.world.copying import copy_value
from wireplay_graphs.problems import GraphError, Problem
from wireplay_nodes.running.instance import set_variable


class Stage:
    """What has errors is left out. After a syntax error the last good scene stays."""

    def __init__(self, project: Project, key: str) -> None:
        self.project = project
        self.key = key
        self.scene: Scene | None = None
        self.objects: dict[Path, GameObject] = {}
        self.maps: dict[Path, StagedMap] = {}
        self.problems: list[Problem] = []
        self.is_animated = False  # whether something runs on each frame
        self._built: Built | None = None
        self._made_with: object = None

    def refresh(self) -> None:
        """Changed values are set on the live objects. Anything else builds the scene again."""
        try:
            template = self.project.template(self.key)
            plan, self.problems = Plan(template), template.errors
            config, media = self.project.config, self.project.media_revision
            made_with = (config.size, config.pixel_art, config.fonts, media, template.settings)
        except GraphError as error:
            self.problems = list(error.problems)
            return
        styles, graphs = None, []
        for key in template.graphs:
            with suppress(GraphError):
                graphs.append(self.project.graph(key))
        with suppress(GraphError):
            styles = self.project.styles()
        had_errors = self.scene and self.scene.errors  # a scene keeps them, even once mended
        if had_errors or not (
            (made_with, styles, graphs) == self._made_with and self._update(plan)
        ):
            self._made_with = made_with, styles, graphs
            self._build(plan)
        self._follow_maps()

    def preview(self, path: Path, part: int | None, name: str, value: Any) -> None:
        """Shows a number or a vector that is still being dragged, ahead of the text."""
        game_object, built = self.objects.get(path), self._built
        if not (game_object and game_object.is_valid and built and self.scene):
            return
        if part is None:
            setattr(game_object, name, value)
            return
        pairs = zip(built.components, built.plan.components, strict=True)
        own = [
            (it, step.template) for it, step in pairs if built.objects[step.owner] is game_object
        ]
        component, template = own[part]
        with self.scene.batch():
            if not (template.graph and name in template.graph.props):
                setattr(component, name, value)
            elif instance := instance_of(component, template.graph):
                set_variable(instance, name, value)
            self.scene.validate(component)

    def components_of(self, path: Path) -> list[Component]:
        game_object = self.objects.get(path)
        return list(game_object.components) if game_object and game_object.is_valid else []

    def close(self) -> None:
        scene, self.scene, self._built, self.objects = self.scene, None, None, {}
        self.maps = {}
        if scene is not None:
            scene.unload()

    def _follow_maps(self) -> None:
        known, self.maps = {it.component: it for it in self.maps.values()}, {}
        kinds = (step.template.kind for step in self._built.plan.components) if self._built else ()
        has_any = any(issubclass(kind, TileMap) for kind in kinds)
        for path, each in self.objects.items() if has_any else ():
            component = each.get_component(TileMap) if each.is_valid else None
            if component and (component.file or component in known):
                self.maps[path] = known.get(component) or StagedMap(self.project, component)
                self.maps[path].refresh()

    def _build(self, plan: Plan) -> None:
        self.close()
        self.scene = scene = self.project.new_scene(mode="editor", tier="python")
        assets = assets_of(scene)
        try:
            assets.load(plan)
        except Exception as error:  # such as a component's own __init__
            scene.report(error, None, f'loading "{self.key}"')
        self._built = built = assets.built
        if built is not None:
            self.objects = dict(zip(_paths(plan), built.objects, strict=True))
            self.is_animated = any(map(_runs_each_frame, built.components))

    def _update(self, plan: Plan) -> bool:
        built, scene = self._built, self.scene
        if built is None or scene is None or _shape(plan) != _shape(built.plan):
            return False
        if not all(each.is_valid for each in (*built.objects, *built.components)):
            return False
        old, built.plan = built.plan, plan
        try:
            with scene.batch():
                for made, was, now in zip(built.objects, old.objects, plan.objects, strict=True):
                    if was[:-1] != now[:-1]:
                        _set_object(made, now)
                steps = zip(built.components, old.components, plan.components, strict=True)
                for component, before, after in steps:
                    if _set_component(built, component, before, after):
                        scene.validate(component)
        except Exception:  # building reports it, with its place
            return False
        self.objects = dict(zip(_paths(plan), built.objects, strict=True))
        return True


def _paths(plan: Plan) -> list[Path]:
    families: dict[int, list[str]] = {}
    for step in plan.objects:
        families.setdefault(step.parent, []).append(step.name)
    steps = {parent: steps_for(names) for parent, names in families.items()}
    paths: list[Path] = []
    for step in plan.objects:
        above = () if step.parent == NO_PARENT else paths[step.parent]
        paths.append((*above, next(steps[step.parent])))
    return paths


def _shape(plan: Plan) -> list[object]:
    """All that cannot be changed in place. A prop that is no longer set needs its default run."""
    shape: list[object] = [(it.parent, it.tags, it.switches) for it in plan.objects]
    for step in plan.components:
        template = step.template
        constant = {
            name: hook for name, hook in template.hooks.items() if name in dict(step.actions)
        }
        shape.append((step.owner, template.kind, template.name, template.graph))
        shape.append((sorted(template.props), constant, step.late_hooks))
    return shape


def _set_object(game_object: GameObject, step: ObjectStep) -> None:
    game_object.name, game_object.active = step.name, step.active
    game_object.position = step.position or (0.0, 0.0)
    game_object.rotation, game_object.scale = step.rotation, step.scale or (1.0, 1.0)


def _set_component(
    built: Built, component: Component, before: ComponentStep, after: ComponentStep
) -> bool:
    """Says whether anything differed."""
    template = after.template
    defaults = assets_of(component.scene).project.defaults_of(template.kind)
    was, now = (step.template.fields | dict(step.late_fields) for step in (before, after))
    fields = _changed(was, {name: defaults[name] for name in was} | now)
    props = _changed(*(step.template.props | dict(step.late_props) for step in (before, after)))
    for name, value in fields.items():
        setattr(component, name, copy_value(value, built._target))
    instance = instance_of(component, template.graph) if template.graph and props else None
    for name, value in props.items():
        if instance is not None:
            set_variable(instance, name, copy_value(value, built._target))
    if before.template.enabled != template.enabled:
        component.enabled = template.enabled
    return bool(fields or props)


def _changed(was: dict[str, Any], now: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in now.items() if name not in was or was[name] != value}


def _runs_each_frame(component: Component) -> bool:
    kind = type(component)
    methods = ("on_update", "on_late_update", "on_fixed_update")
    overrides = any(getattr(kind, it) is not getattr(Component, it) for it in methods)
    return overrides and isinstance(component, ExecuteInEditor)
