"""`@node`: a typed Python function is a whole node."""

from __future__ import annotations

import inspect
import operator
import re
import typing
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, overload
from weakref import WeakKeyDictionary

from wireplay_engine.scene.errors import WIREPLAY_PACKAGES
from wireplay_engine.scene.fields import resolve_type
from wireplay_engine.scene.scene import Scene
from wireplay_graphs import types
from wireplay_graphs.conversion import checked
from wireplay_graphs.failures import Cause, RunFailure
from wireplay_graphs.ir import code
from wireplay_graphs.ir.code import Effects
from wireplay_graphs.ir.hosting import ask_host, call_host, known, method, provided
from wireplay_graphs.ir.values import Value, break_if, lanes_of, when
from wireplay_graphs.lowering import converting
from wireplay_graphs.machine import operators
from wireplay_graphs.machine.fast_paths import Native, holds_something
from wireplay_graphs.registry import (
    REQUIRED,
    CallSite,
    Declaration,
    Effect,
    Parameter,
    Passing,
    Registry,
)
from wireplay_graphs.types import Type
from wireplay_nodes.binding.python_types import is_optional, type_of
from wireplay_nodes.running.context import Context
from wireplay_nodes.running.references import SCENE, GameReference

F = TypeVar("F", bound=Callable[..., Any])

_EFFECTS = {Effect.PURE: Effects.READS, Effect.CHANGES_FIRST: Effects.CHANGES_ITEMS}
_SCHEDULER = types.Provided(operator.attrgetter("scheduler"))
_PATH = re.compile(r"(?:[^/]+/)*[^\W\d]\w*(?:\.[^\W\d]\w*)*")


class NodeError(TypeError):
    """A function cannot be a node. The message names it and says why."""


@dataclass(frozen=True)
class NodeSpec:
    path: str
    effect: Effect
    outputs: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    options: Mapping[str, Any] = field(default_factory=dict)  # further fields of its Declaration
    call_options: Mapping[str, Any] = field(default_factory=dict)  # and of its HostFunction
    gives_from_first: bool = False


SPECS: WeakKeyDictionary[Callable[..., Any], NodeSpec] = WeakKeyDictionary()


@overload
def node(path: F, /) -> F: ...
@overload
def node(
    path: str = "",
    /,
    *,
    pure: bool = False,
    outputs: Iterable[str] | Mapping[str, Mapping[str, Any]] = (),
) -> Callable[[F], F]: ...
def node(path: Any = "", /, *, pure: bool = False, outputs: Any = ()) -> Any:
    """Makes a typed function a node. `path` is its category and name, as in `combat/falloff`.

    A `pure` node has no effects and may stand in an expression. A parameter annotated `Scene` or
    `Context` is filled in. A generator waits: it yields seconds, or None for one frame. With
    `outputs`, it returns the name of the signal output to take, or that name and its values.
    """
    if callable(path):
        return node()(path)
    named = outputs if isinstance(outputs, Mapping) else {name: {} for name in outputs}
    return built_in(path, Effect.PURE if pure and not named else Effect.ACTION, named)


def built_in(
    path: str,
    effect: Effect = Effect.PURE,
    outputs: Mapping[str, Mapping[str, Any]] | None = None,
    *,
    native: Native | None = None,
    only_looks: bool = False,
    gives_from_first: bool = False,
    **options: Any,
) -> Callable[[F], F]:
    """`node` with everything that a `Declaration` and a `HostFunction` can say.

    `gives_from_first` means that its result is made only of parts of its first argument.
    """

    def mark(function: F) -> F:
        full = path or f"custom/{function.__name__}"
        if not _PATH.fullmatch(full):
            raise NodeError(f"{full!r} is not a node's path; write it like 'combat/falloff'")
        waits = inspect.isgeneratorfunction(function)
        SPECS[function] = NodeSpec(
            full,
            Effect.WAITS if waits else effect,
            outputs or {},
            options,
            {"native": native, "only_looks": only_looks},
            gives_from_first,
        )
        return function

    return mark


def annotation_of(function: Any, name: str) -> Any:
    annotation = function.__annotations__.get(name, Any if name != "return" else None)
    return resolve_type(function, annotation) if isinstance(annotation, str) else annotation


def passing_of(annotation: Any) -> Passing:
    marks = getattr(annotation, "__metadata__", ())
    return next((mark for mark in marks if isinstance(mark, Passing)), Passing.VALUE)


def required_type(registry: Registry, function: Any, name: str, annotation: Any) -> Type:
    kind = type_of(registry, annotation)
    if kind is None:
        its, what = function.__code__, "its result" if name == "return" else f"`{name}`"
        raise NodeError(
            f"{its.co_filename}:{its.co_firstlineno}: `{function.__name__}` cannot be a node: "
            f"annotate {what} with a type that graphs have, such as float, Vec2 or list[int]"
        )
    return kind


def output_parameters(
    registry: Registry, function: Any, spec: NodeSpec
) -> dict[str, tuple[Parameter, ...]]:
    return {
        output: tuple(
            Parameter(name, required_type(registry, function, name, annotation))
            for name, annotation in values.items()
        )
        for output, values in spec.outputs.items()
    }


def declare(
    registry: Registry, function: Any, spec: NodeSpec, owner: Type | None = None
) -> Declaration:
    """With an `owner`, the function is a method, and is looked up on the object when called."""
    parameters: list[Parameter] = []
    plan: list[_Argument] = []
    for index, (name, declared) in enumerate(inspect.signature(function).parameters.items()):
        is_receiver = owner is not None and index == 0
        annotation = None if is_receiver else annotation_of(function, name)
        keyword = name if declared.kind is declared.KEYWORD_ONLY else ""
        if annotation in (Scene, Context):
            plan.append(_Argument(keyword, annotation))
            continue
        if declared.kind in (declared.VAR_POSITIONAL, declared.VAR_KEYWORD):
            annotation = Any
        kind = (is_receiver and owner) or required_type(registry, function, name, annotation)
        default = REQUIRED if declared.default is declared.empty else declared.default
        _require_default(function, name, kind, default)
        parameters.append(Parameter(name, kind, default, passing_of(annotation)))
        plan.append(_Argument(keyword, None, is_optional(annotation) or kind is types.ANY, kind))
    returns = annotation_of(function, "return")
    if spec.effect is Effect.WAITS:
        gives = typing.get_origin(returns) is Generator and len(typing.get_args(returns)) == 3
        returns = typing.get_args(returns)[2] if gives else None
    outputs = output_parameters(registry, function, spec)
    result = types.NOTHING if outputs else required_type(registry, function, "return", returns)
    injected = {each.injected for each in plan} - {None}
    call = _Call(function, plan, spec, outputs, owner is not None)
    options: dict[str, Any] = {"build_for_const": call.copying} if spec.gives_from_first else {}
    return Declaration(
        spec.path,
        inspect.cleandoc(function.__doc__ or ""),
        tuple(parameters),
        result,
        call,
        spec.effect,
        outputs,
        is_constant=spec.effect is Effect.PURE and not injected,
        uses_instance=Context in injected,
        is_custom=not is_built_in(function),
        **options,
        **spec.options,
    )


def _require_default(function: Any, name: str, kind: Type, default: Any) -> None:
    if default is not REQUIRED and default is not None:
        try:
            checked(kind, default, None)
        except TypeError as error:
            raise NodeError(f"the default of `{name}` in `{function.__name__}`: {error}") from None


class _Argument(typing.NamedTuple):
    keyword: str
    injected: type | None
    may_be_none: bool = False
    kind: Type = types.ANY


@dataclass
class _Call:
    function: Callable[..., Any]
    plan: list[_Argument]
    spec: NodeSpec
    outputs: dict[str, tuple[Parameter, ...]]
    is_method: bool

    def __call__(self, site: CallSite, arguments: Sequence[Value]) -> Value | None:
        builder, values = site.builder, list(self._values(site, iter(arguments)))
        kind = types.ANY if self.outputs else site.result_type
        is_checked = kind not in (types.NOTHING, types.ANY) and not is_built_in(self.function)
        trust: Literal["checked", "converted"] = "checked" if is_checked else "converted"
        waits = self.spec.effect is Effect.WAITS
        function = code.HostFunction(
            method(self.function.__name__) if self.is_method else self.function,
            tuple([value.type for value in values]),
            types.ANY if waits else kind,
            _EFFECTS.get(self.spec.effect, Effects.ANY),
            tuple([each.keyword for each in self.plan if each.keyword]),
            "converted" if waits else trust,
            **self.spec.call_options,
        )
        result = Value(builder, function.result, builder.host(function, lanes_of(values)))
        if waits:
            result = ask_host(code.Member("get", "result"), kind, _waited_for(result), trust=trust)
        if not self.outputs:
            return result
        self._take_output(site, result)
        return None

    def copying(self, site: CallSite, arguments: Sequence[Value]) -> Value:
        result = self(site, arguments)
        assert result is not None
        return operators.deep_copy(result)

    def _values(self, site: CallSite, remaining: Iterator[Value]) -> Iterator[Value]:
        for argument in self.plan:
            if argument.injected:
                yield (
                    provided(site.builder, SCENE) if argument.injected is Scene else _context(site)
                )
                continue
            value = next(remaining)
            if isinstance(value.type, GameReference) and not argument.may_be_none:
                value.type.require(value)
            yield checked_for(argument.kind, value)

    def _take_output(self, site: CallSite, result: Value) -> None:
        names = known(site.builder, tuple(self.outputs))
        taken = ask_host(_position_of_output, types.INT, result, names)
        for position, (output, parameters) in enumerate(self.outputs.items()):
            with when(taken == position):
                values = [
                    ask_host(operator.getitem, it.type, result, result.like(index))
                    for index, it in enumerate(parameters, 1)
                ]
                site.fire(output, *values)


def _waited_for(generator: Value) -> Value:
    """Gives what has its `result`."""
    builder = generator.builder
    scheduler = provided(builder, _SCHEDULER)
    wait = ask_host(method("wait_for"), types.ANY, scheduler, generator)
    with builder.loop():
        break_if(call_host(method("advance"), types.BOOL, scheduler, wait))
        builder.add(code.Wait(builder.site))
    return wait


def checked_for(kind: Type, value: Value) -> Value:
    """The value for Python code that expects a `kind`. A computed choice is checked as it runs."""
    is_given = value.type is not types.NONE
    if isinstance(kind, types.Choice) and is_given and value.known not in kind.choices:
        return converting.checked(kind, value)
    return value


def is_built_in(thing: Any) -> bool:
    """Whether a function or a class is Wireplay's, and not a game's."""
    return str(thing.__module__).partition(".")[0] in WIREPLAY_PACKAGES


def _position_of_output(result: Any, outputs: tuple[str, ...]) -> int:
    name = result[0] if isinstance(result, tuple) and result else result
    if name is not None and name not in outputs:
        raise RunFailure(
            Cause.BAD_VALUE, f"the node returned {name!r}, but its outputs are {', '.join(outputs)}"
        )
    return -1 if name is None else outputs.index(name)


def _context(site: CallSite) -> Value:
    kept = site.memory("context", types.ANY)
    with when(~holds_something(kept.get())):
        table, row = site.instance()
        arguments = provided(site.builder, SCENE), known(site.builder, table), row
        kept.set(ask_host(_new_context, types.ANY, *arguments, is_rare=True))
    return kept.get()


def _new_context(scene: Scene, table: str, row: int) -> Context:
    component = scene.tables[table].owner_at(row)._component
    return Context(scene, component.game_object, component, {})
