"""A scene's text, with where each of its entries begins and ends."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import accumulate

from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.problems import GraphError, Place
from wireplay_graphs.scenes.document import Document
from wireplay_graphs.scenes.parser import build_document, read_scene
from wireplay_graphs.text.reader import read
from wireplay_graphs.text.strings import literal_of, unescape
from wireplay_graphs.text.syntax import Syntax, child, is_plain_name

Splice = tuple[int, int, str]  # from, to, and what stands there instead

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")


@dataclass(eq=False)
class Entry:
    """`kind` is "file", "settings", "object", "component" or "property"."""

    kind: str
    tree: Syntax
    parent: Entry | None = None
    name: str = ""
    type: str = ""
    prefab: str | None = None
    start: int = 0
    end: int = 0
    opener: int | None = None  # where its `{` is. Its `}` ends it.
    entries: list[Entry] = field(default_factory=list)

    @property
    def place(self) -> Place:
        """As in a `Document`."""
        return self.tree.children[1].place if self.kind == "object" else self.tree.place

    @property
    def value(self) -> Syntax:
        return self.tree.children[2]

    @property
    def route(self) -> tuple[int, ...]:
        return (*self.parent.route, self.parent.entries.index(self)) if self.parent else ()

    def of_kind(self, kind: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind == kind]

    def setting(self, name: str) -> Entry | None:
        return next((it for it in self.entries if it.kind == "property" and it.name == name), None)


class Tokens:
    """Any text of the language, and its parse tree."""

    def __init__(self, text: str, file: str, goal: str) -> None:
        self.text = text
        self.file = file
        try:
            self.tree, self._reader = read(text, file, goal, lambda *parsed: parsed)
        except GraphError as error:
            problem = error.problems[0]
            where = f"line {problem.place.line} of {file}"
            raise Refusal(f"mend {where} first: {problem.message}") from None
        self._line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]

    def span(self, syntax: Syntax) -> tuple[int, int]:
        first, last = syntax.first, syntax.last
        end = self._line_starts[last.line - 1] + last.column - 1
        if self.text.startswith(last.text, end):
            end += len(last.text)
        else:  # a name whose accents the scanner composed
            while end < len(self.text) and f"_{self.text[end]}".isidentifier():
                end += 1
        return self._line_starts[first.line - 1] + first.column - 1, end

    def written(self, syntax: Syntax) -> str:
        return self.text[slice(*self.span(syntax))]

    def instead_of(self, syntax: Syntax, text: str) -> Splice:
        if syntax.kind == "STRING" and self.written(syntax) != syntax.text:
            where = f"line {syntax.place.line} of {self.file}"
            raise Refusal(f'in {where}, first write `"` instead of `\\"` between the braces')
        return (*self.span(syntax), text)

    def spliced(self, splices: Iterable[Splice]) -> str:
        pieces, position = [], 0
        for start, end, text in sorted(set(splices)):
            pieces += [self.text[position:start], text]
            position = end
        return "".join(pieces) + self.text[position:]


class Source(Tokens):
    def __init__(self, text: str, file: str) -> None:
        super().__init__(text, file, "document")
        self.top = Entry("file", self.tree, end=len(text))
        self.top.entries = [self._entry(part, self.top) for part in self.tree.children]

    @cached_property
    def document(self) -> Document:
        """Shared by all who read this text, so not to be changed. Raises GraphError."""
        document = build_document(self.tree, self._reader)
        if document.problems:
            raise GraphError(document.problems)
        document.file = self.file
        return document

    def at(self, route: tuple[int, ...]) -> Entry:
        entry = self.top
        for index in route:
            entry = entry.entries[index]
        return entry

    def _entry(self, tree: Syntax, parent: Entry) -> Entry:
        entry = Entry(tree.kind, tree, parent)
        entry.start, entry.end = self.span(tree)
        if tree.kind == "property":
            entry.name = _plain_hook(tree.first.text)
            return entry
        if tree.kind == "component":
            entry.type = tree.children[0].text
        if len(tree.children) > 2:
            name = tree.children[1]
            entry.name = name.text if name.kind == "NAME" else string_of(name)
        if origin := child(tree, "origin"):
            entry.prefab = origin.last.text[1:-1]
        if (braces := tree.children[-1]).kind != "origin":
            entry.opener = self.span(braces)[0]
            entry.entries = [self._entry(part, entry) for part in braces.children[1:-1]]
        return entry


def source_of(text: str, file: str) -> Source:
    """Raises Refusal for a syntax error."""
    return _sources_of(file)(text)


def document_of(text: str, file: str) -> Document:
    """Like `read_scene`, without parsing again what a command has parsed."""
    try:
        return source_of(text, file).document
    except (Refusal, GraphError):
        return read_scene(text, file)


@lru_cache(maxsize=64)
def _sources_of(file: str) -> Callable[[str], Source]:
    """Only a file's last few texts are kept: every kept tree slows the garbage collector."""
    return lru_cache(maxsize=3)(lambda text: Source(text, file))


def walk(syntax: Syntax) -> Iterator[Syntax]:
    """Also through the values between a string's braces."""
    stack = [syntax]
    while stack:
        yield (each := stack.pop())
        stack += reversed(getattr(each, "holes", each.children))


def items_of(value: Syntax) -> list[Syntax]:
    """What stands between the brackets of a call, a list or a map."""
    if value.kind == "value_call":
        return value.children[1].children[1:-1]
    return value.children[1:-1] if value.kind in ("value_list", "value_map") else []


def is_string(syntax: Syntax) -> bool:
    return syntax.first is syntax.last and syntax.first.kind == "STRING"


def string_of(syntax: Syntax) -> str:
    return unescape(syntax.first.text[1:-1], braces=False)


def quoted(text: str) -> str:
    try:
        return literal_of(text, braces=False).spelling
    except ValueError as error:
        raise Refusal(str(error)) from None


def spelled_name(name: str) -> str:
    return name if is_plain_name(name) else quoted(name)


def _plain_hook(name: str) -> str:
    """`OnComponentStart` is another spelling of `on_component_start`."""
    return _WORD_START.sub("_", name).lower() if name.startswith("OnComponent") else name
