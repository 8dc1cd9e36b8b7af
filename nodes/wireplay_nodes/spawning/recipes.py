"""A prefab as the rows that it is made of."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from wireplay_engine.inside.components import info_of, table_name_of
from wireplay_engine.scene import hooks
from wireplay_engine.scene.column_component import ColumnComponent
from wireplay_engine.scene.component import Component, Script
from wireplay_engine.scene.schema import is_built_in, schema_of
from wireplay_graphs.types import Type

if TYPE_CHECKING:
    from wireplay_nodes.running.loaded import Loaded

# These hooks run inside a batch of callbacks, or from Python's list of what is drawn.
_NEEDS_PYTHON = hooks.WAKING_BITS | hooks.RENDER.bit
_LIFECYCLE = (
    "_create",
    "_allocate",
    "_join",
    "_start",
    "_set_active",
    "_begin_destroy",
    "_release",
)


class Shape(NamedTuple):
    """The signature of one `spawn` node: which of its optional pins it uses."""

    has_position: bool
    has_rotation: bool
    props: tuple[tuple[str, Type], ...]


class Thing(NamedTuple):
    """An object. Its parent is the number of an earlier one, or None for the root."""

    name: str
    parent: int | None
    tags: tuple[str, ...]
    cells: dict[str, Any]  # of the objects' table


@dataclass
class Part:
    """A component: a Script with a graph, or one whose fields are all in columns."""

    owner: int
    kind: type[Component]
    name: str
    loaded: Loaded | None = None
    values: dict[str, Any] = field(default_factory=dict)  # its props, or else its cells
    version: object = None  # of its graph, so that a recipe differs after a reload

    @property
    def table(self) -> str:
        """Empty for a Script with no graph."""
        return self.loaded.kind.table if self.loaded else table_name_of(self.kind)

    @property
    def bits(self) -> int:
        """One bit for each callback that its graph has."""
        return self.loaded.graph.hooks.bits if self.loaded else 0

    @property
    def hears(self) -> bool:
        return self.loaded is not None and bool(self.loaded.events)


@dataclass
class Recipe:
    """The objects come parents first, and the parts in their order. So are their ids."""

    things: list[Thing]
    parts: list[Part]
    takers: dict[str, list[int]]  # for each prop of the spawn, the parts that get it

    @property
    def needs_python_to_leave(self) -> bool:
        return any(part.bits & hooks.LEAVING_BITS for part in self.parts)

    @property
    def words(self) -> set[str]:
        """Its names and its tags."""
        return {word for thing in self.things for word in (thing.name, *thing.tags)}

    def id_offset(self, part: int) -> int:
        return len(self.things) + part

    def leaving_order(self, number: int = 0) -> Iterable[int]:
        """Parents first, and siblings last to first."""
        yield number
        for child in reversed(range(len(self.things))):
            if self.things[child].parent == number:
                yield from self.leaving_order(child)


def can_be_bare(parts: list[Part]) -> bool:
    """Each part must be plain, and alone of its table on its object: a column finds only one."""
    places = [(part.owner, part.table) for part in parts if part.table]
    are_plain = all(_is_plain(part.kind) and not part.bits & _NEEDS_PYTHON for part in parts)
    return are_plain and len(set(places)) == len(places)


def _is_plain(kind: type[Component]) -> bool:
    """Whether making and deleting one does nothing but take and give back its row."""
    if not issubclass(kind, ColumnComponent) or not is_built_in(kind):
        return kind is Script
    info = info_of(kind)
    if info.overrides or info.has_init or info.own_defaults or schema_of(kind).restore:
        return False
    own = (it for it in kind.__mro__ if it not in ColumnComponent.__mro__)
    return not any(name in vars(it) for it in own for name in _LIFECYCLE)
