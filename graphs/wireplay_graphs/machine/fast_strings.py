"""The fast paths of the operations on strings."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from wireplay_graphs import types
from wireplay_graphs.ir import code
from wireplay_graphs.ir.operations import INT_MIN
from wireplay_graphs.ir.values import Mutable, Value, store, when
from wireplay_graphs.machine import heap, texts
from wireplay_graphs.machine.fast_lists import clamped, from_either_end
from wireplay_graphs.machine.fast_paths import FastPath, Native, native
from wireplay_graphs.machine.flat import FlatList, header
from wireplay_graphs.machine.state import Characters, Heap
from wireplay_graphs.machine.translating import call_routine
from wireplay_graphs.sequences import LONGEST_SEQUENCE

# The formats of an int that machine code has: a width, to be padded with spaces or zeros.
INT_FORMAT = re.compile(r"(0?)([1-9]\d?)?d?")
_LONGEST_PART = 64  # Python searches for a longer one in linear time, whatever the text
_CHAR = Characters.column("char")
_MOST_INLINED_INTS = 2  # in one string, as each takes LLVM some 30 ms


class Step(NamedTuple):
    """One piece of a string to write: this text itself, or the next value in this format."""

    is_literal: bool
    text: str


def _call(routine: Any, first: Value, *others: Any) -> Any:
    return call_routine(first.builder, routine, first, *others)


def _length(text: Value) -> Any:
    return header(text, "length")


@native
def length(_: FastPath, text: Value) -> Any:
    return _length(text)


@native
def is_empty(_: FastPath, text: Value) -> Any:
    return _length(text) == 0


@native
def item(fast: FastPath, text: Value, index: Value) -> Any:
    at = from_either_end(fast, index, _length(text))
    return _call(texts.part_of, text, at, at.plus(1))


@native
def slice_of(_: FastPath, text: Value, start: Value, end: Value) -> Any:
    first, last = clamped(start, _length(text)), clamped(end, _length(text))
    return _call(texts.part_of, text, first, (last < first).select(first, last))


@native
def trim(_: FastPath, text: Value) -> Any:
    return _call(texts.trimmed, text)


def _order(symbol: str) -> Native:
    def in_order(_: FastPath, one: Value, other: Value) -> Any:
        return _call(texts.compare, one, other).compare(symbol, 0)

    return native(in_order)


ORDERS = {symbol: _order(symbol) for symbol in ("<", "<=", ">", ">=")}


def _find(fast: FastPath, text: Value, part: Value) -> Any:
    fast.leave_if(_length(part) > _LONGEST_PART)
    return _call(texts.find, text, part, 0)


@native
def index_of(fast: FastPath, text: Value, part: Value) -> Any:
    return _find(fast, text, part)


@native
def contains(fast: FastPath, text: Value, part: Value) -> Any:
    return _find(fast, text, part) >= 0


@native
def starts_with(fast: FastPath, text: Value, part: Value) -> Any:
    fast.give_if(_length(part) > _length(text), False)
    return _call(texts.stands_at, text, part, 0)


@native
def ends_with(fast: FastPath, text: Value, part: Value) -> Any:
    fast.give_if(_length(part) > _length(text), False)
    return _call(texts.stands_at, text, part, _length(text).minus(_length(part)))


@native
def split(fast: FastPath, text: Value, separator: Value) -> Value:
    fast.leave_if(_length(separator) > _LONGEST_PART)
    count = Mutable(_length(text))
    with when(_length(separator) != 0):
        count.set(_call(texts.count_of, text, separator).plus(1))
    fast.leave_if(count.get() > LONGEST_SEQUENCE)
    pieces = FlatList.new(fast, fast.result_type, count.get())
    _call(texts.split_into, pieces.value, text, separator)
    return pieces.value


@native
def replace(fast: FastPath, text: Value, old: Value, new: Value) -> Any:
    fast.leave_if((_length(old) == 0) | (_length(old) > _LONGEST_PART))
    growth = _call(texts.count_of, text, old).times(_length(new).minus(_length(old)))
    total = _length(text).plus(growth)
    fast.leave_if(total > LONGEST_SEQUENCE)
    return _call(texts.replaced, text, old, new, total)


def _add(text: Value, piece: Value) -> None:
    _call(texts.add_chars, text, header(piece, "start"), _length(piece))


@native
def join(fast: FastPath, value: Value, separator: Value) -> Any:
    pieces = FlatList(fast, value, is_read_whole=True)
    total = Mutable(_length(separator).times(pieces.length))
    with pieces.indexes() as index:
        total.set(total.get().plus(_length(pieces.stored(index))))
    fast.leave_if(total.get() > LONGEST_SEQUENCE)
    text = _call(texts.begin_with, fast.int(heap.EMPTY_TEXT), total.get())
    with pieces.indexes() as index:
        with when(index != 0):
            _add(text, separator)
        _add(text, pieces.stored(index))
    return text


def _written(fast: FastPath, plan: Sequence[Step], values: Sequence[Value]) -> Any:
    remaining, total = iter(values), fast.int(0)
    pieces: list[tuple[Step, Any, Any]] = []
    measure, write = texts.width_of, texts.write_int
    if sum(each.type is types.INT for each in values) > _MOST_INLINED_INTS:
        measure, write = texts.shared_width_of, texts.shared_write_int
    for step in plan:
        value = None if step.is_literal else next(remaining)
        width = fast.int(len(step.text)) if value is None else _width(fast, value, step, measure)
        pieces.append((step, value, width))
        total = total.plus(width)
    fast.leave_if(total > LONGEST_SEQUENCE)
    first = pieces[0][1]
    goes_on_from_text = first is not None and first.type is not types.INT
    text = _call(texts.begin_with, first if goes_on_from_text else fast.int(heap.EMPTY_TEXT), total)
    at = header(text, "start").plus(_length(text))
    store(Heap.column("length"), text, total)
    for step, value, width in pieces[goes_on_from_text:]:
        if value is None:
            for offset, letter in enumerate(step.text):
                store(_CHAR, at.plus(offset), fast.int(ord(letter)))
        elif value.type is types.INT:
            _call(write, at, value, width, bool(_int_format(step.text)[1]))
        else:
            fast.builder.add(code.Move(_CHAR, (at.lane, header(value, "start").lane, width.lane)))
        at = at.plus(width)
    return text


def _width(fast: FastPath, value: Value, step: Step, measure: Any) -> Any:
    if value.type is not types.INT:
        return _length(value)
    fast.leave_if(value == INT_MIN)
    width, least = _call(measure, value), int(_int_format(step.text)[2] or 1)
    return (width < least).select(least, width)


def _int_format(form: str) -> re.Match[str]:
    match = INT_FORMAT.fullmatch(form)
    assert match is not None
    return match


@native
def concatenated(fast: FastPath, *pieces: Value) -> Any:
    return _written(fast, [Step(False, "")] * len(pieces), pieces)


@lru_cache(maxsize=256)
def interpolated(plan: tuple[Step, ...]) -> Native:
    def interpolate(fast: FastPath, *pieces: Value) -> Any:
        return _written(fast, plan, pieces)

    return native(interpolate)
