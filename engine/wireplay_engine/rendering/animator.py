"""Frame-by-frame animation of sprites."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from wireplay_engine.rendering.animations import Animations, add_columns
from wireplay_engine.rendering.clips import ROUNDING, Clip
from wireplay_engine.rendering.hideable import Hideable, hideable_property
from wireplay_engine.rendering.image_sheets import LONGEST_FRAME, SheetClip
from wireplay_engine.rendering.sprite import Sprite
from wireplay_engine.scene.column_component import ColumnComponent
from wireplay_engine.scene.errors import GameError
from wireplay_engine.scene.fields import watched
from wireplay_engine.scene.hooks import Hook

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene
    from wireplay_engine.world.columns import Table

_NO_CLIP = Clip()


class AnimatorState(NamedTuple):
    """`clip` is as it was when it started. `is_changed` says that it is to be looked up again."""

    clip: Clip = _NO_CLIP
    is_changed: bool = False
    is_new: bool = False
    is_under_way: bool = False


class Animator(Hideable, ColumnComponent):
    """Steps its object's Sprite through named lists of frames.

    clips: each clip's name and frames. A JSON sheet's tags are clips too.
    clip: the clip that is playing, or nothing.
    fps: frames a second.
    clip_fps: frames a second for the clips that differ.
    loop: whether the clip starts again at its end.
    speed: multiplies the rate; zero holds the frame, and less plays it backwards.
    progress: how many frames of the clip have played.
    events: for each clip, the names of events by their place in it, from 0.
    """

    _clip = _NO_CLIP

    clips: dict[str, list[int]] = watched({})
    clip: str = watched("")
    fps: float = 10.0
    clip_fps: dict[str, float] = watched({})
    loop: bool = True
    speed: float = 1.0
    progress: float = 0.0
    events: dict[str, dict[int, str]] = watched({})

    _hideable: ClassVar[set[str]] = {"events"}

    on_animation_finished = Hook(
        "When a clip that does not loop reaches its end, or its beginning if it runs backwards.",
        clip=str,
    )
    on_animation_event = Hook("When a clip reaches a frame that `events` names.", name=str)

    def play(self, clip: str, loop: bool = True, restart: bool = False) -> None:
        """Starts a clip. If it is already playing, it goes on unless `restart` is set."""
        if (frames := self._frames_of(clip)) is None:
            raise self._unknown(clip)
        if restart or clip != self.clip or self.is_finished:
            self.clip, self.progress = clip, 0.0
            if self._gate.plays:
                self._table.columns["clip.is_new"].cells[self._row] = True
            if frames and (sprite := self.game_object.get_component(Sprite)):
                sprite.frame = frames[-1 if self._is_backwards else 0]
        self.loop = loop

    def stop(self) -> None:
        """Leaves the sprite on its present frame."""
        self.clip, self.progress = "", 0.0

    @property
    def is_finished(self) -> bool:
        """Whether a clip that does not loop has reached its end, in the direction that it runs."""
        if self.loop or not (frames := self._frames_of(self.clip)):
            return False
        if not self._is_backwards:
            return self.progress + ROUNDING >= len(frames)
        is_new = self._table.columns["clip.is_new"].cells[self._row]
        return bool(self._clip.frames) and not is_new and self.progress <= ROUNDING

    @hideable_property
    def clip_names(self) -> list[str]:
        """Its own clips, and then those of its sprite's sheet."""
        return list(dict.fromkeys([*self.clips, *self._tags()]))

    @property
    def _is_backwards(self) -> bool:
        tag = None if self.clip in self.clips else self._tags().get(self.clip)
        has_own_rate = self.clip_fps.get(self.clip, 0.0) > 0 or (tag and tag.milliseconds)
        return (1.0 if has_own_rate else self.fps) * self.speed < 0

    @classmethod
    def _table_in(cls, scene: Scene) -> Table:
        table = super()._table_in(scene)
        add_columns(table)
        return table

    def _set_active(self, active: bool) -> None:
        super()._set_active(active)
        if active:
            self._field_changed("clip")

    def _field_changed(self, name: str) -> None:
        if self._gate.plays:
            self.scene.services[Animations].changed[self] = None

    def _tags(self) -> dict[str, SheetClip]:
        sprite = self.game_object.get_component(Sprite)
        sheet = sprite and sprite._sheet()
        return sheet.clips if sheet else {}

    def _frames_of(self, name: str) -> Sequence[int] | None:
        if name in self.clips:
            return self.clips[name]
        tag = self._tags().get(name) if name else None
        return tag and tag.frames

    def _unknown(self, name: str) -> GameError:
        names = ", ".join(self.clips | self._tags()) or "none"
        return GameError(f'there is no clip "{name}"; there are: {names}')

    def _look_up_clip(self) -> None:
        former = self._clip
        try:
            self._use(self._clip_named(self.clip))
        except Exception:
            self._use(_NO_CLIP)
            raise
        if self._clip.frames != former.frames:
            columns = self._table.columns
            columns["clip.is_new"].cells[self._row] |= self.progress == 0
            columns["clip.is_under_way"].cells[self._row] |= bool(former.frames)

    def _clip_named(self, name: str) -> Clip:
        frames = self._frames_of(name)
        if name and frames is None:
            raise self._unknown(name)
        frames, fps = tuple(map(int, frames or ())), max(0.0, float(self.clip_fps.get(name, 0.0)))
        times = self._tags()[name].milliseconds if frames and name not in self.clips else ()
        if len(set(times)) == 1:
            fps = fps or 1000 / times[0]
        events = tuple(self._fields.events.get(name, {}).items())
        for place, event in events:
            if not 0 <= place < len(frames):
                counted = f'the clip "{name}" has {len(frames)} frames, counted from 0'
                raise GameError(f'the event "{event}" is at {place}, but {counted}')
        return Clip(frames, fps, () if fps else times, events)

    def _use(self, clip: Clip) -> None:
        self.scene.services[Animations].place(self, clip)
        self._clip = clip

    def _capture(self) -> AnimatorState:
        columns, animations = self._table.columns, self.scene.services.get(Animations)
        return AnimatorState(
            self._clip,
            animations is not None and self in animations.changed,
            columns["clip.is_new"].cells[self._row],
            columns["clip.is_under_way"].cells[self._row],
        )

    def _restore(self, state: AnimatorState) -> None:
        frames, _, times, _ = clip = state.clip
        if times and (
            len(times) != len(frames) or not 0 < min(times) <= max(times) <= LONGEST_FRAME
        ):
            raise ValueError("the timings of an Animator's clip do not fit its frames")
        if state == AnimatorState() and Animations not in self.scene.services:
            return
        self._use(clip)
        changed, columns = self.scene.services[Animations].changed, self._table.columns
        changed.pop(self, None)
        if state.is_changed:
            changed[self] = None
        columns["clip.is_new"].cells[self._row] = state.is_new
        columns["clip.is_under_way"].cells[self._row] = state.is_under_way
