"""Checks the signal chains of a root."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from wireplay_graphs import types
from wireplay_graphs.checking import calls, expressions, loops, places, switches
from wireplay_graphs.checking.fitting import NO_VALUES, a, conversion_cost, fit, fit_declared
from wireplay_graphs.checking.scope import Scope
from wireplay_graphs.checking.unit import Applied, Input
from wireplay_graphs.model import BODY, ELSE, Field, Kind, Pin, Source
from wireplay_graphs.problems import Code
from wireplay_graphs.registry import Declaration, Effect, Parameter
from wireplay_graphs.types import BOOL, UNKNOWN


def check_block(scope: Scope, owner: int, output: str) -> bool:
    """Checks the chain on a signal output. Returns whether it never reaches its end."""
    ends = False
    for node_id in scope.unit.block(owner, output):
        ends |= bool(_RULES.get(scope.nodes[node_id].kind, _expression)(scope, node_id))
    return ends


def check_loose(scope: Scope, node_id: int) -> None:
    outer = scope.is_loose, scope.loops
    scope.is_loose, scope.loops = True, ["loop"]
    check_block(scope, node_id, BODY)
    scope.is_loose, scope.loops = outer


def declare_fields(
    scope: Scope, node_id: int, fields: list[Field], offered: Sequence[Parameter] | None, of: str
) -> None:
    """Declares the values that a root or a signal output carries. It may leave the last out."""
    seen: set[str] = set()
    for index, field in enumerate(fields):
        kind = offered[index].type if offered and index < len(offered) else UNKNOWN
        if offered is not None and index == len(offered):
            gives = ", ".join(each.name for each in offered) or "no values"
            hint = "; read `time.delta` instead" if field.name in ("dt", "delta") else ""
            scope.error(
                node_id,
                Code.WRONG_ARGUMENTS,
                f"too many names; {of} gives {gives}" + hint,
                field.place,
            )
        if field.type is not None:
            said = scope.workspace.resolve_type(scope.unit, node_id, field.type)
            if conversion_cost(kind, said) != 0:
                scope.error(
                    node_id,
                    Code.WRONG_TYPE,
                    f"`{field.name}` is {a(kind)}, not {a(said)}",
                    field.place,
                )
        if field.name in seen:
            scope.error(node_id, Code.DUPLICATE, f"`{field.name}` is named twice", field.place)
        seen.add(field.name)
        scope.declare(node_id, field.name, kind)


def _loop_block(scope: Scope, node_id: int, output: str, marker: str = "loop") -> None:
    scope.loops.append(marker)
    check_block(scope, node_id, output)
    scope.loops.pop()


def _let(scope: Scope, node_id: int) -> None:
    node = scope.nodes[node_id]
    declared = scope.workspace.resolve_type(scope.unit, node_id, node.type) if node.type else None
    value = scope.input(node_id, node.pin("value"), may_act=node.kind is Kind.LET)
    scope.declare(node_id, node.name, fit_declared(scope, value, declared, node.name))
    if value.expression and scope.nodes[value.expression].kind in _MAKERS:
        scope.fresh_locals.add(Source(node_id, node.name))


def _assign(scope: Scope, node_id: int) -> None:
    node = scope.nodes[node_id]
    target = scope.input(node_id, node.pin("target"))
    value = scope.input(node_id, node.pin("value"), may_act=True)
    name = scope.nodes[target.expression].name if target.expression else ""
    name = name or (target.source.output if target.source and not target.expression else "")
    what = f"`{name}`" if name else "this assignment"
    if node.name == "=":
        fit(scope, value, fit(scope, target, what="the left side"), what)
    elif isinstance(target.type, types.ListOf) and node.name == "+=":
        scope.root.changes_values = True
        fit(scope, value, fit(scope, target), what)
    else:
        result = expressions.arithmetic(scope, node_id, node.name[:-1], target, value)
        if conversion_cost(result, target.type) is None:
            fix = "; make it a float, or round the result" if target.type is types.INT else ""
            scope.error(
                node_id,
                Code.WRONG_TYPE,
                f"{what} is {a(target.type)}, but this gives {a(result)}{fix}",
            )
    places.check_assignable(scope, target)


def _if(scope: Scope, node_id: int) -> bool:
    node = scope.nodes[node_id]
    for pin in node.pins:
        fit(scope, scope.input(node_id, pin), BOOL, "the condition")
    endings = [check_block(scope, node_id, branch.key) for branch in node.branches]
    return all(endings) and node.branches[-1].key == ELSE


def _while(scope: Scope, node_id: int) -> bool:
    condition = scope.input(node_id, scope.nodes[node_id].pin("condition"))
    fit(scope, condition, BOOL, "the condition")
    scope.loops.append("loop")
    check_block(scope, node_id, BODY)
    endless = condition.pin.literal is not None and condition.pin.literal.value is True
    return scope.loops.pop() != "broken loop" and endless


def _for(scope: Scope, node_id: int) -> None:
    loops.declare_loop_names(scope, node_id)
    _loop_block(scope, node_id, BODY)


def _broken(scope: Scope, node_id: int) -> None:
    for field in scope.nodes[node_id].fields:
        scope.declare(node_id, field.name, UNKNOWN)
    _loop_block(scope, node_id, BODY)  # only a loop keeps its block


def _jump(scope: Scope, node_id: int) -> None:
    keyword = scope.nodes[node_id].kind.value
    if not scope.loops:
        scope.error(
            node_id, Code.MISPLACED, f"`{keyword}` is not inside a loop; use `return` to stop here"
        )
    elif scope.loops[-1] == "fork":
        scope.error(
            node_id, Code.MISPLACED, f"`{keyword}` cannot leave a branch of a `fork`; use an `if`"
        )
    elif keyword == "break":
        scope.loops[-1] = "broken loop"


def _return(scope: Scope, node_id: int) -> bool:
    pins, root = scope.nodes[node_id].pins, scope.root
    values = [scope.input(node_id, pin, may_act=len(pins) == 1) for pin in pins]
    results = scope.nodes[root.node].results
    if "fork" in scope.loops:
        scope.error(
            node_id, Code.MISPLACED, "`return` cannot leave a branch of a `fork`; use an `if`"
        )
    if values and not results:
        fix = f"; say its type, as in `func {root.name}(...) -> int`" * (root.kind is Kind.FUNC)
        fix += "; set `pixel.color` instead" * root.is_per_pixel
        scope.error(node_id, Code.WRONG_RESULT, f"`{root.name}` gives no value{fix}")
        calls.give_up(scope, values)
    elif len(values) == 1 and (len(results) == 1 or values[0].type == root.result):
        fit(scope, values[0], root.result, f"the result of `{root.name}`")
    elif len(values) != len(results):
        scope.error(
            node_id,
            Code.WRONG_RESULT,
            f"`{root.name}` must return {len(results)}, not {len(values)} values",
        )
        calls.give_up(scope, values)
    elif results:
        _return_several(scope, node_id, values)
    return True


def _return_several(scope: Scope, node_id: int, values: list[Input]) -> None:
    missing = dict(getattr(scope.root.result, "fields", {}))
    for value, name in zip(values, list(missing), strict=False):
        name = value.pin.label or name
        if name not in missing:
            scope.error(
                node_id, Code.UNKNOWN_PIN, f"no further result is named `{name}`", value.pin.place
            )
        fit(scope, value, missing.pop(name, UNKNOWN), f"`{name}`")


def _fork(scope: Scope, node_id: int) -> None:
    for branch in scope.nodes[node_id].branches:
        _loop_block(scope, node_id, branch.key, "fork")


def _emit(scope: Scope, node_id: int) -> None:
    node, workspace = scope.nodes[node_id], scope.workspace
    event = workspace.find_event(scope.unit, node.name)
    arguments = calls.arguments_of(scope, node_id, ())
    if event is None:
        hint = scope.hint(node.name, lambda: workspace.event_names(scope.unit))
        hint = hint or f"; declare it with `event {node.name}(...)`"
        scope.error(node_id, Code.UNKNOWN_EVENT, f"no event `{node.name}`" + hint)
        calls.give_up(scope, arguments)
    else:
        calls.apply(scope, node_id, [event], arguments, True)
    if (to := node.pin("to")) is not None:
        fit(scope, scope.input(node_id, to), scope.registry.types["object"], "`to`")
    scope.note("acts")


def _goto(scope: Scope, node_id: int) -> bool:
    name, states = scope.nodes[node_id].name, scope.unit.states
    if name not in states.indexes:
        hint = scope.hint(name, lambda: states.choices) or f"; add `state {name} {{ }}`"
        scope.error(node_id, Code.UNKNOWN_STATE, f"no state `{name}`" + hint)
    scope.note("acts", "gotos", "instance", "state")
    return True


def _expression(scope: Scope, node_id: int) -> bool:
    node = scope.nodes[node_id]
    if switches.is_switch(scope, node):
        exhaustive = switches.check_cases(scope, node_id)
        endings = [check_block(scope, node_id, each.key) for each in node.branches]
        return exhaustive and all(endings)
    kind = scope.infer(scope, node_id, True)
    meaning = scope.unit.meanings.get(node_id)
    applied = meaning if isinstance(meaning, Applied) else None
    if node.kind in _TYPED_BY_THEIR_PIN or kind is types.WANTED or isinstance(kind, NO_VALUES):
        kind = fit(scope, Input(node_id, _WHOLE, Source(node_id), kind, node_id))
    target = applied and applied.target
    idle = node.kind not in _CALLS or getattr(target, "effect", 0) is Effect.PURE
    if idle and kind is not UNKNOWN and not scope.is_loose and not node.branches:
        fix = "; to assign, write `=`" if node.parts == ("==",) else "; use or assign its value"
        scope.unit.report(node_id, Code.NO_EFFECT, f"this has no effect{fix}", warning=True)
    if node.branches:
        _outputs(scope, node_id, applied)
    return False


def _outputs(scope: Scope, node_id: int, applied: Applied | None) -> None:
    node = scope.nodes[node_id]
    declaration = applied.target if applied and isinstance(applied.target, Declaration) else None
    outputs = declaration.outputs if declaration else {}
    seen = set()
    for branch in node.branches:
        label = branch.literal.spelling if branch.literal else branch.label
        if applied is not None and label not in outputs:
            hint = scope.hint(label, outputs.keys) or f"; it has {', '.join(outputs) or 'none'}"
            scope.error(
                node_id,
                Code.UNKNOWN_PIN,
                f"`{node.name}` has no output `{label}`" + hint,
                branch.place,
            )
        elif label in seen:
            scope.error(
                node_id, Code.DUPLICATE, f"the output `{label}` is used twice", branch.place
            )
        seen.add(label)
        declare_fields(scope, node_id, branch.fields, outputs.get(label), f"`{label}`")
        if declaration is not None and declaration.loops:
            _loop_block(scope, node_id, branch.key)
        else:
            check_block(scope, node_id, branch.key)


_WHOLE = Pin("value")
_MAKERS = (Kind.LIST, Kind.MAP, Kind.COLLECT)
_TYPED_BY_THEIR_PIN = (*_MAKERS, Kind.CHOOSE)
_CALLS = (Kind.CALL, Kind.START)
_RULES: dict[Kind, Callable[[Scope, int], bool | None]] = {
    Kind.LET: _let,
    Kind.NODE: _let,
    Kind.ASSIGN: _assign,
    Kind.IF: _if,
    Kind.WHILE: _while,
    Kind.FOR: _for,
    Kind.BREAK: _jump,
    Kind.CONTINUE: _jump,
    Kind.RETURN: _return,
    Kind.FORK: _fork,
    Kind.EMIT: _emit,
    Kind.GOTO: _goto,
    Kind.LOOSE: check_loose,
    Kind.BROKEN: _broken,
}
