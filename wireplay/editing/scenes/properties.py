"""Commands on components and on properties."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from wireplay.editing.scenes import references
from wireplay.editing.scenes.batches import edit_each
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.outline import Owner, Part, Path, Placement, SceneOutline
from wireplay.editing.scenes.spelling import free_name, name_for_file, spell
from wireplay.project.components import root_name
from wireplay.project.project import Project
from wireplay_engine.ui.widget import Widget
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.scenes import splicing
from wireplay_graphs.editing.scenes.source import Entry, Source, quoted, spelled_name
from wireplay_graphs.model import Kind
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.syntax import is_plain_name
from wireplay_graphs.types import Type
from wireplay_nodes.running.references import ComponentType

_PLACEMENT_DECIMALS = 4


class Holder(NamedTuple):
    """An object's component of that index, the object itself, or with no path the scene."""

    path: Path = ()
    part: int | None = None

    def in_(self, outline: SceneOutline) -> Owner:
        if self.part is not None:
            return outline.part(self.path, self.part)
        return outline[self.path] if self.path else outline.settings


def set_value(
    change: Change, key: str, holder: Holder, name: str, value: Any, kind: Type | None = None
) -> None:
    """Sets a property, a scene setting, a graph's prop or a hook. On an instance, overrides it."""
    write_value(change, key, holder, name, spell(value, kind))
    change.refuse_new_errors(key)


def write_value(change: Change, key: str, holder: Holder, name: str, written: str) -> None:
    if not is_plain_name(name):
        raise Refusal(f"`{name}` cannot be the name of a property")
    block = _block_for(change, key, holder)
    if setting := block.setting(name):
        change.write(key, splicing.patch_value(change.source(key), setting.value, written))
        return
    splicing.require_value(written)
    leading = (it for it, entry in enumerate(block.entries) if entry.kind != "property")
    index = 0 if name in ("graph", "position") else next(leading, len(block.entries))
    change.insert(key, block, f"{name} = {written}", index)


def reset_value(change: Change, key: str, holder: Holder, name: str) -> None:
    """Back to the prefab's value, or else to the default."""
    block = holder.in_(change.outline(key)).entry
    if block and (setting := block.setting(name)):
        change.remove(key, setting, keep_comments=True)
        change.prune(key, holder.path)
        settings = change.outline(key).settings.entry
        is_empty = not holder.path and settings and not settings.entries
        if is_empty and settings and not splicing.has_comments(change.source(key), settings):
            change.remove(key, settings)


def place(change: Change, key: str, path: Path, placement: Placement) -> None:
    """Writes the parts of an object's transform that differ."""
    before = change.outline(key)[path].placement
    for name, old, new in zip(Placement._fields, before, placement, strict=True):
        if _tidy(old) != _tidy(new):
            write_value(change, key, Holder(path), name, spell(_tidy(new)))


def place_all(change: Change, key: str, placements: Mapping[Path, Placement]) -> None:
    edit_each(change, key, {path: partial(place, placement=it) for path, it in placements.items()})


def on_each(
    change: Change, key: str, holders: Sequence[Holder], command: Callable[..., None], *values: Any
) -> None:
    """Runs `set_value` or `reset_value` on several holders, each of another object."""

    def edit(part: int | None, change: Change, key: str, path: Path) -> None:
        command(change, key, Holder(path, part), *values)

    edit_each(change, key, {it.path: partial(edit, it.part) for it in holders})


def apply_to_prefab(change: Change, key: str, holder: Holder, name: str) -> None:
    """Moves an override into the prefab, so that every copy has it."""
    outline = change.outline(key)
    owner = holder.in_(outline)
    setting = owner.setting(name)
    if not (setting and owner.has_own(name) and owner.has_base):
        raise Refusal(f"`{name}` does not override a prefab")
    if any(it.setting is setting.entry for it in references.references(outline, outline.top)):
        raise Refusal("a prefab cannot point at an object of another file")
    file, base = owner.origins[-2].source.file, owner.origins[-2].entry
    write_value(change, file, _holder_of(change.outline(file), base), name, setting.written)
    reset_value(change, key, holder, name)


def set_graph(change: Change, key: str, holder: Holder, graph: str) -> None:
    """Gives a Script another graph, or none. Props that the new one lacks are taken out."""
    part = holder.in_(change.outline(key))
    assert isinstance(part, Part)
    had, has = props_of(change, key, part.graph), props_of(change, key, graph)
    for name in had:
        if has.get(name) != had[name]:
            reset_value(change, key, holder, name)
    if graph or part.has_base:
        write_value(change, key, holder, "graph", spell(graph or None))
    else:
        reset_value(change, key, holder, "graph")
    change.refuse_new_errors(key)


def props_of(change: Change, key: str, graph: str) -> dict[str, Type]:
    """Also of a graph with errors, as far as they are known."""
    try:
        unit = change.project.library.workspace.check(change.key_of(graph, key)) if graph else None
    except GraphError:
        return {}
    return {it.name: it.type for it in (unit.variables if unit else ()) if it.kind is Kind.PROP}


def create_graph(change: Change, key: str, holder: Holder, hook: str, graph: str) -> None:
    """Makes a graph file with a hook's root, and binds it. The hook "graph" is a Script's own."""
    is_effect = getattr(holder.in_(change.outline(key)), "type", "") == "Effect"
    name = root_name(hook) if hook != "graph" else "pixel" if is_effect else "update"
    if (root := change.project.registry.roots.get(name)) is None:
        raise Refusal(f"graphs have no `on {name}`")
    values = ", ".join(each.name for each in root.parameters)
    change.new_file(graph, ".graph", f"on {name}{f'({values})' if values else ''} {{\n}}\n")
    if hook == "graph":
        set_graph(change, key, holder, "")
    write_value(change, key, holder, hook, quoted(graph))


def add_graph(change: Change, key: str, path: Path, graph: str) -> int:
    """Adds a Script for it, or an Effect if it has `on pixel`."""
    try:
        roots = change.project.unit(change.key_of(graph, key)).roots
    except GraphError:
        roots = []
    kind = "Effect" if any(root.is_per_pixel for root in roots) else "Script"
    return add_component(change, key, path, kind, {"graph": graph})


def add_component(
    change: Change, key: str, path: Path, kind: str, values: Mapping[str, Any] | None = None
) -> int:
    """Gives its index. A second one of a type is named, so that overrides can tell them apart."""
    if not (path and is_plain_name(kind)):
        raise Refusal(f"there is no component `{kind}`" if path else "choose an object first")
    parts = change.outline(key)[path].parts
    twins = [index for index, part in enumerate(parts) if part.type == kind]
    is_prefab, name = change.outline(key).is_prefab, ""
    for index in twins if is_prefab else ():
        _ensure_name(change, key, path, index)
    if twins and (is_prefab or any(parts[index].is_inherited for index in twins)):
        name = _name_for(change.outline(key), path, kind, (values or {}).get("graph", ""))
    block = change.entry_for(key, path)
    later = [index + 1 for index, entry in enumerate(block.entries) if entry.kind != "object"]
    text = component_text(change.source(key), kind, values or {}, name)
    change.insert(key, block, text, max(later, default=0))
    if is_widget(change.project, kind) and not parts and not change.outline(key)[path].children:
        # A place in the world would add to its anchor, and push it off the screen.
        reset_value(change, key, Holder(path), "position")
    change.refuse_new_errors(key)
    return len(parts)


def is_widget(project: Project, kind: str) -> bool:
    """A game's own component may have the name of one."""
    with suppress(GraphError):
        found = project.registry.types.get(kind)
        return isinstance(found, ComponentType) and issubclass(found.python, Widget)
    return False


def component_text(source: Source, kind: str, values: Mapping[str, Any], name: str = "") -> str:
    heading = f"{kind} {spelled_name(name)}" if name else kind
    lines = [f"{field} = {spell(value)}" for field, value in values.items()]
    return block_text(source, heading, lines)


def block_text(source: Source, heading: str, lines: list[str]) -> str:
    """An entry to a line, which keeps later diffs small."""
    body = "".join(splicing.indented(source, line) + "\n" for line in lines)
    return f"{heading} {{\n{body}}}"


def remove_component(change: Change, key: str, path: Path, index: int) -> None:
    """Overrides of it in other files go too: left behind, each would add a new component."""
    _own_part(change, key, path, index, "untick it instead")
    for file, holder in list(_copies(change, key, path, index))[::-1]:
        if entry := holder.in_(change.outline(file)).entry:
            change.remove(file, entry)
            change.prune(file, holder.path)


def move_component(change: Change, key: str, path: Path, index: int, to: int) -> None:
    entry = _own_part(change, key, path, index, "move it there")
    other = _own_part(change, key, path, to, "its components come first")
    assert entry.parent is not None
    route, text = entry.parent.route, splicing.snippet(change.source(key), entry)
    position = entry.parent.entries.index(other)
    if index != to:
        change.remove(key, entry)
        change.insert(key, change.source(key).at(route), text, position)


def rename_component(change: Change, key: str, path: Path, index: int, name: str) -> None:
    """With its overrides and the refs that name it."""
    _own_part(change, key, path, index, "rename it there")
    old = change.outline(key).part(path, index).name
    if name == old:
        return
    if not name.strip() or any(it in name for it in "/\\:\n"):
        raise Refusal("a component's name cannot be empty, or hold / \\ or :")
    copies = list(_copies(change, key, path, index))
    planned = {file: change.outline(file) for file, _ in copies}
    for file, outline in planned.items():
        source, splices = outline.source, []
        holders = [holder for each, holder in copies if each == file]
        for holder in holders:
            if any(it.name == name for it in outline[holder.path].parts):
                raise Refusal(f"`{holder.path[-1]}` in {file} has a component `{name}` already")
            if entry := holder.in_(outline).entry:
                start = source.span(entry.tree.children[0])[1]
                splices.append((start, entry.opener or start, f" {spelled_name(name)} "))
        for it in references.references(outline, outline.top):
            if it.component == f":{old}" and any(it.target == each.path for each in holders):
                splices.append(it.pointed(outline, it.route, f":{name}"))
        change.write(file, source.spliced(splices))


def _copies(change: Change, key: str, path: Path, index: int) -> Iterator[tuple[str, Holder]]:
    """A component, and then the same one in each instance of its prefab."""
    part = change.outline(key).part(path, index)
    yield key, Holder(path, index)
    for file, roots in change.instances(key, part.type).items():
        items = (change.outline(file).items.get(root + path[1:]) for root in roots)
        for item in filter(None, items):
            for number, each in enumerate(item.parts):
                source, entry = each.origins[0]
                if (source.file, entry.start) == (key, part.origins[0].entry.start):
                    yield file, Holder(item.path, number)


def _own_part(change: Change, key: str, path: Path, index: int, advice: str) -> Entry:
    part = change.outline(key).part(path, index)
    if part.is_inherited or part.entry is None:
        raise Refusal(f"this {part.type} comes from {part.origins[0].source.file}; {advice}")
    return part.entry


def _holder_of(outline: SceneOutline, entry: Entry) -> Holder:
    for path, item in outline.items.items():
        for index, owner in [(None, item), *enumerate(item.parts)]:
            if owner.entry and owner.entry.start == entry.start:
                return Holder(path, index)
    raise Refusal("that is no longer in its prefab")


def _name_for(outline: SceneOutline, path: Path, kind: str, graph: str) -> str:
    taken = [kind, *(part.name for part in outline[path].parts)]
    return free_name(name_for_file(graph) if graph else kind, taken)


def _ensure_name(change: Change, key: str, path: Path, index: int) -> None:
    part = change.outline(key).part(path, index)
    if not part.name:
        file = part.origins[0].source.file
        home = _holder_of(change.outline(file), part.origins[0].entry)
        name = _name_for(change.outline(key), path, part.type, part.graph)
        rename_component(change, file, home.path, home.part or 0, name)


def _block_for(change: Change, key: str, holder: Holder) -> Entry:
    outline = change.outline(key)
    owner = holder.in_(outline)
    if owner.entry is not None:
        return owner.entry
    if not holder.path:
        if outline.is_prefab:
            raise Refusal("a prefab has no scene settings")
        change.insert(key, outline.source.top, "scene {\n}", 0)
    elif isinstance(owner, Part) and holder.part is not None:
        parts = outline[holder.path].parts
        if sum(it.type == owner.type and it.is_inherited for it in parts) > 1:
            _ensure_name(change, key, holder.path, holder.part)
        name = change.outline(key).part(holder.path, holder.part).name
        heading = f"{owner.type} {spelled_name(name)}" if name else owner.type
        block = change.entry_for(key, holder.path)
        change.insert(key, block, f"{heading} {{ }}", is_override=True)
        if holder.in_(change.outline(key)).entry is None:
            raise Refusal(f"the prefab has several of `{heading}`; rename one there")
    else:
        return change.entry_for(key, holder.path)
    return _block_for(change, key, holder)


def _tidy(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_tidy, value))
    return round(value, _PLACEMENT_DECIMALS) + 0.0
