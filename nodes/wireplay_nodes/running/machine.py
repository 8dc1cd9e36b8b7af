"""Gives a scene's routines their views of its tables, and their host."""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any, TypeVar, cast

from wireplay_engine.world.columns import Tables
from wireplay_graphs.machine import state
from wireplay_graphs.machine.routines import View

V = TypeVar("V", bound=View)


def view_of(tables: Tables, kind: type[V]) -> V:
    """Its attributes stay current as the table grows."""
    view, table = kind(), tables[kind.table]
    columns = {it.name: table.column(it.name, it.kind) for it in kind.columns()}

    def fetch() -> None:
        for name, column in columns.items():
            setattr(view, name, column.cells)

    fetch()
    table.watch(fetch)
    return view


def new_machine(tables: Tables, functions: list[Any]) -> state.Machine:
    machine = state.Machine()
    for name, kind in state.VIEWS.items():
        setattr(machine, name, view_of(tables, kind))
    machine.resumers = state.Resumers(functions)
    machine.host = cast(state.Host, SimpleNamespace())
    return machine


def serve(machine: state.Machine, *parts: object) -> None:
    """Each method of the machine's host is that of the part that has it."""
    for name in (it for it in vars(state.Host) if not it.startswith("_")):
        setattr(machine.host, name, next(getattr(it, name) for it in parts if hasattr(it, name)))
