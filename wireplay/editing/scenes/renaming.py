"""Renames that reach across a project. Each gives the new text of every file that changes."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import partial
from unicodedata import normalize

from wireplay.editing.scenes.change import SCENE_SUFFIXES, Change
from wireplay.editing.scenes.outline import Part, SceneOutline
from wireplay.editing.scenes.properties import props_of
from wireplay.project.config import CONFIG_FILE
from wireplay.project.project import Project
from wireplay_engine.files.letter_case import folded
from wireplay_graphs import types
from wireplay_graphs.checking.declarations import declared_name
from wireplay_graphs.checking.unit import UserRecord
from wireplay_graphs.editing import renaming
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.scenes.source import Entry, Splice, Tokens, is_string, items_of, walk
from wireplay_graphs.model import Kind
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.strings import escape
from wireplay_graphs.text.syntax import Syntax
from wireplay_graphs.types import Type

_TOML_STRING = re.compile(r"""(["'])([^"'\n]*)\1|#.*""")
_SEEN_BY_SCENES = (Kind.PROP, Kind.FUNC, Kind.ENUM, Kind.RECORD)


def rename_declaration(
    project: Project, graph: EditableGraph, node_id: int, new: str, part: str = ""
) -> dict[str, str]:
    """As `wireplay_graphs.editing.renaming.rename`, in every graph, scene and prefab."""
    graph.require(node_id)
    change, node = Change(project), graph.model[node_id]
    old = part or declared_name(node)
    if node.kind in _SEEN_BY_SCENES and old != new:
        uses = _Uses(change, graph, node_id, old, new, bool(part))
        for outline in [change.outline(it) for it in _mentioning(change, SCENE_SUFFIXES, old)]:
            change.write(outline.source.file, outline.source.spliced(uses.splices(outline)))

    def prefab_graphs(path: str, user: str) -> list[str]:
        key = change.key_of(path, user)
        try:
            roots = change.outline(key).top.children[:1]
        except Refusal:
            return []
        named = (path for root in roots for it in root.parts for path in _graphs_of(it))
        return [change.key_of(path, key) for path in named]

    others = _mentioning(change, (".graph",), old, new)
    renamed = renaming.rename(
        graph, node_id, new, part=part, others=others, prefab_graphs=prefab_graphs
    )
    return change.texts | renamed.texts


def _mentioning(change: Change, suffixes: tuple[str, ...], *names: str) -> dict[str, str]:
    """A rename can change the text or the meaning of no other file."""
    texts = ((key, text, normalize("NFC", text)) for key, text in change.readable(suffixes))
    return {key: text for key, text, composed in texts if any(it in composed for it in names)}


def rename_paths(
    project: Project, old: str, new: str, change: Change | None = None
) -> dict[str, str]:
    """For a file or a folder that is about to move. The keys are those from before the move.

    Several moves add up if they share a `change`.
    """
    change, name = change or Change(project), posixpath.basename(old)

    def moved(path: str, user: str) -> str | None:
        if folded(name) not in folded(path):
            return None
        key = change.key_of(path.replace("\\\\", "/"), user)
        is_named = key == old or key.startswith(f"{old}/")
        return new + key[len(old) :] if is_named and "." in posixpath.basename(key) else None

    for key, text in change.readable((".graph", *SCENE_SUFFIXES)):
        if folded(name) in folded(text):
            change.write(key, with_paths(text, key, partial(moved, user=key)))

    def in_config(found: re.Match[str]) -> str:
        wanted = moved(found[2] or "", CONFIG_FILE)
        return found[0] if wanted is None else f'"{escape(wanted, braces=False)}"'

    if project.files.is_project:
        text = _TOML_STRING.sub(in_config, change.text(CONFIG_FILE))
        if not re.search(r"^\s*start_scene\s*=", text, re.MULTILINE) and old == "main.scene":
            text = f'start_scene = "{escape(new, braces=False)}"\n{text}'
        change.write(CONFIG_FILE, text)
    return change.texts


def with_paths(text: str, key: str, moved: Callable[[str], str | None]) -> str:
    """A graph, a scene or a prefab, with each string for which `moved` gives a path replaced."""
    is_graph = key.lower().endswith(".graph")
    tokens, splices = Tokens(text, key, "graph" if is_graph else "document"), []
    for owner in walk(tokens.tree):
        is_name = owner.kind in ("object", "component")
        for token in () if is_name else owner.children:
            if token.kind != "STRING":
                continue
            path, func = _split_target(token.text[1:-1])
            if (wanted := moved(path)) is None:
                continue
            written = f'"{escape(wanted, braces=is_graph)}{f":{func}" if func else ""}"'
            file = posixpath.basename(path.replace("\\", "/"))
            stem = file.removesuffix(".graph")
            is_bare_use = owner.kind == "use" and len(owner.children) == 2
            if is_bare_use and stem.isidentifier() and file.endswith(".graph"):
                is_same = posixpath.basename(wanted) == file
                written += "" if is_same else f" as {stem}"  # the graph knows it by that
            splices.append(tokens.instead_of(token, written))
    return tokens.spliced(splices)


def hook_target(value: Syntax) -> tuple[Syntax, str, str] | None:
    """The string in a hook's value, and the path and the func that it names."""
    items = items_of(value) if value.first.text == "graph" else []
    first = items[0] if items else value
    return (first, *_split_target(first.first.text[1:-1])) if is_string(first) else None


def _split_target(target: str) -> tuple[str, str]:
    path, _, func = target.rpartition(":")
    return (path, func) if path.lower().endswith(".graph") else (target, "")


def _graphs_of(part: Part) -> Iterator[str]:
    names = {it.name for _, entry in part.origins for it in entry.entries}
    for name in sorted(names):
        setting = part.setting(name)
        is_slot = name == "graph" or name.startswith("on_")
        if setting and is_slot and (target := hook_target(setting.entry.value)):
            yield target[1]


class _Uses:
    """What scenes write of a graph: its props, funcs and their inputs, enums and records."""

    def __init__(
        self, change: Change, graph: EditableGraph, node_id: int, old: str, new: str, is_part: bool
    ) -> None:
        self._change, self._key, self._old, self._new = change, graph.key, old, new
        self._is_part = is_part
        self._kind, self._owner = graph.model[node_id].kind, graph.model[node_id].name
        member = graph.unit.members.get(node_id)
        self._type = member.type if isinstance(member, UserRecord) else member

    def splices(self, outline: SceneOutline) -> list[Splice]:
        source = outline.source
        found: list[tuple[Syntax, str]] = []
        for part in (part for item in outline.items.values() for part in item.parts):
            for setting in part.entry.entries if part.entry else ():
                if self._old in source.written(setting.tree):
                    found += self._in_setting(source.file, part, setting)
        return [source.instead_of(token, text) for token, text in found]

    def _in_setting(self, file: str, part: Part, setting: Entry) -> Iterator[tuple[Syntax, str]]:
        change, old, new = self._change, self._old, self._new
        props = props_of(change, file, part.graph)
        if setting.name in props:
            is_ours = self._kind is Kind.PROP and change.key_of(part.graph, file) == self._key
            if is_ours and setting.name == old:
                if new in ("graph", "enabled") or part.setting(new):
                    raise Refusal(f"`{new}` means something else to a Script in {file}")
                yield setting.tree.first, new
            yield from self._in_value(setting.value, props[setting.name])
        elif setting.name.startswith("on_") and (target := hook_target(setting.value)):
            token, path, func = target
            key, inputs = change.key_of(path, file), self._inputs(file, path, func)
            is_func = self._kind is Kind.FUNC and (key, func) == (self._key, self._owner)
            if is_func and not self._is_part:
                yield token, f'"{path}:{new}"'
            known = props_of(change, file, path) | inputs
            for item in (it for it in items_of(setting.value) if it.kind == "property"):
                is_prop = self._kind is Kind.PROP and key == self._key and old not in inputs
                if item.first.text == old and (is_prop or (is_func and self._is_part)):
                    if new in known:
                        raise Refusal(f'`{new}` means something else to "{path}" in {file}')
                    yield item.first, new
                yield from self._in_value(item.children[2], known.get(item.first.text))

    def _inputs(self, file: str, path: str, func: str) -> dict[str, Type]:
        try:
            unit = self._change.project.library.workspace.check(self._change.key_of(path, file))
        except GraphError:
            return {}
        roots = (it for it in unit.roots if it.kind is Kind.FUNC and it.name == func)
        return {it.name: it.type for root in roots for it in root.parameters}

    def _in_value(self, value: Syntax, kind: Type | None) -> Iterator[tuple[Syntax, str]]:
        is_ours, old, new, items = kind == self._type, self._old, self._new, items_of(value)
        if isinstance(kind, types.Enum) and is_ours:
            words = [it for it in value.children if it.kind == "NAME"]
            named = words[-1:] if self._is_part else words[-2:-1]
            yield from ((word, new) for word in named if word.text == old)
            if self._is_part and value.text == f'"{old}"':
                yield value, f'"{new}"'
        elif isinstance(kind, types.GridOf) and items:
            last = types.ListOf(types.ListOf(kind.item)) if len(items) == 1 else kind.item
            yield from self._in_value(items[-1], last)
        elif isinstance(kind, types.Record) and value.kind == "value_call":
            if is_ours and not self._is_part and value.children[0].last.text == old:
                yield value.children[0].last, new
            for item, field in zip(items, kind.fields, strict=False):
                if item.kind == "property":
                    if is_ours and self._is_part and item.first.text == old:
                        yield item.first, new
                    item, field = item.children[2], item.first.text
                yield from self._in_value(item, kind.fields.get(field))
        elif isinstance(kind, types.ListOf):
            for item in items:
                yield from self._in_value(item, kind.item)
        elif isinstance(kind, types.MapOf) and value.kind == "value_map":
            for pair in items:
                yield from self._in_value(pair.children[0], kind.key)
                yield from self._in_value(pair.children[2], kind.value)
