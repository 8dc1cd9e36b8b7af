"""The places where a program's runs wait, under names that outlive a patch."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from wireplay_graphs.checking.unit import Root
from wireplay_graphs.ir import code
from wireplay_graphs.ir.code import Column, Function, Register
from wireplay_graphs.lowering.kept import types_of_kept
from wireplay_graphs.lowering.program import Program
from wireplay_graphs.text.fingerprints import fingerprint
from wireplay_graphs.types import Type


class KeptValue(NamedTuple):
    column: Column  # of the frames
    type: Type


class Wait(NamedTuple):
    function: Function
    step: int
    callee: Function | None
    values: dict[str, KeptValue]
    types: dict[Register, Type]


class WaitingRoot:
    """A root or a func that waits. `waits` has those of its forks' branches too."""

    def __init__(self, root: Root, label: str, function: Function) -> None:
        self.root, self.label, self.function = root, label, function

    def __str__(self) -> str:
        state = f" in state {self.root.state}" if self.root.state else ""
        return f"`{self.function.title}`{state} of {self.root.unit.model.file}"

    @cached_property
    def digest(self) -> str:
        return fingerprint(self.root.unit.model, self.root.node).digest

    @cached_property
    def waits(self) -> dict[str, Wait]:
        """By the number of the node, and which of that node's waits it is."""
        numbers = fingerprint(self.root.unit.model, self.root.node).numbers
        seen: Counter[int] = Counter()
        found, functions = {}, list(with_branches(self.function))
        types = {it: kind for each in functions for it, kind in types_of_kept(each).items()}
        for function in functions:
            for step, pause in function.pauses.items():
                number = numbers.get(pause.site.node, 0) if pause.site else 0
                seen[number] += 1
                values = _named(pause, types)
                found[f"{number}.{seen[number]}"] = Wait(
                    function, step, pause.callee, values, types
                )
        return found

    @cached_property
    def name_of_wait(self) -> dict[tuple[Function, int], str]:
        return {(wait.function, wait.step): name for name, wait in self.waits.items()}


def with_branches(function: Function) -> Iterator[Function]:
    yield function
    for branch in function.branches:
        yield from with_branches(branch)


def _named(pause: code.Pause, types: dict[Register, Type]) -> dict[str, KeptValue]:
    seen: Counter[str] = Counter()
    values = {}
    for register, column in pause.kept:
        if register is not code.HERE:
            seen[name := f"{register.hint}:{register.kind}"] += 1
            values[f"{name}:{seen[name]}"] = KeptValue(column, types[register])
    return values


def waiting_roots(program: Program) -> list[WaitingRoot]:
    return [
        WaitingRoot(root, program.labels.get(root, root.name), function)
        for root, function in program.roots.items()
        if function.waits
    ]
