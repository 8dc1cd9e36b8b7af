"""Reads a CSV or TSV file as a list or a map: a value for each row, and a field for each column."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from wireplay_graphs import types
from wireplay_graphs.checking.fitting import a
from wireplay_graphs.problems import Code, GraphError, did_you_mean
from wireplay_graphs.types import Type
from wireplay_nodes.tables.cells import LIST_SEPARATORS, CellReader, hashable, is_in_one_cell
from wireplay_nodes.tables.documents import DocumentReader
from wireplay_nodes.tables.numbers import decimal_mark
from wireplay_nodes.tables.sheets import Cell, Row, read_sheet
from wireplay_nodes.tables.source import BadValue, folded, quoted
from wireplay_nodes.tables.values import EMPTY, Table, optional_fields

_KEY_NAMES = ("id", "key")
_REMARK = re.compile(r"[(\[].*", re.DOTALL)  # as in "Price (gold)"
_LOOKS_LIKE_JSON = re.compile(r'\[\s*(?:["{\[\]]|[-\d][-\d.,\s]*\])|\{\s*["}]')


class _Column(NamedTuple):
    number: int
    kind: Type


Layout = _Column | list["Layout"] | None  # where a value is: a record may have many columns


def read_rows(table: Table, kind: types.ListOf | types.MapOf) -> Any:
    """Raises GraphError, or leaves its errors in the table's source."""
    return _RowReader(table, kind).read()


class _RowReader:
    def __init__(self, table: Table, kind: types.ListOf | types.MapOf) -> None:
        self._table, self._source = table, table.source
        self._key_type = kind.key if isinstance(kind, types.MapOf) else None
        self._item = kind.value if isinstance(kind, types.MapOf) else kind.item
        self._fields = {folded(name) for name in _names_in(self._item)}
        self._separator, self._header, self._rows = read_sheet(self._source, self._likeness)
        self._filled = [
            number
            for number, name in enumerate(self._header)
            if name.text or any(row[number].text for row in self._rows)
        ]
        self._numbers: dict[str, list[int]] = {}
        for number in self._filled:
            self._numbers.setdefault(self._name_of(self._header[number].text), []).append(number)
        self._used: list[_Column] = []
        self._absent: dict[str, bool] = {}  # the fields with no column, and whether they need one
        self._readers: dict[_Column, CellReader] = {}

    def _name_of(self, heading: str) -> str:
        whole = folded(heading)
        return whole if whole in self._fields else folded(_REMARK.sub("", heading))

    def _likeness(self, names: list[str]) -> int:
        if not self._fields:
            return min(2, sum(map(bool, names)))
        return len(self._fields.intersection(map(self._name_of, names)))

    def read(self) -> Any:
        key = self._use(self._filled[0], self._key_type) if self._key_type else None
        layout = self._layout_of_item()
        self._make_readers()
        rows = [row for row in self._rows if any(row[each.number].text for each in self._used)]
        if key is None:
            return [self._value(row, layout) for row in rows]
        self._doubt_key(key)
        entries: dict[Any, Any] = {}
        first_at: dict[Any, int] = {}
        for row in rows:
            cell, name = row[key.number], hashable(self._value(row, key))
            if not cell.text:
                message = "this row has no key; a map's keys are in the first column"
                self._source.error(cell.at, Code.INCOMPLETE, message)
            elif name is not EMPTY and first_at.setdefault(name, cell.at) != cell.at:
                line = self._source.line_of(first_at[name])
                message = f"the key {quoted(cell.text)} is already on line {line}; rename one"
                self._source.error(cell.at, Code.DUPLICATE, message)
            entries[name] = self._value(row, layout)
        return entries

    # Which column holds what

    def _use(self, number: int, kind: Type) -> _Column:
        self._used.append(column := _Column(number, kind))
        return column

    def _layout_of_item(self) -> Layout:
        item, start = self._item, self._header[0].at
        if self._likeness([cell.text for cell in self._header]) and self._fields:
            assert isinstance(item, types.Record)
            layout = self._layout_of_record(item, "")
            self._report_absent()
            return layout
        if not is_in_one_cell(item) or (isinstance(item, types.Record) and not item.is_vector):
            names = ", ".join(it for it in _names_in(item) if "." not in it)
            message = f"no row names the columns; begin with a header of {item}'s fields: {names}"
            message = message if names else f"a row cannot hold {a(item)}; use a JSON file"
            raise self._source.refusal(start, Code.INCOMPLETE, message)
        if len(self._filled) != len(self._used) + 1:
            message = (
                f"this table has {len(self._filled)} columns, and {len(self._used) + 1} can be "
                f"read into {a(item)}{' and its key' * len(self._used)}; use a record to name them"
            )
            if isinstance(item, types.ListOf) and not self._used:
                message += f", or for cells with no header a grid[{item.item}]"
            raise self._source.refusal(start, Code.AMBIGUOUS, message)
        return self._use(self._filled[-1], item)

    def _layout_of_record(self, record: types.Record, prefix: str) -> list[Layout]:
        optional, layout = optional_fields(record), list[Layout]()
        for field, kind in record.fields.items():
            name = prefix + field
            if numbers := self._numbers.get(folded(name)):
                layout.append(self._use(self._only(numbers, name), kind))
            elif any(folded(each) in self._numbers for each in _names_in(kind, f"{name}.")):
                assert isinstance(kind, types.Record)
                layout.append(self._layout_of_record(kind, f"{name}."))
            else:
                self._absent[name] = field not in optional
                layout.append(None)
        return layout

    def _only(self, numbers: list[int], name: str) -> int:
        """`price` comes before `Price (old)`."""
        exact = [it for it in numbers if self._header[it].text == name]
        whole = [it for it in numbers if folded(self._header[it].text) == folded(name)]
        first, *others = exact or whole or numbers
        if others:
            message = f"columns {first + 1} and {others[0] + 1} are both `{name}`; rename one"
            self._source.error(self._header[others[0]].at, Code.DUPLICATE, message)
        return first

    def _report_absent(self) -> None:
        used = {each.number for each in self._used}
        spare = [self._header[it].text for it in self._filled[:200] if it not in used]
        start = self._header[0].at
        for name, is_needed in self._absent.items():
            hint = did_you_mean(name, spare)
            if is_needed:
                fix = hint or "; add one, or give the field a default"
                self._source.error(start, Code.INCOMPLETE, f"no column is named `{name}`{fix}")
            elif hint:
                message = f"no column is named `{name}`, so every row has its default{hint}"
                self._source.warn(start, Code.UNKNOWN_MEMBER, message)
        if any(self._absent.values()):
            raise GraphError(self._source.problems)

    def _doubt_key(self, key: _Column) -> None:
        """Moving a column changes a map's keys, which nobody who moves one expects."""
        heading = self._header[key.number]
        first_field = next(iter(getattr(self._item, "fields", ())), "")
        likelier = [*_KEY_NAMES, *[folded(first_field)] * bool(first_field)]
        is_field = any(each.number == key.number for each in self._used[1:])
        if not is_field and heading.text:
            likelier = likelier[: len(_KEY_NAMES)]
        other = next((self._numbers[it][0] for it in likelier if it in self._numbers), key.number)
        if other != key.number:
            name = quoted(self._header[other].text)
            message = (
                f"the keys of this map come from the first column, {quoted(heading.text)}; "
                f"if {name} has the keys, move it first"
            )
            self._source.warn(heading.at, Code.AMBIGUOUS, message)

    # The cells

    def _make_readers(self) -> None:
        texts = {each: [row[each.number].text for row in self._rows] for each in self._used}
        numeric = [each for each in texts if each.kind in (types.INT, types.FLOAT)]
        mark = decimal_mark(text for each in numeric for text in texts[each])
        # Semicolons separate the cells where commas are decimal marks, but not only there.
        common = CellReader(self._table.note_file, mark, "" if self._separator == ";" else ".")
        for column, cells in texts.items():
            reader = common
            if column in numeric:
                reader = replace(common, mark=decimal_mark(cells) or mark)
            elif isinstance(column.kind, types.ListOf | types.MapOf):
                joined = "".join(cells)
                separator = next((it for it in LIST_SEPARATORS if it in joined), "")
                reader = replace(common, list_separator=separator)
            self._readers[column] = reader

    def _value(self, row: Row, layout: Layout) -> Any:
        if layout is None:
            return EMPTY
        if isinstance(layout, _Column):
            cell = row[layout.number]
            return self._cell(cell, layout) if cell.text else EMPTY
        parts = [self._value(row, each) for each in layout]
        return EMPTY if all(part is EMPTY for part in parts) else parts

    def _cell(self, cell: Cell, column: _Column) -> Any:
        self._table.at, reader, kind = cell.at, self._readers[column], column.kind
        try:
            is_nested = isinstance(kind, types.ListOf | types.MapOf | types.Record)
            if is_nested and _LOOKS_LIKE_JSON.match(cell.text):
                return DocumentReader(self._table, is_cell=True).read(cell.text, kind)
            return reader.read(cell.text, kind)
        except BadValue as error:
            name = self._header[column.number].text
            where = f"in the column {quoted(name)}" if name else f"in column {column.number + 1}"
            self._source.error(cell.at, Code.BAD_VALUE, f"{where}, {error}")
            return EMPTY


def _names_in(kind: Type, prefix: str = "") -> Iterator[str]:
    """What the columns of a record may be named: `size`, or `size.x` and `size.y`."""
    if isinstance(kind, types.Record) and not isinstance(kind, types.GridOf):
        for field, each in kind.fields.items():
            yield prefix + field
            yield from _names_in(each, f"{prefix}{field}.")
