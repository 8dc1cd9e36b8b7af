"""`@inline`: a node written as arithmetic on IR values, so that both tiers can run it.

The function runs while a graph is compiled. Its arguments are `Value`s, whose operators build
the operations; the annotations below give the pins their types. A `site: CallSite` is no pin.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from wireplay_graphs import types
from wireplay_graphs.ir.values import Value, constant, record
from wireplay_graphs.registry import (
    REQUIRED,
    CallSite,
    Declaration,
    Effect,
    Parameter,
    Passing,
    Registry,
)
from wireplay_graphs.types import BOOL, FLOAT, INT, STRING, Type
from wireplay_nodes.binding import declaring
from wireplay_nodes.running.references import COLOR, OBJECT, VEC2

F = TypeVar("F", bound=Callable[..., Any])


class Each:
    """The node has one overload for each of these types."""

    def __init__(self, *kinds: Type) -> None:
        self.kinds = kinds


Bool = Annotated[Any, BOOL]
Int = Annotated[Any, INT]
Float = Annotated[Any, FLOAT]
Text = Annotated[Any, STRING]
Vector = Annotated[Any, VEC2]
Colour = Annotated[Any, COLOR]
Object = Annotated[Any, OBJECT]
Number = Annotated[Any, Each(INT, FLOAT)]
NumberOrVector = Annotated[Any, Each(INT, FLOAT, VEC2)]
Blendable = Annotated[Any, Each(FLOAT, VEC2, COLOR)]


@dataclass(frozen=True)
class InlineSpec(declaring.NodeSpec):
    """Marks a function that builds IR."""


def inline(
    path: str,
    effect: Effect = Effect.PURE,
    outputs: Mapping[str, Mapping[str, Any]] | None = None,
    **options: Any,
) -> Callable[[F], F]:
    """`options` are fields of its `Declaration`. An `assign` takes the pins and then the value."""

    def mark(function: F) -> F:
        declaring.SPECS[function] = InlineSpec(path, effect, outputs or {}, options)
        return function

    return mark


def declare(registry: Registry, function: Any, spec: InlineSpec) -> Iterator[Declaration]:
    annotations = function.__annotations__
    marks = (mark for each in annotations.values() for mark in getattr(each, "__metadata__", ()))
    overloads = next((mark for mark in marks if isinstance(mark, Each)), Each(types.NOTHING))
    pins = inspect.signature(function).parameters
    takes_site = annotations.get(next(iter(pins), "")) is CallSite

    def kind_of(name: str, each: Type) -> Type:
        if overloads in getattr(annotations[name], "__metadata__", ()):
            return each
        return declaring.required_type(registry, function, name, annotations[name])

    def build(site: CallSite, arguments: Sequence[Any]) -> Value | None:
        result: Value | None = function(*[site] * takes_site, *arguments)
        return result

    options = {"is_constant": spec.effect is Effect.PURE and not takes_site, **spec.options}
    if options.pop("shares_nothing", False):  # so a const needs no copy
        options["build_for_const"] = build
    if setter := options.get("assign"):
        options["assign"] = lambda site, pins, value: setter(*[site] * takes_site, *pins, value)
    for each in overloads.kinds:
        parameters = tuple(
            Parameter(
                name.rstrip("_"),
                kind_of(name, each),
                REQUIRED if pin.default is pin.empty else pin.default,
                declaring.passing_of(annotations[name]),
            )
            for name, pin in list(pins.items())[takes_site:]
        )
        doc = inspect.cleandoc(function.__doc__ or "")
        outputs = declaring.output_parameters(registry, function, spec)
        result = kind_of("return", each)
        yield Declaration(
            spec.path, doc, parameters, result, build, spec.effect, outputs, **options
        )


Lazy = Passing.LAZY
Place = Passing.PLACE
WrittenOut = Passing.LITERAL


def fixed(site: CallSite, value: Any) -> Any:
    return constant(site.builder, value)


def vector(x: Value, y: Any) -> Any:
    return record(VEC2, x.as_float(), x.like(y).as_float())


def each_part(function: Callable[..., Any], *values: Value) -> Any:
    """Applies a function of numbers to each part of some vectors, or to plain numbers."""
    kind = values[0].type
    if not isinstance(kind, types.Record):
        return function(*values)
    return record(kind, *[function(*[it.field(name) for it in values]) for name in kind.fields])
