"""The inspector's Add component button, and the list that it opens."""

from __future__ import annotations

from imgui_bundle import ImVec2, imgui

from wireplay.editing.scenes import properties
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

_NEW_SCRIPT = "New graph"


class ComponentPicker:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._session = editor.service(SceneSession)
        self._search = ""
        self._additions: dict[str, str] = {}  # and what each is for

    def draw(self, item: Item, selection: list[Path]) -> bool:
        """Says whether it added one: a new graph to `item` alone, any other to the selection."""
        if imgui.button(f"{icons.ICON_FA_PLUS}  Add component###Add component", ImVec2(-1, 28)):
            imgui.open_popup("add")
            known = self._session.describer.components()
            self._search = ""
            self._additions = {_NEW_SCRIPT: "A Script with a graph of its own."}
            self._additions |= {name: summary_of(kind) for name, kind in known.items()}
            self._additions |= dict.fromkeys(self._editor.project.files.keys((".graph",)), "")
        if file := widgets.dropped_file(self._editor, (".graph",)):
            self._add(item, selection, file)
        imgui.set_next_window_size(ImVec2(max(imgui.get_item_rect_size().x, 240), 360))
        if not imgui.begin_popup("add"):
            return False
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        self._search = widgets.search_field("Search components", self._search)
        found = matching(self._additions, self._search)
        picked = found[0] if found and imgui.is_key_pressed(imgui.Key.enter) else ""
        imgui.begin_child("components")
        for name in found:
            is_graph = name == _NEW_SCRIPT or name.endswith(".graph")
            icon, color = looks.of_component("Script" if is_graph else name)
            corner, is_first = (
                imgui.get_cursor_screen_pos(),
                bool(self._search) and name == found[0],
            )
            if imgui.selectable(f"        {name}###Add {name}", is_first)[0]:
                picked = name
            imgui.get_window_draw_list().add_text(corner + ImVec2(2, 0), theme.packed(color), icon)
            widgets.tooltip(self._additions[name])
        imgui.end_child()
        if picked:
            self._add(item, selection, picked)
            imgui.close_current_popup()
        imgui.end_popup()
        return bool(picked)

    def _add(self, item: Item, selection: list[Path], name: str) -> None:
        session = self._session
        graph = name if name.endswith(".graph") else ""
        if name == _NEW_SCRIPT:
            graph = session.new_key(file_stem(item.name), ".graph")

        def command(change: Change, key: str) -> bool:
            for path in [item.path] if name == _NEW_SCRIPT else selection or [item.path]:
                values = (
                    {"graph": graph} if graph == name else fitted_values(change, key, path, name)
                )
                index = properties.add_component(
                    change, key, path, "Script" if graph else name, values
                )
                if name == _NEW_SCRIPT:
                    properties.create_graph(change, key, Holder(path, index), "graph", graph)
            return True

        if session.run(f"Add {name}", command) and name == _NEW_SCRIPT:
            session.open(graph)
