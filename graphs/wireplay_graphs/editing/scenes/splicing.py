"""Putting entries into a text and taking them out, in the layout that the text already has."""

from __future__ import annotations

import re
import textwrap

from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.scenes.source import (
    Entry,
    Source,
    Splice,
    Tokens,
    items_of,
    source_of,
)
from wireplay_graphs.problems import GraphError
from wireplay_graphs.scenes.parser import parse_value
from wireplay_graphs.text.strings import read_literal
from wireplay_graphs.text.syntax import Syntax

_REST_OF_LINE = re.compile(r"[ \t;,]*(#.*)?(?:\n|\Z)")
_SEPARATOR = re.compile(r"[ \t;,]*")
_INDENT = re.compile(r"[ \t]*")
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"|#.*')
_PROPERTY = re.compile(r"\w+ =.*")
_FIRST_INDENT = re.compile(r"^[ \t]+(?=\S)", re.MULTILINE)


def snippet(source: Source, entry: Entry, splices: list[Splice] | None = None) -> str:
    """An entry with its comments, moved to the margin, after any splices inside it."""
    text = source.text
    changed = source.spliced(splices or ())
    body = changed[entry.start : entry.end + len(changed) - len(text)]
    indent = _indent_at(text, entry.start)
    body = "\n".join(line.removeprefix(indent) for line in body.split("\n"))
    if not _starts_line(text, entry.start):
        return body
    above = text[_top_of(text, entry.start) : _line_start(text, entry.start)]
    rest = _REST_OF_LINE.match(text, entry.end)
    return textwrap.dedent(above) + body + (f"  {rest[1]}" if rest and rest[1] else "")


def indented(source: Source, text: str) -> str:
    return textwrap.indent(text, _step(source.text))


def insert(source: Source, block: Entry, new: str, index: int, stays_on_line: bool = False) -> str:
    """The text with `new` as the block's entry of that index."""
    text, entries = source.text, block.entries
    if block.kind != "file" and block.opener is None:
        braced = source_of(source.spliced([(block.end, block.end, " { }")]), source.file)
        return insert(braced, braced.at(block.route), new, index, stays_on_line)
    if block.opener is not None and "\n" not in text[block.opener : block.end]:
        is_override = block.kind == "object" and new.endswith("{ }") and "\n" not in new
        if _PROPERTY.fullmatch(new) or (is_override and stays_on_line):
            return source.spliced([_inline(block, new, index)])
        opened = source_of(_opened(source, block), source.file)
        return insert(opened, opened.at(block.route), new, index)
    first = next((it for it in entries if _starts_line(text, it.start)), None)
    if first:
        indent = _indent_at(text, first.start)
    else:
        indent = "" if block.kind == "file" else _indent_at(text, block.start) + _step(text)
    lines = textwrap.indent(new, indent) + "\n"
    gap = "\n" if block.kind == "file" and _is_airy(source, new) else ""
    if index or block.opener is not None:
        end = entries[index - 1].end if index else (block.opener or 0) + 1
        if rest := _REST_OF_LINE.match(text, end):
            ending = "" if rest[0].endswith("\n") else "\n"
            return source.spliced([(rest.end(), rest.end(), ending + gap + lines)])
        if _PROPERTY.fullmatch(new):
            return source.spliced([_inline(block, new, index)])
        after = _SEPARATOR.match(text, end)
        return source.spliced([(end, after.end() if after else end, f"\n{lines}{indent}")])
    if entries:
        top = _top_of(text, entries[0].start)
        return source.spliced([(top, top, lines + gap)])
    return (text.rstrip("\n") + "\n\n" if text.strip() else "") + lines


def remove(source: Source, entry: Entry, *, keep_comments: bool = False) -> str:
    kept = _comments_in(source, entry.tree) if keep_comments else []
    return _without(source.text, entry, kept, keep_comments)


def remove_all(source: Source, entries: list[Entry]) -> str:
    """No entry may lie inside another. The last goes first, so the others stay where they are."""
    text = source.text
    for entry in sorted(entries, key=lambda it: it.start, reverse=True):
        text = _without(text, entry, [], keep_comments=False)
    return text


def _without(text: str, entry: Entry, kept: list[str], keep_comments: bool) -> str:
    start, end = entry.start, entry.end
    rest = _REST_OF_LINE.match(text, end)
    if not (rest and _starts_line(text, start)):
        after = _SEPARATOR.match(text, end)
        assert after is not None
        if rest or (text[after.end()] == "}" and not _starts_line(text, start)):
            start = len(text[:start].rstrip(" \t;,"))
            end += len(after[0].rstrip(" \t"))
        else:
            end = after.end()
        line, indent = _line_start(text, start), _indent_at(text, start)
        return (
            text[:line] + "".join(f"{indent}{it}\n" for it in kept) + text[line:start] + text[end:]
        )
    kept += [rest[1]] if keep_comments and rest[1] else []
    before = text[: _line_start(text, start) if keep_comments else _top_of(text, start)]
    before += "".join(f"{_indent_at(text, start)}{comment}\n" for comment in kept)
    below = text[rest.end() :]
    if before.endswith("\n\n") and (not below or below.lstrip(" \t")[:1] in ("\n", "}")):
        before = before[:-1]
    elif below.startswith("\n") and (not before or before.endswith("{\n")):
        below = below[1:]
    return before + below


def has_comments(source: Source, entry: Entry) -> bool:
    return any(it[0] == "#" for it in _STRING_OR_COMMENT.findall(snippet(source, entry)))


def require_value(written: str) -> Tokens:
    """Refuses a text that is not just one value."""
    try:
        parse_value(written)
    except GraphError as error:
        raise Refusal(error.problems[0].message) from None
    value = Tokens(written, "the value", "lone_value")
    if value.written(value.tree.children[0]) != written.strip(" "):
        raise Refusal("write the value alone, with no comment")
    return value


def patch_value(source: Source, old: Syntax, written: str) -> str:
    """The text with a value changed. The parts that stay the same are not touched."""
    new = require_value(written)
    return source.spliced(_differences(source, old, new, new.tree.children[0]))


def _differences(source: Source, old: Syntax, new: Tokens, wanted: Syntax) -> list[Splice]:
    if _meaning(old) == _meaning(wanted):
        return []
    if old.kind == wanted.kind == "property" and old.first.text == wanted.first.text:
        return _differences(source, old.children[2], new, wanted.children[2])
    had, has = items_of(old), items_of(wanted)
    if had and has and old.first.text == wanted.first.text:
        if len(had) == len(has):
            pairs = zip(had, has, strict=True)
            return [it for one, other in pairs for it in _differences(source, one, new, other)]
        before, after = [*map(_meaning, had)], [*map(_meaning, has)]
        if before == after[:-1]:
            return _appended(source, had[-1], new.written(has[-1]))
        for index in range(len(had) if len(had) == len(has) + 1 else 0):
            if before[:index] + before[index + 1 :] == after:
                if cut := _dropped(source, had, index):
                    return [cut]
                break
    start, end = source.span(old)
    line, indent = _line_start(source.text, start), _indent_at(source.text, start)
    hoisted = "".join(f"{indent}{comment}\n" for comment in _comments_in(source, old))
    return [(line, line, hoisted), (start, end, new.written(wanted))]


def _appended(source: Source, last: Syntax, item: str) -> list[Splice]:
    text, (start, end) = source.text, source.span(last)
    rest = _REST_OF_LINE.match(text, end)
    if not (rest and _starts_line(text, start)):
        return [(end, end, f", {item}")]
    has_comma = text[end : rest.end()].lstrip().startswith(",")
    line = f"{_indent_at(text, start)}{item},\n"
    return [(end, end, "" if has_comma else ","), (rest.end(), rest.end(), line)]


def _dropped(source: Source, items: list[Syntax], index: int) -> Splice | None:
    text, (start, end) = source.text, source.span(items[index])
    rest = _REST_OF_LINE.match(text, end)
    if rest and _starts_line(text, start) and (index + 1 == len(items) or "," in rest[0][:2]):
        return _line_start(text, start), rest.end(), ""
    if index + 1 < len(items):
        end = source.span(items[index + 1])[0]
    else:
        start = source.span(items[index - 1])[1]
    return None if "\n" in text[start:end] else (start, end, "")


def _meaning(value: Syntax) -> object:
    if value.kind == "literal":
        content = read_literal(value, braces=False).value
        return isinstance(content, bool), content
    return [_meaning(part) for part in value.children] if value.children else value.text


def _comments_in(source: Source, syntax: Syntax) -> list[str]:
    return [it for it in _STRING_OR_COMMENT.findall(source.written(syntax)) if it[0] == "#"]


def _inline(block: Entry, new: str, index: int) -> Splice:
    assert block.opener is not None
    if index:
        return block.entries[index - 1].end, block.entries[index - 1].end, f"; {new}"
    if block.entries:
        return block.entries[0].start, block.entries[0].start, f"{new}; "
    return block.opener, block.end, f"{{ {new} }}"


def _opened(source: Source, block: Entry) -> str:
    """The outermost one-line block around this one, with an entry to a line."""
    text = source.text
    while (above := block.parent) and above.opener and "\n" not in text[above.opener : above.end]:
        block = above
    indent = _indent_at(text, block.start)
    lines = "".join(f"{indent}{_step(text)}{text[it.start : it.end]}\n" for it in block.entries)
    return source.spliced([(block.opener or 0, block.end, f"{{\n{lines}{indent}}}")])


def _is_airy(source: Source, new: str) -> bool:
    """Whether blank lines part the file's objects."""
    entries = source.top.entries
    if len(entries) < 2 or entries[-2].kind == "settings":
        return "\n" in new or any(it.kind == "settings" for it in entries[-1:])
    return "\n\n" in source.text[entries[-2].end : entries[-1].start]


def _step(text: str) -> str:
    found = _FIRST_INDENT.search(text)
    return found[0] if found else "    "


def _line_start(text: str, position: int) -> int:
    return text.rfind("\n", 0, position) + 1


def _indent_at(text: str, position: int) -> str:
    found = _INDENT.match(text, _line_start(text, position))
    return found[0] if found else ""


def _starts_line(text: str, position: int) -> bool:
    return not text[_line_start(text, position) : position].strip()


def _top_of(text: str, position: int) -> int:
    """Where the comment lines directly above a position begin."""
    top = _line_start(text, position)
    while top and text[(above := _line_start(text, top - 1)) : top].lstrip().startswith("#"):
        top = above
    return top
