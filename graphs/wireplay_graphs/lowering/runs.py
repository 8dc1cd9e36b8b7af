"""Lowers the beginning of a run: of a root, of a started func, or of a branch of a `fork`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from wireplay_graphs import types
from wireplay_graphs.checking.unit import Unit
from wireplay_graphs.ir import code
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.code import ZERO, Function, Operand, Register
from wireplay_graphs.ir.hosting import call_host, known, method, provided
from wireplay_graphs.ir.values import Value, constant, load, scalar, store, when
from wireplay_graphs.lowering import storage
from wireplay_graphs.lowering.context import Context
from wireplay_graphs.lowering.locals import SharedLocals
from wireplay_graphs.machine import events, runs, state
from wireplay_graphs.machine.state import Now, Runs
from wireplay_graphs.machine.translating import call_routine

_CURRENT = Now.column("current")


class Origin(NamedTuple):
    """The name of the root or the func that the host began a run with."""

    name: str


class Begun(NamedTuple):
    run: Value
    outer: Value  # the run that was current before
    task: Value
    report: Callable[[Value], object]


def wait(builder: Builder, unit: Any, length: Any, keeps_place: Any = False) -> None:
    """`unit` is one of the alarms' units."""
    nothing = constant(builder, 0)
    store(Now.column("unit"), None, nothing.like(unit))
    store(Now.column("length"), None, nothing.like(length).as_float())
    store(Now.column("keeps_place"), None, nothing.like(keeps_place))
    builder.add(code.Wait(builder.site))


def _reporter(builder: Builder, unit: Unit, row: Operand) -> Callable[[Value], object]:
    """An error is reported as that instance's."""
    instance = known(builder, unit.instance_type.table), scalar(builder, row)
    return lambda error: call_host(
        method("fail_in"), types.NOTHING, provided(builder), error, *instance
    )


def run_through(context: Context, function: Function, operands: tuple[Operand, ...]) -> None:
    """Calls a root that neither waits nor starts anything, and so needs no row among the runs."""
    builder, attempt = context.builder, context.builder.attempt()
    site, builder.site = builder.site, None
    with builder.within(attempt.body):
        builder.call(function, operands)
    error = scalar(builder, attempt.error)
    with builder.within(attempt.handler), when(state.build_is_error(error)):
        _reporter(builder, context.root.unit, code.ROW)(error)
    builder.site = site


def _begun(
    builder: Builder, report: Callable[[Value], object], routine: Any, *arguments: Any
) -> Begun:
    outer = load(builder, _CURRENT)
    site, builder.site = builder.site, None
    run = call_routine(builder, routine, *arguments)
    builder.site = site
    return Begun(run, outer, load(builder, Runs.column("handle"), run), report)


def begin(context: Context, name: str, in_state: bool = False, may_sleep: bool = False) -> Begun:
    builder, sleep = context.builder, runs.MAY_SLEEP if may_sleep else runs.STAYS_AWAKE
    origin = scalar(builder, builder.number(Origin(name)))
    report = _reporter(builder, context.root.unit, code.ROW)
    return _begun(
        builder, report, runs.begin, context.member, origin, in_state, sleep, context.depth
    )


def take_first_step(
    context: Context,
    begun: Begun,
    function: Function,
    operands: tuple[Operand, ...],
    outcome: Sequence[Register] = (),
    site: code.Site | None = None,
) -> None:
    """`outcome` gets whether the function has ended, and then its results."""
    builder, attempt = context.builder, context.builder.attempt()
    outer_site, builder.site = builder.site, site
    with builder.within(attempt.body):
        results = builder.call(function, (*operands, ZERO) if function.waits else operands)
    builder.site = None
    error = scalar(builder, attempt.error)
    with builder.within(attempt.handler):
        call_routine(builder, runs.abandon, begun.run, begun.outer)
        with when(state.build_is_error(error)):
            begun.report(error)
    with builder.within(attempt.otherwise):
        frame = resumer = constant(builder, 0)
        if function.waits:
            frame, results = scalar(builder, results[0]), results[1:]
            resumer = scalar(builder, builder.number(context.lowering.resumer(function)))
        for register, lane in zip(outcome, ((frame == 0).lane, *results), strict=False):
            builder.assign(register, lane)
        call_routine(builder, runs.settle, begun.run, begun.outer, frame, resumer)
    builder.site = outer_site


def start(
    context: Context,
    unit: Unit,
    row: Operand,
    function: Function,
    operands: tuple[Operand, ...],
    depth: Value,
) -> Value:
    """Gives the task. The run belongs to the instance of `unit` at `row`."""
    builder = context.builder
    call_routine(builder, events.enter)
    fuel = load(builder, storage.FUEL)
    store(storage.FUEL, None, load(builder, storage.LIMIT))
    owner = scalar(builder, builder.load(storage.member(unit), row))
    begun = _begun(builder, _reporter(builder, unit, row), runs.begin_started, owner, depth)
    take_first_step(context, begun, function, operands, site=builder.site)
    call_routine(builder, events.leave, fuel)
    return begun.task


def fork(context: Context, node_id: int, outputs: Sequence[str]) -> None:
    builder, shared = context.builder, SharedLocals()
    context.forks.append(shared)
    branches = [_branch(context, builder, node_id, output) for output in outputs]
    context.forks.pop()
    context.builder = builder
    shared.share(builder)
    parent = load(builder, _CURRENT)

    def of_parent(name: str) -> Value:
        return load(builder, Runs.column(name), parent)

    def report(error: Value) -> None:
        host = provided(builder, state.HOST)
        call_host(method("fail"), types.NOTHING, host, error, of_parent("owner"))

    for function in branches:
        with when(~of_parent("has_failed_branch")):
            begun = _begun(builder, report, runs.begin_branch)
            take_first_step(context, begun, function, tuple(function.parameters), site=builder.site)
    with when((of_parent("first_branch") != 0) | of_parent("is_done")):
        wait(builder, runs.BRANCHES, 0)
    shared.take_back(builder)


def _branch(context: Context, outer: Builder, node_id: int, output: str) -> Function:
    function = Function(
        f"{outer.function.name[:40]}_branch", waits=True, title=outer.function.title
    )
    function.is_branch, context.builder = True, Builder(function)
    context.builder.notes = outer.notes
    context.block(node_id, output)
    own = code.registers_set(function.body)
    needed = {**dict.fromkeys(code.FIXED), **code.registers_read(function.body)}
    function.parameters = [register for register in needed if register not in own]
    context.lowering.functions.append(function)
    outer.function.branches.append(function)
    return function
