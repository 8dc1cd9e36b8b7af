"""The IR's data: functions of structured statements over scalar registers and columns.

The set of statements is closed, and none holds text of a target language. A register of the kind
"object" holds a string, a list, a map or a Python value: the thing itself in Python, and its
handle in the scene's heap in machine code and in columns.
"""

from __future__ import annotations

import enum
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from wireplay_graphs.failures import Cause
from wireplay_graphs.problems import Place
from wireplay_graphs.types import Kind, Type


@dataclass(frozen=True, slots=True)
class Site:
    """The node that a statement came from."""

    file: str
    node: int
    place: Place
    label: str
    source_line: str


class Register:
    """Set once, before all its uses, unless it is mutable.

    In a function that waits, `holds` is the type of its lane, so that the wait can be saved.
    """

    __slots__ = ("hint", "holds", "kind", "mutable")

    def __init__(self, kind: Kind, hint: str = "", mutable: bool = False) -> None:
        self.kind = kind
        self.hint = hint
        self.mutable = mutable
        self.holds: Type | None = None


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
# Where a debugger's statements keep their place. It can be read off a Python frame.
HERE = Register("object", "_here", mutable=True)


@dataclass(frozen=True, slots=True)
class Column:
    """Storage that the host provides. Row 0 of a table holds what the whole scene shares."""

    table: str
    name: str
    kind: Kind
    default: Any = field(default=None, compare=False)
    steady: bool = field(default=False, compare=False)  # row 0 keeps its value through a pass
    provide: Callable[[Any], object] | None = field(default=None, compare=False)  # given the host
    holds: Type | None = field(default=None, compare=False)  # if that is a lane of a graph's value


class Effects(enum.Enum):
    """What a host call may do."""

    NONE = enum.auto()  # it cannot fail either, so it is left out if nothing reads its result
    READS = enum.auto()  # it may fail, but changes nothing
    CHANGES_ITEMS = enum.auto()  # of its first argument, and no column
    ANY = enum.auto()


@dataclass(frozen=True, slots=True)
class Member:
    """A member of a host call's first argument."""

    use: Literal["call", "get", "set"]
    name: str


@dataclass(frozen=True, slots=True)
class HostFunction:
    """Python code with a declared signature. Its arguments and its result travel as lanes."""

    callee: Callable[..., Any] | Member
    parameters: tuple[Type, ...]
    result: Type
    effects: Effects = Effects.ANY
    keywords: tuple[str, ...] = ()  # those of the last parameters
    # How far its result is believed: as it is, once converted, or only after a check.
    trust: Literal["exact", "converted", "checked"] = "converted"
    only_looks: bool = False  # it neither keeps nor changes a list or a map, so a copy will do
    is_rare: bool = False  # machine code makes it only on its way to an error, or to fill a cache
    # Builds what machine code runs in its place, which may still fall back on the call.
    native: Callable[[HostFunction], Function | None] | None = None


@dataclass(slots=True)
class Set:
    """An operation of `operations.py`. None of them can fail or has an effect."""

    target: Register
    operation: str
    operands: tuple[Operand, ...]


@dataclass(slots=True)
class Number:
    """The number that the scene knows something by, such as a function for `Invoke`."""

    target: Register
    thing: object
    operands: tuple[()] = ()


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
class Move:
    """Copies a stretch of a column of numbers. The two stretches may overlap."""

    column: Column
    operands: tuple[Operand, Operand, Operand]  # the first row to write, to read, and how many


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
    cause: Cause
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
    may_be_long: bool = False  # a graph's own, which machine code can take over from Python
    operands: tuple[()] = ()


@dataclass(slots=True)
class Jump:
    keyword: Literal["break", "continue"]
    operands: tuple[()] = ()


@dataclass(slots=True)
class Try:
    """`handler` runs if the body fails, with the failure in `error`, and `otherwise` if not."""

    body: Block
    error: Register
    handler: Block
    otherwise: Block
    operands: tuple[()] = ()


@dataclass(slots=True)
class Steps:
    """A function's last statement: blocks that end it, or go to one another."""

    operands: tuple[Operand]  # the number of the block to begin at
    blocks: list[Block]
    entrances: list[int]  # the numbers that it can have


@dataclass(slots=True)
class Goto:
    step: int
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
class Invoke:
    """Calls an exported function of any program, on whichever tier it is, by its number."""

    targets: tuple[Register, ...]
    operands: tuple[Operand, ...]  # the number, and then the arguments
    site: Site | None


@dataclass(slots=True)
class HostCall:
    targets: tuple[Register, ...]
    function: HostFunction
    operands: tuple[Operand, ...]
    site: Site | None


@dataclass(slots=True)
class Wait:
    """The run stops here, or with a `callee` in that call. No back end meets one of these.

    A call's first operand is the member whose func it is, if that is another instance's, or 0.
    """

    site: Site | None
    callee: Function | None = None
    targets: tuple[Register, ...] = ()
    operands: tuple[Operand, ...] = ()


Statement = (
    (Set | Number | Load | Store | Move | Checked | FailIf)
    | (If | Loop | Jump | Try | Steps | Goto | Return)
    | (Call | Invoke | HostCall | Wait)
)
Block = list[Statement]


@dataclass(frozen=True, slots=True)
class Pause:
    """A place where a function waits, itself or in `callee`, and what its frame then holds."""

    site: Site | None
    callee: Function | None
    kept: list[tuple[Register, Column]]


@dataclass(slots=True, eq=False)
class Function:
    """One that `waits` also takes its frame last, and gives it first: 0 to begin, and once done."""

    name: str
    parameters: list[Register] = field(default_factory=list)
    body: Block = field(default_factory=list)
    waits: bool = False
    results: tuple[Kind, ...] = ()
    is_root: bool = False  # it has one caller, where it may be written out
    is_func: bool = False
    is_branch: bool = False  # of a `fork`
    is_exported: bool = False
    resumes: bool = False  # it goes on with a run that has waited
    runs_slots: bool = False  # it is exported as a loop over the slots of an update set
    is_shared: bool = False  # a routine whose machine code every program uses
    holds_raw_handles: bool = False  # as ints, so the heap must not be collected while it runs
    title: str = ""  # such as `on update`, for people
    pauses: dict[int, Pause] = field(default_factory=dict)  # by the step that goes on
    branches: list[Function] = field(default_factory=list)  # of its forks

    @property
    def outputs(self) -> tuple[Kind, ...]:
        return ("int", *self.results) if self.waits else self.results


def blocks_of(statement: Statement) -> tuple[Block, ...]:
    if isinstance(statement, If):
        return statement.then, statement.otherwise
    if isinstance(statement, Loop):
        return (statement.body,)
    if isinstance(statement, Try):
        return statement.body, statement.handler, statement.otherwise
    return tuple(statement.blocks) if isinstance(statement, Steps) else ()


_NESTING = frozenset((If, Loop, Try, Steps))


def walk(block: Block) -> Iterator[Statement]:
    """Every statement, at any depth, in order."""
    stack = [iter(block)]
    while stack:
        for statement in stack[-1]:
            yield statement
            if type(statement) in _NESTING:
                stack += map(iter, reversed(blocks_of(statement)))
                break
        else:
            stack.pop()


def targets_of(statement: Statement) -> tuple[Register, ...]:
    if isinstance(statement, Set | Load | Checked | Number):
        return (statement.target,)
    if isinstance(statement, Call | Invoke | HostCall | Wait):
        return statement.targets
    return (statement.error,) if isinstance(statement, Try) else ()


def registers_read(block: Block) -> dict[Register, None]:
    operands = (operand for statement in walk(block) for operand in statement.operands)
    return {operand: None for operand in operands if isinstance(operand, Register)}


def registers_set(block: Block) -> dict[Register, None]:
    return {target: None for statement in walk(block) for target in targets_of(statement)}


def zero(kind: Kind) -> Constant:
    return Constant(kind, {"float": 0.0, "bool": False, "object": None}.get(kind, 0))
