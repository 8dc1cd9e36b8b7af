"""The service through which a running game reaches its project: spawning and changing scene."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from wireplay.project.building import Built, set_prop
from wireplay.project.plan import Plan
from wireplay.project.values import wrong_suffix
from wireplay_engine.audio.service import Audio
from wireplay_engine.files.assets import AssetError, Assets
from wireplay_engine.inside.objects import lineage_of, place_as_drawn, row_of
from wireplay_engine.inside.scenes import (
    announce_change,
    delete_all_but_persistent,
    in_own_batch,
    switched_objects,
)
from wireplay_engine.physics.service import Physics
from wireplay_engine.rendering.particles import Emitters
from wireplay_engine.rendering.view import View
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.services import Storage
from wireplay_engine.world.copying import Copier
from wireplay_engine.world.values import Color, Vec2
from wireplay_graphs.checking.workspace import MissingFile
from wireplay_graphs.problems import GraphError

if TYPE_CHECKING:
    from wireplay.project.project import Project
    from wireplay.project.spawn_props import Assignment
    from wireplay_engine.scene.scene import Scene
    from wireplay_nodes.binding.graph import Library
    from wireplay_nodes.spawning.recipes import Recipe, Signature


class SceneOrigins(NamedTuple):
    """Which files the objects came from."""

    scene: str = ""
    made: tuple[GameObject | None, ...] = ()  # by the scene's steps
    spawned: dict[str, list[GameObject]] = {}
    survivors: dict[GameObject, tuple[str, int]] = {}


class ProjectAssets(Assets, Storage):
    """`scene_key` is the scene file that is playing, and `built` what was made from it."""

    def __init__(self, scene: Scene, project: Project) -> None:
        super().__init__(scene)
        self.root = project.root
        self.project = project
        self.version = project.version  # the one that this scene runs
        self.spawned_plans: dict[str, Plan] = {}  # what the spawned objects follow, by key
        self.scene_key = ""
        self.built: Built | None = None
        self._scene = scene
        self._next: Plan | None = None
        self._prefab_numbers: dict[str, int] = {}  # from 1, by the prefab's key
        self._spawned_from = scene.tables["objects"].column("spawned_from", "int")
        self._default_background = scene.services[View].background
        self._survivors: dict[GameObject, tuple[str, int] | None] = {}  # and where each was made

    @property
    def library(self) -> Library:
        return self.project.library

    @property
    def texts(self) -> Mapping[str, str]:
        return self.project.files.overlay

    @property
    def is_changing_scene(self) -> bool:
        return self._next is not None

    def spawn(
        self,
        prefab: str,
        position: tuple[float, float] | None = None,
        rotation: float | None = None,
        parent: GameObject | None = None,
        props: dict[str, object] | None = None,
    ) -> GameObject:
        plan = self.project.prefab_plans.get(prefab)
        if plan is None:
            plan = self.project.prefab_plans[prefab] = self._plan("prefab", prefab)
        scene = self._scene
        assignments: Sequence[Assignment] = ()
        if props:
            targets = plan.spawn_props = plan.spawn_props or self.project.spawn_props(
                plan.template.key
            )
            assignments = targets.assignments(props, scene)
        return in_own_batch(scene, self._build, plan, (position, rotation, parent, assignments))

    def _build(self, plan: Plan, settings: tuple[Any, Any, Any, Any]) -> GameObject:
        """It notes the prefab before any callback, as one may fail or delete the object."""
        position, rotation, parent, assignments = settings
        built = Built(plan).build(self._scene, position, rotation, parent, assignments, True)
        root: GameObject = built.objects[0]
        key = plan.template.key
        self._spawned_from.cells[row_of(root)] = self._number_of_prefab(key)
        self.spawned_plans[key] = plan
        return root

    def _number_of_prefab(self, key: str) -> int:
        return self._prefab_numbers.setdefault(key, len(self._prefab_numbers) + 1)

    def has_prop(self, prefab: str, name: str) -> bool:
        return name in self.project.spawn_props(self._plan("prefab", prefab).template.key).targets

    def set_props(self, prefab: str, spawned: GameObject, props: dict[str, object]) -> None:
        targets = self.project.spawn_props(self.project.files.key_of(prefab))
        for (number, graph, _), name, value in targets.assignments(props, self._scene):
            component = spawned.components[number]
            if graph is None:
                setattr(component, name, value)
            else:
                set_prop(component, graph, name, value)

    def recipe(self, prefab: str, signature: Signature) -> Recipe:
        from wireplay.project.recipes import recipe_of

        key = (plan := self._plan("prefab", prefab)).template.key
        origin = {"spawned_from": self._number_of_prefab(key)}
        return recipe_of(self._scene, plan, self.project.spawn_props(key), signature, origin)

    def spawned(self) -> dict[str, list[GameObject]]:
        """The living objects that `spawn` made, by their prefab's key."""
        keys = list(self._prefab_numbers)
        found: dict[str, list[GameObject]] = {}
        for each in self._scene.objects:
            if number := self._spawned_from.cells[row_of(each)]:
                found.setdefault(keys[number - 1], []).append(each)
        return found

    def change_scene(self, path: str | None = None) -> None:
        """Replaces the objects at the end of this frame. With no path, starts this scene again."""
        if path is None and not self.scene_key:
            raise AssetError("there is no scene to reload: this one was not loaded from a file")
        self._next = self._plan("", self.scene_key) if path is None else self._plan("scene", path)
        if self._change not in self._scene.stages.frame_end:
            self._scene.stages.frame_end.append(self._change)

    def load(self, plan: Plan) -> None:
        """Builds a scene file now."""
        self.scene_key, self.built = plan.template.key, None
        self._apply_settings(plan.template.settings)
        with self._scene.batch():
            self.built = Built(plan).build(self._scene, survivors=self._match_survivors(plan))
            self.built.let_go()

    def replace_built(self, built: Built, old_steps: Mapping[int, int]) -> None:
        """After the scene's file was edited. `old_steps` has each new step's former number."""
        if self.built is None or built is self.built:
            return
        if (settings := built.plan.template.settings) != self.built.plan.template.settings:
            self._apply_settings(settings)
        steps = {(self.scene_key, was): (self.scene_key, now) for now, was in old_steps.items()}
        self._survivors = {
            each: steps.get(origin) if origin and origin[0] == self.scene_key else origin
            for each, origin in self._survivors.items()
        }
        self.built = built
        built.let_go()

    def keep(self, copier: Copier) -> Any:
        plans = dict(self.spawned_plans)
        return self.version, plans, self.scene_key, self.built, self._next, self._survivors

    def put_back(self, kept: Any, copier: Copier) -> None:
        kept = kept or (self.version, {}, "", None, None, {})
        self.version, plans, self.scene_key, self.built, self._next, self._survivors = kept
        self.spawned_plans = dict(plans)
        self.project.go_to(self.version)

    def _capture(self) -> SceneOrigins:
        made = self.built.objects if self.built else ()
        return SceneOrigins(
            self.scene_key,
            tuple([it if it is not None and it.is_valid else None for it in made]),
            self.spawned(),
            {it: origin for it, origin in self._survivors.items() if origin and it.is_valid},
        )

    def _restore(self, state: SceneOrigins) -> None:
        self.scene_key, self._survivors = state.scene, dict(state.survivors)
        for key, objects in state.spawned.items():
            number = self._number_of_prefab(key)
            with suppress(AssetError):
                self.spawned_plans[key] = self._plan("prefab", key)
            for each in objects:
                self._spawned_from.cells[row_of(each)] = number * each.is_valid
        with suppress(AssetError):
            plan = self._plan("", state.scene)
            if len(plan.objects) == len(state.made):  # or else a patch has changed the file
                self.built = Built.adopting(plan, state.made)

    def _plan(self, kind: str, path: str) -> Plan:
        if not path:
            raise AssetError(f"no {kind} was given")
        try:
            key = self.project.files.key_of(path)
            if message := wrong_suffix(kind, key):
                raise AssetError(message)
            return self.project.plan(key)
        except MissingFile as error:
            raise AssetError(str(error)) from None
        except GraphError as error:
            raise AssetError(f'"{path}" has errors:\n{error}') from None

    def postpone_change(self) -> Callable[[], None] | None:
        plan, self._next = self._next, None
        return partial(self._change_to, plan) if plan else None

    def _change(self) -> None:
        if self._next is not None:
            announce_change(self._scene)
        if self._next is not None:  # unless that has postponed it
            self._change_to(self._next)

    def _change_to(self, plan: Plan) -> None:
        scene = self._scene
        self._set_survivors_aside()
        delete_all_but_persistent(scene)
        self._next = None
        scene.paused, scene.time_scale = False, 1.0
        if emitters := scene.services.get(Emitters):
            emitters.clear()
        self.load(plan)

    def _set_survivors_aside(self) -> None:
        persistent = dict.fromkeys(switched_objects(self._scene)[1])
        made = enumerate(self.built.objects if self.built else ())
        origins = {each: (self.scene_key, number) for number, each in made if each in persistent}
        self._survivors = {
            each: self._survivors.get(each) or origins.get(each)
            for each in persistent
            if each.is_valid
        }
        for each in self._survivors:
            parent = each.parent
            if parent is not None and not any(above in persistent for above in lineage_of(parent)):
                world, active = place_as_drawn(each), each.active_in_hierarchy
                each.active = active
                each.parent = None
                each.position, each.rotation, each.scale = world

    def _match_survivors(self, plan: Plan) -> dict[int, GameObject]:
        """The survivor for each step: the one that it made, or else a namesake if persistent."""
        alive = {each: origin for each, origin in self._survivors.items() if each.is_valid}
        matched = {
            origin[1]: each
            for each, origin in alive.items()
            if origin and origin[0] == plan.template.key and origin[1] < len(plan.objects)
        }
        others: dict[str, list[GameObject]] = {}
        taken = set(matched.values())
        for each in reversed(alive):
            if each not in taken:
                others.setdefault(each.name, []).append(each)
        for number, step in enumerate(plan.objects if others else ()):
            if "persistent" in step.switches and number not in matched and others.get(step.name):
                matched[number] = others[step.name].pop()
        return matched

    def _apply_settings(self, settings: dict[str, Any]) -> None:
        services = self._scene.services
        services[View].background = settings.get("background", self._default_background)
        services[View].ambient = settings.get("ambient", Color())
        if Physics in services or "gravity" in settings or "show_colliders" in settings:
            services[Physics].gravity = settings.get("gravity", Vec2())
            services[Physics].show_colliders = settings.get("show_colliders", False)
        if "music" in settings and self._scene.mode == "game":
            if settings["music"]:
                services[Audio].play_music(settings["music"])
            else:
                services[Audio].stop_music()
