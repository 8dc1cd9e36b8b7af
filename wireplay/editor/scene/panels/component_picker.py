"""The inspector's Add component button, and the list that it opens."""

from __future__ import annotations

from typing import NamedTuple

from imgui_bundle import ImVec2, imgui

from wireplay.editing.scenes import properties
from wireplay.editing.scenes.batches import edit_each
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.fields import summary_of
from wireplay.editing.scenes.fitting import fitted_values
from wireplay.editing.scenes.outline import Item, Path
from wireplay.editing.scenes.properties import Holder
from wireplay.editing.scenes.spelling import file_stem
from wireplay.editor.scene import looks
from wireplay.editor.scene.session import SceneSession
from wireplay.editor.scene.value_widgets import matching
from wireplay.editor.state.editor import Editor
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay.templates.effects import library_effects

_NEW = {"New graph": "Script", "New effect": "Effect"}
_EFFECT = "Effect: "  # and then the name of one in the library
_LOGIC, _OTHER, _EFFECTS, _GRAPHS = "Logic", "Other", "Effects", "The project's graphs"
# The heading of a built-in component, by the engine's package that has it.
_GROUPS = {
    "scene": _LOGIC,
    "rendering": "Drawing",
    **dict.fromkeys(("physics", "tilemaps", "pathfinding", "crowds"), "Physics and maps"),
    "ui": "Interface",
}
_ORDER = (*dict.fromkeys(_GROUPS.values()), _OTHER, _EFFECTS, _GRAPHS)


class _Addition(NamedTuple):
    group: str
    tooltip: str = ""


def _group_of(kind: type) -> str:
    package, _, inner = kind.__module__.partition(".")
    return _GROUPS.get(inner.partition(".")[0], _OTHER) if package == "wireplay_engine" else _OTHER


class ComponentPicker:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._session = editor.service(SceneSession)
        self._search = ""
        self._additions: dict[str, _Addition] = {}  # by name

    def draw(self, item: Item, selection: list[Path]) -> bool:
        """Says whether it added one: a new graph to `item` alone, any other to the selection."""
        if imgui.button(f"{icons.ICON_FA_PLUS}  Add component###Add component", ImVec2(-1, 28)):
            imgui.open_popup("add")
            self._search, self._additions = "", self._list_additions()
        if file := widgets.dropped_file(self._editor, (".graph",)):
            self._add(item, selection, file)
        imgui.set_next_window_size(ImVec2(max(imgui.get_item_rect_size().x, 240), 460))
        if not imgui.begin_popup("add"):
            return False
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        self._search = widgets.search_field("Search components", self._search)
        found = matching(self._additions, self._search) or [
            name for name, it in self._additions.items() if matching([it.tooltip], self._search)
        ]
        picked = found[0] if found and widgets.is_enter_pressed() else ""
        imgui.begin_child("components")
        last_group = ""
        for name in found:
            if not self._search and (group := self._additions[name].group) != last_group:
                widgets.heading(last_group := group)
            kind = "Script" if name.endswith(".graph") else _NEW.get(name, name.partition(":")[0])
            icon, color = looks.of_component(kind)
            corner, is_first = (
                imgui.get_cursor_screen_pos(),
                bool(self._search) and name == found[0],
            )
            if imgui.selectable(f"        {name}###Add {name}", is_first)[0]:
                picked = name
            imgui.get_window_draw_list().add_text(corner + ImVec2(2, 0), theme.packed(color), icon)
            widgets.tooltip(self._additions[name].tooltip)
        imgui.end_child()
        if picked:
            self._add(item, selection, picked)
            imgui.close_current_popup()
        imgui.end_popup()
        return bool(picked)

    def _list_additions(self) -> dict[str, _Addition]:
        found = {"New graph": _Addition(_LOGIC, "A Script with a graph of its own.")}
        for name, kind in self._session.describer.components().items():
            found[name] = _Addition(_group_of(kind), summary_of(kind))
        found["New effect"] = _Addition(_EFFECTS, "An Effect with a graph of its own.")
        for name, effect in library_effects().items():
            found[_EFFECT + name] = _Addition(_EFFECTS, effect.summary)
        graphs = self._editor.project.files.keys((".graph",))
        found |= dict.fromkeys(graphs, _Addition(_GRAPHS))
        return dict(sorted(found.items(), key=lambda it: _ORDER.index(it[1].group)))

    def _add(self, item: Item, selection: list[Path], name: str) -> None:
        session, paths = self._session, selection or [item.path]
        effect = name.startswith(_EFFECT) and library_effects()[name.removeprefix(_EFFECT)]
        graph = session.new_key(file_stem(item.name), ".graph") if name in _NEW else ""

        def add_to(change: Change, key: str, path: Path) -> None:
            if effect:
                properties.add_component(change, key, path, "Effect", {"graph": effect.key})
            elif name.endswith(".graph"):
                properties.add_graph(change, key, path, name)
            else:
                values = fitted_values(change, key, path, name)
                properties.add_component(change, key, path, name, values)

        def command(change: Change, key: str) -> bool:
            if effect and not change.exists(effect.key):
                change.new_file(effect.key, ".graph", effect.text)
            if graph:
                index = properties.add_component(change, key, item.path, _NEW[name])
                properties.create_graph(change, key, Holder(item.path, index), "graph", graph)
            else:
                edit_each(change, key, dict.fromkeys(paths, add_to))
            return True

        if session.run(f"Add {name}", command) and graph:
            session.open(graph)
