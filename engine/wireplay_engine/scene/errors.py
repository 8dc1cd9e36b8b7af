"""Errors in game code: collected and logged, so that one cannot stop the rest of the game."""

from __future__ import annotations

import itertools
import logging
import re
import traceback
from collections import OrderedDict, deque
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wireplay_engine.scene.component import Component

logger = logging.getLogger("wireplay")

_FIRST_KEPT = 500  # entries that stay for good
_LATEST_KEPT = 499  # those after them, which with one for the dropped entries makes 1,000
_MOST_KINDS = 10_000
_MOST_LOGGED_OF_A_KIND = 3
_MOST_LOGGED_AT_ONCE = 100  # of a kind, by one component in one frame: a map's bad objects, say
# A quoted name, which is kept, or a number that is no part of a word.
_NAME_OR_NUMBER = re.compile(
    r"""("[^"\n]*"|'[^'\n]*')|-?(?<!\w)(?:0x[0-9a-f]+|\d+(?:\.\d+)?(?:e[-+]?\d+)?)"""
)
_CHORES = {"drawing", "loading", "playing", "reading", "saving", "spawning"}  # not callbacks
WIREPLAY_PACKAGES = {"wireplay", "wireplay_engine", "wireplay_nodes", "wireplay_graphs"}


class GameError(Exception):
    """A mistake whose message says it all, so that no traceback is shown."""

    file = ""
    line = 0
    node = ""


class StateError(GameError):
    """Something cannot be kept in a checkpoint or a saved game, or read from one."""


class DestroyedError(GameError):
    """A destroyed object or component was used."""


@dataclass
class SceneError:
    """An entry of `scene.errors`. `count` says how often it has happened.

    `serial` rises with each new entry. `is_logged` is false if enough like it were logged before.
    """

    exception: Exception
    object_name: str
    component_name: str
    callback: str
    frame: int
    file: str = ""
    line: int = 0
    node: str = ""
    trace: str = ""
    count: int = 1
    serial: int = 0
    is_logged: bool = False

    @property
    def message(self) -> str:
        if isinstance(self.exception, GameError):
            return str(self.exception)
        return f"{type(self.exception).__name__}: {self.exception}"

    def __str__(self) -> str:
        who = f'{self.component_name} on "{self.object_name}"' if self.component_name else "scene"
        repeats = f", {self.count} times" if self.count > 1 else ""
        where = f"in {self.callback} of {who}"
        if self.callback.partition(" ")[0] in _CHORES:
            where = f"while {self.callback}" + (f", for {who}" if self.component_name else "")
        return f"{self.message}\n{self.trace}  {where}{repeats}"


def game_frames(exception: BaseException) -> traceback.StackSummary:
    frames = [
        (frame, line)
        for frame, line in traceback.walk_tb(exception.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] not in WIREPLAY_PACKAGES
    ]
    return traceback.StackSummary.extract(iter(frames[-12:]))


@dataclass
class _Kind:
    """Errors from one place whose messages differ at most in their numbers."""

    origin: tuple[int | None, int]  # the component and the frame of the first
    # The serial of each that was logged, by the hash of its exact words and its component.
    logged: dict[int, int] = field(default_factory=dict)


class ErrorLog:
    """Logs each kind of error, however many have come before it, and counts the repeats."""

    def __init__(self, strict: bool) -> None:
        self.strict = strict
        self.entries: list[SceneError] = []
        self._serials = itertools.count(1)
        self._forget()

    def _forget(self) -> None:
        self._kinds: OrderedDict[int, _Kind] = OrderedDict()
        self._by_serial: dict[int, SceneError] = {}
        self._by_culprit: dict[tuple[int, int | None], int] = {}
        self._latest: deque[SceneError] = deque()
        self._dropped: SceneError | None = None

    def report(
        self, exception: Exception, component: Component | None, callback: str, frame: int
    ) -> None:
        if self.strict:
            raise exception
        if not self.entries:  # the list is public, and clearing it forgets the repeats
            self._forget()
        entry = self._describe(exception, component, callback, frame)
        culprit = None if component is None else component._id
        words = f"{callback}\n{entry.message}"
        place = entry.file, entry.line, getattr(exception, "column", 0), entry.node
        key = hash((type(exception), repr(place), _NAME_OR_NUMBER.sub(r"\1", words)))
        kind, exact = self._kind(key, (culprit, frame)), hash((words, culprit))
        is_first_batch = kind.origin == (culprit, frame)
        most_logged = _MOST_LOGGED_AT_ONCE if is_first_batch else _MOST_LOGGED_OF_A_KIND
        if exact in kind.logged:
            self._count(kind.logged[exact])
        elif len(kind.logged) < most_logged:
            self._add(entry, (key, culprit))
            kind.logged[exact], entry.is_logged = entry.serial, True
            logger.error("%s", entry)
        elif (key, culprit) in self._by_culprit:
            self._count(self._by_culprit[key, culprit])
        elif len(self._by_serial) < _FIRST_KEPT:
            self._add(entry, (key, culprit))
        else:
            self._count(next(iter(kind.logged.values())))

    def _kind(self, key: int, origin: tuple[int | None, int]) -> _Kind:
        if key in self._kinds:
            self._kinds.move_to_end(key)
        else:
            self._kinds[key] = _Kind(origin)
            if len(self._kinds) > _MOST_KINDS:
                self._kinds.popitem(last=False)
        return self._kinds[key]

    def _count(self, serial: int) -> None:
        entry = self._by_serial.get(serial, self._dropped)
        assert entry is not None
        entry.count += 1

    def _add(self, entry: SceneError, culprit: tuple[int, int | None]) -> None:
        if len(self._by_serial) < _FIRST_KEPT:
            entry.serial = self._by_culprit[culprit] = next(self._serials)
        else:
            if len(self._latest) == _LATEST_KEPT:
                self._drop(self._latest.popleft())
            entry.serial = next(self._serials)
            self._latest.append(entry)
        self._by_serial[entry.serial] = entry
        self.entries.append(entry)

    def _drop(self, entry: SceneError) -> None:
        """Its count goes to one entry that stands for all such, so that the total stays true."""
        del self._by_serial[entry.serial]
        entries = self.entries
        at = next((at for at, each in enumerate(entries) if each is entry), len(entries))
        del entries[at : at + 1]
        if self._dropped is None:
            error = GameError("there are too many different errors to list; the log has them all")
            self._dropped = SceneError(error, "", "", "the error list", entry.frame, count=0)
            self._dropped.serial = entry.serial
            entries.insert(at, self._dropped)
        self._dropped.count += entry.count

    @staticmethod
    def _describe(
        exception: Exception, component: Component | None, callback: str, frame: int
    ) -> SceneError:
        names = ("", "")
        if component is not None:
            names = (component.game_object._name, type(component).__name__)
        entry = SceneError(exception, *names, callback, frame)
        if isinstance(exception, GameError) and exception.line:
            entry.file, entry.line, entry.node = exception.file, exception.line, exception.node
        elif frames := game_frames(exception):
            entry.file, entry.line = frames[-1].filename, frames[-1].lineno or 0
            entry.trace = "".join(frames.format())
        # A traceback would keep every object in its frames alive.
        if isinstance(exception, AttributeError):
            exception.obj = None
        link: BaseException | None = exception
        while link is not None and link.__traceback__ is not None:
            link.__traceback__, link = None, link.__cause__ or link.__context__
        return entry
