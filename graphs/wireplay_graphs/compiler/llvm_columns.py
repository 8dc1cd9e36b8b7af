"""A kernel's reads and writes of columns. Writes are held in registers until it commits."""

from __future__ import annotations

from dataclasses import dataclass, field

from wireplay_graphs.compiler.llvm_writer import Bail, Writer
from wireplay_graphs.ir.code import Column, Site
from wireplay_graphs.ir.operations import LLVM_TYPES

_STORED = {"float": "double", "int": "i64", "bool": "i8"}


@dataclass
class Access:
    rows: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)  # those of the rows
    in_loop: bool = False

    @property
    def only_row(self) -> str | None:
        """The one row that it is used at, if that is known from the start."""
        row = next(iter(self.rows))
        return row if len(self.rows) == 1 and row in ("0", "%row", "%object_row") else None


class Columns:
    """`known` is the `accesses` of an earlier printing of the same entry."""

    def __init__(self, out: Writer, known: dict[Column, Access]) -> None:
        self.accesses: dict[Column, Access] = {}
        self.pointers: dict[Column, str] = {}
        self.loop_depth = 0
        self._out = out
        self._held = {column: access for column, access in known.items() if access.written}

    def hold_all(self) -> None:
        for column, access in self._held.items():
            self._hold(column, access)

    def commit_all(self) -> None:
        for column, access in self._held.items():
            self._commit(column, access)

    def _pointer(self, column: Column) -> str:
        if column not in self.pointers:
            number = len(self.pointers)
            self.pointers[column] = name = f"%column{number}"
            self._out.entry.append(f"{name}.at = getelementptr ptr, ptr %addresses, i64 {number}")
            self._out.entry.append(f"{name} = load ptr, ptr {name}.at")
        return self.pointers[column]

    def _cell(self, column: Column, row: str) -> str:
        return self._out.value(
            f"getelementptr {_STORED[column.kind]}, ptr {self._pointer(column)}, i64 {row}"
        )

    def _read(self, column: Column, row: str) -> str:
        stored = self._out.value(f"load {_STORED[column.kind]}, ptr {self._cell(column, row)}")
        return self._out.value(f"icmp ne i8 {stored}, 0") if column.kind == "bool" else stored

    def _held_row(self, held: str) -> str:
        return self._out.value(f"load i64, ptr {held}.row")

    def _note(self, column: Column, row: str) -> Access:
        access = self.accesses.setdefault(column, Access())
        access.rows.add(row)
        access.in_loop |= self.loop_depth > 0
        return access

    def _hold(self, column: Column, access: Access) -> None:
        held, llvm_type = self._pointer(column), LLVM_TYPES[column.kind]
        for part, part_type in (("value", llvm_type), ("row", "i64"), ("dirty", "i1")):
            self._out.allocate(part_type, f"{held}.{part}")
        # Fetching it now spares a loop the question of whether it was written yet.
        eager = access.in_loop and access.only_row
        first = self._read(column, eager) if eager else "zeroinitializer"
        self._out.lines.append(f"store {llvm_type} {first}, ptr {held}.value")
        self._out.lines.append(f"store i64 0, ptr {held}.row")
        self._out.lines.append(f"store i1 {'true' if eager else 'false'}, ptr {held}.dirty")

    def load(self, column: Column, row: str) -> str:
        self._note(column, row)
        if column.steady and row == "0" and column not in self._held:
            self._pointer(column)
            body, self._out.lines = self._out.lines, self._out.entry
            stored = self._read(column, row)
            self._out.lines = body
            return stored
        stored = self._read(column, row)
        if column not in self._held:
            return stored
        held, llvm_type = self.pointers[column], LLVM_TYPES[column.kind]
        is_held = self._out.value(f"load i1, ptr {held}.dirty")
        if not self._held[column].only_row:
            same = self._out.value(f"icmp eq i64 {self._held_row(held)}, {row}")
            is_held = self._out.value(f"and i1 {is_held}, {same}")
        value = self._out.value(f"load {llvm_type}, ptr {held}.value")
        return self._out.value(f"select i1 {is_held}, {llvm_type} {value}, {llvm_type} {stored}")

    def store(self, column: Column, row: str, value: str, site: Site | None) -> None:
        written = self._note(column, row).written
        written.add(row)
        if column not in self._held:
            return
        held = self.pointers[column]
        if not self._held[column].only_row and (len(written) > 1 or self.loop_depth):
            dirty = self._out.value(f"load i1, ptr {held}.dirty")
            other = self._out.value(f"icmp ne i64 {self._held_row(held)}, {row}")
            clash = self._out.value(f"and i1 {dirty}, {other}")
            self._out.bail_if(clash, Bail(site, "it writes the same property of a second object"))
        self._out.lines.append(f"store {LLVM_TYPES[column.kind]} {value}, ptr {held}.value")
        self._out.lines.append(f"store i64 {row}, ptr {held}.row")
        self._out.lines.append(f"store i1 true, ptr {held}.dirty")

    def _commit(self, column: Column, access: Access) -> None:
        held, write, onward = self.pointers[column], self._out.name("write"), self._out.name("on")
        dirty = self._out.value(f"load i1, ptr {held}.dirty")
        self._out.lines += [f"br i1 {dirty}, label %{write}, label %{onward}", f"{write}:"]
        value = self._out.value(f"load {LLVM_TYPES[column.kind]}, ptr {held}.value")
        if column.kind == "bool":
            value = self._out.value(f"zext i1 {value} to i8")
        cell = self._cell(column, access.only_row or self._held_row(held))
        self._out.lines.append(f"store {_STORED[column.kind]} {value}, ptr {cell}")
        self._out.lines += [f"br label %{onward}", f"{onward}:"]
