"""Lets a game keep a name of its own that a built-in component has too."""

from __future__ import annotations

import inspect
from typing import TYPE_CHECKING, Any, ClassVar, Self, cast

from wireplay_engine.scene.component import Component
from wireplay_engine.scene.fields import StoredField, zero_value
from wireplay_engine.scene.schema import is_built_in
from wireplay_engine.translation.service import Locale


class Hideable(Component):
    """A subclass hides a field of `_hideable` with an annotation, a method or a property.

    The engine reads such fields through `_fields`, and so finds the built-in default.
    """

    _hideable: ClassVar[set[str]] = set()
    _hidden_defaults: ClassVar[dict[str, Any]] = {}
    _translated: ClassVar[frozenset[str]] = frozenset()  # the fields that follow the language

    def __init_subclass__(cls, **options: Any) -> None:
        if is_built_in(cls):
            super().__init_subclass__(**options)
            return
        defaults, annotations = cls._info.defaults, inspect.get_annotations(cls)  # the base's info
        members = {
            name for name in cls._hideable if _is_member(inspect.getattr_static(cls, name, 0))
        }
        own = cls._hideable & defaults.keys() & (members | annotations.keys())
        for name in own - members - vars(cls).keys() - cls._hidden_defaults.keys():
            setattr(cls, name, zero_value(annotations[name]))  # or it would inherit the field
        cls._hidden_defaults = {name: defaults[name] for name in own} | cls._hidden_defaults
        super().__init_subclass__(**options)
        for name in members:
            cls._info.defaults.pop(name, None)

    @property
    def _fields(self) -> Self:
        return cast(Self, _Unhidden(self)) if self._hidden_defaults else self

    def _cloned_from(self, original: Component) -> None:
        if locale := self.scene.services.get(Locale):
            locale._copy_notes(original, self)

    @classmethod
    def _yields(cls, field: str) -> bool:
        """Whether it is a built-in field that gives way to any other of its name."""
        return field in cls._hideable and field not in cls._hidden_defaults


class _HideableProperty(property):
    """It is read-only, but a game's subclass may assign an attribute of the same name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, component: Any, owner: type | None = None) -> Any:
        if component is not None and self._name in vars(component):
            return vars(component)[self._name]
        return super().__get__(component, owner)

    def __set__(self, component: Any, value: Any) -> None:
        if is_built_in(type(component)):
            raise AttributeError(f"{type(component).__name__}.{self._name} can only be read")
        vars(component)[self._name] = value


if TYPE_CHECKING:  # mypy knows only `property` itself as a decorator
    hideable_property = property
else:
    hideable_property = _HideableProperty


def is_hook_hidden(component: Component, hook: str) -> bool:
    """Whether the game has a hook of that name on the same object, or a method in its place."""
    declared = (it._info.hooks.get(hook) for it in component.game_object._components)
    return hook not in component._info.hooks or any(it and it._is_custom for it in declared)


class _Unhidden:
    def __init__(self, component: Hideable) -> None:
        self._component = component

    def __getattr__(self, name: str) -> Any:
        hidden = self._component._hidden_defaults
        return hidden[name] if name in hidden else getattr(self._component, name)


def _is_member(value: object) -> bool:
    """Whether it is a method or a property, of any kind."""
    return hasattr(value, "__get__") and not isinstance(value, StoredField)
