"""Copies of objects: as text, in the same file, and as a prefab.

In copied text, a ref that starts with `/` points outside what was copied.
"""

from __future__ import annotations

from collections.abc import Sequence

from wireplay.editing.scenes import objects, properties, references
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.outline import Path, SceneOutline, is_within, outermost
from wireplay.editing.scenes.properties import Holder
from wireplay.editing.scenes.spelling import free_name
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.scenes import splicing
from wireplay_graphs.editing.scenes.source import Splice, quoted, source_of, spelled_name
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.files import normalise


def copy(change: Change, key: str, paths: Sequence[Path]) -> str:
    outline = change.outline(key)
    moves: dict[Path, Path] = {}
    for path in outermost(paths):
        name = objects.own(change, key, path, "copy it there").name
        moves[path] = (free_name(name, [it[0] for it in moves.values()]),)
    moved, pieces = references.mover(moves), []
    for path, (name,) in moves.items():
        item, splices = outline[path], _renamed(outline, path, name)
        for it in references.references(outline, item):
            if not it.target or it.target not in outline.items:
                continue
            if any(is_within(it.target, top) for top in moves):
                splices += references.respelled(outline, it, moved(it.target), moved(it.holder), "")
            else:
                route = references.route_to(it.target, ())
                route = f"/{route}" if (it.target[0],) in moves.values() else route
                splices += [it.pointed(outline, route)] if route != it.route else []
        assert item.entry is not None
        pieces.append(splicing.snippet(outline.source, item.entry, splices) + "\n")
    return "".join(pieces)


def paste(
    change: Change, key: str, parent: Path, text: str, after: Path | None = None
) -> list[Path]:
    """A ref to an object that is neither in the text nor in the file becomes `none`."""
    try:
        clip = SceneOutline(source_of(normalise(text), "the pasted text"), change.prefabs_for(key))
    except GraphError as error:
        raise Refusal(error.problems[0].message) from None
    if not clip.top.children:
        raise Refusal("the pasted text has no `object`")
    parent = objects.home_for(change, key, parent)
    taken, moves = objects.taken_names(change, key, parent), {}
    for item in clip.top.children:
        taken.add(name := free_name(item.name, taken))
        moves[item.path] = (*parent, name)
    outline, moved = change.outline(key), references.mover(moves)
    root = next(iter(moves.values()))[0] if outline.is_prefab else ""
    pieces = []
    for item in clip.top.children:
        splices = _renamed(clip, item.path, moves[item.path][-1])
        for it in references.references(clip, item):
            holder = moved(it.holder)
            if it.target and it.target in clip.items and not it.route.startswith("/"):
                splices += references.respelled(clip, it, moved(it.target), holder, root)
            elif references.follow(it.route, holder, root) not in outline.items:
                splices.append(clip.source.instead_of(it.call, "none"))
                change.notes.append(
                    f"there is no `{it.route}` here, so `{it.setting.name}` is none"
                )
            elif it.route.startswith("/"):
                splices.append(it.pointed(clip, it.route.lstrip("/")))
        assert item.entry is not None
        pieces.append(splicing.snippet(clip.source, item.entry, splices))
    block = change.entry_for(key, parent)
    leader = change.outline(key)[after].entry if after and after[:-1] == parent else None
    index = block.entries.index(leader) + 1 if leader else None
    change.insert(key, block, "\n".join(pieces), index)
    if after is None:
        change.refuse_new_errors(key)
    return list(moves.values())


def duplicate(change: Change, key: str, paths: Sequence[Path]) -> list[Path]:
    """Siblings are copied together, so that the copies point at each other."""
    if change.outline(key).is_prefab and any(len(path) == 1 for path in paths):
        raise Refusal("a prefab holds one object; duplicate the file instead")
    chosen = set(outermost(paths))
    families: dict[Path, list[Path]] = {}
    for path in change.outline(key).items:
        if path in chosen:
            families.setdefault(path[:-1], []).append(path)
    return [
        made
        for parent, family in families.items()
        for made in paste(change, key, parent, copy(change, key, family), after=family[-1])
    ]


def make_prefab(change: Change, key: str, path: Path, prefab: str) -> None:
    """The object becomes an instance. Its position, and refs to outside it, stay as overrides."""
    item, outline = objects.own(change, key, path, "do it there"), change.outline(key)
    source, entry, moved = outline.source, item.entry, references.mover({path: (item.name,)})
    assert entry is not None
    kept: dict[tuple[Holder, str], str] = {}
    if position := entry.setting("position"):
        kept[Holder(path), "position"] = source.written(position.value)
    splices: list[Splice] = []
    for it in references.references(outline, item):
        if it.target and is_within(it.target, path):
            target, start = moved(it.target), moved(it.holder)
            splices += references.respelled(outline, it, target, start, item.name)
        else:
            kept[Holder(it.holder, it.part), it.setting.name] = source.written(it.setting.value)
    change.new_file(prefab, ".prefab", splicing.snippet(source, entry, splices) + "\n")
    for holder, name in kept:
        properties.reset_value(change, prefab, holder._replace(path=moved(holder.path)), name)
    heading = f"object {spelled_name(item.name)} from {quoted(prefab)} {{ }}"
    change.write(key, source.spliced([(entry.start, entry.end, heading)]))
    for (holder, name), written in kept.items():
        properties.write_value(change, key, holder, name, written)


def _renamed(outline: SceneOutline, path: Path, name: str) -> list[Splice]:
    entry = outline[path].entry
    if entry is None or entry.name == name:
        return []
    return [outline.source.instead_of(entry.tree.children[1], spelled_name(name))]
