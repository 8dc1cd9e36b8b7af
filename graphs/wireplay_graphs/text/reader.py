"""Runs the grammar's tables over tokens, to give a parse tree or the first syntax error."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, TypeVar

from wireplay_graphs.problems import GraphError, Place, Problem
from wireplay_graphs.text.diagnosis import Failure, explain
from wireplay_graphs.text.files import normalise
from wireplay_graphs.text.scanner import Scanner, without_strings_and_comments
from wireplay_graphs.text.syntax import Mistake, Syntax, Template, Token, Tree, collector_paused
from wireplay_graphs.text.tables import END, PASS, SPLICE, tables
from wireplay_graphs.text.templates import end_of_hole
from wireplay_graphs.text.trivia import Trivia

_PLAIN_PIECE = re.compile(r"(?:[^{]++|\{\{)*+")
_FORMAT = re.compile(r"(?::([^{}\\]*+))?\}")
_BRACE_ADVICE = "write `{{` for a plain brace"
_Built = TypeVar("_Built")


class Reader:
    """One text being parsed."""

    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self.trivia = Trivia()
        self._text = text

    def parse(self, goal: str) -> Tree:
        """The tree of the whole text. Its `last` token is the end of the file."""
        return self._parse(self._text, goal, self.trivia, Place(1, 1), 0)

    def _parse(self, text: str, goal: str, trivia: Trivia, origin: Place, depth: int) -> Tree:
        actions, jumps, rules, goals = tables()
        first_state, last_state = goals[goal]
        is_scene = goal in ("document", "lone_value")
        scanner = Scanner(text, trivia, is_scene=is_scene, origin=origin, depth=depth)
        states = [first_state]
        values: list[Any] = []
        previous = None
        for token in scanner.tokens(lambda: actions[states[-1]]):
            before = states[-1]
            if token.kind == "STRING" and "{" in token.text and "TEMPLATE" in actions[before]:
                token = self._interpolated(token, scanner.depth)
            kind = token.kind
            # Reductions that the bad token set off are undone, to see all that could have come.
            undo = []
            while (action := actions[states[-1]].get(kind)) is not None and action < 0:
                origin_name, length, makes, name = rules[~action]
                undo.append(states[len(states) - length :])
                if makes == PASS:
                    states[-1] = jumps[states[-2]][origin_name]
                    continue
                cut = len(values) - length
                children = _spliced(values[cut:])
                del values[cut:], states[cut + 1 :]
                states.append(jumps[states[-1]][origin_name])
                if makes == SPLICE:
                    values.append(children)
                elif states[-1] == last_state and kind == END:
                    return Tree(name, children, children[0].first if children else token, token)
                else:
                    values.append(Tree(name, children, children[0].first, children[-1].last))
            if action is None:
                failure = Failure(token, previous, set(), scanner.brackets, self.lines, goal)
                braces = [bracket for bracket in scanner.brackets if bracket.kind == "{"]
                if braces and "else" in actions[states[values.index(braces[-1]) + 1]]:
                    failure.branches = braces[-1]
                for reduced in reversed(undo):
                    states[-1:] = reduced
                failure.expected = {kind for kind in actions[before] if _can_take(states, kind)}
                raise explain(failure)
            states.append(action)
            values.append(None if kind in ("SEP", ",") else token)
            previous = token
        raise AssertionError("the last token ends the parse")

    def _interpolated(self, token: Token, depth: int) -> Token:
        raw = token.text[1:-1]
        template = Template(
            "TEMPLATE", token.text, token.line, token.column, token.index, token.starts_line
        )
        template.pieces, template.holes, template.formats = [], [], []
        position = 0
        while piece := _PLAIN_PIECE.match(raw, position):
            template.pieces.append(piece[0])
            if piece.end() == len(raw):
                break
            start = piece.end() + 1
            brace = Place(token.line, token.column + start)
            inside, end = _hole_at(raw, start, brace)
            origin = Place(brace.line, brace.column + 1)
            hole = self._parse(inside, "hole", Trivia(), origin, depth)
            ending = _FORMAT.match(raw, end)
            if not ending:
                message = "the format after `:` must be plain text up to a `}`, as in `{t:.1f}`"
                raise Mistake(brace, message)
            template.holes.append(hole.children[0])
            template.formats.append(ending[1] or "")
            position = ending.end()
        return template if template.holes else token


def read(text: str, file: str, goal: str, build: Callable[[Tree, Reader], _Built]) -> _Built:
    """What `build` makes of the text's tree. The first `Mistake` comes out as a GraphError."""
    with collector_paused():
        reader = Reader(normalise(text, file))
        try:
            try:
                tree = reader.parse(goal)
            except Mistake as mistake:
                # Only `build` sees some mistakes, and one of those may come earlier.
                earlier = Reader(_closed_off(reader.lines[: mistake.place.line - 1]))
                try:
                    tree = earlier.parse(goal)
                except Mistake:
                    raise mistake from None
                build(tree, earlier)
                raise
            return build(tree, reader)
        except Mistake as mistake:
            line = reader.lines[mistake.place.line - 1]
            problem = Problem(mistake.message, file, mistake.place, line, code=mistake.code)
            raise GraphError([problem]) from None


def _closed_off(lines: list[str]) -> str:
    """The first lines of a file, with the blocks that they leave open closed."""
    text = "\n".join(lines)
    code = without_strings_and_comments(text)
    return text + "\n}" * (code.count("{") - code.count("}"))


def _spliced(values: list[Any]) -> list[Syntax]:
    children: list[Syntax] = []
    for value in values:
        if type(value) is not list:
            if value is not None:
                children.append(value)
        elif children:
            children += value
        else:
            children = value  # growing it in place keeps a long list linear
    return children


def _can_take(states: list[int], kind: str) -> bool:
    """LALR tables list more look-aheads than can really follow; this tries one out."""
    actions, jumps, rules, goals = tables()
    last_states = {last for _, last in goals.values()}
    states = states.copy()
    while (action := actions[states[-1]].get(kind)) is not None and action < 0:
        origin, length, _, _ = rules[~action]
        del states[len(states) - length :]
        states.append(jumps[states[-1]][origin])
        if states[-1] in last_states:
            return kind == END
    return action is not None


def _hole_at(raw: str, start: int, brace: Place) -> tuple[str, int]:
    """The text of a value between braces, and where it ends."""
    end, has_quotes = end_of_hole(raw, start)
    if end is None:
        raise Mistake(brace, f"this `{{` in a string is never closed; close it, or {_BRACE_ADVICE}")
    if raw[end] in "#;":
        message = f"`{raw[end]}` cannot stand between a string's braces; {_BRACE_ADVICE}"
        raise Mistake(brace, message)
    inside = raw[start:end]
    if not inside.strip():
        raise Mistake(brace, f"put a value between the braces, or {_BRACE_ADVICE}")
    if not has_quotes:
        inside = inside.replace("\\\\", "\0").replace('\\"', '"').replace("\0", "\\")
    return inside, end
