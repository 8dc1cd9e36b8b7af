"""Conditions and new values: expressions in the graph language that can change nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from wireplay_graphs.backends.python.printer import print_python
from wireplay_graphs.checking.expressions import infer
from wireplay_graphs.checking.fitting import fit
from wireplay_graphs.checking.scope import Scope
from wireplay_graphs.checking.unit import Applied, Input, Root, Unit
from wireplay_graphs.checking.workspace import Workspace
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.failures import Cause, RunFailure
from wireplay_graphs.ir.values import Value
from wireplay_graphs.lowering import converting, storage
from wireplay_graphs.lowering.context import Context
from wireplay_graphs.lowering.program import Lowering, Observer, Program
from wireplay_graphs.model import Kind, Source
from wireplay_graphs.problems import GraphError
from wireplay_graphs.recursion import deep_recursion
from wireplay_graphs.registry import Declaration, Effect
from wireplay_graphs.text.parser import parse_model
from wireplay_graphs.types import ANY, Type
from wireplay_nodes.running.linking import LinkedModule
from wireplay_nodes.running.runtime import Runtime

LONGEST = 1000


class Expression:
    """Checked and compiled as if it stood in a root of `unit`. Raises Refusal.

    Its nodes are added, unwired, to the unit's model, so give it no unit that is being edited.
    """

    def __init__(
        self,
        workspace: Workspace,
        unit: Unit,
        text: str,
        wanted: Type,
        in_sight: Sequence[Source] = (),
    ) -> None:
        with deep_recursion():
            node = _graft(unit, text, in_sight)
            root = Root(unit, node, "expression", Kind.ON)
            given = _check(Scope(workspace, root, infer), wanted)
            lowering = _Lowering(unit, workspace.registry, observer=_Purity())
            program = lowering.expression(root, given, with_values(unit, in_sight))
        self._program, self._module = program, print_python(unit.key, program.functions)
        self._linked: tuple[Runtime, Callable[..., Any]] | None = None

    def value(self, runtime: Runtime, row: int, object_row: int, lanes: Sequence[Any] = ()) -> Any:
        """`lanes` are those of the locals. It raises what a run would fail with."""
        if self._linked is None or self._linked[0] is not runtime:
            for variable, _ in self._program.shared:
                name = storage.variable_columns(variable)[0].name
                if name not in runtime.tables[storage.GLOBALS].columns:
                    raise RunFailure(
                        Cause.MISPLACED,
                        f"`{variable.name}` has no value yet, as no graph has used it",
                    )
            assert self._program.main is not None
            self._linked = runtime, LinkedModule(runtime, self._module)[self._program.main]
        return runtime.enter(self._linked[1], row, object_row, 0, *lanes)


def with_values(unit: Unit, in_sight: Sequence[Source]) -> list[Source]:
    """The locals that hold a value. A `node` is worked out when it is read."""
    return [it for it in in_sight if unit.model[it.node].kind is not Kind.NODE]


def _graft(unit: Unit, text: str, in_sight: Sequence[Source]) -> int:
    """Gives the `let` that holds the expression."""
    if len(text) > LONGEST:
        raise Refusal(f"an expression is at most {LONGEST:,} characters long")
    if not text.strip():
        raise Refusal("this needs a value")
    by_name = {source.output: source for source in in_sight}
    try:
        parsed = parse_model(f"on it({', '.join(by_name)}) {{\nlet the_result = {text}\n}}")
    except GraphError as error:
        raise Refusal(error.problems[0].message) from None
    root = parsed.declarations[0]
    statements = list(parsed.chain(next(iter(parsed.signals(root).values()))))
    if len(parsed.declarations) > 1 or len(statements) > 1:
        raise Refusal("this must be one expression")
    ids = {node: unit.model.add(parsed[node]) for node in parsed.dag if node != root}
    for node, new in ids.items():
        sources = parsed.sources(node)
        for pin in parsed[node].pins:
            if (source := sources.get(pin.key)) is not None:
                is_local, output = source.node == root, source.output
                ours = by_name[output] if is_local else Source(ids[source.node], output)
                unit.model.wire(ours, new, pin.key)
    return ids[statements[0]]


def _check(scope: Scope, wanted: Type) -> Input:
    unit, node = scope.unit, scope.root.node
    known = len(unit.problems)
    given = scope.input(node, unit.model[node].pin("value"))
    fit(scope, given, wanted, "this")
    errors = [it.message for it in unit.problems[known:] if not it.is_warning]
    del unit.problems[known:]
    if errors:
        raise Refusal(errors[0])
    for link in scope.root.links:
        if link.started or link.callee.traits & {"acts", "waits"}:
            raise Refusal(f"`{link.callee.name}` has effects, which would change the run")
    return given


class _Purity(Observer):
    """It also sees inside the funcs that are called."""

    def evaluated(self, context: Context, node_id: int, value: Value) -> None:
        meaning = context.unit.meanings.get(node_id)
        target = meaning.target if isinstance(meaning, Applied) else None
        if isinstance(target, Declaration) and target.effect is Effect.RANDOM:
            raise Refusal(f"`{target.name}` draws a random number, which would change the run")
        if isinstance(target, Declaration) and target.name.startswith("crowd."):
            raise Refusal(f"`{target.name}` may rebuild a crowd's grid, which would change the run")
        if isinstance(target, Root) and target.unit is not context.root.unit:
            assert isinstance(meaning, Applied)
            if meaning.receiver is None and "instance" in target.traits:
                raise Refusal(f"`{target.name}` keeps values for its caller, so it cannot be used")


class _Lowering(Lowering):
    def expression(self, root: Root, given: Input, sources: Sequence[Source]) -> Program:
        function = self._main("expression", ("object",))
        context = self._context(root, function)
        for source in sources:
            context.locals[source] = context.parameter(source.output, root.unit.locals[source])
        context.builder.give(converting.through_python(context.value(given), ANY).lane)
        return self._finish()
