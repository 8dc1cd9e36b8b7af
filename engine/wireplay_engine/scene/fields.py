"""What a component class declares: its fields, its hooks and the callbacks that it overrides."""

from __future__ import annotations

import builtins
import dataclasses
import inspect
import sys
import typing
from collections.abc import Mapping
from functools import cached_property
from typing import Any, TypeVar

from wireplay_engine.scene.hooks import CALLBACKS, Hook
from wireplay_engine.world.curves import Curve
from wireplay_engine.world.values import Color, Vec2

T = TypeVar("T")
# A class's `_used_when`: for a field, the field that it depends on, then the values of that one
# with which it has any effect. The inspector hides it otherwise.
UsedWhen = Mapping[str, tuple[Any, ...]]

_ZERO_VALUES = {"float": 0.0, "int": 0, "bool": False, "str": "", "list": [], "dict": {}}
_ZERO_VALUES |= {"Vec2": Vec2(), "Color": Color(), "Curve": Curve()}


class StoredField:
    """A field that keeps its value somewhere other than a plain attribute."""

    is_in_columns = False

    def __init__(self, default: Any) -> None:
        self.default = default
        self.name = ""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def cells_for(self, scene: Any, value: Any) -> dict[str, Any]:
        """For one that `is_in_columns`: what each of those holds for a value."""
        raise NotImplementedError


class _WatchedField(StoredField):
    def __set__(self, component: Any, value: Any) -> None:
        # With no __get__, reading finds this entry at the speed of a plain attribute.
        component.__dict__[self.name] = value
        if component._awake:
            component._field_changed(self.name)


def watched(default: T) -> T:
    """A field's default, for a field whose changes after awake call `_field_changed`."""
    return typing.cast(T, _WatchedField(default))


def _head(annotation: object) -> str:
    """The outermost name of an annotation, whether it was evaluated or not."""
    text = annotation.__name__ if isinstance(annotation, type) else str(annotation)
    return text.partition("[")[0].rpartition(".")[2]


def zero_value(annotation: object) -> object:
    """What a field with no default starts as. Copy it before changing it."""
    return None if str(annotation).endswith("None") else _ZERO_VALUES.get(_head(annotation))


def _has_own_init(owner: type) -> bool:
    """One that `@dataclass` wrote does not count: it only sets the defaults again."""
    init = vars(owner).get("__init__")
    code = getattr(init, "__code__", None)
    generated = "__dataclass_fields__" in vars(owner) and code and code.co_filename == "<string>"
    return init is not None and not generated


def _inherits_watched(kind: type, name: str) -> bool:
    if name in getattr(kind, "_hidden_defaults", ()):  # the game's own: see `Hideable`
        return False
    return any(isinstance(vars(base).get(name), _WatchedField) for base in kind.__mro__)


class ComponentInfo:
    """Read once for each class. `defaults` has its fields, in the order they were declared."""

    def __init__(self, component_class: type, base: type) -> None:
        self.component_class = component_class
        self.overrides = sum(
            callback.bit
            for callback in CALLBACKS
            if getattr(component_class, callback.method) is not getattr(base, callback.method)
        )
        self.has_init = any(_has_own_init(owner) for owner in component_class.__mro__[:-1])
        self.hooks: dict[str, Hook] = {}
        self.defaults: dict[str, Any] = {}
        self._annotations: dict[str, tuple[type, Any]] = {}
        for owner in reversed(component_class.__mro__):
            self.hooks |= {name: it for name, it in vars(owner).items() if isinstance(it, Hook)}
            if owner is not base:
                for name, annotation in inspect.get_annotations(owner).items():
                    if name[0] != "_" and _head(annotation) != "ClassVar":
                        self._annotations[name] = (owner, annotation)
        # Those that a class attribute cannot serve are set on each component.
        self.own_defaults: dict[str, Any] = {}
        for name, (_, annotation) in self._annotations.items():
            if name not in self.hooks:
                self._add_field(name, annotation)

    def _add_field(self, name: str, annotation: object) -> None:
        kind, missing = self.component_class, inspect.Parameter.empty
        declared = inspect.getattr_static(kind, name, missing)
        if declared is missing:
            declared = getattr(kind, "__dataclass_fields__", {}).get(name, missing)
        elif not hasattr(declared, "__set__") and _inherits_watched(kind, name):
            declared = _WatchedField(declared)  # a new default for a field that stays watched
            declared.name = name
            setattr(kind, name, declared)
        default = declared
        if isinstance(declared, dataclasses.Field):
            default = missing if declared.default is dataclasses.MISSING else declared.default
            if declared.default_factory is not dataclasses.MISSING:
                default = declared.default_factory()
        if default is missing:
            default = zero_value(annotation)
        elif isinstance(declared, StoredField):
            default = declared.default
        self.defaults[name] = default
        in_class = default is declared and not isinstance(default, list | dict | set)
        if not in_class and not hasattr(declared, "lanes"):
            self.own_defaults[name] = default

    def settle(self) -> None:
        """Called before the class is used in a scene, when its decorators have had their turn."""
        kind: Any = self.component_class
        # The engine keeps components in dicts, and `@dataclass` makes them unhashable.
        if kind.__eq__ is not object.__eq__ or kind.__hash__ is not object.__hash__:
            kind.__eq__, kind.__hash__ = object.__eq__, object.__hash__
        if not self.has_init and hasattr(kind, "__post_init__"):
            kind.__init__, self.has_init = kind.__post_init__, True

    @cached_property
    def types(self) -> dict[str, Any]:
        """Each field's type. One that cannot be resolved is `Any`."""
        return {name: resolve_type(*self._annotations[name]) for name in self.defaults}


def resolve_type(owner: Any, annotation: Any) -> Any:
    """Evaluates an annotation of a class or function as its module would, or gives `Any`."""
    module = getattr(owner, "__globals__", None) or vars(sys.modules.get(owner.__module__, typing))
    named = annotation
    if type(annotation) is str and annotation != owner.__name__:
        named = module.get(annotation, vars(builtins).get(annotation))
    if type(named) is type:  # as most are; evaluating them all would slow each start
        return named
    holder = type("Holder", (), {"__annotations__": {"value": annotation}})
    try:
        return typing.get_type_hints(holder, module, {owner.__name__: owner} | module, True)[
            "value"
        ]
    except (NameError, TypeError, AttributeError, SyntaxError):
        return Any


def pure(method: T) -> T:
    """Marks a component's method as having no effects, so graphs may call it in an expression."""
    method.is_pure = True  # type: ignore[attr-defined]
    return method
