"""What the checker finds out about one file. The compiler and the editor read it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from wireplay_graphs import types
from wireplay_graphs.checking.follow_on import FollowOnErrors, is_about_unread_name
from wireplay_graphs.model import Kind, Model, Pin, Source
from wireplay_graphs.problems import MOST_HINTS, NOWHERE, Code, Place, Problem, did_you_mean
from wireplay_graphs.registry import Declaration, Parameter, Registry, RootKind
from wireplay_graphs.text.extents import end_of_value
from wireplay_graphs.types import Type

_ABOUT_A_WHOLE_VALUE = (Code.WRONG_TYPE, Code.WRONG_ARGUMENTS, Code.BAD_VALUE, Code.READ_ONLY)


@dataclass(slots=True, eq=False)
class Input:
    """A pin, with the type that reaches it and the type that it is converted to."""

    node: int
    pin: Pin
    source: Source | None
    type: Type
    expression: int | None  # the node that feeds it, unless that is a literal or a local
    wanted: Type = types.UNKNOWN

    @property
    def is_empty(self) -> bool:
        return self.source is None and self.pin.literal is None


class DefaultPin(NamedTuple):
    """The default of a parameter that a graph declares."""

    unit: Unit
    node: int
    key: str


@dataclass(eq=False)
class Variable:
    """A prop, var, global or const."""

    unit: Unit
    node: int
    name: str
    kind: Kind
    type: Type


@dataclass(eq=False)
class Event:
    unit: Unit
    node: int
    name: str
    parameters: tuple[Parameter, ...]

    @property
    def signature(self) -> str:
        return f"{self.name}({','.join(each.type.signature for each in self.parameters)})"


class DeclaredRecord(types.Record):
    """The type of a `record`, which leads back to the defaults that its declaration gives."""

    def __init__(self, name: str, parameters: tuple[Parameter, ...], registry: Registry) -> None:
        super().__init__(name, {each.name: each.type for each in parameters})
        self.registry = registry
        self.note_defaults(parameters)

    def note_defaults(self, parameters: tuple[Parameter, ...]) -> None:
        self.optional_fields = [it for it in parameters if isinstance(it.default, DefaultPin)]


@dataclass(eq=False)
class UserRecord:
    type: types.Record
    parameters: tuple[Parameter, ...]


class Link(NamedTuple):
    """A call of a func."""

    node: int
    callee: Root
    on_instance: bool
    started: bool
    in_expression: bool


@dataclass(eq=False)
class Root:
    """An `on`, a `func`, or the expression of a declaration.

    `traits` has "acts", "waits", "starts", "gotos", "instance" (it needs one), "state" (it
    uses vars) and "shades" (it uses the pixel), for itself and for what it calls.
    """

    unit: Unit
    node: int
    name: str
    kind: Kind
    parameters: tuple[Parameter, ...] = ()
    result: Type = types.NOTHING
    state: str = ""
    trigger: RootKind | Event | None = None
    traits: set[str] = field(default_factory=set)
    own_traits: frozenset[str] = frozenset()  # without those of what it calls
    links: list[Link] = field(default_factory=list)
    changes_values: bool = False  # it writes to a local, or changes a list, a map or a grid

    @property
    def is_per_pixel(self) -> bool:
        return isinstance(self.trigger, RootKind) and bool(self.trigger.pixel_nodes)

    def allows(self, node: Declaration) -> bool:
        return not isinstance(self.trigger, RootKind) or self.trigger.allows(node)


@dataclass(slots=True, eq=False)
class Applied:
    """A call or a property, with the input for each parameter. None stands for its default."""

    target: Declaration | Root | UserRecord | Event
    parameters: tuple[Parameter, ...]  # with generic types filled in
    arguments: list[Input | None]
    result: Type
    receiver: Input | None = None  # the instance that a func is called on

    @property
    def is_action(self) -> bool:
        if isinstance(self.target, Root):
            return bool(self.target.traits & {"acts", "waits"})
        return isinstance(self.target, Declaration) and self.target.is_action


class VariableUse(NamedTuple):
    variable: Variable
    receiver: Input | None = None


class EnumChoice(NamedTuple):
    type: types.Enum
    position: int


class CurrentState(NamedTuple):
    unit: Unit
    receiver: Input | None = None


class FieldUse(NamedTuple):
    receiver: Input


class Switch(NamedTuple):
    """The value of each branch, or `...` for the one that takes the rest."""

    cases: dict[str, object]


Meaning = Applied | VariableUse | EnumChoice | CurrentState | FieldUse | Switch


class PathUse(NamedTuple):
    """A file or an input action that a literal names, for the project to check."""

    kind: str
    path: str
    node: int
    place: Place


class Namespace(Type):
    """What `input` is in `input.axis`."""


class Unit:
    """One checked file. `key` is its path in the project."""

    def __init__(self, key: str, model: Model, instance_type: types.InstanceType) -> None:
        self.key = key
        self.model = model
        self.instance_type = instance_type
        self.problems = model.problems
        self._follow_on = FollowOnErrors(model) if self.problems else None
        self.names: dict[str, int] = {}  # what it declares, events apart
        self.event_names: dict[str, int] = {}
        self.members: dict[int, Member] = {}  # by declaring node, resolved on first use
        self.use_nodes: list[int] = []
        self.missing_uses: list[str] = []  # the names of those with no file and no `as`
        self.hidden_problems = 0  # how many were left out, as they only follow from others
        self.uses: list[Unit] = []
        self.states = types.Enum("state", (), reads_as_string=True)
        self.roots: list[Root] = []  # its `on`s and funcs, in file order
        self.initialisers: list[Root] = []
        self.inputs: dict[int, dict[str, Input]] = {}
        self.node_types: dict[int, Type] = {}  # of each expression node
        self.meanings: dict[int, Meaning] = {}
        self.locals: dict[Source, Type] = {}
        self.assigned: set[Source] = set()
        self.named_maps: dict[int, dict[str, str]] = {}  # each value pin's name
        self.paths: list[PathUse] = []
        self.settled: dict[int, object] = {}  # what each `Declaration.settle` gave
        self.data_texts: dict[str, str] = {}  # of the tables that it reads, by key
        self.shaded: list[Variable] = []  # what its `on pixel` reads
        self.is_checked = False
        # The workspace's own notes.
        self.reads: dict[str, Unit] = {}  # the other files that checking it has looked at, by key
        self.needs: dict[int, list[Address]] = {}  # what each declaration is worked out from
        self.faulty: set[int] = set()  # the declarations that have an error outside a body
        self.broken_uses: list[Problem] = []  # why the files that it names cannot be read
        self.interface: dict[int, object] | None = None  # see `interfaces.written_interface`
        self.linked_at = 0  # the workspace's `revision` when this was last relinked

    def block(self, owner: int, output: str) -> Iterator[int]:
        """The statements on a signal output."""
        return self.model.chain(self.model.signals(owner).get(output))

    @property
    def variables(self) -> list[Variable]:
        """Its props, vars, globals and consts, in file order."""
        members = (self.members.get(node) for node in self.model.declarations)
        return [member for member in members if isinstance(member, Variable)]

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if not problem.is_warning]

    def report(
        self,
        node: int,
        code: Code,
        message: str,
        place: Place | None = None,
        *,
        warning: bool = False,
    ) -> None:
        place = place if place and place.line else self.model[node].place
        line = self.model.line_at(place)
        end = NOWHERE
        if code in _ABOUT_A_WHOLE_VALUE and len(self.problems) < MOST_HINTS:
            end = end_of_value(self.model, node, place)
        problem = Problem(message, self.model.file, place, line, node, warning, code=code, end=end)
        if self._only_follows(problem):
            self.hidden_problems += 1
        else:
            self.problems.append(problem)

    def _only_follows(self, problem: Problem) -> bool:
        """Whether it follows from an error here or in a used file, so this does not run anyway."""
        if self._follow_on and self._follow_on.include(problem):
            return True
        if is_about_unread_name(problem, (used.model for used in self.uses if used._follow_on)):
            return True
        # With a slip in its path, a `use` gives another name than the one that is written.
        is_unknown = problem.code in (Code.UNKNOWN_NAME, Code.UNKNOWN_TYPE)
        return is_unknown and bool(did_you_mean(problem.covered, self.missing_uses))


Address = tuple[Unit, int]  # of a declaration
Member = Variable | Root | Event | UserRecord | types.Enum | EnumChoice | Unit | None
