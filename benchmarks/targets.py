"""Ratios held against their targets, as the rows of a Markdown table."""

from collections.abc import Iterable
from typing import NamedTuple

from chart import duration


class Row(NamedTuple):
    what: str
    target: str
    measured: str
    is_met: bool | None  # None where there is no target


def at_least(what: str, ratio: float, target: float, detail: str = "") -> Row:
    digits = 0 if ratio >= 20 else 1 if ratio >= 2 else 2 if ratio >= 0.1 else 3
    return Row(what, f"{target:g} or more", f"{ratio:,.{digits}f}{detail}", ratio >= target)


def at_most(what: str, ratio: float, target: float, detail: str = "") -> Row:
    return Row(what, f"{target:g} or less", f"{ratio:.2f}{detail}", ratio <= target)


def both_times(ours: float, other: float) -> str:
    return f" ({duration(ours)} to {duration(other)})"


def with_no_target(what: str, ours: float, other: float) -> Row:
    digits = 2 if ours >= other / 10 else 3
    return Row(what, "", f"{ours / other:.{digits}f}{both_times(ours, other)}", None)


def compare(what: str, ours: float, other: float, target: float) -> Row:
    """Our time may be at most `target` times the other."""
    return at_most(what, ours / other, target, both_times(ours, other))


def middle_pair(pairs: list[tuple[float, float]]) -> tuple[float, float]:
    """Of pairs of timings, the one with the middle ratio. A machine's pace drifts."""
    return sorted(pairs, key=lambda pair: pair[0] / pair[1])[len(pairs) // 2]


def print_targets(rows: Iterable[Row]) -> None:
    print("| Ratio | Target | Measured | Met |\n|---|---|---|---|", flush=True)
    for what, target, measured, is_met in rows:
        verdict = {True: "yes", False: "no", None: ""}[is_met]
        print(f"| {what} | {target} | {measured} | {verdict} |", flush=True)
