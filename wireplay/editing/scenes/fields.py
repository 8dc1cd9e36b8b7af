"""What the inspector shows of a scene, an object or a component: typed values and action slots."""

from __future__ import annotations

import enum
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from wireplay.editing.scenes.outline import Item, Owner, Part
from wireplay.editing.scenes.renaming import hook_target
from wireplay.editing.scenes.spelling import Written, spell
from wireplay.project.checker import SCENE_SETTINGS
from wireplay.project.components import OBJECT_PROPERTIES, field_type, root_name
from wireplay.project.project import Project
from wireplay.project.templates import EntryError, Template
from wireplay.project.values import ValueReader
from wireplay_engine.inside.components import info_of
from wireplay_engine.rendering.view import View
from wireplay_engine.scene.component import Component, Script
from wireplay_engine.scene.fields import UsedWhen
from wireplay_engine.scene.scene import Scene
from wireplay_engine.ui.control import Control
from wireplay_engine.ui.skinned import Skinned
from wireplay_engine.ui.widget import Widget
from wireplay_engine.world.values import Color, Vec2
from wireplay_graphs import types
from wireplay_graphs.checking.unit import DefaultPin, Root, Unit
from wireplay_graphs.checking.workspace import MissingFile
from wireplay_graphs.editing.scenes.source import items_of, quoted
from wireplay_graphs.model import Kind
from wireplay_graphs.problems import GraphError
from wireplay_graphs.registry import REQUIRED
from wireplay_graphs.scenes.document import Document
from wireplay_graphs.scenes.parser import parse_value
from wireplay_graphs.text.printer import print_expression
from wireplay_graphs.types import Type
from wireplay_nodes.binding.components import field_docs
from wireplay_nodes.binding.python_types import is_optional
from wireplay_nodes.running.references import ComponentType

BUILT_IN: dict[str, tuple[Any, str]] = {
    "position": (Vec2(0.0, 0.0), "Where it is, relative to its parent."),
    "rotation": (0.0, "Degrees clockwise, relative to its parent."),
    "scale": (Vec2(1.0, 1.0), "Its size along each axis, relative to its parent."),
    "active": (True, "Whether it, and all that is in it, is drawn and runs."),
    "tags": ([], "Words by which graphs find and recognise it."),
    "run_when_paused": (False, "It goes on running while the game is paused."),
    "persistent": (False, "It survives a change of scene."),
    "background": (None, "The colour behind everything."),
    "ambient": (Color(), "The light that falls everywhere. White changes nothing."),
    "gravity": (Vec2(0.0, 0.0), "Pixels a second that bodies gain each second."),
    "music": ("", "It plays in a loop, and on into scenes that name none."),
    "show_colliders": (False, "Draws the outlines of colliders in the running game."),
}

_FOR_IMAGES = ("image_border", "image_scale")
_OF_CONTROLS = ("focus_color", "clickable", "focusable", "sound")
_SELDOM_SET = ("grow", "tooltip", "draggable", "accepts_drops", "markup", "visible_characters")


@dataclass
class Field:
    """`value` is `Written` where the text is not a value of its type. No `type` means unknown."""

    name: str
    type: Type | None
    doc: str
    default: Any
    value: Any = None
    is_own: bool = False  # this file sets it
    error: str = ""
    may_be_none: bool = False


@dataclass
class HookSlot:
    """An action hook, or with the name "graph" a Script's graph."""

    name: str
    doc: str
    is_prominent: bool
    path: str = ""
    func: str = ""
    is_own: bool = False
    error: str = ""
    inputs: list[Field] = field(default_factory=list)

    def written(self, changed: str = "", value: Any = ...) -> Written:
        """Its value in the file, with one input set, or with `...` taken out."""
        given = {it.name: spell(it.value, it.type) for it in self.inputs if it.is_own}
        if value is ...:
            given.pop(changed, None)
        else:
            given[changed] = spell(value, next(it.type for it in self.inputs if it.name == changed))
        target = quoted(f"{self.path}:{self.func}" if self.func else self.path)
        inputs = "".join(f", {name} = {text}" for name, text in given.items())
        return Written(f"graph({target}{inputs})" if inputs else target)


@dataclass
class Description:
    fields: list[Field]
    slots: list[HookSlot] = field(default_factory=list)
    doc: str = ""
    error: str = ""


class Describer:
    """For one state of one file."""

    def __init__(self, project: Project, key: str) -> None:
        self._project, self._key = project, key
        self._reader = ValueReader(project, Template(key, Document()))
        self._errors: dict[tuple[str, int], list[tuple[int, str]]] = {}
        with suppress(GraphError):
            for it in project.template(key).errors:
                line = self._errors.setdefault((it.file, it.place.line), [])
                line.append((it.place.column, it.message))

    def describe(self, owner: Owner) -> Description:
        if isinstance(owner, Part):
            return self._component(owner)
        known, fields = OBJECT_PROPERTIES if isinstance(owner, Item) else SCENE_SETTINGS, []
        for name, type_name in known.items():
            default, doc = BUILT_IN[name]
            default = Scene().services[View].background if name == "background" else default
            kind = self._project.registry.types.get(type_name) or types.ListOf(types.STRING)
            fields.append(Field(name, kind, doc, default))
        return self._filled(owner, Description(fields))

    def values(self, part: Part) -> dict[str, Any]:
        """Of a component's fields, but for those whose text is no such value."""
        fields = self.describe(part).fields
        return {it.name: it.value for it in fields if not isinstance(it.value, Written | None)}

    def components(self) -> dict[str, type[Component]]:
        known = self._project.registry.types.items()
        found = {name: it.python for name, it in known if isinstance(it, ComponentType)}
        return {name: found[name] for name in sorted(found) if found[name] is not Component}

    def unit(self, path: str) -> Unit | None:
        try:
            return self._project.library.workspace.check(
                self._project.files.key_of(path, self._key)
            )
        except (GraphError, MissingFile):
            return None

    def choices(self, slot: HookSlot) -> dict[str, Written]:
        """What can go in a slot, and how each is written. A func's inputs start at zero."""
        found, given = {}, self._project.registry.roots.get(root_name(slot.name))
        for key in self._project.files.keys((".graph",)):
            unit = self.unit(key)
            roots = unit.roots if unit else []
            if slot.name == "graph" or any(
                it.kind is Kind.ON and it.name == root_name(slot.name) for it in roots
            ):
                found[key] = Written(quoted(key))
            for root in roots if slot.name != "graph" else ():
                if root.kind is Kind.FUNC and root.result is types.NOTHING:
                    open_inputs = root.parameters[len(given.parameters) if given else 0 :]
                    inputs = [
                        Field(it.name, it.type, "", None, zero_of(it.type), is_own=True)
                        for it in open_inputs
                        if it.default is REQUIRED
                    ]
                    choice = HookSlot(slot.name, "", False, key, root.name, inputs=inputs)
                    found[f"{key}:{root.name}"] = choice.written()
        return found

    def _component(self, part: Part) -> Description:
        kind = self.components().get(part.type)
        if kind is None:
            return self._filled(part, Description([], error=f"There is no component {part.type}."))
        docs, description = field_docs(kind), Description([], doc=summary_of(kind))
        description.fields.append(Field("enabled", types.BOOL, "", True))
        if issubclass(kind, Script):
            description.slots.append(
                self._slot(part, "graph", "Every root of this graph runs.", True)
            )
            description.fields += self._props(part.graph)
        for name, default in self._project.defaults_of(kind).items():
            annotation, wanted = info_of(kind).types[name], field_type(self._project, kind, name)
            if isinstance(annotation, enum.EnumType):
                wanted = types.Enum(annotation.__name__, annotation.__members__)
                default = getattr(default, "name", wanted.choices[0])
            is_stored = isinstance(wanted, types.Reference | types.Path)
            may_be_none = is_optional(annotation) and not is_stored
            description.fields.append(
                Field(name, wanted, docs.get(name, ""), default, may_be_none=may_be_none)
            )
        hooks = {hook.name: hook for hook in info_of(kind).hooks.values()}
        for name in sorted(hooks, key=lambda it: it.startswith("on_component_")):
            is_usual = name == "on_component_update" and not issubclass(kind, Script)
            is_common = name in info_of(Control).hooks and issubclass(kind, Widget)
            is_prominent = is_usual or not (is_common or name.startswith("on_component_"))
            description.slots.append(
                self._slot(part, name, hooks[name].__doc__ or "", is_prominent)
            )
        self._filled(part, description)
        description.fields = in_use(description.fields, kind)
        return description

    def _slot(self, part: Part, name: str, doc: str, is_prominent: bool) -> HookSlot:
        setting = part.setting(name)
        slot = HookSlot(name, doc, is_prominent or bool(setting), is_own=part.has_own(name))
        slot.error = self._error_in(part, name)
        if setting and (target := hook_target(setting.entry.value)):
            _, slot.path, slot.func = target
        if setting and slot.path and name != "graph":
            unit, given = self.unit(slot.path), self._project.registry.roots.get(root_name(name))
            funcs = [it for it in (unit.roots if unit else ()) if it.name == slot.func]
            slot.inputs = (
                self._inputs(funcs[0], len(given.parameters) if given else 0) if funcs else []
            )
            names = [it.name for it in slot.inputs]
            slot.inputs += [it for it in self._props(slot.path) if it.name not in names]
            items = (it for it in items_of(setting.entry.value) if it.kind == "property")
            written = {it.first.text: setting.source.written(it.children[2]) for it in items}
            names = [it.name for it in slot.inputs]
            slot.inputs += [Field(it, None, "", None) for it in written if it not in names]
            for each in slot.inputs:
                each.is_own = each.name in written
                each.value = self._read(written[each.name], each) if each.is_own else each.default
        return slot

    def _inputs(self, func: Root, skipped: int) -> list[Field]:
        found = []
        for each in func.parameters[skipped:]:
            found.append(entry := Field(each.name, each.type, "", zero_of(each.type)))
            if isinstance(pin := each.default, DefaultPin):
                entry.default = self._default(
                    print_expression(pin.unit.model, pin.node, pin.key), entry
                )
        return found

    def _props(self, path: str) -> list[Field]:
        """A prop's tooltip is the comment beside it or above it."""
        unit, found = self.unit(path) if path else None, []
        for variable in unit.variables if unit else ():
            if unit and variable.kind is Kind.PROP:
                node = unit.model[variable.node]
                said = [*node.comments.above, node.comments.beside] if node.comments else []
                doc = " ".join(line.lstrip("# ") for line in said if line)
                found.append(
                    prop := Field(variable.name, variable.type, doc, zero_of(variable.type))
                )
                if node.pins:
                    written = print_expression(unit.model, variable.node, node.pins[0])
                    prop.default = self._default(written, prop)
        return found

    def _default(self, written: str, entry: Field) -> Any:
        value = self._read(written, entry)
        if isinstance(value, Written):  # it is computed, which only the running game can do
            entry.doc = f"{entry.doc}\nUnless it is set here, it is {written}.".strip()
            return zero_of(entry.type)
        return value

    def _filled(self, owner: Owner, description: Description) -> Description:
        known = {it.name for it in description.fields} | {it.name for it in description.slots}
        written = (it.name for _, entry in owner.origins for it in entry.of_kind("property"))
        description.fields += [
            Field(it, None, "", None) for it in dict.fromkeys(written) if it not in known
        ]
        for each in description.fields:
            setting = owner.setting(each.name)
            each.value = self._read(setting.written, each) if setting else each.default
            each.is_own, each.error = owner.has_own(each.name), self._error_in(owner, each.name)
        return description

    def _read(self, written: str, entry: Field) -> Any:
        if written == "none" and (entry.may_be_none or isinstance(entry.type, types.Path)):
            return None
        if entry.type is not None and entry.type is not types.ANY:
            with suppress(GraphError, EntryError):
                return self._reader.read(parse_value(written), entry.type)
        return Written(written)

    def _error_in(self, owner: Owner, name: str) -> str:
        if (setting := owner.setting(name)) is None:
            return ""
        first, last = setting.entry.tree.first.place, setting.entry.tree.last.place
        for line in range(first.line, last.line + 1):
            for column, message in self._errors.get((setting.source.file, line), ()):
                if first <= (line, column) <= last:
                    return message
        return ""


def in_use(fields: list[Field], kind: type[Component]) -> list[Field]:
    """One with an error stays, so that it can be mended."""
    rules: UsedWhen = getattr(kind, "_used_when", {})
    values = {each.name: each.value for each in fields}

    def is_used(name: str) -> bool:
        switch, *wanted = rules[name]
        return values[switch] in wanted

    used = [it for it in fields if it.name not in rules or it.error or is_used(it.name)]
    return _for_a_widget(used, kind) if issubclass(kind, Widget) else used


def _for_a_widget(fields: list[Field], kind: type[Widget]) -> list[Field]:
    """What many kinds share and few widgets use goes below a kind's own fields."""
    has_image = any(it.value for it in fields if it.name.endswith("image"))
    shown = [it for it in fields if has_image or it.error or it.name not in _FOR_IMAGES]
    shared = ("image", *_FOR_IMAGES, *_OF_CONTROLS) if issubclass(kind, Skinned) else ()
    return sorted(shown, key=lambda it: (it.name in _SELDOM_SET, it.name in shared))


def zero_of(kind: Type | None) -> Any:
    """What a new item of a list starts as."""
    if isinstance(kind, types.Enum | types.Choice):
        return kind.choices[0]
    if isinstance(kind, types.Record):
        is_color = kind.python is Color
        parts = [1.0 if is_color else zero_of(it) for it in kind.fields.values()]
        return tuple.__new__(kind.python, parts)
    if isinstance(kind, types.ListOf | types.MapOf):
        return [] if isinstance(kind, types.ListOf) else {}
    if isinstance(kind, types.Path):
        return ""
    return kind.lanes[0].zero if isinstance(kind, types.Scalar) else None


def summary_of(kind: type) -> str:
    return " ".join((kind.__doc__ or "").strip().partition("\n\n")[0].split())


def label_of(name: str) -> str:
    """`on_component_fixed_update` gives `On fixed update`."""
    words = re.sub("_+", " ", name.replace("on_component_", "on_")).strip()
    return words[:1].upper() + words[1:]
