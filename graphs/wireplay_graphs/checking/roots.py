"""Checks a file's `on`s, funcs and states."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wireplay_graphs import types
from wireplay_graphs.checking.expressions import infer
from wireplay_graphs.checking.fitting import a
from wireplay_graphs.checking.scope import Scope
from wireplay_graphs.checking.statements import check_block, check_loose, declare_fields
from wireplay_graphs.checking.unit import Event, Root, Unit
from wireplay_graphs.model import BODY, Kind
from wireplay_graphs.problems import Code
from wireplay_graphs.registry import RootKind

if TYPE_CHECKING:
    from wireplay_graphs.checking.workspace import Workspace

ENTER = RootKind("enter", "When the state is entered.")
EXIT = RootKind("exit", "When the state is left.", can_wait=False)
STATE_ROOTS = {ENTER.name: ENTER, EXIT.name: EXIT}


def check_on(workspace: Workspace, unit: Unit, node_id: int, state: str = "") -> None:
    node = unit.model[node_id]
    root = Root(unit, node_id, node.name, Kind.ON, state=state, traits={"instance"})
    scope = Scope(workspace, root, infer)
    root.trigger = _trigger(scope, node_id)
    offered = root.trigger.parameters if root.trigger else None
    if isinstance(event := root.trigger, Event) and event.unit.model[event.node].unread:
        offered = None
    root.parameters = offered or ()
    declare_fields(scope, node_id, node.fields, offered, f"`{node.name}`")
    check_block(scope, node_id, BODY)
    unit.roots.append(root)


def _trigger(scope: Scope, node_id: int) -> RootKind | Event | None:
    name, workspace, kinds = scope.root.name, scope.workspace, scope.registry.roots
    if name in STATE_ROOTS and scope.root.state:
        return STATE_ROOTS[name]
    if name in kinds and kinds[name].is_lifecycle:
        return kinds[name]
    if found := workspace.find_event(scope.unit, name) or kinds.get(name):
        return found
    if name in STATE_ROOTS:
        scope.error(node_id, Code.MISPLACED, f"`on {name}` belongs inside a `state`")
        return None
    hint = scope.hint(name, lambda: (*kinds, *STATE_ROOTS, *workspace.event_names(scope.unit)))
    if name in ("fragment", "shader"):
        hint = "; a shader is `on pixel`"
    hint = hint or f"; declare it with `event {name}(...)`"
    scope.error(node_id, Code.UNKNOWN_EVENT, f"no hook or event `{name}`" + hint)
    return None


def check_func(workspace: Workspace, root: Root) -> None:
    scope = Scope(workspace, root, infer)
    for parameter in root.parameters:
        scope.declare(root.node, parameter.name, parameter.type)
    if not check_block(scope, root.node, BODY) and root.result is not types.NOTHING:
        message = f"`{root.name}` can end without giving {a(root.result)}; add a `return`"
        scope.error(root.node, Code.WRONG_RESULT, message)
    root.unit.roots.append(root)


def check_top_level_loose(workspace: Workspace, unit: Unit, node_id: int) -> None:
    check_loose(Scope(workspace, Root(unit, node_id, "loose", Kind.LOOSE), infer), node_id)
