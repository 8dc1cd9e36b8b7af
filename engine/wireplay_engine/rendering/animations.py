"""Advances every animator of a scene at once."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from wireplay_engine.rendering.clips import ROUNDING, Clip, ClipArrays
from wireplay_engine.rendering.drawable import Array, frame_seconds
from wireplay_engine.rendering.few_loops import FewLoops
from wireplay_engine.rendering.sprite import Sprite
from wireplay_engine.world.columns import ROW_MASK, Column, Table

if TYPE_CHECKING:
    from wireplay_engine.rendering.animator import Animator
    from wireplay_engine.scene.scene import Scene

_COLUMNS: dict[str, Any] = {
    "clip.start": "int",
    "clip.length": "int",
    "clip.fps": "float",
    "clip.is_timed": "bool",
    "clip.has_events": "bool",
    "clip.is_new": "bool",  # it has not been advanced yet
    # It was last seen between its ends, or looping, so it has yet to report an end.
    "clip.is_under_way": "bool",
}

# An animator, the hook to fire, and its argument.
Report = tuple["Animator", str, str]


def add_columns(table: Table) -> None:
    for name, kind in _COLUMNS.items():
        table.column(name, kind)


class _Playing:
    """What stays the same from frame to frame, of the animators that play. Loops come first."""

    def __init__(self, table: Table, sprite_handles: Array) -> None:
        at = table.used_arrays()
        plays = at["active"] & (at["clip.length"] > 0)
        loops = (plays & at["loop"]).nonzero()[0]
        self.rows = rows = np.concatenate([loops, (plays > at["loop"]).nonzero()[0]])
        self.loops, self.others = slice(len(loops)), slice(len(loops), None)
        self.has_others = len(rows) > len(loops)
        self.objects, self.starts = at["object"][rows], at["clip.start"][rows]
        self.lengths = at["clip.length"][rows]
        self.ends = self.lengths.astype(np.float64)
        own_fps = at["clip.fps"][rows]
        self.rates = np.where(own_fps > 0, own_fps, at["fps"][rows]) * at["speed"][rows]
        self.timed = at["clip.is_timed"][rows].nonzero()[0]
        self.eventful = at["clip.has_events"][rows].nonzero()[0]
        sprites = sprite_handles[self.objects]
        self.sprite_handles = sprites.tobytes()
        self.shown = None if np.count_nonzero(sprites) == len(rows) else sprites.nonzero()[0]
        self.sprites = (sprites if self.shown is None else sprites[self.shown]) & ROW_MASK
        self.may_have_new = True
        self.others_were_at = b""

    def has_same_sprites(self, handles: Column) -> bool:
        return bool(handles.array[self.objects].tobytes() == self.sprite_handles)


class Animations:
    """A scene service. NumPy costs by the call, so the usual frame makes as few as it can."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.changed: dict[Animator, None] = {}
        self._clips = ClipArrays()
        self._playing: _Playing | FewLoops | None = None
        self._seen = False, b""
        self._frame = Sprite._table_in(scene).columns["frame"]
        self._sprite_handles = scene.tables["objects"].columns[Sprite._table_name]
        self._table: Table | None = None
        scene.stages.after_update.append(self._advance)

    def place(self, animator: Animator, clip: Clip) -> None:
        """Makes it the clip that the animator's row plays."""
        self._table, row = animator._table, animator._row
        columns, self._playing = self._table.columns, None
        columns["clip.start"].cells[row] = self._clips.start_of(clip)
        columns["clip.length"].cells[row] = len(clip.frames)
        columns["clip.fps"].cells[row] = 1.0 if clip.milliseconds else clip.fps
        columns["clip.is_timed"].cells[row] = bool(clip.milliseconds)
        columns["clip.has_events"].cells[row] = bool(clip.events)

    def _restore(self, state: None) -> None:
        """Each animator has put itself back."""
        self.changed = {each: None for each in self.changed if each.is_valid}
        self._playing = None

    def _advance(self) -> None:
        if self.changed:
            changed, self.changed = self.changed, {}
            for animator in changed:
                if animator.is_valid:
                    animator._guard("playing a clip", animator._look_up_clip)
        if self._table is None:
            return
        playing = self._current(self._table)
        if isinstance(playing, FewLoops):
            playing.step(self._scene.time.delta, self._frame)
            return
        with np.errstate(all="ignore"):
            reports = self._step(self._table, playing) if len(playing.rows) else []
        # One animator's handler may give another a new clip, or destroy it.
        for animator, hook, argument in sorted(reports, key=lambda it: it[0]._order):
            if animator.is_valid:
                animator.fire(hook, argument)

    def _current(self, table: Table) -> _Playing | FewLoops:
        """Compiled graphs write these columns without notice."""
        at, playing, handles = table.columns, self._playing, self._sprite_handles
        is_paused = self._scene._paused  # then only some go on, which `FewLoops` cannot tell
        watched = at["active"].cells, at["loop"].cells, at["fps"].cells, at["speed"].cells
        seen = is_paused, b"".join(watched)
        if playing is None or seen != self._seen or not playing.has_same_sprites(handles):
            playing = None if is_paused else FewLoops.of(table, handles, self._clips)
            if playing is None:
                with np.errstate(all="ignore"):
                    playing = _Playing(table, handles.array)
            self._playing, self._seen = playing, seen
        return playing

    def _step(self, table: Table, playing: _Playing) -> list[Report]:
        scene, columns, rows, ends = self._scene, table.columns, playing.rows, playing.ends
        progress = columns["progress"].array
        before, is_new = progress[rows], None
        seconds = frame_seconds(scene, playing.objects) if scene._paused else scene.time.delta
        change = playing.rates * seconds
        if playing.may_have_new:
            is_new = self._begin(table, playing, before, change)
        after = before + change
        if len(timed := playing.timed):
            clips = playing.starts[timed], playing.lengths[timed]
            after[timed] = self._clips.after(*clips, before[timed], change[timed])
        if not math.isfinite(after.dot(ends)):
            after = np.where(np.isnan(change), before, after)
            after[np.isnan(after)] = 0.0
            after[playing.loops][np.isinf(after[playing.loops])] = 0.0
        reports = _events(table, playing, before, after, is_new) if len(playing.eventful) else []
        if playing.has_others:
            loops, others = playing.loops, playing.others
            after[loops] %= ends[loops]
            after[others] = np.minimum(np.maximum(after[others], 0.0), ends[others])
            places = (after + ROUNDING).astype(np.int64)
            reports += _finishes(table, playing, before[others], after[others])
            places[others] = np.minimum(places[others], playing.lengths[others] - 1)
        else:
            after %= ends
            places = (after + ROUNDING).astype(np.int64)
        progress[rows] = after
        frames = self._clips.frames[playing.starts + places % playing.lengths]
        self._frame.array[playing.sprites] = (
            frames if playing.shown is None else frames[playing.shown]
        )
        return reports

    def _begin(self, table: Table, playing: _Playing, before: Array, change: Array) -> Array:
        """Gives which clips begin now. One that runs backwards, once, begins at its end."""
        flags, rows, others = table.columns["clip.is_new"].array, playing.rows, playing.others
        table.columns["clip.is_under_way"].array[rows[playing.loops]] = True
        is_new: Array = flags[rows]
        if playing.has_others:
            turns = is_new[others] & (playing.rates[others] < 0) & (before[others] == 0)
            before[others][turns] = playing.ends[others][turns]
        flags[rows] = is_waiting = is_new & (change == 0)
        playing.may_have_new = bool(np.count_nonzero(is_waiting))
        is_new &= ~is_waiting
        return is_new


def _finishes(table: Table, playing: _Playing, before: Array, after: Array) -> list[Report]:
    """Of the clips that do not loop."""
    were_at, playing.others_were_at = playing.others_were_at, after.tobytes()
    if were_at == playing.others_were_at == before.tobytes():
        return []
    rows, ends = playing.rows[playing.others], playing.ends[playing.others]
    is_backwards = playing.rates[playing.others] < 0
    flags = table.columns["clip.is_under_way"].array
    is_first, is_last = after <= ROUNDING, after + ROUNDING >= ends
    was_at_end = np.where(is_backwards, before <= ROUNDING, before + ROUNDING >= ends)
    has_ended = np.where(is_backwards, is_first, is_last) & (~was_at_end | flags[rows])
    flags[rows] = ~(is_first | is_last)
    finishers = (table.owners[row] for row in rows[has_ended].tolist())
    return [(each, "on_animation_finished", each.clip) for each in finishers]


def _events(
    table: Table, playing: _Playing, before: Array, after: Array, is_new: Array | None
) -> list[Report]:
    """Of each frame that was entered, or passed over, in at most one lap."""
    chosen = playing.eventful
    old, new = (np.floor(it[chosen] + ROUNDING).clip(-1e15, 1e15) for it in (before, after))
    begins = np.zeros(len(chosen), bool) if is_new is None else is_new[chosen]
    reports: list[Report] = []
    for index in ((old != new) | begins).nonzero()[0].tolist():
        animator: Animator = table.owners[playing.rows[chosen[index]]]
        length = len(animator._clip.frames)
        start, stop = int(np.nan_to_num(old[index])), int(new[index])
        way = -1 if playing.rates[chosen[index]] < 0 else 1
        if not animator.loop:
            start, stop = (min(max(it, 0), length - 1) for it in (start, stop))
        # A clip begins in its first frame, unless it loops back from there to its last.
        if not begins[index] or (way < 0 and animator.loop and stop != start):
            start += way
        for place in range(start, stop + way, way)[:length]:
            names = (name for at, name in animator._clip.events if at == place % length)
            reports += [(animator, "on_animation_event", name) for name in names]
    return reports
