"""Chooses how an edit of the model is written into the text."""

from __future__ import annotations

from wireplay_graphs.editing.damaged_states import intact_roots, rewrite_root
from wireplay_graphs.editing.draft import Draft
from wireplay_graphs.editing.excerpts import long_roots
from wireplay_graphs.editing.respelling import Respelled, respell
from wireplay_graphs.editing.rewriting import rewrite
from wireplay_graphs.editing.settling import settle
from wireplay_graphs.editing.spans import file_spans
from wireplay_graphs.editing.structure import state_of
from wireplay_graphs.model import Model


class TextBefore:
    """A file's lines as they are before an edit, and which of them are whose."""

    def __init__(self, model: Model, text: str) -> None:
        self._lines = lines = text.split("\n")
        self._file = file_spans(model, lines)
        self._long = long_roots(model, lines, self._file)
        self._in_damaged_states = intact_roots(model, lines) if model.problems else {}

    def respelled(self, draft: Draft) -> Respelled | None:
        is_in_order = self._is_in_order(draft.model)
        return respell(draft, self._file, self._lines) if is_in_order else None

    def after(self, draft: Draft) -> list[str]:
        """The lines after any edit, printing as few as it can. The model then matches them."""
        model, before, lines = draft.model, self._file, self._lines
        draft.touched |= dict.fromkeys(draft.respelled)
        changed = settle(draft)
        if len(changed) == 1 and self._is_in_order(model):
            (root,) = changed
            if root in self._long and (written := self._long[root].rewrite(draft)):
                return written
            if (span := self._in_damaged_states.get(root)) and (state := state_of(model, root)):
                return rewrite_root(draft, state, root, span, lines)
        return rewrite(draft, before, lines, changed)

    def _is_in_order(self, model: Model) -> bool:
        declarations = [each for ids in self._file.spans for each in ids]
        return (model.declarations, model.comments.above) == (declarations, self._file.header)
