"""Starting a map from a picture, changing its tilesets or its size, and opening it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable
from functools import partial

from imgui_bundle import ImVec2, imgui

from wireplay.editing.file_names import checked_key, usual_folder
from wireplay.editing.maps import creating, layers
from wireplay.editing.maps.creating import Cut
from wireplay.editing.scenes import objects, properties
from wireplay.editing.scenes.change import SCENE_SUFFIXES, Change
from wireplay.editing.scenes.outline import Path
from wireplay.editing.scenes.properties import Holder
from wireplay.editing.scenes.spelling import name_for_file
from wireplay.editor.art.importer import Importer
from wireplay.editor.art.pictures import Pictures, box_at, draw_backdrop, fitted
from wireplay.editor.art.thumbnails import Thumbnails
from wireplay.editor.scene import forms
from wireplay.editor.scene.maps.session import MapSession
from wireplay.editor.state.editor import Editor, Question
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay.project.file_kinds import SUFFIXES
from wireplay_engine.world.values import Vec2
from wireplay_graphs.editing.refusal import Refusal

_WIDTH, _PREVIEW, _LABEL = 700, 280, 96
_MOST_LINES = 256
_ANCHORS = (
    "top left",
    "top",
    "top right",
    "left",
    "middle",
    "right",
    "bottom left",
    "bottom",
    "bottom right",
)


class _Cutter:
    """Choosing a picture, and how it is cut into tiles."""

    def __init__(self, editor: Editor, pictures: list[str], picture: str) -> None:
        self._editor, self._pictures = editor, pictures
        self.picture, self.cut = "", Cut()
        self._choose(picture or next((it for it in pictures if "tile" in it.lower()), pictures[0]))

    def draw(self, more: Callable[[], None]) -> bool:
        imgui.begin_group()
        self._preview()
        imgui.end_group()
        imgui.same_line(0, 18)
        imgui.begin_child("fields", ImVec2(0, _PREVIEW + 22))
        forms.begin_well("pictures", 86)
        thumbnails = self._editor.service(Thumbnails)
        for key, is_clicked in thumbnails.cards(self._pictures, self.picture):
            widgets.tooltip(key)
            if is_clicked:
                self._choose(key)
        if imgui.is_window_appearing():
            imgui.set_scroll_y(self._pictures.index(self.picture) // 5 * 76)
        imgui.end_child()
        forms.label("Tile size", _LABEL, "In pixels")
        width, height = forms.whole_numbers(("Tile width", "Tile height"), self.cut[:2], 1, 4096)
        is_square = self.cut.width == self.cut.height == height  # the height follows the width
        forms.label("Gaps", _LABEL, "The pixels around the tiles, and between them")
        gaps = forms.whole_numbers(("Margin", "Spacing"), self.cut[2:], 0, 256)
        self.cut = Cut(width, width if is_square else height, *gaps)
        more()
        imgui.end_child()
        return _is_entered()

    def _choose(self, picture: str) -> None:
        self.picture, texture = picture, self._editor.service(Pictures).of(picture)
        size = texture.size if texture else Vec2(16.0, 16.0)
        named = [int(it) for it in re.findall(r"\d+", posixpath.basename(picture))]
        usual = (16, 32, 8) if max(size) <= 384 else (32, 64, 16)
        sides = (it for it in (*named, *usual) if it >= 4 and not (size.x % it or size.y % it))
        side = next(sides, 16)
        known = creating.cuts_of(Change(self._editor.project), picture)
        self.cut = next(iter(known.values()), Cut(side, side))

    def _preview(self) -> None:
        room, cut = box_at(imgui.get_cursor_screen_pos(), _PREVIEW, _PREVIEW), self.cut
        imgui.dummy(ImVec2(_PREVIEW, _PREVIEW))
        canvas = imgui.get_window_draw_list()
        canvas.add_rect_filled(room[:2], room[2:], theme.packed(theme.FIELD), 4)
        if (texture := self._editor.service(Pictures).of(self.picture)) is None:
            widgets.text("The picture cannot be read.", theme.ERROR)
            return
        box = fitted(texture.size, room)
        draw_backdrop(box)
        texture.draw(box)
        counts = cut.counts((int(texture.size.x), int(texture.size.y)))
        scale = (box.right - box.left) / texture.size.x
        for axis, count in enumerate(counts):
            starts = [
                cut.margin + it * (cut[axis] + cut.spacing) for it in range(min(count, _MOST_LINES))
            ]
            for at in {it + end for it in starts for end in (0, cut[axis])}:
                low, high = list(box[:2]), list(box[2:])
                low[axis] = high[axis] = round(box[axis] + at * scale)
                for color, width in (("#00000080", 3), ("#ffffffd0", 1)):
                    canvas.add_line(ImVec2(*low), ImVec2(*high), theme.packed(color), width)
        widgets.text(
            f"{counts[0]} x {counts[1]} tiles", theme.FAINT if all(counts) else theme.ERROR
        )


def _is_entered() -> bool:
    """Enter in a field only ends typing there."""
    return widgets.is_enter_pressed() and not imgui.get_io().want_text_input


def _cutter(editor: Editor, picture: str, again: Callable[[], None]) -> _Cutter | None:
    """With no picture in the project, it asks for one first."""
    if pictures := editor.project.files.keys(widgets.IMAGE_SUFFIXES):
        return _Cutter(editor, pictures, picture if picture in pictures else "")
    words = "A map is painted with the tiles of a picture, and the project has no picture yet."
    ask = partial(editor.service(Importer).ask, then=lambda _: editor.later(again))
    editor.ask(Question("Import a picture first", words, {"Import...": ask, "Cancel": None}))
    return None


def ask_for_map(maps: MapSession, picture: str = "", holder: Holder | None = None) -> None:
    """It goes into the open scene: into that TileMap, or a new object."""
    editor, scene = maps.editor, maps.scene
    if (cutter := _cutter(editor, picture, partial(ask_for_map, maps, "", holder))) is None:
        return
    folder = usual_folder(editor.project, SUFFIXES["map"], "maps")
    name = Change(editor.project).free_key(posixpath.join(folder, "level"), ".tmx")
    screen, is_solid = editor.project.config.size, True
    typed: list[int] = []

    def size() -> tuple[int, int]:
        """Until it is typed, two screens wide."""
        columns, rows = typed or (
            -(-2 * screen[0] // cutter.cut.width),
            -(-screen[1] // cutter.cut.height),
        )
        return columns, rows

    def fields() -> None:
        nonlocal name, is_solid
        imgui.separator()
        forms.label("Map size", _LABEL, "In cells. It can be changed later.")
        if (new := forms.whole_numbers(("Columns", "Rows"), size(), 1, 10_000)) != list(size()):
            typed[:] = new
        forms.label("File", _LABEL)
        name = imgui.input_text("##Map file", name, imgui.InputTextFlags_.auto_select_all)[1]
        forms.label("", _LABEL)
        is_solid = imgui.checkbox("The first layer is solid ground", is_solid)[1]

    def command(change: Change) -> Path:
        key = checked_key(name, ".tmx")
        creating.create_map(change, key, cutter.picture, cutter.cut, size(), is_solid)
        if holder:
            properties.set_value(change, scene.key, holder, "file", key)
            return holder.path
        parts = {"TileMap": {"file": key}}
        return (
            objects.create(change, scene.key, (), name_for_file(key), None, parts)
            if scene.outline
            else ()
        )

    def create() -> None:
        scene.follow()
        if path := scene.commit("New tile map", command):
            maps.start_painting(path)
            maps.use("brush")

    words = "Choose a picture of tiles, and set their size so that the lines fall between them."
    answers = {"Create": create, "Cancel": None}
    editor.ask(
        Question("New tile map", words, answers, body=partial(cutter.draw, fields), width=_WIDTH)
    )


def ask_for_tileset(maps: MapSession) -> None:
    if (cutter := _cutter(maps.editor, "", partial(ask_for_tileset, maps))) is None:
        return
    key = maps.key

    def add() -> None:
        maps.scene.commit(
            "Add a tileset", lambda it: creating.add_tileset(it, key, cutter.picture, cutter.cut)
        )

    words, answers = f"Another picture of tiles for {key}.", {"Add": add, "Cancel": None}
    body = partial(cutter.draw, lambda: None)
    maps.editor.ask(Question("Add a tileset", words, answers, body=body, width=_WIDTH))


def ask_for_tile_size(maps: MapSession, index: int) -> None:
    key, tileset = maps.key, maps.tilesets[index]
    if not (picture := creating.picture_of(tileset)):
        raise Refusal("this tileset is not cut from one picture")
    cutter = _Cutter(maps.editor, [picture], picture)
    cutter.cut = creating.cut_of(tileset)

    def cut_again() -> None:
        maps.scene.commit(
            "Set the tile size", lambda it: creating.cut_again(it, key, index, cutter.cut)
        )

    words = "Tiles keep their numbers, so what is painted may look different afterwards."
    answers, body = {"Change": cut_again, "Cancel": None}, partial(cutter.draw, lambda: None)
    maps.editor.ask(Question("Tile size", words, answers, body=body, width=_WIDTH))


def ask_for_size(maps: MapSession) -> None:
    assert maps.top is not None
    top, key, path, scene_key = maps.top, maps.key, maps.path, maps.scene.key
    old = int(top.number("width")), int(top.number("height"))
    size, anchor = list(old), 0

    def body() -> bool:
        nonlocal anchor
        forms.label("Size", _LABEL, "Columns and rows")
        size[:] = forms.whole_numbers(("Columns", "Rows"), (*size,), 1, 10_000)
        forms.label(
            "Keep it at",
            _LABEL,
            "Where what the map has now stays. It grows or shrinks at the other sides.",
        )
        imgui.begin_group()
        imgui.begin_disabled(top.get("orientation") != "orthogonal")
        for number, name in enumerate(_ANCHORS):
            if number % 3:
                imgui.same_line(0, 6)
            icon = icons.ICON_FA_MAP if number == anchor else ""
            anchor = number if forms.choice(f"{icon}###{name}", number == anchor, 34) else anchor
        imgui.end_disabled()
        imgui.end_group()
        if size[0] < old[0] or size[1] < old[1]:
            widgets.text("Tiles that end up outside are removed.", theme.WARNING)
        return _is_entered()

    def command(change: Change) -> None:
        shift = (size[0] - old[0]) * (anchor % 3) // 2, (size[1] - old[1]) * (anchor // 3) // 2
        layers.resize(change, key, size[0], size[1], shift)
        layers.stay_in_scene(change, key, scene_key, path, shift)

    answers = {"Resize": partial(maps.scene.commit, "Resize the map", command), "Cancel": None}
    words = f"It has {old[0]} columns and {old[1]} rows."
    maps.editor.ask(Question("Resize the map", words, answers, body=body))


def open_map(maps: MapSession, key: str) -> None:
    """A map is painted in a scene: the open one, or else one that has it."""
    editor = maps.editor

    def start_painting() -> bool:
        maps.follow()
        for path in [it for it, file in maps.maps.items() if file == key][:1]:
            maps.start_painting(path)
        return key in maps.maps.values()

    def add() -> None:
        maps.scene.drop(key, at=Vec2(0.0, 0.0))
        start_painting()

    if start_painting():
        return
    for user, text in Change(editor.project).readable(SCENE_SUFFIXES):
        if f'"{key}"' in text:
            editor.open(user)
            if start_painting():
                return
    if maps.scene.outline is None:
        editor.open(key, as_text=True)
        return
    words = f"A map is painted in a scene, and none has {key}. Add it to {maps.scene.key}?"
    editor.ask(Question("Add the map to this scene?", words, {"Add": add, "Cancel": None}))
