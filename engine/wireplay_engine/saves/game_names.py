"""The classes and functions that a saved game may name. Reading one imports nothing."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from functools import cached_property
from types import FunctionType
from typing import Any

from wireplay_engine.scene.component import Component
from wireplay_engine.scene.errors import WIREPLAY_PACKAGES
from wireplay_engine.scene.schema import is_built_in

FINDABLE = "the top level of a module that game.toml lists"
_OWN = "game:"  # as a game's class may have the name of a built-in one


class GameNames:
    """`things` are the game's nodes and components. Their modules' top levels count too."""

    def __init__(self, things: Iterable[Any]) -> None:
        self._things = list(things)

    @cached_property
    def _of_the_game(self) -> dict[str, Any]:
        packages = {it.__module__.partition(".")[0] for it in self._things}
        return _defined_in(packages) | {it.__qualname__: it for it in self._things}

    @cached_property
    def _built_in(self) -> dict[str, Any]:
        found = _defined_in(WIREPLAY_PACKAGES, _is_kept_by_name)
        return found | {Component.__name__: Component}

    def find(self, name: str) -> Any:
        """The game's class or function of that name, or None."""
        return self._of_the_game.get(name)

    @staticmethod
    def of_component(kind: type) -> str:
        """The name under which a component's or a service's class is stored."""
        return kind.__name__ if is_built_in(kind) else _OWN + kind.__qualname__

    def component(self, name: str) -> type[Component] | None:
        found = self._class(name)
        return found if found and issubclass(found, Component) else None

    def service(self, name: str) -> type | None:
        found = self._class(name)
        return found if found and not issubclass(found, Component) else None

    def _class(self, name: str) -> type | None:
        is_own = name.startswith(_OWN)
        found = self.find(plain_name(name)) if is_own else self._built_in.get(name)
        return found if isinstance(found, type) else None


def plain_name(stored: str) -> str:
    """Of a component's or a service's class, for a message."""
    return stored.removeprefix(_OWN)


def _is_kept_by_name(thing: Any) -> bool:
    if not isinstance(thing, type):
        return False
    return issubclass(thing, Component) or hasattr(thing, "_restore")


def _defined_in(packages: set[str], is_wanted: Callable[[Any], bool] = callable) -> dict[str, Any]:
    return {
        thing.__qualname__: thing
        for name, module in list(sys.modules.items())
        if name.partition(".")[0] in packages
        for thing in vars(module).values()
        if isinstance(thing, type | FunctionType) and thing.__module__ == name and is_wanted(thing)
    }
