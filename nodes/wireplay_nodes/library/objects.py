"""Objects, their components, and making more of them."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any, TypeVar

from wireplay_engine.files.assets import Assets
from wireplay_engine.inside.objects import list_children
from wireplay_engine.inside.scenes import lookup_of
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.scene import Scene
from wireplay_engine.world.columns import ROW_MASK
from wireplay_engine.world.values import Vec2
from wireplay_graphs import types
from wireplay_graphs.failures import Cause, RunFailure
from wireplay_graphs.ir.code import Column
from wireplay_graphs.ir.hosting import ask_host, call_host, known, method, provided, set_attribute
from wireplay_graphs.ir.values import Mutable, Value, load, store, when
from wireplay_graphs.machine.fast_paths import FastPath, native
from wireplay_graphs.machine.flat import FlatList
from wireplay_graphs.registry import CallSite, Declaration, Effect, Passing, Registry
from wireplay_nodes.binding.components import attribute
from wireplay_nodes.binding.declaring import built_in
from wireplay_nodes.binding.inlining import Bool, Float, Object, Text, Vector, inline
from wireplay_nodes.library.transforms import PARENT
from wireplay_nodes.running.references import (
    COMPONENT,
    OBJECT,
    OBJECTS,
    PREFAB,
    SCENE,
    SCENE_FILE,
    ComponentType,
)
from wireplay_nodes.spawning import families, finding, spawners

T = TypeVar("T")

_SEARCHES_VERSION = Column("searches", "version", "int")
_FIRST_CHILD = Column(OBJECTS, "first_child", "int")
_MIRRORS: dict[tuple[type, str], Column] = {
    (GameObject, "active"): Column(OBJECTS, "is_on", "bool"),
    (Component, "enabled"): Column(COMPONENT.table, "enabled", "bool"),
}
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
        doc, mirror = getattr(python, name).__doc__, _MIRRORS.get((python, name))
        yield attribute(owner.name.lower(), owner, name, kind, doc, settable, mirror)


@inline("object/self", is_property=True)
def own_object(site: CallSite) -> Object:
    """The object that this graph is on."""
    return OBJECT.own(site.object_row)


@inline("component/component", is_property=True, uses_instance=True)
def own_component(site: CallSite) -> Annotated[Any, COMPONENT]:
    """The component that this graph is bound to."""
    builder, (table, row) = site.builder, site.instance()
    column = Column(table, "component", "int")
    with when(load(builder, column, row) == 0):
        instance = provided(builder, SCENE), known(builder, table), row
        store(column, row, ask_host(_component_at, COMPONENT, *instance, is_rare=True))
    return load(builder, column, row)


def _component_at(scene: Scene, table: str, row: int) -> object:
    return scene.tables[table].owner_at(row)._component


@inline("component/object", is_property=True, is_member=True)
def object_of(self: Annotated[Any, COMPONENT, Passing.OWN_TYPE]) -> Object:
    """The object that it is on."""
    return OBJECT.at(self.type.object_row(self.type.row(self)))


@built_in("component/destroy", Effect.ACTION, is_member=True)
def destroy_component(self: Component | None) -> None:
    """Removes it from its object, at once."""
    if self is not None:
        self.destroy()


@inline("object/get", is_member=True)
def get(self: Object, kind: type[T]) -> Annotated[Any, types.Variable("T")]:
    """Its first component of a class, or its instance of a graph that `use` names, or none."""
    found = kind.type.named.first_on(self)  # type: ignore[attr-defined]
    self.builder.holders[found.lane] = self.lane
    return found


def _component_class(kind: Any) -> type[Component]:
    if not isinstance(kind, ComponentType):
        raise RunFailure(Cause.BAD_VALUE, f"`{kind}` is not a component class")
    return kind.python


@built_in("object/add", Effect.ACTION, is_member=True)
def add(self: GameObject, kind: type[T]) -> T:
    """Adds a component of a class, and gives it."""
    component: Any = self.add_component(_component_class(kind))
    return component  # type: ignore[no-any-return]


def _set_parent(target: Value, parent: Value) -> None:
    OBJECT.require(target)
    set_attribute(target, "parent", parent)


@inline("object/parent", is_property=True, is_member=True, assign=_set_parent)
def parent(self: Object) -> Object:
    """The object above it, or none. Setting it keeps `position`, not `world_position`."""
    return OBJECT.at(load(self.builder, PARENT, OBJECT.row(self)))


@native
def _listed_children(fast: FastPath, parent: Value) -> Value:
    builder, own = fast.builder, parent.apply("bit_and", ROW_MASK)
    fast.leave_if(own == 0)
    with when(load(builder, _FIRST_CHILD, own) == 0):
        call_host(list_children, types.NOTHING, parent, is_rare=True)
    count = Mutable(fast.int(0))
    with families.each_child(own):
        count.set(count.get().plus(1))
    found = FlatList.new(fast, types.ListOf(OBJECT), count.get())
    count.set(fast.int(0))
    with families.each_child(own) as child:
        found.put(count.get(), OBJECT.at(child))
        count.set(count.get().plus(1))
    return found.value


@built_in(
    "object/children",
    native=_listed_children,
    is_property=True,
    is_member=True,
    changed_by="a child's `parent`",
)
def children(self: GameObject) -> list[GameObject]:
    """The objects directly under it."""
    return list(self.children)


@inline("object/is_valid", is_property=True, is_member=True)
def is_valid(self: Object) -> Bool:
    """Whether it is neither none nor destroyed, as `!= none` also tells."""
    return OBJECT.exists(self)


@inline("component/is_valid", is_property=True, is_member=True)
def is_valid_component(self: Annotated[Any, COMPONENT, Passing.OWN_TYPE]) -> Bool:
    """Whether it is neither none nor destroyed, as `!= none` also tells."""
    return self.type.exists(self)


def _found(searcher: Value, path: Value, table: str, row: Value | None) -> Value:
    """For a path that is written out, Python is asked only when the answer may have changed."""
    builder, name = path.builder, path.known
    if name is None:
        return ask_host(method("find"), OBJECT, searcher, path)
    answer = Column(
        table, f"found {name}", "int", provide=lambda host: lookup_of(host.scene).seek(name)
    )
    asked_at, version = Column(table, f"sought {name}", "int"), load(builder, _SEARCHES_VERSION)
    with when(load(builder, asked_at, row) != version):
        if row is not None:
            OBJECT.require_own(searcher)
        finder = None if row is None else finding.finder_of(name)
        found = ask_host(method("find"), OBJECT, searcher, path, is_rare=True, native=finder)
        store(answer, row, found)
        store(asked_at, row, version)
    return load(builder, answer, row)


@inline("object/find")
def find(site: CallSite, name: Text) -> Object:
    """The first object of that name, active or not, or none. `Court/Paddle` is a child."""
    return _found(provided(site.builder, SCENE), name, _SEARCHES_VERSION.table, None)


@inline("object/find", is_member=True)
def find_below(self: Object, path: Text) -> Object:
    """The object at a path of names below this one, or none. `..` goes up."""
    return _found(self, path, OBJECTS, OBJECT.row(self))


def _spawn(
    scene: Scene,
    prefab: str,
    position: Vec2 | None,
    rotation: float | None,
    parent: GameObject | None,
    props: dict[str, object] | None,
) -> GameObject:
    if not prefab:
        raise RunFailure(Cause.NONE, "there is no prefab to spawn: it is none")
    return scene.services[Assets].spawn(prefab, position, rotation, parent, props)


@inline("object/spawn", Effect.ACTION)
def spawn(
    site: CallSite,
    prefab: Annotated[Any, PREFAB],
    position: Vector = None,
    rotation: Float = None,
    parent: Object = None,
    props: Props = None,
) -> Object:
    """Makes a prefab's object and gives it. `props = {speed: 3}` applies before any callback."""
    named: Any = props
    pins = prefab, position, rotation, parent, named
    in_python = partial(call_host, _spawn, OBJECT, provided(site.builder, SCENE), *pins)
    return spawners.build_spawn(in_python, *pins)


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


@built_in("object/destroy", Effect.ACTION, native=spawners.destroy_if_bare)
def destroy(self: GameObject | None) -> None:
    """Stops it and everything under it. It is removed later in the frame; this run goes on."""
    if self is not None:
        self.destroy()


@built_in("game/load_scene", Effect.ACTION)
def load_scene(scene: Scene, file: Annotated[str, SCENE_FILE]) -> None:
    """Changes to another scene at the end of the frame. Globals and `persistent` objects stay."""
    if not file:
        raise RunFailure(Cause.NONE, "there is no scene to load: it is none")
    scene.services[Assets].change_scene(file)


@built_in("game/reload_scene", Effect.ACTION)
def reload_scene(scene: Scene) -> None:
    """Loads the current scene again, at the end of the frame."""
    scene.services[Assets].change_scene(None)
