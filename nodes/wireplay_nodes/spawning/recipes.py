"""A prefab as the rows that it is made of."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from wireplay_engine.inside.components import cells_when_active, info_of, table_name_of
from wireplay_engine.inside.waking import PREPARE
from wireplay_engine.scene import hooks
from wireplay_engine.scene.column_component import ColumnComponent
from wireplay_engine.scene.component import Component, Script
from wireplay_engine.scene.hooks import Callback, HookTable, HookValue
from wireplay_engine.scene.schema import is_built_in, schema_of
from wireplay_graphs.types import Type

if TYPE_CHECKING:
    from wireplay_nodes.binding.graph import Graph
    from wireplay_nodes.running.loaded import Loaded

_LIFECYCLE = {
    "_create",
    "_allocate",
    "_join",
    "_start",
    "_set_active",
    "_begin_destroy",
    "_release",
}


class NeedsPython(Exception):
    """Why a prefab has no recipe."""


@dataclass(frozen=True, slots=True)
class Link:
    """A reference within a file, as the number of an object or a component."""

    number: int
    is_component: bool = False
    graph: Graph | None = None


class Signature(NamedTuple):
    """The signature of one `spawn` node: which of its optional pins it uses."""

    has_position: bool
    has_rotation: bool
    has_parent: bool
    props: tuple[tuple[str, Type], ...]


class Thing(NamedTuple):
    """An object. Its parent is the number of an earlier one, or None for the root."""

    name: str
    parent: int | None
    tags: tuple[str, ...]
    cells: dict[str, Any]  # of the objects' table
    is_active: bool  # with all that are above it
    switches: tuple[str, ...]  # `run_when_paused` and `persistent`, where they are on


class Taker(NamedTuple):
    """A part that gets one of the spawn's props, in its graph or else in a field."""

    part: int
    is_for_graph: bool


@dataclass
class Part:
    """A component whose fields are all in columns, perhaps with a graph."""

    owner: int
    kind: type[Component]
    name: str
    is_enabled: bool
    is_active: bool
    cells: dict[str, Any] = field(default_factory=dict)  # of its class's table
    loaded: Loaded | None = None
    props: dict[str, Any] = field(default_factory=dict)
    is_whole: bool = True  # or else only some of its graph's roots are bound, and it hears nothing
    actions: Mapping[str, HookValue] = field(default_factory=dict)  # each on the hook of its root
    version: object = None  # of its graph, so that a recipe differs after a reload

    @property
    def own_table(self) -> str:
        """Empty for a Script."""
        return table_name_of(self.kind)

    @property
    def tables(self) -> list[str]:
        """Those that it has a row in."""
        return [it for it in (self.own_table, self.loaded and self.loaded.kind.table) if it]

    def has(self, *callbacks: Callback) -> bool:
        return not self.actions.keys().isdisjoint([it.hook for it in callbacks])

    @cached_property
    def hook_table(self) -> HookTable:
        return HookTable(self.actions)

    @property
    def hears(self) -> bool:
        return self.is_active and self.is_whole and bool(self.loaded and self.loaded.events)


@dataclass
class Recipe:
    """The objects come parents first, and the parts in their order. So are their ids."""

    things: list[Thing]
    parts: list[Part]
    takers: dict[str, list[Taker]]  # for each prop of the spawn

    @cached_property
    def names(self) -> set[str]:
        return {thing.name for thing in self.things}

    @cached_property
    def tags(self) -> list[str]:
        return list(dict.fromkeys(tag for thing in self.things for tag in thing.tags))

    @cached_property
    def has_switches(self) -> bool:
        return any(thing.switches for thing in self.things)

    @cached_property
    def arrival(self) -> list[tuple[Callback, int]]:
        """The callbacks that a spawn delivers, in order, each with the number of its part."""
        parts = list(enumerate(self.parts))
        return [
            *((PREPARE, at) for at, part in parts if part.loaded and part.loaded.initialise),
            *((hooks.VALIDATE, at) for at, _ in parts),
            *((hooks.AWAKE, at) for at, part in parts if self.things[part.owner].is_active),
            *((hooks.ENABLED, at) for at, part in parts if part.is_active),
        ]

    @cached_property
    def needs_a_batch(self) -> bool:
        """Whether a spawn runs a graph while it still owes something."""
        prepared = [at for callback, at in self.arrival if callback is PREPARE]
        return len(prepared) > 1 or any(self.parts[at].has(it) for it, at in self.arrival)

    def given_to(self, part: int) -> set[str]:
        """The props that the file or the spawn sets."""
        taken = (name for name, takers in self.takers.items() if Taker(part, True) in takers)
        return {*self.parts[part].props, *taken}

    def steps_after(self, callback: Callback, part: int) -> int:
        return len(self.arrival) - 1 - self.arrival.index((callback, part))

    def id_offset(self, part: int) -> int:
        return len(self.things) + part

    def twins_before(self, part: int, table: str) -> int:
        """How many earlier parts of its object have a row in that table."""
        owner = self.parts[part].owner
        return sum(it.owner == owner and table in it.tables for it in self.parts[:part])

    def children_of(self, number: int) -> list[int]:
        return [at for at, thing in enumerate(self.things) if thing.parent == number]

    def leaving_order(self, number: int = 0) -> Iterable[int]:
        """Parents first, and siblings last to first."""
        yield number
        for child in reversed(self.children_of(number)):
            yield from self.leaving_order(child)


def is_plain(kind: type[Component]) -> bool:
    """Whether making and deleting one does nothing but take, fill and give back its row."""
    if not issubclass(kind, ColumnComponent) or not is_built_in(kind):
        return kind is Script
    info = info_of(kind)
    if info.overrides or info.has_init or info.own_defaults or schema_of(kind).restore:
        return False
    own = {name for it in kind.__mro__ if it not in ColumnComponent.__mro__ for name in vars(it)}
    return own & _LIFECYCLE <= ({"_set_active"} if cells_when_active(kind) else set())
