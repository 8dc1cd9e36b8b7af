"""When gameplay sees a press or a release: once in each kind of update, and not across a pause."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from wireplay_engine.input.mirror import Mirror
from wireplay_engine.input.player import UPDATE_KINDS, Changes, Player, UpdateKind

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene


class ShowingState(NamedTuple):
    is_busy: bool = False
    pressed_in_pause: bool = False
    shown_in_pause: bool = False
    may_miss_release: list[UpdateKind] = []


class Showing:
    """Moves each player's backlog into its `seen`. `on_resume` is called when a pause has ended."""

    def __init__(
        self,
        scene: Scene,
        players: dict[int, Player],
        mirror: Mirror,
        on_resume: Callable[[], None],
    ) -> None:
        self._scene, self._players, self._mirror = scene, players, mirror
        self._on_resume = on_resume
        self.is_busy = False  # some player has changes to show, or to take away again
        self.pressed_in_pause = False  # the latest events arrived while the game stood still
        self._shown_in_pause = False  # what the players' `seen` holds was shown during a pause
        self._coming_update: UpdateKind | None = None  # None once its pass has begun
        self._may_miss_release: set[UpdateKind] = set()

    def note_changes(self) -> None:
        self.is_busy, self._may_miss_release = True, set(UPDATE_KINDS)

    def note_events(self) -> None:
        self.note_changes()
        self.pressed_in_pause = self._is_halted()

    def end_pause(self) -> None:
        """What was pressed on a pause menu must not reach the game that goes on after it."""
        if self.pressed_in_pause and not self._is_halted():
            self.pressed_in_pause = False
            self.note_changes()
            self._on_resume()
            for player in self._players.values():
                player.for_fixed.clear()
                player.for_update.clear()

    def begin_fixed_step(self) -> None:
        self._coming_update = "fixed_update"
        if self.is_busy:
            self._show("fixed_update")

    def begin_update(self) -> None:
        self._coming_update = "update"
        if self.is_busy:
            self._show("update")

    def before_pass(self) -> None:
        """A pause may have begun or ended since `_show`, in a wait or in the pass before."""
        kind, self._coming_update = self._coming_update, None
        if not (self._may_miss_release or self._shown_in_pause) or self._scene.paused:
            return
        if self._shown_in_pause:
            self._shown_in_pause = False
            self.end_pause()
            for player in self._players.values():
                self._set_seen(player, Changes())
        if kind is not None and kind in self._may_miss_release:
            is_over = True
            for player in self._players.values():
                if missed := player.catch_up(kind):
                    self._mirror.write_actions(player, missed)
                    self.is_busy = True
                is_over = is_over and not player.backlog(kind)
            if is_over:
                self._may_miss_release.remove(kind)

    def capture(self) -> ShowingState:
        kinds = sorted(self._may_miss_release)
        return ShowingState(self.is_busy, self.pressed_in_pause, self._shown_in_pause, kinds)

    def restore(self, state: ShowingState) -> None:
        self.pressed_in_pause, self._shown_in_pause = state.pressed_in_pause, state.shown_in_pause
        self._may_miss_release, self._coming_update = set(state.may_miss_release), None
        self.is_busy = state.is_busy

    def _is_halted(self) -> bool:
        return self._scene.paused or not self._scene.time_scale

    def _show(self, kind: UpdateKind) -> None:
        if self.pressed_in_pause:
            self.end_pause()
        self.is_busy, self._shown_in_pause = False, self._scene.paused
        for player in self._players.values():
            self._set_seen(player, player.backlog(kind).take())
            if player.seen or player.for_fixed or player.for_update:
                self.is_busy = True

    def _set_seen(self, player: Player, seen: Changes) -> None:
        before, player.seen = player.seen, seen
        changed = *player.stale, *before.pressed, *before.released, *seen.pressed, *seen.released
        if changed:
            self._mirror.write_actions(player, changed)
            player.stale.clear()
        self._mirror.write_seen(player)
