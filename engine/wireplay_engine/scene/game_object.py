"""Objects: a place in the hierarchy, and the components that stand there."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from types import FunctionType
from typing import TYPE_CHECKING, Any, TypeVar

from wireplay_engine.scene import cloning
from wireplay_engine.scene.component import ALIVE, DYING, GONE, MARKED, Component
from wireplay_engine.scene.errors import DestroyedError
from wireplay_engine.scene.lookup import Tags
from wireplay_engine.scene.ranked import Ranked, rank_after
from wireplay_engine.scene.transform import DestroyedCells, Transform

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

C = TypeVar("C", bound=Component)


class GameObject(Transform):
    """Made by `Scene.create_object`. Once it is destroyed, using it raises `DestroyedError`."""

    __slots__ = (
        "__weakref__",
        "_active",
        "_active_in_hierarchy",
        "_children",
        "_components",
        "_id",
        "_is_asked",
        "_life",
        "_name",
        "_tags",
    )

    _active_in_hierarchy: bool

    def __init__(self, scene: Scene, name: str, parent: GameObject | None, active: bool) -> None:
        if parent is not None:
            _require_parent(parent, scene)
        self._become(scene, name, active)
        scene._ids[0] = self._id = scene._ids[0] + 1
        self._row = row = self._cells.table.allocate(self)
        self._cells.valid[row] = True
        if not active:
            self._cells.is_on[row] = False
        if scene._lookup.by_name is not None:
            scene._lookup.add_name(self)
        if parent is None:
            scene._roots.add_new(self)
        else:
            self._active_in_hierarchy = active and parent._active_in_hierarchy
            self._link(parent)

    def _become(self, scene: Scene, name: str, active: bool) -> None:
        self.scene, self._cells, self._name = scene, scene._cells, name
        self._tags: tuple[str, ...] = ()
        self._components: list[Component] = []
        self._children: dict[GameObject, None] | None = None  # but for the bare ones
        self._parent = None
        self._life = ALIVE
        self._is_asked = False  # for a component, so that `ComponentRows` has answers to forget
        self._active = self._active_in_hierarchy = active

    @classmethod
    def _blank(cls, scene: Scene, number: int, row: int, name: str) -> GameObject:
        """For a row that it has already. The scene does not know it yet."""
        self = object.__new__(cls)
        self._become(scene, name, True)
        self._id, self._row = number, row
        return self

    def __repr__(self) -> str:
        return f"<GameObject {self._name!r}{'' if self._life == ALIVE else ' (destroyed)'}>"

    def __str__(self) -> str:
        return self._name

    @property
    def name(self) -> str:
        """What `find` and error messages call it."""
        self._require_alive()
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        self._require_alive()
        self.scene._lookup.remove_name(self)
        self._name = name
        self._note_change()
        self.scene._lookup.add_name(self)

    @property
    def tags(self) -> Tags:
        self._require_alive()
        return Tags(self)

    @tags.setter
    def tags(self, tags: Iterable[str]) -> None:
        self._require_alive()
        if isinstance(tags, str):
            raise TypeError(f"tags is a collection of strings: write [{tags!r}]")
        self._note_change()
        self.scene._lookup.set_tags(self, tuple(dict.fromkeys(tags)))

    @property
    def is_valid(self) -> bool:
        """False from the moment that it is destroyed."""
        return self._life == ALIVE

    @property
    def active(self) -> bool:
        """Its own switch. While it is off, nothing on it or under it runs or is drawn."""
        self._require_alive()
        return self._active

    @active.setter
    def active(self, active: bool) -> None:
        self._require_alive()
        self._active = self._cells.is_on[self._row] = bool(active)
        self._note_change()
        self._update_activity()
        self.scene._callbacks.flush()

    @property
    def active_in_hierarchy(self) -> bool:
        """Whether it and all its parents are active."""
        self._require_alive()
        return self._active_in_hierarchy

    @property
    def run_when_paused(self) -> bool:
        """Whether it and everything under it go on, in unscaled time, while the scene is paused."""
        self._require_alive()
        return self in self.scene._unpausable

    @run_when_paused.setter
    def run_when_paused(self, runs: bool) -> None:
        self.scene.time.unpausables[0] += bool(runs) - self.run_when_paused
        self._set_membership(self.scene._unpausable, runs)
        self._cells.table.columns["unpausable"].cells[self._row] = bool(runs)

    @property
    def persistent(self) -> bool:
        """Whether it survives a change of scene, with everything under it."""
        self._require_alive()
        return self in self.scene._persistent

    @persistent.setter
    def persistent(self, survives: bool) -> None:
        self._set_membership(self.scene._persistent, survives)

    @property
    def parent(self) -> GameObject | None:
        """The object above it. Setting it keeps `position`, not `world_position`."""
        self._require_alive()
        return self._parent

    @parent.setter
    def parent(self, parent: GameObject | None) -> None:
        self._require_alive()
        if parent is self._parent or self._life == DYING:
            return
        if parent is not None:
            _require_parent(parent, self.scene)
            if parent is self or (self._children and self in parent._lineage()):
                raise ValueError(
                    f'"{self._name}" cannot go under "{parent._name}": that would make a cycle'
                )
        self._unlink()
        self._link(parent)
        if self._life == MARKED:
            self.scene._doom(self)
        self._update_activity()
        self.scene._callbacks.flush()

    @property
    def children(self) -> list[GameObject]:
        """The objects directly under it."""
        self._require_alive()
        return [each for each in self._all_children() or () if self._life != ALIVE or each.is_valid]

    @property
    def components(self) -> list[Component]:
        self._require_alive()
        return [each for each in self._components if self._life >= DYING or each._life == ALIVE]

    def find(self, path: str) -> GameObject | None:
        """The object at a path of names below this one, such as `Arm/Hand`. `..` goes up."""
        self._require_alive()
        found: GameObject | None = self
        for name in path.split("/"):
            if found is not None and name == "..":
                found = found._parent
            elif found is not None and name not in ("", "."):
                found = next((child for child in found.children if child._name == name), None)
        return found

    def add_component(self, kind: type[C], /, enabled: bool = True, **properties: Any) -> C:
        """Adds a component. The keywords set its fields and hooks before it wakes."""
        if not (isinstance(kind, type) and issubclass(kind, Component)):
            raise TypeError(f"add_component takes a subclass of Component, not {kind!r}")
        if self._life >= DYING:
            raise DestroyedError(f'the object "{self._name}" was destroyed')
        with self.scene._callbacks:
            component = kind._create(self, bool(enabled))
            try:
                if kind._info.has_init:
                    kind.__init__(component)
                for name, value in properties.items():
                    if name not in kind._info.defaults:
                        _require_property(component, name)
                    setattr(component, name, value)
            except BaseException:
                component._discard_unjoined()
                raise
            component._join()
        return component

    def get_component(self, kind: type[C]) -> C | None:
        """Its first component of that class or a subclass, enabled or not."""
        if self._life == GONE:
            self._require_alive()
        for component in self._components:
            if isinstance(component, kind) and (component._life == ALIVE or self._life == DYING):
                return component
        return None

    def get_components(self, kind: type[C]) -> list[C]:
        return [each for each in self.components if isinstance(each, kind)]

    def clone(self, active: bool = True) -> GameObject:
        """A copy of it and everything under it, awake by the time this returns."""
        self._require_alive()
        return self.scene._own_batches.run(cloning.clone_tree, self, active)

    def destroy(self) -> None:
        """Stops it and everything under it now, and removes them at the next delete point."""
        if self._life != ALIVE:
            return
        self.scene._doom(self)
        for game_object in self._tree() if self._all_children() else (self,):
            if game_object._life == ALIVE:
                game_object._mark()

    def destroy_immediate(self) -> None:
        """Removes it and everything under it now, or in a batch when that is flushed."""
        self._begin_destroy()
        self.scene._callbacks.flush()

    # The rest is for the engine and the layers above it.

    def _require_alive(self) -> None:
        if self._life == GONE:
            raise DestroyedError(f'the object "{self._name}" was destroyed')

    def _note_change(self) -> None:
        """Of anything that `records.py` keeps of it or its components."""
        self.scene._cells.stamp[self._row] = 0

    def _note_other_children(self) -> None:
        cells = self.scene._cells
        cells.stamp[self._row] = cells.first_child[self._row] = 0
        cells.are_chains_stale[0] = True

    def _require_open(self, scene: Scene) -> None:
        self._require_alive()
        if self.scene is not scene:
            raise ValueError(f'"{self._name}" is in another scene')

    def _set_membership(self, members: Ranked, is_member: bool) -> None:
        self._require_alive()
        if is_member:
            members.setdefault(self, rank_after(self.scene._ids[0]))
        else:
            members.pop(self, None)

    def _lineage(self) -> Iterator[GameObject]:
        """It, then its parents."""
        game_object: GameObject | None = self
        while game_object is not None:
            yield game_object
            game_object = game_object._parent

    def _all_children(self) -> dict[GameObject, None] | None:
        """The bare ones are woken."""
        bare = self.scene._bare
        if bare is not None and self._life != GONE and self._cells.first_spawned[self._row]:
            bare.wake_children(self._row)
        return self._children

    def _tree(self, backwards: bool = False) -> list[GameObject]:
        """It and everything under it, parents first."""
        tree, stack = [], [self]
        while stack:
            tree.append(game_object := stack.pop())
            if children := game_object._all_children():
                stack.extend(children if backwards else reversed(children))
        return tree

    def _link(self, parent: GameObject | None) -> None:
        self._parent = parent
        self.scene._links += 1
        self._note_change()
        if sought := self.scene._lookup.sought:
            self.scene._lookup.note_change(".." if ".." in sought else self._name)
        self._cells.parent[self._row] = parent._row if parent else 0
        if parent is None:
            self.scene._roots[self] = rank_after(self.scene._ids[0])
            return
        parent._all_children()  # as it comes after them
        parent._add_child(self)
        if parent._life != ALIVE:
            self.destroy()

    def _add_child(self, child: GameObject) -> None:
        if self._children is None:
            self._children = {}
        self._children[child] = None
        self._note_other_children()

    def _unlink(self) -> None:
        siblings = self.scene._roots if self._parent is None else self._parent._children
        if siblings:
            siblings.pop(self, None)
        if self._parent is not None:
            self._parent._note_other_children()

    def _update_activity(self) -> None:
        parent = self._parent
        active = self._active and (parent is None or parent._active_in_hierarchy)
        if self._life != ALIVE or active == self._active_in_hierarchy:
            return
        stack = [self]
        while stack:
            game_object = stack.pop()
            if game_object._tags and game_object._active_in_hierarchy != active:
                self.scene._lookup.count_active(game_object, 1 if active else -1)
            game_object._active_in_hierarchy = active
            game_object._note_change()
            if active:
                for component in game_object._components:
                    component._object_activated()
            else:
                for component in reversed(game_object._components):
                    component._update_activity()
            if children := game_object._all_children():
                ordered = reversed(children) if active else children
                stack.extend([each for each in ordered if each._active and each._life == ALIVE])

    def _mark(self) -> None:
        self._life = MARKED
        if self.scene._lookup.sought:
            self.scene._lookup.note_change(self._name)
        if self._tags and self._active_in_hierarchy:
            self.scene._lookup.count_active(self, -1)
        self._active_in_hierarchy = False
        self._cells.valid[self._row] = False
        self._cells.stamp[self._row] = 0
        for component in self._components:
            if component._active:
                component._set_active(False)

    def _begin_destroy(self) -> None:
        if self._life >= DYING:
            return
        for game_object in self._tree(backwards=True) if self._all_children() else (self,):
            if game_object._life == ALIVE:
                game_object._mark()
            if game_object._life == MARKED:
                game_object._life = DYING
                for component in reversed(game_object._components):
                    component._begin_destroy()
                self.scene._callbacks.free.append(game_object)

    def _vanish(self) -> None:
        """Deletes a marked object that has no children, and no callbacks to get."""
        if self._life == MARKED:
            self._life = DYING
            components = self._components
            while components:
                components[-1]._release()
            self._release()

    def _release(self) -> None:
        scene = self.scene
        self._life = GONE
        self._unlink()
        if self._children:
            self._cells.are_chains_stale[0] = True
            for child in self._children:
                child._parent = None
                self._cells.parent[child._row] = self._cells.stamp[child._row] = 0
        self._parent = self._children = None
        if self._tags:
            scene._lookup.set_tags(self, ())
        if scene._lookup.by_name is not None:
            scene._lookup.remove_name(self)
        if scene._unpausable and scene._unpausable.pop(self, None) is not None:
            scene.time.unpausables[0] -= 1
        if scene._persistent:
            scene._persistent.pop(self, None)
        self._cells.stamp[self._row] = 0
        self._cells.table.release(self._row)
        self._cells = DestroyedCells(self._name)  # type: ignore[assignment]


def _require_parent(parent: object, scene: Scene) -> None:
    if not isinstance(parent, GameObject):
        raise TypeError(f"a parent is a GameObject or None, not a {type(parent).__name__}")
    parent._require_open(scene)


def _require_property(component: Component, name: str) -> None:
    kind = type(component)
    if name.startswith("_") or not (hasattr(kind, name) or hasattr(component, name)):
        raise TypeError(f"{kind.__name__} has no property named {name!r}")
    if isinstance(getattr(kind, name, None), FunctionType):
        hook = name.replace("on_", "on_component_", 1)
        advice = f"; its hook is {hook}" if hook in kind._info.hooks else ""
        raise TypeError(f"{kind.__name__}.{name} is a method, not a property{advice}")
