"""Making a plan's objects in a scene. Loading and spawning both come through here."""

from __future__ import annotations

import weakref
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from wireplay.project.plan import NO_PARENT, ComponentStep, ObjectStep, Plan
from wireplay.project.templates import HookTemplate
from wireplay_engine.inside.components import attachments_of, discard_unjoined, join_all, table_of
from wireplay_engine.inside.objects import discard, row_of
from wireplay_engine.inside.scenes import lookup_of
from wireplay_engine.networking.networked import Origin, set_origin
from wireplay_engine.networking.service import Network
from wireplay_engine.scene.cloning import new_component
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.world.copying import copy_value
from wireplay_nodes.running.instance import Instance, loaded_of, set_variable
from wireplay_nodes.spawning.recipes import Link

if TYPE_CHECKING:
    from wireplay.project.spawn_props import Assignment
    from wireplay.project.templates import ComponentTemplate
    from wireplay_engine.scene.scene import Scene
    from wireplay_nodes.binding.graph import Graph


class _WeakList:
    """What has been freed reads as None."""

    def __init__(self, items: list[Any]) -> None:
        self._references = [None if item is None else weakref.ref(item) for item in items]

    def __len__(self) -> int:
        return len(self._references)

    def __getitem__(self, index: int) -> Any:
        reference = self._references[index]
        return reference and reference()


class Values(NamedTuple):
    fields: dict[str, Any]
    props: dict[str, Any]
    hooks: dict[str, HookTemplate]


class Built:
    """`objects` and `components` follow the plan's steps. Build inside a batch."""

    __slots__ = ("_kept", "components", "objects", "plan")

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.objects: Any = []
        self.components: Any = []
        self._kept: set[int] = set()

    @classmethod
    def adopting(cls, plan: Plan, objects: Sequence[GameObject | None]) -> Built:
        """For the objects that a saved game has brought back."""
        built = cls(plan)
        built.objects = list(objects)
        built.components = [_counterpart(objects[it.owner], it.template) for it in plan.components]
        built.let_go()
        return built

    def let_go(self) -> None:
        """Holds its objects weakly from now on, so that what the game destroys is freed."""
        self.objects, self.components = _WeakList(self.objects), _WeakList(self.components)

    def build(
        self,
        scene: Scene,
        position: tuple[float, float] | None = None,
        rotation: float | None = None,
        parent: GameObject | None = None,
        props: Sequence[Assignment] = (),
        has_own_batch: bool = False,
        survivors: Mapping[int, GameObject] | None = None,
    ) -> Built:
        """`survivors` stand in for the objects of those steps, with all that is under them."""
        fresh: list[Component] = []
        try:
            self._make_objects(scene, position, rotation, parent, survivors)
            self._make_components(fresh)
            if self.plan.late:
                self._set_late_values(
                    [it for it in self.plan.late if it[1].owner not in self._kept]
                )
            for (number, graph, _), name, value in props:
                if graph is None:
                    setattr(self.components[number], name, value)
                else:
                    set_prop(self.components[number], graph, name, value)
        except BaseException:  # half a prefab is of no use to anyone
            for component in fresh:
                discard_unjoined(component)
            for number, game_object in enumerate(self.objects):
                if number not in self._kept:
                    discard(game_object)
            raise
        if self.plan.is_multiplayer:
            self._tell_network(scene)
        join_all(scene, fresh, has_own_batch)
        return self

    def complete(
        self,
        scene: Scene,
        objects: Mapping[int, GameObject | None],
        components: Mapping[int, Component | None],
    ) -> None:
        """Builds what is not among these, by step. None stands for what the game has destroyed."""
        plan, fresh = self.plan, dict[int, Component]()
        for number, step in enumerate(plan.objects):
            parent = None if step.parent == NO_PARENT else self.objects[step.parent]
            is_due = number not in objects and (parent is not None or step.parent == NO_PARENT)
            self.objects.append(_new_object(scene, step, parent) if is_due else objects.get(number))
        self.components = [components.get(number) for number in range(len(plan.components))]
        try:
            for number, part in enumerate(plan.components):
                if number not in components and (owner := self.objects[part.owner]):
                    made = new_component(part.template.kind, owner, part.template.enabled)
                    self.components[number] = fresh[number] = made
                    _set_up(made, part)
            self._set_late_values([it for it in plan.late if it[0] in fresh])
        except BaseException:
            for number, component in fresh.items():
                discard_unjoined(component)
                self.components[number] = None
            raise
        for number in filter(fresh.__contains__, plan.networked):
            set_origin(self.components[number], Origin(self, number))
        join_all(scene, list(fresh.values()), False)

    def values_of(self, number: int) -> Values:
        """What the file gives a component, with each `ref` as what it leads to here."""
        step = self.plan.components[number]
        template, late = step.template, partial(copy_value, replace=self._target)
        hooks = {it[0]: HookTemplate(it[1], it[2], late(it[3])) for it in step.late_hooks}
        return Values(
            template.fields | late(dict(step.late_fields)),
            template.props | late(dict(step.late_props)),
            template.hooks | hooks,
        )

    def _tell_network(self, scene: Scene) -> None:
        network = scene.services[Network]
        for number in self.plan.networked:
            if (networked := self.components[number]) is not None:
                set_origin(networked, Origin(self, number))
        if not self.plan.template.key.lower().endswith(".prefab"):
            network.scene_loaded()

    def _make_objects(
        self,
        scene: Scene,
        moved: tuple[float, float] | None,
        turned: float | None,
        top: GameObject | None,
        survivors: Mapping[int, GameObject] | None,
    ) -> None:
        objects = self.objects
        for step in self.plan.objects:
            if survivors and self._keep(survivors, step.name, step.parent):
                continue
            if step.parent == NO_PARENT:
                objects.append(_new_object(scene, step, top, moved, turned))
            else:
                objects.append(_new_object(scene, step, objects[step.parent]))

    def _keep(self, survivors: Mapping[int, GameObject], name: str, above: int) -> bool:
        number = len(self.objects)
        if number not in survivors and above not in self._kept:
            return False
        found = survivors.get(number)
        if found is None and self.objects[above] is not None:
            found = next((it for it in self.objects[above].children if it.name == name), None)
        self._kept.add(number)
        self.objects.append(found)
        return True

    def _make_components(self, fresh: list[Component]) -> None:
        objects, components, kept = self.objects, self.components, self._kept
        for step in self.plan.components:
            template = step.template
            if step.owner in kept:
                components.append(_counterpart(objects[step.owner], template))
                continue
            component: Any = new_component(template.kind, objects[step.owner], template.enabled)
            fresh.append(component)
            components.append(component)
            _set_up(component, step)

    def _set_late_values(self, late: list[tuple[int, ComponentStep]]) -> None:
        for number, step in late:  # first, because they make instances that others may point at
            for hook, graph, root, arguments in step.late_hooks:
                action = graph.action(root, **copy_value(arguments, self._target))
                setattr(self.components[number], hook, action)
        for number, step in late:
            component = self.components[number]
            for name, value in step.late_fields:
                setattr(component, name, copy_value(value, self._target))
            for name, value in step.late_props:
                assert step.template.graph is not None
                set_prop(component, step.template.graph, name, copy_value(value, self._target))

    def _target(self, item: Any) -> Any:
        if type(item) is not Link:
            return item
        found = (self.components if item.is_component else self.objects)[item.number]
        return found if found is None or item.graph is None else instance_of(found, item.graph)


def _new_object(
    scene: Scene,
    step: ObjectStep,
    parent: GameObject | None,
    moved: tuple[float, float] | None = None,
    turned: float | None = None,
) -> GameObject:
    name, _, active, position, rotation, scale, tags, switches, _ = step
    position = position if moved is None else moved
    rotation = rotation if turned is None else turned
    game_object = scene.create_object(name, parent, active, position, rotation, scale)
    if tags:
        lookup_of(scene).set_tags(game_object, tags)
    for switch in switches:
        setattr(game_object, switch, True)
    return game_object


def _set_up(component: Any, step: ComponentStep) -> None:
    """With all but its late values."""
    template = step.template
    component.component_name = template.name
    if step.lanes:
        columns, row = table_of(component).columns, row_of(component)
        for lane, value in step.lanes:
            columns[lane].cells[row] = value
    for name, value in step.fields:
        setattr(component, name, value)
    if template.graph is not None:
        instance = template.graph.bind_all(component)
        for name, value in step.props:
            set_variable(instance, name, value)
    for hook, action in step.actions:
        setattr(component, hook, action)


def instance_of(component: Component, graph: Graph) -> Instance | None:
    for attachment in attachments_of(component):
        if (
            isinstance(attachment, Instance)
            and loaded_of(attachment).kind.table == graph.kind.table
        ):
            return attachment
    return None


def set_prop(component: Component, graph: Graph, name: str, value: Any) -> None:
    instance = instance_of(component, graph)
    assert instance is not None
    set_variable(instance, name, value)


def _counterpart(survivor: GameObject | None, template: ComponentTemplate) -> Component | None:
    for component in survivor.get_components(template.kind) if survivor else ():
        has_graphs = all(instance_of(component, graph) for graph in template.graphs)
        if has_graphs and component.component_name == template.name:
            return component
    return None
