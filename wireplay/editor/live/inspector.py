"""The Inspector's view of one object of the running game."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from imgui_bundle import ImVec2, imgui

from wireplay.debugging import inspection
from wireplay.debugging.editing import FieldEdit
from wireplay.debugging.inspection import InstanceId
from wireplay.editing.scenes.fields import Field, in_use, label_of
from wireplay.editor.debug.state import Debugging
from wireplay.editor.live.state import Live
from wireplay.editor.scene import looks
from wireplay.editor.scene.session import SceneSession
from wireplay.editor.scene.value_widgets import SAME, ValueWidgets, small_icon
from wireplay.editor.state.editor import Editor
from wireplay.editor.state.play import PlaySession
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay.project.components import field_type
from wireplay_engine.inside.components import info_of
from wireplay_engine.inside.objects import id_of
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_graphs import conversion, types
from wireplay_graphs.types import Type
from wireplay_nodes.binding.components import field_docs
from wireplay_nodes.running.instance import (
    Instance,
    component_under,
    get_variable,
    instances_on,
    loaded_of,
)
from wireplay_nodes.running.references import VEC2

_MOST_NAMES = 8
_LABEL_SHARE = 0.44
_OF_OBJECTS = {"position": VEC2, "rotation": types.FLOAT, "scale": VEC2}


def _is_plain(kind: Type | None) -> bool:
    """Whether it has a widget that needs no scene file."""
    if isinstance(kind, types.Record):
        return not types.has_containers(kind) and all(map(_is_plain, kind.fields.values()))
    return isinstance(kind, types.Scalar | types.Choice | types.Name | types.Enum | types.Path)


class LiveInspector:
    def __init__(self, editor: Editor) -> None:
        self._editor, self._live = editor, editor.service(Live)
        self._values = ValueWidgets(editor.service(SceneSession))
        self._fields: dict[type[Component], list[Field]] = {}

    def draw(self, session: PlaySession) -> None:
        if (owner := self._live.chosen) is None:
            words = "Pick an object in the Hierarchy\nto watch it as the game plays."
            is_gone = self._live.has_chosen
            widgets.placeholder(
                icons.ICON_FA_PLAY, "It is gone from the game." if is_gone else words
            )
            return
        imgui.push_id(id_of(owner))
        imgui.push_style_var(imgui.StyleVar_.frame_padding, ImVec2(6, 3))
        imgui.push_style_var(imgui.StyleVar_.item_spacing, ImVec2(6, 4))
        edit = FieldEdit(id_of(owner))
        self._switch(edit._replace(name="active"), owner.active, "object")
        imgui.same_line()
        with theme.font("bold"):
            widgets.text(owner.name, wrap=True)
        advice = "Changes here last until you stop."
        if session.debugger.is_mid_frame:
            advice = "Nothing can be changed in mid-frame."
        widgets.text(advice, theme.GOOD, wrap=True)
        imgui.spacing()
        for name, kind in _OF_OBJECTS.items():
            self._row(edit, "object", Field(name, kind, "", name == "scale", getattr(owner, name)))
        if owner.tags:
            self._row(edit, "object", Field("tags", None, "", None, list(owner.tags)))
        with_graphs = [component_under(each) for each in instances_on(owner)]
        for component in sorted(owner.components, key=lambda it: it not in with_graphs):
            imgui.push_id(id_of(component))
            self._component(session, edit._replace(component=id_of(component)), component)
            imgui.pop_id()
        imgui.pop_style_var(2)
        imgui.pop_id()

    def _component(self, session: PlaySession, edit: FieldEdit, component: Component) -> None:
        kind, width = type(component), imgui.get_content_region_avail().x
        imgui.spacing()
        is_open = looks.component_heading(kind.__name__, component.component_name or "")
        imgui.same_line(width - 12)
        self._switch(edit._replace(name="enabled"), component.enabled, kind.__name__)
        if not is_open:
            return
        for instance in instances_on(component.game_object):
            if component_under(instance) is component:
                self._instance(edit, instance)
        if kind not in self._fields:
            docs = field_docs(kind)
            self._fields[kind] = [
                Field(name, field_type(session.project, kind, name), docs.get(name, ""), default)
                for name, default in info_of(kind).defaults.items()
            ]
        for field in self._fields[kind]:
            field.value = getattr(component, field.name, None)
        for field in in_use(self._fields[kind], kind):
            self._row(edit, kind.__name__, field)

    def _instance(self, edit: FieldEdit, instance: Instance) -> None:
        identity = InstanceId.of(instance)
        imgui.push_id(identity.file)
        _label("Graph", "")
        widgets.text(identity.file.rpartition("/")[2].removesuffix(".graph"), "#8fbcff")
        imgui.same_line(imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - 20)
        if small_icon(icons.ICON_FA_BUG, f"Watch {identity.file}", "Watch it run", theme.TEXT):
            self._editor.later(partial(self._editor.service(Debugging).watch, identity))
        if state := inspection.state_of(instance):
            _label("State", "")
            widgets.text(state, theme.GOOD)
        for name, (variable, _) in loaded_of(instance).variables.items():
            value = get_variable(instance, name, only_looks=True)
            field = Field(name, variable.type, "", value, value)
            self._row(edit._replace(graph=identity.file), "Script", field)
        imgui.pop_id()

    def _row(self, edit: FieldEdit, owner: str, field: Field) -> None:
        name, kind, value = f"live {owner}.{field.name}", field.type or types.ANY, field.value
        _label(label_of(field.name), f"{field.name}: {kind}\n{field.doc}".strip())
        if _is_plain(kind) and _holds(kind, value):
            with self._editable():
                new = self._values.field(field, name)
            if new is not SAME and _holds(kind, new):
                self._change(
                    edit._replace(name=field.name, value=conversion.checked(kind, new, None))
                )
            return
        words = inspection.in_words(value, kind)
        shown = _in_brief(value, words)
        shown = widgets.shortened(shown, imgui.get_content_region_avail().x)
        if isinstance(value, GameObject | Component) and value.is_valid:
            if imgui.text_link(f"{shown.strip('<>')}##{name}"):
                self._live.choose(value if isinstance(value, GameObject) else value.game_object)
        else:
            widgets.text(shown, theme.LABEL)
        widgets.mark(f"{name} = {words}")
        widgets.tooltip(words)

    def _switch(self, edit: FieldEdit, is_on: bool, owner: str) -> None:
        with self._editable():
            if imgui.checkbox(f"##live {owner}.{edit.name}", is_on)[0]:
                self._change(edit._replace(value=not is_on))

    @contextmanager
    def _editable(self) -> Iterator[None]:
        session = self._editor.session
        imgui.begin_disabled(session is None or not session.debugger.is_between_frames)
        yield
        imgui.end_disabled()

    def _change(self, edit: FieldEdit) -> None:
        def change() -> None:
            if session := self._editor.session:
                with session.guarded():
                    session.debugger.edit_field(edit)

        self._editor.later(change)


def _in_brief(value: Any, words: str) -> str:
    """A list or a map by its size, and by the names in it. The tooltip has the rest."""
    if not isinstance(value, list | dict):
        return words
    if value and len(value) <= _MOST_NAMES and all(isinstance(each, str) for each in value):
        return ", ".join(value)
    return f"{len(value):,} item{'s' * (len(value) > 1)}" if value else "Empty"


def _holds(kind: Type, value: Any) -> bool:
    """A game's Python code can put anything in a field."""
    try:
        conversion.checked(kind, value, None)
    except (TypeError, OverflowError):
        return False
    return True


def _label(words: str, tip: str) -> None:
    start, width = imgui.get_cursor_pos_x(), imgui.get_content_region_avail().x * _LABEL_SHARE
    imgui.align_text_to_frame_padding()
    widgets.text(widgets.shortened(words, width), theme.LABEL)
    widgets.tooltip(tip)
    imgui.same_line(start + width + 2)
