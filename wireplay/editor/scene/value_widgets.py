"""A widget for each type of value. Each gives the new value, or `SAME`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from imgui_bundle import ImVec2, imgui

from wireplay.editing.scenes import references
from wireplay.editing.scenes.fields import Field, label_of, zero_of
from wireplay.editing.scenes.outline import Item, Path
from wireplay.editing.scenes.spelling import Written, free_name, rounded, spell
from wireplay.editor.scene.session import SceneSession
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.curves import CurveEditor, curve_field
from wireplay.editor.ui.widgets import icons
from wireplay.project.camera_images import camera_images
from wireplay.project.file_kinds import SUFFIXES
from wireplay.project.templates import Ref
from wireplay_engine.world.curves import Curve
from wireplay_engine.world.values import Color
from wireplay_graphs import types
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.problems import Place
from wireplay_graphs.types import Type
from wireplay_nodes.running.references import ComponentType

SAME: Any = object()
OBJECTS = "objects"  # what a drag from the hierarchy carries
AXIS_COLORS = ("#ef6461", "#7ac74f")

_SUFFIXES = SUFFIXES | {
    "map": (*SUFFIXES["map"], ".json"),
    "image": (*SUFFIXES["image"], ".json"),
    "tileset": (".tsx", ".tsj", ".json", *SUFFIXES["image"]),
}
_FRACTIONS = ("bounce", "variation", "softness", "opacity", "volume", "origin", "parallax")
_LARGEST_DRAGGED = 2**31 - 1


class ValueWidgets:
    """`holder` is the object whose values are being drawn."""

    def __init__(self, session: SceneSession) -> None:
        self.holder: Path = ()
        self._session = session
        self._search = ""
        self._choices: dict[str, Any] = {}
        self._typing: tuple[int, str] | None = None
        self._speed = 1.0
        self._curves = CurveEditor()

    def field(self, field: Field, name: str) -> Any:
        """It fills the rest of the line, and for a list or a record further lines."""
        default = field.default if isinstance(field.default, tuple) else (field.default,)
        size = max((abs(it) for it in default if isinstance(it, int | float)), default=0)
        self._speed = 0.01 if 0 < size <= 1.5 or field.name in _FRACTIONS else 1.0
        self._speed = 0.1 if 1.5 < size <= 10 else self._speed
        if field.may_be_none and not isinstance(field.value, Written):
            changed, is_set = imgui.checkbox(f"##has {name}", field.value is not None)
            widgets.tooltip("Whether it has a value")
            if changed or not is_set:
                return (zero_of(field.type) if is_set else None) if changed else SAME
            imgui.same_line(0, 4)
        imgui.set_next_item_width(-1)
        return self._value(name, field.value, field.type, field.name == "text")

    def line(self, name: str, text: str) -> str | None:
        """A text field that gives its text when it is left, rather than at each key."""
        number, typing = imgui.get_id(f"##{name}"), self._typing
        shown = typing[1] if typing and typing[0] == number else text
        changed, typed = imgui.input_text(f"##{name}", shown, imgui.InputTextFlags_.auto_select_all)
        if changed:
            self._typing = (number, typed)
        if self._typing and self._typing[0] == number and not imgui.is_item_active():
            typed, self._typing = self._typing[1], None
            return typed if typed != text else None
        return None

    def picker(self, name: str, shown: str, choices: Callable[[], dict[str, Any]]) -> Any:
        """A drop-down list, with a search when it is long. Enter takes the first match."""
        if not imgui.begin_combo(f"##{name}", shown, imgui.ComboFlags_.height_large):
            return SAME
        if imgui.is_window_appearing():
            self._search, self._choices = "", choices()
        picked = SAME
        if len(self._choices) > 10:
            if imgui.is_window_appearing():
                imgui.set_keyboard_focus_here()
            self._search = widgets.search_field("Search choices", self._search)
        for number, label in enumerate(matching(self._choices, self._search)):
            is_entered = bool(self._search) and not number and widgets.is_enter_pressed()
            if imgui.selectable(label, label == shown)[0] or is_entered:
                picked = self._choices[label]
                imgui.close_current_popup()
        imgui.end_combo()
        return picked

    def _value(self, name: str, value: Any, kind: Type | None, has_lines: bool = False) -> Any:
        if isinstance(kind, types.Path):
            return self._file(name, value, kind)
        if isinstance(kind, types.Reference):
            return self._reference(name, value, kind)
        if isinstance(value, Written) or kind is None or kind is types.ANY:
            return self._as_text(name, value)
        value = zero_of(kind) if value is None else value
        if isinstance(kind, types.Enum | types.Choice):
            return self.picker(name, str(value), lambda: {it: it for it in kind.choices})
        if isinstance(kind, types.GridOf):
            return self._as_text(name, value, kind)
        if isinstance(kind, types.Record):
            return self._record(name, value, kind)
        if isinstance(kind, types.ListOf):
            return self._list(name, list(value), kind.item)
        if isinstance(kind, types.MapOf):
            return self._map(name, dict(value), kind)
        if kind is types.BOOL:
            changed, value = imgui.checkbox(f"##{name}", bool(value))
        elif kind is types.INT and abs(value) <= _LARGEST_DRAGGED:
            changed, value = imgui.drag_int(f"##{name}", int(value), 0.2)
        elif kind is types.FLOAT:
            return self._number(name, value)
        elif kind.name != "string":
            return self._as_text(name, value)
        elif has_lines or "\n" in value:
            height = imgui.get_frame_height() + min(value.count("\n"), 6) * theme.FONT_SIZE
            flags = imgui.InputTextFlags_.ctrl_enter_for_new_line
            changed, value = imgui.input_text_multiline(
                f"##{name}", value, ImVec2(-1, height), flags
            )
            widgets.tooltip("Ctrl+Enter starts a new line")
        else:
            changed, value = imgui.input_text(f"##{name}", str(value))
        return value if changed else SAME

    def _as_text(self, name: str, value: Any, kind: Type | None = None) -> Any:
        try:
            text = spell(value, kind)
        except Refusal:
            widgets.text(f"a {type(value).__name__}", theme.FAINT)
            return SAME
        typed = self.line(name, text)
        return SAME if typed is None else Written(typed.strip())

    def _number(self, name: str, value: float) -> Any:
        changed, new = imgui.drag_float(f"##{name}", value, self._speed, 0, 0, "%.7g")
        if not changed:
            return SAME
        return rounded(new, self._speed) if imgui.is_mouse_down(0) else float(f"{new:.7g}")

    def _record(self, name: str, value: Any, kind: types.Record) -> Any:
        if kind.python is Curve:
            return curve_field(name, value, self._curves) or SAME
        if kind.python is Color:
            flags = imgui.ColorEditFlags_
            options = flags.display_hex | flags.alpha_bar | flags.alpha_preview_half
            changed, parts = imgui.color_edit4(f"##{name}", list(value), options | flags.no_options)
            return Color(*parts) if changed else SAME
        parts, width = list(value), imgui.calc_item_width()
        result = SAME
        imgui.begin_group()
        for index, (part, part_type) in enumerate(kind.fields.items()):
            if kind.is_vector:
                if index:
                    imgui.same_line(0, 4)
                imgui.set_next_item_width((width - 4 * (len(parts) - 1)) / len(parts))
                new = self._number(f"{name}.{part}", parts[index])
                low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
                color = theme.packed(AXIS_COLORS[index % 2])
                imgui.get_window_draw_list().add_rect_filled(
                    low, ImVec2(low.x + 2, high.y), color, 2
                )
            else:
                imgui.align_text_to_frame_padding()
                widgets.text(label_of(part), theme.FAINT)
                imgui.same_line(max(width * 0.45, imgui.get_item_rect_size().x + 4))
                imgui.set_next_item_width(-1)
                new = self._value(f"{name}.{part}", parts[index], part_type)
            if new is not SAME:
                result = tuple.__new__(kind.python, [*parts[:index], new, *parts[index + 1 :]])
        imgui.end_group()
        return result

    def _list(self, name: str, items: list[Any], kind: Type) -> Any:
        result = SAME
        imgui.begin_group()
        for index, item in enumerate(items):
            if _remove_button(f"{name}[{index}]"):
                result = items[:index] + items[index + 1 :]
            imgui.set_next_item_width(-1)
            if (new := self._value(f"{name}[{index}]", item, kind)) is not SAME:
                result = [*items[:index], new, *items[index + 1 :]]
        if _add_button(name):
            result = [*items, zero_of(kind)]
        imgui.end_group()
        return result

    def _map(self, name: str, entries: dict[Any, Any], kind: types.MapOf) -> Any:
        result = SAME
        imgui.begin_group()
        for index, (key, item) in enumerate(entries.items()):
            if _remove_button(f"{name}[{index}]"):
                result = {other: each for other, each in entries.items() if other != key}
            imgui.set_next_item_width(-1)
            if kind.key is types.STRING:
                new = SAME if (typed := self.line(f"{name} key {index}", key)) is None else typed
            else:
                new = self._value(f"{name} key {index}", key, kind.key)
            if new is not SAME and new in entries:
                self._session.editor.say(f"The map has the key {spell(new)} already", True)
            elif new is not SAME:
                result = {new if other == key else other: each for other, each in entries.items()}
            imgui.indent(20)
            imgui.set_next_item_width(-1)
            if (new := self._value(f"{name}[{index}]", item, kind.value)) is not SAME:
                result = entries | {key: new}
            imgui.unindent(20)
        free = [key for key in _keys_for(kind.key, entries) if key not in entries]
        if free and _add_button(name):
            result = entries | {free[0]: zero_of(kind.value)}
        imgui.end_group()
        return result

    def _file(self, name: str, value: Any, kind: types.Path) -> Any:
        editor, suffixes = self._session.editor, _SUFFIXES.get(kind.name, ("",))
        shown = value.text.strip('"') if isinstance(value, Written) else value

        def choices() -> dict[str, str]:
            made = camera_images(editor.project) if kind.made_prefixes else []
            return {"None": ""} | {it: it for it in (*made, *editor.project.files.keys(suffixes))}

        picked = self.picker(name, shown.rpartition("/")[2] if shown else "None", choices)
        widgets.tooltip(shown or "")
        return widgets.dropped_file(editor, suffixes) or picked

    def _reference(self, name: str, value: Any, kind: types.Reference) -> Any:
        outline = self._session.outline
        assert outline is not None
        shown = value.path if isinstance(value, Ref) else getattr(value, "text", "None")

        def choices(items: Iterable[Item] = outline.items.values()) -> dict[str, Any]:
            routes = (route for item in items for route in self._routes(item, kind))
            return {"None": None} | {label: Ref(route, kind, Place()) for label, route in routes}

        picked = self.picker(name, f"{icons.ICON_FA_CROSSHAIRS}  {shown}", choices)
        if dropped := dropped_objects(self._session):
            if fitting := list(choices([outline[dropped[0]]]).values())[1:]:
                return fitting[0]
            self._session.editor.say(f"{outline[dropped[0]].name} has no {kind.name}", True)
        return picked

    def _routes(self, item: Item, kind: types.Reference) -> Iterator[tuple[str, str]]:
        """How a list shows each ref into an object that fits a type, and how it is written."""
        outline, describer = self._session.outline, self._session.describer
        root = item.path[0] if outline and outline.is_prefab else ""
        label = references.route_to(item.path, ())
        route = references.route_to(item.path, self.holder, root)
        if isinstance(kind, ComponentType):
            known = describer.components()
            parts = [it for it in item.parts if issubclass(known.get(it.type, object), kind.python)]
        elif isinstance(kind, types.InstanceType):
            units = {it: describer.unit(it.graph) for it in item.parts if it.graph}
            parts = [it for it, unit in units.items() if unit and unit.instance_type == kind]
        else:
            yield label, route
            return
        for part in parts:
            suffix = f":{part.name or part.type}" if len(parts) > 1 else ""
            yield label + suffix, route + suffix


def dropped_objects(session: SceneSession) -> list[Path]:
    """What was dragged from the hierarchy, when it is dropped on the last item."""
    if not imgui.begin_drag_drop_target():
        return []
    payload = imgui.accept_drag_drop_payload_py_id(OBJECTS)
    imgui.end_drag_drop_target()
    return [] if payload is None else session.dragged


def matching(labels: Iterable[str], search: str) -> list[str]:
    """Those that begin with the search come first."""
    words = search.casefold().split()
    found = [label for label in labels if all(word in label.casefold() for word in words)]
    return sorted(found, key=lambda label: not label.casefold().startswith(search.casefold()))


def _keys_for(kind: Type, taken: dict[Any, Any]) -> list[Any]:
    if isinstance(kind, types.Enum | types.Choice):
        return list(kind.choices)
    if kind in (types.INT, types.FLOAT):
        return [max(taken, default=-1) + 1]
    return [free_name("key", taken)] if kind is types.STRING else [zero_of(kind)]


def _add_button(name: str) -> bool:
    imgui.push_style_color(imgui.Col_.text, theme.rgba(theme.FAINT))
    imgui.push_style_color(imgui.Col_.button, theme.rgba(theme.FIELD))
    pressed = imgui.button(f"{icons.ICON_FA_PLUS}  Add###Add to {name}", ImVec2(-1, 0))
    imgui.pop_style_color(2)
    return pressed


def _remove_button(name: str) -> bool:
    pressed = small_icon(icons.ICON_FA_XMARK, f"Remove {name}", "Remove")
    imgui.same_line(0, 0)
    return pressed


def small_icon(icon: str, name: str, tip: str, color: str = theme.FAINT) -> bool:
    imgui.push_style_color(imgui.Col_.button, theme.rgba(theme.CLEAR))
    imgui.push_style_color(imgui.Col_.text, theme.rgba(color))
    imgui.push_style_var_x(imgui.StyleVar_.frame_padding, 0)
    pressed = imgui.button(f"{icon}###{name}", ImVec2(20, 0))
    imgui.pop_style_var()
    imgui.pop_style_color(2)
    widgets.tooltip(tip)
    return pressed
