"""Commands on the tree of objects. Those that make or move one give its new path."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from wireplay.editing.scenes import properties, references
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.outline import Item, Path, is_within, outermost
from wireplay.editing.scenes.spelling import free_name, name_for_file, spell
from wireplay_engine.world.values import Vec2
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.scenes import splicing
from wireplay_graphs.editing.scenes.source import quoted, spelled_name


def create(
    change: Change,
    key: str,
    parent: Path,
    name: str = "Object",
    position: Vec2 | None = None,
    components: Mapping[str, Mapping[str, Any]] | None = None,
    prefab: str = "",
) -> Path:
    """It goes after the last sibling from its prefab or with its components, or else last.

    The name gets a number if it is taken. `position` is relative to the parent.
    """
    _require_name(name)
    parent = home_for(change, key, parent)
    name = free_name(name, taken_names(change, key, parent))
    source = change.source(key)
    lines = [f"position = {spell(position)}"] if position and any(position) else []
    lines += [properties.component_text(source, *each) for each in (components or {}).items()]
    heading = f"object {spelled_name(name)}" + (f" from {quoted(prefab)}" if prefab else "")
    block = change.entry_for(key, parent)
    siblings = change.outline(key)[parent].children
    kin = [it.entry for it in siblings if it.entry and _is_kin(it, prefab, components or {})]
    # Not always last, where git would find a conflict with another branch's new object.
    index = block.entries.index(kin[-1]) + 1 if kin else None
    change.insert(key, block, properties.block_text(source, heading, lines), index)
    change.refuse_new_errors(key)
    return (*parent, name)


def _is_kin(item: Item, prefab: str, components: Collection[str]) -> bool:
    if item.is_inherited or item.prefab != prefab:
        return False
    has_them = set(components) <= {part.type for part in item.parts}
    return bool(prefab or (components and has_them))


def add_instance(
    change: Change, key: str, parent: Path, prefab: str, position: Vec2 | None = None
) -> Path:
    roots = change.outline(prefab).top.children
    used = {it.source.file for root in roots for item in root.tree() for it in item.origins}
    if key in used:
        raise Refusal("a prefab cannot contain itself; spawn it from a graph instead")
    name = roots[0].name if roots else name_for_file(prefab)
    return create(change, key, parent, name, position, prefab=prefab)


def rename(change: Change, key: str, path: Path, name: str) -> Path:
    item = own(change, key, path, "rename it there")
    if name == item.name:
        return path
    _require_name(name)
    new = (*path[:-1], name)
    plans = _moves_by_file(change, key, {path: new})
    references.update_finds(change, key, path, new)
    outlines = {file: change.outline(file) for file in plans}
    for file, moves in plans.items():
        outline = outlines[file]
        splices = references.after_moves(outline, moves)
        for entry in filter(None, (outline[old].entry for old in moves)):
            splices.append(outline.source.instead_of(entry.tree.children[1], spelled_name(name)))
        change.write(file, outline.source.spliced(splices))
    return new


def move(
    change: Change, key: str, paths: Sequence[Path], parent: Path, before: Path | None = None
) -> list[Path]:
    """Puts them under `parent`, before a sibling or last. Each keeps its place in the world."""
    paths, outline = outermost(paths), change.outline(key)
    for path in paths:
        own(change, key, path, "move it there")
        if is_within(parent, path):
            raise Refusal("an object cannot go inside itself")
    if outline.is_prefab and not parent:
        raise Refusal("a prefab holds one object, and everything else goes inside it")
    if before is not None and before[:-1] != parent:
        raise Refusal("that object has another parent")
    if before is not None and outline[before].is_inherited:
        raise Refusal("a prefab's own children come first")
    moves = {path: (*parent, outline[path].name) for path in paths if path[:-1] != parent}
    above = outline.world(parent)
    if moves and not all(above.scale):
        raise Refusal(f"`{outline[parent].name}` has a scale of zero")
    overrides = _follow_moves(change, key, moves)
    arrived = _relocate(change, key, paths, parent, before)
    for file, moved, text in reversed(overrides):
        change.insert(file, change.entry_for(file, moved[:-1]), text)
    pairs = ((old, new) for old, new in zip(paths, arrived, strict=True) if old in moves)
    placements = {new: outline.world(old).relative_to(above) for old, new in pairs}
    properties.place_all(change, key, placements)
    return arrived


def _follow_moves(change: Change, key: str, moves: dict[Path, Path]) -> list[tuple[str, Path, str]]:
    """Mends refs and finds, and takes the objects' overrides out of other files.

    Gives each override's file, new path and text, to put back once the prefab has its new shape.
    """
    plans = _moves_by_file(change, key, moves)
    for old, new in moves.items():
        references.update_finds(change, key, old, new)
    outlines = {file: change.outline(file) for file in plans}
    for file, outline in outlines.items():
        change.write(file, outline.source.spliced(references.after_moves(outline, plans[file])))
    overrides = []
    for file, plan in plans.items():
        for old in sorted(plan, key=len, reverse=True) if file != key else ():
            if entry := change.outline(file)[old].entry:
                text = splicing.snippet(change.source(file), entry)
                overrides.append((file, references.mover(plan)(old), text))
                _take_out(change, file, [old])
    return overrides


def delete(change: Change, key: str, paths: Sequence[Path]) -> None:
    """Refs to what is deleted stay, as errors. Overrides of it in other files go with it."""
    for path in paths:
        own(change, key, path, "untick it instead")
    if change.outline(key).is_prefab and any(len(path) == 1 for path in paths):
        raise Refusal("a prefab needs its object; delete the file instead")
    overrides: dict[str, list[Path]] = {}
    for path in paths:
        for file, roots in change.instances(key, path[-1]).items():
            overrides.setdefault(file, []).extend(root + path[1:] for root in roots)
    for file, gone in (*overrides.items(), (key, paths)):
        _take_out(change, file, gone)


def revert(change: Change, key: str, path: Path) -> None:
    """Takes out all that an instance adds to its prefab or overrides, but for its position."""
    item = change.outline(key)[path]
    if not item.has_base:
        raise Refusal(f"`{item.name}` does not come from a prefab")
    route = item.entry.route if item.entry else ()
    for index, entry in reversed(list(enumerate(item.entry.entries if item.entry else ()))):
        if item.is_inherited or (entry.kind, entry.name) != ("property", "position"):
            change.remove(key, change.source(key).at((*route, index)), keep_comments=True)
    change.prune(key, path)


def own(change: Change, key: str, path: Path, advice: str) -> Item:
    """The object, if this file defines it."""
    if not path:
        raise Refusal("choose an object first")
    item = change.outline(key)[path]
    if item.is_inherited:
        raise Refusal(f"`{item.name}` comes from {item.origins[0].source.file}; {advice}")
    return item


def home_for(change: Change, key: str, parent: Path) -> Path:
    """In a prefab, what is put at the top goes into its object."""
    outline = change.outline(key)
    is_full = outline.is_prefab and outline.top.children
    return outline.top.children[0].path if is_full and not parent else parent


def taken_names(change: Change, key: str, parent: Path) -> set[str]:
    """A new child of a prefab must not be taken for one that an instance has added."""
    names = {child.name for child in change.outline(key)[parent].children}
    for file, roots in change.instances(key).items() if parent else ():
        items = (change.outline(file).items.get(root + parent[1:]) for root in roots)
        names |= {child.name for item in items if item for child in item.children}
    return names


def _require_name(name: str) -> None:
    if name != name.strip() or name in ("", ".", ".."):
        raise Refusal("a name cannot be empty, be only dots, or begin or end with a space")
    if any(letter in "/\\:" or not letter.isprintable() for letter in name):
        raise Refusal("a name cannot hold / \\ : or a line break, which paths use")


def _moves_by_file(
    change: Change, key: str, moves: dict[Path, Path]
) -> dict[str, dict[Path, Path]]:
    """The same moves in every instance of a prefab. A clash of names is refused."""
    plans = {key: moves}
    for old, new in moves.items():
        for file, roots in change.instances(key, old[-1]).items() if len(old) > 1 else ():
            items = change.outline(file).items
            copies = {it + old[1:]: it + new[1:] for it in roots if it + old[1:] in items}
            plans.setdefault(file, {}).update(copies)
    for file, plan in plans.items():
        taken = set(change.outline(file).items)
        for path in plan.values():
            if path in taken:
                where = f"`{path[-2]}`" if len(path) > 1 else "the scene"
                where += f" in {file}" if file != key else ""
                raise Refusal(f"{where} has a `{path[-1]}` already")
            taken.add(path)
    return plans


def _take_out(change: Change, key: str, paths: Sequence[Path]) -> None:
    outline = change.outline(key)
    items = filter(None, map(outline.items.get, outermost(paths)))
    entries = {item.path: item.entry for item in items if item.entry}
    change.write(key, splicing.remove_all(outline.source, list(entries.values())))
    for parent in dict.fromkeys(path[:-1] for path in entries):
        change.prune(key, parent)


def _relocate(
    change: Change, key: str, paths: list[Path], parent: Path, before: Path | None
) -> list[Path]:
    """By the routes of entries, as paths shift when one of two namesakes leaves."""
    route = change.entry_for(key, parent).route
    outline = change.outline(key)
    source, entries = outline.source, [change.entry_for(key, path) for path in paths]
    block, follower = source.at(route), outline[before].entry if before else None
    index = block.entries.index(follower) if follower else len(block.entries)
    gone = set(entries)
    *home, first = (  # the route to that place, once the entries have left
        sum(it not in gone for it in source.at(route[:depth]).entries[:step])
        for depth, step in enumerate((*route, index))
    )
    if block.entries[first : first + len(entries)] == entries:
        return paths
    texts = [splicing.snippet(source, entry) for entry in entries]
    gap = "\n" * (not parent and any("\n" in text for text in texts))
    change.write(key, splicing.remove_all(source, entries))
    change.insert(key, change.source(key).at(tuple(home)), f"\n{gap}".join(texts), first)
    outline = change.outline(key)
    by_entry = {item.entry: path for path, item in outline.items.items()}
    arrived = [by_entry[it] for it in outline.source.at(tuple(home)).entries[first:][: len(paths)]]
    for left in dict.fromkeys(path[:-1] for path in paths):
        change.prune(key, left)
    return arrived
