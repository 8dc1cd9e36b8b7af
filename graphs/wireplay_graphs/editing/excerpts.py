"""Prints and reads only a few statements of a long root, so that an edit costs what it changes.

`rewrite` and `reread` give up, before they change anything, if the rest of the root might be
affected. The caller then prints or reads the whole root.
"""

from __future__ import annotations

import copy
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from wireplay_graphs.editing import structure
from wireplay_graphs.editing.draft import Draft
from wireplay_graphs.editing.grafting import graft
from wireplay_graphs.editing.matching import shared_length, statement_counterparts, transplant
from wireplay_graphs.editing.moving import below, down, move_in_draft, move_places, moved_damage
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.spans import FileSpans, code_end
from wireplay_graphs.model import BODY, THEN, Comments, Damage, Kind, Model, Node, Source
from wireplay_graphs.problems import GraphError, Place
from wireplay_graphs.text.parser import read_model
from wireplay_graphs.text.printer import print_statements

SHORTEST = 60  # lines of a root. A shorter one is printed whole, which also tidies it.
_OPENS_LINE = re.compile(r" {4}(?:[a-z]+ +)?")
_WORD = re.compile(r"\w+")


class _Excerpt(NamedTuple):
    """Some statements as they were read. `outer` has our node for each stand-in of a local."""

    model: Model
    statements: list[int]
    outer: dict[int, int]


class LongRoot:
    """A top-level root and the statements of its own block, as they stand before a change."""

    def __init__(self, model: Model, root: int, lines: list[str], span: range) -> None:
        self._model, self._lines, self.root, self.span = model, lines, root, span
        self._node = model[root]
        self._ids = structure.block(model, root, BODY)
        self._starts = [_start_of(model[each]) for each in self._ids]

    def rewrite(self, draft: Draft) -> list[str] | None:
        """The lines of the file after an edit of this root alone. The model then matches them."""
        model, now = self._model, structure.block(self._model, self.root, BODY)
        touched = self._positions(draft.touched, now)
        is_heading_kept = model[self.root] == self._node and self.root not in draft.respelled
        if not touched or not is_heading_kept or self._node.damage:
            return None
        first = min(*touched, shared_length(self._ids, now))
        kept = shared_length(self._ids[first:][::-1], now[max(touched) + 1 :][::-1])
        stop, statements = len(self._ids) - kept, now[first : len(now) - kept]
        if (span := self._lines_of(first, stop)) is None:
            return None
        comments = model[statements[0]].comments
        text = [""] * bool(first and comments and comments.above[:1] == [""])
        text += print_statements(model, statements, indent=1).split("\n")[:-1]
        old = self._read(first, span.start, [*self._lines[span.start : span.stop], "}"])
        new = self._read(first, span.start, [*text, "}"])
        if not old or not new or new.model.problems or len(new.statements) != len(statements):
            return None
        if not self._leaves_the_rest(span, old.model, old.statements, new):
            return None
        try:
            graft(draft, statements, new.model, new.statements, new.outer)
        except Refusal:
            return None
        draft.put(self.root, copy.copy(model[self.root]))  # which tells a picture that it changed
        if added := len(text) - len(span):
            own = set(structure.subtree(model, *statements))
            later = [each for each in below(model, span.stop) if each not in own]
            move_in_draft(draft, later, down(added))
        return [*self._lines[: span.start], *text, *self._lines[span.stop :]]

    def reread(self, lines: list[str], changed: range) -> bool:
        """Brings the model up to `lines`, where others have taken the place of `changed`."""
        model, added, damage = self._model, len(lines) - len(self._lines), self._node.damage
        # The neighbours are read too, as a new line may be their comment or their `else`.
        first = max(bisect_left(self._starts, (changed.start + 1,)) - 2, 0)
        stop = min(bisect_right(self._starts, (changed.stop + 1,)) + 1, len(self._ids))
        span, is_last = self._lines_of(first, stop), stop == len(self._ids)
        if span is None or changed.start < span.start or (damage and damage.has_lost_shape):
            return False
        end = self.span.stop if is_last else span.stop
        if changed.stop >= end:
            return False
        new = self._read(first, span.start, lines[span.start : end + added] + ["}"] * (not is_last))
        stale = self._ids[first:stop]
        if not new or not new.statements or not self._leaves_the_rest(span, model, stale, new):
            return False
        edges = new.statements[:1] * bool(first) + new.statements[-1:] * (not is_last)
        if any(new.model[each].kind is Kind.BROKEN for each in edges):
            return False
        later = below(model, span.stop) if added else []
        self._replace(first, stop, new)
        move_places(model, later, down(added))
        model.put(self.root, self._root_after(range(span.start, end), added, new, is_last))
        model.lines = lines
        return True

    def _positions(self, touched: Iterable[int], statements: list[int]) -> set[int] | None:
        """The indexes of the statements that hold these nodes. None if one is in a default."""
        model, found = self._model, {each: number for number, each in enumerate(statements)}
        positions = set()
        for node_id in (each for each in touched if each in model.dag and each != self.root):
            while node_id not in found:
                above = model.signal_into(node_id) or structure.consumer(model, node_id)
                if above is None:
                    return None
                node_id = above[0]
            positions.add(found[node_id])
        return positions

    def _lines_of(self, first: int, stop: int) -> range | None:
        """The lines of these statements and their comments. None if others share those lines."""
        lines, bounds = self._lines, list[int]()
        for number in (first, stop):
            if number == len(self._ids):
                line, opens = self.span.stop, lines[self.span.stop - 1] == "}"
            else:
                line, column = self._starts[number]
                opens = _OPENS_LINE.fullmatch(lines[line - 1], 0, column - 1) is not None
            bounds.append(code_end(lines, line - 1))
            if not opens or lines[bounds[-1] - 1].partition("#")[0].rstrip().endswith("("):
                return None
        return range(*bounds)

    def _read(self, first: int, start: int, lines: list[str]) -> _Excerpt | None:
        """Parses lines that follow line `start` and end with the root's `}`, in their true places.

        A stand-in root goes above them, with a `let` for each local in sight, and then a `_`.
        """
        signal = (self._ids[first - 1], THEN) if first else (self.root, BODY)
        in_sight, brace = structure.locals_after(self._model, signal), self._node.branches[0].place
        above = [""] * start
        above[brace.line - 1] = "on a".ljust(brace.column - 1) + "{"
        above[brace.line - 1] += "".join(f"let {name} = 0;" for name in in_sight)
        above[-1] += "    _"
        try:
            part = read_model("\n".join(above + lines), self._model.file)
        except GraphError:
            return None
        root = part[part.declarations[0]]
        if (
            len(part.declarations) > 1
            or root.unread
            or (root.damage and root.damage.has_lost_shape)
        ):
            return None
        read = structure.block(part, part.declarations[0], BODY)
        if part[read[len(in_sight)]].kind is not Kind.LITERAL:
            return None
        statements = read[len(in_sight) + 1 :]
        if statements and not first and (comments := part[statements[0]].comments):
            comments.above = comments.above[comments.above[:1] == [""] :]
            part[statements[0]].comments = comments if comments != Comments() else None
        outer = {each: it.node for each, it in zip(read, in_sight.values(), strict=False)}
        return _Excerpt(part, statements, outer)

    def _leaves_the_rest(self, span: range, old: Model, stale: list[int], new: _Excerpt) -> bool:
        """Whether each name, inside the excerpt and out, reads as it would in the whole root."""
        before, after = _locals(old, stale), _locals(new.model, new.statements)
        changed = {name for name, _ in before.keys() ^ after.keys()}
        if [it for it in before if it[0] not in changed] != [
            it for it in after if it[0] not in changed
        ]:
            changed = {name for name, _ in (*before, *after)}
        nodes = [old[it] for it in structure.subtree(old, *stale)]
        nodes += map(new.model.__getitem__, structure.subtree(new.model, *new.statements))
        earlier = "\n".join(self._lines[self.span.start : span.start])
        later = "\n".join(self._lines[span.stop : self.span.stop])
        if any(node.kind is Kind.LOOSE for node in nodes):
            # A loose statement reads the first local of a name, wherever that is in the root.
            changed = {name for name, _ in (*before, *after)}
            names = {node.name for node in nodes if node.kind is Kind.NAME}
            names.update(
                it.output for _, it in structure.local_reads(old, structure.subtree(old, *stale))
            )
            if not names.isdisjoint(structure.locals_in(self._model, self.root)):
                return False
        elif "loose" not in earlier and "loose" not in later:
            earlier = ""
        return not changed or changed.isdisjoint(_WORD.findall(f"{earlier}\n{later}"))

    def _replace(self, first: int, stop: int, new: _Excerpt) -> None:
        model, stale = self._model, self._ids[first:stop]
        inside = set(structure.subtree(model, *stale))
        read_later = [
            (key, reader)
            for key, local in _locals(model, stale).items()
            for reader in structure.readers(model, *local)
            if reader[0] not in inside
        ]
        pairs = statement_counterparts(model, stale, new.model, new.statements)
        ids = transplant(model, stale, new.model, new.statements, pairs | new.outer)
        now = _locals(new.model, new.statements)
        for key, reader in read_later:
            model.wire(Source(ids[now[key].node], now[key].output), *reader)
        signal = (self._ids[first - 1], THEN) if first else (self.root, BODY)
        model.link(*signal, ids[new.statements[0]])
        if stop < len(self._ids):
            model.link(ids[new.statements[-1]], THEN, self._ids[stop])

    def _root_after(self, read: range, added: int, new: _Excerpt, is_last: bool) -> Node:
        """A new node, which tells a picture that the root has changed."""
        node, stand_in = copy.deepcopy(self._node), new.model[new.model.declarations[0]]
        errors = node.damage.problems if node.damage else ()
        later = Damage(tuple(it for it in errors if it.place.line > read.stop))
        earlier = tuple(it for it in errors if it.place.line <= read.start)
        own = stand_in.damage.problems if stand_in.damage else ()
        errors = earlier + own + moved_damage(later, down(added)).problems
        node.damage = Damage(errors) if errors else None
        if is_last:
            body, ending = node.branches[0], stand_in.branches[0].comments
            body.comments = body.comments or Comments()
            body.comments.below = ending.below if ending else []
            body.comments = body.comments if body.comments != Comments() else None
        return node


def long_roots(model: Model, lines: list[str], file: FileSpans) -> dict[int, LongRoot]:
    return {
        root: LongRoot(model, root, lines, span)
        for (root, *others), span in file.spans.items()
        if len(span) >= SHORTEST and not others and not model[root].unread
        if model[root].kind in (Kind.ON, Kind.FUNC) and model.signals(root)
    }


def _start_of(statement: Node) -> Place:
    return min(statement.place, statement.pins[0].place) if statement.pins else statement.place


def _locals(model: Model, statements: Sequence[int]) -> dict[tuple[str, tuple[int, bool]], Source]:
    """What the statements declare, by name, number among namesakes and whether it outlasts them."""
    found, counts, tops = {}, dict[str, int](), set(statements)
    for node_id in structure.subtree(model, *statements):
        for name in structure.declared_by(model[node_id]):
            counts[name] = counts.get(name, 0) + 1
            stays = node_id in tops and name in structure.declared_on(model[node_id], THEN)
            found[name, (counts[name], stays)] = Source(node_id, name)
    return found
