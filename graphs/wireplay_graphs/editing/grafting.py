"""Replaces nodes by what their printed text reads back as, keeping the ids."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from wireplay_graphs.editing import structure
from wireplay_graphs.editing.draft import Draft
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.model import SIGNAL, THEN, VALUE, Model, Source


def graft(
    draft: Draft, olds: Sequence[int], part: Model, news: Sequence[int], outer: Mapping[int, int]
) -> None:
    """Puts `news` in the place of `olds`. If they differ in meaning, it refuses before any change.

    `outer` gives our id for each node of `part` that stands in for a local declared further up.
    """
    model, ours, tops = draft.model, dict(outer), set(olds)
    stack = list(zip(olds, news, strict=True))
    wiring = []
    locals_read: list[tuple[int, int]] = []
    while stack:
        old_id, new_id = stack.pop()
        ours[new_id] = old_id
        old, new = model[old_id], part[new_id]
        old_in, new_in = model.sources(old_id), part.sources(new_id)
        old_out, new_out = model.signals(old_id), part.signals(new_id)
        if old_id in tops:
            old_out, new_out = _without_then(old_out), _without_then(new_out)
        wiring.append((old_id, new_id, old_in, new_in, old_out, new_out))
        if old.kind is not new.kind or len(old_in) != len(new_in) or len(old_out) != len(new_out):
            raise _changes_meaning(model, old_id)
        pins = _keys([it.key for it in old.pins], [it.key for it in new.pins]) if old_in else {}
        for key, source in old_in.items():
            other = new_in.get(pins.get(key, key))
            if other is None or (other.output == VALUE) != (source.output == VALUE):
                raise _changes_meaning(model, old_id)
            (stack if source.output == VALUE else locals_read).append((source.node, other.node))
        if old_out:
            keys = _keys([it.key for it in old.branches], [it.key for it in new.branches])
            stack += [(target, new_out[keys.get(key, THEN)]) for key, target in old_out.items()]
        stack += zip(old.members, new.members, strict=True)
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


def _without_then(signals: Mapping[str, int]) -> dict[str, int]:
    return {output: target for output, target in signals.items() if output != THEN}


def _changes_meaning(model: Model, node_id: int) -> Refusal:
    return Refusal(f"{structure.title(model, node_id)} would mean something else when saved")


def _keys(old: list[str], new: list[str]) -> dict[str, str]:
    """Each old key's new one. Numbered keys go by their order."""
    numbered = (key for key in new if key.isdigit())
    return {key: next(numbered, key) if key.isdigit() else key for key in old}
