"""What a file's top-level nodes declare. Each is resolved when it is first needed."""

from __future__ import annotations

from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from wireplay_graphs import types
from wireplay_graphs.checking.expressions import infer
from wireplay_graphs.checking.fitting import a, fit, fit_declared
from wireplay_graphs.checking.scope import Scope
from wireplay_graphs.checking.unit import (
    Applied,
    DeclaredRecord,
    DefaultPin,
    EnumChoice,
    Event,
    Member,
    Root,
    Unit,
    UserRecord,
    Variable,
)
from wireplay_graphs.model import Field, Kind, Node, TypeName
from wireplay_graphs.problems import MOST_HINTS, Code, did_you_mean, instead
from wireplay_graphs.recursive_records import MOST_LANES
from wireplay_graphs.registry import REQUIRED, Parameter
from wireplay_graphs.types import UNKNOWN, Type

if TYPE_CHECKING:
    from wireplay_graphs.checking.workspace import Workspace

_OTHER_SPELLINGS = {"str": "string", "double": "float", "dict": "map", "array": "list"}
_OTHER_SPELLINGS |= {"GameObject": "object", "Vector2": "vec2", "boolean": "bool"}


def declared_name(node: Node) -> str:
    if node.kind is Kind.USE:
        return node.alias or PurePosixPath(node.name.replace("\\", "/")).stem
    return node.name


def collect_names(unit: Unit) -> None:
    states = []
    for node_id in unit.model.declarations:
        node = unit.model[node_id]
        if node.kind in (Kind.ON, Kind.LOOSE, Kind.BROKEN):
            continue
        name = declared_name(node)
        names = unit.event_names if node.kind is Kind.EVENT else unit.names
        if name in names:
            line = unit.model[names[name]].place.line
            unit.report(
                node_id, Code.DUPLICATE, f"`{name}` is already declared, on line {line}; rename one"
            )
            continue
        names[name] = node_id
        if node.kind is Kind.STATE:
            states.append(name)
        elif node.kind is Kind.USE:
            unit.use_nodes.append(node_id)
    unit.states = types.Enum("state", states, reads_as_string=True)


def resolve(workspace: Workspace, unit: Unit, node_id: int) -> Member:
    node = unit.model[node_id]
    if node.kind is Kind.BROKEN:
        return None
    if node.kind is Kind.USE:
        return workspace.used_by(unit, node_id)
    if node.kind is Kind.STATE:
        return EnumChoice(unit.states, unit.states.indexes.get(node.name, 0))
    if node.kind is Kind.ENUM:
        if not node.fields:
            unit.report(node_id, Code.INCOMPLETE, f"`{node.name}` needs at least one choice")
            return None
        return types.Enum(
            node.name, [field.name for field in _distinct(unit, node_id, node.fields)]
        )
    if node.kind not in (Kind.FUNC, Kind.EVENT, Kind.RECORD):
        return _variable(workspace, unit, node_id)
    parameters = parameters_of(workspace, unit, node_id, node.fields)
    if node.kind is Kind.EVENT:
        return Event(unit, node_id, node.name, parameters)
    if node.kind is Kind.RECORD:
        record = _record(workspace, unit, node_id, node.name, parameters)
        return UserRecord(record, parameters) if isinstance(record, types.Record) else None
    results = parameters_of(workspace, unit, node_id, node.results)
    result = results[0].type if len(results) == 1 else UNKNOWN if node.unread else types.NOTHING
    if len(results) > 1:
        result = _record(workspace, unit, node_id, f"result of {node.name}", results)
    return Root(unit, node_id, node.name, Kind.FUNC, parameters, result)


def check_defaults(workspace: Workspace, unit: Unit, node_id: int, member: Member) -> None:
    """The defaults of a func's, an event's or a record's parameters."""
    node = unit.model[node_id]
    scope = Scope(workspace, Root(unit, node_id, node.name, Kind.CONST), infer)
    declared = {each.name: each.type for each in getattr(member, "parameters", ())}
    for pin in node.pins:
        fit(scope, scope.input(node_id, pin), declared.get(pin.key, UNKNOWN), f"`{pin.key}`")
        if node.kind is Kind.RECORD and _needs_itself(DefaultPin(unit, node_id, pin.key)):
            message = f"the default of `{pin.key}` needs itself; give that field a value in it"
            unit.report(node_id, Code.CYCLE, message, pin.place)


def _needs_itself(default: DefaultPin) -> bool:
    """Whether a default leads back to itself, through those of the records that it makes.

    Only checked defaults can be followed, so the last of a cycle to be checked finds it.
    """
    waiting, seen = [default], set()
    while waiting:
        unit, node_id, key = pin = waiting.pop()
        given = unit.inputs.get(node_id, {}).get(key)
        if pin in seen or given is None or (made := given.expression) is None:
            continue
        seen.add(pin)
        waiting += [DefaultPin(unit, made, each) for each in unit.inputs.get(made, ())]
        if isinstance(applied := unit.meanings.get(made), Applied):
            pairs = zip(applied.parameters, applied.arguments, strict=True)
            left_out = [it.default for it, argument in pairs if argument is None]
            if default in left_out:
                return True
            waiting += [each for each in left_out if isinstance(each, DefaultPin)]
    return False


def _distinct(unit: Unit, node_id: int, fields: list[Field]) -> list[Field]:
    by_name: dict[str, Field] = {}
    for field in fields:
        if by_name.setdefault(field.name, field) is not field:
            unit.report(
                node_id, Code.DUPLICATE, f"`{field.name}` is named twice; rename one", field.place
            )
    return list(by_name.values())


def parameters_of(
    workspace: Workspace, unit: Unit, node_id: int, fields: list[Field]
) -> tuple[Parameter, ...]:
    node = unit.model[node_id]
    with_defaults = {pin.key for pin in node.pins} if fields is node.fields else set()
    parameters = []
    for field in _distinct(unit, node_id, fields):
        kind = UNKNOWN
        if field.type is None:
            message = f"`{field.name}` needs a type, as in `{field.name}: float`"
            unit.report(node_id, Code.INCOMPLETE, message, field.place)
        else:
            kind = resolve_type(workspace, unit, node_id, field.type)
        has_default = field.name in with_defaults
        default = DefaultPin(unit, node_id, field.name) if has_default else REQUIRED
        parameters.append(Parameter(field.name, kind, default))
    return tuple(parameters)


def _record(
    workspace: Workspace, unit: Unit, node_id: int, name: str, fields: tuple[Parameter, ...]
) -> Type:
    if not 0 < sum(len(field.type.lanes) for field in fields) <= MOST_LANES:
        report_size(unit, node_id, name)
        return UNKNOWN
    return DeclaredRecord(name, fields, workspace.registry)


def report_size(unit: Unit, node_id: int, name: str) -> None:
    unit.report(node_id, Code.LIMIT, f"`{name}` must hold from 1 to {MOST_LANES} values in all")


def _variable(workspace: Workspace, unit: Unit, node_id: int) -> Variable:
    node = unit.model[node_id]
    declared = resolve_type(workspace, unit, node_id, node.type) if node.type else None
    variable = Variable(unit, node_id, node.name, node.kind, declared or UNKNOWN)
    if (pin := node.pin("value")) is not None:
        root = Root(unit, node_id, node.name, node.kind)
        unit.initialisers.append(root)
        scope = Scope(workspace, root, infer)
        variable.type = fit_declared(scope, scope.input(node_id, pin), declared, node.name)
    elif declared is None:
        unit.report(
            node_id,
            Code.INCOMPLETE,
            f"`{node.name}` needs a type or a value, as in `{node.name}: int = 0`",
        )
    return variable


def resolve_type(workspace: Workspace, unit: Unit, node_id: int, written: TypeName) -> Type:
    arguments = [resolve_type(workspace, unit, node_id, each) for each in written.arguments]
    name = written.name
    kind = _named_type(workspace, unit, name)
    if kind is not None and not arguments:
        return kind
    if UNKNOWN in arguments:
        return UNKNOWN
    code = Code.WRONG_TYPE
    if kind is not None:
        message = f"`{name}` takes no types in brackets"
    elif name == "list" and len(arguments) == 1:
        return types.ListOf(arguments[0])
    elif name == "grid" and len(arguments) == 1:
        return types.GridOf(arguments[0])
    elif name == "grid":
        message = "say what its cells hold, as in `grid[int]`"
    elif name == "map" and len(arguments) == 2:
        if not types.has_containers(arguments[0]):
            return types.MapOf(*arguments)
        message = f"{a(arguments[0])} cannot be the key of a map"
    elif name in ("list", "map"):
        message = "say what it holds, as in `list[int]` or `map[string, int]`"
    elif name in _OTHER_SPELLINGS:
        code = Code.UNKNOWN_TYPE
        message = f"no type `{name}`" + instead(name, _OTHER_SPELLINGS[name])
    else:
        known = (*workspace.registry.types, *unit.names, "list", "map", "grid")
        hint = did_you_mean(name, known) if len(unit.problems) < MOST_HINTS else ""
        code, message = Code.UNKNOWN_TYPE, f"no type `{name}`" + hint
    unit.report(node_id, code, message, written.place)
    return UNKNOWN


def _named_type(workspace: Workspace, unit: Unit, name: str) -> Type | None:
    first, _, rest = name.partition(".")
    declares_types = (Kind.USE, Kind.ENUM, Kind.RECORD)
    if first not in unit.names or unit.model[unit.names[first]].kind not in declares_types:
        return workspace.registry.types.get(name)
    member = workspace.member(unit, first)
    if isinstance(member, Unit):
        return _named_type(workspace, member, rest) if rest else member.instance_type
    if member is None:
        return UNKNOWN
    if rest:
        return None
    return member.type if isinstance(member, UserRecord) else member  # type: ignore[return-value]
