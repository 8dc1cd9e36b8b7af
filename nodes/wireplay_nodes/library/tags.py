"""Tags, and finding the objects that have one. A tag that is written out needs no Python."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Annotated, Any

from wireplay_engine.inside.scenes import lookup_of
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.scene import Scene
from wireplay_engine.world.values import Vec2
from wireplay_graphs import types
from wireplay_graphs.ir.code import Column
from wireplay_graphs.ir.hosting import ask_host, provided
from wireplay_graphs.ir.values import Mutable, Value, counting, load, when
from wireplay_graphs.machine.fast_paths import FastPath, native
from wireplay_graphs.machine.flat import FlatList
from wireplay_graphs.registry import CallSite, Effect
from wireplay_nodes.binding.declaring import built_in
from wireplay_nodes.binding.inlining import Bool, Float, Int, Object, Text, Vector, inline
from wireplay_nodes.library import transforms, vectors
from wireplay_nodes.running.references import OBJECT, OBJECTS, SCENE

_OBJECTS = types.ListOf(OBJECT)


def _has_tag(game_object: GameObject, tag: str) -> bool:
    return tag in game_object.tags


@inline("tag/has_tag", is_member=True)
def has_tag(self: Object, tag: Text) -> Bool:
    """Whether it has a tag."""
    name, row = tag.known, OBJECT.row(self)
    if name is None:
        return ask_host(_has_tag, types.BOOL, self, tag)
    column = Column(
        OBJECTS, f"tag:{name}", "bool", provide=lambda host: lookup_of(host.scene).tag_column(name)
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


class _Roster:
    """Builds the reads of one tag's roster."""

    def __init__(self, fast: FastPath, tag: str) -> None:
        self.fast, self._tag = fast, tag

    def read(self, name: str, row: Value | None = None) -> Any:
        tag = self._tag
        column = Column(
            f"tagged {tag}",
            name,
            "int",
            provide=lambda host: lookup_of(host.scene).keep_roster(tag),
        )
        return load(self.fast.builder, column, row)

    @contextmanager
    def members(self) -> Iterator[Value]:
        with counting(self.read("first"), self.read("end")) as row:
            handle = self.read("member", row)
            with when(handle != 0):
                yield Value(self.fast.builder, OBJECT, handle.lanes)


def _query(
    site: CallSite, function: Any, build: Callable[..., Any], tag: Value, *more: Value
) -> Any:
    def from_roster(name: str, fast: FastPath, _: Value, *others: Value) -> Any:
        return build(_Roster(fast, name), *others)

    fast_path = None if tag.known is None else native(partial(from_roster, tag.known))
    scene = provided(site.builder, SCENE)
    return ask_host(function, site.result_type, scene, tag, *more, native=fast_path)


def _all_from(roster: _Roster) -> Value:
    found = FlatList.new(roster.fast, _OBJECTS, roster.read("count"))
    count = Mutable(roster.fast.int(0))
    with roster.members() as member:
        found.put(count.get(), member)
        count.set(count.get().plus(1))
    return found.value


@inline("tag/all_with_tag")
def all_with_tag(site: CallSite, tag: Text) -> Annotated[Any, _OBJECTS]:
    """The active objects that have a tag, oldest first."""
    return _query(site, Scene.find_all_with_tag, _all_from, tag)


def _first(scene: Scene, tag: str) -> GameObject | None:
    return next(lookup_of(scene).tagged(tag), None)


def _first_from(roster: _Roster) -> Value:
    with roster.members() as member:
        roster.fast.give(member)
    return roster.fast.int(0)


@inline("tag/first_with_tag")
def first_with_tag(site: CallSite, tag: Text) -> Object:
    """The oldest active object that has a tag, or none."""
    return _query(site, _first, _first_from, tag)


def _count(scene: Scene, tag: str) -> int:
    return lookup_of(scene).count_tagged(tag)


@inline("tag/count_with_tag")
def count_with_tag(site: CallSite, tag: Text) -> Int:
    """How many active objects have a tag."""
    return _query(site, _count, lambda roster: roster.read("count"), tag)


def _nearest(scene: Scene, tag: str, point: Vec2, within: float | None) -> GameObject | None:
    found = [((it.world_position - point).length, it) for it in scene.find_all_with_tag(tag)]
    near = [pair for pair in found if within is None or pair[0] <= within]
    return min(near, key=lambda pair: pair[0])[1] if near else None


def _nearest_from(roster: _Roster, point: Value, within: Value) -> Value:
    found, least = Mutable(roster.fast.int(0)), Mutable(point.like(0.0))
    with roster.members() as member:
        roster.fast.leave_if(transforms.has_parent_with_no_angle(member))
        distance = vectors.length(transforms.world_position(member) - point)
        is_near = point.like(True) if within.type is types.NONE else distance <= within
        with when(is_near & ((found.get() == 0) | (distance < least.get()))):
            found.set(member)
            least.set(distance)
    return found.get()


@inline("tag/nearest_with_tag")
def nearest_with_tag(site: CallSite, tag: Text, point: Vector, within: Float = None) -> Object:
    """The active object with a tag that is nearest to a point, and within a distance, or none."""
    return _query(site, _nearest, _nearest_from, tag, point, within)
