"""Which types go into which pins. A literal takes its type from the pin that it is typed into."""

from __future__ import annotations

from wireplay_graphs import types
from wireplay_graphs.checking.scope import Scope
from wireplay_graphs.checking.unit import Applied, Input, Namespace, PathUse, Unit
from wireplay_graphs.model import Kind
from wireplay_graphs.problems import Code
from wireplay_graphs.registry import Declaration
from wireplay_graphs.text.strings import bad_escape, raw_text
from wireplay_graphs.types import ANY, BOOL, FLOAT, INT, NONE, STRING, UNKNOWN, UNSET, Type

_HOW_TO_CONVERT = {
    ("float", "int"): "; use `round(x)`, `floor(x)` or `int(x)`",
    ("int", "bool"): "; compare it, as in `x != 0`",
    ("float", "bool"): "; compare it, as in `x != 0`",
    ("object", "bool"): "; compare it, as in `x != none`",
    ("int", "string"): '; interpolate it, as in `"{x}"`',
    ("float", "string"): '; interpolate it, as in `"{x}"`',
    ("string", "color"): '; write `color("#ff8800")`',
    ("string", "image"): "; write `image(path)`",
    ("string", "sound"): "; write `sound(path)`",
    ("string", "font"): "; write `font(path)`",
    ("string", "prefab"): "; write `prefab(path)`",
    ("float", "vec2"): "; write `vec2(x, y)`",
    ("int", "vec2"): "; write `vec2(x, y)`",
}
_CHOOSE = Kind.CHOOSE  # looking it up on the enum would be much of `plain_cost`
_MAY_HAVE_NO_PINS = (Kind.LIST, Kind.MAP)
NO_VALUES = (Namespace, types.TypeOf)  # the types of `input` and of `Sprite`, which are only names
_EXAMPLES = {types.ListOf: "list[int]", types.MapOf: "map[string, int]", types.GridOf: "grid[int]"}


def is_value(kind: Type) -> bool:
    return not isinstance(kind, NO_VALUES) and kind is not types.NOTHING


def conversion_cost(given: Type, wanted: Type) -> int | None:
    """0 for the same type, more for a conversion that happens by itself, None for neither."""
    if given is UNKNOWN or given is types.WANTED or wanted is UNKNOWN or given == wanted:
        return 0
    if wanted is ANY:
        return 2 if is_value(given) else None
    if isinstance(given, types.Reference) and isinstance(wanted, types.Reference):
        return 1 if given.is_a(wanted) else None
    fits = (
        (given is INT and wanted is FLOAT)
        or (given is NONE and types.admits_none(wanted))
        or (isinstance(given, types.Enum) and given.reads_as_string and wanted == STRING)
    )
    return 1 if fits else None


def common_type(one: Type, other: Type) -> Type:
    """The type that both should have. If there is none, fitting the second one reports that."""
    if one is other:
        return one
    if one is UNSET or other is UNKNOWN or (one is NONE and other is not UNSET):
        return other
    if isinstance(one, types.ListOf) and isinstance(other, types.ListOf):
        return types.ListOf(common_type(one.item, other.item))
    if isinstance(one, types.MapOf) and isinstance(other, types.MapOf):
        return types.MapOf(common_type(one.key, other.key), common_type(one.value, other.value))
    if one == STRING and isinstance(other, types.Enum | types.Path | types.Choice):
        return other
    if isinstance(one, types.Enum) and other == STRING:
        return one
    return other if conversion_cost(one, other) else one


def _parts(unit: Unit, given: Input, wanted: Type) -> list[tuple[Input, Type]] | None:
    """The pins that a wanted type passes on to, if the expression is one that takes its type."""
    node = given.expression
    if node is None:
        return None
    kind, inputs = unit.model[node].kind, unit.inputs.get(node)
    if inputs is None and kind not in _MAY_HAVE_NO_PINS:
        return None
    inputs = inputs or {}
    if kind is Kind.CHOOSE:
        return [(inputs["yes"], wanted), (inputs["no"], wanted)]
    if kind is Kind.LIST and isinstance(wanted, types.ListOf):
        return [(item, wanted.item) for item in inputs.values()]
    if kind is Kind.COLLECT and isinstance(wanted, types.ListOf):
        return [(inputs["value"], wanted.item)]
    if kind is Kind.MAP and isinstance(wanted, types.MapOf):
        return [(it, wanted.value if int(key) % 2 else wanted.key) for key, it in inputs.items()]
    applied = unit.meanings.get(node)
    if isinstance(applied, Applied) and types.contains(applied.result, UNSET):  # as in `copy([])`
        return [(it, wanted) for it in inputs.values() if it.type == applied.result] or None
    if not isinstance(applied, Applied) or not isinstance(applied.target, Declaration):
        return None
    result = applied.target.result
    if isinstance(wanted, types.ListOf | types.GridOf) and type(result) is type(wanted):
        items = _generic_arguments(applied, result.item) if applied.result != wanted else []
        return [(it, wanted.item) for it in items] or None  # as in `grid(9, 9, none)`
    if _widens(applied, wanted):
        return [(it, wanted) for it in _generic_arguments(applied, result)] or None
    return None


def _widens(applied: Applied, wanted: Type) -> bool:
    """Whether an int result should be a float, as in `volume = saved("volume", 1)`."""
    return types.contains(applied.result, INT) and types.contains(wanted, FLOAT)


def _generic_arguments(applied: Applied, variable: Type) -> list[Input]:
    """The arguments that a `T` comes from, unless one of them is more than a bare `T`."""
    if not isinstance(variable, types.Variable):
        return []
    pairs = zip(applied.target.parameters, applied.arguments, strict=True)
    uses = [(it.type, given) for it, given in pairs if types.contains(it.type, variable)]
    is_bare = all(kind == variable for kind, _ in uses)
    return [given for _, given in uses if given is not None and is_bare]


def _is_text(unit: Unit, given: Input, wanted: Type) -> bool:
    if given.pin.literal is not None and given.type is STRING:
        return isinstance(wanted, types.Path | types.Enum)
    node = given.expression
    formats = node is not None and unit.model[node].kind is Kind.FORMAT
    return formats and isinstance(wanted, types.Path)


def plain_cost(unit: Unit, given: Input, wanted: Type) -> int | None:
    """The `cost` of the commonest fits, which need no further check. None for the rest."""
    kind, node = given.type, given.expression
    if kind is not wanted:
        return 1 if node is None and kind is INT and wanted is FLOAT else None
    if kind is FLOAT or kind is INT or kind is BOOL or isinstance(kind, types.Reference):
        return 0 if node is None or unit.model.nodes[node].kind is not _CHOOSE else None
    return None


def cost(unit: Unit, given: Input, wanted: Type) -> int | None:
    if (plain := plain_cost(unit, given, wanted)) is not None:
        return plain
    if given.expression is None and given.type is not STRING:
        return conversion_cost(given.type, wanted)
    parts = None if wanted is ANY else _parts(unit, given, wanted)
    if parts is None:
        return 1 if _is_text(unit, given, wanted) else conversion_cost(given.type, wanted)
    worst = 0
    for part, kind in parts:
        if (part_cost := cost(unit, part, kind)) is None:
            return None
        worst = max(worst, part_cost)
    return worst


def fit(scope: Scope, given: Input, wanted: Type | None = None, what: str = "this") -> Type:
    """Settles the type that a pin takes: `wanted`, or else whatever reaches it."""
    given.wanted = wanted or given.type
    if plain_cost(scope.unit, given, given.wanted) is not None:
        return given.wanted
    unit, place = scope.unit, given.pin.place
    if given.is_empty:
        if not scope.is_loose:
            scope.error(
                given.node,
                Code.EMPTY_PIN,
                f"nothing is connected to {what}; give it a value",
                place,
            )
        return given.wanted
    if not is_value(given.type) and not isinstance(wanted, types.TypeOf):
        return scope.error(given.node, Code.NOT_A_VALUE, _not_a_value(scope, given), place)
    settled = given.type if wanted is None or wanted is ANY else wanted
    if given.type is types.WANTED and _parts(unit, given, settled) is None:
        return _settle(scope, given, settled)
    if (parts := _parts(unit, given, settled)) is not None:
        assert given.expression is not None
        unit.node_types[given.expression] = given.type = settled
        if isinstance(applied := unit.meanings.get(given.expression), Applied):
            applied.result = settled
        for part, kind in parts:
            fit(scope, part, None if wanted is UNKNOWN else kind, what)
    elif cost(unit, given, settled) is None:
        how = _HOW_TO_CONVERT.get((given.type.name, settled.name), "")
        if isinstance(settled, types.Enum) and given.type in (INT, STRING):
            how = f"; write `to_enum({settled}, x)`"
        elif isinstance(given.type, types.Enum) and settled in (INT, STRING):
            how = f"; write `{settled}(x)`"
        elif given.type is NONE:
            how = "; only objects, components and files can be none"
        scope.error(
            given.node,
            Code.WRONG_TYPE,
            f"{what} needs {a(settled)}, not {a(given.type)}{how}",
            place,
        )
    elif given.pin.literal is not None and given.type is STRING:
        _check_text(scope, given, settled)
    return given.wanted


def _settle(scope: Scope, given: Input, wanted: Type) -> Type:
    """Gives a node such as `data` the type of the pin that it feeds."""
    node = given.expression
    assert node is not None
    applied = scope.unit.meanings[node]
    assert isinstance(applied, Applied) and isinstance(applied.target, Declaration)
    if wanted is types.WANTED:
        name = applied.target.name
        message = f"say which type `{name}` gives, as in `const ITEMS: list[Item] = {name}(...)`"
        wanted = scope.error(node, Code.INCOMPLETE, message)
    scope.unit.node_types[node] = given.type = given.wanted = applied.result = wanted
    if wanted is not UNKNOWN and applied.target.settle:
        scope.unit.settled[node] = applied.target.settle(scope, node, applied)
    return wanted


def fit_declared(scope: Scope, given: Input, declared: Type | None, name: str) -> Type:
    """The type of a variable or a local, from its annotation or else its first value."""
    kind = fit(scope, given, declared, f"`{name}`")
    if declared is None and (types.contains(kind, UNSET) or types.contains(kind, NONE)):
        example = _EXAMPLES.get(type(kind))
        message = f"the type of `{name}` is unclear; say it, as in `{name}: {example or 'object'}`"
        return scope.error(given.node, Code.INCOMPLETE, message)
    return declared or (STRING if kind == STRING else kind)


def a(kind: Type) -> str:
    """A type's name with its article."""
    if kind is NONE or not is_value(kind):
        return kind.name
    return f"{'an' if kind.name[0].lower() in 'aeiou' else 'a'} {kind.name}"


def _not_a_value(scope: Scope, given: Input) -> str:
    name = scope.model[given.expression or given.node].name
    if isinstance(given.type, Namespace):
        prefix = f"{given.type.name}."
        example = next(each for each in scope.registry.nodes if each.startswith(prefix))
        return f"`{name}` is a group of nodes; pick one, such as `{example}`"
    if isinstance(given.type, types.TypeOf) and isinstance(given.type.named, types.Enum):
        return f"`{name}` is a type, not a value; for all its choices, write `choices({name})`"
    if isinstance(given.type, types.TypeOf):
        return f"`{name}` is a type, not a value"
    return f"`{name}` gives no value"


def _check_text(scope: Scope, given: Input, wanted: Type) -> None:
    literal, place = given.pin.literal, given.pin.place
    assert literal is not None and isinstance(literal.value, str)
    if isinstance(wanted, types.Path):
        if not scope.is_loose and not path_of(given).startswith(wanted.made_prefixes):
            scope.unit.paths.append(PathUse(wanted.name, path_of(given), given.node, place))
    elif escape := bad_escape(literal):
        scope.error(given.node, Code.BAD_VALUE, bad_escape_message(escape), place)
    elif isinstance(wanted, types.Name) and not scope.is_loose:
        scope.unit.paths.append(PathUse(wanted.what, literal.value, given.node, place))
    elif isinstance(wanted, types.Enum | types.Choice) and literal.value not in wanted.choices:
        choices = wanted.choices
        hint = scope.hint(literal.value, lambda: choices) or f": {', '.join(choices[:30])}"
        scope.error(
            given.node,
            Code.BAD_VALUE,
            f"{literal.spelling} is not one of the choices" + hint,
            place,
        )


def path_of(given: Input) -> str:
    assert given.pin.literal is not None
    return raw_text(given.pin.literal).replace("\\\\", "/").replace("\\", "/")


def bad_escape_message(escape: str) -> str:
    return f'`{escape}` is not an escape; strings have `\\"`, `\\\\` and `\\n`'
