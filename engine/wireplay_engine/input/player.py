"""One player's controls and actions, and the presses that each kind of update has yet to see."""

from __future__ import annotations

from typing import Literal, NamedTuple

from wireplay_engine.input.controls import ACTION_PREFIX
from wireplay_engine.world.values import Vec2

# A stick that rests near one threshold must not press over and over, so there are two.
PRESS_AT = 0.5
RELEASE_BELOW = 0.4
_LONGEST_BACKLOG = 32

UpdateKind = Literal["fixed_update", "update"]
UPDATE_KINDS: tuple[UpdateKind, ...] = ("fixed_update", "update")


class ChangesState(NamedTuple):
    pressed: dict[str, int] = {}
    released: dict[str, int] = {}
    control: str = ""
    wheel: float = 0.0
    parts: list[str] = []


class PlayerState(NamedTuple):
    controls: dict[str, float] = {}
    values: dict[str, float] = {}
    held: list[str] = []
    muted: list[str] = []
    pointer: Vec2 = Vec2()
    pointer_in_scene: Vec2 = Vec2()
    for_fixed: ChangesState = ChangesState()
    for_update: ChangesState = ChangesState()
    seen: ChangesState = ChangesState()
    believed_held: dict[UpdateKind, list[str]] = {}


class Changes:
    """What happened to the actions. `pressed` and `released` count how often.

    `parts` are the keys, mouse buttons and gamepads on which something went down.
    """

    __slots__ = ("control", "parts", "pressed", "released", "wheel")

    def __init__(self) -> None:
        self.pressed: dict[str, int] = {}
        self.released: dict[str, int] = {}
        self.control = ""
        self.wheel = 0.0
        self.parts: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.pressed or self.released or self.control or self.wheel or self.parts)

    def take(self) -> Changes:
        """One update's share. A second press of the same action waits for the next update."""
        share = Changes()
        if self.pressed:
            share.pressed, self.pressed = self.pressed, _less_one(self.pressed)
        if self.released:
            share.released, self.released = self.released, _less_one(self.released)
        share.control, self.control = self.control, ""
        share.wheel, self.wheel = self.wheel, 0.0
        share.parts, self.parts = self.parts, ()
        return share

    def clear(self) -> None:
        self.restore(ChangesState())

    def capture(self) -> ChangesState:
        counts = dict(self.pressed), dict(self.released)
        return ChangesState(*counts, self.control, self.wheel, list(self.parts))

    def restore(self, state: ChangesState) -> None:
        self.pressed, self.released = dict(state.pressed), dict(state.released)
        self.control, self.wheel, self.parts = state.control, state.wheel, tuple(state.parts)


def _less_one(counts: dict[str, int]) -> dict[str, int]:
    return {name: count - 1 for name, count in counts.items() if count > 1}


class Player:
    def __init__(self, row: int) -> None:
        self.row = row
        self.controls: dict[str, float] = {}
        self.values: dict[str, float] = {}
        self.held: dict[str, None] = {}
        self.pointer = Vec2()
        self.pointer_in_scene = Vec2()  # as the frame began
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
        value, pushed = 0.0, self.controls
        for name in (ACTION_PREFIX + action, *controls):
            if name in pushed and pushed[name] > value and name not in self.muted:
                value = pushed[name]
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

    def capture(self) -> PlayerState:
        return PlayerState(
            {name: value for name, value in sorted(self.controls.items()) if value},
            {name: value for name, value in sorted(self.values.items()) if value},
            list(self.held),
            sorted(self.muted),
            self.pointer,
            self.pointer_in_scene,
            self.for_fixed.capture(),
            self.for_update.capture(),
            self.seen.capture(),
            {kind: list(actions) for kind, actions in self._believed_held.items() if actions},
        )

    def restore(self, state: PlayerState) -> None:
        self.controls.clear()  # `Typing` reads this very map
        self.controls.update(state.controls)
        # The network's sampler finds what was let go by the zeros.
        self.values = dict.fromkeys(self.values, 0.0) | state.values
        self.held, self.muted, self.stale = dict.fromkeys(state.held), set(state.muted), {}
        self.pointer, self.pointer_in_scene = state.pointer, state.pointer_in_scene
        self.for_fixed.restore(state.for_fixed)
        self.for_update.restore(state.for_update)
        self.seen.restore(state.seen)
        self._believed_held = {it: list(state.believed_held.get(it, ())) for it in UPDATE_KINDS}


def _count(action: str, *backlogs: dict[str, int]) -> None:
    for counts in backlogs:
        counts[action] = min(counts.get(action, 0) + 1, _LONGEST_BACKLOG)
