"""Frame-by-frame animation of sprites, advanced for a whole scene at once."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from wireplay_engine.rendering.drawable import frame_seconds
from wireplay_engine.rendering.sprite import Sprite
from wireplay_engine.scene.column_component import ColumnComponent
from wireplay_engine.scene.errors import GameError
from wireplay_engine.scene.fields import watched
from wireplay_engine.scene.hooks import Hook
from wireplay_engine.world.columns import ROW_MASK

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

_ROUNDING = 1e-6  # six sixtieths of a second must count as a whole tenth


class Animator(ColumnComponent):
    """Steps its object's Sprite through named lists of frames.

    clips: each clip's name and frames.
    clip: the clip that is playing, or nothing.
    fps: frames a second.
    clip_fps: frames a second for the clips that differ.
    loop: whether the clip starts again at its end.
    speed: multiplies the rate; zero holds the frame, and less plays it backwards.
    progress: how many frames of the clip have played.
    """

    clips: dict[str, list[int]] = watched({})
    clip: str = watched("")
    fps: float = 10.0
    clip_fps: dict[str, float] = watched({})
    loop: bool = True
    speed: float = 1.0
    progress: float = 0.0

    on_animation_finished = Hook(
        "When a clip that does not loop reaches its end, or its beginning if it runs backwards.",
        clip=str,
    )

    def play(self, clip: str, loop: bool = True, restart: bool = False) -> None:
        """Starts a clip. If it is already playing, it goes on unless `restart` is set."""
        if clip not in self.clips:
            raise self._unknown(clip)
        if restart or clip != self.clip or self.is_finished:
            self.clip, self.progress = clip, 0.0
            if self._gate.plays:
                self.scene.services[Animations].is_new.cells[self._row] = True
            if self.clips[clip] and (sprite := self.game_object.get_component(Sprite)):
                sprite.frame = self.clips[clip][-1 if self._is_backwards else 0]
        self.loop = loop

    def stop(self) -> None:
        """Leaves the sprite on its present frame."""
        self.clip, self.progress = "", 0.0

    @property
    def is_finished(self) -> bool:
        """Whether a clip that does not loop has reached its end, in the direction that it runs."""
        frames = self.clips.get(self.clip)
        if not frames or self.loop:
            return False
        if not self._is_backwards:
            return self.progress + _ROUNDING >= len(frames)
        animations = self.scene.services.get(Animations)
        has_begun = animations is not None and animations.has_begun(self._row)
        return has_begun and self.progress <= _ROUNDING

    @property
    def _is_backwards(self) -> bool:
        own_fps = self.clip_fps.get(self.clip, 0.0)
        return (own_fps if own_fps > 0 else self.fps) * self.speed < 0

    def _set_active(self, active: bool) -> None:
        super()._set_active(active)
        if active:
            self._field_changed("clip")

    def _field_changed(self, name: str) -> None:
        if self._gate.plays:
            self.scene.services[Animations].changed[self] = None

    def _unknown(self, name: str) -> GameError:
        return GameError(f'there is no clip "{name}"; there are: {", ".join(self.clips) or "none"}')


class Animations:
    """A scene service. It keeps each distinct clip once, end to end in one array."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.changed: dict[Animator, None] = {}
        self._starts: dict[tuple[int, ...], int] = {}
        self._frames = np.zeros(0, np.int64)
        self._table = Animator._table_in(scene)
        self._sprites = Sprite._table_in(scene)
        self._start = self._table.column("clip.start", "int")
        self._length = self._table.column("clip.length", "int")
        self._own_fps = self._table.column("clip.fps", "float")
        self.is_new = self._table.column("clip.is_new", "bool")  # it has not been advanced yet
        # It was last seen between its ends, or looping, so it has yet to report an end.
        self._is_under_way = self._table.column("clip.is_under_way", "bool")
        scene.stages.after_update.append(self._advance)

    def has_begun(self, row: int) -> bool:
        return bool(self._length.cells[row] and not self.is_new.cells[row])

    def _look_up_clip(self, animator: Animator) -> None:
        row, frames = animator._row, tuple(animator.clips.get(animator.clip, ()))
        former = self._start.cells[row], self._length.cells[row]
        self._length.cells[row] = 0
        if animator.clip and animator.clip not in animator.clips:
            raise animator._unknown(animator.clip)
        if frames not in self._starts:
            self._frames = np.concatenate([self._frames, np.array(frames, np.int64)])
            self._starts[frames] = len(self._frames) - len(frames)
        self._start.cells[row], self._length.cells[row] = self._starts[frames], len(frames)
        if former != (self._starts[frames], len(frames)):
            self.is_new.cells[row] |= animator.progress == 0
            self._is_under_way.cells[row] |= former[1] > 0
        self._own_fps.cells[row] = animator.clip_fps.get(animator.clip, 0.0)

    def _advance(self) -> None:
        changed, self.changed = self.changed, {}
        for animator in changed:
            if animator.is_valid:
                animator._guard("playing a clip", self._look_up_clip, animator)
        at = self._table.used_arrays()
        rows = np.flatnonzero(at["active"] & (at["clip.length"] > 0))
        if not len(rows):
            return
        objects, length, loop = at["object"][rows], at["clip.length"][rows], at["loop"][rows]
        own_fps, before = at["clip.fps"][rows], at["progress"][rows]
        with np.errstate(all="ignore"):
            rate = np.where(own_fps > 0, own_fps, at["fps"][rows]) * at["speed"][rows]
            is_backwards, is_new = rate < 0, at["clip.is_new"][rows]
            before = np.where(is_new & is_backwards & ~loop & (before == 0), length, before)
            change = rate * frame_seconds(self._scene, objects)
            after = before + np.where(np.isnan(change), 0.0, change)
            after[np.isnan(after) | (loop & np.isinf(after))] = 0.0
            after = np.where(loop, after % length, after.clip(0, length))
        at["progress"][rows] = after
        step = (after + _ROUNDING).astype(np.int64)
        is_first, is_last = after <= _ROUNDING, step >= length
        was_at_end = np.where(is_backwards, before <= _ROUNDING, before + _ROUNDING >= length)
        owes_report = ~was_at_end | at["clip.is_under_way"][rows]
        ended = ~loop & np.where(is_backwards, is_first, is_last) & owes_report
        at["clip.is_under_way"][rows] = loop | ~(is_first | is_last)
        at["clip.is_new"][rows] = is_new & (change == 0)
        step = np.where(loop, step % length, np.minimum(step, length - 1))
        sprites = self._scene.tables["objects"].columns[Sprite._table_name].array[objects]
        frames = self._frames[at["clip.start"][rows] + step]
        shown = sprites != 0
        self._sprites.columns["frame"].array[sprites[shown] & ROW_MASK] = frames[shown]
        finishers = [self._table.owners[row] for row in rows[ended]]
        finishers.sort(key=lambda each: each._order)
        # One's handler may give another a new clip, or destroy it.
        for animator, clip in [(each, each.clip) for each in finishers]:
            if animator.is_valid:
                animator.fire("on_animation_finished", clip)
