"""A game's values as JSON, with what was shared still shared. `decoding.py` reads them back.

None, a bool, a number and a string stand as they are. Anything else is a list that begins with
its kind. What can be changed in place stands once in a table, and `["@", number]` refers to it.
"""

from __future__ import annotations

import base64
import enum
import json
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from random import Random
from types import FunctionType, MethodType, SimpleNamespace
from typing import Any

import numpy as np

from wireplay_engine.saves.game_names import FINDABLE, GameNames
from wireplay_engine.scene.component import GONE, Component
from wireplay_engine.scene.errors import StateError
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.keeping import is_games_class, is_of_the_game
from wireplay_engine.scene.scene import Scene
from wireplay_engine.scene.schema import is_built_in, schema_of
from wireplay_engine.world.copying import Copier
from wireplay_engine.world.values import Color, Vec2

AS_THEY_ARE = frozenset({type(None), bool, int, float, str})
COLLECTIONS: dict[str, type] = {
    "list": list,
    "set": set,
    "map": dict,
    "counter": Counter,
    "ordered map": OrderedDict,
}
FACTORIES: dict[str, type] = {it.__name__: it for it in (int, float, str, list, set, dict)}
_KIND_OF = {kind: name for name, kind in COLLECTIONS.items()}
_TUPLES = {tuple: "tuple", Vec2: "vec2", Color: "color"}
_SCALARS = (str, np.bool_, np.integer, np.floating)


class Encoder(Copier):
    """`other` gives the form of a value of the layers above, or None.

    One that `only_compares` writes what cannot be read back as its class, and raises no error.
    """

    def __init__(self, scene: Scene, names: GameNames, only_compares: bool = False) -> None:
        super().__init__(plain=AS_THEY_ARE)
        self.names, self.only_compares = names, only_compares
        self.copies |= {id(scene): (scene, ["scene"]), id(scene.time): (scene.time, ["time"])}
        for service in scene.services._by_class.values():
            self.copies[id(service)] = service, ["service", names.of_component(type(service))]
        self.other: Callable[[Any], Any] = lambda value: None
        self.place = ""  # what is being written, for an error
        self._places: list[str] = []  # where each value of the table was first met
        self._gone: dict[object, int] = {}

    def encode(self, value: Any) -> Any:
        """What it refers to is left for `table`."""
        return self._part(value)

    def table(self) -> list[Any]:
        """The values that `["@", number]` refers to. Call it once all else is encoded."""
        entries = []
        for number, (value, _) in enumerate(self._unfilled):  # which grows as it goes
            self.place = self._places[number]
            entries.append(self._entry(value))
        return entries

    def by_name(self, values: Mapping[str, Any], owner: str) -> dict[str, Any]:
        encoded = {}
        for name, value in values.items():
            self.place = f"`{name}` of {owner}"
            encoded[name] = value if type(value) in AS_THEY_ARE else self._part(value)
        return encoded

    def _empty(self, kind: type) -> list[Any]:
        self._places.append(self.place)
        return ["@", len(self._places) - 1]

    def _join(self, original: Any, parts: Iterable[Any]) -> list[Any]:
        kind = type(original)
        if kind in _TUPLES:
            return [_TUPLES[kind], *parts]
        return ["record", kind.__name__, dict(zip(kind._fields, parts, strict=True))]

    def _other(self, value: Any) -> Any:
        if isinstance(value, _SCALARS) and not isinstance(value, enum.Enum):
            return str.__str__(value) if isinstance(value, str) else value.item()
        if isinstance(value, GameObject | Component):
            return self._reference(value)
        return self._encode_rarer(value) or self.other(value) or self._unsavable(value)

    def _reference(self, value: GameObject | Component) -> list[Any]:
        """What is gone has a number below zero, and then its name or its class."""
        kind = "object" if isinstance(value, GameObject) else "component"
        if value._life != GONE:
            return [kind, value._id]
        number = -self._gone.setdefault(value, len(self._gone) + 1)
        if self.only_compares:
            return [kind, number]
        is_object = isinstance(value, GameObject)
        return [kind, number, str(value) if is_object else self.names.of_component(type(value))]

    def _encode_rarer(self, value: Any) -> Any:
        kind = type(value)
        if kind is frozenset:
            return ["frozenset", *self._sorted(value)]
        if isinstance(value, enum.Enum):
            is_a_member = value.name in kind.__members__  # or else it is a set of flags
            parts = value.name if is_a_member else [it.name for it in value]  # type: ignore[attr-defined]
            return ["enum", self._name_of(kind), parts]
        if kind is bytes:
            return ["bytes", base64.b64encode(value).decode()]
        if kind is MethodType and _is_found_again(value):
            return ["method", self.encode(value.__self__), value.__name__]
        if isinstance(value, FunctionType | type):
            return ["named", self._name_of(value)]
        return self._fill_later(value, self._empty(kind)) if _is_shared(value) else None

    def _sorted(self, items: Iterable[Any]) -> list[Any]:
        return sorted(self._parts(items), key=json.dumps)

    def _name_of(self, thing: Any) -> str:
        name: str = thing.__qualname__
        if not self.only_compares and self.names.find(name) is not thing:
            raise StateError(f"{self.place} holds `{name}`, which is not defined at {FINDABLE}")
        return name

    def _unsavable(self, value: object) -> list[Any]:
        name = type(value).__name__
        if self.only_compares:
            return ["unsavable", name]
        problem = f"{self.place} holds a value of type {name}, which cannot be saved"
        raise StateError(f"{problem}; a Python class can leave an attribute out with `_unsaved`")

    def _entry(self, value: Any) -> list[Any]:
        kind = type(value)
        if isinstance(value, dict):
            parts = self._parts([part for pair in value.items() for part in pair])
            if isinstance(value, defaultdict):
                return ["default map", getattr(value.default_factory, "__name__", ""), *parts]
            return [_KIND_OF[kind], *parts]
        if kind is list or kind is set:
            return [_KIND_OF[kind], *(self._parts(value) if kind is list else self._sorted(value))]
        if kind is deque:
            return ["deque", value.maxlen, *self._parts(value)]
        if kind is np.ndarray:
            return ["array", value.dtype.str, value.shape, self.encode(value.tobytes())]
        if kind is Random:
            return ["random", self.encode(value.getstate())]
        attributes = vars(value) if kind is SimpleNamespace else schema_of(kind).attributes(value)
        name = "" if kind is SimpleNamespace else self._name_of(kind)
        return ["instance", name, {key: self.encode(it) for key, it in sorted(attributes.items())}]


def may_be_bound(kind: type, name: str) -> bool:
    """Whether a saved game may hold that method: one of the game's, or a component's public one."""
    function = getattr(kind, name, None)
    if not isinstance(function, FunctionType):
        return False
    home = next(it for it in kind.__mro__ if name in vars(it))
    if is_built_in(home):
        return issubclass(kind, Component) and not name.startswith("_")
    return is_games_class(home)


def _is_found_again(method: MethodType) -> bool:
    owner, name = method.__self__, method.__name__
    return may_be_bound(type(owner), name) and getattr(owner, name) == method


def _is_shared(value: Any) -> bool:
    kind: Any = type(value)
    if kind is defaultdict:
        return value.default_factory in FACTORIES.values()
    if kind is np.ndarray:
        return bool(value.dtype.kind in "biuf")
    if kind in _KIND_OF or kind in (deque, Random):
        return True
    is_whole_in_attributes = kind is SimpleNamespace or kind.__new__ is object.__new__
    return not is_built_in(kind) and is_of_the_game(value) and is_whole_in_attributes
