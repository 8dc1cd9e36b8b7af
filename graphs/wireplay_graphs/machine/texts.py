"""Strings in the heap: one code point in each char. Strings may share chars, as none ever changes.

A string's capacity is how long it may grow in place, which only the latest to begin there may.
"""

from __future__ import annotations

from wireplay_graphs.machine.heap import TEXT, mix, new_value, take_chars
from wireplay_graphs.machine.routines import inline_routine, move, routine
from wireplay_graphs.machine.state import Machine

HOLDS_RAW_HANDLES = True

_LONG = 64  # a string that grows from this length on gets room to grow again
_ZERO, _MINUS, _SPACE = ord("0"), ord("-"), ord(" ")


@inline_routine
def begin_with(m: Machine, first: int, total: int) -> int:
    """A new string with the text of `first`, and room for the caller to add up to `total`."""
    heap = m.heap
    start, length, capacity = heap.start[first], heap.length[first], heap.capacity[first]
    if capacity >= total:
        heap.capacity[first] = 0
        return new_value(m, TEXT, start, length, capacity)
    capacity = total + (total >> 1 if length >= _LONG else 0)
    text = new_value(m, TEXT, take_chars(m, capacity), 0, capacity)
    add_chars(m, text, start, length)
    return text


@inline_routine
def add_chars(m: Machine, text: int, start: int, count: int) -> None:
    end = m.heap.start[text] + m.heap.length[text]
    m.heap.length[text] += count
    move(m.chars.char, end, start, count)


@inline_routine
def width_of(m: Machine, number: int) -> int:
    """How many characters an int takes, unless it is the lowest."""
    width, rest = 1 + (number < 0), max(number, -number)
    while rest >= 10:
        width += 1
        rest //= 10
    return width


@inline_routine
def write_int(m: Machine, first: int, number: int, width: int, has_zeros: bool) -> None:
    """From the char `first` on. Pads it on the left to `width`, which is at least its own."""
    chars, at, rest = m.chars, first + width, max(number, -number)
    while True:
        at -= 1
        chars.char[at] = _ZERO + rest % 10
        rest //= 10
        if not rest:
            break
    if at > first:
        pad_int(m, first, at, number, has_zeros)


@routine
def shared_width_of(m: Machine, number: int) -> int:
    return width_of(m, number)


@routine
def shared_write_int(m: Machine, first: int, number: int, width: int, has_zeros: bool) -> None:
    write_int(m, first, number, width, has_zeros)


@routine
def pad_int(m: Machine, first: int, digits: int, number: int, has_zeros: bool) -> None:
    for padded in range(first, digits):
        m.chars.char[padded] = _ZERO if has_zeros else _SPACE
    if number < 0:
        m.chars.char[first if has_zeros else digits - 1] = _MINUS


@inline_routine
def part_of(m: Machine, text: int, first: int, end: int) -> int:
    return new_value(m, TEXT, m.heap.start[text] + first, end - first, 0)


@inline_routine
def are_same(m: Machine, one: int, other: int) -> bool:
    if one == other:
        return True
    return m.heap.length[one] == m.heap.length[other] and stands_at(m, one, other, 0)


@inline_routine
def stands_at(m: Machine, text: int, part: int, index: int) -> bool:
    """The part must fit there."""
    start, other = m.heap.start[text] + index, m.heap.start[part]
    for offset in range(m.heap.length[part]):
        if m.chars.char[start + offset] != m.chars.char[other + offset]:
            return False
    return True


@routine
def compare(m: Machine, one: int, other: int) -> int:
    """Below zero if `one` comes first, and above if `other` does."""
    heap, chars = m.heap, m.chars
    for offset in range(min(heap.length[one], heap.length[other])):
        difference = chars.char[heap.start[one] + offset] - chars.char[heap.start[other] + offset]
        if difference:
            return difference
    return heap.length[one] - heap.length[other]


@routine
def find(m: Machine, text: int, part: int, first: int) -> int:
    for index in range(first, m.heap.length[text] - m.heap.length[part] + 1):
        if stands_at(m, text, part, index):
            return index
    return -1


@routine
def count_of(m: Machine, text: int, part: int) -> int:
    """Of a part that is not empty."""
    count, index = 0, find(m, text, part, 0)
    while index >= 0:
        count += 1
        index = find(m, text, part, index + m.heap.length[part])
    return count


@routine
def split_into(m: Machine, pieces: int, text: int, separator: int) -> None:
    """Fills a list that has as many items as there are pieces."""
    heap, first = m.heap, 0
    for index in range(heap.length[pieces]):
        end = first + 1
        if heap.length[separator]:
            end = find(m, text, separator, first)
        piece = part_of(m, text, first, heap.length[text] if end < 0 else end)
        m.words.word[heap.start[pieces] + index] = piece
        first = end + heap.length[separator]


@routine
def replaced(m: Machine, text: int, old: int, new: int, total: int) -> int:
    heap, first = m.heap, 0
    result = new_value(m, TEXT, take_chars(m, total), 0, total)
    while True:
        index = find(m, text, old, first)
        add_chars(
            m, result, heap.start[text] + first, (heap.length[text] if index < 0 else index) - first
        )
        if index < 0:
            return result
        add_chars(m, result, heap.start[new], heap.length[new])
        first = index + heap.length[old]


@inline_routine
def is_space(m: Machine, char: int) -> bool:
    """As Python's `str.isspace`."""
    if char < 0x80:
        return 0x09 <= char <= 0x0D or 0x1C <= char <= 0x20
    if 0x2000 <= char <= 0x200A or 0x2028 <= char <= 0x2029:
        return True
    return (
        char == 0x85
        or char == 0xA0
        or char == 0x1680
        or char == 0x202F
        or char == 0x205F
        or char == 0x3000
    )


@routine
def trimmed(m: Machine, text: int) -> int:
    start, first, end = m.heap.start[text], 0, m.heap.length[text]
    while first < end and is_space(m, m.chars.char[start + first]):
        first += 1
    while first < end and is_space(m, m.chars.char[start + end - 1]):
        end -= 1
    return part_of(m, text, first, end)


@inline_routine
def hash_of(m: Machine, text: int) -> int:
    known = m.heap.extra[text]
    if known:
        return known
    return work_out_hash(m, text)


@routine
def work_out_hash(m: Machine, text: int) -> int:
    start, result = m.heap.start[text], 0
    for at in range(start, start + m.heap.length[text]):
        result = mix(m, result, m.chars.char[at])
    m.heap.extra[text] = result | 1
    return result | 1
