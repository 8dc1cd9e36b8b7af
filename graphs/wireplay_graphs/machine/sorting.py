"""The merge sort behind `sorted` and `shuffled`."""

from __future__ import annotations

from wireplay_graphs.machine.heap import take_words
from wireplay_graphs.machine.routines import routine
from wireplay_graphs.machine.state import Machine
from wireplay_graphs.machine.texts import compare

HOLDS_RAW_HANDLES = True


@routine
def sort_order(m: Machine, keys: int, count: int, are_texts: bool) -> int:
    """Sorts `count` words from `keys` on, stably. Gives where the list of their indexes begins."""
    words, order = m.words, take_words(m, count * 2)
    merged, width = order + count, 1
    for index in range(count):
        words.word[order + index] = index
    while width < count:
        low = 0
        while low < count:
            middle, high = min(low + width, count), min(low + width * 2, count)
            left, right = low, middle
            for index in range(low, high):
                takes_right = left == middle
                if not takes_right and right < high:
                    one = words.word[keys + words.word[order + left]]
                    other = words.word[keys + words.word[order + right]]
                    takes_right = other < one
                    if are_texts:
                        takes_right = compare(m, other, one) < 0
                words.word[merged + index] = words.word[order + (right if takes_right else left)]
                right += takes_right
                left += not takes_right
            low = high
        order, merged = merged, order
        width *= 2
    return order
