"""The Unicode bidirectional algorithm (UAX #9). The comments name its rules.

The libraries for Python give only the reordered string, and shaping needs the levels.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from itertools import groupby
from typing import TypeVar

T = TypeVar("T")

_DEEPEST = 125
_MOST_OPEN_BRACKETS = 63
_ISOLATES = {"LRI", "RLI", "FSI"}
_EMBEDDINGS = {"LRE": "", "RLE": "", "LRO": "L", "RLO": "R"}  # and what each overrides with
_REMOVED = {*_EMBEDDINGS, "PDF", "BN"}
_NEUTRAL = {"B", "S", "WS", "ON", "PDI", *_ISOLATES}
_RIGHT_TO_LEFT = {"R", "AL", "AN", "RLE", "RLO", "RLI", "FSI"}
_SIDE = {"L": "L", "R": "R", "EN": "R", "AN": "R"}


def levels_of(paragraph: str) -> list[int]:
    """A level for each character: odd ones run from right to left."""
    original = [unicodedata.bidirectional(each) or "L" for each in paragraph]
    if _RIGHT_TO_LEFT.isdisjoint(original):
        return [0] * len(paragraph)
    base, is_rtl, closers = _isolates(original)
    kinds = original.copy()
    explicit = _explicit_levels(kinds, base, is_rtl)
    levels = explicit.copy()
    kept = [at for at, kind in enumerate(original) if kind not in _REMOVED]
    place = {at: number for number, at in enumerate(kept)}
    for run in _run_sequences(kept, explicit, closers):
        level, first, last = explicit[run[0]], place[run[0]], place[run[-1]]
        before = explicit[kept[first - 1]] if first else base
        is_open = last + 1 == len(kept) or original[run[-1]] in _ISOLATES
        after = base if is_open else explicit[kept[last + 1]]
        start, end, own = ("LR"[max(level, it) % 2] for it in (before, after, level))
        resolved = _resolve_weak([kinds[at] for at in run], start)
        _resolve_brackets(resolved, [paragraph[at] for at in run], start, own)
        _resolve_neutral(resolved, start, end, own)
        for at, kind in zip(run, resolved, strict=True):  # I1, I2
            levels[at] += (kind != "R") if level % 2 else {"L": 0, "R": 1}.get(kind, 2)
    for at, kind in enumerate(original):
        if kind in _REMOVED:
            levels[at] = levels[at - 1] if at else base
    is_trailing = True
    for at in reversed(range(len(original))):  # L1
        is_blank = original[at] in ("WS", "PDI", *_ISOLATES, *_REMOVED)
        is_trailing = original[at] in ("S", "B") or (is_trailing and is_blank)
        if is_trailing:
            levels[at] = base
    return levels


def in_visual_order(items: Sequence[T], levels: Sequence[int]) -> list[T]:
    """L2: one line's items from left to right."""
    pairs = list(zip(levels, items, strict=True))
    for level in range(max(levels, default=0), 0, -1):
        groups = groupby(pairs, key=lambda pair: pair[0] >= level)
        pairs = [it for turns, group in groups for it in list(group)[:: -1 if turns else 1]]
    return [item for _, item in pairs]


def _isolates(kinds: list[str]) -> tuple[int, dict[int, bool], dict[int, int]]:
    """P2, BD9: the paragraph's level, each isolate's first strong direction, and its PDI."""
    is_rtl: dict[int, bool] = {}
    closers, opened = {}, [-1]
    for at, kind in enumerate(kinds):
        if kind in _ISOLATES:
            opened.append(at)
        elif kind == "PDI" and len(opened) > 1:
            closers[opened.pop()] = at
        elif kind in ("L", "R", "AL"):
            is_rtl.setdefault(opened[-1], kind != "L")
    return int(is_rtl.get(-1, False)), is_rtl, closers


def _explicit_levels(kinds: list[str], base: int, is_rtl: dict[int, bool]) -> list[int]:
    """X1 to X8. Overrides are applied to `kinds`."""
    stack = [(base, "", False)]  # level, override, whether it is an isolate
    levels, isolates, excess_isolates, excess_embeddings = [], 0, 0, 0
    for at, kind in enumerate(kinds):
        if kind == "PDI" and excess_isolates:
            excess_isolates -= 1
        elif kind == "PDI" and isolates:
            isolates, excess_embeddings = isolates - 1, 0
            while not stack.pop()[2]:
                pass
        elif kind == "PDF" and not excess_isolates:
            if excess_embeddings:
                excess_embeddings -= 1
            elif len(stack) > 1 and not stack[-1][2]:
                stack.pop()
        level, override, _ = stack[-1]
        levels.append(level)
        kinds[at] = override or kind
        if kind in _ISOLATES or kind in _EMBEDDINGS:
            is_odd = is_rtl.get(at, False) if kind == "FSI" else kind[0] == "R"
            deeper = (level + 1) | 1 if is_odd else (level + 2) & ~1
            if deeper <= _DEEPEST and not (excess_isolates or excess_embeddings):
                stack.append((deeper, _EMBEDDINGS.get(kind, ""), kind in _ISOLATES))
                isolates += kind in _ISOLATES
            elif kind in _ISOLATES:
                excess_isolates += 1
            elif not excess_isolates:
                excess_embeddings += 1
    return levels


def _run_sequences(kept: list[int], levels: list[int], closers: dict[int, int]) -> list[list[int]]:
    """X10: runs of one level, joined across the isolates in them."""
    sequences: list[list[int]] = []
    waiting: dict[int, list[int]] = {}
    for _, group in groupby(kept, key=levels.__getitem__):
        run = list(group)
        sequence = waiting.pop(run[0], [])
        if not sequence:
            sequences.append(sequence)
        sequence += run
        if run[-1] in closers:
            waiting[closers[run[-1]]] = sequence
    return sequences


def _resolve_weak(kinds: list[str], start: str) -> list[str]:
    previous = strong = start
    for at, kind in enumerate(kinds):  # W1 to W3
        if kind == "NSM":
            kind = "ON" if previous in ("PDI", *_ISOLATES) else previous
        previous, strong = kind, kind if kind in ("L", "R", "AL") else strong
        kinds[at] = "AN" if kind == "EN" and strong == "AL" else "R" if kind == "AL" else kind
    for at in range(1, len(kinds) - 1):  # W4
        joins = (kinds[at - 1], kinds[at]) in (("EN", "ES"), ("EN", "CS"), ("AN", "CS"))
        if joins and kinds[at + 1] == kinds[at - 1]:
            kinds[at] = kinds[at - 1]
    for first, last in _stretches(kinds, {"ET"}):  # W5
        if "EN" in kinds[max(0, first - 1) : last + 1]:
            kinds[first:last] = ["EN"] * (last - first)
    strong = start
    for at, kind in enumerate(kinds):  # W6, W7
        strong = kind if kind in ("L", "R") else strong
        if kind in ("ES", "ET", "CS"):
            kinds[at] = "ON"
        elif kind == "EN" and strong == "L":
            kinds[at] = "L"
    return kinds


def _resolve_brackets(kinds: list[str], characters: list[str], start: str, own: str) -> None:
    """N0."""
    side, seen = start, 0  # the last strong direction before `seen`
    for first, last in _bracket_pairs(kinds, characters):
        for kind in kinds[seen:first]:
            side = _SIDE.get(kind, side)
        seen, inside = first, {_SIDE[it] for it in kinds[first:last] if it in _SIDE}
        for at in (first, last) if inside else ():
            kinds[at] = own if own in inside else side
            while at + 1 < len(kinds) and unicodedata.bidirectional(characters[at + 1]) == "NSM":
                at += 1
                kinds[at] = kinds[at - 1]


def _bracket_pairs(kinds: list[str], characters: list[str]) -> list[tuple[int, int]]:
    """BD16. A closing bracket's code is one or two above that of the one that it closes."""
    pairs: list[tuple[int, int]] = []
    opened: list[tuple[int, int]] = []
    for at, character in enumerate(characters):
        if kinds[at] != "ON" or not unicodedata.mirrored(character):
            continue
        category, code = unicodedata.category(character), ord(character)
        if category == "Ps":
            if len(opened) == _MOST_OPEN_BRACKETS:
                break
            opened.append((at, code + (1 if unicodedata.category(chr(code + 1)) == "Pe" else 2)))
        elif category == "Pe" and (depths := [n for n, it in enumerate(opened) if it[1] == code]):
            pairs.append((opened[depths[-1]][0], at))
            del opened[depths[-1] :]
    return sorted(pairs)


def _resolve_neutral(kinds: list[str], start: str, end: str, own: str) -> None:
    """N1, N2."""
    for first, last in _stretches(kinds, _NEUTRAL):
        before = _SIDE[kinds[first - 1]] if first else start
        after = _SIDE[kinds[last]] if last < len(kinds) else end
        kinds[first:last] = [before if before == after else own] * (last - first)


def _stretches(kinds: list[str], wanted: set[str]) -> list[tuple[int, int]]:
    groups = groupby(range(len(kinds)), key=lambda at: kinds[at] in wanted)
    members = (list(group) for is_wanted, group in groups if is_wanted)
    return [(each[0], each[-1] + 1) for each in members]
