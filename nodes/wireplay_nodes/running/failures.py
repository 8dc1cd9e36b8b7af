"""Turns a failure into an error that names its node, and the calls that led there."""

from __future__ import annotations

from itertools import groupby
from types import TracebackType

from wireplay_engine.scene.errors import GameError, game_frames
from wireplay_graphs.backends.python.printer import SITES
from wireplay_graphs.failures import Cause, RunFailure, cause_of
from wireplay_graphs.ir.code import Site
from wireplay_graphs.problems import Problem

_NOTED = "_wireplay_sites"
_MOST_CALLS_SHOWN = 10
# Calls have a limit of their own, so only walking a value can use up Python's stack.
_TREE_TOO_DEEP = (
    "this tree has too many levels; keep a long chain in a list or a map, and link it by keys"
)


class GraphRunError(GameError):
    """A run ended at a node. `site` is where, `reason` and `cause` why, and `calls` the way."""

    def __init__(self, error: BaseException, sites: list[Site]) -> None:
        *self.calls, site = sites
        frames, cause = game_frames(error), cause_of(error)
        says_it_all = isinstance(error, RunFailure | GameError) or (
            isinstance(error, TypeError | ValueError) and not frames
        )
        self.reason = str(error) if says_it_all else f"{type(error).__name__}: {error}"
        if isinstance(error, RecursionError) and not frames:
            self.reason, cause = _TREE_TOO_DEEP, Cause.TOO_DEEP
        message = f"{self.reason} (in the node `{site.label}`)"
        problem = Problem(message, site.file, site.place, site.source_line, site.node)
        super().__init__(f"{problem}\n{''.join(frames.format())}{_stack(self.calls)}".rstrip())
        self.site, self.cause, self.__cause__ = site, cause, error
        self.file, self.line, self.node = site.file, site.place.line, site.label
        self.column = site.place.column


def _stack(calls: list[Site]) -> str:
    lines = []
    for site, same in groupby(reversed(calls)):
        repeats = f", {count} times" if (count := len(list(same))) > 1 else ""
        lines.append(f"  called by `{site.label}` at {site.file}:{site.place.line}{repeats}\n")
    if len(lines) > _MOST_CALLS_SHOWN:
        half = _MOST_CALLS_SHOWN // 2
        lines[half:-half] = [f"  ... and {len(lines) - 2 * half} more calls\n"]
    return "".join(lines)


def sites_of(error: BaseException) -> list[Site]:
    """The nodes that an exception passed through, outermost first."""
    noted_at, noted = vars(error).get(_NOTED, (None, []))
    sites = []
    step: TracebackType | None = error.__traceback__
    while step is not None and step is not noted_at:
        table = step.tb_frame.f_globals.get(SITES)
        if table and step.tb_lineno and table[step.tb_lineno]:
            sites.append(table[step.tb_lineno])
        step = step.tb_next
    return sites + noted if step is noted_at else sites


def add_sites(error: BaseException, sites: list[Site]) -> None:
    """Notes the nodes that an exception has passed in machine code, which leaves no traceback."""
    vars(error)[_NOTED] = error.__traceback__, sites + sites_of(error)


def located(error: Exception) -> Exception:
    sites = sites_of(error)
    vars(error).pop(_NOTED, None)
    return error if isinstance(error, GraphRunError) or not sites else GraphRunError(error, sites)
