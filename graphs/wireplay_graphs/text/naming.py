"""Keeps printed names true to the wires.

An edited graph may wire a pin to a local that another one hides, or read a prop where a local of
the same name is in sight. As text, that would mean something else, so the local gets a new name.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from wireplay_graphs.model import Model, Source


class Naming:
    """Follows the printer through a model. If it `renamed` anything, the printer starts again."""

    def __init__(self, model: Model) -> None:
        self.renamed: dict[Source, str] = {}
        self._model = model
        self._visible: dict[str, list[Source]] = {}
        self._declared: list[Source] = []
        self._in_loose = False
        self._live_locals: dict[str, list[Source]] = {}
        self._loose_locals: dict[str, list[Source]] = {}
        self._out_of_sight: dict[tuple[str, Source | None], None] = {}
        self._taken: set[str] = set()
        self._last_suffix: dict[str, int] = {}

    def shown(self, node_id: int, name: str) -> str:
        return self.renamed.get(Source(node_id, name), name)

    @contextmanager
    def block(self, *, is_loose: bool) -> Iterator[None]:
        count, was_loose = len(self._declared), self._in_loose
        self._in_loose |= is_loose
        yield
        self._in_loose = was_loose
        while len(self._declared) > count:
            local = self._declared.pop()
            if (visible := self._visible[local.output]) and visible[-1] == local:
                visible.pop()

    @contextmanager
    def inside(self, node_id: int, names: Iterable[str]) -> Iterator[None]:
        """A part of an expression that has locals of its own."""
        with self.block(is_loose=False):
            for name in names:
                self.declare(node_id, name)
            yield

    def loop_heading(self, node_id: int) -> str:
        names = (self.shown(node_id, name) for name in self._model[node_id].loop_names)
        return f"for {', '.join(names)} in "

    def declare(self, node_id: int, name: str) -> None:
        local = Source(node_id, name)
        self._visible.setdefault(name, []).append(local)
        self._declared.append(local)
        in_root = self._loose_locals if self._in_loose else self._live_locals
        in_root.setdefault(name, []).append(local)

    def read(self, name: str, local: Source | None) -> str:
        """How to write `local`, or with none, a name that is not a local."""
        if local in self.renamed:
            return self.renamed[local]
        visible = self._visible.get(name, [])
        while visible and visible[-1] != local:
            self._rename(visible.pop())
        if not visible and self._in_loose:
            self._out_of_sight[name, local] = None
        return name

    def end_root(self) -> None:
        """A loose statement reads the first local of a name, so that must be the right one."""
        for name, local in self._out_of_sight:
            live = self._live_locals.get(name, [])
            if local is None:
                for other in live:
                    self._rename(other)
            elif (namesakes := live or self._loose_locals.get(name)) and namesakes[0] != local:
                self._rename(local)
        self._live_locals, self._loose_locals, self._out_of_sight = {}, {}, {}

    def _rename(self, local: Source) -> None:
        if not self._taken:
            for node in map(self._model.__getitem__, self._model.dag):
                fields = node.fields + [each for branch in node.branches for each in branch.fields]
                self._taken.update([node.name, node.alias], (field.name for field in fields))
        while local not in self.renamed:
            suffix = self._last_suffix[local.output] = self._last_suffix.get(local.output, 1) + 1
            if (name := f"{local.output}_{suffix}") not in self._taken:
                self.renamed[local] = name
