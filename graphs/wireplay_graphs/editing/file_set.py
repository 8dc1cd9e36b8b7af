"""Several graph files that one command changes together."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from wireplay_graphs.checking.unit import Applied, Root, Unit, VariableUse
from wireplay_graphs.checking.workspace import Workspace
from wireplay_graphs.editing.draft import Draft
from wireplay_graphs.editing.graph import EditableGraph, OpenFiles
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.spans import file_spans
from wireplay_graphs.model import OF, Kind, Model
from wireplay_graphs.types import TypeOf

Step = Callable[[Draft], object]


class Address(NamedTuple):
    key: str
    node: int


def referent(workspace: Workspace, unit: Unit, node_id: int) -> Address | None:
    """The declaration that a node's name stands for."""
    node, meaning = unit.model[node_id], unit.meanings.get(node_id)
    if isinstance(meaning, VariableUse):
        return Address(meaning.variable.unit.key, meaning.variable.node)
    if isinstance(meaning, Applied) and isinstance(meaning.target, Root):
        return Address(meaning.target.unit.key, meaning.target.node)
    if node.kind in (Kind.EMIT, Kind.ON):
        event = workspace.find_event(unit, node.name)
        return Address(event.unit.key, event.node) if event else None
    if node.kind not in (Kind.NAME, Kind.MEMBER, Kind.CALL, Kind.START, Kind.GOTO):
        return None
    if node.kind is Kind.NAME and node_id not in unit.node_types:
        return None  # a key, as in `{speed: 3}`
    owner: Unit | None = unit
    if node.pin(OF):
        holder = unit.inputs[node_id][OF].type
        owner = workspace.unit_of(holder.named if isinstance(holder, TypeOf) else holder)
    if owner is None or (found := owner.names.get(node.name)) is None:
        return None
    is_callable = owner.model[found].kind in (Kind.FUNC, Kind.RECORD)
    if node.kind in (Kind.CALL, Kind.START) and not is_callable:
        return None
    return Address(owner.key, found)


def _damaged_text(model: Model) -> str:
    spans = file_spans(model, model.lines).spans
    damaged = (span for ids, span in spans.items() if any(model[it].damage for it in ids))
    return "\n".join(model.lines[number] for span in damaged for number in span)


class FileSet:
    """An open graph, and working copies of the others' texts.

    Steps are planned against one check of them all, and only then applied.
    """

    def __init__(self, graph: EditableGraph, others: Mapping[str, str], name: str) -> None:
        self.graph = graph
        self.graphs = {graph.key: graph}
        for key, text in others.items():
            if key != graph.key:
                self.graphs[key] = EditableGraph(text, graph.registry, key)
        for key, each in self.graphs.items():
            if each.syntax_error and name in _damaged_text(each.model):
                raise Refusal(f"{key} may use `{name}`, but has a syntax error; mend it first")
        self._texts = {key: each.text for key, each in self.graphs.items()}
        self._steps: dict[str, list[Step]] = {}
        self.check()

    def check(self) -> None:
        if len(self.graphs) == 1:
            self.workspace, self.units = self.graph.workspace, {self.graph.key: self.graph.unit}
            return
        models = {key: each.model for key, each in self.graphs.items()}
        self.workspace = Workspace(self.graph.registry, OpenFiles(models, self.graph.files))
        self.units = {key: self.workspace.check(key) for key in models}

    def plan(self, unit: Unit, step: Step) -> None:
        self._steps.setdefault(unit.key, []).append(step)

    def apply(self) -> dict[str, str]:
        """Gives the new text of each file that changed."""
        for key, steps in self._steps.items():
            with self.graphs[key].editing(needs_unit=False) as draft:
                for step in steps:
                    step(draft)
        return {key: it.text for key, it in self.graphs.items() if it.text != self._texts[key]}

    def twins(self, node_id: int) -> list[Address]:
        """A declaration of the open graph, and its repeats if it is an event or a global."""
        node = self.graph.model[node_id]
        if node.kind not in (Kind.EVENT, Kind.GLOBAL):
            return [Address(self.graph.key, node_id)]
        return [
            Address(key, each)
            for key, unit in self.units.items()
            for each in unit.model.declarations
            if (unit.model[each].kind, unit.model[each].name) == (node.kind, node.name)
        ]

    def uses(self, declared: list[Address]) -> list[tuple[Unit, int]]:
        declaration = self.units[declared[0].key].model[declared[0].node]
        wanted, is_use = declaration.name, declaration.kind is Kind.USE
        return [
            (unit, node_id)
            for unit in self.units.values()
            for node_id, node in unit.model.nodes.items()
            if node.name == wanted or is_use
            if referent(self.workspace, unit, node_id) in declared
        ]
