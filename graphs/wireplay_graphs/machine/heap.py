"""Making and growing the values of the heap. Nothing is freed here: the host collects garbage.

A list's items lie side by side among the words, each `stride` words long. A map is a table of
slots, twice as many as it has room for entries, and then its entries in the order they were
added. An entry is its key's hash, the key and the value; a slot holds 0, or where its entry begins.
"""

from __future__ import annotations

from wireplay_graphs.failures import Cause, RunFailure
from wireplay_graphs.machine.routines import inline_routine, move, routine, scramble
from wireplay_graphs.machine.state import Machine
from wireplay_graphs.sequences import LONGEST_SEQUENCE, MOST_VALUES, TOO_HEAVY, TOO_LONG

HOLDS_RAW_HANDLES = True

# A value's layout is one of these, or the number of the type of list or map that it is.
FREE, IN_PYTHON, TEXT, FIRST_LAYOUT = range(4)
NONE, EMPTY_TEXT = range(2)  # handles
REMOVED = -1  # as an entry's hash
_FEWEST_ITEMS = 4
_MIXER = 0x2545F4914F6CDD1D


@inline_routine
def new_value(m: Machine, layout: int, start: int, length: int, capacity: int) -> int:
    heap, room = m.heap, m.room
    if not room.free_count[0]:
        m.host.add_handles()
    room.free_count[0] = count = room.free_count[0] - 1
    value = heap.free[count]
    heap.born[value] = room.births[0] = room.births[0] + 1
    heap.layout[value], heap.start[value], heap.extra[value] = layout, start, 0
    heap.length[value], heap.capacity[value] = length, capacity
    return value


@inline_routine
def take_words(m: Machine, count: int) -> int:
    if m.room.words_top[0] + count > m.room.words_limit[0]:
        m.host.add_words(count)
    start = m.room.words_top[0]
    m.room.words_top[0] = start + count
    return start


@inline_routine
def take_chars(m: Machine, count: int) -> int:
    if m.room.chars_top[0] + count > m.room.chars_limit[0]:
        m.host.add_chars(count)
    start = m.room.chars_top[0]
    m.room.chars_top[0] = start + count
    return start


@inline_routine
def require_size(m: Machine, length: int, stride: int) -> None:
    if length > LONGEST_SEQUENCE:
        raise RunFailure(Cause.TOO_LARGE, TOO_LONG)
    if length * stride > MOST_VALUES:
        raise RunFailure(Cause.TOO_LARGE, TOO_HEAVY)


@routine
def new_list(m: Machine, layout: int, length: int, stride: int) -> int:
    """The caller writes its items."""
    require_size(m, length, stride)
    return new_value(m, layout, take_words(m, length * stride), length, length)


@routine
def make_room(m: Machine, items: int, length: int, stride: int) -> None:
    """For a list that is to have more items than its capacity."""
    heap = m.heap
    require_size(m, length, stride)
    capacity = min(max(heap.capacity[items] * 2, _FEWEST_ITEMS), LONGEST_SEQUENCE)
    capacity = max(length, min(capacity, MOST_VALUES // stride))
    start = take_words(m, capacity * stride)
    move(m.words.word, start, heap.start[items], heap.length[items] * stride)
    heap.start[items], heap.capacity[items] = start, capacity


@inline_routine
def mix(m: Machine, so_far: int, word: int) -> int:
    """One step of a key's hash, which is never negative."""
    mixed = scramble(so_far ^ word, _MIXER, 1)
    return mixed ^ mixed >> 32


@routine
def add_entry(m: Machine, entries: int, key_hash: int, stride: int) -> int:
    """Gives where the entry begins. The caller writes its key and its value."""
    heap = m.heap
    require_size(m, heap.length[entries] + 1, stride - 1)
    if heap.extra[entries] == heap.capacity[entries]:
        rebuild(m, entries, stride)
    return place_entry(m, entries, key_hash, stride)


@inline_routine
def place_entry(m: Machine, entries: int, key_hash: int, stride: int) -> int:
    heap, words = m.heap, m.words
    start, slots = heap.start[entries], heap.capacity[entries] * 2
    slot = key_hash & slots - 1
    while words.word[start + slot]:
        slot = slot + 1 & slots - 1
    offset = slots + heap.extra[entries] * stride
    words.word[start + slot], words.word[start + offset] = offset, key_hash
    heap.extra[entries] += 1
    heap.length[entries] += 1
    return start + offset


@routine
def remove_entry(m: Machine, entries: int, entry: int, stride: int) -> None:
    heap = m.heap
    for at in range(entry + 1, entry + stride):
        m.words.word[at] = 0
    m.words.word[entry] = REMOVED
    heap.length[entries] -= 1
    if heap.extra[entries] > heap.length[entries] * 4 + _FEWEST_ITEMS * 4:
        rebuild(m, entries, stride)


@routine
def rebuild(m: Machine, entries: int, stride: int) -> None:
    """Gives a map room to grow, and closes the gaps that removed entries have left."""
    heap, words, capacity = m.heap, m.words, _FEWEST_ITEMS
    while capacity <= heap.length[entries] * 2:
        capacity *= 2
    start = heap.start[entries]
    if capacity <= heap.capacity[entries] <= capacity * 2:
        capacity = heap.capacity[entries]
    else:
        start = take_words(m, capacity * (2 + stride))
    for at in range(start, start + capacity * 2):
        words.word[at] = 0
    first, count = heap.start[entries] + heap.capacity[entries] * 2, heap.extra[entries]
    heap.start[entries], heap.capacity[entries] = start, capacity
    heap.length[entries] = heap.extra[entries] = 0
    for index in range(count):
        old = first + index * stride
        if words.word[old] != REMOVED:
            new = place_entry(m, entries, words.word[old], stride)
            for offset in range(1, stride):
                words.word[new + offset] = words.word[old + offset]


@routine
def copy_map(m: Machine, entries: int, stride: int) -> int:
    heap, capacity = m.heap, m.heap.capacity[entries]
    start = take_words(m, capacity * (2 + stride))
    move(m.words.word, start, heap.start[entries], capacity * 2 + heap.extra[entries] * stride)
    copy = new_value(m, heap.layout[entries], start, heap.length[entries], capacity)
    heap.extra[copy] = heap.extra[entries]
    return copy


@routine
def slide(m: Machine, count: int, top: int, of_chars: int) -> None:
    """Moves the stretches down, one after another from `top` on."""
    for index in range(count):
        start, size = m.stretches.start[index], m.stretches.size[index]
        if start != top and of_chars:
            move(m.chars.char, top, start, size)
        elif start != top:
            move(m.words.word, top, start, size)
        top += size
