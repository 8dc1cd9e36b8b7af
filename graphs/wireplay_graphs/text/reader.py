"""A text to its parse tree, with all its syntax errors."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import TypeVar

from wireplay_graphs.model import Damage
from wireplay_graphs.problems import GraphError, Place, Problem
from wireplay_graphs.text.files import normalise
from wireplay_graphs.text.parsing import Piece, tree_of, value_tree
from wireplay_graphs.text.syntax import ParseError, Syntax, collector_paused
from wireplay_graphs.text.trees import Token, Tree
from wireplay_graphs.text.trivia import Trivia

_Built = TypeVar("_Built")


class Reader:
    """One text being parsed. Raises GraphError if it is not text."""

    def __init__(self, text: str, file: str) -> None:
        self._text = normalise(text, file)
        self._file = file
        self.lines = self._text.split("\n")
        self.trivia = Trivia()
        self._faults: list[tuple[Place, ParseError | None, Place | None]] = []
        self._noted: list[ParseError] = []

    def parse(self, goal: str) -> Tree:
        """The tree of the whole text, whose `last` token is the end of the file.

        A graph or a document has a BROKEN where it could not be read. A value raises ParseError.
        """
        piece = Piece(self._text, goal, self.lines)
        if goal == "lone_value":
            return value_tree(piece, self.trivia)
        if tree := tree_of(piece, self.trivia):
            return tree
        from wireplay_graphs.text.recovery import Recovery

        recovery = Recovery(self._text, goal)
        text, unread = recovery.mended()
        self._faults, self.trivia = list(recovery.faults), Trivia()
        tree = tree_of(Piece(text, goal, self.lines, unread), self.trivia)
        assert tree is not None
        if not tree.children:
            tree.first = Token("BROKEN", "BROKEN", " ", *recovery.faults[0].place, 0, True)
            tree.children.append(Tree("broken", [tree.first]))
        return tree

    def note(self, mistake: ParseError) -> None:
        """Records an error that the grammar lets pass, found while the tree is put to use."""
        self._noted.append(mistake)

    def damage(self, declarations: Sequence[Syntax]) -> dict[int, Damage]:
        """The syntax errors of each top-level part of the tree that has some, by its index."""
        if not self._faults and not self._noted:
            return {}
        starts = [each.place for each in declarations]

        def at(place: Place) -> int:
            return max(bisect_right(starts, place) - 1, 0)

        mistakes: dict[int, list[ParseError]] = {}
        shapeless: set[int] = set()
        for place, mistake, shapeless_from in self._faults:
            mistakes.setdefault(at(place), []).extend([mistake] if mistake else [])
            if shapeless_from:
                shapeless.update(range(at(shapeless_from), at(place) + 1))
        for mistake in self._noted:
            if at(mistake.place) not in shapeless:
                mistakes.setdefault(at(mistake.place), []).append(mistake)
        return {
            number: Damage(self._problems(mistakes.get(number, [])), number in shapeless)
            for number in sorted({*mistakes, *shapeless})
        }

    def _problems(self, mistakes: list[ParseError]) -> tuple[Problem, ...]:
        by_place = {mistake.place: mistake for mistake in reversed(mistakes)}
        return tuple(by_place[place].problem(self._file, self.lines) for place in sorted(by_place))


def read(text: str, file: str, goal: str, build: Callable[[Tree, Reader], _Built]) -> _Built:
    """What `build` makes of the text's tree. Raises GraphError with every syntax error."""
    with collector_paused():
        reader = Reader(text, file)
        try:
            built = build(tree := reader.parse(goal), reader)
        except ParseError as mistake:
            raise GraphError([mistake.problem(file, reader.lines)]) from None
        if damage := reader.damage(tree.children):
            raise GraphError(problem for each in damage.values() for problem in each.problems)
        return built
