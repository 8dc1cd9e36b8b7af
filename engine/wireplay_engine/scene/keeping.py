"""Copies, for a checkpoint, of whatever a game's Python code may hold."""

from __future__ import annotations

import copy
import enum
import sys
from collections import deque
from random import Random
from types import SimpleNamespace
from typing import Any

import numpy as np

from wireplay_engine.scene.component import Component
from wireplay_engine.scene.schema import is_built_in, schema_of
from wireplay_engine.world.copying import Copier


class Keeper(Copier):
    """An instance of a class of the game's stays itself, and is listed in `instances`."""

    def __init__(self) -> None:
        super().__init__()
        self.instances: list[object] = []

    def _other(self, value: Any) -> Any:
        if isinstance(value, list | dict | set | deque):  # such as a Counter
            return self.copy_into(value, copy.copy(value))
        result = value
        if isinstance(value, np.ndarray | bytearray | Random):
            result = copy.copy(value)
        elif is_of_the_game(value):
            self.instances.append(value)
        self.copies[id(value)] = value, result
        return result

    def attributes_of_instances(self) -> list[tuple[object, dict[str, Any]]]:
        """Call it last. Those that it finds on the way are among them."""
        return [(it, self.copy(schema_of(type(it)).attributes(it))) for it in self.instances]


def is_of_the_game(value: object) -> bool:
    """Whether it is an instance that only its attributes tell from another of its class."""
    if isinstance(value, Component | enum.Enum | type):
        return False
    return type(value) is SimpleNamespace or is_games_class(type(value))


def is_games_class(kind: type) -> bool:
    package = kind.__module__.partition(".")[0]
    is_foreign = is_built_in(kind) or package in sys.stdlib_module_names or package == "numpy"
    return package == "__main__" or not is_foreign
