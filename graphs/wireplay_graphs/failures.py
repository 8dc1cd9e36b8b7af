"""Why a run ends early."""

from __future__ import annotations

import enum


class Cause(enum.Enum):
    """The kind of failure. Programs tell failures apart by this, never by their wording."""

    ENDED = enum.auto()  # not an error: a `goto`, or the end of what a tween was changing
    OVERFLOW = enum.auto()
    DIVISION_BY_ZERO = enum.auto()
    BAD_VALUE = enum.auto()  # outside what a node takes
    MISSING_ITEM = enum.auto()
    NONE = enum.auto()  # a reference that is none, or was destroyed
    WRONG_TYPE = enum.auto()  # from Python
    MISPLACED = enum.auto()  # a node that cannot work in this run
    TOO_DEEP = enum.auto()
    ENDLESS = enum.auto()
    TOO_LARGE = enum.auto()
    PYTHON = enum.auto()  # any other exception


class RunFailure(Exception):
    """Ends a run, with a message for the graph's author."""

    def __init__(self, cause: Cause, message: str = "") -> None:
        super().__init__(message)
        self.cause = cause


def cause_of(error: BaseException) -> Cause:
    return error.cause if isinstance(error, RunFailure) else Cause.PYTHON
