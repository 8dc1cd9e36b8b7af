"""The properties, components and action slots of the selection, or the scene's settings."""

from __future__ import annotations

from functools import partial

from imgui_bundle import ImVec2, imgui

from wireplay.editing.scenes import objects, properties
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.fields import Field, HookSlot, label_of
from wireplay.editing.scenes.outline import Item, Part, Path, SceneOutline
from wireplay.editing.scenes.properties import Holder
from wireplay.editing.scenes.spelling import Written
from wireplay.editor.help.panel import ManualPanel
from wireplay.editor.scene import looks
from wireplay.editor.scene.maps.session import MapSession
from wireplay.editor.scene.maps.tiles_form import TilesForm
from wireplay.editor.scene.panels.component_picker import ComponentPicker
from wireplay.editor.scene.panels.menus import chosen
from wireplay.editor.scene.panels.shortcuts import draw_shortcuts
from wireplay.editor.scene.session import Adjustment, SceneSession
from wireplay.editor.scene.value_widgets import SAME, ValueWidgets, small_icon
from wireplay.editor.state.editor import Editor, Question
from wireplay.editor.state.panel import Panel
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay_engine.world.curves import Curve
from wireplay_engine.world.values import Color, Vec2
from wireplay_graphs.problems import GraphError

_PICKER_HEIGHT = 32
_LABEL_SHARE = 0.44
_DRAGGED = (int, float, Vec2, Color, Curve)
_IN_HEADING = ("active", "enabled")


class Inspector(Panel):
    """With several objects selected it shows the last, and edits all that have the same field."""

    title = "Inspector"
    icon = icons.ICON_FA_SLIDERS
    area = "right"

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._session = editor.service(SceneSession)
        self._values = ValueWidgets(self._session)
        self._shown: list[Path] = []
        self._frames_held = 0
        self._has_added = False  # a component, which is then scrolled to
        self._picker = ComponentPicker(editor)
        self._maps, self._tiles = editor.service(MapSession), TilesForm(editor)
        self._maps.panel = self

    @property
    def name(self) -> str:
        return Inspector.title

    def update(self) -> None:
        session, tiles = self._session, ("Tiles", icons.ICON_FA_PAINTBRUSH)
        is_tiles = self._maps.is_open and not self.editor.session
        self.title, self.icon = tiles if is_tiles else (self.name, Inspector.icon)
        if (adjustment := session.adjustment) and not imgui.is_mouse_down(0):
            session.adjustment = None
            session.set_value(*adjustment)

    def draw(self) -> None:
        session = self._session
        self._maps.follow()
        if self._maps.is_open:
            self._tiles.draw(self.is_focused)
            return
        if (outline := session.outline) is None:
            widgets.placeholder(self.icon, "Nothing to inspect")
            return
        try:
            self.editor.project.registry  # noqa: B018 - it imports the project's modules
        except GraphError as error:
            widgets.text(str(error.problems[0]).partition("\n")[0], theme.ERROR, wrap=True)
            return
        roots = [item.path for item in outline.top.children[:1] if outline.is_prefab]
        # A field that is left by choosing another object must be drawn again to give its text.
        if not (self._frames_held and all(it in outline.items for it in self._shown)):
            self._shown = session.selection
        is_typing = self.is_focused and imgui.get_io().want_text_input
        self._frames_held = 2 if is_typing else max(0, self._frames_held - 1)
        self._values.holder = path = (self._shown or roots or [()])[-1]
        imgui.push_id(repr((session.key, path)))
        imgui.push_style_var(imgui.StyleVar_.frame_padding, ImVec2(6, 3))
        imgui.push_style_var(imgui.StyleVar_.item_spacing, ImVec2(6, 4))
        if path:
            self._object_and_picker(outline, outline[path])
        elif not outline.is_prefab:
            with theme.font("bold"):
                widgets.text(f"{icons.ICON_FA_CLAPPERBOARD}  Scene settings")
            imgui.spacing()
            self._fields(outline, Holder(), "scene")
            imgui.spacing()
            widgets.text("Select an object to see its components.", theme.FAINT, wrap=True)
        imgui.pop_style_var(2)
        imgui.pop_id()

    def _object_and_picker(self, outline: SceneOutline, item: Item) -> None:
        """Only the fields scroll, so that a component can always be added."""
        margin = imgui.get_cursor_pos_x()
        imgui.set_cursor_pos_x(0)
        imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(margin, 0))
        size = ImVec2(imgui.get_window_width(), -_PICKER_HEIGHT)
        imgui.begin_child("fields", size, imgui.ChildFlags_.always_use_window_padding)
        imgui.pop_style_var()
        self._object(outline, item)
        imgui.end_child()
        self._has_added = self._picker.draw(item, self._shown)

    def _object(self, outline: SceneOutline, item: Item) -> None:
        session, holder = self._session, Holder(item.path)
        self._switch(outline, holder, "active", "object")
        imgui.same_line()
        imgui.set_next_item_width(-1)
        imgui.begin_disabled(item.is_inherited)
        with theme.font("bold"):
            if (name := self._values.line("name", item.name)) is not None:
                session.rename(item.path, name)
        imgui.end_disabled()
        if len(self._shown) > 1:
            widgets.text(f"Editing {len(self._shown)} objects", theme.WARNING)
        if item.prefab or item.has_base:
            self._prefab_bar(item)
        imgui.spacing()
        self._fields(outline, holder, "object")
        for index, part in enumerate(item.parts):
            imgui.spacing()
            if self._has_added and index == len(item.parts) - 1:
                imgui.set_scroll_here_y(0)
            imgui.push_id(f"{part.type} {index}")
            self._component(outline, Holder(item.path, index), part)
            imgui.pop_id()

    def _prefab_bar(self, item: Item) -> None:
        session, file = self._session, item.prefab or item.origins[0].source.file
        imgui.push_style_color(imgui.Col_.text, theme.rgba(looks.PREFAB))
        label = f"{icons.ICON_FA_CUBE}  {file.rpartition('/')[2]}###Open the prefab"
        if imgui.button(label, ImVec2(-62, 0)):
            session.open(file)
        imgui.pop_style_color()
        widgets.tooltip(f"Open {file}")
        imgui.same_line()
        if imgui.button("Revert", ImVec2(-1, 0)):
            session.run("Revert to the prefab", objects.revert, item.path)
        widgets.tooltip("Take out every override but the position")
        if not item.has_base and item.path in session.faulty:
            widgets.text(session.faulty[item.path], theme.ERROR, wrap=True)

    def _component(self, outline: SceneOutline, holder: Holder, part: Part) -> None:
        description, width = self._session.describe(holder), imgui.get_content_region_avail().x
        tint = theme.ERROR if description.error else looks.PREFAB if part.has_base else theme.TEXT
        is_open = looks.component_heading(part.type, part.name, tint)
        widgets.tooltip(description.doc)
        wants_menu = imgui.is_item_clicked(1)
        if not description.error:
            imgui.same_line(width - 36)
            self._switch(outline, holder, "enabled", part.type)
        imgui.same_line(width - 10)
        if small_icon(icons.ICON_FA_ELLIPSIS_VERTICAL, f"{part.type} menu", "") or wants_menu:
            imgui.open_popup("component")
        if imgui.begin_popup("component"):
            self._component_menu(outline, holder, part)
            imgui.end_popup()
        if not is_open:
            return
        if description.error:
            widgets.text(description.error, theme.ERROR, wrap=True)
        for slot in (it for it in description.slots if it.name == "graph"):
            self._slot(holder, part, slot)
        draw_shortcuts(self._session, holder, outline[holder.path], part)
        self._fields(outline, holder, part.type)
        for slot in (it for it in description.slots if it.is_prominent and it.name != "graph"):
            self._slot(holder, part, slot)
        if others := [it for it in description.slots if not it.is_prominent]:
            imgui.push_style_color(imgui.Col_.text, theme.rgba(theme.FAINT))
            flags = imgui.TreeNodeFlags_.no_tree_push_on_open
            shows_all = imgui.tree_node_ex(f"More actions###{part.type} actions", flags)
            imgui.pop_style_color()
            for slot in others if shows_all else ():
                self._slot(holder, part, slot)

    def _component_menu(self, outline: SceneOutline, holder: Holder, part: Part) -> None:
        session, path, index = self._session, holder.path, holder.part or 0
        is_own, last = not part.is_inherited, len(outline[path].parts) - 1
        for label, to in (("Move up", index - 1), ("Move down", index + 1)):
            if chosen(label, enabled=is_own and 0 <= to <= last):
                session.run(f"Move {part.type}", properties.move_component, path, index, to)
        if chosen("Name it...", enabled=is_own):
            key = session.key

            def rename(change: Change) -> None:
                properties.rename_component(
                    change, key, path, index, (question.entry or "").strip()
                )

            answers = {
                "Rename": partial(session.commit, f"Name {part.type}", rename),
                "Cancel": None,
            }
            words = "A name lets references and overrides tell it from others of its type."
            question = Question(f"Name this {part.type}", words, answers, entry=part.name)
            self.editor.ask(question)
        if chosen("Help"):
            self.editor.service(ManualPanel).show(f"docs/nodes.md#{part.type.lower()}")
        if chosen("Remove", enabled=is_own):
            session.run(f"Remove {part.type}", properties.remove_component, path, index)

    def _switch(self, outline: SceneOutline, holder: Holder, name: str, owner: str) -> None:
        field = next(it for it in self._session.describe(holder).fields if it.name == name)
        changed, is_on = imgui.checkbox(f"##{owner}.{name}", field.value is not False)
        widgets.tooltip(label_of(name))
        if changed:
            self._session.set_value(self._alike(outline, holder), name, is_on, field.type)

    def _fields(self, outline: SceneOutline, holder: Holder, owner: str) -> None:
        session, has_base = self._session, holder.in_(outline).has_base
        for field in session.describe(holder).fields:
            if field.name in _IN_HEADING and field.type and not field.error:
                continue
            name = f"{owner}.{field.name}"
            if self._label(field, name, holder if has_base else None):
                self._reset(self._alike(outline, holder), field.name)
            if (value := self._values.field(field, name)) is not SAME:
                self._set(self._alike(outline, holder), field, value)
            _error(field.error)

    def _set(self, holders: list[Holder], field: Field, value: object) -> None:
        """A drag does not touch the text on each frame, which would crawl in a large scene."""
        session = self._session
        is_dragged = imgui.is_mouse_dragging(0) and type(value) in _DRAGGED
        if is_dragged and holders[0].path and not session.faulty:
            field.value = value
            session.adjustment = Adjustment(holders, field.name, value, field.type)
        else:
            session.adjustment = None
            session.set_value(holders, field.name, value, field.type)

    def _label(
        self, field: Field | HookSlot, name: str, instance: Holder | None, indent: float = 0
    ) -> bool:
        """Leaves the cursor where the widget goes. Says whether a reset was asked for."""
        low, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
        size = ImVec2(max(width * _LABEL_SHARE - 20, 20), imgui.get_frame_height())
        imgui.invisible_button(f"##label {name}", size)
        canvas, words = imgui.get_window_draw_list(), label_of(field.name)
        color = theme.ERROR if field.error else theme.TEXT if field.is_own else theme.LABEL
        words = widgets.shortened(words, size.x - indent + (0 if field.is_own else 18))
        canvas.add_text(low + ImVec2(indent, 3), theme.packed(color), words)
        kind = f": {field.type}" if isinstance(field, Field) and field.type else ""
        widgets.tooltip(f"{field.name}{kind}\n{field.doc}".strip())
        tip, resets = "Revert to the prefab's value" if instance else "Reset", False
        if field.is_own:
            accent = looks.PREFAB if instance else theme.ACCENT
            edge = low - ImVec2(7, -2), low + ImVec2(-5, size.y - 2)
            canvas.add_rect_filled(*edge, theme.packed(accent))
            if imgui.begin_popup_context_item(f"menu {name}"):
                resets = chosen(tip)
                if instance and chosen("Apply to the prefab"):
                    command = properties.apply_to_prefab
                    self._session.run("Apply to the prefab", command, instance, field.name)
                imgui.end_popup()
            imgui.same_line(0, 0)
            resets |= small_icon(icons.ICON_FA_ROTATE_LEFT, f"Reset {name}", tip, "#6b7386")
        imgui.same_line(0, 2 if field.is_own else 22)
        return resets

    def _slot(self, holder: Holder, part: Part, slot: HookSlot) -> None:
        session, name = self._session, f"{part.type}.{slot.name}"
        if self._label(slot, name, holder if part.has_base else None):
            self._bind(holder, part, slot, None)
        file = slot.path.rpartition("/")[2].removesuffix(".graph")
        shown = f"{file}: {slot.func}" if slot.func else file
        imgui.set_next_item_width(-24)
        imgui.push_style_color(imgui.Col_.text, theme.rgba("#8fbcff" if shown else theme.FAINT))
        none = {"None": Written("none")}
        picked = self._values.picker(
            name, shown or "None", lambda: none | session.describer.choices(slot)
        )
        imgui.pop_style_color()
        widgets.tooltip(slot.path)
        if dropped := widgets.dropped_file(self.editor, (".graph",)):
            picked = Written(f'"{dropped}"')
        if picked is not SAME:
            self._bind(holder, part, slot, picked)
        imgui.same_line(0, 2)
        if not slot.path:
            if small_icon(
                icons.ICON_FA_PLUS, f"New graph for {name}", "Create a graph", theme.TEXT
            ):
                session.create_graph(holder, slot.name)
        elif small_icon(icons.ICON_FA_PEN_TO_SQUARE, f"Open {name}", "Open the graph", theme.TEXT):
            session.open(slot.path)
        _error(slot.error)
        for field in slot.inputs:
            if self._label(field, f"{name}.{field.name}", None, indent=12):
                session.set_value([holder], slot.name, slot.written(field.name), None)
            if (value := self._values.field(field, f"{name}.{field.name}")) is not SAME:
                session.set_value([holder], slot.name, slot.written(field.name, value), None)

    def _bind(self, holder: Holder, part: Part, slot: HookSlot, value: Written | None) -> None:
        """With no value, resets the slot."""
        session, is_empty = self._session, value is None or value.text == "none"
        if slot.name == "graph" and (value or not part.has_base):
            graph = "" if value is None or is_empty else value.text[1:-1]
            session.run("Set graph", properties.set_graph, holder, graph)
        elif value is None or (is_empty and not part.has_base):
            self._reset([holder], slot.name)
        else:
            session.set_value([holder], slot.name, value, None)

    def _reset(self, holders: list[Holder], name: str) -> None:
        label = f"Reset {label_of(name).lower()}"
        self._session.run(label, properties.on_each, holders, properties.reset_value, name)

    def _alike(self, outline: SceneOutline, holder: Holder) -> list[Holder]:
        """The same object or component in each selected object."""
        others = [path for path in self._shown if path != holder.path]
        if holder.part is None:
            return [holder, *map(Holder, others)]

        def look(part: Part) -> tuple[str, str, str]:
            return part.type, part.name, part.graph

        wanted, found = look(outline.part(holder.path, holder.part)), [holder]
        for path in others:
            kinds = [look(part) for part in outline[path].parts]
            found += [Holder(path, kinds.index(wanted))] if wanted in kinds else []
        return found


def _error(message: str) -> None:
    if message:
        widgets.text(message, theme.ERROR, wrap=True)
