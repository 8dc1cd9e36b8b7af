"""What a name in a text stands for: how to show it, where it is declared, and what it equals."""

from __future__ import annotations

import enum
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from wireplay.authoring.symbols import FILE, Symbol
from wireplay.authoring.text.spans import Location, Span
from wireplay_graphs.types import Type


class Role(enum.StrEnum):
    KEYWORD = enum.auto()
    NAMESPACE = enum.auto()  # `input`, or the name of a `use`
    TYPE = enum.auto()
    COMPONENT = enum.auto()
    RECORD = enum.auto()
    ENUM = enum.auto()
    CHOICE = enum.auto()
    STATE = enum.auto()
    FIELD = enum.auto()  # of a record or a component, or a node that is read with no brackets
    VARIABLE = enum.auto()  # a prop, a var or a global
    CONST = enum.auto()
    LOCAL = enum.auto()
    PIN = enum.auto()
    FUNC = enum.auto()
    NODE = enum.auto()
    EVENT = enum.auto()  # or a hook, or a signal output
    FILE = enum.auto()
    OBJECT = enum.auto()
    NAME = enum.auto()  # a tag, an action, a clip and so on


class InPython(NamedTuple):
    """A function or a class, or the member of that name in a class."""

    owner: object
    member: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class Subject:
    """`type` is that of its value. `pins` are those of a call, each as `signature` writes it."""

    role: Role
    name: str
    signature: str = ""
    doc: str = ""
    type: Type | None = None
    home: Location | None = None
    python: InPython | None = None
    symbol: Symbol | None = None
    shared_as: Hashable = None  # for what several files may declare
    pins: tuple[Subject, ...] = ()

    @property
    def identity(self) -> Hashable:
        """The same for all the mentions of one thing."""
        return self.shared_as or self.home or self.python or self.symbol or (self.role, self.name)


class Mention(NamedTuple):
    """If it declares its subject in a graph, `node` does so, or that node's `part`."""

    span: Span
    subject: Subject
    node: int | None = None
    part: str = ""


class Suggestion(NamedTuple):
    subject: Subject
    text: str


def by_name(subjects: Iterable[Subject]) -> list[Suggestion]:
    """Suggestions that write only their subjects' names."""
    return [Suggestion(each, each.name) for each in subjects]


def keywords(described: dict[str, tuple[str, str]], *only: str) -> list[Subject]:
    return [Subject(Role.KEYWORD, word, *described[word]) for word in only or described]


def file_subject(key: str, exists: bool = True) -> Subject:
    home = Location(key, Span(1, 1)) if exists else None
    return Subject(Role.FILE, key, f'"{key}"', home=home, symbol=Symbol(FILE, key))


def named_subject(what: str, name: str, note: str = "") -> Subject:
    """`what` is a `Named`, or another word for the kind of name."""
    return Subject(Role.NAME, name, f'{what} "{name}"', note, symbol=Symbol(str(what), name))
