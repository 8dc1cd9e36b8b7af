"""Errors in game code: collected and logged, so that one cannot stop the rest of the game."""

from __future__ import annotations

import logging
import traceback
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wireplay_engine.component import Component

logger = logging.getLogger("wireplay")

_MOST_KEPT = 1000
_MOST_LOGGED_FOR_ONE_PLACE = 3
_CHORES = {"drawing", "loading", "playing", "reading", "saving", "spawning"}  # not callbacks
WIREPLAY_PACKAGES = {"wireplay", "wireplay_engine", "wireplay_nodes", "wireplay_graphs"}


class GameError(Exception):
    """A mistake whose message says it all, so that no traceback is shown."""

    file = ""
    line = 0
    node = ""


class DestroyedError(GameError):
    """A destroyed object or component was used."""


@dataclass
class SceneError:
    """An entry of `scene.errors`. `count` says how often it has happened."""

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


class ErrorLog:
    def __init__(self, strict: bool) -> None:
        self.strict = strict
        self.entries: list[SceneError] = []
        self._by_culprit: dict[tuple[object, ...], SceneError] = {}
        self._by_place: dict[tuple[object, ...], SceneError] = {}
        self._seen_at: Counter[tuple[object, ...]] = Counter()

    def report(
        self, exception: Exception, component: Component | None, callback: str, frame: int
    ) -> None:
        if self.strict:
            raise exception
        if not self.entries:  # the list is public, and clearing it forgets the repeats
            self._by_culprit.clear()
            self._by_place.clear()
            self._seen_at.clear()
        entry = self._describe(exception, component, callback, frame)
        place: tuple[object, ...] = (type(exception), callback, entry.file, entry.line, entry.node)
        if not entry.line:
            place += (entry.message,)
        culprit = (*place, None if component is None else component._id)
        repeated = self._by_culprit.get(culprit)
        if repeated is None and len(self.entries) >= _MOST_KEPT:
            repeated = self._by_place.get(place, self.entries[-1])
        if repeated is not None:
            repeated.count += 1
            return
        self.entries.append(entry)
        self._by_culprit[culprit] = self._by_place[place] = entry
        self._seen_at[place] += 1
        if self._seen_at[place] <= _MOST_LOGGED_FOR_ONE_PLACE:
            logger.error("%s", entry)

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
