"""Keeps node ids when a graph's whole text is replaced."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher

from wireplay_graphs.editing import structure
from wireplay_graphs.model import VALUE, Kind, Model


class Renumbered(Model):
    """A parsed model, whose nodes have the ids of their counterparts in `old`."""

    def __init__(self, new: Model, old: Model) -> None:
        super().__init__(new.file)
        self._next_id = old._next_id
        ids = transplant(self, [], new, new.declarations, counterparts(old, new))
        self.declarations.extend(ids[each] for each in new.declarations)
        self.dag.graph["comments"] = new.comments
        self.lines = new.lines


def transplant(
    model: Model, stale: Sequence[int], part: Model, fresh: Sequence[int], ids: Mapping[int, int]
) -> dict[int, int]:
    """Puts some of `part` in the place of `stale`. Gives `ids`, with one for each new node."""
    ours, nodes = dict(ids), list(structure.subtree(part, *fresh))
    model.remove(structure.subtree(model, *stale))
    for node_id in nodes:
        if node_id in ours:
            model.put(ours[node_id], part[node_id])
        else:
            ours[node_id] = model.add(part[node_id])
    for node_id in nodes:
        part[node_id].members = [ours[each] for each in part[node_id].members]
        for key, source in part.sources(node_id).items():
            model.join(ours[source.node], source.output, ours[node_id], key)
        for output, target in part.signals(node_id).items():
            model.link(ours[node_id], output, ours[target])
    return ours


def shared_length(one: Sequence[object], other: Sequence[object]) -> int:
    """How far the two are alike, from their starts."""
    differing = (at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(one), len(other)))


def counterparts(old: Model, new: Model) -> dict[int, int]:
    """The old id of each new node that has one."""
    pairs = []
    for was, now in _pairs(old, old.declarations, new, new.declarations, _heading):
        pairs.append((was, now))
        before, after = structure.inner_statements(old, was), structure.inner_statements(new, now)
        pairs += _pairs(old, _with_inner(old, before), new, _with_inner(new, after), _wording)
    return _with_expressions(old, new, pairs)


def statement_counterparts(
    old: Model, olds: Sequence[int], new: Model, news: Sequence[int]
) -> dict[int, int]:
    pairs = _pairs(old, _with_inner(old, olds), new, _with_inner(new, news), _wording)
    return _with_expressions(old, new, list(pairs))


def _with_expressions(old: Model, new: Model, stack: list[tuple[int, int]]) -> dict[int, int]:
    ids: dict[int, int] = {}
    while stack:
        was, now = stack.pop()
        ids[now] = was
        sources = old.sources(was)
        for key, source in new.sources(now).items():
            other = sources.get(key)
            is_expression = other and other.output == source.output == VALUE
            if other and is_expression and old[other.node].kind is new[source.node].kind:
                stack.append((other.node, source.node))
    return ids


def _with_inner(model: Model, statements: Sequence[int]) -> list[int]:
    found, stack = [], list(statements[::-1])
    while stack:
        found.append(stack.pop())
        stack += structure.inner_statements(model, found[-1])[::-1]
    return found


def _heading(model: Model, node_id: int) -> Hashable:
    node = model[node_id]
    has_namesakes = node.kind in (Kind.ON, Kind.LOOSE)
    first = structure.inner_statements(model, node_id)[:1] if has_namesakes else []
    return node.kind, node.name, *(_wording(model, each) for each in first)


def _wording(model: Model, statement: int) -> Hashable:
    """What a statement says, apart from its blocks."""
    words: list[Hashable] = []
    stack = [statement]
    while stack:
        node = model[node_id := stack.pop()]
        words += (node.kind, node.name, node.parts, *(pin.literal for pin in node.pins))
        stack += structure.operands(model, node_id)
    return tuple(words)


def _pairs(
    old: Model,
    olds: Sequence[int],
    new: Model,
    news: Sequence[int],
    describe: Callable[[Model, int], Hashable],
) -> Iterator[tuple[int, int]]:
    """Those that stayed as they were, then those that moved, then those that changed."""
    before = [describe(old, each) for each in olds]
    after = [describe(new, each) for each in news]
    left, right = dict(zip(olds, before, strict=True)), dict(zip(news, after, strict=True))
    for one, other, size in SequenceMatcher(None, before, after).get_matching_blocks():
        for was, now in zip(olds[one : one + size], news[other : other + size], strict=True):
            del left[was], right[now]
            yield was, now
    likenesses: tuple[Callable[[Model, int, Hashable], Hashable], ...] = (
        lambda model, node_id, words: words,
        lambda model, node_id, words: (model[node_id].kind, model[node_id].name),
        lambda model, node_id, words: model[node_id].kind,
    )
    for likeness in likenesses:
        waiting: dict[Hashable, list[int]] = {}
        for was in reversed(left):
            waiting.setdefault(likeness(old, was, left[was]), []).append(was)
        for now in list(right):
            if alike := waiting.get(likeness(new, now, right[now])):
                was = alike.pop()
                del left[was], right[now]
                yield was, now
    # What is being typed is unreadable for a while, and then is itself again.
    for was, now in zip(left, right, strict=False):
        if Kind.BROKEN in (old[was].kind, new[now].kind):
            yield was, now
