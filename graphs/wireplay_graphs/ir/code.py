"""The IR's data: functions of structured statements over scalar registers and columns."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from wireplay_graphs.problems import Place
from wireplay_graphs.types import Kind


@dataclass(frozen=True, slots=True)
class Site:
    """The node that a statement came from."""

    file: str
    node: int
    place: Place
    label: str
    source_line: str


class Register:
    """Set once, before all its uses, unless it is mutable."""

    __slots__ = ("hint", "kind", "mutable")

    def __init__(self, kind: Kind, hint: str = "", mutable: bool = False) -> None:
        self.kind = kind
        self.hint = hint
        self.mutable = mutable


class Constant:
    __slots__ = ("_key", "kind", "value")

    def __init__(self, kind: Kind, value: Any) -> None:
        self.kind = kind
        self.value = value
        self._key = (kind, id(value) if kind == "object" else repr(value))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Constant) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)


Operand = Register | Constant
ZERO = Constant("int", 0)
TRUE = Constant("bool", True)
FALSE = Constant("bool", False)
# What every function takes first: its instance's row, its object's row and the depth of calls.
FIXED = ROW, OBJECT_ROW, DEPTH = tuple(Register("int", it) for it in ("row", "object_row", "depth"))


@dataclass(frozen=True, slots=True)
class Column:
    """Storage that the host provides. Row 0 of a table holds what the whole scene shares."""

    table: str
    name: str
    kind: Kind
    default: Any = field(default=None, compare=False)
    steady: bool = field(default=False, compare=False)  # row 0 keeps its value through a pass
    provide: Callable[[Any], object] | None = field(default=None, compare=False)  # given the host


@dataclass(slots=True)
class Set:
    """An operation of `operations.py`. None of them can fail or has an effect."""

    target: Register
    operation: str
    operands: tuple[Operand, ...]


@dataclass(slots=True)
class Load:
    target: Register
    column: Column
    operands: tuple[Operand]  # the row


@dataclass(slots=True)
class Store:
    column: Column
    operands: tuple[Operand, Operand]  # the row and the value
    site: Site | None


@dataclass(slots=True)
class Checked:
    """Integer `+`, `-` or `*`, which fails if the result needs more than 64 bits."""

    target: Register
    operator: str
    operands: tuple[Operand, Operand]
    site: Site | None


@dataclass(slots=True)
class FailIf:
    operands: tuple[Operand]
    message: str
    site: Site | None


@dataclass(slots=True)
class If:
    operands: tuple[Operand]
    then: Block
    otherwise: Block


@dataclass(slots=True)
class Loop:
    body: Block
    operands: tuple[()] = ()


@dataclass(slots=True)
class Jump:
    keyword: str  # "break" or "continue"
    operands: tuple[()] = ()


@dataclass(slots=True)
class Return:
    operands: tuple[Operand, ...]


@dataclass(slots=True)
class Call:
    targets: tuple[Register, ...]
    function: Function
    operands: tuple[Operand, ...]
    site: Site | None


@dataclass(slots=True)
class Run:
    """Calls a root as a run of its own: an error ends only that, and it may stay waiting.

    `instances` holds each row's instance. `root` is None for a root that neither waits nor
    starts anything, and otherwise what the host's scheduler needs to know.
    """

    function: Function
    operands: tuple[Operand, ...]
    instances: Column
    root: object | None


@dataclass(slots=True)
class Python:
    """A Python expression, with `{0}` for the first operand. Machine code bails out here."""

    targets: tuple[Register, ...]
    template: str
    operands: tuple[Operand, ...]
    site: Site | None
    droppable: bool = False  # it can be left out if nothing reads its result


Statement = Set | Load | Store | Checked | FailIf | If | Loop | Jump | Return | Call | Run | Python
Block = list[Statement]


@dataclass(slots=True, eq=False)
class Function:
    name: str
    parameters: list[Register] = field(default_factory=list)
    body: Block = field(default_factory=list)
    waits: bool = False
    results: tuple[Kind, ...] = ()


def walk(block: Block) -> Iterator[Statement]:
    """Every statement, at any depth, in order."""
    stack = [iter(block)]
    while stack:
        for statement in stack[-1]:
            yield statement
            if isinstance(statement, If):
                stack += (iter(statement.otherwise), iter(statement.then))
                break
            if isinstance(statement, Loop):
                stack.append(iter(statement.body))
                break
        else:
            stack.pop()


def targets_of(statement: Statement) -> tuple[Register, ...]:
    if isinstance(statement, Set | Load | Checked):
        return (statement.target,)
    return statement.targets if isinstance(statement, Call | Python) else ()
