"""A `Document` to its canonical text."""

from __future__ import annotations

from collections.abc import Sequence

from wireplay_graphs.model import Comments
from wireplay_graphs.scenes.document import (
    CallValue,
    ComponentEntry,
    Document,
    ListValue,
    LiteralValue,
    NameValue,
    ObjectEntry,
    Property,
    Settings,
    Value,
)
from wireplay_graphs.text.strings import literal_of
from wireplay_graphs.text.syntax import Steps, collector_paused, is_plain_name, run
from wireplay_graphs.text.writer import Writer


def print_scene(document: Document) -> str:
    with collector_paused():
        writer = Writer()
        writer.header(document.comments.above, is_followed=bool(document.entries))
        _entries(document.entries, writer, 0)
        writer.below(document.comments.below, 0)
        return writer.text()


def print_value(value: Value) -> str:
    """A value on one line, without its comments."""
    writer = Writer(is_flat=True)
    run(_value(value, writer))
    return writer.text()


def _entries(
    entries: Sequence[Property | Settings | ComponentEntry | ObjectEntry],
    writer: Writer,
    indent: int,
) -> None:
    for number, entry in enumerate(entries):
        writer.new_line(indent, entry.comments, number == 0)
        if isinstance(entry, Property):
            writer.write(f"{entry.name} = ")
            run(_value(entry.value, writer))
        else:
            _block(entry, writer, indent)
        writer.beside(entry.comments)


def _block(block: Settings | ComponentEntry | ObjectEntry, writer: Writer, indent: int) -> None:
    inside = block.inside or Comments()
    writer.write(f"{_heading(block)} {{")
    writer.beside(inside)
    opened = writer.line_count
    _entries(block.entries, writer, indent + 1)
    writer.below(inside.below, indent + 1, not block.entries)
    joins = block.on_one_line and not inside.beside
    writer.close(opened, indent, items=len(block.entries), joined_by="; " if joins else None)


def _heading(block: Settings | ComponentEntry | ObjectEntry) -> str:
    if isinstance(block, Settings):
        return "scene"
    is_bare = is_plain_name(block.name) and not block.is_quoted
    name = block.name if is_bare else literal_of(block.name, braces=False).spelling
    if isinstance(block, ComponentEntry):
        return f"{block.type} {name}" if block.name else block.type
    return f"object {name}" + ("" if block.prefab is None else f' from "{block.prefab}"')


def _value(value: Value, writer: Writer) -> Steps:
    if isinstance(value, LiteralValue | NameValue):
        writer.write(value.name if isinstance(value, NameValue) else value.literal.spelling)
        return
    items = value.items

    def write_item(number: int, wrap: int) -> Steps:
        item = items[number]
        if item.key:
            yield _value(item.key, writer)
            writer.write(": ")
        elif item.label:
            writer.write(f"{item.label} = ")
        yield _value(item.value, writer)

    if isinstance(value, CallValue):
        writer.write(value.name)
        brackets = ("(", ")")
    else:
        brackets = ("[", "]") if isinstance(value, ListValue) else ("{", "}")
    yield writer.entries(
        brackets, items, write_item, on_many_lines=value.on_many_lines, below=value.below
    )
