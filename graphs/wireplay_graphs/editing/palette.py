"""The entries that suit a place in a graph, and searching among them."""

from __future__ import annotations

import difflib
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from wireplay_graphs import types
from wireplay_graphs.editing import accepting, structure
from wireplay_graphs.editing.entries import Entry, Shape, all_entries
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.structure import Input, Output
from wireplay_graphs.model import Source
from wireplay_graphs.types import Type

_WORD = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])|[^\W_]+|[^\w\s().,:;`]+")


def entries(
    graph: EditableGraph,
    *,
    root: int | None = None,
    after: Output | None = None,
    from_output: Source | None = None,
    to_input: Input | None = None,
) -> list[Entry]:
    """What can be added in a root, or wired to what was dragged from. See `nodes.add`."""
    model, operand = graph.model, types.UNKNOWN
    if anchor := after or from_output or to_input:
        root = structure.root_of(model, anchor[0])
    if after:
        in_sight = structure.locals_after(model, after)
    elif to_input:
        in_sight = structure.locals_at(model, to_input[0])
        operand = accepting.wanted_at(graph, to_input).type
    else:
        in_sight = structure.locals_in(model, root) if root else {}
    if from_output:
        operand = accepting.output_type(graph, from_output)
    if operand in (types.UNKNOWN, types.ANY):
        operand = types.INT
    found = list(all_entries(graph, root, in_sight, operand))
    if after:
        found = [each for each in found if each.shape is Shape.ACTION]
    elif from_output:
        kind = accepting.output_type(graph, from_output)
        found = [_as_wired(each, kind) for each in found if input_for(each, kind)]
        found.sort(key=lambda each: each.inputs[0][1] != kind)
    elif to_input:
        takes = accepting.wanted_at(graph, to_input).takes
        may_act = structure.signal_into(model, structure.statement_of(model, to_input[0]))
        found = [each for each in found if each.result is not types.NOTHING]
        found = [each for each in found if may_act or each.shape is Shape.EXPRESSION]
        found = [it for it in found if isinstance(it.result, types.Variable) or takes(it.result)]
        found.sort(key=lambda each: each.result != operand)
    # Of a node's overloads, the first that fits stands for all.
    firsts: dict[tuple[str, str], Entry] = {}
    for each in found:
        firsts.setdefault((each.category, each.title), each)
    return list(firsts.values())


def _as_wired(entry: Entry, kind: Type) -> Entry:
    """An object on the wire takes the place of `self`."""
    if kind.name != "object":
        return entry
    return replace(entry, title=re.sub(r"\bself\.", "object.", entry.title))


def input_for(entry: Entry, kind: Type) -> str | None:
    """The pin of a new node that a wire of this type goes to."""
    return next((key for key, wanted in entry.inputs if accepting.fits(kind, wanted)), None)


def search(among: Sequence[Entry], query: str) -> list[Entry]:
    """The entries that match every word, best first. Slips and left-out letters are forgiven."""
    words = _words(query[:80])
    if not words:
        return list(among)
    for forgiving in (False, True):
        scored = [(score, each) for each in among if (score := _score(each, words, forgiving))]
        if scored:
            break
    return [each for _, each in sorted(scored, key=lambda pair: -pair[0])]


@lru_cache(maxsize=8192)
def _words(text: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(text))


def _score(entry: Entry, query: tuple[str, ...], forgiving: bool) -> float:
    title = _words(entry.title)
    total = 0.0
    for word in query:
        score = max(
            100 * _match(word, title),
            70 * _match(word, _words(entry.keywords)),
            40 * _match(word, _words(entry.category)),
            20 * _match(word, _words(entry.doc)),
            _scattered(word, title),
        )
        if not score and forgiving and len(word) > 3:
            near = difflib.get_close_matches(word, (*title, "".join(title)), 1, 0.75)
            score = 50 * difflib.SequenceMatcher(None, word, near[0]).ratio() if near else 0
        if not score:
            return 0
        total += score
    name = _words(entry.title.rpartition(".")[2].removeprefix("Get ").partition(" (")[0])
    verb = "set" if title[:1] == ("set",) else ""
    is_whole = "".join(query) in ("".join(name), verb + "".join(name), "".join(title))
    bonus = is_whole * (90 if "." in entry.title else 100)
    brevity = 10 / max(len(title), 1)  # a name such as `__` has no words
    return total / len(query) + bonus + brevity + 3 * ("self" in title or "object" in title)


def _match(word: str, words: tuple[str, ...]) -> float:
    if word in words:
        return 1.0
    starting = [len(each) for each in words if each.startswith(word)]
    return 0.6 + 0.3 * len(word) / min(starting) if starting else 0.0


def _scattered(word: str, title: tuple[str, ...]) -> float:
    """For `setpos`, `clmp` or `mt`: letters in order, from the start of one of the words."""
    joined = "".join(title)
    if word in joined:
        return 100 if word == joined else 45
    for start in (index for index, each in enumerate(title) if each[0] == word[0]):
        letters = iter("".join(title[start:]))
        if all(letter in letters for letter in word):
            return 10 + 30 * len(word) / len(joined)
    return 0
