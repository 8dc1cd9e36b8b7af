"""The texts that one command rewrites."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterator

from wireplay.editing.scenes.outline import Item, Origin, Path, SceneOutline
from wireplay.project.checker import DEEPEST
from wireplay.project.project import Project
from wireplay_graphs.checking.workspace import MissingFile
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.scenes import splicing
from wireplay_graphs.editing.scenes.source import (
    Entry,
    Source,
    document_of,
    source_of,
    spelled_name,
)
from wireplay_graphs.problems import GraphError

SCENE_SUFFIXES = (".scene", ".prefab")


class Change:
    """`texts` lies over the project, which is never touched. `notes` are for the user."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.texts: dict[str, str] = {}
        self.notes: list[str] = []
        self._outlines: dict[str, SceneOutline] = {}
        self._being_read: list[str] = []

    def text(self, key: str) -> str:
        try:
            return self.texts[key] if key in self.texts else self.project.files.text(key)
        except GraphError as error:
            raise Refusal(f"{key}: {error.problems[0].message}") from None

    def write(self, key: str, text: str) -> None:
        if key in self.texts or not self.exists(key) or text != self.text(key):
            if key.lower().endswith(SCENE_SUFFIXES):
                source_of(text, key)  # a limit, such as the deepest nesting, refuses here
                self._outlines.clear()
            self.texts[key] = text

    def exists(self, key: str) -> bool:
        files = self.project.files
        return key in self.texts or key in files.overlay or (files.root / key).exists()

    def new_file(self, key: str, suffix: str, text: str) -> None:
        steps = key.split("/")
        if any(not it or it[0] == "." for it in steps) or any(it in key for it in '\\":\n\0'):
            raise Refusal(f'"{key}" cannot be the name of a file in the project')
        if not key.endswith(suffix):
            raise Refusal(f"the file's name must end in {suffix}")
        if self.exists(key):
            raise Refusal(f'there is a "{key}" already')
        self.write(key, text)

    def free_key(self, stem: str, suffix: str) -> str:
        key, number = stem + suffix, 1
        while self.exists(key):
            number += 1
            key = f"{stem}_{number}{suffix}"
        return key

    def key_of(self, path: str, user: str) -> str:
        """Also of a file that is missing."""
        try:
            return self.project.files.key_of(path, user)
        except MissingFile:
            return posixpath.normpath(path.replace("\\", "/"))

    def source(self, key: str) -> Source:
        return source_of(self.text(key), key)

    def outline(self, key: str) -> SceneOutline:
        if key not in self._outlines:
            self._being_read.append(key)
            try:
                self._outlines[key] = SceneOutline(self.source(key), self.prefabs_for(key))
            finally:
                self._being_read.pop()
        return self._outlines[key]

    def prefabs_for(self, user: str) -> Callable[[str], tuple[str, Item | None]]:
        return lambda path: self._prefab(path, user)

    def readable(self, suffixes: tuple[str, ...]) -> Iterator[tuple[str, str]]:
        """The key and the text of each such file."""
        created = [key for key in self.texts if key.endswith(suffixes)]
        for key in dict.fromkeys([*self.project.files.keys(suffixes), *created]):
            try:
                text = self.text(key)
            except Refusal:
                continue
            yield key, text

    def outlines(self, mentioning: str | None = None) -> list[SceneOutline]:
        """Of every scene and prefab. A broken one is left out, or refused if it has that name."""
        found = []
        for key, text in self.readable(SCENE_SUFFIXES):
            try:
                found.append(self.outline(key))
            except Refusal:
                if mentioning is not None and mentioning in text:
                    raise
        return found

    def instances(self, key: str, mentioning: str | None = None) -> dict[str, list[Path]]:
        """Where the other files have copies of a prefab, also through further prefabs."""
        if not self.outline(key).is_prefab:
            return {}

        def is_root(origin: Origin) -> bool:
            return origin.source.file == key and origin.entry.parent is origin.source.top

        found = {
            outline.source.file: [
                path for path, item in outline.items.items() if any(map(is_root, item.origins))
            ]
            for outline in self.outlines(mentioning)
        }
        return {file: paths for file, paths in found.items() if paths and file != key}

    def entry_for(self, key: str, path: Path) -> Entry:
        """An object's entry in this file. One from a prefab is given an empty override."""
        if (entry := self.outline(key)[path].entry) is not None:
            return entry
        parent, item = self.entry_for(key, path[:-1]), self.outline(key)[path]
        if sum(it.name == item.name for it in self.outline(key)[path[:-1]].children) > 1:
            raise Refusal(f"the prefab has several children named `{item.name}`; rename one there")
        self.insert(key, parent, f"object {spelled_name(item.name)} {{ }}", is_override=True)
        return self.entry_for(key, path)

    def insert(
        self, key: str, block: Entry, new: str, index: int | None = None, is_override: bool = False
    ) -> None:
        index = len(block.entries) if index is None else index
        self.write(key, splicing.insert(self.source(key), block, new, index, is_override))

    def remove(self, key: str, entry: Entry, *, keep_comments: bool = False) -> None:
        self.write(key, splicing.remove(self.source(key), entry, keep_comments=keep_comments))

    def prune(self, key: str, path: Path) -> None:
        """Takes out the overrides of an object, and of those above it, that say nothing."""
        while path and path in self.outline(key).items:
            item, source = self.outline(key)[path], self.source(key)
            entries = (it.entry for it in (*item.parts, item) if it.is_inherited and it.entry)
            empty = [it for it in entries if not (it.entries or splicing.has_comments(source, it))]
            if empty:
                self.remove(key, empty[0])
            else:
                path = path[:-1]

    def refuse_new_errors(self, key: str) -> None:
        """For a command that changed this file alone."""
        if list(self.texts) != [key]:
            return
        try:
            before = [it.message for it in self.project.template(key).errors]
            document = document_of(self.texts[key], key)
            after = self.project.check(key, document).errors
        except GraphError as error:
            raise Refusal(error.problems[0].message) from None
        own = [it.message for it in after if it.file == key]  # a broken graph may still be chosen
        if len(after) > len(before) and (new := [it for it in own if it not in before]):
            raise Refusal(new[0])

    def _prefab(self, path: str, user: str) -> tuple[str, Item | None]:
        key = self.key_of(path, user)
        if key in self._being_read or len(self._being_read) > DEEPEST:
            return key, None
        try:
            if key not in self.texts:
                self.project.files.key_of(key)
            return key, next(iter(self.outline(key).top.children), None)
        except (MissingFile, Refusal):
            return key, None
