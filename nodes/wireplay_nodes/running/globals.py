"""A scene's globals, and the consts that cannot be folded into the code."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from wireplay_graphs import conversion
from wireplay_graphs.checking.unit import Variable
from wireplay_graphs.lowering import storage
from wireplay_graphs.model import Kind
from wireplay_graphs.problems import did_you_mean
from wireplay_nodes.running.instance import checked_argument
from wireplay_nodes.running.tiers import Linked

if TYPE_CHECKING:
    from wireplay_nodes.binding.graph import Library
    from wireplay_nodes.running.runtime import Runtime


class Globals:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self.declared: dict[str, tuple[Variable, Callable[..., Any]]] = {}

    def declare_those_of(self, linked: Linked) -> None:
        for variable, function in linked.compiled.program.shared:
            self._declare(variable, linked.python[function])

    def _declare(self, variable: Variable, set_first_value: Callable[..., Any]) -> None:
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

    def find(self, library: Library | None, name: str) -> Variable | None:
        """`library` is searched for one that no loaded graph has used yet."""
        if name not in self.declared and library and (code := library.global_code(name)):
            self.declare_those_of(self._runtime.tiers.link(code))
        return self.declared[name][0] if name in self.declared else None

    def _variable(self, library: Library | None, name: str) -> Variable:
        if (variable := self.find(library, name)) is None:
            known = [*self.declared, *(library.workspace.global_names() if library else ())]
            raise AttributeError(f"there is no global `{name}`{did_you_mean(name, known)}")
        return variable

    def get(self, library: Library | None, name: str, only_looks: bool = False) -> Any:
        variable, runtime = self._variable(library, name), self._runtime
        read = runtime.heap.look if only_looks else runtime.heap.read
        lanes = (read(runtime.column(each), 0) for each in storage.variable_columns(variable))
        return conversion.from_lanes(variable.type, lanes, runtime)

    def set(self, library: Library | None, name: str, value: Any) -> None:
        variable, runtime = self._variable(library, name), self._runtime
        value = checked_argument(name, variable.type, value, runtime)
        lanes = conversion.to_lanes(variable.type, value, runtime)
        for column, lane in zip(storage.variable_columns(variable), lanes, strict=True):
            runtime.heap.write(runtime.column(column), 0, lane)
