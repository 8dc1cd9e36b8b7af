"""Hands a long job that began in Python to machine code, in the middle of its loop."""

from __future__ import annotations

import sys
from collections import Counter
from types import FrameType
from typing import TYPE_CHECKING, Any, NamedTuple

from wireplay_graphs.backends.python.printer import SITES
from wireplay_graphs.ir import code
from wireplay_graphs.ir.regions import Region
from wireplay_nodes.running.compiled import Compiled
from wireplay_nodes.running.functions import Export

if TYPE_CHECKING:
    from wireplay_nodes.running.runtime import Runtime

# These three count loop turns and calls.
PATIENCE = 20_000  # before a run first asks for machine code
_BETWEEN_ASKING = 2000  # before it asks again
_BRIEF = 100  # a loop shorter than this was not worth handing over
_MOST_BRIEF_IN_A_ROW = 8


class Taken(NamedTuple):
    has_returned: bool
    result: Any
    changes: tuple[Any, ...]


class TakingOver:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._now = runtime, runtime.machine.now
        self._owners: dict[Region, Compiled] = {}
        self._exports: dict[Region, Export] = {}
        self._brief = 0

    def take_over(self, region: Region) -> Taken | None:
        """Called by the region's own Python frame. None means that Python is to go on."""
        if (export := self._export(region)) is None:
            return None
        frame, now = sys._getframe(1), self._now
        names, fuel = self._owners[region].python.names.registers, now.fuel[0]
        parameters, count = export.function.parameters, len(region.function.outputs)
        zeros = ((names.get(it, ""), code.zero(it.kind).value) for it in parameters)
        core = self._runtime.functions.core
        assert core is not None
        # Sent first, so that no reference to them is left here.
        ints = core.send(export.function, [frame.f_locals.get(name, zero) for name, zero in zeros])
        with self._runtime.heap.lending(_references(frame)):
            core.run(export.number, *ints)
            has_returned, *rest = core.receive(export.function)
        self._brief = self._brief + 1 if fuel - now.fuel[0] < _BRIEF else 0
        if self._brief > _MOST_BRIEF_IN_A_ROW:
            self._brief, now.patience[0] = 0, now.fuel[0] - _BETWEEN_ASKING
        result = rest[0] if count == 1 else tuple(rest[:count])
        return Taken(has_returned, result, tuple(rest[count:]))

    def forget(self, compiled: Compiled) -> None:
        for region in compiled.python.regions:
            self._owners.pop(region, None)
            if export := self._exports.pop(region, None):
                self._runtime.functions.release([export.function])

    def _export(self, region: Region) -> Export | None:
        tiers, now = self._runtime.tiers, self._now
        if region not in self._owners:
            self._owners |= {it: each for each in tiers.linked for it in each.python.regions}
        compiled = self._owners.get(region)
        if compiled is None or not tiers.may_be_native(compiled) or compiled.regions.why_not:
            now.patience[0] = -1
            return None
        if (module := compiled.regions.module) is None:
            compiled.outlines  # noqa: B018 (made here, so that only one thread makes them)
            compiled.regions.order(is_urgent=True)
            now.patience[0] = now.fuel[0] - _BETWEEN_ASKING
            return None
        if region not in self._exports:
            functions, entrances = self._runtime.functions, tiers.entrances_of(module)
            for each, function in compiled.outlines.items():
                entrance = entrances[function]
                export = functions.export(function, compiled.program.unit.model.file, entrance.call)
                self._exports[each], export.native = export, entrance
                functions.publish(export)
        return self._exports[region]


def _references(frame: FrameType | None) -> Counter[int]:
    """How often the frames of generated code refer to each list and dict, by its identity."""
    counts: Counter[int] = Counter()
    while frame is not None:
        if SITES in frame.f_globals:
            names = frame.f_locals
            for value in names.values():
                if type(value) in (list, dict):
                    # Before Python 3.13, reading a frame's locals leaves a copy of them on it.
                    counts[id(value)] += 2 if type(names) is dict else 1
        frame = frame.f_back
    return counts
