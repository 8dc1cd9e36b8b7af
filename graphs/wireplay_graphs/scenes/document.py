"""A `.scene` or `.prefab` file as plain data, in file order, with its spellings and comments.

This is syntax alone: names, types and repeats are for the loader to judge. Equality ignores places.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from wireplay_graphs.model import Comments, Literal
from wireplay_graphs.problems import Code, Place, Problem
from wireplay_graphs.text.strings import literal_of

_ABOUT_WHAT_IS_THERE = (
    Code.UNKNOWN_OBJECT,
    Code.MISSING_COMPONENT,
    Code.INCOMPLETE,
    Code.MISPLACED,
)


@dataclass(slots=True, kw_only=True)
class Placed:
    place: Place = field(default=Place(), compare=False)


@dataclass(slots=True)
class LiteralValue(Placed):
    """A number, a string, `true`, `false` or `none`. Braces in a scene's strings are plain."""

    literal: Literal


@dataclass(slots=True)
class NameValue(Placed):
    """A name, perhaps dotted: `Mode.Easy`."""

    name: str


@dataclass(slots=True)
class Item(Placed):
    """An entry of a list, a map (with a `key`) or a call (perhaps with a `label`)."""

    value: Value
    label: str = ""
    key: Value | None = None
    on_new_line: bool = False
    comments: Comments | None = None


@dataclass(slots=True, kw_only=True)
class Bracketed(Placed):
    on_many_lines: bool = False  # its items stand one to a line
    below: list[str] = field(default_factory=list)  # comments before the closing bracket


@dataclass(slots=True)
class ListValue(Bracketed):
    items: list[Item] = field(default_factory=list)


@dataclass(slots=True)
class MapValue(Bracketed):
    items: list[Item] = field(default_factory=list)


@dataclass(slots=True)
class CallValue(Bracketed):
    """`vec2(1, 2)`, `graph("a.graph", speed = 3)`."""

    name: str
    items: list[Item] = field(default_factory=list)


Value: TypeAlias = LiteralValue | NameValue | ListValue | MapValue | CallValue


@dataclass(slots=True)
class Property(Placed):
    name: str
    value: Value
    comments: Comments | None = None


@dataclass(slots=True, kw_only=True)
class Block(Placed):
    """Something with braces. `inside` has the comments beside its `{` and before its `}`."""

    on_one_line: bool = False
    comments: Comments | None = None
    inside: Comments | None = None


@dataclass(slots=True)
class Settings(Block):
    """The `scene { }` block."""

    entries: list[Property] = field(default_factory=list)


@dataclass(slots=True)
class ComponentEntry(Block):
    """`Script Health { }` has the type `Script` and the name `Health`."""

    type: str
    name: str = ""
    entries: list[Property] = field(default_factory=list)
    is_quoted: bool = False  # the name has quotes that it does not need


@dataclass(slots=True)
class ObjectEntry(Block):
    """`prefab` is the raw path after `from`, if there is one."""

    name: str
    prefab: str | None = None
    entries: list[Property | ComponentEntry | ObjectEntry] = field(default_factory=list)
    is_quoted: bool = False  # the name has quotes that it does not need
    prefab_place: Place = field(default=Place(), compare=False)

    @property
    def properties(self) -> list[Property]:
        return [entry for entry in self.entries if isinstance(entry, Property)]

    @property
    def components(self) -> list[ComponentEntry]:
        return [entry for entry in self.entries if isinstance(entry, ComponentEntry)]

    @property
    def children(self) -> list[ObjectEntry]:
        return [entry for entry in self.entries if isinstance(entry, ObjectEntry)]


@dataclass(slots=True)
class Document:
    """One file, without what has syntax errors. `comments.above` heads it and `below` ends it."""

    entries: list[Settings | ObjectEntry] = field(default_factory=list)
    comments: Comments = field(default_factory=Comments)
    file: str = field(default="<scene>", compare=False)
    lines: list[str] = field(default_factory=list, compare=False, repr=False)
    problems: list[Problem] = field(default_factory=list, compare=False)  # its syntax errors
    misread_lines: list[range] = field(default_factory=list, compare=False)
    lacks_blocks: bool = field(default=False, compare=False)  # an object or a component is unread

    @property
    def settings(self) -> Settings | None:
        return next((entry for entry in self.entries if isinstance(entry, Settings)), None)

    @property
    def objects(self) -> list[ObjectEntry]:
        return [entry for entry in self.entries if isinstance(entry, ObjectEntry)]

    def explains(self, problem: Problem) -> bool:
        """Whether a problem of this file may only follow from one of its syntax errors."""
        if self.lacks_blocks and problem.code in _ABOUT_WHAT_IS_THERE:
            return True
        return any(problem.place.line in lines for lines in self.misread_lines)

    def line_at(self, place: Place) -> str:
        return self.lines[place.line - 1] if 0 < place.line <= len(self.lines) else ""


def value_of(data: object) -> Value:
    """The value that spells plain Python data. Values inside it are kept as they are."""
    if isinstance(data, Value):
        return data
    if data is None or isinstance(data, bool | int | float | str):
        return LiteralValue(literal_of(data, braces=False))
    if isinstance(data, list | tuple):
        return ListValue([Item(value_of(each)) for each in data])
    if isinstance(data, Mapping):
        return MapValue([Item(value_of(each), key=value_of(key)) for key, each in data.items()])
    raise TypeError(f"a scene file has no spelling for a {type(data).__name__}")
