"""An object's clips: their list, the frames of the chosen one, and its preview."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from imgui_bundle import ImVec2, imgui

from wireplay.editing.scenes import clips
from wireplay.editing.scenes.clips import Clips
from wireplay.editing.scenes.spelling import free_name
from wireplay.editor.art.pictures import Texture, box_at, draw_backdrop, fitted
from wireplay.editor.scene import forms
from wireplay.editor.scene.overlay import SELECTION
from wireplay.editor.scene.session import SceneSession
from wireplay.editor.scene.value_widgets import ValueWidgets
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay_engine.rendering.image_sheets import SheetClip, SheetFrame
from wireplay_engine.rendering.view import Rect
from wireplay_engine.tilemaps.model import FLIPPED_DIAGONALLY, FLIPPED_Y
from wireplay_engine.world.values import Vec2

STRIP_HEIGHT = 122

_CARD = 62
_USUAL_NAMES = ("idle", "run", "jump", "fall")
_PAYLOAD = "clip frame"


class Subject(NamedTuple):
    """A Sprite's frames, its Animator's clips, and the clips of its JSON sheet."""

    frames: list[SheetFrame] = []
    own: Clips = Clips()
    tags: dict[str, SheetClip] = {}

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.own.clips, *self.tags]))


class ClipForm:
    """`run` takes an undo label, a command of `clips` and that command's own arguments."""

    def __init__(self, session: SceneSession, run: Callable[..., bool]) -> None:
        self._editor, self._run = session.editor, run
        self._values = ValueWidgets(session)
        self._name = ""
        self._wants_name = False
        self._is_playing = True
        self._seconds = 0.0
        self._place = 0  # in the clip, of the frame that the preview shows
        self._dragged = 0

    def frames(self, subject: Subject) -> Sequence[int]:
        """Of the chosen clip."""
        name = self._chosen(subject)
        return subject.own.clips.get(
            name, subject.tags[name].frames if name in subject.tags else []
        )

    def add_frames(self, subject: Subject, frames: list[int]) -> None:
        name = self._chosen(subject)
        if name in subject.own.clips:
            self._run("Add frames", clips.set_frames, name, [*self.frames(subject), *frames])
        elif len(subject.frames) == 1:
            self._editor.say("Slice the picture into frames first: set its grid at the right.")
        else:
            self._add(subject, frames)

    def draw(self, subject: Subject, texture: Texture) -> None:
        name = self._chosen(subject)
        is_own = name in subject.own.clips
        deleting = [(icons.ICON_FA_TRASH_CAN, "Delete the clip")] * is_own
        pressed = forms.heading("Clips", *deleting, (icons.ICON_FA_PLUS, "New clip"))
        if not name:
            forms.hint(
                "Click frames in the order that they play, or drag over them, to make a clip."
            )
        else:
            self._list(subject)
            self._fields(subject, name, is_own)
            self._preview(subject, name, texture)
        if pressed == "New clip":
            self._add(subject, [])
            self._wants_name = True
        elif pressed:
            self._run(f"Delete the clip {name}", clips.rename_clip, name, None)

    def draw_strip(self, subject: Subject, texture: Texture) -> None:
        name, frames = self._chosen(subject), list(self.frames(subject))
        is_own, new = name in subject.own.clips, list(frames)
        with theme.font("bold"):
            widgets.text(name or "No clip yet")
        if frames:
            imgui.same_line()
            advice = "Drag a frame to move it, and right-click it to take it out."
            widgets.text(advice if is_own else "This clip is a tag of the sheet.", theme.FAINT)
        forms.begin_well("strip", flags=imgui.WindowFlags_.horizontal_scrollbar)
        if not frames:
            forms.hint("Click frames above to add them.")
        for place, number in enumerate(frames):
            self._card(subject, texture, place, number)
            if is_own and imgui.is_item_clicked(1):
                del new[place]
            if is_own and imgui.begin_drag_drop_source():
                self._dragged = place
                imgui.set_drag_drop_payload_py_id(_PAYLOAD, 0)
                widgets.text(f"Frame {number}")
                imgui.end_drag_drop_source()
            if imgui.begin_drag_drop_target():
                if imgui.accept_drag_drop_payload_py_id(_PAYLOAD) is not None:
                    new.insert(place, new.pop(self._dragged))
                imgui.end_drag_drop_target()
            imgui.same_line(0, 4)
        imgui.end_child()
        if new != frames:
            self._run("Change the clip", clips.set_frames, name, new)

    def _chosen(self, subject: Subject) -> str:
        wanted = (self._name, subject.own.clip, *subject.names)
        return next((name for name in wanted if name in subject.names), "")

    def _add(self, subject: Subject, frames: list[int]) -> None:
        unused = (name for name in _USUAL_NAMES if name not in subject.names)
        name = next(unused, free_name("clip", subject.names))
        if self._run("New clip", clips.add_clip, name, frames):
            self._name = name

    def _list(self, subject: Subject) -> None:
        forms.begin_well("clips", 10 + 19 * min(max(len(subject.names), 2), 5))
        for name in subject.names:
            corner = imgui.get_cursor_screen_pos()
            count = len(
                subject.own.clips[name] if name in subject.own.clips else subject.tags[name].frames
            )
            note = f"{count} frame{'s' * (count != 1)}"
            if widgets.row(f"clip {name}", name, note, name == self._chosen(subject), 20):
                self._name, self._seconds = name, 0.0
            if name == subject.own.clip:
                imgui.get_window_draw_list().add_text(
                    corner, theme.packed(theme.GOOD), icons.ICON_FA_PLAY
                )
        imgui.end_child()

    def _fields(self, subject: Subject, name: str, is_own: bool) -> None:
        imgui.push_id(name)
        if is_own:
            forms.label("Name", 50, "Graphs play it by this name.")
            if self._wants_name:
                self._wants_name = False
                imgui.set_keyboard_focus_here()
            typed = self._values.line("clip.name", name)
            if typed is not None and self._run("Rename the clip", clips.rename_clip, name, typed):
                self._name = typed.strip()
        forms.label("Speed", 50, "Frames a second")
        rate, flags = 1 / _durations(subject, name, 1)[0], imgui.SliderFlags_.always_clamp
        changed, rate = imgui.drag_float("##clip.fps", rate, 0.1, 0.1, 240, "%.4g a second", flags)
        if changed:
            self._run(
                "Set the clip's speed", clips.set_rate, name, round(rate, 1), gesture=("rate", name)
            )
        forms.label("", 50)
        changed, is_first = imgui.checkbox("Plays from the start", name == subject.own.clip)
        if changed:
            self._run("Set the first clip", clips.set_first_clip, name if is_first else "")
        imgui.pop_id()

    def _preview(self, subject: Subject, name: str, texture: Texture) -> None:
        frames, room = self.frames(subject), imgui.get_content_region_avail()
        corner, height = imgui.get_cursor_screen_pos(), min(max(room.y - 2, 90), 220)
        if imgui.invisible_button("##preview", ImVec2(room.x, height)):
            self._is_playing = not self._is_playing
        widgets.tooltip("Click to pause" if self._is_playing else "Click to play")
        draw_backdrop(box_at(corner, room.x, height))
        if not frames:
            return
        ends = list(accumulate(_durations(subject, name, len(frames))))
        if self._is_playing and len(frames) > 1:
            self._seconds = (self._seconds + min(imgui.get_io().delta_time, 0.25)) % ends[-1]
            self._place = bisect(ends, self._seconds)
            self._editor.wake()
        self._place = min(self._place, len(frames) - 1)
        _draw_frame(
            subject,
            texture,
            frames[self._place],
            box_at(corner + ImVec2(6, 6), room.x - 12, height - 12),
        )
        icon = icons.ICON_FA_PAUSE if self._is_playing else icons.ICON_FA_PLAY
        imgui.get_window_draw_list().add_text(
            corner + ImVec2(6, height - 21), theme.packed(theme.FAINT), icon
        )

    def _card(self, subject: Subject, texture: Texture, place: int, number: int) -> None:
        corner, canvas = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list()
        if imgui.invisible_button(f"##clip frame {place}", ImVec2(_CARD, _CARD + 10)):
            self._place, self._is_playing = place, False
        if not imgui.is_item_visible():
            return
        end, color = corner + ImVec2(_CARD, _CARD + 10), widgets.card_color()
        canvas.add_rect_filled(corner, end, theme.packed(color), 4)
        _draw_frame(subject, texture, number, box_at(corner + ImVec2(3, 3), _CARD - 6, _CARD - 8))
        with theme.font("regular", 13):
            color = theme.FAINT if 0 <= number < len(subject.frames) else theme.ERROR
            left = (_CARD - imgui.calc_text_size(str(number)).x) // 2
            canvas.add_text(corner + ImVec2(left, _CARD - 6), theme.packed(color), str(number))
        if place == self._place:
            canvas.add_rect_filled(
                ImVec2(corner.x + 4, end.y - 2), end - ImVec2(4, 0), theme.packed(SELECTION)
            )


def _durations(subject: Subject, name: str, count: int) -> list[float]:
    """Of a clip's first frames, in seconds."""
    own_rate, tag = subject.own.clip_fps.get(name, 0.0), subject.tags.get(name)
    if tag and tag.milliseconds and name not in subject.own.clips and own_rate <= 0:
        return [it / 1000 for it in tag.milliseconds[:count]]
    return [1 / max(own_rate if own_rate > 0 else abs(subject.own.fps), 0.01)] * count


def _draw_frame(subject: Subject, texture: Texture, number: int, room: Rect) -> None:
    frame = subject.frames[number % len(subject.frames)]
    whole = fitted((frame.full_width, frame.full_height), room, 8)
    scale = (whole.right - whole.left) / frame.full_width
    corner = Vec2(*whole[:2]) + Vec2(frame.trim_left, frame.trim_top) * scale
    upright = FLIPPED_DIAGONALLY | FLIPPED_Y if frame.is_turned else 0
    texture.draw(box_at(corner, frame.width * scale, frame.height * scale), frame.source, upright)
