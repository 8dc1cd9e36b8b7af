"""Matching a call's arguments to parameters, and picking among overloads."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from wireplay_graphs import types
from wireplay_graphs.checking import places
from wireplay_graphs.checking.fitting import a, cost, fit, plain_cost
from wireplay_graphs.checking.scope import Scope
from wireplay_graphs.checking.unit import Applied, Event, Input, Link, Root, Unit, UserRecord
from wireplay_graphs.model import Kind, Node
from wireplay_graphs.problems import Code, Place
from wireplay_graphs.registry import REQUIRED, Declaration, Effect, Parameter, Passing
from wireplay_graphs.types import UNKNOWN, Type

Callee = Declaration | Root | UserRecord | Event
Bindings = dict[Type, Type]
# These nodes turn a string into a path, so a literal in one is read raw, and checked, as a path.
_FILES = "file"
_BY_VALUE = Passing.VALUE
_OF_GRAPHS = (Root, Event)
_AN_ENUM = types.TypeOf(types.ANY_ENUM)


class _Mismatch(Exception):
    def __init__(self, code: Code, message: str, place: Place | None = None) -> None:
        self.code, self.message, self.place = code, message, place


def arguments_of(scope: Scope, node_id: int, candidates: Sequence[Callee]) -> list[Input]:
    sources, inputs = scope.model.sources(node_id), list[Input]()
    for pin in scope.nodes[node_id].arguments:
        source = sources.get(pin.key)
        is_map = source and scope.nodes[source.node].kind is Kind.MAP
        if source and is_map and _takes_names(candidates, pin.label, len(inputs)):
            scope.unit.named_maps[source.node] = {}
        inputs.append(scope.input(node_id, pin))
    return inputs


def _takes_names(candidates: Sequence[Callee], label: str, position: int) -> bool:
    """Whether a map on that argument is one such as `{speed: 3}`."""
    return any(
        parameter.name == label if label else index == position
        for candidate in candidates
        for index, parameter in enumerate(candidate.parameters)
        if parameter.passing is Passing.NAMED
    )


def give_up(scope: Scope, arguments: Sequence[Input]) -> Type:
    """Still checks the arguments of a call that has an error of its own."""
    for argument in arguments:
        if not argument.is_empty and not isinstance(argument.type, types.TypeOf):
            fit(scope, argument, UNKNOWN)
    return UNKNOWN


def takes_first(scope: Scope, declaration: Declaration, receiver: Input) -> bool:
    if not declaration.parameters or declaration.parameters[0].type is types.ANY:
        return False
    wanted = declaration.parameters[0].type
    if wanted.is_generic:
        bindings: Bindings = {}
        _bind(wanted, receiver.type, bindings)
        wanted = _filled(wanted, bindings)
    return cost(scope.unit, receiver, wanted) is not None


def apply(
    scope: Scope,
    node_id: int,
    candidates: Sequence[Callee],
    arguments: list[Input],
    may_act: bool,
    receiver: Input | None = None,
) -> Type:
    """Gives the node the meaning of the candidate that fits best, and returns its type."""
    node, first = scope.nodes[node_id], candidates[0]
    if isinstance(first, _OF_GRAPHS) and first.unit.model[first.node].unread:
        return give_up(scope, arguments)
    try:
        if len(candidates) > 1:
            applied, is_sure = _best_of(scope, node, candidates, arguments)
        else:
            matched = _match(scope, node, first.parameters, arguments)
            applied, is_sure = _applied(first, matched), True
    except _Mismatch as mismatch:
        scope.error(node_id, mismatch.code, mismatch.message, mismatch.place)
        return give_up(scope, arguments)
    applied.receiver = receiver
    scope.unit.meanings[node_id] = applied
    for index, given in enumerate(applied.arguments):
        if given is None:
            continue
        if given.is_empty and (parameter := applied.parameters[index]).default is not REQUIRED:
            given.wanted, applied.arguments[index] = parameter.type, None
        else:
            _fit_argument(scope, node, applied, index, given)
    _note_effects(scope, node_id, applied, may_act)
    return applied.result if is_sure else UNKNOWN


def apply_plain(scope: Scope, node_id: int, declaration: Declaration) -> Type:
    """As `apply`, for a property such as `self`, which has no pins to match."""
    applied = scope.unit.meanings[node_id] = Applied(declaration, (), [], declaration.result)
    _note_effects(scope, node_id, applied, False)
    return applied.result


def _best_of(
    scope: Scope, node: Node, overloads: Sequence[Callee], arguments: list[Input]
) -> tuple[Applied, bool]:
    """The first that fits best, and whether that is surely the one meant. Raises _Mismatch."""
    for given in arguments:
        if given.type is types.WANTED:  # it would fit every overload
            fit(scope, given)
    matching, mismatches = [], []
    for overload in overloads:
        try:
            matching.append(_applied(overload, _match(scope, node, overload.parameters, arguments)))
        except _Mismatch as mismatch:
            mismatches.append(mismatch)
    if not matching:
        if mismatches[0].place is None:
            forms = " or ".join(f"`{signature(node.name, each)}`" for each in overloads[:4])
            mismatches[0].message = f"these arguments do not fit; write {forms}"
        raise mismatches[0]
    ranks = [_rank(scope.unit, each) for each in matching]
    misfits, _ = best = min(ranks)
    is_a_guess = len(matching) > 1 and any(given.type is UNKNOWN for given in arguments)
    return matching[ranks.index(best)], not (misfits or is_a_guess)


def signature(name: str, callee: Callee) -> str:
    return f"{name}({', '.join(f'{each.name}: {each.type}' for each in callee.parameters)})"


def _match(
    scope: Scope, node: Node, parameters: Sequence[Parameter], arguments: list[Input]
) -> list[Input | None]:
    matched: list[Input | None] = [it for it in arguments if not it.pin.label]
    if len(matched) == len(arguments) == len(parameters):
        return matched
    matched = [None] * len(parameters)
    positions = {parameter.name: index for index, parameter in enumerate(parameters)}
    named = False
    for index, given in enumerate(arguments):
        label, place = given.pin.label, given.pin.place
        if label:
            named = True
            if label not in positions:
                hint = scope.hint(label, positions.keys) or f"; it has {', '.join(positions)}"
                raise _Mismatch(
                    Code.UNKNOWN_PIN,
                    f"`{node.name}` has no pin `{label}`" + (hint if positions else ""),
                    place,
                )
            index = positions[label]
        elif named:
            raise _Mismatch(
                Code.WRONG_ARGUMENTS, "name this argument too, as it follows a named one", place
            )
        elif index >= len(parameters):
            names = f": {', '.join(positions)}" if positions else ""
            raise _Mismatch(
                Code.WRONG_ARGUMENTS,
                f"too many arguments; `{node.name}` takes {len(parameters)}{names}",
            )
        if matched[index] is not None:
            raise _Mismatch(Code.DUPLICATE, f"`{parameters[index].name}` is given twice", place)
        matched[index] = given
    for parameter, found in zip(parameters, matched, strict=True):
        if found is None and parameter.default is REQUIRED:
            raise _Mismatch(
                Code.WRONG_ARGUMENTS,
                f"`{node.name}` also needs `{parameter.name}`, {a(parameter.type)}",
            )
    return matched


def _applied(callee: Callee, matched: list[Input | None]) -> Applied:
    parameters = callee.parameters
    if not isinstance(callee, Declaration):
        made = callee.type if isinstance(callee, UserRecord) else getattr(callee, "result", None)
        return Applied(callee, parameters, matched, made or types.NOTHING)
    result = callee.result
    bindings: Bindings = {}
    for index, given in enumerate(matched):
        if given is not None and parameters[index].type.is_generic:
            _bind(parameters[index].type, given.type, bindings)
    if bindings:
        parameters = tuple(replace(each, type=_filled(each.type, bindings)) for each in parameters)
        result = _filled(result, bindings)
    if matched and matched[0] and matched[0].pin.literal and callee.category == _FILES:
        parameters = (replace(parameters[0], type=result),)
    return Applied(callee, parameters, matched, result)


def _rank(unit: Unit, applied: Applied) -> tuple[int, int]:
    """How many arguments do not fit, and what converting the others costs."""
    misfits = conversions = 0
    for index, given in enumerate(applied.arguments):
        if given is not None:
            parameter = applied.parameters[index]
            price = cost(unit, given, parameter.type)
            misfits += price is None or (price > 0 and parameter.passing is Passing.PLACE)
            conversions += price or 0
    return misfits, conversions


def _bind(wanted: Type, given: Type, bindings: Bindings) -> None:
    """Finds what the type variables in `wanted` stand for. The first use decides."""
    if isinstance(wanted, types.Variable):
        may_be = wanted is not types.ANY_ENUM or given is UNKNOWN or isinstance(given, types.Enum)
        if may_be and bindings.get(wanted, types.UNSET) is types.UNSET:
            bindings[wanted] = given
    elif isinstance(wanted, types.ListOf | types.GridOf):
        _bind(wanted.item, getattr(given, "item", UNKNOWN), bindings)
    elif isinstance(wanted, types.MapOf):
        _bind(wanted.key, getattr(given, "key", UNKNOWN), bindings)
        _bind(wanted.value, getattr(given, "value", UNKNOWN), bindings)
    elif isinstance(wanted, types.TypeOf):
        named = getattr(given, "named", UNKNOWN)
        is_wrong = wanted.named is types.ANY_ENUM and not isinstance(named, types.Enum)
        _bind(wanted.named, UNKNOWN if is_wrong else named, bindings)


def _filled(kind: Type, bindings: Bindings) -> Type:
    if isinstance(kind, types.Variable):
        return bindings.get(kind, kind if kind is types.ANY_ENUM else UNKNOWN)
    if isinstance(kind, types.ListOf | types.GridOf):
        return type(kind)(_filled(kind.item, bindings))
    if isinstance(kind, types.MapOf):
        return types.MapOf(_filled(kind.key, bindings), _filled(kind.value, bindings))
    return types.TypeOf(_filled(kind.named, bindings)) if isinstance(kind, types.TypeOf) else kind


def _fit_argument(scope: Scope, node: Node, applied: Applied, index: int, given: Input) -> None:
    parameter = applied.parameters[index]
    wanted = parameter.type
    if parameter.passing is _BY_VALUE and plain_cost(scope.unit, given, wanted) is not None:
        given.wanted = wanted
        return
    what, place = f"`{parameter.name}` of `{node.name}`", given.pin.place
    if isinstance(wanted, types.TypeOf) and not given.is_empty and given.type is not UNKNOWN:
        given.wanted = wanted
        named, registry = getattr(given.type, "named", None), scope.registry
        if applied.target.parameters[index].type == _AN_ENUM:
            if not isinstance(named, types.Enum):
                scope.error(given.node, Code.WRONG_TYPE, f"{what} needs an enum's name", place)
        elif not isinstance(named, types.Reference) or named in (
            registry.types["object"],
            registry.task,
        ):
            scope.error(
                given.node,
                Code.WRONG_TYPE,
                f"{what} needs a component class or a graph's name",
                place,
            )
        return
    fit(scope, given, wanted, what)
    if parameter.passing is _BY_VALUE or given.is_empty or given.type is UNKNOWN:
        return
    if parameter.passing is Passing.PLACE:
        places.check_assignable(scope, given)
        if given.type is types.INT and wanted is types.FLOAT:
            scope.error(given.node, Code.WRONG_TYPE, f"{what} must be a float, not an int", place)
    elif parameter.passing is Passing.OWN_TYPE and isinstance(given.type, types.Reference):
        given.wanted = given.type
    elif parameter.passing is Passing.LITERAL and given.pin.literal is None:
        scope.error(
            given.node, Code.NOT_CONSTANT, f"{what} must be written out, not computed", place
        )


def _note_effects(scope: Scope, node_id: int, applied: Applied, may_act: bool) -> None:
    node, target = scope.nodes[node_id], applied.target
    if scope.is_static and not (
        isinstance(target, UserRecord) or (isinstance(target, Declaration) and target.is_constant)
    ):
        scope.error(
            node_id,
            Code.NOT_CONSTANT,
            f"`{node.name}` is not a constant, so it cannot be used here",
        )
    elif isinstance(target, Root):
        if not scope.is_loose:
            started, on_instance = node.kind is Kind.START, applied.receiver is not None
            scope.root.links.append(Link(node_id, target, on_instance, started, not may_act))
    elif isinstance(target, Declaration):
        _note_declaration(scope, node_id, applied, target, may_act)


def _note_declaration(
    scope: Scope, node_id: int, applied: Applied, target: Declaration, may_act: bool
) -> None:
    if target.uses_instance:
        scope.note("instance")
    if target.is_action:
        if not may_act:
            scope.error(
                node_id, Code.MISPLACED, action_in_expression(target.name, bool(target.outputs))
            )
        first = applied.arguments[0] if target.effect is Effect.CHANGES_FIRST else None
        if first is None or not places.check_changeable(scope, first):
            scope.note("acts")
        if target.effect is Effect.WAITS:
            scope.note("waits")
    if target.only_in == "pixel":
        scope.note("shades")
    if target.only_in and _is_outside(scope.root, target.only_in):
        scope.error(node_id, Code.MISPLACED, f"`{target.name}` works only in `on {target.only_in}`")
    if target.verify is not None:
        literals = {
            parameter.name: given.pin.literal.value
            for parameter, given in zip(applied.parameters, applied.arguments, strict=True)
            if given and given.pin.literal and cost(scope.unit, given, parameter.type) is not None
        }
        if message := target.verify(literals):
            scope.error(node_id, Code.BAD_VALUE, message)


def _is_outside(root: Root, only_in: str) -> bool:
    if only_in == "pixel":  # a game's own event may have that name
        return root.kind in (Kind.ON, Kind.PROP, Kind.VAR) and not root.is_per_pixel
    return root.kind is Kind.ON and root.name != only_in


def action_in_expression(name: str, has_outputs: bool = False) -> str:
    fix = "with its outputs in braces" if has_outputs else f"as in `let result = {name}(...)`"
    return f"`{name}` is an action, so it needs a statement of its own, {fix}"
