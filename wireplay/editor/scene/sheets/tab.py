"""A picture's tab. For an object of the open scene that shows it, it slices it and makes clips."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from imgui_bundle import ImVec2, imgui

from wireplay.editing.pictures import Slicing, frames_of, guess_slicing, pixels_of
from wireplay.editing.scenes import clips
from wireplay.editing.scenes.change import SCENE_SUFFIXES, Change
from wireplay.editing.scenes.outline import Path, names_of
from wireplay.editor.art.pictures import Pictures, Texture, box_at, draw_backdrop
from wireplay.editor.scene import forms
from wireplay.editor.scene.maps.dialogs import ask_for_map
from wireplay.editor.scene.maps.session import MapSession
from wireplay.editor.scene.overlay import SELECTION
from wireplay.editor.scene.session import SceneSession
from wireplay.editor.scene.sheets.clip_form import STRIP_HEIGHT, ClipForm, Subject
from wireplay.editor.state.editor import Editor
from wireplay.editor.state.panel import FilePanel
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay_engine.files.assets import AssetError
from wireplay_engine.rendering.image_sheets import SheetFrame, is_sheet, read_sheet
from wireplay_engine.rendering.view import Rect
from wireplay_engine.world.values import Vec2

_SIDE = 250
_MOST_CELLS = 256  # along one side
_MOST_OPENERS = 8
_MOST_SHOWN = 4096


def open_sheet(editor: Editor, key: str, path: Path) -> None:
    if not editor.documents.exists(key):
        editor.say(f"There is no file {key}", True)
        return
    tabs = (it for it in editor.tabs if isinstance(it, SheetTab) and it.key == key)
    if (tab := next(tabs, None)) is None:
        editor.add(tab := SheetTab(editor, key))
    tab.path = path
    editor.show(tab)


class SheetTab(FilePanel):
    def __init__(self, editor: Editor, key: str) -> None:
        super().__init__(editor, key)
        self.path: Path = ()
        self._session, self._pictures = editor.service(SceneSession), editor.service(Pictures)
        self._clips = ClipForm(self._session, self._run)
        self._users: list[Path] = []
        self._subject = Subject()
        self._slicing = Slicing()
        self._picture = self._error = ""
        self._prefab = ""  # from which the object has its Sprite
        self._other_files: list[str] = []  # that show the picture, if the open one does not
        self._zoom = 1.0
        self._first: int | None = None  # the frame where a drag began
        self._read: object = None

    def draw(self) -> None:
        self._follow()
        if (texture := self._pictures.of(self._picture)) is None:
            widgets.placeholder(icons.ICON_FA_IMAGE, self._error or "The picture cannot be read.")
            return
        imgui.begin_child("sheet", ImVec2(-_SIDE, 0))
        flags = imgui.WindowFlags_.horizontal_scrollbar
        forms.begin_well("picture", -STRIP_HEIGHT if self.path else 0, 0, flags)
        self._draw_picture(texture)
        imgui.end_child()
        if self.path:
            self._clips.draw_strip(self._subject, texture)
        imgui.end_child()
        imgui.same_line(0, 12)
        imgui.begin_child("form")
        imgui.push_style_var(imgui.StyleVar_.item_spacing, ImVec2(6, 4))
        if self.path:
            self._slice_form(texture)
            self._clips.draw(self._subject, texture)
        else:
            self._offers(texture)
        imgui.pop_style_var()
        imgui.end_child()

    def _follow(self) -> None:
        session, project = self._session, self.editor.project
        session.follow()
        if self._read == (
            read := (self.editor.revision, session.key, self.path, *session.selection[-1:])
        ):
            return
        change, self._users = Change(project), []
        for path, item in session.outline.items.items() if session.outline else ():
            image = item.string_of("Sprite", "image")
            if (
                image.lower().endswith(self.title.lower())
                and change.key_of(image, session.key) == self.key
            ):
                self._users.append(path)
        wanted = [*session.selection[-1:], self.path, *self._users[:1]]
        self.path = next((path for path in wanted if path in self._users), ())
        self._read, self._slicing, own = read, Slicing(), clips.Clips()
        if session.outline and self.path:
            item = session.outline[self.path]
            sprite = next(it for it in item.parts if it.type == "Sprite")
            values = session.describer.values(sprite)
            self._prefab = sprite.origins[0].source.file if sprite.has_base else ""
            self._slicing = Slicing(**{it: values[it] for it in Slicing._fields if it in values})
            own = clips.clips_of(session.describer, item)
        else:
            texts = change.readable(SCENE_SUFFIXES)
            users = (key for key, text in texts if f'"{self.key}"' in text and "Sprite" in text)
            self._other_files = [key for key in users if key != session.key]
        try:
            self._picture, frames = frames_of(project.root, self.key, self._slicing)
            tags = read_sheet(project.root, self.key).clips if is_sheet(self.key) else {}
            self._subject, self._error = Subject(frames, own, tags), ""
        except AssetError as error:
            self._picture, self._error = "", str(error)

    def _run(
        self, label: str, command: Callable[..., None], *arguments: Any, gesture: Hashable = None
    ) -> bool:
        """A command on the object. Says whether it was done."""
        session, path = self._session, self.path

        def run(change: Change) -> bool:
            command(change, session.key, path, *arguments)
            return True

        return bool(session.attempt(label, run, gesture and (session.key, path, gesture)))

    def _offers(self, texture: Texture) -> None:
        session = self._session
        forms.heading(self.title)
        forms.hint(f"{texture.size.x:g} x {texture.size.y:g} pixels")
        imgui.dummy(ImVec2(0, 8))
        imgui.begin_disabled(session.outline is None)
        if widgets.large_button("Add it to the scene", -1, is_main=True):
            session.drop(self.key)
        imgui.end_disabled()
        forms.hint("As an object with a Sprite, which you can then slice and animate here.")
        imgui.dummy(ImVec2(0, 8))
        if not is_sheet(self.key):
            if widgets.large_button("Make a tile map...", -1):
                self.editor.later(partial(ask_for_map, self.editor.service(MapSession), self.key))
            forms.hint("For a picture of tiles, to paint a level with.")
        if self._other_files:
            forms.heading("Animate it where it is used")
        for key in self._other_files[:_MOST_OPENERS]:
            self._opener(key)

    def _opener(self, key: str) -> None:
        """A button that makes another scene or prefab the open one, behind this tab."""
        label = f"{widgets.file_look(key)[0]}  Edit {key.rpartition('/')[2]}###Edit {key}"
        if imgui.button(label, ImVec2(-1, 0)):
            self.editor.scene_key = key
            self.editor.wake()

    def _slice_form(self, texture: Texture) -> None:
        imgui.set_next_item_width(-1)
        if imgui.begin_combo("##Object", f"{icons.ICON_FA_CUBE}  {_name_of(self.path)}"):
            for number in widgets.visible_rows(len(self._users)):
                if widgets.row(f"user {number}", _name_of(self._users[number])):
                    self._session.select([self._users[number]])
            imgui.end_combo()
        widgets.tooltip("The object whose Sprite and Animator are changed")
        if self._prefab:
            forms.hint("Changes here are for this copy alone.")
            self._opener(self._prefab)
        if is_sheet(self.key):
            return
        old = self._slicing
        forms.heading("Frames")
        forms.label("Grid", 50, "Columns and rows")
        counts = forms.whole_numbers(("Columns", "Rows"), old[:2], 1, _MOST_CELLS)
        forms.label("Gaps", 50, "The pixels around the frames, and between them")
        new = Slicing(*counts, *forms.whole_numbers(("Margin", "Spacing"), old[2:], 0, 256))
        frame = self._subject.frames[0]
        is_even = not any(
            (side - 2 * old.margin + old.spacing) % max(1, count)
            for side, count in zip(texture.size, old[:2], strict=True)
        )
        forms.label("", 50)
        if imgui.button(f"{icons.ICON_FA_WAND_MAGIC_SPARKLES}  Find the frames", ImVec2(-1, 0)):
            new = guess_slicing(pixels_of(self.editor.project.root, self.key))
            if new == Slicing():
                self.editor.say("No frames stand apart in this picture. Set the grid by hand.")
        if not is_even:
            widgets.text("The picture does not divide evenly.", theme.WARNING, wrap=True)
        else:
            forms.label("", 50)
            forms.hint(f"Each is {frame.width} x {frame.height} pixels.")
        if new != old:
            self._run("Slice the sheet", clips.slice_sheet, new, gesture="slice")

    def _draw_picture(self, texture: Texture) -> None:
        corner, room, io = (
            imgui.get_cursor_screen_pos(),
            imgui.get_content_region_avail(),
            imgui.get_io(),
        )
        window = imgui.get_window_size() - ImVec2(40, 40)  # not the room, which scroll bars change
        scale = (
            max(min(window.x / texture.size.x, window.y / texture.size.y, 12), 0.01) * self._zoom
        )
        size = texture.size * scale
        area = ImVec2(max(size.x, room.x, 1), max(size.y, room.y, 1))
        imgui.invisible_button("##sheet", area)
        if imgui.is_item_hovered() and io.key_ctrl and io.mouse_wheel:
            self._zoom = min(max(self._zoom * 1.25**io.mouse_wheel, 0.25), 16.0)
        origin = Vec2(
            round(corner.x + (area.x - size.x) / 2), round(corner.y + (area.y - size.y) / 2)
        )
        draw_backdrop(box_at(origin, *size))
        texture.draw(box_at(origin, *size))
        if self.path:
            frames = self._subject.frames[:_MOST_SHOWN]
            self._draw_frames([_box_of(frame, origin, scale) for frame in frames])

    def _draw_frames(self, boxes: list[Rect]) -> None:
        """A click adds a frame to the clip, and a drag all those from one to another."""
        canvas, mouse = imgui.get_window_draw_list(), imgui.get_mouse_pos()
        is_hot = imgui.is_item_hovered() or imgui.is_item_active()
        under = next(
            (it for it, box in enumerate(boxes) if is_hot and box.contains((mouse.x, mouse.y))),
            None,
        )
        if imgui.is_item_clicked():
            self._first = under
        dragged: list[int] = []
        if self._first is not None and under is not None:
            step = 1 if under >= self._first else -1
            dragged = list(range(self._first, under + step, step))
        used = {*self._clips.frames(self._subject), *dragged}
        for number, box in enumerate(boxes):
            canvas.add_rect(
                box[:2], box[2:], theme.packed("#ffffff", 0.6 if number == under else 0.22)
            )
            widgets.mark(f"frame {number}", box)
            if box.right - box.left >= 28:
                with theme.font("regular", 12):
                    canvas.add_text(
                        (box.left + 4, box.top + 3), theme.packed("#000000"), str(number)
                    )
                    canvas.add_text(
                        (box.left + 3, box.top + 2), theme.packed(theme.TEXT), str(number)
                    )
        for box in (boxes[it] for it in used if 0 <= it < len(boxes)):
            canvas.add_rect_filled(box[:2], box[2:], theme.packed(SELECTION, 0.12))
            canvas.add_rect(box[:2], box[2:], theme.packed(SELECTION), thickness=2)
        if self._first is not None and not imgui.is_mouse_down(0):
            self._first = None
            if dragged:
                self._clips.add_frames(self._subject, dragged)


def _box_of(frame: SheetFrame, origin: Vec2, scale: float) -> Rect:
    left, top, width, height = frame.source
    return box_at(origin + Vec2(left, top) * scale, width * scale, height * scale)


def _name_of(path: Path) -> str:
    return " / ".join(names_of(path))
