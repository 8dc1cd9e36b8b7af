"""What a name, a member or a call refers to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from wireplay_graphs import types
from wireplay_graphs.checking import calls, habits
from wireplay_graphs.checking.fitting import a, fit
from wireplay_graphs.checking.scope import Scope
from wireplay_graphs.checking.unit import (
    CurrentState,
    EnumChoice,
    FieldUse,
    Input,
    Member,
    Namespace,
    Root,
    Unit,
    UserRecord,
    Variable,
    VariableUse,
)
from wireplay_graphs.model import OF, Kind
from wireplay_graphs.problems import Code, instead
from wireplay_graphs.registry import REQUIRED, Declaration, Effect
from wireplay_graphs.types import UNKNOWN, Type, TypeOf

CURRENT_STATE = "current_state"


def infer_name(scope: Scope, node_id: int, may_act: bool) -> Type:
    name, unit, registry = scope.nodes[node_id].name, scope.unit, scope.registry
    if name in unit.names:
        return _member_value(scope, node_id, scope.workspace.member(unit, name))
    if shared := scope.workspace.find_global(unit, name):
        return _member_value(scope, node_id, shared)
    if name == CURRENT_STATE:
        return _current_state(scope, node_id, unit, None)
    if (found := _built_in(scope, node_id, name)) is not None:
        return found
    if name in registry.types:
        return TypeOf(registry.types[name])
    if any(not each.is_member for each in registry.nodes.get(name, ())):
        return scope.error(
            node_id, Code.NOT_A_VALUE, f"`{name}` is a node; call it, as in `{name}(...)`"
        )
    if any(each.is_property and _is_on_objects(each) for each in registry.nodes.get(name, ())):
        return scope.error(
            node_id, Code.UNKNOWN_NAME, f"nothing is named `{name}`" + instead(name, f"self.{name}")
        )
    return scope.error(
        node_id, Code.UNKNOWN_NAME, f"nothing is named `{name}`" + _hint(scope, name)
    )


def _is_on_objects(declaration: Declaration) -> bool:
    return bool(declaration.parameters) and declaration.parameters[0].type.name == "object"


def _hint(scope: Scope, name: str, is_called: bool = False) -> str:
    if hint := habits.instead_of_node(name):
        return hint

    def known() -> Iterator[str]:
        registry = scope.registry
        yield from scope.unit.names
        yield from () if is_called else (*scope.local_names[-500:], "true", "false", "none")
        yield from (*registry.types, *registry.namespaces, *scope.workspace.global_names())
        yield from (each.name for each in registry if not each.is_member)

    return scope.hint(name, known)


def _built_in(scope: Scope, node_id: int, name: str) -> Type | None:
    for each in scope.registry.nodes.named(name):
        if each.is_property and not each.parameters:
            return calls.apply_plain(scope, node_id, each)
    return Namespace(name) if name in scope.registry.namespaces else None


def _current_state(scope: Scope, node_id: int, unit: Unit, receiver: Input | None) -> Type:
    if not unit.states.choices:
        return scope.error(
            node_id, Code.UNKNOWN_STATE, "this graph has no states; add one with `state Idle { }`"
        )
    if scope.is_static:
        return scope.error(
            node_id,
            Code.NOT_CONSTANT,
            "`current_state` is not a constant, so it cannot be used here",
        )
    if receiver is None:
        scope.note("instance", "state")
    scope.unit.meanings[node_id] = CurrentState(unit, receiver)
    return unit.states


def _member_value(
    scope: Scope, node_id: int, member: Member, receiver: Input | None = None
) -> Type:
    name = scope.nodes[node_id].name
    if isinstance(member, Variable):
        if scope.is_static and member.kind is not Kind.CONST:
            return scope.error(
                node_id, Code.NOT_CONSTANT, f"`{name}` is not a const, so it cannot be used here"
            )
        if member.kind in _OF_AN_INSTANCE and receiver is None:
            scope.note("instance", "state")
            if scope.root.kind in _OF_AN_INSTANCE and _is_not_ready(scope.root, member):
                scope.error(
                    node_id, Code.TOO_EARLY, f"`{name}` has no value yet; declare it further up"
                )
        scope.unit.meanings[node_id] = VariableUse(member, receiver)
        return member.type
    if isinstance(member, EnumChoice):
        scope.unit.meanings[node_id] = member
        return member.type
    if isinstance(member, Root):
        return scope.error(
            node_id, Code.NOT_A_VALUE, f"`{name}` is a func; call it, as in `{name}(...)`"
        )
    if isinstance(member, Unit):
        return TypeOf(member.instance_type)
    if isinstance(member, UserRecord):
        return TypeOf(member.type)
    return TypeOf(member) if isinstance(member, types.Enum) else UNKNOWN


def _is_not_ready(root: Root, variable: Variable) -> bool:
    """For the first value of a prop or a var. Props are set in file order, and then vars."""
    if root.kind is not variable.kind:
        return root.kind is Kind.PROP
    model = root.unit.model
    return model[variable.node].place >= model[root.node].place > (0, 0)


def infer_member(scope: Scope, node_id: int, may_act: bool) -> Type:
    node = scope.nodes[node_id]
    receiver = scope.input(node_id, node.pin(OF))
    holder, name = receiver.type, node.name
    if isinstance(holder, Namespace):
        full = f"{holder.name}.{name}"
        if (found := _built_in(scope, node_id, full)) is not None:
            return found
        if full in scope.registry.nodes:
            return scope.error(
                node_id, Code.NOT_A_VALUE, f"`{full}` is a node; call it, as in `{full}(...)`"
            )
        return _no_node(scope, node_id, full)
    if isinstance(holder, TypeOf):
        return _static_member(scope, node_id, holder.named)
    is_grid = isinstance(holder, types.GridOf)  # whose fields only its nodes may touch
    if isinstance(holder, types.Record) and name in holder.fields and not is_grid:
        fit(scope, receiver)
        scope.unit.meanings[node_id] = FieldUse(receiver)
        return holder.fields[name]
    if other := scope.workspace.unit_of(holder):
        member = scope.workspace.member_for(scope.unit, other, name)
        if isinstance(member, Variable) and member.kind in (Kind.PROP, Kind.VAR):
            fit(scope, receiver)
            return _member_value(scope, node_id, member, receiver)
        if isinstance(member, Root):
            return _member_value(scope, node_id, member)
        if name == CURRENT_STATE:
            fit(scope, receiver)
            return _current_state(scope, node_id, other, receiver)
    methods = _methods(scope, receiver, name)
    if getters := [each for each in methods if _reads_as_property(each)]:
        return calls.apply(scope, node_id, getters, [receiver], False)
    if methods:
        return scope.error(
            node_id, Code.NOT_A_VALUE, f"`{name}` is a method; call it, as in `.{name}(...)`"
        )
    return _no_member(scope, node_id, receiver)


def _reads_as_property(declaration: Declaration) -> bool:
    others_optional = all(each.default is not REQUIRED for each in declaration.parameters[1:])
    return declaration.effect is Effect.PURE and others_optional


def _static_member(scope: Scope, node_id: int, named: Type) -> Type:
    name = scope.nodes[node_id].name
    known: Sequence[str] = ()
    if isinstance(named, types.Enum):
        if name in named.indexes:
            return _member_value(scope, node_id, EnumChoice(named, named.indexes[name]))
        known = named.choices
    elif other := scope.workspace.unit_of(named):
        member = scope.workspace.member(other, name)
        if isinstance(member, Variable) and member.kind in (Kind.PROP, Kind.VAR):
            return scope.error(node_id, Code.NEEDS_INSTANCE, _needs_instance(named, name))
        if name in other.names:
            return _member_value(scope, node_id, member)
        known = list(other.names)
    elif isinstance(named, types.Reference):
        return scope.error(node_id, Code.NEEDS_INSTANCE, _needs_instance(named, name))
    hint = scope.hint(name, lambda: known) or habits.instead_of_static_member(named, name)
    return scope.error(node_id, Code.UNKNOWN_MEMBER, f"`{named}` has no `{name}`" + hint)


def _needs_instance(named: Type, name: str) -> str:
    return f"`{name}` belongs to one {named}; get that first, as in `self.get({named}).{name}`"


def _methods(scope: Scope, receiver: Input, name: str) -> list[Declaration]:
    if receiver.type is UNKNOWN:
        return []
    overloads = scope.registry.nodes.named(name)
    return [each for each in overloads if calls.takes_first(scope, each, receiver)]


def _no_member(scope: Scope, node_id: int, receiver: Input) -> Type:
    name, holder = scope.nodes[node_id].name, receiver.type
    if fit(scope, receiver, what=f"`.{name}`") is UNKNOWN:
        return UNKNOWN
    if why := scope.registry.unusable.get(f"{holder.name}.{name}"):
        return scope.error(node_id, Code.UNUSABLE, why)

    def known() -> Iterator[str]:
        yield from getattr(holder, "fields", ())
        yield from getattr(scope.workspace.unit_of(holder), "names", ())
        yield from (
            each.name for each in scope.registry if calls.takes_first(scope, each, receiver)
        )

    hint = scope.hint(name, known)
    owners = [
        each.parameters[0].type
        for each in scope.registry.nodes.get(name, ())
        if each.is_member and each.parameters
    ]
    is_on_components = bool(owners) and isinstance(owners[0], types.Reference)
    if _methods(scope, receiver, habits.OTHER_MEMBERS.get(name, "")):
        hint = instead(name, habits.OTHER_MEMBERS[name])
    elif holder.name == "object" and is_on_components:
        hint = instead(f".{name}", f".get({owners[0]}).{name}")
    elif holder.name == "Component" and is_on_components:
        way = "" if owners[0].name == "object" else f".get({owners[0]})"
        hint = instead(f"component.{name}", f"self{way}.{name}")
    else:
        hint = habits.instead_of_member(holder, name) or hint
    return scope.error(node_id, Code.UNKNOWN_MEMBER, f"{a(holder)} has no `{name}`" + hint)


def _no_node(scope: Scope, node_id: int, name: str) -> Type:
    if name in scope.registry.unusable:
        return scope.error(node_id, Code.UNUSABLE, scope.registry.unusable[name])
    return scope.error(node_id, Code.UNKNOWN_NODE, f"no node `{name}`" + _hint(scope, name, True))


def infer_call(scope: Scope, node_id: int, may_act: bool) -> Type:
    node = scope.nodes[node_id]
    starts = node.kind is Kind.START
    receiver = scope.input(node_id, pin) if (pin := node.pin(OF)) else None
    candidates = _callees(scope, node_id, receiver)
    arguments = calls.arguments_of(scope, node_id, candidates)
    if not candidates:
        return calls.give_up(scope, arguments)
    on_instance = None
    if receiver is not None and not isinstance(receiver.type, Namespace | TypeOf):
        if isinstance(candidates[0], Root):
            fit(scope, receiver)
            on_instance = receiver
        else:
            arguments.insert(0, receiver)
    result = calls.apply(scope, node_id, candidates, arguments, may_act, on_instance)
    if not starts:
        return result
    if not isinstance(candidates[0], Root):
        scope.error(
            node_id, Code.MISPLACED, f"only a func can be started; put `{node.name}` in one"
        )
    elif not may_act:
        scope.error(node_id, Code.MISPLACED, calls.action_in_expression("start"))
    scope.note("acts", "starts", "instance")
    return scope.registry.task


def _callees(scope: Scope, node_id: int, receiver: Input | None) -> Sequence[calls.Callee]:
    name, workspace = scope.nodes[node_id].name, scope.workspace
    holder = receiver.type if receiver else None
    if holder is None or isinstance(holder, Namespace):
        name = f"{holder.name}.{name}" if holder else name
        if not holder and scope.nodes[scope.unit.names.get(name, node_id)].kind in _CALLABLE:
            member = workspace.member(scope.unit, name)
            return [member] if isinstance(member, Root | UserRecord) else []
        found = [each for each in scope.registry.nodes.named(name) if not each.is_member]
        if not found and name in workspace.event_names(scope.unit):
            scope.error(
                node_id, Code.NOT_CALLABLE, f"`{name}` is an event; send it with `emit {name}(...)`"
            )
        elif not found and (name in scope.unit.names or name in scope.local_names[-500:]):
            message = f"`{name}` is not a func or a node, so it cannot be called"
            if scope.nodes[scope.unit.names.get(name, node_id)].kind is Kind.ENUM:
                message += f"; write `to_enum({name}, x)`"
            scope.error(node_id, Code.NOT_CALLABLE, message)
        elif not found:
            _no_node(scope, node_id, name)
        return found
    assert receiver is not None
    other = workspace.unit_of(holder.named if isinstance(holder, TypeOf) else holder)
    member = workspace.member_for(scope.unit, other, name) if other else None
    if isinstance(member, Root | UserRecord) and (
        isinstance(holder, TypeOf) or isinstance(member, Root)
    ):
        return [member]
    if isinstance(holder, TypeOf):
        if _static_member(scope, node_id, holder.named) is not UNKNOWN:
            scope.error(
                node_id, Code.NOT_CALLABLE, f"`{name}` is not a func, so it cannot be called"
            )
        return []
    if not (methods := _methods(scope, receiver, name)):
        _no_member(scope, node_id, receiver)
    return methods


_OF_AN_INSTANCE = (Kind.PROP, Kind.VAR)
_CALLABLE = (Kind.FUNC, Kind.RECORD)
