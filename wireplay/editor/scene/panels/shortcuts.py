"""The buttons under a component in the Inspector, such as Paint tiles and Fit to the picture."""

from __future__ import annotations

from functools import partial

from imgui_bundle import ImVec2, imgui

from wireplay.editing.scenes import fitting
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.outline import Item, Part
from wireplay.editing.scenes.properties import Holder
from wireplay.editor.scene.maps.dialogs import ask_for_map
from wireplay.editor.scene.maps.session import MapSession
from wireplay.editor.scene.session import SceneSession
from wireplay.editor.scene.sheets.tab import open_sheet
from wireplay.editor.ui import widgets
from wireplay.editor.ui.widgets import icons
from wireplay_engine.rendering.image_files import CAMERA_PREFIX


def draw_shortcuts(session: SceneSession, holder: Holder, item: Item, part: Part) -> None:
    editor = session.editor
    if part.type in fitting.FITTED:
        tip = "Make it as large as what the object draws. T shows all of its handles."
        if _button(icons.ICON_FA_COMPRESS, "Fit to the picture", tip):
            session.run(f"Fit the {part.type}", fitting.fit, holder)
    elif part.type in ("Sprite", "Animator"):
        image = item.string_of("Sprite", "image")
        words = "Slice and animate" if part.type == "Sprite" else "Edit the clips"
        is_file = image and not image.startswith(CAMERA_PREFIX)
        if is_file and _button(
            icons.ICON_FA_FILM, words, "Cut the picture into frames, and make clips of them"
        ):
            open_sheet(editor, Change(editor.project).key_of(image, session.key), item.path)
    elif part.type == "TileMap" and not part.setting("tileset"):
        maps = editor.service(MapSession)
        if (file := part.setting("file")) and file.string:
            if _button(icons.ICON_FA_PAINTBRUSH, "Paint tiles", "And place the map's objects"):
                maps.start_painting(item.path)
        elif _button(icons.ICON_FA_MAP, "New tile map...", "Start one from a picture of tiles"):
            editor.later(partial(ask_for_map, maps, holder=holder))


def _button(icon: str, words: str, tip: str) -> bool:
    pressed = imgui.button(f"{icon}  {words}", ImVec2(-1, 24))
    widgets.tooltip(tip)
    return pressed
