"""Reads the file that a `data` node names, as the checker meets that node."""

from __future__ import annotations

from typing import Any

from wireplay_graphs import types
from wireplay_graphs.checking.fitting import a, path_of
from wireplay_graphs.checking.scope import Scope
from wireplay_graphs.checking.unit import Applied
from wireplay_graphs.checking.workspace import MissingFile
from wireplay_graphs.problems import Code, GraphError
from wireplay_graphs.types import Type
from wireplay_nodes.tables.decoding import DATA_SUFFIXES
from wireplay_nodes.tables.documents import DocumentReader
from wireplay_nodes.tables.grids import read_grid
from wireplay_nodes.tables.rows import read_rows
from wireplay_nodes.tables.source import Source
from wireplay_nodes.tables.values import Table, optional_fields

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_MOST_KEPT = 32
# The editor checks every graph again after each edit. Nothing changes a table once it is read.
_recent: dict[tuple[str, object], Table] = {}


def load_table(scope: Scope, node_id: int, applied: Applied) -> Table | None:
    given, kind, unit = applied.arguments[0], applied.result, scope.unit
    if given is None or given.pin.literal is None or given.type != types.STRING:
        return None  # reported with the argument
    path, place, files = path_of(given), given.pin.place, scope.workspace.files
    is_json = path.lower().endswith(".json")
    if not path.lower().endswith(DATA_SUFFIXES):
        fix = "its name must end in .csv, .tsv, .txt or .json"
        fix = "save the sheet as CSV" if path.lower().endswith(_WORKBOOKS) else fix
        message = f'"{path}" is not a table: {fix}'
        scope.error(node_id, Code.WRONG_FILE, message, place)
    elif not is_json and not isinstance(kind, types.ListOf | types.MapOf | types.GridOf):
        message = f"the rows of a table make a list, a map or a grid, not {a(kind)}"
        scope.error(node_id, Code.WRONG_TYPE, message, place)
    elif not scope.is_loose and not _has_broken_part(kind, set()):
        try:
            key = files.key_of(path, "")
            unit.data_texts[key] = text = files.text(key)
        except MissingFile as error:
            scope.error(node_id, Code.MISSING_FILE, str(error), place)
        except GraphError as error:
            unit.problems += error.problems
        else:
            table = _table(key, text, kind, is_json)
            unit.problems += table.source.problems
            return table
    return None


def _has_broken_part(kind: Type, met: set[int]) -> bool:
    """Its declaration has the error, and every row would only repeat that."""
    if isinstance(item := types.innermost_item(kind), types.Record) and id(item) not in met:
        met.add(id(item))
        if any(_has_broken_part(it, met) for it in item.fields.values()):
            return True
    return types.contains(kind, types.UNKNOWN)


def _table(key: str, text: str, kind: Type, is_json: bool) -> Table:
    identity = key, _shape(kind, set())
    table = _recent.pop(identity, None)
    if table is None or table.source.text != text:
        table = Table(Source(key, text))
        try:
            if is_json:
                table.content = DocumentReader(table).read(text, kind)
            elif isinstance(kind, types.GridOf):
                table.content = read_grid(table, kind)
            else:
                assert isinstance(kind, types.ListOf | types.MapOf)
                table.content = read_rows(table, kind)
        except GraphError as error:
            table.source.problems = list(error.problems)
    _recent[identity] = table
    if len(_recent) > _MOST_KEPT:
        del _recent[next(iter(_recent))]
    return table


def _shape(kind: Type, met: set[int]) -> Any:
    """All about a type that reading depends on. Its signature lacks which fields are optional."""
    if isinstance(kind, types.Record) and id(kind) not in met:
        met.add(id(kind))
        fields = [(name, _shape(each, met)) for name, each in kind.fields.items()]
        return kind.name, tuple(optional_fields(kind)), *fields
    if isinstance(kind, types.ListOf):
        return "list", _shape(kind.item, met)
    if isinstance(kind, types.MapOf):
        return "map", _shape(kind.key, met), _shape(kind.value, met)
    return kind.signature, getattr(kind, "choices", ())
