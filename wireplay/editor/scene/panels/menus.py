"""The menus and keys that the hierarchy and the viewport share."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from imgui_bundle import imgui

from wireplay.authoring.symbols import Symbol
from wireplay.editing.scenes import objects
from wireplay.editing.scenes.outline import Item, Path
from wireplay.editor.scene import looks
from wireplay.editor.scene.maps.dialogs import ask_for_map
from wireplay.editor.scene.maps.session import MapSession
from wireplay.editor.scene.session import PRESETS, SceneSession
from wireplay.editor.state.search import Search
from wireplay.editor.ui.keys import edit_chords
from wireplay.editor.ui.widgets import icons
from wireplay.project.names import Named
from wireplay_engine.world.values import Vec2
from wireplay_graphs.editing.scenes.source import is_string, items_of, string_of


def chosen(label: str, shortcut: str = "", enabled: bool = True) -> bool:
    return imgui.menu_item(label, shortcut, False, enabled)[0]


def create_items(session: SceneSession, parent: Path = (), at: Vec2 | None = None) -> None:
    for preset in PRESETS:
        if chosen(f"{looks.of_component(preset)[0]}  {preset}###Create {preset}"):
            session.create(preset, parent, at)
    imgui.separator()
    if chosen(f"{icons.ICON_FA_MAP}  Tile map...###Create Tile map"):
        session.editor.later(partial(ask_for_map, session.editor.service(MapSession)))
    if imgui.begin_menu(f"{icons.ICON_FA_CUBE}  Prefab"):
        prefabs = session.editor.project.files.keys((".prefab",))
        for key in prefabs:
            if chosen(key, enabled=key != session.key):
                session.drop(key, parent, at)
        if not prefabs:
            chosen("Right-click an object to make one", enabled=False)
        imgui.end_menu()


def context_items(session: SceneSession, path: Path, at: Vec2 | None = None) -> None:
    """For an object, or with no path for empty space. `at` is where in the world it was opened."""
    if session.outline is None or (path and path not in session.outline.items):
        return
    if imgui.begin_menu("Create child" if path and at is None else "Create"):
        create_items(session, path if at is None else (), at)
        imgui.end_menu()
    imgui.separator()
    item = session.outline[path]
    is_own = bool(path) and not item.is_inherited
    if chosen("Cut", "Ctrl+X", is_own):
        _copy(session, cuts=True)
    if chosen("Copy", "Ctrl+C", is_own):
        _copy(session)
    if chosen("Paste", "Ctrl+V"):
        session.paste(imgui.get_clipboard_text(), path[:-1])
    if not path:
        return
    if chosen("Paste as child"):
        session.paste(imgui.get_clipboard_text(), path)
    if chosen("Duplicate", "Ctrl+D", is_own):
        session.duplicate()
    if chosen("Rename", "F2", is_own):
        session.renaming = session.to_reveal = path
    if chosen("Delete", "Delete", is_own):
        session.delete()
    imgui.separator()
    _reference_items(session, item)
    if chosen("Make a prefab...", enabled=is_own):
        session.ask_for_prefab(path)
    if item.has_base:
        if chosen("Open the prefab"):
            session.open(item.prefab or item.origins[0].source.file)
        if chosen("Revert to the prefab", enabled=item.entry is not None):
            session.run("Revert to the prefab", objects.revert, path)


def _reference_items(session: SceneSession, item: Item) -> None:
    tags = item.setting("tags")
    texts = filter(is_string, items_of(tags.entry.value) if tags else ())
    symbols = [Symbol(Named.OBJECT, item.name), *(Symbol(Named.TAG, string_of(it)) for it in texts)]
    if imgui.begin_menu("Find references"):
        for symbol in symbols:
            if chosen(str(symbol)):
                session.editor.service(Search).look_for(symbol)
        imgui.end_menu()


def edit_commands(session: SceneSession) -> dict[str, Callable[[], object]]:
    """By their names in the Edit menu."""
    if (outline := session.outline) is None:
        return {}
    last = session.selection[-1] if session.selection else ()
    commands: dict[str, Callable[[], object]] = {
        "Paste": lambda: session.paste(imgui.get_clipboard_text(), last[:-1]),
        "Select all": lambda: session.select(item.path for item in outline.top.children),
    }
    if last:
        commands |= {"Cut": partial(_copy, session, cuts=True), "Copy": partial(_copy, session)}
        commands |= {"Duplicate": session.duplicate, "Delete": session.delete}
    return commands


def follow_keys(session: SceneSession) -> None:
    """While a panel has the focus."""
    if imgui.get_io().want_text_input or imgui.is_any_item_active():
        return
    for chord, command in edit_chords(edit_commands(session)).items():
        if imgui.shortcut(chord):
            command()
            return
    if session.selection and imgui.shortcut(imgui.Key.f2):
        session.renaming = session.to_reveal = session.selection[-1]


def _copy(session: SceneSession, cuts: bool = False) -> None:
    if text := session.copy():
        imgui.set_clipboard_text(text)
        if cuts:
            session.delete()
