"""Tables from CSV, TSV and JSON files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from wireplay_engine.scene.scene import Scene
from wireplay_graphs import types
from wireplay_graphs.ir.hosting import call_host, known, provided
from wireplay_graphs.ir.values import Value
from wireplay_graphs.registry import CallSite, Declaration, Parameter, Passing, Registry
from wireplay_nodes.running.references import SCENE
from wireplay_nodes.saved_values.defaults import FieldDefaults

if TYPE_CHECKING:
    from wireplay_graphs.checking.scope import Scope
    from wireplay_graphs.checking.unit import Applied
    from wireplay_nodes.tables.values import Table


def declarations(registry: Registry) -> Iterator[Declaration]:
    yield Declaration(
        "data/data",
        "What a CSV, TSV or JSON file holds, as the type that is declared for it: "
        '`const ITEMS: list[Item] = data("items.csv")`.',
        (Parameter("path", types.Path("table", str), passing=Passing.LITERAL),),
        types.WANTED,
        _build,
        is_constant=True,
        settle=_load,
    )


def _load(scope: Scope, node_id: int, applied: Applied) -> Table | None:
    from wireplay_nodes.tables.loading import load_table

    return load_table(scope, node_id, applied)


def _build(site: CallSite, _: Sequence[Value]) -> Value:
    builder, kind = site.builder, site.result_type
    arguments = provided(builder, SCENE), known(builder, site.settled), known(builder, kind)
    return call_host(table_value, kind, *arguments)


def table_value(scene: Scene, table: Table, kind: types.Type) -> Any:
    from wireplay_nodes.tables.values import filled

    return filled(kind, table.content, scene.services[FieldDefaults].of)
