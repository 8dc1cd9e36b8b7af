"""Which parts of a component or a service are state.

Checkpoints, saved games and hashes all ask here. Beside their fields, the engine's own classes
have state only through a pair of methods:

    def _capture(self) -> DoorState: ...
    def _restore(self, state: DoorState) -> None: ...

The state is a NamedTuple of plain values, and its defaults are the state of a new one. It is
stored by its fields' names and checked against their annotations. `_restore` runs no callback,
and rebuilds whatever is derived. A service may name fields in `_unsaved`, or all of them with
`_is_saved = False`: checkpoints keep those, and loading a saved game leaves them as they are.

A game's own classes need no such methods: their attributes are their state, but for those that
they name in `_unsaved`.
"""

from __future__ import annotations

import inspect
from abc import ABC
from collections.abc import Callable
from functools import cached_property
from types import MemberDescriptorType
from typing import Any, Generic
from weakref import WeakKeyDictionary

from wireplay_engine.scene.component import Component, Script
from wireplay_engine.scene.errors import WIREPLAY_PACKAGES
from wireplay_engine.scene.fields import resolve_type
from wireplay_engine.scene.services import Storage
from wireplay_engine.world.copying import IMMUTABLE

_ABSENT = object()


def is_built_in(kind: type) -> bool:
    return kind.__module__.partition(".")[0] in WIREPLAY_PACKAGES


class Schema:
    """Of one class. `fields` has all of a component's, and `loose_fields` those not in columns."""

    def __init__(self, kind: type) -> None:
        self._base = base = next((it for it in kind.__mro__ if is_built_in(it)), object)
        self.is_storage = issubclass(kind, Storage)
        self.capture: Callable[[Any], Any] | None = getattr(base, "_capture", None)
        self.restore: Callable[[Any, Any], None] | None = getattr(base, "_restore", None)
        self.fields = tuple(kind._info.defaults) if issubclass(kind, Component) else ()
        self.loose_fields = tuple(
            name
            for name in self.fields
            if not getattr(inspect.getattr_static(kind, name, None), "is_in_columns", False)
        )
        own = [
            it for it in kind.__mro__ if not is_built_in(it) and it not in (object, ABC, Generic)
        ]
        self._has_attributes = bool(own)
        self._unsaved = getattr(kind, "_unsaved", ())
        self._declared = {name for it in own for name in inspect.get_annotations(it)}
        members = (member for it in own for member in vars(it).items())
        self._slots = [name for name, it in members if isinstance(it, MemberDescriptorType)]
        self.is_all_the_games = base is object
        self.has_loose_state = bool(own or self.loose_fields or self.capture)

    @cached_property
    def state_type(self) -> Any:
        """What `capture` gives."""
        if self.capture is None:
            return type(None)
        return resolve_type(self.capture, self.capture.__annotations__["return"])

    @cached_property
    def saved_fields(self) -> list[str]:
        """Those of its state that belong in a saved game."""
        if self.capture is None or not getattr(self._base, "_is_saved", True):
            return []
        unsaved = getattr(self._base, "_unsaved", ())
        return [name for name in self.state_type._fields if name not in unsaved]

    @cached_property
    def fields_never_none(self) -> set[str]:
        """Those of the built-in base that have a default. The engine counts on their types."""
        defaults = self._base._info.defaults if issubclass(self._base, Component) else {}
        return {name for name, default in defaults.items() if default is not None}

    def fresh_state(self) -> Any:
        return self.state_type() if self.capture else None

    def owns(self, attribute: str) -> bool:
        """Whether it is the game's, and no field. A built-in base may have private ones too."""
        if not self._has_attributes or attribute in self.fields or attribute.startswith("__"):
            return False
        is_private = attribute.startswith("_")
        if attribute in self._unsaved or (is_private and hasattr(self._base, attribute)):
            return False
        is_plain = self._base in (object, Component, Script)
        return is_plain or not is_private or attribute in self._declared

    def attributes(self, owner: object) -> dict[str, Any]:
        if not self._has_attributes:
            return {}
        found = dict(getattr(owner, "__dict__", ()))
        found |= {name: getattr(owner, name) for name in self._slots if hasattr(owner, name)}
        return {name: value for name, value in found.items() if self.owns(name)}

    def put_attributes(self, owner: object, values: dict[str, Any]) -> None:
        """Past any property or `__setattr__` of the game's."""
        for name, value in values.items():
            if name in self._slots:
                object.__setattr__(owner, name, value)
            else:
                vars(owner)[name] = value

    def replace_attributes(self, owner: object, values: dict[str, Any]) -> None:
        for name in self.attributes(owner).keys() - values.keys():
            if name in self._slots:
                object.__delattr__(owner, name)
            else:
                del vars(owner)[name]
        self.put_attributes(owner, values)


_SCHEMAS: WeakKeyDictionary[type, Schema] = WeakKeyDictionary()


def schema_of(kind: type) -> Schema:
    if (schema := _SCHEMAS.get(kind)) is None:
        schema = _SCHEMAS[kind] = Schema(kind)
    return schema


def put_fields(component: Component, values: dict[str, Any]) -> None:
    """Without calling `_field_changed`, which only a component that is awake gets."""
    is_awake, component._awake = component._awake, False
    try:
        for name, value in values.items():
            if type(value) in IMMUTABLE:
                present = getattr(component, name, _ABSENT)
                # By `repr`, because 0.0 and -0.0 are equal, as are 1 and True.
                if present is value or repr(present) == repr(value):
                    continue
            setattr(component, name, value)
    finally:
        component._awake = is_awake
