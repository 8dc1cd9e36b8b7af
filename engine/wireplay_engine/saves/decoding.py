"""Reads what `encoding.py` writes. The file is a stranger's, so it can call nothing.

A record comes back as a `StoredRecord`. What reads it as a type makes the real one.
"""

from __future__ import annotations

import base64
import enum
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from operator import or_
from random import Random
from types import SimpleNamespace
from typing import Any

import numpy as np

from wireplay_engine.saves.encoding import AS_THEY_ARE, COLLECTIONS, FACTORIES, may_be_bound
from wireplay_engine.saves.game_names import GameNames
from wireplay_engine.saves.values import FrozenMap
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.scene import Scene
from wireplay_engine.scene.tombstones import gone_component, gone_object
from wireplay_engine.world.copying import Copier
from wireplay_engine.world.values import Color, Vec2


class StoredRecord(FrozenMap):
    name = ""


class StoredInstance:
    """An instance of one of the game's classes, until `Conformer` makes the real one."""

    def __init__(self, kind: type) -> None:
        self.kind = kind
        self.attributes: dict[str, Any] = {}


@dataclass(frozen=True)
class StoredMethod:
    owner: Any
    function: Callable[..., Any]


def expect(value: Any, *kinds: type) -> Any:
    if type(value) not in kinds:
        raise ValueError(f"it has a {type(value).__name__} where a {kinds[0].__name__} belongs")
    return value


class Decoder(Copier):
    """`by_id` has the objects and components, and `others` reads the kinds of the layers above.

    What the game no longer has is read as None, with a warning.
    """

    def __init__(
        self, scene: Scene, names: GameNames, table: list[Any], warn: Callable[[str], None]
    ) -> None:
        super().__init__(plain=AS_THEY_ARE)
        self._warn = warn
        self.by_id: dict[int, GameObject | Component] = {}
        self.others: dict[str, Callable[..., Any]] = {}
        self._scene, self._names, self._table = scene, names, table
        self._readers: dict[str, Callable[..., Any]] = {
            "@": self._shared_value,
            "vec2": lambda x, y: Vec2(expect(x, float, int), expect(y, float, int)),
            "color": lambda *parts: Color._make([expect(it, float, int) for it in parts]),
            "tuple": lambda *parts: tuple(self._parts(parts)),
            "frozenset": lambda *parts: frozenset(self._parts(parts)),
            "bytes": base64.b64decode,
            "record": self._record,
            "object": self._object,
            "component": self._component,
            "enum": self._enum,
            "method": self._method,
            "named": self._named,
            "scene": lambda: scene,
            "time": lambda: scene.time,
            "service": self._service,
        }

    def decode(self, encoded: Any) -> Any:
        return self.copy(encoded)

    def decode_part(self, encoded: Any) -> Any:
        """For `others`. Its collections are filled later, or each filling would nest the next."""
        return self._part(encoded)

    def by_name(self, encoded: Any) -> dict[str, Any]:
        return {name: self.decode(each) for name, each in expect(encoded, dict).items()}

    def _part(self, encoded: Any) -> Any:
        """Every list here begins with its kind, so none is a collection of the game's."""
        if type(encoded) in AS_THEY_ARE:
            return encoded
        kind, *parts = expect(encoded, list)
        return (self._readers.get(kind) or self.others[kind])(*parts)

    def _record(self, name: str, fields: dict[str, Any]) -> StoredRecord:
        record = StoredRecord(zip(fields, self._parts(fields.values()), strict=True))
        record.name = expect(name, str)
        return record

    def _object(self, number: int, name_if_gone: str | None = None) -> GameObject | None:
        if name_if_gone is not None and number not in self.by_id:
            self.by_id[number] = gone_object(self._scene, expect(name_if_gone, str))
        found = self.by_id.get(number)
        return found if isinstance(found, GameObject) else None

    def _component(self, number: int, class_if_gone: str | None = None) -> Component | None:
        kind = self._names.component(class_if_gone) if class_if_gone else None
        if kind is not None and number not in self.by_id:
            self.by_id[number] = gone_component(self._scene, kind)
        found = self.by_id.get(number)
        return found if isinstance(found, Component) else None

    def _service(self, name: str) -> Any:
        services = self._scene.services
        for service in services._by_class.values():
            if self._names.of_component(type(service)) == name:
                return service
        return services[kind] if (kind := self._names.service(name)) else None

    def _gone(self, name: str) -> None:
        self._warn(f"`{name}` is gone from the game's Python, so None takes its place")

    def _named(self, name: str) -> Any:
        if (found := self._names.find(name)) is None:
            self._gone(name)
        return found

    def _enum(self, name: str, member: str | list[str]) -> enum.Enum | None:
        """A list has the members of a set of flags."""
        kind = self._names.find(name)
        members: Any = kind.__members__ if isinstance(kind, enum.EnumType) else {}
        if isinstance(member, str) and member in members:
            return members[member]  # type: ignore[no-any-return]
        if isinstance(member, list) and members and issubclass(kind, enum.Flag):
            flags = [self._enum(name, expect(it, str)) for it in member]
            return reduce(or_, [it for it in flags if it is not None], kind(0))  # type: ignore[no-any-return]
        self._gone(f"{name}.{member}")
        return None

    def _method(self, encoded_owner: Any, name: str) -> StoredMethod | None:
        owner = self._part(encoded_owner)
        kind = owner.kind if isinstance(owner, StoredInstance) else type(owner)
        if may_be_bound(kind, name):
            return StoredMethod(owner, getattr(kind, name))
        if owner is not None:
            self._gone(f"{kind.__name__}.{name}")
        return None

    def _shared_value(self, number: int) -> Any:
        entry = self._table[expect(number, int)]
        if id(entry) not in self.copies:
            self.copies[id(entry)] = entry, None  # meanwhile, in case it refers to itself
            self._fill_later(entry, self._begin(*expect(entry, list)))
        return self.copies[id(entry)][1]

    def _begin(self, kind: str, *parts: Any) -> Any:
        if kind == "default map":
            return defaultdict(FACTORIES[parts[0]])
        if kind == "deque":
            return deque(maxlen=parts[0])
        if kind == "array":
            code, shape, content = parts
            if np.dtype(expect(code, str)).kind not in "biuf":
                raise ValueError("it has an array of something other than numbers")
            return np.frombuffer(self._part(content), code).reshape(shape).copy()
        if kind == "random":
            (dice := Random()).setstate(self._part(parts[0]))
            return dice
        if kind == "instance":
            found = self._named(parts[0]) if parts[0] else SimpleNamespace
            is_usable = isinstance(found, type) and not issubclass(found, Component)
            return StoredInstance(found) if found and is_usable else None
        return COLLECTIONS[kind]()

    def _fill(self, entry: list[Any], value: Any) -> None:
        parts = entry[2:] if entry[0] in ("default map", "deque", "instance") else entry[1:]
        if isinstance(value, StoredInstance):
            value.attributes = dict(zip(parts[0], self._parts(parts[0].values()), strict=True))
        elif isinstance(value, dict):
            for key, item in zip(self._parts(parts[::2]), self._parts(parts[1::2]), strict=True):
                value[key] = item
        elif isinstance(value, set):
            value.update(self._parts(parts))
        elif isinstance(value, list | deque):
            value.extend(self._parts(parts))
