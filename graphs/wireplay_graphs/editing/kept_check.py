"""A new name for a variable changes no type, so its file need not be checked again."""

from __future__ import annotations

from wireplay_graphs.checking.interfaces import written_interface
from wireplay_graphs.checking.unit import Unit, Variable, VariableUse
from wireplay_graphs.checking.workspace import Workspace
from wireplay_graphs.editing.draft import Draft
from wireplay_graphs.editing.moving import Moves
from wireplay_graphs.model import Kind


def keep_check(draft: Draft, workspace: Workspace, unit: Unit, moves: Moves) -> bool:
    """Brings `unit` up to an edit that `respell` has written. False if it must be checked again.

    It must if it has problems, which quote names and lines, or if another file has read it.
    """
    variable = _renamed_variable(draft, unit)
    is_read = any(unit.key in other.reads for other in workspace.units.values())
    if variable is None or unit.problems or is_read:
        return False
    old, new = variable.name, draft.model[variable.node].name
    for named in (variable, *(root for root in unit.initialisers if root.node == variable.node)):
        draft.assign(named, "name", new)
    names = {new if name == old else name: node_id for name, node_id in unit.names.items()}
    draft.assign(unit, "names", names)
    draft.assign(unit, "paths", [use._replace(place=moves[use.place]) for use in unit.paths])
    draft.assign(unit, "interface", written_interface(draft.model))
    return True


def _renamed_variable(draft: Draft, unit: Unit) -> Variable | None:
    """The prop, var or const that got a new name with all its uses, if nothing else did."""
    variable = next((it for it in unit.variables if it.node in draft.respelled), None)
    if variable is None or variable.kind is Kind.GLOBAL:
        return None
    uses = [
        node_id
        for node_id, meaning in unit.meanings.items()
        if isinstance(meaning, VariableUse) and meaning.variable is variable
    ]
    names = {draft.model[node_id].name for node_id in draft.respelled}
    is_whole = len(names) == 1 and draft.respelled.keys() == {variable.node, *uses}
    return variable if is_whole else None
