"""Adding floats with the same result on every Python."""

from __future__ import annotations

from collections.abc import Iterable


def plain_sum(numbers: Iterable[float]) -> float:
    """From Python 3.12 on, `sum` rounds differently, and a recording would not replay on both."""
    total = 0.0
    for number in numbers:
        total += number
    return total
