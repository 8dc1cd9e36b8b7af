"""Connects compiled code to one scene's columns, and keeps it connected as they grow."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from wireplay_engine.world import columns
from wireplay_graphs.backends.python.printer import PythonModule
from wireplay_graphs.ir.code import Column, Function

if TYPE_CHECKING:
    from wireplay_nodes.running.runtime import Runtime


def follow(
    runtime: Runtime, wanted: Iterable[Column], update: Callable[[Column, columns.Column], None]
) -> Callable[[], None]:
    """Calls `update` for each column now, and again whenever it moves. Gives what stops that."""
    by_table: dict[str, list[tuple[Column, columns.Column]]] = {}
    for column in wanted:
        by_table.setdefault(column.table, []).append((column, runtime.column(column)))

    def update_all(pairs: list[tuple[Column, columns.Column]]) -> None:
        for pair in pairs:
            update(*pair)

    watchers = {runtime.tables[name]: partial(update_all, it) for name, it in by_table.items()}
    for table, watcher in watchers.items():
        watcher()
        table.watch(watcher)

    def stop() -> None:
        for table, watcher in watchers.items():
            table.unwatch(watcher)

    return stop


class LinkedModule:
    def __init__(self, runtime: Runtime, module: PythonModule) -> None:
        self._module, names = module, module.names
        self._globals: dict[str, Any] = module.namespace() | {
            "VALUES": runtime.heap.values,
            "put": runtime.heap.put,
            "FUNCTIONS": runtime.functions.callables,
        }
        self._globals |= {name: kind.provide(runtime) for kind, name in names.provided.items()}
        self._globals |= {name: runtime.number_of(it) for name, it in names.numbers.items()}
        self.close = follow(runtime, module.columns, self._bind)
        exec(module.code, self._globals)

    def _bind(self, column: Column, stored: columns.Column) -> None:
        self._globals[self._module.columns[column]] = stored.cells

    def has_any_of(self, functions: Iterable[Callable[..., Any]]) -> bool:
        return any(function.__globals__ is self._globals for function in functions)

    def __getitem__(self, function: Function) -> Callable[..., Any]:
        linked: Callable[..., Any] = self._globals[self._module.names.function(function)]
        return linked
