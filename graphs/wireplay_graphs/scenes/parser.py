"""Scene and prefab text to a `Document`."""

from __future__ import annotations

from wireplay_graphs.model import Comments
from wireplay_graphs.problems import Code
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
from wireplay_graphs.text.syntax import Mistake, Syntax, Tree, child, is_plain_name
from wireplay_graphs.text.trivia import Trivia, with_below


def parse_scene(text: str, file: str = "<scene>") -> Document:
    """The document of a scene's or a prefab's text. Raises GraphError with the first error."""
    document = read(text, file, "document", build_document)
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
            document.entries.append(_object(part, trivia, is_first))
        elif document.settings:
            raise Mistake(
                part.place, "a file has one `scene { }` block; merge the two", Code.DUPLICATE
            )
        else:
            settings = Settings(_properties(part, trivia), place=part.place)
            _finish(settings, part, trivia, is_first)
            document.entries.append(settings)
    document.comments.below = trivia.below(tree.last, is_first=not tree.children)
    return document


def _object(tree: Syntax, trivia: Trivia, is_first: bool) -> ObjectEntry:
    name = tree.children[1]
    entry = ObjectEntry("", place=name.place)
    entry.name, entry.is_quoted = _name(name)
    if origin := child(tree, "origin"):
        entry.prefab, entry.prefab_place = origin.last.text[1:-1], origin.last.place
    contents = child(tree, "contents")
    for part in contents.children[1:-1] if contents else ():
        if part.kind == "property":
            entry.entries.append(_property(part, trivia, not entry.entries))
        elif part.kind == "component":
            entry.entries.append(_component(part, trivia, not entry.entries))
        else:
            entry.entries.append(_object(part, trivia, not entry.entries))
    _finish(entry, tree, trivia, is_first)
    return entry


def _component(tree: Syntax, trivia: Trivia, is_first: bool) -> ComponentEntry:
    entry = ComponentEntry(tree.children[0].text, "", _properties(tree, trivia), place=tree.place)
    if len(tree.children) > 2:
        entry.name, entry.is_quoted = _name(tree.children[1])
    _finish(entry, tree, trivia, is_first)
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


def _properties(owner: Syntax, trivia: Trivia) -> list[Property]:
    parts = owner.children[-1].children[1:-1]
    return [_property(part, trivia, part is parts[0]) for part in parts]


def _property(tree: Syntax, trivia: Trivia, is_first: bool) -> Property:
    value = _value(tree.children[2], trivia)
    return Property(tree.first.text, value, _comments(tree, trivia, is_first), place=tree.place)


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
