"""Converts between a graph's values and Python's. `host` is whatever references need."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping
from numbers import Integral, Real
from typing import Any, TypeVar

from wireplay_graphs import grids, types
from wireplay_graphs.failures import Cause, RunFailure
from wireplay_graphs.problems import did_you_mean
from wireplay_graphs.types import Type

T = TypeVar("T")


def as_int(value: Any) -> int:
    number = operator.index(value)
    if not -(1 << 63) <= number < 1 << 63:
        raise RunFailure(Cause.OVERFLOW, "the result is too large for an int")
    return number


def as_text(value: Any) -> str:
    """Python can put anything in a list of strings, and machine code reads only strings."""
    return value if isinstance(value, str) else to_text(value)


def as_path(value: Any) -> str | None:
    return None if value is None else as_text(value)


def converter_of(kind: Type) -> Callable[[Any], Any] | None:
    """What makes a lane of a plain type from Python's value."""
    if isinstance(kind, types.Path):
        return as_path
    return as_text if isinstance(kind, types.Choice | types.Name) else _CONVERTERS.get(kind)


_CONVERTERS: dict[Type, Callable[[Any], Any]] = {
    types.INT: as_int,
    types.FLOAT: float,
    types.BOOL: bool,
    types.STRING: as_text,
}


def is_plainly(kind: Type, value: Any) -> bool:
    """A quick test for the commonest values, which `checked` would give back as they are."""
    if kind is types.FLOAT:
        return type(value) is float
    if kind is types.INT:
        return type(value) is int and -(1 << 63) <= value < 1 << 63
    if type(kind) is not types.Record or not kind.is_vector or type(value) is not kind.python:
        return False
    for part in value:  # type: ignore[attr-defined]  # noqa: SIM110 (a generator costs twice as much)
        if type(part) is not float:
            return False
    return True


def checked(kind: Type, value: Any, host: Any) -> Any:
    """`value` in the form that graphs keep in lists. Raises TypeError if it is no `kind`."""
    return along_type(kind, value, _checked_leaf, host)


def along_type(kind: Type, value: Any, leaf: Callable[[Type, Any, T], Any], host: T) -> Any:
    """A copy, with what `leaf` gives for each part that is no record, list or map.

    Raises TypeError if the value has another shape than its type.
    """
    if isinstance(kind, types.Record):
        if isinstance(value, tuple | list) and len(value) == len(kind.fields):
            pairs = zip(kind.fields.values(), value, strict=True)
            value = tuple.__new__(kind.python, [along_type(*it, leaf, host) for it in pairs])
            if isinstance(kind, types.GridOf) and not grids.is_whole(value):
                columns, rows, values = value
                raise TypeError(f"a grid of {columns} by {rows} cannot have {len(values)} values")
            return value
    elif isinstance(kind, types.ListOf):
        if isinstance(value, list | tuple):
            return [along_type(kind.item, item, leaf, host) for item in value]
    elif isinstance(kind, types.MapOf):
        if isinstance(value, Mapping):
            return {
                along_type(kind.key, key, leaf, host): along_type(kind.value, item, leaf, host)
                for key, item in value.items()
            }
    else:
        return leaf(kind, value, host)
    raise _unexpected(kind, value)


def _checked_leaf(kind: Type, value: Any, host: Any) -> Any:
    if kind is types.FLOAT:
        if type(value) is float or (isinstance(value, Real) and not isinstance(value, bool)):
            return float(value)
    elif kind is types.INT:
        is_whole = isinstance(value, Integral) and not isinstance(value, bool)
        if is_whole and -(1 << 63) <= int(value) < 1 << 63:
            return int(value)
    elif isinstance(kind, types.Reference):
        return kind.wrap(host, kind.unwrap(host, value))
    elif isinstance(kind, types.Enum | types.Choice):
        if isinstance(value, str):
            if value not in kind.choices:
                hint = did_you_mean(value, kind.choices) or f": {', '.join(kind.choices)}"
                raise TypeError(f'"{value}" is not one of the choices' + hint)
            return value
    elif isinstance(kind, types.Path):
        if value is None or isinstance(value, str):
            return value and kind.python(value.replace("\\", "/"))
    elif kind is types.BOOL and type(value).__module__ == "numpy" and value.dtype.kind == "b":
        return bool(value)
    elif kind is types.ANY or isinstance(value, bool if kind is types.BOOL else str):
        return value
    raise _unexpected(kind, value)


def _unexpected(kind: Type, value: Any) -> TypeError:
    return TypeError(f"expected {kind.name}, not {describe(value)}")


def verified(kind: Type, result: Any, host: Any) -> Any:
    """What a game's own Python code gave. A list or a map stays itself, and is not looked into."""
    if types.has_containers(kind):
        shape = {types.ListOf: list, types.MapOf: dict}.get(type(kind), tuple)
        if isinstance(kind, types.GridOf):
            if isinstance(result, grids.CellGrid) and grids.is_whole(result):
                return result
        elif isinstance(result, shape):
            return result
    try:
        return checked(kind, result, host)
    except TypeError as error:
        raise RunFailure(Cause.WRONG_TYPE, f"its result is wrong: {error}") from None


def describe(value: Any) -> str:
    if value is None or isinstance(value, bool | int | float | str):
        return f'"{value[:40]}"' if isinstance(value, str) else to_text(value)[:40]
    names = {"dict": "map", "Vec2": "vec2", "Color": "color", "GameObject": "object"}
    return f"a value of type {names.get(type(value).__name__, type(value).__name__)}"


def to_lanes(kind: Type, value: Any, host: Any) -> list[Any]:
    """The lanes of a value that `checked` has passed, or that a hook was fired with."""
    if isinstance(kind, types.Record):
        parts = zip(kind.fields.values(), value, strict=True)
        return [lane for each, part in parts for lane in to_lanes(each, part, host)]
    if isinstance(kind, types.Reference):
        return [kind.unwrap(host, value)]
    if isinstance(kind, types.Enum):
        return [kind.indexes[value]]
    return [convert(value) if (convert := converter_of(kind)) else value]


def from_lanes(kind: Type, lanes: Iterator[Any], host: Any) -> Any:
    if isinstance(kind, types.Record):
        parts = [from_lanes(each, lanes, host) for each in kind.fields.values()]
        if isinstance(kind, types.NamedValues):
            return dict(zip(kind.fields, parts, strict=True))
        return tuple.__new__(kind.python, parts)
    if isinstance(kind, types.Reference):
        return kind.wrap(host, next(lanes))
    return kind.choices[next(lanes)] if isinstance(kind, types.Enum) else next(lanes)


def to_text(value: Any) -> str:
    """What `log` prints and what a string interpolates."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        return repr(value)
    if isinstance(value, list):
        return f"[{', '.join(map(_quoted, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_quoted(k)}: {_quoted(v)}' for k, v in value.items())}}}"
    if isinstance(value, grids.CellGrid):
        return f"grid({to_text(grids.rows_of(value))})"
    if isinstance(value, tuple):
        return f"({', '.join(map(_quoted, value))})"
    return "none" if is_none(value) else str(value)


def is_none(value: Any) -> bool:
    """Whether a reference is none or destroyed."""
    owner = getattr(value, "_component", value)  # a graph may have a var named `is_valid`
    return value is None or not getattr(owner, "is_valid", True)


def _quoted(value: Any) -> str:
    return f'"{value}"' if isinstance(value, str) else to_text(value)
