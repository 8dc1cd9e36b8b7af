"""A graph's roots and statements in file order, which finds a node again after an edit."""

from __future__ import annotations

from collections.abc import Sequence
from difflib import SequenceMatcher

from wireplay_graphs.model import VALUE, Kind, Model, Source
from wireplay_graphs.recursion import deep_recursion

Signature = tuple[object, ...]  # the statement's kind comes first


class Outline:
    """It holds only what can run, so no `loose` block, and does not follow its model's changes."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.statements: list[int] = []
        self.signatures: list[Signature] = []
        self.parts: list[list[int]] = []  # each statement, and then its expressions
        self.root_of: dict[int, int] = {}
        self.in_sight: dict[int, tuple[Source, ...]] = {}  # the locals, the oldest first
        with deep_recursion():
            for declaration in model.declarations:
                for root in (declaration, *model[declaration].members):
                    if model[root].kind in (Kind.ON, Kind.FUNC):
                        fields = tuple([Source(root, it.name) for it in model[root].fields])
                        self._add(root, root, fields)
        self.index_of = {node: index for index, parts in enumerate(self.parts) for node in parts}

    def statement_of(self, node: int) -> int | None:
        return self.statements[self.index_of[node]] if node in self.index_of else None

    def nodes_in(self, other: Outline) -> dict[int, int]:
        """For each node, the one that it is in another version or another parse of the file."""
        found: dict[int, int] = {}
        for ours, theirs in matching(self.signatures, other.signatures).items():
            is_same = self.signatures[ours] == other.signatures[theirs]
            found.update(zip(self.parts[ours][: None if is_same else 1], other.parts[theirs]))  # noqa: B905
        return found

    def _add(self, statement: int, root: int, in_sight: tuple[Source, ...]) -> None:
        model, parts = self.model, [statement]
        signature: list[object] = []
        for part in parts:  # which grows as it goes
            node, sources = model[part], model.sources(part)
            signature += (node.kind, node.name, node.parts)
            for pin in node.pins:
                source = sources.get(pin.key)
                signature.append(source.output if source else pin.literal and pin.literal.spelling)
                if source and source.output == VALUE:
                    parts.append(source.node)
        self.statements.append(statement)
        self.signatures.append((*signature, model[root].name))
        self.parts.append(parts)
        self.root_of[statement], self.in_sight[statement] = root, in_sight
        node, signals = model[statement], model.signals(statement)
        for branch in node.branches:
            names = node.loop_names or [it.name for it in branch.fields]
            inside = (*in_sight, *[Source(statement, name) for name in names])
            for each in model.chain(signals.get(branch.key)):
                if model[each].kind is not Kind.LOOSE:
                    self._add(each, root, inside)
                if model[each].kind in (Kind.LET, Kind.NODE):
                    inside = (*inside, Source(each, model[each].name))


def matching(old: Sequence[Signature], new: Sequence[Signature]) -> dict[int, int]:
    """By index. A statement that was edited in its place is still the same one."""
    if old == new:
        return {index: index for index in range(len(old))}
    found: dict[int, int] = {}
    for _, old_first, old_end, first, end in SequenceMatcher(None, old, new).get_opcodes():
        for index in range(old_first, old_end):
            alike = next((it for it in range(first, end) if new[it][0] == old[index][0]), None)
            if alike is not None:
                found[index], first = alike, alike + 1
    return found
