"""Turns an exception in generated code into an error that names its node."""

from __future__ import annotations

import traceback

from wireplay_engine.errors import GameError, game_frames
from wireplay_graphs.compiler.python_source import SITES
from wireplay_graphs.conversion import RunFailure
from wireplay_graphs.ir.code import Site
from wireplay_graphs.problems import Problem


class GraphRunError(GameError):
    """A run ended at a node. `site` is where, and `reason` is why."""

    def __init__(self, site: Site, reason: str, trace: str = "") -> None:
        message = f"{reason} (in the node `{site.label}`)"
        problem = Problem(message, site.file, site.place, site.source_line, site.node)
        super().__init__(f"{problem}\n{trace}".rstrip())
        self.site, self.reason = site, reason
        self.file, self.line, self.node = site.file, site.place.line, site.label
        self.column = site.place.column


def sites_of(error: BaseException) -> list[Site]:
    """The nodes that an exception passed through, outermost first."""
    tables = (
        (frame.f_globals.get(SITES), line) for frame, line in traceback.walk_tb(error.__traceback__)
    )
    return [table[line] for table, line in tables if table and table[line]]


def located(error: Exception) -> Exception:
    sites = sites_of(error)
    if isinstance(error, GraphRunError) or not sites:
        return error
    frames = game_frames(error)
    says_it_all = isinstance(error, RunFailure | GameError) or (
        isinstance(error, TypeError | ValueError) and not frames
    )
    reason = str(error) if says_it_all else f"{type(error).__name__}: {error}"
    failure = GraphRunError(sites[-1], reason, "".join(frames.format()))
    failure.__cause__ = error
    return failure
