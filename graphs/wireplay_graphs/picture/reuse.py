"""Tells which roots of a picture an edit has left looking the same."""

from __future__ import annotations

from collections.abc import Iterable

from wireplay_graphs.checking.unit import Applied, DefaultPin, Root, Unit, VariableUse
from wireplay_graphs.model import Node
from wireplay_graphs.picture.parts import Picture, Section
from wireplay_graphs.problems import Problem
from wireplay_graphs.registry import Declaration, Parameter, RootKind
from wireplay_graphs.text.printer import print_expression


class Looks:
    """What the roots of one picture were drawn from.

    An edit replaces the `Node` of each root that it touches. The others can still change
    through what the checker makes of them, such as the type of a variable that they read.
    """

    def __init__(self, unit: Unit, more_problems: Iterable[Problem] = ()) -> None:
        self._unit = unit
        self._roots = {root.node: root for root in unit.roots}
        self._nodes: dict[int, Node] = {
            each: unit.model[each]
            for it in unit.model.declarations
            for each in (it, *unit.model[it].members)
        }
        self._problems: dict[int | None, list[object]] = {}
        for problem in (*unit.problems, *more_problems):
            self._problems.setdefault(problem.node, []).append(problem)
        self._locals: dict[int, list[object]] = {}
        for local, kind in unit.locals.items():
            self._locals.setdefault(local.node, []).append((kind, local in unit.assigned))
        self._targets: dict[int, object] = {}
        self._meanings = {node: self._meaning(it) for node, it in unit.meanings.items()}

    def unchanged(self, old: Looks, picture: Picture) -> list[Section]:
        """The sections of `picture`, which `old` belongs to, that would be drawn alike now."""
        return [
            section
            for section in picture.sections
            if self._nodes.get(section.node) is old._nodes[section.node]
            and self._facts(section) == old._facts(section)
        ]

    def _facts(self, section: Section) -> list[object]:
        unit, root = self._unit, self._roots.get(section.node)
        facts: list[object] = [root and isinstance(root.trigger, RootKind) and root.trigger.doc]
        for box in section.boxes:
            for node in box.nodes:
                facts += (
                    unit.node_types.get(node),
                    self._meanings.get(node),
                    self._problems.get(node),
                )
                facts += self._locals.get(node), unit.named_maps.get(node)
                if inputs := unit.inputs.get(node):
                    facts += [
                        (it.type, it.wanted, getattr(it.wanted, "choices", 0))
                        for it in inputs.values()
                    ]
        return facts

    def _meaning(self, meaning: object) -> object:
        if isinstance(meaning, VariableUse):
            return meaning.variable.unit.model[meaning.variable.node].comments
        if not isinstance(meaning, Applied):
            return type(meaning)
        if isinstance(target := meaning.target, Declaration):
            return target
        if id(target) not in self._targets:
            owner, node = getattr(target, "unit", None), getattr(target, "node", 0)
            acts = isinstance(target, Root) and meaning.is_action
            parameters = [(it.name, it.type, _default(it)) for it in meaning.parameters]
            self._targets[id(target)] = owner and owner.model[node].comments, acts, parameters
        return type(target), self._targets[id(target)], meaning.receiver is None


def _default(parameter: Parameter) -> object:
    if isinstance(value := parameter.default, DefaultPin):
        return print_expression(value.unit.model, value.node, value.key)
    return value
