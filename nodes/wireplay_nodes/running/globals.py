"""A scene's globals, and the consts that cannot be folded into the code."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from wireplay_graphs import conversion
from wireplay_graphs.checking.unit import Variable
from wireplay_graphs.compiler import storage
from wireplay_graphs.model import Kind
from wireplay_graphs.problems import did_you_mean
from wireplay_nodes.instance import checked_argument
from wireplay_nodes.running.linking import LinkedModule

if TYPE_CHECKING:
    from wireplay_nodes.graph import Library
    from wireplay_nodes.runtime import Runtime


class Globals:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self.declared: dict[str, tuple[Variable, Callable[..., Any]]] = {}

    def declare(self, variable: Variable, set_first_value: Callable[..., Any]) -> None:
        """A global that the scene already has, with this type, keeps its value."""
        known = self.declared.get(variable.name) if variable.kind is Kind.GLOBAL else None
        if variable.kind is Kind.GLOBAL:
            self.declared[variable.name] = variable, set_first_value
        if known is None or known[0].type != variable.type:
            self._start(set_first_value)

    def _start(self, set_first_value: Callable[..., Any]) -> None:
        try:
            set_first_value(0, 0, 0)
        except Exception as error:
            self._runtime.fail(error, None)

    def reset(self) -> None:
        for _, set_first_value in self.declared.values():
            self._start(set_first_value)

    def _variable(self, library: Library | None, name: str) -> Variable:
        if name not in self.declared and library and (module := library.global_module(name)):
            LinkedModule(self._runtime, module)
        if name not in self.declared:
            known = [*self.declared, *(library.workspace.global_names() if library else ())]
            raise AttributeError(f"there is no global `{name}`{did_you_mean(name, known)}")
        return self.declared[name][0]

    def get(self, library: Library | None, name: str) -> Any:
        """`library` is searched for one that no loaded graph has used yet."""
        variable, runtime = self._variable(library, name), self._runtime
        lanes = (runtime.column(each).cells[0] for each in storage.variable_columns(variable))
        return conversion.from_lanes(variable.type, lanes, runtime)

    def set(self, library: Library | None, name: str, value: Any) -> None:
        variable, runtime = self._variable(library, name), self._runtime
        value = checked_argument(name, variable.type, value, runtime)
        lanes = conversion.to_lanes(variable.type, value, runtime)
        for column, lane in zip(storage.variable_columns(variable), lanes, strict=True):
            runtime.column(column).cells[0] = lane
