"""What a root does through the funcs that it calls, and the rules that depend on that."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import networkx as nx

from wireplay_graphs.checking.calls import action_in_expression
from wireplay_graphs.checking.unit import Applied, Link, Root, Unit
from wireplay_graphs.model import THEN, Kind
from wireplay_graphs.problems import Code
from wireplay_graphs.registry import Declaration, Effect, RootKind

# Which calls pass each trait on to the caller.
_PASSED_ON: dict[str, Callable[[Link], bool]] = {
    "acts": lambda link: True,
    "waits": lambda link: not link.started,
    "starts": lambda link: True,
    "gotos": lambda link: not link.started,
    "instance": lambda link: not link.on_instance,
    "state": lambda link: not link.on_instance,
    "shades": lambda link: True,
}
_EVERYWHERE = "source"


def spread_traits(units: list[Unit], has_callers: bool = False) -> None:
    """`has_callers` if older files may call these, and so owe traits to their former versions."""
    fresh = [root for unit in units for root in (*unit.roots, *unit.initialisers)]
    for root in fresh:
        root.own_traits = frozenset(root.traits)
    roots = with_callees(fresh) if has_callers else fresh
    for trait, passes_on in _PASSED_ON.items():
        calls = [(link.callee, root) for root in roots for link in root.links if passes_on(link)]
        sources = [
            (_EVERYWHERE, callee)
            for callee, _ in calls
            if trait in (callee.own_traits if has_callers else callee.traits)
        ]
        if sources:
            callers: nx.DiGraph[Root | str] = nx.DiGraph([*calls, *sources])
            reached = nx.descendants(callers, _EVERYWHERE)
            for root in filter(reached.__contains__, fresh):
                root.traits.add(trait)


def with_callees(roots: list[Root]) -> list[Root]:
    found, seen = list(roots), set(roots)
    for root in found:  # which grows as it goes
        callees = dict.fromkeys(link.callee for link in root.links if link.callee not in seen)
        found += callees
        seen.update(callees)
    return found


def check_traits(unit: Unit) -> None:
    for root in (*unit.roots, *unit.initialisers):
        for link in root.links:
            _check_link(unit, link)
        if "waits" in root.traits and isinstance(root.trigger, RootKind):
            _check_waits(root, root.trigger)
    if any(it.is_per_pixel or "shades" in it.traits for it in (*unit.roots, *unit.initialisers)):
        from wireplay_graphs.checking.pixels import check_pixels

        check_pixels(unit)


def _check_link(unit: Unit, link: Link) -> None:
    callee = link.callee
    if link.in_expression and not link.started and callee.traits & {"acts", "waits"}:
        unit.report(link.node, Code.MISPLACED, action_in_expression(callee.name))
    if link.on_instance and not link.started and "gotos" in callee.traits:
        message = f"a `goto` in `{callee.name}` ends this run too; `start` it to carry on"
        unit.report(link.node, Code.ENDS_THE_RUN, message, warning=True)
    if callee.unit is unit or link.on_instance or "state" not in callee.traits:
        return
    if any(other.kind is Kind.ON for other in callee.unit.roots):
        kind = callee.unit.instance_type
        fix = f"call it on one, as in `other.get({kind}).{callee.name}(...)`"
        unit.report(
            link.node,
            Code.NEEDS_INSTANCE,
            f"`{callee.name}` uses the variables of one {kind}; {fix}",
        )


def _check_waits(root: Root, kind: RootKind) -> None:
    if kind.can_wait and not kind.per_frame:
        return
    unit = root.unit
    first = next(iter(unit.model.signals(root.node).values()), None)
    has_worked = False
    for statement in unit.model.chain(first):
        wait = next(waits_in(unit, statement), None)
        if wait is None:
            idle = (Kind.LET, Kind.NODE, Kind.LOOSE, Kind.IF, Kind.RETURN, Kind.GOTO)
            has_worked |= any(unit.model[it].kind not in idle for it in _inside(unit, statement))
        elif not kind.can_wait:
            unit.report(
                wait, Code.CANNOT_WAIT, f"`on {kind.name}` cannot wait; move this to another root"
            )
        elif kind.per_frame and has_worked:
            message = (
                f"while this waits, `on {kind.name}` is not started again, so the work above it "
                "stalls; move the wait to a root of its own, or to a func that you `start`"
            )
            unit.report(wait, Code.STALLS, message, warning=True)
            return


def _inside(unit: Unit, statement: int) -> Iterator[int]:
    """A statement, and those in its blocks that can run."""
    model, stack = unit.model, [statement]
    while stack:
        yield (node_id := stack.pop())
        if model[node_id].branches and model[node_id].kind is not Kind.LOOSE:
            blocks = [first for output, first in model.signals(node_id).items() if output != THEN]
            stack += reversed([each for first in blocks for each in model.chain(first)])


def block_waits(unit: Unit, owner: int, output: str) -> bool:
    return any(any(waits_in(unit, statement)) for statement in unit.block(owner, output))


def waits_in(unit: Unit, statement: int) -> Iterator[int]:
    """The calls that may wait, in a statement and its blocks."""
    for node_id in _inside(unit, statement):
        right_sides = [each.expression for each in unit.inputs.get(node_id, {}).values()]
        for call in (*right_sides, node_id):
            meaning = unit.meanings.get(call or 0)
            if call and isinstance(meaning, Applied) and unit.model[call].kind is Kind.CALL:
                target = meaning.target
                if (isinstance(target, Root) and "waits" in target.traits) or (
                    isinstance(target, Declaration) and target.effect is Effect.WAITS
                ):
                    yield call
