"""Writes one function's instructions and basic blocks, and its ways of reaching the link table."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from wireplay_graphs.backends.llvm.conventions import RESERVED_LINKS, Link, Stop, in_exchange
from wireplay_graphs.ir.code import Column
from wireplay_graphs.ir.operations import LLVM_TYPES
from wireplay_graphs.types import Kind

STORED: dict[Kind, str] = {**LLVM_TYPES, "bool": "i8", "char": "i32"}
# Metadata: a branch that is seldom taken, and what tells LLVM that no two columns overlap.
METADATA = '!0 = !{!"branch_weights", i32 1, i32 2000}\n!1 = !{!"memory"}\n!2 = !{}\n'
_FIRST_TAG = 3


class Tables:
    """What the functions of one module share."""

    def __init__(self) -> None:
        self.links: list[Link] = []
        self.stops: dict[Stop, int] = {}
        self.exchange_rows = 0
        self._slots: dict[Hashable, int] = {}
        self._tags: dict[Hashable, int] = {}

    def slot(self, key: Hashable, link: Link) -> int:
        if key not in self._slots:
            self._slots[key] = RESERVED_LINKS + len(self.links)
            self.links.append(link)
        return self._slots[key]

    def tag(self, memory: Hashable) -> str:
        return f"!tbaa !{self._tags.setdefault(memory, _FIRST_TAG + 2 * len(self._tags))}"

    def metadata(self) -> str:
        return METADATA + "".join(
            f'!{it} = !{{!{it + 1}, !{it + 1}, i64 0}}\n!{it + 1} = !{{!"m{it}", !1}}\n'
            for it in self._tags.values()
        )


class Writer:
    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.allocations: list[str] = []
        self.lines: list[str] = []
        self.label = "entry"  # of the block that is being written
        self._reached: set[str] = set()
        self._count = 0

    def text(self, heading: str) -> str:
        body = "\n  ".join([*self.allocations, *self.lines])
        return f"{heading} {{\nentry:\n  {body}\n}}\n"

    def name(self, prefix: str = "%v") -> str:
        self._count += 1
        return f"{prefix}{self._count}"

    def value(self, instruction: str) -> str:
        name = self.name()
        self.lines.append(f"{name} = {instruction}")
        return name

    def allocate(self, llvm_type: str) -> str:
        name = self.name()
        self.allocations += (
            f"{name} = alloca {llvm_type}",
            f"store {llvm_type} zeroinitializer, ptr {name}",
        )
        return name

    def go(self, label: str) -> None:
        self._reached.add(label)
        self.lines.append(f"br label %{label}")

    def branch(self, condition: str, yes: str, no: str, is_rare: bool = False) -> None:
        self._reached.update((yes, no))
        self.lines.append(f"br i1 {condition}, label %{yes}, label %{no}{', !prof !0' * is_rare}")

    def place(self, label: str) -> None:
        self.lines.append(f"{label}:")
        self.label = label

    def place_if_reached(self, label: str) -> bool:
        if label in self._reached:
            self.place(label)
        return label in self._reached

    def word(self, slot: int, llvm_type: str = "ptr", is_constant: bool = False) -> str:
        """One of the link table's."""
        at = self.value(f"getelementptr inbounds i64, ptr %link, i64 {slot}")
        note = "!invariant.load !2" if is_constant else self.tables.tag("link")
        return self.value(f"load {llvm_type}, ptr {at}, {note}")

    def cell(self, column: Column, row: str | int) -> str:
        cells = self.word(self.tables.slot(column, column))
        return self.value(f"getelementptr inbounds {STORED[column.kind]}, ptr {cells}, i64 {row}")

    def load(self, column: Column, row: str | int = 0) -> str:
        at, tag = self.cell(column, row), self.tables.tag(column)
        stored = self.value(f"load {STORED[column.kind]}, ptr {at}, {tag}")
        if column.kind == "bool":
            return self.value(f"icmp ne i8 {stored}, 0")
        return self.value(f"zext i32 {stored} to i64") if column.kind == "char" else stored

    def store(self, column: Column, row: str | int, value: str) -> None:
        if column.kind == "bool":
            value = self.value(f"zext i1 {value} to i8")
        elif column.kind == "char":
            value = self.value(f"trunc i64 {value} to i32")
        at, tag = self.cell(column, row), self.tables.tag(column)
        self.lines.append(f"store {STORED[column.kind]} {value}, ptr {at}, {tag}")

    def send(self, kinds: Sequence[Kind], values: Sequence[str]) -> None:
        self.tables.exchange_rows = max(self.tables.exchange_rows, len(kinds))
        for (column, row), value in zip(in_exchange(kinds), values, strict=True):
            self.store(column, row, value)

    def receive(self, kinds: Sequence[Kind]) -> list[str]:
        self.tables.exchange_rows = max(self.tables.exchange_rows, len(kinds))
        return [self.load(column, row) for column, row in in_exchange(kinds)]

    def call(
        self, symbol: str, link: str, arguments: Sequence[tuple[Kind, str]], results: Sequence[Kind]
    ) -> tuple[str, list[str]]:
        """Gives whether it failed, and its results."""
        texts = "".join([f", {LLVM_TYPES[kind]} {value}" for kind, value in arguments])
        whole = outcome_type(results)
        outcome = self.value(f"call {whole} {symbol}(ptr {link}{texts})")
        failed, *values = (
            self.value(f"extractvalue {whole} {outcome}, {at}") for at in range(len(results) + 1)
        )
        return failed, values

    def give(self, kinds: Sequence[Kind], values: Sequence[str], failed: str = "false") -> None:
        whole, outcome = outcome_type(kinds), "zeroinitializer"
        for at, (kind, value) in enumerate(zip(("bool", *kinds), (failed, *values), strict=False)):
            outcome = self.value(f"insertvalue {whole} {outcome}, {LLVM_TYPES[kind]} {value}, {at}")
        self.lines.append(f"ret {whole} {outcome}")


def outcome_type(results: Sequence[Kind]) -> str:
    """Whether a function failed, and then its results."""
    return f"{{{', '.join(['i1', *[LLVM_TYPES[kind] for kind in results]])}}}"


def parameter_list(kinds: Sequence[Kind]) -> str:
    return "ptr %link" + "".join([f", {LLVM_TYPES[it]} %p{at}" for at, it in enumerate(kinds)])
