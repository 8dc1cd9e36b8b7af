"""The form that edits one declaration."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from imgui_bundle import ImVec2, ImVec4, imgui

from wireplay.editor.graph import actions
from wireplay.editor.graph.document import GraphDocument
from wireplay.editor.graph.popups import Popups
from wireplay.editor.graph.values import ValueEditor, as_typed, as_written, color_in, curve_in
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.curves import curve_button
from wireplay.editor.ui.widgets import icons
from wireplay_graphs import types
from wireplay_graphs.checking.declarations import declared_name
from wireplay_graphs.editing import declarations, pins, signatures, snippets, structure
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.signatures import FieldText
from wireplay_graphs.model import Kind
from wireplay_graphs.picture.formulas import Reading
from wireplay_graphs.text.printer import print_type
from wireplay_nodes.running.references import CURVE

_LISTS = {Kind.FUNC: "Inputs", Kind.EVENT: "Values", Kind.RECORD: "Fields", Kind.ENUM: "Choices"}
_LABEL_WIDTH = 78


def _retype(graph: EditableGraph, node_id: int, text: str) -> None:
    """A value that no longer fits gives way to one that does."""
    before = len(graph.unit.errors)
    declarations.set_type(graph, node_id, text)
    kind = getattr(graph.unit.members.get(node_id), "type", types.UNKNOWN)
    if kind is not types.UNKNOWN and any(
        it.place.line == graph.model[node_id].place.line for it in graph.unit.errors[: before + 1]
    ):
        value = snippets.first_value(graph.unit, kind)
        _set_default(graph, node_id, "" if value in ("_", "self") else value)


def _set_default(graph: EditableGraph, node_id: int, text: str) -> None:
    if text.strip() or graph.model[node_id].pin("value"):
        pins.set_text(graph, (node_id, "value"), text)
        if not text.strip():
            pins.remove_pin(graph, (node_id, "value"))


class Details:
    def __init__(self, popups: Popups) -> None:
        self._popups = popups
        self._typing: dict[int, str] = {}  # by the field's ImGui id
        self.wants_name = False  # a new declaration's name takes the keyboard

    def _field(self, name: str, text: str, width: float = -1, hint: str = "") -> str | None:
        """The new text, once the user has left the field."""
        key = imgui.get_id(name)
        if name == "Name" and self.wants_name:
            imgui.set_keyboard_focus_here()
            self.wants_name = False
        imgui.set_next_item_width(width)
        flags = imgui.InputTextFlags_.auto_select_all
        typed = imgui.input_text_with_hint(f"##{name}", hint, self._typing.pop(key, text), flags)[1]
        if imgui.is_item_active():
            self._typing[key] = typed
        return typed if imgui.is_item_deactivated_after_edit() and typed != text else None

    def _row(self, label: str, text: str, commit: Callable[[str], object], hint: str = "") -> None:
        _label(label)
        if (typed := self._field(label, text, hint=hint)) is not None:
            commit(typed)

    def _comment(self, text: str) -> str | None:
        """Like a field, but of any number of lines."""
        _label("Comment")
        key, flags = imgui.get_id("Comment"), imgui.InputTextFlags_
        typed, room = self._typing.pop(key, text), imgui.get_content_region_avail().x
        written = imgui.calc_text_size(f"{typed} ", wrap_width=room - 30).y
        height = min(written, 6 * imgui.get_font_size()) + 2 * imgui.get_style().frame_padding.y
        options = flags.ctrl_enter_for_new_line | flags.word_wrap
        typed = imgui.input_text_multiline("##Comment", typed, ImVec2(-1, height), options)[1]
        is_left = imgui.is_item_deactivated()
        if imgui.is_item_active():
            self._typing[key] = typed
        imgui.set_item_tooltip("Ctrl+Enter starts a new line.")
        return typed if is_left and typed != text else None

    def _type(self, document: GraphDocument, name: str, text: str, width: float) -> str | None:
        typed = self._field(name, text, width - imgui.get_frame_height(), "type")
        imgui.same_line(0, 0)
        flags = imgui.ComboFlags_.no_preview | imgui.ComboFlags_.height_large
        if imgui.begin_combo(f"##pick {name}", "", flags):
            graph, own = document.graph, (Kind.ENUM, Kind.RECORD, Kind.USE)
            names = [it for it, node in graph.unit.names.items() if graph.model[node].kind in own]
            plain = ["bool", "int", "float", "string", "vec2", "color", "object", "curve"]
            many = [it.format(text or "int") for it in ("list[{}]", "map[string, {}]", "grid[{}]")]
            for each in dict.fromkeys([*plain, *names, *many, *graph.registry.types]):
                if imgui.selectable(each, each == text)[0]:
                    typed = each
            imgui.end_combo()
        return typed

    def _value(
        self, document: GraphDocument, node_id: int, commit: Callable[[str], object]
    ) -> None:
        """A value that is worked out is edited as text, and any other as on a pin."""
        graph, at = document.graph, (node_id, "value")
        pin, reading = graph.model[node_id].pin("value"), Reading(graph.unit)
        text, source = pins.pin_text(graph, at) if pin else "", reading.expression(node_id, pin)
        kind = getattr(graph.unit.members.get(node_id), "type", types.UNKNOWN)
        has_editor = isinstance(kind, types.Enum | types.Path) or kind.name in ("vec2", "color")
        if source is not None and not reading.fits_in_pin(source):
            self._row("Value", text, commit)
        elif kind == types.STRING:
            self._row("Value", as_typed(text), lambda words: commit(as_written(words)))
        elif kind is types.BOOL:
            _label("Value")
            if imgui.checkbox("##Value", text == "true")[0]:
                commit("false" if text == "true" else "true")
        elif has_editor or kind == CURVE:
            _label("Value")
            clicked = _value_button(text, kind)
            if clicked and (popup := ValueEditor(document, at, text, kind, "").click()):
                self._popups.open(popup, (imgui.get_item_rect_min().x, imgui.get_item_rect_max().y))
        else:
            is_set_elsewhere = (
                isinstance(kind, types.Reference) and graph.model[node_id].kind is Kind.PROP
            )
            self._row("Value", text, commit, "set in the Inspector" * is_set_elsewhere)

    def draw(self, document: GraphDocument, node_id: int) -> None:
        graph, node = document.graph, document.graph.model[node_id]

        def run(command: Callable[..., object], *arguments: object) -> None:
            document.run(f"Change {node.name}", command, node_id, *arguments)

        def rename(new: str) -> None:
            with document.editor.attempt():
                actions.rename(document, node_id, new)

        imgui.push_id(node_id)
        if node.kind is Kind.ON:
            self._row("Event", node.name, partial(run, pins.set_target))
            choices = {"everywhere": "", "server": "server", "client": "client"}
            if (place := _choice("Runs on", node.modifier or "everywhere", [*choices])) is not None:
                run(declarations.set_modifier, choices[place])
        else:
            self._row("Name", declared_name(node), rename)
        if node.kind is Kind.USE:
            self._row("File", node.name, partial(run, declarations.set_use_path))
        if node.kind in structure.VARIABLES:
            if kind := _choice("Kind", node.kind, [*structure.VARIABLES]):
                run(declarations.set_kind, Kind(kind))
            _label("Type")
            written = print_type(node.type) if node.type else ""
            room = imgui.get_content_region_avail().x
            if (typed := self._type(document, "Type", written, room)) is not None:
                run(_retype, typed)
            self._value(document, node_id, partial(run, _set_default))
        if node.kind is Kind.VAR:
            _label("Network")
            if imgui.checkbox("Sync to clients", node.modifier == "sync")[0]:
                run(declarations.set_modifier, "" if node.modifier else "sync")
        if (comment := self._comment(pins.comment_of(graph, node_id))) is not None:
            run(pins.set_comment, comment)
        with document.editor.attempt():
            if node.kind in _LISTS:
                self._list(document, node_id, _LISTS[node.kind])
            if node.kind is Kind.FUNC:
                self._list(document, node_id, "Outputs")
        imgui.pop_id()

    def _list(self, document: GraphDocument, node_id: int, title: str) -> None:
        is_results, is_typed = title == "Outputs", title != "Choices"
        old = signatures.fields_of(document.graph, node_id, results=is_results)
        new, renamed = list(old), None
        imgui.separator_text(title)
        imgui.push_id(title)
        room = imgui.get_content_region_avail().x - 36
        shares = (0.5, 0.5) if is_results else (0.33, 0.42) if is_typed else (1, 0)
        for index, field in enumerate(old):
            imgui.push_id(index)
            if (name := self._field("name", field.name, room * shares[0] - 3, "name")) is not None:
                renamed, new[index] = (name, field.name), field._replace(name=actions.as_name(name))
            if is_typed:
                imgui.same_line(0, 3)
                if kind := self._type(document, "type", field.type, room * shares[1] - 3):
                    new[index] = field._replace(type=kind)
            if is_typed and not is_results:
                imgui.same_line(0, 3)
                value = self._field("default", field.default, room * 0.25 - 3, "default")
                if value is not None:
                    new[index] = field._replace(default=value)
            imgui.same_line(0, 3)
            if widgets.icon_button(icons.ICON_FA_ELLIPSIS_VERTICAL, "Move or remove"):
                imgui.open_popup("row")
            if imgui.begin_popup("row"):
                if imgui.menu_item_simple("Move up", enabled=index > 0):
                    new.insert(index - 1, new.pop(index))
                if imgui.menu_item_simple("Move down", enabled=index < len(old) - 1):
                    new.insert(index + 1, new.pop(index))
                if imgui.menu_item_simple("Remove"):
                    del new[index]
                imgui.end_popup()
            imgui.pop_id()
        if imgui.button(f"{icons.ICON_FA_PLUS}  Add###Add to {title}", ImVec2(-1, 0)):
            new = [each._replace(name=each.name or "result") for each in new]
            stem = "result" if is_results else "value" if is_typed else "Choice"
            name = structure.unused_name(stem, [each.name for each in new])
            new.append(FieldText(name, "float" if is_typed else ""))
        imgui.pop_id()
        if renamed and renamed[1]:
            actions.rename(document, node_id, *renamed)
        elif new != old:
            with document.edit(f"Change {title.lower()}") as edit:
                if is_results:
                    signatures.set_results(document.graph, node_id, new)
                else:
                    others = _graph_texts(document)
                    edit.texts = signatures.set_fields(document.graph, node_id, new, others)


def _value_button(text: str, kind: types.Type) -> bool:
    if kind == CURVE:
        return curve_button("Value", curve_in(text))
    clicked = False
    if kind.name == "color":
        clicked = imgui.color_button("##Sample", ImVec4(*color_in(text)))
        imgui.same_line(0, 4)
    shown = widgets.shortened_within(text.strip('"'), imgui.get_content_region_avail().x - 16)
    label = f"{shown.replace('##', '# #') or 'Choose...'}###Value"
    return imgui.button(label, ImVec2(-1, 0)) or clicked


def _graph_texts(document: GraphDocument) -> dict[str, str]:
    texts: dict[str, str] = {}
    for key in document.editor.project.files.keys((".graph",)):
        with suppress(Refusal):
            texts[key] = document.editor.documents.text(key)
    return texts


def _label(words: str) -> None:
    imgui.align_text_to_frame_padding()
    widgets.text(words, theme.FAINT)
    imgui.same_line(_LABEL_WIDTH)


def _choice(label: str, now: str, choices: list[str]) -> str | None:
    _label(label)
    imgui.set_next_item_width(-1)
    changed, index = imgui.combo(f"##{label}", choices.index(now), [str(it) for it in choices])
    return choices[index] if changed else None
