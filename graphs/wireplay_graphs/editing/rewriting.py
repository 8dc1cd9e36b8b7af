"""Writes an edit into a file's text, and reads the changed declarations back into the model.

So the other declarations keep their bytes, and the model is always one that the parser made.
"""

from __future__ import annotations

from collections.abc import Iterable

from wireplay_graphs.editing import structure
from wireplay_graphs.editing.draft import Draft
from wireplay_graphs.editing.grafting import graft
from wireplay_graphs.editing.moving import shift
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.spans import FileSpans
from wireplay_graphs.model import Comments, Model
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.parser import parse_model
from wireplay_graphs.text.printer import print_model

# Stands before a declaration that is parsed alone, so that its comments are not a file's header.
STAND_IN = "const before = 0"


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


def rewrite(draft: Draft, old: FileSpans, lines: list[str], roots: Iterable[int]) -> list[str]:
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
                shift(draft, [node_id], len(written) - span.start)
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
        part = parsed(model, [*[""] * blanks, STAND_IN, *text] if number else [*written, *text])
        if len(part.declarations) != 1 + bool(number):
            raise Refusal("that cannot be written as one declaration")
        graft(draft, [node_id], part, part.declarations[-1:], {})
        if number:
            shift(draft, [node_id], len(written) - 1 - blanks)
        else:
            below = [] if old.is_empty else model.comments.below
            draft.set_file_comments(Comments(part.comments.above, below=below))
        written += text
    written += footer or [""] * (old.is_empty or ends_changed)
    if not model.declarations:
        draft.set_file_comments(parsed(model, written).comments)
    return written


def refuse_if_damaged(model: Model, declaration: int) -> None:
    """The model lacks some of the text of a declaration with a syntax error."""
    if damage := model[declaration].damage:
        later = (it for it in model.problems if it.place > model[declaration].place)
        error = next(iter(damage.problems), None) or next(later, model.problems[0])
        raise Refusal(f"mend line {error.place.line} of the text first: {error.message}")


def _kept_spans(
    model: Model, old: FileSpans, changed: set[int], has_new_header: bool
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


def parsed(model: Model, lines: list[str]) -> Model:
    try:
        return parse_model("\n".join(lines), model.file)
    except GraphError as error:
        raise Refusal(error.problems[0].message) from None
