"""A graph file as a networkx DAG: the one model that every other part reads.

Nodes are ints, each with a `Node` under its "node" attribute. A *signal wire* is an edge keyed
`SIGNAL`, whose "output" is `THEN` or the key of a `Branch`. A *value wire* is an edge keyed by
the `Pin` that it feeds. Reading a local (a parameter, a `let`, a `node`, a loop variable, a value
that a branch carries) is a wire from the node that declares it, and its "output" is the local's
name. Every other value wire has the output `VALUE` and comes from an expression node that feeds
only that pin. The model is built without a registry, so it holds unknown nodes too.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

import networkx as nx

from wireplay_graphs.problems import Place, Problem

SIGNAL = "<signal>"
THEN = "<then>"
VALUE = "<value>"
BODY = "body"
ELSE = "else"
OF = "of"
EACH = "each"


class Kind(StrEnum):
    """What a node is. Each line gives the fields and pin keys that the kind uses."""

    # Declarations, listed in `Model.declarations`.
    USE = "use"  # name: the raw path; alias
    PROP = "prop"  # name; type?; pin "value"?
    VAR = "var"  # name; type?; pin "value"?; modifier: "sync" or ""
    GLOBAL = "global"  # name; type?; pin "value"?
    CONST = "const"  # name; type?; pin "value"
    ENUM = "enum"  # name; fields
    RECORD = "record"  # name; fields; a pin, keyed by its name, for each field with a default
    EVENT = "event"  # name; fields; default pins as for RECORD
    ON = "on"  # name; fields (type?); branch BODY; modifier: "server", "client" or ""
    FUNC = "func"  # name; fields; default pins; results (one unnamed: name ""); branch BODY
    STATE = "state"  # name; members: its ON nodes
    # Statements, chained by signal wires. CALL, START or any expression may stand as one too.
    LET = "let"  # name; type?; pin "value"
    NODE = "node"  # name; type?; pin "value"
    ASSIGN = "assign"  # name: "=", "+=" and so on; pins "target", "value"
    IF = "if"  # pins "0".."n", one for the `if` and each `else if`; same branch keys; ELSE?
    WHILE = "while"  # pin "condition"; branch BODY
    FOR = "for"  # name: the loop variable; alias?: the index or key; pin "items"; branch BODY
    BREAK = "break"
    CONTINUE = "continue"
    RETURN = "return"  # pins "0".."n", perhaps labelled: `return 1, 2` or `return a = 1, b = 2`
    FORK = "fork"  # branches "0".."n"
    EMIT = "emit"  # name; argument pins as for CALL; pin "to"?
    GOTO = "goto"  # name
    LOOSE = "loose"  # branch BODY; may also stand among the declarations
    # Expressions.
    LITERAL = "literal"  # pin "value": a literal, a local or `_` that stands as a statement
    NAME = "name"  # name: anything that is not a local
    MEMBER = "member"  # name; pin OF
    INDEX = "index"  # pins OF, "index"
    CALL = "call"  # name; pin OF? (`of.name(...)`); pins "0".."n", perhaps labelled; branches
    START = "start"  # as CALL, with no branches
    UNARY = "unary"  # name: "-", "+", "~" or "not"; pin "a"
    BINARY = "binary"  # name: an arithmetic or bit operator, "and" or "or"; pins "a", "b"
    COMPARE = "compare"  # pins "0".."n"; parts: the n operators ("<", "in", "not in"...)
    CHOOSE = "choose"  # pins "yes", "condition", "no"
    LIST = "list"  # pins "0".."n"
    MAP = "map"  # pins "0".."n": key, value, key, value...
    FORMAT = "format"  # pins "0".."n"; parts: the n + 2 plain pieces; formats: one for each pin
    COLLECT = "collect"  # `[value for x in items if condition]`: pins EACH, "condition"?, "value"
    EACH = "each"  # as FOR, with no branch; it stands only on a COLLECT, whose other pins read it
    # A declaration, a statement or an `if`'s condition with a syntax error.
    BROKEN = "broken"  # unread; fields: the locals that it seems to declare; branch BODY?


@dataclass(slots=True)
class Comments:
    """The comments and spacing that belong to something. Texts include their `#`."""

    above: list[str] = field(default_factory=list)  # "" is a blank line
    beside: str = ""
    below: list[str] = field(default_factory=list)  # before the closing bracket of its block
    closing: list[str] = field(default_factory=list)  # the same, after a node's branches or results
    column: int = field(default=0, compare=False)  # of an aligned `beside`, from the indent


@dataclass(frozen=True, slots=True)
class Literal:
    """A value typed into a pin. `spelling` is its text, such as `1.50`, `-3` or `"a\\n"`."""

    value: bool | int | float | str | None
    spelling: str


@dataclass(frozen=True, slots=True)
class TypeName:
    """A type as it was written: `float`, `list[vec2]`, `steering.Mode`."""

    name: str
    arguments: tuple[TypeName, ...] = ()
    place: Place = field(default=Place(), compare=False)


@dataclass(slots=True)
class Pin:
    """A value input. It has a wire, a literal, or neither, which is written `_`."""

    key: str
    label: str = ""  # the name of a named argument
    literal: Literal | None = None
    parenthesised: bool = False  # brackets that precedence does not need
    on_new_line: bool = False
    comments: Comments | None = None
    place: Place = field(default=Place(), compare=False)
    in_brackets: Comments | None = None  # set if its brackets stand on lines of their own


@dataclass(slots=True)
class Field:
    """A parameter, a result, a record's field, an enum's choice or a value on a branch."""

    name: str
    type: TypeName | None = None
    comments: Comments | None = None
    place: Place = field(default=Place(), compare=False)
    on_new_line: bool = False


@dataclass(slots=True)
class Branch:
    """A signal output with a block. A CALL's have the keys "0".."n" and a label or a literal."""

    key: str
    label: str = ""  # `ready`, `else`, `Mode.Easy`
    literal: Literal | None = None
    fields: list[Field] = field(default_factory=list)
    on_one_line: bool = False
    comments: Comments | None = None
    place: Place = field(default=Place(), compare=False)
    on_new_line: bool = False  # an `else` that starts a line, after a block on one line


class Damage(NamedTuple):
    """The syntax errors in a declaration."""

    problems: tuple[Problem, ...]
    has_lost_shape: bool = False  # its braces do not match, so what is in which block is a guess


@dataclass(slots=True)
class Node:
    """Everything about a node but its wires. `Kind` says which fields it uses."""

    kind: Kind
    name: str = ""
    pins: list[Pin] = field(default_factory=list)
    branches: list[Branch] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    results: list[Field] = field(default_factory=list)
    members: list[int] = field(default_factory=list, compare=False)
    parts: tuple[str, ...] = ()
    formats: tuple[str, ...] = ()
    type: TypeName | None = None
    alias: str = ""
    modifier: str = ""
    on_many_lines: bool = False  # its entries stand one to a line
    comments: Comments | None = None
    place: Place = field(default=Place(), compare=False)
    on_one_line: bool = False  # the braces around its branches or members
    bracketed: bool = False  # optional brackets were written: `emit died()`, `return (a, b)`
    spellings: tuple[str, ...] = ()  # a FORMAT's parts as typed, if that is not canonical
    unread: str = ""  # the text that a syntax error hid: a BROKEN's, or a declaration's heading
    damage: Damage | None = None  # only among `Model.declarations`

    def pin(self, key: str) -> Pin | None:
        for pin in self.pins:
            if pin.key == key:
                return pin
        return None

    @property
    def arguments(self) -> list[Pin]:
        """The pins between a call's or an emit's brackets."""
        return [pin for pin in self.pins if pin.key.isdigit()]

    @property
    def loop_names(self) -> list[str]:
        """The locals of a FOR or an EACH, as they are written."""
        if self.kind not in (Kind.FOR, Kind.EACH):
            return []
        return [self.alias, self.name] if self.alias else [self.name]


class Source(NamedTuple):
    """The output that a value wire comes from."""

    node: int
    output: str = VALUE


class Model:
    """One graph file. `file` names it in messages; `lines` is the text it was read from."""

    def __init__(self, file: str = "<graph>") -> None:
        self.dag: nx.MultiDiGraph[int] = nx.MultiDiGraph(declarations=[], comments=Comments())
        # What has been read from `dag`, which therefore changes only through the methods below.
        self._nodes: dict[int, Node] = {}
        self._sources: dict[int, dict[str, Source]] = {}
        self._signals: dict[int, dict[str, int]] = {}
        self.file = file
        self.lines: list[str] = []
        self._next_id = 0

    @property
    def declarations(self) -> list[int]:
        """The top-level nodes, in file order."""
        declarations: list[int] = self.dag.graph["declarations"]
        return declarations

    @property
    def comments(self) -> Comments:
        """The file's own comments: `above` heads it and `below` ends it."""
        comments: Comments = self.dag.graph["comments"]
        return comments

    @property
    def problems(self) -> list[Problem]:
        """The syntax errors of its text, each with its declaration as its `node`."""
        problems = [
            replace(problem, file=self.file, node=node_id)
            for node_id in self.declarations
            if (damage := self._nodes[node_id].damage)
            for problem in damage.problems
        ]
        return sorted(problems, key=lambda problem: problem.place)

    @property
    def nodes(self) -> Mapping[int, Node]:
        """The nodes by id. It stays up to date, and is quicker than indexing the model."""
        return self._nodes

    @property
    def next_id(self) -> int:
        """What `add` will give."""
        return self._next_id + 1

    def __getitem__(self, node_id: int) -> Node:
        return self._nodes[node_id]

    def add(self, node: Node) -> int:
        self._next_id += 1
        self.put(self._next_id, node)
        return self._next_id

    def put(self, node_id: int, node: Node) -> None:
        """Stores a node under an id that `add` once gave. One that it replaces leaves its wires."""
        self._nodes[node_id] = node
        self.dag.add_node(node_id, node=node)

    def remove(self, ids: Iterable[int]) -> None:
        """Removes nodes with their wires."""
        for node_id in list(ids):
            for other in self.dag.successors(node_id):
                self._sources.pop(other, None)
            for other in self.dag.predecessors(node_id):
                self._signals.pop(other, None)
            self._forget(node_id, node_id)
            del self._nodes[node_id]
            self.dag.remove_node(node_id)

    def wire(self, source: Source, target: int, pin: str) -> None:
        self.join(source.node, source.output, target, pin)

    def link(self, source: int, output: str, target: int) -> None:
        self.join(source, output, target, SIGNAL)

    def join(self, source: int, output: str, target: int, key: str) -> None:
        """A wire of either kind."""
        self.dag.add_edge(source, target, key=key, output=output)
        self._forget(source, target)

    def cut(self, source: int, target: int, key: str) -> None:
        self.dag.remove_edge(source, target, key)
        self._forget(source, target)

    def _forget(self, source: int, target: int) -> None:
        self._signals.pop(source, None)
        self._sources.pop(target, None)

    def sources(self, node_id: int) -> Mapping[str, Source]:
        """The value wires into a node, by pin key."""
        if (sources := self._sources.get(node_id)) is None:
            dag, sources = self.dag, {}
            for other in dag.predecessors(node_id):
                for key, data in dag.get_edge_data(other, node_id).items():
                    if key != SIGNAL:
                        sources[str(key)] = Source(other, data["output"])
            self._sources[node_id] = sources
        return sources

    def signals(self, node_id: int) -> Mapping[str, int]:
        """The signal wires out of a node, by output."""
        if (signals := self._signals.get(node_id)) is None:
            dag, signals = self.dag, {}
            for other in dag.successors(node_id):
                if data := dag.get_edge_data(node_id, other).get(SIGNAL):
                    signals[data["output"]] = other
            self._signals[node_id] = signals
        return signals

    def signal_into(self, node_id: int) -> tuple[int, str] | None:
        """The node and the output that a statement's signal comes from."""
        for other in self.dag.predecessors(node_id):
            if data := self.dag.get_edge_data(other, node_id).get(SIGNAL):
                return other, data["output"]
        return None

    def chain(self, first: int | None) -> Iterator[int]:
        """The statements of a block, from its first."""
        while first is not None:
            yield first
            first = self.signals(first).get(THEN)

    def line_at(self, place: Place) -> str:
        return self.lines[place.line - 1] if 0 < place.line <= len(self.lines) else ""
