"""Which graphs the watched file and the breakpoints need instrumented."""

from __future__ import annotations

from collections.abc import Iterable

from wireplay.debugging.breakpoints import Breakpoints
from wireplay.debugging.probe import Probe
from wireplay_graphs.checking.unit import Root
from wireplay_graphs.ir import code
from wireplay_graphs.model import Kind
from wireplay_nodes.binding.graph import Graph
from wireplay_nodes.running.instance import member_of
from wireplay_nodes.running.loaded import Loaded


def calls_library(graph: Graph, file: str) -> bool:
    """Whether it calls into a file of nothing but funcs, which has no instances to watch."""
    units = {root.unit for root in _with_callees(graph.unit.roots) if root.unit.key == file}
    return any(all(root.kind is Kind.FUNC for root in unit.roots) for unit in units)


def can_stop(roots: Iterable[Root], breakpoints: Breakpoints, probe: Probe) -> bool:
    """Whether there is a breakpoint in them, or in a func that they call."""
    files, reached = {it.file for it in breakpoints.all}, _with_callees(roots)
    for unit in {root.unit for root in reached if root.unit.key in files}:
        outline = probe.outline(unit)
        placed = breakpoints.on(unit.key, outline).items()
        stopping = {outline.root_of[node] for node, it in placed if it.is_enabled}
        if any(root.unit is unit and root.node in stopping for root in reached):
            return True
    return False


def would_miss_a_breakpoint(loaded: Loaded, breakpoints: Breakpoints, probe: Probe) -> bool:
    """A run that was waiting when its graph was instrumented finishes on the plain code."""
    waiting = (it for it in _with_callees(loaded.graph.unit.roots) if "waits" in it.traits)
    if not can_stop(waiting, breakpoints, probe):
        return False
    scheduler = loaded.runtime.scheduler
    runs = (run for each in loaded.everyone for run in scheduler.runs_of(member_of(each)))
    functions = {function for run in runs for function, _ in scheduler.calls_of(run)}
    return any(code.HERE not in code.registers_set(each.body) for each in functions)


def _with_callees(roots: Iterable[Root]) -> list[Root]:
    """A compiled graph has its own copy of each func that it calls."""
    reached = list(roots)
    seen = set(reached)
    for root in reached:  # which grows as it goes
        fresh = dict.fromkeys(link.callee for link in root.links if link.callee not in seen)
        reached += fresh
        seen.update(fresh)
    return reached
