"""Reads JSON as a value of a type."""

from __future__ import annotations

import json
import re
from typing import Any

from wireplay_graphs import types
from wireplay_graphs.checking.fitting import a
from wireplay_graphs.problems import Code, did_you_mean
from wireplay_graphs.types import Type
from wireplay_nodes.tables.cells import CellReader, hashable
from wireplay_nodes.tables.source import MOST_CELLS, BadValue, folded, quoted
from wireplay_nodes.tables.values import EMPTY, Table, optional_fields

_DEEPEST = 64
_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_TOKEN = re.compile(rf'{_STRING}|[\[\]{{}}]|[^\s,:\[\]{{}}"]++')
# Comments and commas before a closing bracket, which JSON forbids but people type.
_LIBERTIES = re.compile(rf"{_STRING}|(//[^\n]*+|/\*.*?(?:\*/|\Z))", re.DOTALL)
_LAST_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*+[\]}}])", re.DOTALL)


class _Node:
    """`content` is a scalar's text, or None for null. An object's is names and values in turn."""

    __slots__ = ("at", "content", "opening")

    def __init__(self, at: int, opening: str, content: Any) -> None:
        self.at, self.opening, self.content = at, opening, content

    def members(self) -> list[tuple[_Node, _Node]]:
        return list(zip(self.content[::2], self.content[1::2], strict=True))


class DocumentReader:
    """For JSON that `is_cell` of a sheet, every mistake raises BadValue."""

    def __init__(self, table: Table, is_cell: bool = False) -> None:
        self._table, self._source, self._is_cell = table, table.source, is_cell
        self._bare = CellReader(table.note_file, ".")
        self._in_quotes = CellReader(table.note_file)
        self._doubted: set[tuple[str, str]] = set()

    def read(self, text: str, kind: Type) -> Any:
        """Raises GraphError, or leaves its errors in the table's source."""
        top = self._parse(text)
        # As in {"items": [...]}
        while top.opening == "{" and isinstance(kind, types.ListOf):
            lists = [value for _, value in top.members() if value.opening == "["]
            if len(lists) != 1:
                break
            top = lists[0]
        return self._value(top, kind)

    def _parse(self, text: str) -> _Node:
        """`json` finds the syntax errors, but keeps no places."""
        for pattern in (_LIBERTIES, _LAST_COMMA):
            text = pattern.sub(lambda it: " " * len(it[1]) if it[1] else it[0], text)
        self._require_within_limits(text)
        try:
            json.loads(text, parse_int=str, parse_float=str)
        except json.JSONDecodeError as error:
            cause = f"{error.msg[:1].lower()}{error.msg[1:].removesuffix(' at')}"
            raise self._refusal(
                error.pos, Code.SYNTAX, f"this is not valid JSON: {cause}"
            ) from None
        stack = [_Node(0, "[", [])]
        for token in _TOKEN.finditer(text):
            word, at = token[0], token.start()
            if word in "]}":
                stack.pop()
            elif word in "[{":
                stack[-1].content.append(node := _Node(at, word, []))
                stack.append(node)
            elif word[0] == '"':
                stack[-1].content.append(_Node(at, '"', json.loads(word)))
            else:
                stack[-1].content.append(_Node(at, "", None if word == "null" else word))
        top: _Node = stack[0].content[0]
        return top

    def _require_within_limits(self, text: str) -> None:
        """First of all, as `json` overflows the C stack on what is nested very deep."""
        depth = 0
        for count, token in enumerate(_TOKEN.finditer(text)):
            depth += (token[0] in "[{") - (token[0] in "]}")
            if count > 2 * MOST_CELLS or depth > _DEEPEST:
                limit = f"{MOST_CELLS:,} named values, nested {_DEEPEST} deep"
                raise self._refusal(token.start(), Code.LIMIT, f"a table has at most {limit}")

    def _refusal(self, at: int, code: Code, message: str) -> Exception:
        return BadValue(message) if self._is_cell else self._source.refusal(at, code, message)

    def _error(self, node: _Node, code: Code, message: str) -> Any:
        if self._is_cell:
            raise BadValue(message)
        self._source.error(node.at, code, message)
        return EMPTY

    def _value(self, node: _Node, kind: Type) -> Any:
        if node.content is None or (node.content == "" and kind != types.STRING):
            return EMPTY
        if isinstance(kind, types.GridOf):
            return self._grid(node, kind)
        if node.opening == "{" and isinstance(kind, types.Record):
            return self._record(node, kind)
        if node.opening == "{" and isinstance(kind, types.MapOf):
            return self._map(node.members(), kind)
        if node.opening == "[" and isinstance(kind, types.ListOf):
            return [self._value(each, kind.item) for each in node.content]
        if node.opening == "[" and isinstance(kind, types.MapOf):
            if all(each.opening == "{" and each.content for each in node.content):
                return self._map([(_key_of(each), each) for each in node.content], kind)
        elif node.opening == "[" and isinstance(kind, types.Record):
            return self._parts(node, kind)
        if isinstance(node.content, list):
            given = "an array" if node.opening == "[" else "an object"
            return self._error(node, Code.WRONG_TYPE, f"this is {given}, but {a(kind)} is needed")
        if not self._is_cell:
            self._table.at = node.at
        try:
            text = node.content if kind == types.STRING else node.content.strip()
            text.encode()
            return (self._in_quotes if node.opening else self._bare).read(text, kind)
        except UnicodeEncodeError:
            return self._error(node, Code.BAD_VALUE, "this has half of a character's escape")
        except BadValue as error:
            return self._error(node, Code.BAD_VALUE, str(error))

    def _grid(self, node: _Node, kind: types.GridOf) -> Any:
        """An array of rows."""
        rows = node.content if node.opening == "[" else [node]
        for row in rows:
            if row.opening != "[" or len(row.content) != len(rows[0].content):
                message = "a grid is an array of arrays that all have the same length"
                return self._error(row, Code.WRONG_TYPE, message)
        values = [self._value(each, kind.item) for row in rows for each in row.content]
        return [len(rows[0].content) if rows else 0, len(rows), values]

    def _parts(self, node: _Node, record: types.Record) -> Any:
        """As in `[3, 4]` for a vec2."""
        kinds, optional = list(record.fields.values()), optional_fields(record)
        left_out = list(record.fields)[len(node.content) :]
        if len(node.content) > len(kinds) or any(name not in optional for name in left_out):
            message = f"this has {len(node.content)} values, but {a(record)} has {len(kinds)}"
            return self._error(node, Code.WRONG_TYPE, message)
        return [*map(self._value, node.content, kinds), *[EMPTY] * len(left_out)]

    def _record(self, node: _Node, record: types.Record) -> list[Any]:
        fields = {folded(name): name for name in record.fields}
        values: dict[str, Any] = {}
        spare: dict[str, _Node] = {}
        for name, value in node.members():
            field = name.content if name.content in record.fields else None
            if (field := field or fields.get(folded(name.content))) is None:
                spare[name.content] = name
            elif field in values:
                self._error(name, Code.DUPLICATE, f"`{field}` is given twice; remove one")
            else:
                values[field] = self._value(value, record.fields[field])
        absent = [name for name in record.fields if name not in values]
        if spare and not values:
            message = f"this has none of {record}'s fields: {', '.join(record.fields)}"
            self._error(node, Code.WRONG_TYPE, message)
        for text, name in spare.items() if values and absent and not self._is_cell else ():
            if (record.name, text) not in self._doubted and len(self._doubted) < 1000:
                self._doubted.add((record.name, text))
                if hint := did_you_mean(text, absent):
                    message = f"{record} has no field {quoted(text)}, so this is left out{hint}"
                    self._source.warn(name.at, Code.UNKNOWN_MEMBER, message)
        return [values.get(name, EMPTY) for name in record.fields]

    def _map(self, members: list[tuple[_Node, _Node]], kind: types.MapOf) -> dict[Any, Any]:
        entries = {}
        for name, value in members:
            key = hashable(self._value(name, kind.key))
            if name.content is None or (name.content == "" and key is EMPTY):
                self._error(name, Code.INCOMPLETE, "a key cannot be null or empty")
            elif key is not EMPTY and key in entries:
                self._error(name, Code.DUPLICATE, f"the key {quoted(str(key))} is there twice")
            entries[key] = self._value(value, kind.value)
        return entries


def _key_of(row: _Node) -> _Node:
    """JSON's members have no order that tools keep, so one named `id` or `key` comes first."""
    members = row.members()
    named = (value for name, value in members if folded(name.content) in ("id", "key"))
    return next(named, members[0][1])
