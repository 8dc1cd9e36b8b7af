"""Keeping `ref(...)` and `find(...)` pointed at an object whose path changes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.outline import Item, Path, SceneOutline, is_within, names_of
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.scenes.source import (
    Entry,
    Splice,
    Tokens,
    is_string,
    items_of,
    quoted,
    string_of,
    walk,
)
from wireplay_graphs.text.strings import literal_of, unescape
from wireplay_graphs.text.syntax import Syntax


class Reference(NamedTuple):
    """One `ref(...)`. `target` is None if it leads out of the file."""

    call: Syntax
    setting: Entry
    holder: Path
    part: int
    route: str
    component: str  # with its colon
    target: Path | None

    @property
    def is_relative(self) -> bool:
        return self.route.split("/")[0] in (".", "..")

    def pointed(self, outline: SceneOutline, route: str, component: str | None = None) -> Splice:
        written = route + (self.component if component is None else component)
        return outline.source.instead_of(items_of(self.call)[0], quoted(written))


def references(outline: SceneOutline, under: Item) -> Iterator[Reference]:
    """Those that the outline's own file has, in an object and below it."""
    for item in under.tree():
        for index, part in enumerate(item.parts):
            for setting in part.entry.entries if part.entry else ():
                for call in walk(setting.value):
                    items = items_of(call) if call.first.text == "ref" else []
                    if len(items) == 1 and is_string(items[0]):
                        found = locate(outline, string_of(items[0]), item.path)
                        yield Reference(call, setting, item.path, index, *found)


def locate(outline: SceneOutline, written: str, holder: Path) -> tuple[str, str, Path | None]:
    """A ref's route, its component and the path that it leads to."""
    route, component = written.replace("\\", "/"), ""
    root = outline.top.children[0].name if outline.is_prefab else ""
    if ":" in route and follow(route, holder, root) not in outline.items:
        route, colon, name = route.rpartition(":")
        route, component = route or ".", colon + name
    return route, component, follow(route, holder, root)


def follow(route: str, holder: Path, root: str) -> Path | None:
    """`root` is the name of a prefab's object, which a route may leave out."""
    names = [name for name in route.split("/") if name] or ["."]
    path = holder if names[0] in (".", "..") else (root,) if root and names[0] != root else ()
    for name in names:
        if name == ".." and len(path) <= bool(root):
            return None
        path = path[:-1] if name == ".." else path if name == "." else (*path, name)
    return path


def route_to(target: Path, holder: Path, root: str = "", *, relative: bool = False) -> str:
    if not relative and target != holder:
        is_short = root and len(target) > 1 and target[1] != root
        return "/".join(names_of(target[1:] if is_short else target))
    shared = 0
    while shared < min(len(target), len(holder)) and target[shared] == holder[shared]:
        shared += 1
    ups = [".."] * (len(holder) - shared)
    return "/".join([*(ups or ["."]), *names_of(target[shared:])])


def mover(moves: Mapping[Path, Path]) -> Callable[[Path], Path]:
    """One move may lie inside another: an instance may hold a second of the same prefab."""

    def moved(path: Path) -> Path:
        result = path
        for depth in range(len(path), 0, -1):
            if path[:depth] in moves:
                result = moves[path[:depth]] + result[depth:]
        return result

    return moved


def respelled(
    outline: SceneOutline, reference: Reference, target: Path, holder: Path, root: str
) -> list[Splice]:
    """What makes a ref lead from `holder` to `target`, in its own style."""
    if follow(reference.route, holder, root) == target:
        return []
    route = route_to(target, holder, root, relative=reference.is_relative)
    return [reference.pointed(outline, route)]


def after_moves(outline: SceneOutline, moves: Mapping[Path, Path]) -> list[Splice]:
    moved = mover(moves)
    root = moved(outline.top.children[0].path)[0] if outline.is_prefab else ""
    return [
        splice
        for it in references(outline, outline.top)
        if it.target in outline.items and it.target
        for splice in respelled(outline, it, moved(it.target), moved(it.holder), root)
    ]


def update_finds(change: Change, key: str, old: Path, new: Path) -> None:
    """Call it before the object moves. Calls that may mean another object are left, with a note."""
    old, new = names_of(old), names_of(new)
    name, left = old[-1], []
    graphs = [(file, text) for file, text in change.readable((".graph",)) if "find" in text]
    graphs = [(file, text) for file, text in graphs if name in text]
    is_clear = bool(graphs) and _is_unambiguous(change, key, name, new[-1])
    for file, text in graphs:
        try:
            graph = Tokens(text, file, "graph")
        except Refusal:
            left.append(file)
            continue
        splices = []
        for argument, has_receiver in _find_calls(graph.tree):
            steps = tuple(unescape(argument.text[1:-1]).split("/"))
            if name not in steps:
                continue
            wanted = _found_by(steps, old, new, has_receiver) if is_clear else None
            if wanted is None and (new[-1] != name or steps.index(name) or has_receiver):
                left.append(f"{file}:{argument.place.line}")
            elif wanted and wanted != steps:
                splices.append(graph.instead_of(argument, literal_of("/".join(wanted)).spelling))
        change.write(file, graph.spliced(splices))
    if left:
        change.notes.append(f"`find` may still mean the old `{name}` in {', '.join(left)}")


def _found_by(steps: Path, old: Path, new: Path, has_receiver: bool) -> Path | None:
    at = steps.index(old[-1])
    if old[:-1] == new[:-1] or not (at or has_receiver):
        return (*steps[:at], new[-1], *steps[at + 1 :])
    above = len(old) - at - 1  # how deep the search starts
    if above < 0 or old[above:] != steps[: at + 1]:
        return None
    if has_receiver:
        return (*new[above:], *steps[at + 1 :]) if above and is_within(new, old[:above]) else None
    return (*new, *steps[at + 1 :])


def _is_unambiguous(change: Change, key: str, old: str, new: str) -> bool:
    """Whether no other object has the old name, and none that it can meet has the new one."""
    count = 0
    for outline in change.outlines(old):
        can_meet = outline.is_prefab or outline.source.file == key or key.endswith(".prefab")
        for item in outline.items.values():
            count += item.name == old and not item.is_inherited
            if item.name == new != old and can_meet:
                return False
    return count == 1


def _find_calls(tree: Syntax) -> Iterator[tuple[Syntax, bool]]:
    has_own = any(it.kind == "func" and it.children[1].text == "find" for it in tree.children)
    for call in walk(tree):
        if call.kind == "call" and call.children[-2].text == "find":
            arguments, has_receiver = call.children[-1].children[1:-1], len(call.children) > 2
            if len(arguments) == 1 and (has_receiver or not has_own):
                given = arguments[0]
                given = given.children[2] if given.kind == "labelled" else given
                if given.kind == "STRING":
                    yield given, has_receiver
