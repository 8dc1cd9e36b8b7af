"""One player's controls and actions, and the presses that each kind of update has yet to see."""

from __future__ import annotations

from typing import Literal

from wireplay_engine.input.controls import ACTION_PREFIX
from wireplay_engine.world.values import Vec2

# A stick that rests near one threshold must not press over and over, so there are two.
PRESS_AT = 0.5
RELEASE_BELOW = 0.4
_LONGEST_BACKLOG = 32

UpdateKind = Literal["fixed_update", "update"]
UPDATE_KINDS: tuple[UpdateKind, ...] = ("fixed_update", "update")


class Changes:
    """What happened to the actions. `pressed` and `released` count how often."""

    __slots__ = ("control", "pressed", "released", "wheel")

    def __init__(self) -> None:
        self.pressed: dict[str, int] = {}
        self.released: dict[str, int] = {}
        self.control = ""
        self.wheel = 0.0

    def __bool__(self) -> bool:
        return bool(self.pressed or self.released or self.control or self.wheel)

    def take(self) -> Changes:
        """One update's share. A second press of the same action waits for the next update."""
        share = Changes()
        share.pressed, self.pressed = self.pressed, _less_one(self.pressed)
        share.released, self.released = self.released, _less_one(self.released)
        share.control, self.control = self.control, ""
        share.wheel, self.wheel = self.wheel, 0.0
        return share

    def clear(self) -> None:
        self.pressed, self.released, self.control, self.wheel = {}, {}, "", 0.0


def _less_one(counts: dict[str, int]) -> dict[str, int]:
    return {name: count - 1 for name, count in counts.items() if count > 1}


class Player:
    def __init__(self, row: int) -> None:
        self.row = row
        self.controls: dict[str, float] = {}
        self.values: dict[str, float] = {}
        self.held: dict[str, None] = {}
        self.pointer = Vec2()
        self.pointer_world: Vec2 | None = None  # for one who looks through another camera
        # Controls that count as up until they are let go, since their press was not for the game.
        self.muted: set[str] = set()
        self.for_fixed = Changes()
        self.for_update = Changes()
        self.seen = Changes()
        # The actions that were still down after the latest unpaused update of each kind.
        self._believed_held: dict[UpdateKind, list[str]] = {kind: [] for kind in UPDATE_KINDS}
        # Actions whose columns are out of date.
        self.stale: dict[str, None] = {}

    def refresh(self, action: str, controls: tuple[str, ...], may_press: bool = True) -> None:
        """Works an action out again from the controls that it is bound to."""
        names = (name for name in (ACTION_PREFIX + action, *controls) if name not in self.muted)
        value = max((self.controls.get(name, 0.0) for name in names), default=0.0)
        if value == self.values.get(action, 0.0):
            return
        self.values[action] = value
        self.stale[action] = None
        if action not in self.held and value >= PRESS_AT:
            self.held[action] = None
            if may_press:
                _count(action, self.for_fixed.pressed, self.for_update.pressed)
        elif action in self.held and value < RELEASE_BELOW:
            del self.held[action]
            _count(action, self.for_fixed.released, self.for_update.released)

    def backlog(self, kind: UpdateKind) -> Changes:
        return self.for_update if kind == "update" else self.for_fixed

    def catch_up(self, kind: UpdateKind) -> list[str]:
        """Before an unpaused update: adds to `seen` the releases that it missed, and gives them."""
        seen, waiting = self.seen, self.backlog(kind)
        missed = [
            action
            for action in self._believed_held[kind]
            if action not in seen.released
            and action not in waiting.released
            and (action not in self.held or action in seen.pressed)
        ]
        seen.released |= dict.fromkeys(missed, 1)
        down = {**self.held, **waiting.released}
        self._believed_held[kind] = [action for action in down if action not in waiting.pressed]
        return missed

    def is_down(self, action: str) -> bool:
        return action in self.held or action in self.seen.pressed

    def value(self, action: str) -> float:
        # A tap that is already over counts for one update, or a slow frame would lose it.
        tapped = action in self.seen.pressed and action not in self.held
        return 1.0 if tapped else self.values.get(action, 0.0)


def _count(action: str, *backlogs: dict[str, int]) -> None:
    for counts in backlogs:
        counts[action] = min(counts.get(action, 0) + 1, _LONGEST_BACKLOG)
