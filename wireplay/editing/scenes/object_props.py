"""Pointing a graph's prop at an object, wherever a file runs that graph."""

from __future__ import annotations

from typing import NamedTuple

from wireplay.editing.scenes import references
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.outline import Part, Path, SceneOutline, is_within
from wireplay.editing.scenes.properties import Holder, write_value
from wireplay.editing.scenes.renaming import hook_target
from wireplay_graphs.editing.scenes.source import is_string, items_of, quoted, string_of
from wireplay_graphs.text.syntax import Syntax


class GraphSlot(NamedTuple):
    """A Script's `graph`, or a hook, that names a graph."""

    holder: Holder
    name: str


def slots_of(change: Change, key: str, graph: str) -> list[GraphSlot]:
    found = []
    for path, item in change.outline(key).items.items():
        for index, part in enumerate(item.parts):
            names = dict.fromkeys(it.name for _, entry in part.origins for it in entry.entries)
            for name in (each for each in names if each == "graph" or each.startswith("on_")):
                setting = part.setting(name)
                target = hook_target(setting.entry.value) if setting else None
                if setting and target and change.key_of(target[1], setting.source.file) == graph:
                    found.append(GraphSlot(Holder(path, index), name))
    return found


def point_at(change: Change, key: str, slots: list[GraphSlot], prop: str, target: Path) -> bool:
    """Whether the prop refers to the target already, in each of these slots."""
    for slot in slots:
        file, (holder, name), wanted = _where_to_set(change, key, slot, target)
        outline = change.outline(file)
        value = _value_of(outline.part(holder.path, holder.part or 0), name, prop)
        items = items_of(value) if value and value.first.text == "ref" else []
        if len(items) != 1 or not is_string(items[0]):
            return False
        if references.locate(outline, string_of(items[0]), holder.path)[2] != wanted:
            return False
    return True


def set_to(change: Change, key: str, slots: list[GraphSlot], prop: str, target: Path) -> None:
    for file, (holder, name), wanted in dict.fromkeys(
        _where_to_set(change, key, slot, target) for slot in slots
    ):
        outline = change.outline(file)
        root = outline.top.children[0].name if outline.is_prefab else ""
        ref = f"ref({quoted(references.route_to(wanted, holder.path, root))})"
        setting = holder.in_(outline).setting(name)
        if name == "graph" or setting is None:
            write_value(change, file, holder, prop, ref)
            continue
        given = items_of(setting.entry.value) or [setting.entry.value]
        others = [setting.source.written(each) for each in given if each.first.text != prop]
        write_value(change, file, holder, name, f"graph({', '.join(others)}, {prop} = {ref})")


def _where_to_set(
    change: Change, key: str, slot: GraphSlot, target: Path
) -> tuple[str, GraphSlot, Path]:
    """If one copy of a prefab has both objects, the prefab takes the ref, for every copy."""
    outline, path = change.outline(key), slot.holder.path
    part = outline.part(path, slot.holder.part or 0)
    top = _copy_around(outline, path)
    is_inside = top and is_within(target, top) and (target == top or outline[target].is_inherited)
    if not (is_inside and part.is_inherited and not part.has_own(slot.name)):
        return key, slot, target
    prefab = outline[top].prefab
    root = change.outline(prefab).top.children[0].path
    inner = slot._replace(holder=slot.holder._replace(path=root + path[len(top) :]))
    return _where_to_set(change, prefab, inner, root + target[len(top) :])


def _copy_around(outline: SceneOutline, path: Path) -> Path:
    tops = (path[:depth] for depth in range(len(path), 0, -1))
    return next((it for it in tops if outline[it].prefab and not outline[it].is_inherited), ())


def _value_of(part: Part, slot: str, prop: str) -> Syntax | None:
    setting = part.setting(prop if slot == "graph" else slot)
    if setting is None or slot == "graph":
        return setting.entry.value if setting else None
    named = (each for each in items_of(setting.entry.value) if each.kind == "property")
    return next((each.children[2] for each in named if each.first.text == prop), None)
