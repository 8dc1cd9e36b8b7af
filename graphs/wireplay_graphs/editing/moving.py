"""Moves the places in a model along with their text."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial

from wireplay_graphs.editing import structure
from wireplay_graphs.editing.draft import Draft
from wireplay_graphs.model import Damage, Model, TypeName
from wireplay_graphs.problems import Place


class Moves(dict[Place, Place]):
    """Each old place's new one, worked out once."""

    def __init__(self, move: Callable[[Place], Place]) -> None:
        self._move = move

    def __missing__(self, place: Place) -> Place:
        moved = self[place] = self._move(place)
        return moved


def down(lines: int) -> Moves:
    return Moves(lambda place: tuple.__new__(Place, (place[0] + lines, place[1])))


def below(model: Model, line: int) -> list[int]:
    """The nodes that stand after a line. Finding them so is far quicker than following wires."""
    return [node_id for node_id, node in model.nodes.items() if node.place.line > line]


def shift(draft: Draft, ids: Iterable[int], lines: int) -> None:
    """Statements or declarations, with all that they hold."""
    if lines:
        move_in_draft(draft, list(structure.subtree(draft.model, *ids)), down(lines))


def move_in_draft(draft: Draft, ids: list[int], moves: Moves) -> None:
    move_places(draft.model, ids, moves)
    draft.journal.append(partial(_move_back, draft.model, ids, moves))


def _move_back(model: Model, ids: list[int], moves: Moves) -> None:
    move_places(model, ids, {new: old for old, new in moves.items()})


def move_places(model: Model, ids: Iterable[int], moves: Mapping[Place, Place]) -> None:
    def moved(written: TypeName) -> TypeName:
        return TypeName(written.name, tuple(map(moved, written.arguments)), moves[written.place])

    for node in map(model.nodes.__getitem__, ids):
        node.place = moves[node.place]
        for pin in node.pins:
            pin.place = moves[pin.place]
        if node.type:
            node.type = moved(node.type)
        if node.damage:
            node.damage = moved_damage(node.damage, moves)
        if node.branches or node.fields:
            fields = node.fields + node.results
            for branch in node.branches:
                branch.place = moves[branch.place]
                fields += branch.fields
            for field in fields:
                field.place, field.type = moves[field.place], field.type and moved(field.type)


def moved_damage(damage: Damage, moves: Mapping[Place, Place]) -> Damage:
    problems = (replace(it, place=moves[it.place], end=moves[it.end]) for it in damage.problems)
    return damage._replace(problems=tuple(problems))
