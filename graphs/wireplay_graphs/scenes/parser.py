"""Scene and prefab text to a `Document`."""

from __future__ import annotations

import re

from wireplay_graphs.model import Comments
from wireplay_graphs.problems import Code, GraphError
from wireplay_graphs.scenes.document import (
    Block,
    CallValue,
    ComponentEntry,
    Document,
    Item,
    ListValue,
    LiteralValue,
    MapValue,
    NameValue,
    ObjectEntry,
    Property,
    Settings,
    Value,
)
from wireplay_graphs.text.reader import Reader, read
from wireplay_graphs.text.strings import read_literal, unescape
from wireplay_graphs.text.syntax import ParseError, Syntax, child, collector_paused, is_plain_name
from wireplay_graphs.text.trees import Tree
from wireplay_graphs.text.trivia import Trivia, with_below

# A property with a syntax error, unless it may be the one that names a Script's graph.
_HAS_OTHER_NAME = re.compile(r"(?!graph\b)\w+[ \t]*=(?!.*\bgraph\b)")


def parse_scene(text: str, file: str = "<scene>") -> Document:
    """The document of a scene's or a prefab's text. Raises GraphError with every syntax error."""
    document = read_scene(text, file)
    if document.problems:
        raise GraphError(document.problems)
    return document


def read_scene(text: str, file: str = "<scene>") -> Document:
    """As much as can be read; see its `problems`. Raises GraphError if it is not text."""
    with collector_paused():
        reader = Reader(text, file)
        document = build_document(reader.parse("document"), reader)
    document.file = file
    return document


def parse_value(text: str, file: str = "<value>") -> Value:
    """One value, as it would stand after `=`. Raises GraphError."""
    return read(
        text, file, "lone_value", lambda tree, reader: _value(tree.children[0], reader.trivia)
    )


def build_document(tree: Tree, reader: Reader) -> Document:
    document, trivia = Document(lines=reader.lines), reader.trivia
    if tree.children:
        document.comments.above = trivia.header(tree.first)
    for part in tree.children:
        is_first = not document.entries
        if part.kind == "object":
            document.entries.append(_object(part, reader, is_first))
        elif part.kind == "settings" and document.settings:
            message = "a file has one `scene { }` block; merge the two"
            reader.note(ParseError(part.place, message, Code.DUPLICATE))
        elif part.kind == "settings":
            settings = Settings(_properties(part, reader), place=part.place)
            _finish(settings, part, trivia, is_first)
            document.entries.append(settings)
    document.comments.below = trivia.below(tree.last, is_first=not tree.children)
    for number, damage in reader.damage(tree.children).items():
        document.problems += damage.problems
        _note_misread(document, tree.children[number], damage.has_lost_shape)
    return document


def _note_misread(document: Document, tree: Syntax, has_lost_shape: bool) -> None:
    lines = range(tree.first.line, tree.last.line + 1)
    inner = tree.children[-1].children if tree.kind in ("object", "component") else []
    if has_lost_shape:
        document.misread_lines.append(lines)
        document.lacks_blocks = True
    elif tree.kind == "component":
        # Its other properties may be the props of a graph that is no longer named.
        if any(part.kind == "BROKEN" and not _HAS_OTHER_NAME.match(part.text) for part in inner):
            document.misread_lines.append(lines)
    elif tree.kind == "BROKEN":
        document.lacks_blocks |= not _HAS_OTHER_NAME.match(tree.text)
    else:
        for part in inner:
            _note_misread(document, part, False)


def _object(tree: Syntax, reader: Reader, is_first: bool) -> ObjectEntry:
    name = tree.children[1]
    entry = ObjectEntry("", place=name.place)
    entry.name, entry.is_quoted = _name(name)
    if origin := child(tree, "origin"):
        entry.prefab, entry.prefab_place = origin.last.text[1:-1], origin.last.place
    contents = child(tree, "contents")
    for part in contents.children[1:-1] if contents else ():
        if part.kind == "property":
            entry.entries += _property(part, reader, not entry.entries)
        elif part.kind == "component":
            entry.entries.append(_component(part, reader, not entry.entries))
        elif part.kind == "object":
            entry.entries.append(_object(part, reader, not entry.entries))
    _finish(entry, tree, reader.trivia, is_first)
    return entry


def _component(tree: Syntax, reader: Reader, is_first: bool) -> ComponentEntry:
    entry = ComponentEntry(tree.children[0].text, "", _properties(tree, reader), place=tree.place)
    if len(tree.children) > 2:
        entry.name, entry.is_quoted = _name(tree.children[1])
    _finish(entry, tree, reader.trivia, is_first)
    return entry


def _name(token: Syntax) -> tuple[str, bool]:
    if token.kind == "NAME":
        return token.text, False
    name = unescape(token.text[1:-1], braces=False)
    return name, is_plain_name(name)


def _finish(block: Block, tree: Syntax, trivia: Trivia, is_first: bool) -> None:
    braces = tree.children[-1]
    block.on_one_line = braces.first.line == braces.last.line
    if braces.kind != "origin":
        below = trivia.below(braces.last, is_first=len(braces.children) == 2)
        block.inside = with_below(trivia.beside(braces.first), below)
    block.comments = _comments(tree, trivia, is_first)


def _comments(tree: Syntax, trivia: Trivia, is_first: bool) -> Comments | None:
    return trivia.sweep(tree, trivia.around(tree, is_first=is_first))


def _properties(owner: Syntax, reader: Reader) -> list[Property]:
    properties: list[Property] = []
    for part in owner.children[-1].children:
        if part.kind == "property":
            properties += _property(part, reader, not properties)
    return properties


def _property(tree: Syntax, reader: Reader, is_first: bool) -> list[Property]:
    """None of it, if its value has a mistake."""
    try:
        value = _value(tree.children[2], reader.trivia)
    except ParseError as mistake:
        reader.note(mistake)
        return []
    comments = _comments(tree, reader.trivia, is_first)
    return [Property(tree.first.text, value, comments, place=tree.place)]


def _value(tree: Syntax, trivia: Trivia) -> Value:
    if tree.kind == "literal":
        return LiteralValue(read_literal(tree, braces=False), place=tree.place)
    if tree.kind == "dotted":
        return NameValue(tree.text, place=tree.place)
    value: ListValue | MapValue | CallValue
    if tree.kind == "value_call":
        value, brackets = CallValue(tree.children[0].text), tree.children[1]
    else:
        value, brackets = ListValue() if tree.kind == "value_list" else MapValue(), tree
    layout = trivia.layout(brackets)
    value.place, value.on_many_lines, value.below = tree.place, layout.on_many_lines, layout.below
    for part, (on_new_line, comments) in zip(brackets.children[1:-1], layout.entries, strict=True):
        key = _value(part.children[0], trivia) if part.kind == "value_pair" else None
        label = part.first.text if part.kind == "property" else ""
        inner = _value(part.children[2] if key or label else part, trivia)
        value.items.append(Item(inner, label, key, on_new_line, comments, place=part.place))
    return value
