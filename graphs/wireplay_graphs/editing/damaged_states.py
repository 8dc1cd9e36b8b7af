"""A state with a syntax error cannot be printed, so its intact roots are written one by one."""

from __future__ import annotations

import re
from itertools import pairwise

from wireplay_graphs.editing.draft import Draft
from wireplay_graphs.editing.grafting import graft
from wireplay_graphs.editing.moving import Moves, move_in_draft, shift
from wireplay_graphs.editing.rewriting import parsed
from wireplay_graphs.editing.spans import code_end, file_spans
from wireplay_graphs.model import Model
from wireplay_graphs.problems import Place
from wireplay_graphs.text.printer import print_statements

_OPENS_LINE = re.compile(r"\s*(?:\w+\s+){1,2}")


def intact_roots(model: Model, lines: list[str]) -> dict[int, range]:
    """The lines of each root of a damaged state that has no error and shares no line."""
    found = {}
    for (state, *others), span in file_spans(model, lines).spans.items():
        members, damage = model[state].members, model[state].damage
        if not damage or not damage.problems or damage.has_lost_shape or others:
            continue
        places = [model[each].place for each in members]
        opens = (_OPENS_LINE.fullmatch(lines[at.line - 1], 0, at.column - 1) for at in places)
        if all(opens) and lines[span.stop - 1].strip() == "}":
            starts = [
                code_end(lines, line - 1) for line in (*(at.line for at in places), span.stop)
            ]
            for member, (start, stop) in zip(members, pairwise(starts), strict=True):
                if not any(start < each.place.line <= stop for each in damage.problems):
                    found[member] = range(start, stop)
    return found


def locked(model: Model) -> set[int]:
    """The declarations and roots that only their text can change."""
    damaged = [each for each in model.declarations if model[each].damage]
    members = {each for it in damaged for each in model[it].members}
    return {*damaged, *(members and members - intact_roots(model, model.lines).keys())}


def rewrite_root(draft: Draft, state: int, root: int, span: range, lines: list[str]) -> list[str]:
    """The lines of the file after an edit of one of `intact_roots`. The model then matches them."""
    model = draft.model
    members, comments = model[state].members, model[root].comments
    is_first = root == members[0]
    text = [""] * bool(not is_first and comments and comments.above[:1] == [""])
    text += print_statements(model, [root], indent=1).split("\n")[:-1]
    above = [*[""] * (span.start - 1), "state A {" if is_first else "state A { on a { }"]
    part = parsed(model, [*above, *text, "}"])
    graft(draft, [root], part, part[part.declarations[0]].members[-1:], {})
    added, later = len(text) - len(span), model.declarations.index(state) + 1
    shift(draft, [*members[members.index(root) + 1 :], *model.declarations[later:]], added)
    errors = Moves(lambda at: Place(at.line + added * (at.line > span.stop), at.column))
    move_in_draft(draft, [state], errors)
    return [*lines[: span.start], *text, *lines[span.stop :]]
