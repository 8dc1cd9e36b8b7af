"""Breakpoints, which stay on their statements while a file is edited."""

from __future__ import annotations

from dataclasses import dataclass

from wireplay.debugging.outline import Outline, Signature, matching
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.model import Kind


@dataclass(eq=False)
class Breakpoint:
    """It is on statement `index` of the version of its file that has these `signatures`."""

    file: str
    signatures: list[Signature]
    index: int
    condition: str = ""
    is_enabled: bool = True

    def statement_in(self, outline: Outline) -> int | None:
        index = matching(self.signatures, outline.signatures).get(self.index)
        return None if index is None else outline.statements[index]


class Breakpoints:
    """Call `changed` after editing one."""

    def __init__(self) -> None:
        self.all: list[Breakpoint] = []
        self.revision = 0

    def changed(self) -> None:
        self.revision += 1

    def on(self, file: str, outline: Outline) -> dict[int, Breakpoint]:
        """By statement. One whose statement is not in this version is left out."""
        found: dict[int, Breakpoint] = {}
        matches: dict[int, dict[int, int]] = {}
        for each in self.all:
            if each.file == file:
                if id(each.signatures) not in matches:
                    matches[id(each.signatures)] = matching(each.signatures, outline.signatures)
                if (index := matches[id(each.signatures)].get(each.index)) is not None:
                    found[outline.statements[index]] = each
        return found

    def follow(self, file: str, outline: Outline) -> None:
        """Moves them on to the latest version, as one edit is easier to see through than many."""
        for statement, each in self.on(file, outline).items():
            each.signatures, each.index = outline.signatures, outline.index_of[statement]

    def toggle(self, file: str, outline: Outline, node: int) -> Breakpoint | None:
        """On the statement that a node is part of. Gives the new one. Raises Refusal."""
        statement, model = outline.statement_of(node), outline.model
        if statement is None:
            raise Refusal("No signal reaches this node, so a breakpoint on it would never stop.")
        if present := self.on(file, outline).get(statement):
            self.remove(present)
            return None
        root = model[outline.root_of[statement]]
        if model[statement].kind is Kind.NODE:
            raise Refusal("A `node` is worked out where it is read; put the breakpoint there.")
        if (root.kind, root.name) == (Kind.ON, "render"):
            raise Refusal("The game cannot stop while it is being drawn, in `on render`.")
        self.all.append(Breakpoint(file, outline.signatures, outline.index_of[statement]))
        self.changed()
        return self.all[-1]

    def remove(self, breakpoint: Breakpoint) -> None:
        self.all.remove(breakpoint)
        self.changed()
