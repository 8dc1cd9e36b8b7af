"""Names for generated Python. They are plain ASCII, whatever the graph's own names are."""

from __future__ import annotations

import builtins
import keyword
import math
import re
from collections import Counter
from typing import Any

from wireplay_graphs import conversion, types
from wireplay_graphs.failures import RunFailure
from wireplay_graphs.ir.code import FIXED, HERE, Column, Constant, Function, Register
from wireplay_graphs.ir.operations import PYTHON_HELPERS

HELPERS: dict[str, Any] = PYTHON_HELPERS | {"new_tuple": tuple.__new__, "RunFailure": RunFailure}
_CONVERSIONS = conversion.as_int, conversion.as_text, conversion.as_path, conversion.verified
HELPERS |= {each.__name__: each for each in _CONVERSIONS}
# The host binds these: itself, the heap's values by handle, what stores one, and what `Invoke`s.
_FROM_THE_HOST = {"host", "VALUES", "put", "FUNCTIONS"}
_RESERVED = {*keyword.kwlist, *vars(builtins), *HELPERS, *_FROM_THE_HOST}
_RESERVED |= {"slot", "stop", "runner", "row", "object_row", "depth", "step", "taken"}
_NOT_PLAIN = re.compile(r"[^A-Za-z0-9]+")


class Names:
    """The host binds each of `columns`, `numbers` and `provided` for each scene."""

    def __init__(self) -> None:
        self.externals: dict[str, Any] = {}
        self.columns: dict[Column, str] = {}
        self.registers = {register: register.hint for register in (*FIXED, HERE)}
        self.numbers: dict[str, object] = {}
        self.provided: dict[types.Provided, str] = {types.HOST: "host"}
        self._others: dict[int, str] = {}
        self._members: dict[tuple[int, str], str] = {}
        self._taken = set(_RESERVED)
        self._counts: Counter[str] = Counter()

    def fresh(self, hint: str) -> str:
        base = _NOT_PLAIN.sub("_", hint[:48]).strip("_0123456789") or "t"
        name = base
        while name in self._taken:
            self._counts[base] += 1
            name = f"{base}{self._counts[base]}"
        self._taken.add(name)
        return name

    def register(self, register: Register) -> str:
        if register not in self.registers:
            self.registers[register] = self.fresh(register.hint)
        return self.registers[register]

    def column(self, column: Column) -> str:
        if column not in self.columns:
            self.columns[column] = self.fresh(column.name.partition(":")[0][-40:].upper())
        return self.columns[column]

    def function(self, function: Function) -> str:
        if id(function) not in self._others:
            self._others[id(function)] = self.fresh(function.name)
        return self._others[id(function)]

    def constant(self, constant: Constant) -> str:
        value = constant.value
        if value is None or type(value) in (bool, str):
            return ascii(value)
        if type(value) is int or (type(value) is float and math.isfinite(value)):
            return f"({value!r})" if repr(value)[0] == "-" else repr(value)
        return self.external(value)

    def number(self, thing: object) -> str:
        hint = getattr(thing, "name", "")
        self.numbers[name := self.fresh(f"NUMBER_OF_{hint}".upper())] = thing
        return name

    def member(self, holder: object, name: str) -> str:
        if (id(holder), name) not in self._members:
            self._members[id(holder), name] = self.external(getattr(holder, name))
        return self._members[id(holder), name]

    def provision(self, kind: types.Provided) -> str:
        if kind.is_lazy:
            return f"{self.external(kind.provide)}(host)"
        if kind not in self.provided:
            self.provided[kind] = self.fresh("PROVIDED")
        return self.provided[kind]

    def external(self, value: Any) -> str:
        if id(value) not in self._others:
            hint = getattr(value, "__name__", None) or type(value).__name__.upper()
            self._others[id(value)] = name = self.fresh(hint)
            self.externals[name] = value
        return self._others[id(value)]
