"""What a `for` walks, as a statement or in a list."""

from __future__ import annotations

from wireplay_graphs import types
from wireplay_graphs.checking.fitting import a, fit, is_value
from wireplay_graphs.checking.scope import Scope
from wireplay_graphs.model import EACH
from wireplay_graphs.problems import Code
from wireplay_graphs.types import BOOL, INT, STRING, UNKNOWN, Type


def declare_loop_names(scope: Scope, node_id: int, may_act: bool = False) -> Type:
    """Gives the type of what is walked."""
    node = scope.model[node_id]
    kind = fit(scope, scope.input(node_id, node.pin("items")), what="`for`")
    pair: tuple[Type, Type] = UNKNOWN, UNKNOWN
    if isinstance(kind, types.GridOf):
        cell = scope.registry.types["vec2"]
        pair = cell, (kind.item if node.alias else cell)
    elif isinstance(kind, types.MapOf):
        pair = kind.key, (kind.value if node.alias else kind.key)
    elif isinstance(kind, types.ListOf):
        pair = INT, kind.item
    elif kind == STRING:
        pair = INT, kind
    elif kind is not UNKNOWN:
        fix = "; to count, write `for i in range(0, n)`" if kind is INT else ""
        message = f"`for` needs a list, a map, a grid or a string, not {a(kind)}{fix}"
        scope.error(node_id, Code.WRONG_TYPE, message)
    if node.alias:
        scope.declare(node_id, node.alias, pair[0])
    scope.declare(node_id, node.name, pair[1])
    return kind


def infer_collect(scope: Scope, node_id: int, may_act: bool) -> Type:
    """As for a list that is written out, its reader settles the type of its items."""
    node = scope.model[node_id]
    each = scope.input(node_id, node.pin(EACH))
    each.wanted = each.type
    if condition := node.pin("condition"):
        fit(scope, scope.input(node_id, condition), BOOL, "the condition")
    item = scope.input(node_id, node.pin("value")).type
    return types.ListOf(item if is_value(item) else UNKNOWN)
