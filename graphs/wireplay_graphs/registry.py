"""Everything that a project's graphs can name, apart from what they declare themselves."""

from __future__ import annotations

import copy
import enum
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Protocol

from wireplay_graphs import types
from wireplay_graphs.types import Type

if TYPE_CHECKING:
    from wireplay_graphs.checking.scope import Scope
    from wireplay_graphs.checking.unit import Applied
    from wireplay_graphs.ir.builder import Builder
    from wireplay_graphs.ir.values import Value

REQUIRED: Any = object()


class Passing(enum.Enum):
    VALUE = "a value"
    OWN_TYPE = "a reference, which keeps its own type although the pin's is wider"
    LAZY = "an expression, which the node evaluates when it likes"
    PLACE = "a variable or property, which the node reads and writes"
    LITERAL = "a value that is known before the game runs"
    NAMED = "a map whose keys are plain names, as in `{speed: 3}`"


class Effect(enum.Enum):
    PURE = "expression"
    RANDOM = "expression that draws a random number"
    CHANGES_FIRST = "action that only changes its first argument"
    ACTION = "action"
    WAITS = "action that waits"


_OF_EXPRESSIONS = (Effect.PURE, Effect.RANDOM)


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    type: Type
    default: Any = REQUIRED
    passing: Passing = Passing.VALUE


class Claim(Protocol):
    """Holds the ticket of the latest tween of one lane."""

    def get(self) -> Value: ...
    def set(self, value: Value) -> None: ...
    def release(self, ticket: Value) -> None:
        """That tween has ended."""


class Target(Protocol):
    """Something that can be assigned."""

    type: Type

    def get(self) -> Value: ...
    def set(self, value: Value) -> None: ...
    def exists(self) -> Value:
        """Builds the test that whatever holds it has not been destroyed."""

    def claims(self) -> list[Claim]:
        """One for each lane."""


class CallSite(Protocol):
    """What a declaration sees of the node that it is building."""

    @property
    def builder(self) -> Builder: ...
    @property
    def result_type(self) -> Type: ...
    @property
    def object_row(self) -> Value: ...
    @property
    def settled(self) -> Any:
        """What its declaration's `settle` gave."""

    def instance(self) -> tuple[str, Value]:
        """The table and the row of the graph instance. Needs `uses_instance`."""

    def memory(self, name: str, kind: Type) -> Target:
        """A value that this node keeps for each instance. Needs `uses_instance`."""

    def fire(self, output: str, *values: Value) -> None:
        """Builds the block on a signal output here. At most once for each output."""

    def spend(self) -> None:
        """Counts one loop turn towards the run's limit."""


@dataclass(frozen=True, slots=True, eq=False)
class Declaration:
    """A kind of node. `build(site, arguments)` appends its IR and gives its result.

    `a.f(b)` finds any `f` whose first parameter takes `a`. A property is read with no brackets,
    and can be assigned if it has `assign(site, arguments, value)`.
    """

    path: str  # "math/clamp": the category, then the name that graphs use
    doc: str
    parameters: tuple[Parameter, ...]
    result: Type
    build: Callable[[CallSite, Sequence[Any]], Value | None]
    effect: Effect = Effect.PURE
    outputs: Mapping[str, tuple[Parameter, ...]] = field(default_factory=dict)
    assign: Callable[[CallSite, Sequence[Any], Value], None] | None = None
    is_property: bool = False
    is_member: bool = False  # only found after a dot
    is_constant: bool = False  # its result depends on its arguments alone
    uses_instance: bool = False
    is_custom: bool = False  # a game's own, whose parameters may be reordered one day
    loops: bool = False  # `break` and `continue` in its blocks apply to it
    only_in: str = ""  # the one root that it works in
    changed_by: str = ""  # if it gives a copy of a list, what changes the original
    same_value_as: str = ""  # another property of its holder, if it is only a view of that
    # How to build it if its first argument is a const whose lists or maps it may give. It must
    # copy those that it gives, and no others.
    build_for_const: Callable[[CallSite, Sequence[Any]], Value] | None = None
    # Given the literal arguments by name, says what is wrong with them, if anything.
    verify: Callable[[Mapping[str, Any]], str | None] | None = None
    # If its result is `types.WANTED`: checks the node once the pin has said which type that is.
    settle: Callable[[Scope, int, Applied], object] | None = None

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def is_action(self) -> bool:
        return self.effect not in _OF_EXPRESSIONS

    @property
    def category(self) -> str:
        return self.path.rpartition("/")[0]


@dataclass(frozen=True, slots=True, eq=False)
class RootKind:
    """Something that `on` can name."""

    name: str
    doc: str
    parameters: tuple[Parameter, ...] = ()
    is_lifecycle: bool = False
    per_frame: bool = False
    can_wait: bool = True
    # If it runs for each pixel, as a shader: the nodes that it may use, by path or by category.
    pixel_nodes: frozenset[str] = frozenset()

    def allows(self, node: Declaration) -> bool:
        if not self.pixel_nodes:
            return True
        is_listed = node.path in self.pixel_nodes or node.category in self.pixel_nodes
        return is_listed and node.effect is Effect.PURE and not node.is_custom


@dataclass(frozen=True, slots=True)
class Markup:
    """How the host keeps an interpolation's values from making tags in text that it shows.

    `keep_plain(text, parts, values, is_markup)` builds the string to use in the place of `text`.
    `parts` are its literal pieces, and `values()` builds the text of each hole between them.
    """

    fields: tuple[str, ...]  # the fields and pins whose text is shown
    switch: str  # the field or pin that turns markup on
    keep_plain: Callable[[Value, tuple[str, ...], Callable[[], list[Value]], bool], Value]


Maker = Callable[[], Iterable[Declaration]]


class Overloads(Mapping[str, list[Declaration]]):
    """Declarations by name. A game uses few, so each is made when its name is first asked for."""

    def __init__(self, base: Overloads | None = None) -> None:
        self._base = base
        self._made: dict[str, list[Declaration]] = {}
        self._makers: dict[str, list[Maker]] = {}

    def add_later(self, name: str, make: Maker) -> None:
        self._makers.setdefault(name, []).append(make)

    def named(self, name: str) -> list[Declaration]:
        """The list itself, which may be empty."""
        if name not in self._made:
            inherited = self._base.named(name) if self._base is not None else []
            if not inherited and name not in self._makers:
                return []
            self._made[name] = inherited[:]
        if makers := self._makers.get(name):
            self._made[name] += [each for make in makers for each in make()]
            makers.clear()
        return self._made[name]

    def get(self, name: str, default: Any = None) -> Any:
        """With no KeyError on the way, as most names are not here."""
        return self.named(name) or default

    def __getitem__(self, name: str) -> list[Declaration]:
        if overloads := self.named(name):
            return overloads
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return filter(
            self.named, dict.fromkeys([*(() if self._base is None else self._base), *self._makers])
        )

    def __len__(self) -> int:
        return sum(1 for _ in self)


class Registry:
    """One for each project.

    `task` is the type that `start` gives, and `instance_type(name, key)` makes that of a graph's
    instances.
    """

    def __init__(self, task: Type, instance_type: Callable[[str, str], types.InstanceType]) -> None:
        self.task = task
        self.instance_type = instance_type
        self.types: dict[str, Type] = {
            kind.name: kind for kind in (types.BOOL, types.INT, types.FLOAT, types.STRING)
        }
        self.nodes = Overloads()
        self.namespaces: set[str] = set()
        # Why there is no node `name`, or `Class.name`, once `nodes` has been asked for it.
        self.unusable = ChainMap[str, str]()
        self.roots: dict[str, RootKind] = {}
        self.markup: Markup | None = None
        self.own_things: list[object] = []  # the game's Python functions and classes

    def add(self, declaration: Declaration, hiding: bool = False) -> None:
        """Adds an overload. With `hiding`, a plain call of that name finds only this one."""
        self.add_later(declaration.name, lambda: [declaration])
        if hiding:
            overloads = self.nodes.named(declaration.name)
            overloads[:] = [declaration, *[replace(it, is_member=True) for it in overloads[:-1]]]

    def add_later(self, name: str, make: Maker) -> None:
        """Adds the overloads that `make` will give."""
        self.nodes.add_later(name, make)
        while "." in name:
            name = name.rpartition(".")[0]
            self.namespaces.add(name)

    def extended(self) -> Registry:
        """A new one that has all of this, and to which more can be added."""
        heir = copy.copy(self)
        heir.types, heir.roots = dict(self.types), dict(self.roots)
        heir.nodes = Overloads(self.nodes)
        heir.namespaces, heir.own_things = set(self.namespaces), []
        heir.unusable = self.unusable.new_child()
        return heir

    def __iter__(self) -> Iterator[Declaration]:
        return (each for overloads in self.nodes.values() for each in overloads)
