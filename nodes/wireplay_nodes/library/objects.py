"""Objects, their tags and components, and making more of them."""

from collections.abc import Iterator
from typing import Annotated, Any, TypeVar

from wireplay_engine.assets import Assets
from wireplay_engine.component import Component
from wireplay_engine.game_object import GameObject
from wireplay_engine.scene import Scene
from wireplay_engine.values import Prefab, Vec2
from wireplay_graphs import types
from wireplay_graphs.conversion import RunFailure
from wireplay_graphs.ir import boxing
from wireplay_graphs.ir.code import Column
from wireplay_graphs.ir.values import Value, load
from wireplay_graphs.registry import CallSite, Declaration, Effect, Passing, Registry
from wireplay_nodes.components import attribute
from wireplay_nodes.declaring import built_in
from wireplay_nodes.inlining import Bool, Object, Text, inline
from wireplay_nodes.library.transforms import PARENT
from wireplay_nodes.references import (
    COMPONENT,
    OBJECT,
    OBJECTS,
    SCENE_FILE,
    ComponentType,
    HandleType,
)

T = TypeVar("T")

Props = Annotated[dict[str, object] | None, Passing.NAMED]


def declarations(registry: Registry) -> Iterator[Declaration]:
    """The nodes that are plain attributes of an object or of any component."""
    for owner, python, name, kind, settable in (
        (OBJECT, GameObject, "name", types.STRING, True),
        (OBJECT, GameObject, "active", types.BOOL, True),
        (OBJECT, GameObject, "active_in_hierarchy", types.BOOL, False),
        (OBJECT, GameObject, "run_when_paused", types.BOOL, True),
        (OBJECT, GameObject, "persistent", types.BOOL, True),
        (COMPONENT, Component, "enabled", types.BOOL, True),
        (COMPONENT, Component, "active", types.BOOL, False),
    ):
        yield attribute(
            owner.name.lower(), owner, name, kind, getattr(python, name).__doc__, settable
        )


@inline("object/self", is_property=True)
def own_object(site: CallSite) -> Object:
    """The object that this graph is on."""
    return OBJECT.own(site.object_row)


@inline("component/component", is_property=True, uses_instance=True)
def own_component(site: CallSite) -> Annotated[Any, COMPONENT]:
    """The component that this graph is bound to."""
    lanes = site.builder.python(
        "{0}._component", site.instance().lanes, ("object",), droppable=True
    )
    return Value(site.builder, COMPONENT, lanes)


@inline("component/object", is_property=True, is_member=True)
def object_of(self: Annotated[Any, COMPONENT, Passing.OWN_TYPE]) -> Object:
    """The object that it is on."""
    if isinstance(self.type, HandleType):
        return OBJECT.at(self.type.object_row(self.type.row(self)))
    COMPONENT.require(self)
    return boxing.from_python(self.builder, OBJECT, "{0}.game_object", self.lanes, pure=True)


@built_in("component/destroy", Effect.ACTION, is_member=True)
def destroy_component(self: Component | None) -> None:
    """Removes it from its object, at once."""
    if self is not None:
        self.destroy()


@inline("object/get", is_member=True)
def get(self: Object, kind: type[T]) -> Annotated[Any, types.Variable("T")]:
    """Its first component of a class, or its instance of a graph that `use` names, or none."""
    named, row = kind.type.named, OBJECT.row(self)  # type: ignore[attr-defined]
    if isinstance(named, HandleType) and named is not OBJECT:
        return load(self.builder, named.first_on_object, row)
    return boxing.call_out(_component_of, named, self, kind, pure=True)  # type: ignore[arg-type]


def _component_class(kind: Any) -> type[Component]:
    if not isinstance(kind, ComponentType):
        raise RunFailure(f"`{kind}` is not a component class")
    return kind.python


def _component_of(game_object: GameObject, kind: Any) -> Component | None:
    return game_object.get_component(_component_class(kind))


@built_in("object/add", Effect.ACTION, is_member=True)
def add(self: GameObject, kind: type[T]) -> T:
    """Adds a component of a class, and gives it."""
    component: Any = self.add_component(_component_class(kind))
    return component  # type: ignore[no-any-return]


def _set_parent(target: Value, parent: Value) -> None:
    OBJECT.require(target)
    target.builder.python("{0}.parent = {1}", (boxing.box(target), boxing.box(parent)))


@inline("object/parent", is_property=True, is_member=True, assign=_set_parent)
def parent(self: Object) -> Object:
    """The object above it, or none. Setting it keeps `position`, not `world_position`."""
    return OBJECT.at(load(self.builder, PARENT, OBJECT.row(self)))


@built_in("object/children", is_property=True, is_member=True, changed_by="a child's `parent`")
def children(self: GameObject) -> list[GameObject]:
    """The objects directly under it."""
    return list(self.children)


@built_in("object/is_valid", is_property=True, is_member=True)
def is_valid(self: GameObject | None) -> bool:
    """Whether it is neither none nor destroyed, as `!= none` also tells."""
    return self is not None and self.is_valid


@built_in("component/is_valid", is_property=True, is_member=True)
def is_valid_component(self: Component | None) -> bool:
    """Whether it is neither none nor destroyed, as `!= none` also tells."""
    return self is not None and self.is_valid


@built_in("object/find")
def find(scene: Scene, name: str) -> GameObject | None:
    """The first object of that name, active or not, or none. `Court/Paddle` is a child."""
    return scene.find(name)


@built_in("object/find", is_member=True)
def find_below(self: GameObject, path: str) -> GameObject | None:
    """The object at a path of names below this one, or none. `..` goes up."""
    return self.find(path)


@inline("tag/has_tag", is_member=True)
def has_tag(self: Object, tag: Text) -> Bool:
    """Whether it has a tag."""
    name, row = tag.known, OBJECT.row(self)
    if name is None:
        operands = (tag.lane, boxing.box(self))
        return boxing.from_python(self.builder, types.BOOL, "{0} in {1}.tags", operands, pure=True)
    column = Column(
        OBJECTS, f"tag:{name}", "bool", provide=lambda host: host.scene._lookup.tag_column(name)
    )
    return load(self.builder, column, row)


@built_in("tag/add_tag", Effect.ACTION, is_member=True)
def add_tag(self: GameObject, tag: str) -> None:
    """Gives it a tag."""
    self.tags.add(tag)


@built_in("tag/remove_tag", Effect.ACTION, is_member=True)
def remove_tag(self: GameObject, tag: str) -> None:
    """Takes a tag away, if it has it."""
    self.tags.discard(tag)


@built_in("tag/tags", is_property=True, is_member=True, changed_by="`add_tag` or `remove_tag`")
def tags(self: GameObject) -> list[str]:
    """A new list of its tags."""
    return list(self.tags)


@built_in("tag/all_with_tag")
def all_with_tag(scene: Scene, tag: str) -> list[GameObject]:
    """The active objects that have a tag, oldest first."""
    return scene.find_all_with_tag(tag)


@built_in("tag/first_with_tag")
def first_with_tag(scene: Scene, tag: str) -> GameObject | None:
    """The oldest active object that has a tag, or none."""
    return next(scene._lookup.tagged(tag), None)


@built_in("tag/count_with_tag")
def count_with_tag(scene: Scene, tag: str) -> int:
    """How many active objects have a tag."""
    return scene._lookup.active_counts[tag]


@built_in("tag/nearest_with_tag")
def nearest_with_tag(
    scene: Scene, tag: str, point: Vec2, within: float | None = None
) -> GameObject | None:
    """The active object with a tag that is nearest to a point, and within a distance, or none."""
    found = [((it.world_position - point).length, it) for it in scene.find_all_with_tag(tag)]
    near = [pair for pair in found if within is None or pair[0] <= within]
    return min(near, key=lambda pair: pair[0])[1] if near else None


@built_in("object/spawn", Effect.ACTION)
def spawn(
    scene: Scene,
    prefab: Prefab,
    position: Vec2 | None = None,
    rotation: float | None = None,
    parent: GameObject | None = None,
    props: Props = None,
) -> GameObject:
    """Makes a prefab's object and gives it. `props = {speed: 3}` applies before any callback."""
    if not prefab:
        raise RunFailure("there is no prefab to spawn: it is none")
    return scene.services[Assets].spawn(prefab, position, rotation, parent, props)


@built_in("object/create_object", Effect.ACTION)
def create_object(
    scene: Scene,
    name: str = "Object",
    position: Vec2 | None = None,
    parent: GameObject | None = None,
) -> GameObject:
    """Makes an empty object and gives it."""
    return scene.create_object(name, parent, position=position)


@built_in("object/clone", Effect.ACTION, is_member=True)
def clone(self: GameObject, active: bool = True) -> GameObject:
    """Copies it and everything under it, and gives the copy. Its graphs keep only their props."""
    return self.clone(active)


@built_in("object/destroy", Effect.ACTION)
def destroy(self: GameObject | None) -> None:
    """Stops it and everything under it. It is removed later in the frame; this run goes on."""
    if self is not None:
        self.destroy()


@built_in("game/load_scene", Effect.ACTION)
def load_scene(scene: Scene, file: Annotated[str, SCENE_FILE]) -> None:
    """Changes to another scene at the end of the frame. Globals and `persistent` objects stay."""
    if not file:
        raise RunFailure("there is no scene to load: it is none")
    scene.services[Assets].change_scene(file)


@built_in("game/reload_scene", Effect.ACTION)
def reload_scene(scene: Scene) -> None:
    """Loads the current scene again, at the end of the frame."""
    scene.services[Assets].change_scene(None)
