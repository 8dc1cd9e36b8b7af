"""Writes a kernel's instructions and basic blocks, and notes where it bails out."""

from __future__ import annotations

from dataclasses import dataclass

from wireplay_graphs.ir.code import Site


@dataclass(frozen=True, slots=True)
class Bail:
    site: Site | None
    reason: str
    is_error: bool = False

    def __str__(self) -> str:
        return f"line {self.site.place.line}: {self.reason}" if self.site else self.reason


class Writer:
    """`entry` runs once for a stretch of slots, and `lines` once for each slot."""

    def __init__(self) -> None:
        self.entry: list[str] = []
        self.lines: list[str] = []
        self.bails: dict[Bail, int] = {}
        self._reached: set[str] = set()
        self._count = 0

    def name(self, prefix: str = "%v") -> str:
        self._count += 1
        return f"{prefix}{self._count}"

    def value(self, instruction: str) -> str:
        name = self.name()
        self.lines.append(f"{name} = {instruction}")
        return name

    def allocate(self, llvm_type: str, name: str = "") -> str:
        name = name or self.name()
        self.entry.append(f"{name} = alloca {llvm_type}")
        return name

    def go(self, label: str) -> None:
        self._reached.add(label)
        self.lines.append(f"br label %{label}")

    def begin(self, label: str) -> bool:
        """Starts a basic block, if anything leads to it."""
        if label in self._reached:
            self.lines.append(f"{label}:")
        return label in self._reached

    def _bail_label(self, bail: Bail) -> str:
        return f"bail{self.bails.setdefault(bail, len(self.bails))}"

    def bail_if(self, condition: str, bail: Bail) -> None:
        onward = self.name("on")
        self.lines.append(
            f"br i1 {condition}, label %{self._bail_label(bail)}, label %{onward}, !prof !0"
        )
        self.lines.append(f"{onward}:")

    def bail(self, site: Site | None, reason: str) -> bool:
        self.go(self._bail_label(Bail(site, f"`{site.label}` {reason}" if site else reason)))
        return False
