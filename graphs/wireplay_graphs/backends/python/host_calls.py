"""The Python text of a host call: lanes made into Python's values, and its result into lanes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from wireplay_graphs import types
from wireplay_graphs.backends.python.names import Names
from wireplay_graphs.conversion import converter_of
from wireplay_graphs.ir.code import HostFunction, Member
from wireplay_graphs.types import Type


def call_text(function: HostFunction, lanes: Sequence[str], names: Names) -> str:
    remaining, callee = iter(lanes), function.callee
    arguments = [_boxed(kind, remaining, names) for kind in function.parameters]
    for index, keyword in enumerate(function.keywords, len(arguments) - len(function.keywords)):
        arguments[index] = f"{keyword}={arguments[index]}"
    if not isinstance(callee, Member):
        text = f"{names.external(callee)}({', '.join(arguments)})"
    else:
        assert callee.name.isidentifier()
        text, others = f"{arguments[0]}.{callee.name}", ", ".join(arguments[1:])
        text += {"get": "", "set": f" = {others}", "call": f"({others})"}[callee.use]
    if function.trust == "checked":
        return f"verified({names.external(function.result)}, {text}, host)"
    return text


def gives_parts(function: HostFunction) -> bool:
    return isinstance(function.result, types.Record)


def lane_texts(function: HostFunction, result: str, names: Names) -> list[str]:
    return [result] if function.trust == "exact" else _unboxed(function.result, result, names)


def _boxed(kind: Type, lanes: Iterator[str], names: Names) -> str:
    if isinstance(kind, types.NamedValues):
        pairs = (f"{name!a}: {_boxed(each, lanes, names)}" for name, each in kind.fields.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(kind, types.Record):
        parts = [_boxed(each, lanes, names) for each in kind.fields.values()]
        return f"new_tuple({names.external(kind.python)}, ({', '.join(parts)},))"
    if isinstance(kind, types.Reference):
        return f"{names.member(kind, 'wrap')}(host, {next(lanes)})"
    if isinstance(kind, types.Enum):
        return f"{names.external(kind.choices)}[{next(lanes)}]"
    if isinstance(kind, types.Provided):
        return names.provision(kind)
    if isinstance(kind, types.Fixed):
        return ascii(kind.value) if type(kind.value) is str else names.external(kind.value)
    return names.external(kind.named) if isinstance(kind, types.TypeOf) else next(lanes)


def _unboxed(kind: Type, value: str, names: Names) -> list[str]:
    if isinstance(kind, types.Record):
        parts = enumerate(kind.fields.values())
        return [lane for at, each in parts for lane in _unboxed(each, f"{value}[{at}]", names)]
    if isinstance(kind, types.Reference):
        return [f"{names.member(kind, 'unwrap')}(host, {value})"]
    if isinstance(kind, types.Enum):
        return [f"{names.external(kind.indexes)}[{value}]"]
    return [f"{convert.__name__}({value})" if (convert := converter_of(kind)) else value]
