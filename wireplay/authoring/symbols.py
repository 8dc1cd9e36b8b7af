"""The things that have references, and which of them a node stands for."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from wireplay.project.names import FILES, name_pin
from wireplay_graphs import types
from wireplay_graphs.checking.declarations import declared_name
from wireplay_graphs.checking.fitting import path_of
from wireplay_graphs.checking.unit import EnumChoice, Input, Unit
from wireplay_graphs.checking.workspace import MissingFile, Workspace
from wireplay_graphs.editing import structure
from wireplay_graphs.editing.file_set import referent
from wireplay_graphs.model import Kind
from wireplay_graphs.picture.build import declaration_keys

FILE, LOCAL = "file", "local"


class Symbol(NamedTuple):
    """`kind` is a declaration's keyword, a `Named`, `FILE` or `LOCAL`.

    `graph` is the file that declares it, or "" if the name means the same in the whole project.
    """

    kind: str
    name: str
    graph: str = ""
    root: str = ""  # the key of a local's root

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


def declared_by(unit: Unit, node_id: int) -> Symbol:
    node = unit.model[node_id]
    is_shared = node.kind in (Kind.EVENT, Kind.GLOBAL)
    return Symbol(node.kind.value, declared_name(node), "" if is_shared else unit.key)


def symbol_of(workspace: Workspace, unit: Unit, node_id: int) -> Symbol | None:
    """What a node declares, or what its name stands for."""
    node = unit.model[node_id]
    if node.kind in structure.DECLARATIONS and node.kind is not Kind.ON:
        return declared_by(unit, node_id)
    if found := referent(workspace, unit, node_id):
        return declared_by(workspace.units[found.key], found.node)
    meaning = unit.meanings.get(node_id)
    if isinstance(meaning, EnumChoice) and meaning.type is unit.states:
        return Symbol(Kind.STATE.value, node.name, unit.key)
    return None


def symbols_typed_into(
    workspace: Workspace, unit: Unit, node_id: int
) -> Iterator[tuple[Symbol, Input]]:
    """The files, tags, states and so on that the texts on a node's pins name."""
    for key, given in unit.inputs.get(node_id, {}).items():
        text = given.pin.literal.value if given.pin.literal else None
        if not isinstance(text, str) or not text:
            continue
        pin = name_pin(unit, (node_id, key))
        if isinstance(given.wanted, types.Path) or (pin and pin.named in FILES):
            yield file_symbol(workspace, path_of(given), unit.key), given
        elif pin:
            yield Symbol(pin.named.value, text), given
        elif isinstance(given.wanted, types.Enum) and given.wanted.reads_as_string:
            owner = next((it for it in workspace.units.values() if it.states is given.wanted), unit)
            yield Symbol(Kind.STATE.value, text, owner.key), given


def file_symbol(workspace: Workspace, path: str, user: str) -> Symbol:
    try:
        return Symbol(FILE, workspace.files.key_of(path, user))
    except MissingFile:
        return Symbol(FILE, path)


def symbols_of(workspace: Workspace, unit: Unit, nodes: list[int]) -> list[Symbol]:
    """All that some nodes declare or name, each once."""
    found: list[Symbol | None] = []
    for node_id in nodes:
        found.append(symbol_of(workspace, unit, node_id))
        found += [symbol for symbol, _ in symbols_typed_into(workspace, unit, node_id)]
    for node_id in nodes:
        read = (local.output for _, local in structure.local_reads(unit.model, [node_id]))
        names = [*(it.output for it in unit.locals if it.node == node_id), *read]
        found += [local_symbol(unit, node_id, name) for name in names]
    return list(dict.fromkeys(filter(None, found)))


def local_symbol(unit: Unit, node_id: int, name: str) -> Symbol:
    """The `let`s, parameters and loop variables of that name in a node's root."""
    root = declaration_keys(unit.model)[structure.root_of(unit.model, node_id)]
    return Symbol(LOCAL, name, unit.key, root)
