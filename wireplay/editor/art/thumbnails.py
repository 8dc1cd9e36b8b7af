"""Small pictures of images, sheets and prefabs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from imgui_bundle import ImVec2, imgui

from wireplay.editing.pictures import Slicing, frames_of
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.fields import Describer
from wireplay.editor.art.pictures import Pictures, Source, box_at, draw_backdrop, fitted
from wireplay.editor.state.editor import Editor
from wireplay.editor.ui import theme, widgets
from wireplay.project.files import suffix_of
from wireplay_engine.files.assets import AssetError
from wireplay_engine.rendering.image_sheets import is_sheet
from wireplay_engine.rendering.view import Rect
from wireplay_engine.world.values import Vec2
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.problems import GraphError

_CARD = 62
_TOOLTIP_ROOM = Rect(0, 0, 440, 200)


class _Look(NamedTuple):
    picture: str
    source: Source | None = None


class Thumbnails:
    """A service. A prefab is shown by its first Sprite."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._pictures = editor.service(Pictures)
        self._looks: dict[str, _Look | None] = {}
        self._revision = editor.project.media_revision
        editor.documents.listeners.append(self._forget)

    def draw(self, key: str, room: Rect, largest: float = 64.0) -> bool:
        """Says whether the file has one."""
        look = self._look_of(key)
        texture = look and self._pictures.of(look.picture, is_small=look.source is None)
        if look and texture:
            size = look.source[2:] if look.source else texture.size
            texture.draw(fitted(size, room, largest), look.source)
        return bool(texture)

    def draw_at(self, key: str, center: Vec2, zoom: float) -> bool:
        """A prefab's, faintly and at its real size. Says whether it has one."""
        look = self._look_of(key)
        if not (look and look.source and (texture := self._pictures.of(look.picture))):
            return False
        size = Vec2(*look.source[2:]) * zoom
        texture.draw(box_at(center - size / 2, *size), look.source, opacity=0.7)
        return True

    def tooltip(self, key: str) -> None:
        """For the last item: the file's path, and its picture."""
        if not imgui.is_item_hovered(imgui.HoveredFlags_.for_tooltip):
            return
        look = self._look_of(key)
        texture = look and self._pictures.of(look.picture, is_small=look.source is None)
        if not (look and texture):
            widgets.tooltip(key)
        elif imgui.begin_tooltip():
            size = look.source[2:] if look.source else texture.size
            box = fitted(size, _TOOLTIP_ROOM, 6)
            room = ImVec2(box.right - box.left, box.bottom - box.top)
            draw_backdrop(box := box_at(imgui.get_cursor_screen_pos(), room.x, room.y))
            texture.draw(box, look.source)
            imgui.dummy(room)
            widgets.text(key)
            widgets.text(f"{size[0]:g} x {size[1]:g}", theme.FAINT)
            imgui.end_tooltip()

    def cards(
        self, keys: Sequence[str], chosen: str, icons: dict[str, str] | None = None
    ) -> Iterator[tuple[str, bool]]:
        """Rows of files. Gives each that shows, as the last item, and whether it was clicked."""
        count = max(1, int(imgui.get_content_region_avail().x + 4) // (_CARD + 4))
        width = (imgui.get_content_region_avail().x + 4) // count - 4
        for row in widgets.visible_rows(-(-len(keys) // count)):
            for column, key in enumerate(keys[row * count : (row + 1) * count]):
                if column:
                    imgui.same_line(0, 4)
                yield key, self._card(key, width, key == chosen, (icons or {}).get(key))

    def _card(self, key: str, width: float, is_chosen: bool, icon: str | None) -> bool:
        corner, canvas = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list()
        is_clicked = imgui.invisible_button(f"##card {key}", ImVec2(width, _CARD + 8))
        color = widgets.card_color(is_chosen)
        canvas.add_rect_filled(corner, corner + ImVec2(width, _CARD + 8), theme.packed(color), 4)
        room = box_at(corner + ImVec2(4, 3), width - 8, _CARD - 14)
        if icon or not self.draw(key, room, 3):
            icon, color = (icon, theme.TEXT) if icon else widgets.file_look(key)
            with theme.font("regular", 26):
                shift = (ImVec2(width, _CARD - 6) - imgui.calc_text_size(icon)) / 2
                canvas.add_text(corner + shift, theme.packed(color), icon)
        elif suffix_of(key) == ".prefab":  # or it would look just like its picture's card
            icon, color = widgets.file_look(key)
            canvas.add_text(corner + ImVec2(3, 2), theme.packed(color), icon)
        with theme.font("regular", 13):
            name = key.rpartition("/")[2]
            name = widgets.shortened(name.rpartition(".")[0] or name, width - 4)
            left = round((width - imgui.calc_text_size(name).x) / 2)
            canvas.add_text(corner + ImVec2(left, _CARD - 9), theme.packed(theme.TEXT), name)
        return is_clicked

    def _forget(self, keys: list[str]) -> None:
        if any(suffix_of(key) == ".prefab" for key in keys):
            self._looks.clear()

    def _look_of(self, key: str) -> _Look | None:
        if suffix_of(key) in widgets.IMAGE_SUFFIXES:
            return _Look(key)
        if self._revision != self._editor.project.media_revision:
            self._looks, self._revision = {}, self._editor.project.media_revision
        if key not in self._looks:
            self._looks[key] = None
            with suppress(AssetError, GraphError, Refusal):
                self._looks[key] = self._first_frame(key)
        return self._looks[key]

    def _first_frame(self, key: str) -> _Look | None:
        project, values = self._editor.project, {"image": key} if is_sheet(key) else {}
        if suffix_of(key) == ".prefab":
            items = Change(project).outline(key).items.values()
            sprites = (part for item in items for part in item.parts if part.type == "Sprite")
            values = next((Describer(project, key).values(part) for part in sprites), {})
        if not values.get("image"):
            return None
        slicing = Slicing(*(int(values.get(name, 0)) for name in Slicing._fields))
        picture, frames = frames_of(project.root, values["image"], slicing)
        return _Look(picture, frames[int(values.get("frame", 0)) % len(frames)].source)
