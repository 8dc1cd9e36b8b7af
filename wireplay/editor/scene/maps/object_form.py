"""The Tiles panel with the objects tool: what to place, and the fields of the chosen objects."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from imgui_bundle import imgui

from wireplay.editing.maps import objects
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.fields import Describer, Field, label_of
from wireplay.editing.staged_maps import ShownObject
from wireplay.editor.art.thumbnails import Thumbnails
from wireplay.editor.scene import forms
from wireplay.editor.scene.maps.session import AREA, POINT, SELECT, MapSession
from wireplay.editor.scene.value_widgets import SAME, ValueWidgets, small_icon
from wireplay.editor.ui.widgets import icons
from wireplay_engine.tilemaps.model import MapObject, ObjectId
from wireplay_engine.world.values import Color, Vec2
from wireplay_graphs import types
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.problems import GraphError

_ICONS = {
    SELECT: icons.ICON_FA_ARROW_POINTER,
    POINT: icons.ICON_FA_LOCATION_DOT,
    AREA: icons.ICON_FA_VECTOR_SQUARE,
}


class ObjectForm:
    def __init__(self, maps: MapSession) -> None:
        self._maps = maps
        self._values = ValueWidgets(maps.scene)
        self._thumbnails = maps.editor.service(Thumbnails)
        self._prefabs: list[str] = []
        self._props: dict[str, list[Field]] = {}  # by prefab
        self._revision = -1

    def draw(self) -> None:
        maps = self._maps
        if self._revision != maps.editor.revision:
            self._revision, self._props = maps.editor.revision, {}
            self._prefabs = maps.editor.project.files.keys((".prefab",))
        shown = maps.staged.objects if maps.staged else {}
        last = shown.get(maps.chosen[-1]) if maps.chosen else None
        forms.heading("Place")
        room = imgui.get_content_region_avail().y
        forms.begin_well(
            "things to place", max(86, min(room - 240, 234)) if last else max(room, 86)
        )
        for key, is_clicked in self._thumbnails.cards(
            [*_ICONS, *self._prefabs], maps.placing, _ICONS
        ):
            if key not in _ICONS:
                self._thumbnails.tooltip(key)
            if is_clicked:
                maps.placing = key
        if not self._prefabs:
            forms.hint("Prefabs show here. To make one, right-click an object in the Hierarchy.")
        imgui.end_child()
        if last:
            imgui.push_id(repr(maps.chosen))
            self._form(last)
            imgui.pop_id()

    def _form(self, shown: ShownObject) -> None:
        maps, found, address = self._maps, shown.source, self._maps.chosen[-1]
        title = f"{len(maps.chosen)} objects" if len(maps.chosen) > 1 else f"Object {found.id}"
        if forms.heading(title, (icons.ICON_FA_TRASH_CAN, "Delete the object")):
            maps.run("Delete", objects.delete, maps.chosen)
            maps.chosen = []
            return
        if len(maps.chosen) == 1:
            forms.label("Name", tip="Graphs find its place by this, and a prefab's object gets it.")
            if (name := self._values.line("map object.name", found.name)) is not None:
                maps.run("Rename the object", objects.rename, address, name)
            if center := self._vector("Position", found.center):
                self._set("Move", objects.move, [address], center - found.center)
            if any(found.size) and (size := self._vector("Size", found.size)):
                self._set("Resize the object", objects.resize, address, size)
        forms.label("Prefab", tip="It is spawned here when the game starts.")
        choices = {"None": ""} | {key: key for key in self._prefabs}
        name = found.prefab.rpartition("/")[2] or "None"
        if (prefab := self._values.picker("map object.prefab", name, lambda: choices)) is not SAME:
            is_inherited = found.tile and not prefab  # an empty one hides that of its tile
            self._set(
                "Set prefab",
                objects.set_property,
                maps.chosen,
                "prefab",
                prefab or ("" if is_inherited else None),
            )
        for field in self._props_of(found.prefab):
            self._prop(found, field)

    def _vector(self, name: str, value: Vec2) -> Vec2 | None:
        forms.label(name)
        changed, new = imgui.drag_float2(
            f"##map object.{name.lower()}", list(value), 1, 0, 0, "%.7g"
        )
        return Vec2(*(round(it, 2) for it in new)) if changed else None

    def _prop(self, found: MapObject, field: Field) -> None:
        maps, name = self._maps, f"map object.{field.name}"
        own, label = found.properties.get(field.name), f"Set {label_of(field.name).lower()}"
        forms.label(label_of(field.name), 86 - 22 * (own is not None), field.doc)
        if own is not None:
            if small_icon(icons.ICON_FA_ROTATE_LEFT, f"Reset {name}", "Back to the prefab's value"):
                maps.run(label, objects.set_property, maps.chosen, field.name, None)
            imgui.same_line(0, 2)
            imgui.set_next_item_width(-1)
        if isinstance(field.type, types.Reference):
            others = (it.source for it in maps.staged.objects.values()) if maps.staged else ()
            targets = {
                f"{it.name} ({it.id})": ObjectId(it.id) for it in others if it.name and it.id
            }
            now = next((words for words, it in targets.items() if it == own), "None")
            value = self._values.picker(name, now, lambda: {"None": None} | targets)
        else:
            fits = type(own) is type(field.value) or {type(own), type(field.value)} == {int, float}
            value = self._values.field(replace(field, value=own) if fits else field, name)
        if value is not SAME:
            value = float(value) if field.type is types.FLOAT else value
            self._set(label, objects.set_property, maps.chosen, field.name, value)

    def _set(self, label: str, command: Callable[..., None], *arguments: Any) -> None:
        """A drag is one undo step."""
        maps = self._maps
        gesture = maps.key, label, *maps.chosen
        maps.scene.attempt(label, lambda change: command(change, maps.key, *arguments), gesture)

    def _props_of(self, prefab: str) -> list[Field]:
        """Those of its root's graphs that a map can hold."""
        if prefab not in self._props:
            self._props[prefab], project = [], self._maps.editor.project
            with suppress(Refusal, GraphError):
                roots = Change(project).outline(prefab).top.children[:1] if prefab else []
                scripts = (part for root in roots for part in root.parts if part.graph)
                described = [Describer(project, prefab).describe(part) for part in scripts]
                fields = {
                    it.name: it for each in described for it in each.fields if _fits_a_map(it)
                }
                self._props[prefab] = list(fields.values())
        return self._props[prefab]


def _fits_a_map(field: Field) -> bool:
    if isinstance(field.type, types.Reference):
        return field.type.name == "object"
    return field.name != "enabled" and isinstance(field.value, bool | int | float | str | Color)
