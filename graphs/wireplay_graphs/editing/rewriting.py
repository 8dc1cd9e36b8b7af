"""Writes an edit into a file's text, and reads the changed declarations back into the model.

So the other declarations keep their bytes, and the model is always one that the parser made.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from wireplay_graphs.editing import structure
from wireplay_graphs.editing.draft import Draft
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.model import SIGNAL, THEN, VALUE, Comments, Model, Source, TypeName
from wireplay_graphs.problems import GraphError, Place, Problem
from wireplay_graphs.text.parser import parse_model
from wireplay_graphs.text.printer import print_model

_OPENS_LINE = re.compile(r"[\s;]*(?:\w+\s+){0,2}")
# Stands before a declaration that is parsed alone, so that its comments are not a file's header.
STAND_IN = "const before = 0"


@dataclass(slots=True)
class Outline:
    """Which lines are whose. Declarations that share a line share a span."""

    header_end: int
    spans: dict[tuple[int, ...], range]  # with the comments and blank lines above
    footer_start: int
    header: list[str]
    is_empty: bool = False


def outline(model: Model, lines: Sequence[str]) -> Outline:
    def code_end(line: int) -> int:
        while line and lines[line - 1].strip(" \t;\r")[:1] in ("", "#"):
            line -= 1
        return line

    header = model.comments.above
    if not model.declarations:
        return Outline(0, {}, len(lines), header, is_empty=True)
    places = [model[each].place for each in model.declarations]
    opens = [_OPENS_LINE.fullmatch(model.line_at(at)[: at.column - 1]) for at in places] + [True]
    starts = [code_end(at.line - 1) for at in places] + [code_end(len(lines))]
    blanks = (number + 1 for number in range(places[0].line - 1) if not lines[number].strip())
    starts[0] = max(blanks, default=0)
    firsts = [0, *(number for number in range(1, len(opens)) if opens[number])]
    spans = {
        tuple(model.declarations[first:end]): range(starts[first], starts[end])
        for first, end in pairwise(firsts)
    }
    return Outline(starts[0], spans, starts[-1], header)


class Part(Model):
    """Some of a model's declarations."""

    def __init__(self, model: Model, ids: list[int], comments: Comments) -> None:
        vars(self).update(vars(model))
        self._ids, self._comments = ids, comments

    @property
    def declarations(self) -> list[int]:
        return self._ids

    @property
    def comments(self) -> Comments:
        return self._comments


def rewrite(draft: Draft, old: Outline, lines: list[str], roots: Iterable[int]) -> list[str]:
    """The lines of the file after an edit of `roots`. The model then matches them."""
    model = draft.model
    changed = {structure.state_of(model, root) or root for root in roots}
    header, footer = lines[: old.header_end], lines[old.footer_start :]
    is_reprinted = model.comments.above != old.header or old.is_empty
    if is_reprinted:
        said = model.comments.above or model.comments.below * old.is_empty
        header = _printed(model, [], Comments(said))
        header += [""] * bool(header and model.declarations)
    written, spans = list(header), _kept_spans(model, old, changed, is_reprinted)
    ends_changed = not model.declarations or model.declarations[-1] in changed
    for number, node_id in enumerate(model.declarations):
        span = spans.get(node_id)
        if span is None:
            refuse_if_damaged(model, node_id)
            comments = model[node_id].comments
            text = [""] * bool(number and comments and comments.above[:1] == [""])
            text += _printed(model, [node_id], Comments())
        else:
            text = lines[span.start : span.stop]
            if number and span.start > old.header_end:
                _shift(draft, node_id, len(written) - span.start)
                written += text
                continue
            while not number and not text[0].strip():
                del text[0]
            if not number and span.start == old.header_end and not is_reprinted:
                written += text
                continue
        refuse_if_damaged(model, node_id)
        # Blank lines put a long declaration on its own lines more cheaply than moving it does.
        blanks = max(0, len(written) - 1) if len(written) < 20 * len(text) else 0
        part = _parsed(model, [*[""] * blanks, STAND_IN, *text] if number else [*written, *text])
        if len(part.declarations) != 1 + bool(number):
            raise Refusal("that cannot be written as one declaration")
        _graft(draft, node_id, part)
        if number:
            _shift(draft, node_id, len(written) - 1 - blanks)
        else:
            below = [] if old.is_empty else model.comments.below
            draft.set_file_comments(Comments(part.comments.above, below=below))
        written += text
    written += footer or [""] * (old.is_empty or ends_changed)
    if not model.declarations:
        draft.set_file_comments(_parsed(model, written).comments)
    return written


def refuse_if_damaged(model: Model, declaration: int) -> None:
    """The model lacks some of the text of a declaration with a syntax error."""
    if damage := model[declaration].damage:
        later = (it for it in model.problems if it.place > model[declaration].place)
        error = next(iter(damage.problems), None) or next(later, model.problems[0])
        raise Refusal(f"mend line {error.place.line} of the text first: {error.message}")


def _kept_spans(
    model: Model, old: Outline, changed: set[int], has_new_header: bool
) -> dict[int, range]:
    """The lines that stay as they are. Of several on one line, the first has them all."""
    position = {each: number for number, each in enumerate(model.declarations)}
    spans: dict[int, range] = {}
    for (first, *rest), span in old.spans.items():
        at = position.get(first)
        if at is None or not changed.isdisjoint([first, *rest]):
            continue
        was_first = span.start == old.header_end
        is_reparsed = (at == 0) != was_first or (was_first and has_new_header)
        if not rest or (
            model.declarations[at + 1 : at + 1 + len(rest)] == rest and not is_reparsed
        ):
            spans[first] = span
            spans.update(dict.fromkeys(rest, range(span.stop, span.stop)))
    return spans


def _printed(model: Model, ids: list[int], comments: Comments) -> list[str]:
    return print_model(Part(model, ids, comments)).split("\n")[:-1]


def _parsed(model: Model, lines: list[str]) -> Model:
    try:
        return parse_model("\n".join(lines), model.file)
    except GraphError as error:
        raise Refusal(error.problems[0].message) from None


def _graft(draft: Draft, declaration: int, part: Model) -> None:
    """Replaces a declaration by its reparsed self, keeping the ids."""
    model = draft.model
    ours: dict[int, int] = {}
    stack = [(declaration, part.declarations[-1])]
    wiring = []
    locals_read: list[tuple[int, int]] = []
    while stack:
        old_id, new_id = stack.pop()
        ours[new_id] = old_id
        old, new = model[old_id], part[new_id]
        old_in, new_in = model.sources(old_id), part.sources(new_id)
        old_out, new_out = model.signals(old_id), part.signals(new_id)
        wiring.append((old_id, new_id, old_in, new_in, old_out, new_out))
        if old.kind is not new.kind:
            raise _changes_meaning(model, old_id)
        pins = _keys([each.key for each in old.pins], [each.key for each in new.pins])
        for key, source in old_in.items():
            other = new_in.get(pins.get(key, key))
            if other is None or (other.output == VALUE) != (source.output == VALUE):
                raise _changes_meaning(model, old_id)
            (stack if source.output == VALUE else locals_read).append((source.node, other.node))
        branches = _keys([each.key for each in old.branches], [each.key for each in new.branches])
        stack += [(target, new_out[branches.get(key, THEN)]) for key, target in old_out.items()]
        stack += zip(old.members, new.members, strict=True)
    if len(part.dag) - len(part.declarations) != len(ours) - 1:
        raise _changes_meaning(model, declaration)
    for old_id, new_id in locals_read:
        if ours[new_id] != old_id:
            raise _changes_meaning(model, old_id)
    for old_id, new_id, old_in, new_in, old_out, new_out in wiring:
        node = part[new_id]
        node.members = [ours[each] for each in node.members]
        draft.put(old_id, node)
        sources = {key: Source(ours[it.node], it.output) for key, it in new_in.items()}
        if sources != old_in:
            for key, source in old_in.items():
                draft.cut(source.node, old_id, key)
            for key, source in sources.items():
                draft.join(*source, old_id, key)
        signals = {key: ours[target] for key, target in new_out.items()}
        if signals != old_out:
            for key, target in signals.items():
                draft.cut(old_id, target, SIGNAL)
                draft.join(old_id, key, target, SIGNAL)


def _changes_meaning(model: Model, node_id: int) -> Refusal:
    return Refusal(f"{structure.title(model, node_id)} would mean something else when saved")


def _keys(old: list[str], new: list[str]) -> dict[str, str]:
    """Each old key's new one. Numbered keys go by their order."""
    numbered = (key for key in new if key.isdigit())
    return {key: next(numbered, key) if key.isdigit() else key for key in old}


def _shift(draft: Draft, declaration: int, lines: int) -> None:
    if lines:
        model = draft.model
        ids = list(structure.subtree(model, declaration))
        move_places(model, ids, lines)
        draft.journal.append(partial(move_places, model, ids, -lines))


def _moved_problem(problem: Problem, lines: int) -> Problem:
    start, end = (Place(it.line + lines, it.column) for it in (problem.place, problem.end))
    return replace(problem, place=start, end=end)


def move_places(model: Model, ids: list[int], lines: int) -> None:
    def moved(written: TypeName) -> TypeName:
        place = Place(written.place.line + lines, written.place.column)
        return replace(written, arguments=tuple(map(moved, written.arguments)), place=place)

    for node in map(model.__getitem__, ids):
        node.place = Place(node.place.line + lines, node.place.column)
        node.type = node.type and moved(node.type)
        if node.damage:
            problems = tuple(_moved_problem(each, lines) for each in node.damage.problems)
            node.damage = node.damage._replace(problems=problems)
        for pin in node.pins:
            pin.place = Place(pin.place.line + lines, pin.place.column)
        fields = node.fields + node.results
        for branch in node.branches:
            branch.place = Place(branch.place.line + lines, branch.place.column)
            fields += branch.fields
        for field in fields:
            field.place = Place(field.place.line + lines, field.place.column)
            field.type = field.type and moved(field.type)
