"""Lowers one checked graph, with every func that it reaches, to a self-contained program."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from wireplay_graphs import types
from wireplay_graphs.checking.roots import STATE_ROOTS
from wireplay_graphs.checking.unit import Event, Root, Unit, Variable
from wireplay_graphs.compiler import calls, entries, expressions, statements, storage
from wireplay_graphs.compiler.context import Context, lanes_of
from wireplay_graphs.compiler.entries import Entry
from wireplay_graphs.compiler.pruning import prune
from wireplay_graphs.compiler.targets import Cells
from wireplay_graphs.ir import boxing, code
from wireplay_graphs.ir.builder import is_harmless
from wireplay_graphs.ir.code import ZERO, Column, Constant, Function, Register, Site
from wireplay_graphs.ir.values import Value, scalar, when
from wireplay_graphs.model import BODY, Kind
from wireplay_graphs.problems import GraphError, Problem
from wireplay_graphs.recursion import deep_recursion
from wireplay_graphs.registry import REQUIRED, Registry, RootKind

# A `node` is lowered again for each action that reads it, so a small file can ask for a lot.
_STEPS_FOR_EACH_NODE = 20
_FREE_STEPS = 50_000


class Observer:
    """Lets a debugger add statements of its own while a graph is lowered."""

    def reached(self, context: Context, node_id: int) -> None:
        """A signal has reached a root or a statement."""

    def evaluated(self, context: Context, node_id: int, value: Value) -> None:
        """An expression node or a call has given its value."""

    def finished(self, program: Program) -> None:
        """The program is complete, and is about to be printed."""


@dataclass
class Program:
    unit: Unit
    functions: list[Function]
    entries: dict[str, Entry] = field(default_factory=dict)
    # Sets the props and vars whose first value is not a constant. It also takes the names
    # of the props that were given.
    initialise: Function | None = None
    # The columns of each prop and var. A constant first value is the columns' default.
    variables: dict[str, tuple[Variable, list[Column]]] = field(default_factory=dict)
    constants: set[str] = field(default_factory=set)  # those with such a value
    # The globals and consts that it needs, in the order to set them in.
    shared: list[tuple[Variable, Function]] = field(default_factory=list)
    # Calls one func. It also takes a map of arguments, and gives the result as a Python value.
    caller: Function | None = None


class Lowering:
    input = staticmethod(expressions.lower_input)
    target = staticmethod(expressions.target_of)
    block = staticmethod(statements.lower_block)

    def __init__(self, unit: Unit, registry: Registry, observer: Observer | None = None) -> None:
        self.registry = registry
        self.observer = observer or Observer()
        self.functions: list[Function] = []
        self._program = Program(unit, self.functions)
        self._built: dict[object, Function] = {}
        self._owed: list[Callable[[], None]] = []
        self._folded: dict[Variable, tuple[Constant, ...] | None] = {}
        self._columns: dict[Variable, list[Column]] = {}
        self._labels: dict[Root, str] = {}
        self._by_trigger: dict[Unit, dict[RootKind | Event, list[Root]]] = {}
        self._steps_left = _FREE_STEPS

    def whole_graph(self) -> Program:
        program, unit = self._program, self._program.unit
        with deep_recursion():
            by_trigger = dict(self.roots_by_trigger(unit))
            if unit.states.choices:
                by_trigger.setdefault(self.registry.roots[entries.START], [])
            for variable in unit.variables:
                if variable.kind in (Kind.PROP, Kind.VAR):
                    program.variables[variable.name] = variable, self.columns(variable)
                elif variable.kind is Kind.GLOBAL:
                    self.columns(variable)
            for trigger, roots in by_trigger.items():
                if trigger not in STATE_ROOTS.values():
                    program.entries[trigger.name] = entries.build_entry(self, unit, trigger, roots)
            program.initialise = self._initialiser()
            return self._finish()

    def one_func(self, root: Root) -> Program:
        with deep_recursion():
            function = self._program.caller = Function(f"call_{root.name}", results=("object",))
            function.waits = "waits" in root.traits
            context = self._context(root, function)
            builder, given = context.builder, context.parameter("arguments", types.ANY).lane
            values = []
            for parameter in root.parameters:
                operands = (given, boxing.external(parameter.name))
                if parameter.default is not REQUIRED:
                    default = boxing.box(calls.default_of(context, parameter))
                    builder.python("{0}.setdefault({1}, {2})", (*operands, default))
                values.append(boxing.from_python(builder, parameter.type, "{0}[{1}]", operands))
            lanes = builder.call(self.function(root), (*code.FIXED, *lanes_of(values)))
            result = (
                boxing.box(Value(builder, root.result, lanes)) if lanes else boxing.external(None)
            )
            builder.block.append(code.Return((result,)))
            return self._finish()

    def one_global(self, variable: Variable) -> Program:
        with deep_recursion():
            self.columns(variable)
            return self._finish()

    def _finish(self) -> Program:
        while self._owed:
            self._owed.pop()()
        self.observer.finished(self._program)
        for function in self.functions:
            prune(function)
        return self._program

    def _context(self, root: Root, function: Function) -> Context:
        self.roots_by_trigger(root.unit)
        self.functions.append(function)
        return Context(self, root, function)

    def count_step(self, site: Site) -> None:
        self._steps_left -= 1
        if self._steps_left < 0:
            message = "`node` expressions are read too many times over; make some of them a `let`"
            raise GraphError([Problem(message, site.file, site.place, site.source_line, site.node)])

    def roots_by_trigger(self, unit: Unit) -> dict[RootKind | Event, list[Root]]:
        if unit not in self._by_trigger:
            by_trigger = self._by_trigger.setdefault(unit, {})
            self._steps_left += _STEPS_FOR_EACH_NODE * len(unit.model.dag)
            seen: Counter[str] = Counter()
            for root in unit.roots:
                label = f"{root.kind.value}_{root.state}_{root.name}".replace("__", "_")
                seen[label] += 1
                self._labels[root] = label if seen[label] == 1 else f"{label}#{seen[label]}"
                if root.trigger is not None:
                    by_trigger.setdefault(root.trigger, []).append(root)
        return self._by_trigger[unit]

    def label(self, root: Root) -> str:
        """A name for a root that edits elsewhere in its file do not change."""
        self.roots_by_trigger(root.unit)
        return self._labels.get(root, root.name)

    def _once(self, key: object, function: Function, build: Callable[[Function], None]) -> Function:
        if key not in self._built:
            self._built[key] = function
            self._owed.append(partial(build, function))
        return self._built[key]

    def function(self, root: Root) -> Function:
        results = tuple([lane.kind for lane in root.result.lanes])
        function = Function(self.label(root), waits="waits" in root.traits, results=results)
        return self._once(root, function, partial(self._build_root, root))

    def transition(self, unit: Unit, state: str) -> Function:
        build = partial(entries.build_transition, self, unit, state)
        return self._once((unit, state), Function(f"goto_{state}"), build)

    def exit_of_state(self, unit: Unit) -> Function:
        return self._once(unit, Function("exit_state"), partial(entries.build_exit, self, unit))

    def _build_root(self, root: Root, function: Function) -> None:
        context = self._context(root, function)
        for written, parameter in zip(
            root.unit.model[root.node].fields, root.parameters, strict=False
        ):
            context.declare(
                root.node, written.name, context.parameter(written.name, parameter.type)
            )
        self.observer.reached(context, root.node)
        context.block(root.node, BODY)
        if root.kind is Kind.ON:
            _refuel(context)

    def _first_value(self, context: Context, variable: Variable) -> Value:
        given = variable.unit.inputs.get(variable.node, {}).get("value")
        context.builder.site = context.site(variable.node)
        context.begin_action()
        return context.value(given) if given else boxing.zero_of(context.builder, variable.type)

    def _declaring(self, variable: Variable) -> Root:
        self.roots_by_trigger(variable.unit)
        return Root(variable.unit, variable.node, variable.name, variable.kind)

    def fold(self, variable: Variable) -> tuple[Constant, ...] | None:
        """A variable's first value, if that is known now."""
        if variable not in self._folded:
            self._folded[variable] = None
            scratch, observer, self.observer = Function(""), self.observer, Observer()
            value = self._first_value(Context(self, self._declaring(variable), scratch), variable)
            self.observer = observer
            lanes = tuple([lane for lane in value.lanes if isinstance(lane, Constant)])
            if len(lanes) == len(value.lanes) and is_harmless(scratch.body):
                self._folded[variable] = lanes
        return self._folded[variable]

    def columns(self, variable: Variable) -> list[Column]:
        if variable in self._columns:
            return self._columns[variable]
        columns = self._columns[variable] = storage.variable_columns(variable)
        if variable.kind in (Kind.GLOBAL, Kind.CONST):
            function = Function(f"set_{variable.name}")
            context = self._context(self._declaring(variable), function)
            Cells(context, variable.type, columns).set(self._first_value(context, variable))
            self._program.shared.append((variable, function))
        elif variable.unit is self._program.unit and (lanes := self.fold(variable)):
            self._program.constants.add(variable.name)
            pairs = zip(columns, lanes, strict=True)
            self._columns[variable] = [replace(column, default=it.value) for column, it in pairs]
        return self._columns[variable]

    def _initialiser(self) -> Function | None:
        variables = [each for each, _ in self._program.variables.values() if not self.fold(each)]
        if not variables:
            return None
        variables.sort(key=lambda variable: variable.kind is Kind.VAR)
        context = self._context(self._declaring(variables[0]), Function("initialise"))
        builder, given = context.builder, context.parameter("given", types.ANY).lane
        # Lists and maps are made first, so that one value's error leaves the rest usable.
        empty_first = [each for each in variables if types.has_containers(each.type)]
        for index, variable in enumerate((*empty_first, *variables)):
            operands = (boxing.external(variable.name), given)
            (is_owed,) = builder.python("{0} not in {1}", operands, ("bool",), droppable=True)
            with when(scalar(builder, is_owed)):
                if index < len(empty_first):
                    value = boxing.zero_of(builder, variable.type)
                else:
                    value = self._first_value(context, variable)
                Cells(context, variable.type, self.columns(variable), context.row.lane).set(value)
        _refuel(context)
        return builder.function


def _refuel(context: Context) -> None:
    if context.spends:
        limit = Register("int", "limit")
        context.builder.function.body[:0] = [
            code.Load(limit, storage.LIMIT, (ZERO,)),
            code.Store(storage.FUEL, (ZERO, limit), None),
        ]
