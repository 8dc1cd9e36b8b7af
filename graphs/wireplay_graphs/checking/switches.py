"""`switch`, whose signal outputs are labelled by values."""

from __future__ import annotations

from wireplay_graphs import types
from wireplay_graphs.checking import calls
from wireplay_graphs.checking.fitting import a, conversion_cost, fit
from wireplay_graphs.checking.scope import LITERAL_TYPES, Scope
from wireplay_graphs.checking.unit import Switch
from wireplay_graphs.model import OF, Branch, Kind, Node
from wireplay_graphs.problems import Code
from wireplay_graphs.types import UNKNOWN, Type

SWITCH = "switch"
_REST = ("else", "default")


def is_switch(scope: Scope, node: Node) -> bool:
    plain_call = node.name == SWITCH and node.kind is Kind.CALL and node.pin(OF) is None
    return plain_call and SWITCH not in scope.unit.names


def check_cases(scope: Scope, node_id: int) -> bool:
    """Returns whether some branch is always taken."""
    node = scope.model[node_id]
    arguments = calls.arguments_of(scope, node_id, ())
    if len(arguments) != 1:
        scope.error(
            node_id,
            Code.WRONG_ARGUMENTS,
            "`switch` takes one value, as in `switch(n) { 1 { } else { } }`",
        )
        kind = calls.give_up(scope, arguments)
    else:
        kind = fit(scope, arguments[0], what="`switch`")
    if not isinstance(kind, types.Scalar | types.Enum | types.Choice) and kind is not UNKNOWN:
        kind = scope.error(
            node_id,
            Code.WRONG_TYPE,
            f"`switch` needs a number, string, bool or enum, not {a(kind)}",
        )
    cases: dict[str, object] = {}
    seen: set[object] = set()
    for branch in node.branches:
        cases[branch.key] = value = _case(scope, node_id, branch, kind)
        if value in seen and value is not None:
            scope.error(node_id, Code.DUPLICATE, "this case is already handled above", branch.place)
        seen.add(value)
        if branch.fields:
            scope.error(
                node_id,
                Code.WRONG_ARGUMENTS,
                "a case carries no values; remove the brackets",
                branch.place,
            )
    scope.unit.meanings[node_id] = Switch(cases)
    scope.unit.node_types[node_id] = types.NOTHING
    if kind is types.BOOL and seen >= {True, False}:
        return True
    return ... in seen or (isinstance(kind, types.Enum) and len(seen) == len(kind.choices))


def _case(scope: Scope, node_id: int, branch: Branch, kind: Type) -> object:
    literal = branch.literal
    choices = getattr(kind, "indexes", {})
    name = literal.value if literal else branch.label.rpartition(".")[2]
    if literal is None and branch.label in _REST and name not in choices:
        return ...
    if kind is UNKNOWN:
        return None
    if name in choices:
        return choices[name]
    if literal is not None and conversion_cost(LITERAL_TYPES[type(name)], kind) is not None:
        return float(name) if kind is types.FLOAT and isinstance(name, int) else name
    hint = scope.hint(str(name), lambda: choices) or "; write a value of that type, or `else`"
    shown = literal.spelling if literal else branch.label
    scope.error(node_id, Code.WRONG_TYPE, f"`{shown}` is not {a(kind)}" + hint, branch.place)
    return None
