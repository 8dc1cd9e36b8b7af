"""Lowers one checked graph, with every func that it reaches, to a self-contained program."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from wireplay_graphs import types
from wireplay_graphs.checking.roots import STATE_ROOTS
from wireplay_graphs.checking.showing import shown_expressions, turns_markup_on
from wireplay_graphs.checking.unit import Event, Root, Unit, Variable
from wireplay_graphs.ir import code, steps
from wireplay_graphs.ir.builder import Builder, is_harmless
from wireplay_graphs.ir.code import ZERO, Column, Constant, Function, Register, Site
from wireplay_graphs.ir.pruning import prune
from wireplay_graphs.ir.values import Mutable, Value, lanes_of, when
from wireplay_graphs.lowering import (
    calls,
    converting,
    entries,
    events,
    expressions,
    resuming,
    runs,
    statements,
    storage,
)
from wireplay_graphs.lowering.budget import FREE_STEPS, STEPS_FOR_EACH_NODE
from wireplay_graphs.lowering.context import Context
from wireplay_graphs.lowering.entries import Entry
from wireplay_graphs.lowering.targets import Cells
from wireplay_graphs.model import BODY, Kind
from wireplay_graphs.problems import Code, GraphError, Problem
from wireplay_graphs.recursion import deep_recursion
from wireplay_graphs.registry import REQUIRED, Markup, Parameter, Registry, RootKind


class Observer:
    """Lets a debugger add statements of its own while a graph is lowered."""

    needs_python = False  # whether those only work on the Python tier

    def reached(self, context: Context, node_id: int) -> None:
        """A signal has reached a root or a statement."""

    def evaluated(self, context: Context, node_id: int, value: Value) -> None:
        """An expression node or a call has given its value."""

    def finished(self, program: Program) -> None:
        """The program is complete, and is about to be printed."""


@dataclass(eq=False)
class Program:
    unit: Unit
    functions: list[Function]
    entries: dict[str, Entry] = field(default_factory=dict)
    # Sets the props and vars whose first value is not a constant. It also takes, for each
    # of `initialised`, whether that was given.
    initialise: Function | None = None
    initialised: list[str] = field(default_factory=list)
    # The columns of each prop and var. A constant first value is the columns' default.
    variables: dict[str, tuple[Variable, list[Column]]] = field(default_factory=dict)
    constants: set[str] = field(default_factory=set)  # those with such a value
    # The globals and consts that it needs, in the order to set them in.
    shared: list[tuple[Variable, Function]] = field(default_factory=list)
    roots: dict[Root, Function] = field(default_factory=dict)  # and the funcs that it reaches
    labels: dict[Root, str] = field(default_factory=dict)  # see `Lowering.label`
    memories: dict[str, tuple[Root, int]] = field(default_factory=dict)  # the nodes that have one
    resumers: dict[Function, Function] = field(default_factory=dict)  # of those that begin runs
    transitions: dict[str, Function] = field(default_factory=dict)  # what `goto` calls, by state
    # The one function of a program that is not a whole graph.
    main: Function | None = None

    @property
    def has_members(self) -> bool:
        """Whether its instances wait, start funcs or hear events."""
        roots = self.unit.roots
        return any(it.traits & {"waits", "starts"} or isinstance(it.trigger, Event) for it in roots)


class Lowering:
    input = staticmethod(expressions.lower_input)
    target = staticmethod(expressions.target_of)
    block = staticmethod(statements.lower_block)

    def __init__(self, unit: Unit, registry: Registry, observer: Observer | None = None) -> None:
        self.registry = registry
        self.observer = observer or Observer()
        self.functions: list[Function] = []
        self.pure: set[Function] = set()  # the funcs that change nothing
        self._program = Program(unit, self.functions)
        self._resumers, self._labels = self._program.resumers, self._program.labels
        self.memories = self._program.memories
        self._built: dict[object, Function] = {}
        self._owed: list[Callable[[], None]] = []
        self._folded: dict[Variable, tuple[Constant, ...] | None] = {}
        self._columns: dict[Variable, list[Column]] = {}
        self._by_trigger: dict[Unit, dict[RootKind | Event, list[Root]]] = {}
        self._showing: dict[Unit, tuple[set[Hashable], bool]] = {}
        self._steps_left = FREE_STEPS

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
            for variable in unit.shaded:  # drawing only reads, so they must be there by then
                if variable.kind is not Kind.CONST or not self.fold(variable):
                    self.columns(variable)
            for trigger, roots in by_trigger.items():
                if trigger not in STATE_ROOTS.values() and not (roots and roots[0].is_per_pixel):
                    program.entries[trigger.name] = entries.build_entry(self, unit, trigger, roots)
            program.initialise = self._initialiser()
            return self._finish()

    def one_func(self, root: Root) -> Program:
        """Takes whether each parameter is given, and its lanes. Gives whether it ended, and how."""
        with deep_recursion():
            callee = self.function(root)
            function = self._main(f"call_{root.name}", ("bool", *callee.results))
            function.title = callee.title
            context = self._context(root, function)
            builder, values = context.builder, []
            for parameter in root.parameters:
                is_given = context.parameter("is_given", types.BOOL)
                value = Mutable(context.parameter(parameter.name, parameter.type))
                if parameter.default is not REQUIRED:
                    with when(~is_given):
                        value.set(calls.default_of(context, parameter))
                values.append(value.get())
            begun = runs.begin(context, root.name)
            outcome = [builder.variable(code.zero(kind)) for kind in function.results]
            runs.take_first_step(context, begun, callee, (*code.FIXED, *lanes_of(values)), outcome)
            builder.give(*[builder.read(each) for each in outcome])
            return self._finish()

    def defaults(self, node_id: int, parameters: Sequence[Parameter]) -> Program:
        """Gives the lanes of each one's default."""
        with deep_recursion():
            kinds = tuple([lane.kind for each in parameters for lane in each.type.lanes])
            root = Root(self._program.unit, node_id, "defaults", Kind.FUNC)
            context = self._context(root, self._main("defaults", kinds))
            context.builder.give(*lanes_of([calls.default_of(context, it) for it in parameters]))
            return self._finish()

    def one_event(self, event: Event, receiver: types.Type | None) -> Program:
        """Emits it, given the receiver if there is one, and then its values."""
        with deep_recursion():
            root = Root(event.unit, event.node, event.name, Kind.EVENT)
            context = self._context(root, self._main(f"call_emit_{event.name}", ()))
            to = context.parameter("to", receiver) if receiver else None
            values = [context.parameter(each.name, each.type) for each in event.parameters]
            context.builder.site = None
            events.emit(self, event, values, to, context.depth)
            return self._finish()

    def _main(self, name: str, results: tuple[types.Kind, ...]) -> Function:
        self._program.main = Function(name, results=results, is_exported=True)
        return self._program.main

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
            if function.waits:
                resuming.make_resumable(function)
            elif steps.is_too_deep(function.body):
                steps.flatten(function)
        for function, resumer in self._resumers.items():
            resuming.build_resumer(resumer, function)
            self.functions.append(resumer)
        return self._program

    def _context(self, root: Root, function: Function) -> Context:
        self.roots_by_trigger(root.unit)
        self.functions.append(function)
        return Context(self, root, function)

    def count_step(self, site: Site) -> None:
        self._steps_left -= 1
        if self._steps_left < 0:
            message = "`node` expressions are read too many times over; make some of them a `let`"
            raise GraphError(
                [
                    Problem(
                        message, site.file, site.place, site.source_line, site.node, code=Code.LIMIT
                    )
                ]
            )

    def roots_by_trigger(self, unit: Unit) -> dict[RootKind | Event, list[Root]]:
        if unit not in self._by_trigger:
            by_trigger = self._by_trigger.setdefault(unit, {})
            self._steps_left += STEPS_FOR_EACH_NODE * len(unit.model.dag)
            seen: Counter[str] = Counter()
            for root in unit.roots:
                label = f"{root.kind.value}_{root.state}_{root.name}".replace("__", "_")
                seen[label] += 1
                self._labels[root] = label if seen[label] == 1 else f"{label}#{seen[label]}"
                if root.trigger is not None:
                    by_trigger.setdefault(root.trigger, []).append(root)
        return self._by_trigger[unit]

    def showing(self, unit: Unit, markup: Markup) -> tuple[set[Hashable], bool]:
        """The expressions of a file that may be shown, and whether it turns markup on."""
        if unit not in self._showing:
            self._showing[unit] = shown_expressions(unit, markup), turns_markup_on(unit, markup)
        return self._showing[unit]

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
        function.is_root, function.title = root.kind is Kind.ON, f"{root.kind.value} {root.name}"
        function.is_func = root.kind is Kind.FUNC
        function = self._program.roots[root] = self._once(
            root, function, partial(self._build_root, root)
        )
        if not root.traits & {"acts", "waits"}:
            self.pure.add(function)
        return function

    def resumer(self, function: Function) -> Function:
        """What goes on with a run whose outermost call is of `function`, given its frame."""
        resumer = Function(f"resume_{function.name}", is_exported=True, resumes=True)
        resumer.title = function.title
        return self._resumers.setdefault(function, resumer)

    def helper(self, key: object, name: str, build: Callable[[Builder], None]) -> Function:
        """A function that belongs to no node, made once for each key."""
        if key not in self._built:
            self._built[key] = function = Function(name)
            self.functions.append(function)
            build(Builder(function))
        return self._built[key]

    def transition(self, unit: Unit, state: str) -> Function:
        build = partial(entries.build_transition, self, unit, state)
        function = self._once((unit, state), Function(f"goto_{state}"), build)
        if unit is self._program.unit:
            self._program.transitions[state] = function
        return function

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
        return context.value(given) if given else converting.zero_of(context.builder, variable.type)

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
            Cells(context.builder, variable.type, columns).set(self._first_value(context, variable))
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
        builder = context.builder
        builder.function.is_exported, builder.function.title = True, "first values"
        self._program.initialised = [variable.name for variable in variables]
        is_given = {each: context.parameter("is_given", types.BOOL) for each in variables}
        # Lists and maps are made first, so that one value's error leaves the rest usable.
        empty_first = [each for each in variables if types.has_containers(each.type)]
        for index, variable in enumerate((*empty_first, *variables)):
            with when(~is_given[variable]):
                if index < len(empty_first):
                    value = converting.zero_of(builder, variable.type)
                else:
                    value = self._first_value(context, variable)
                Cells(context.builder, variable.type, self.columns(variable), context.row.lane).set(
                    value
                )
        _refuel(context)
        return builder.function


def _refuel(context: Context) -> None:
    if context.spends:
        limit = Register("int", "limit")
        context.builder.function.body[:0] = [
            code.Load(limit, storage.LIMIT, (ZERO,)),
            code.Store(storage.FUEL, (ZERO, limit), None),
        ]
