"""What can be written at a place in a scene or a prefab."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from wireplay.authoring.choices import images_in
from wireplay.authoring.text import keywords as words
from wireplay.authoring.text.cursor import MARKER, Cursor
from wireplay.authoring.text.project_names import phrase_keys, phrase_subject
from wireplay.authoring.text.scene_mentions import prefab_root
from wireplay.authoring.text.scene_reading import (
    HOOK,
    PHRASE,
    REF,
    Block,
    SceneReader,
)
from wireplay.authoring.text.subjects import (
    Role,
    Subject,
    Suggestion,
    by_name,
    file_subject,
    keywords,
    named_subject,
)
from wireplay.editing.scenes.references import route_to
from wireplay.project.file_kinds import FIELD_SUFFIXES
from wireplay.project.hosts import lineages
from wireplay.project.names import NAMING_FIELDS
from wireplay.project.project import Project
from wireplay.project.values import raw_text_of
from wireplay_graphs import types
from wireplay_graphs.problems import GraphError
from wireplay_graphs.scenes.document import (
    CallValue,
    ComponentEntry,
    NameValue,
    ObjectEntry,
    Value,
)
from wireplay_graphs.scenes.parser import read_scene
from wireplay_graphs.text.strings import escape
from wireplay_graphs.types import Type
from wireplay_nodes.running.references import ComponentType

_MOST_OBJECTS = 2000
_SUFFIXES = FIELD_SUFFIXES | {"hook": FIELD_SUFFIXES["graph"]}


def scene_suggestions(project: Project, key: str, cursor: Cursor) -> list[Suggestion]:
    """Best first."""
    if not cursor.open and not cursor.words_before:
        return by_name(keywords(words.IN_SCENES, "object", *["scene"] * key.endswith(".scene")))
    if (draft := cursor.draft(_count_errors)) is None:
        return []
    # Only the top-level object is read, so that a scene's size costs nothing.
    document = read_scene(draft.declaration, key)
    reader = SceneReader(project, project.check(key, document, is_draft=True))
    return list(_Completer(reader, cursor).suggestions())


def _count_errors(declaration: str) -> int | None:
    document = read_scene(declaration)
    return len(document.problems) if MARKER in repr(document.entries) else None


class _Completer:
    def __init__(self, reader: SceneReader, cursor: Cursor) -> None:
        self._reader, self._cursor = reader, cursor
        self._project, self._glossary = reader.project, reader.glossary

    def suggestions(self) -> Iterable[Suggestion]:
        reader = self._reader
        for block in reader.blocks():
            entry = block.entry
            if isinstance(entry, ComponentEntry) and MARKER in entry.type:
                return by_name(self._components())
            if isinstance(entry, ObjectEntry) and MARKER in (entry.prefab or ""):
                return self._files("prefab")
            if isinstance(entry, ObjectEntry) and MARKER in entry.name:  # it may override one
                siblings = (it for it in reader.objects if it[:-1] == block.path[:-1])
                return by_name(
                    filter(None, (reader.object(it) for it in siblings if it != block.path))
                )
            for each in block.properties:
                if MARKER in each.name:
                    return self._entries(block)
                setting = reader.settings(block).get(each.name)
                if found := self._in_value(each.value, setting.type if setting else None, block):
                    return found
        return ()

    def _components(self) -> Iterator[Subject]:
        for name, kind in sorted(self._glossary.registry.types.items()):
            if isinstance(kind, ComponentType) and name != "Component":
                yield self._glossary.type(kind)

    def _setters(self, subjects: Iterable[Subject]) -> list[Suggestion]:
        sign = "" if self._cursor.rest_of_line.startswith("=") else " = "
        return [Suggestion(each, each.name + sign) for each in subjects]

    def _entries(self, block: Block) -> list[Suggestion]:
        taken = {each.name for each in block.properties}
        settings = self._reader.settings(block).values()
        # A hook has a second spelling, which begins with a capital.
        unset = (it for it in settings if it.name not in taken and not it.name.startswith("On"))
        found = self._setters(unset)
        if isinstance(block.entry, ObjectEntry):
            found += by_name([*keywords(words.IN_SCENES, "object"), *self._components()])
        return found

    def _in_value(self, whole: Value, wanted: Type | None, block: Block) -> list[Suggestion]:
        found: list[Suggestion] = []
        for value, kind in self._reader.values(whole, wanted):
            if MARKER in (raw_text_of(value) or "") and kind:
                found += self._texts(kind, block)
            elif isinstance(value, NameValue | CallValue) and MARKER in value.name and kind:
                found += self._words(kind, value.name.startswith(MARKER))
            if isinstance(value, CallValue):
                written = {it.label or getattr(it.value, "name", "") for it in value.items}
                labels = self._reader.labels(value, kind).values() if MARKER in written else ()
                found += self._setters(each for each in labels if each.name not in written)
        return found

    def _words(self, kind: Type, is_first_word: bool) -> Iterator[Suggestion]:
        """Outside quotes."""
        if isinstance(kind, types.Enum):
            owner = f"{kind}." if is_first_word else ""
            yield from (
                Suggestion(self._glossary.choice(kind, it), owner + it) for it in kind.choices
            )
        elif kind is types.BOOL:
            yield from by_name(keywords(words.VALUES, "true", "false"))
        elif isinstance(kind, types.Record) and not isinstance(kind, types.GridOf):
            yield from by_name([self._glossary.type(kind)])
        elif isinstance(kind, types.Reference):
            yield from by_name([*keywords(words.IN_SCENES, "ref"), *keywords(words.VALUES, "none")])
        elif isinstance(kind, types.Choice | types.Path):
            texts = (
                self._choices(kind) if isinstance(kind, types.Choice) else self._files(kind.name)
            )
            yield from (Suggestion(each.subject, f'"{each.text}"') for each in texts)

    def _choices(self, kind: types.Choice) -> list[Suggestion]:
        return by_name(Subject(Role.CHOICE, each, f'"{each}"') for each in kind.choices)

    def _texts(self, kind: Type, block: Block) -> Iterable[Suggestion]:
        """Inside quotes."""
        reader, project = self._reader, self._project
        path, colon, _ = self._cursor.word.rpartition(":")
        if kind is HOOK and colon and (unit := reader.unit(path)):
            funcs = filter(None, (reader.func(path, name) for name in unit.names))
            return [Suggestion(each, f"{path}:{each.name}") for each in funcs]
        if kind is REF:
            return self._routes(block)
        if kind is PHRASE:
            return by_name(
                filter(None, (phrase_subject(project, it) for it in phrase_keys(project)))
            )
        if isinstance(kind, types.Name):
            return self._names_in_use(kind.what)
        if isinstance(kind, types.Enum):
            return by_name(self._glossary.choice(kind, each) for each in kind.choices)
        if isinstance(kind, types.Choice):
            return self._choices(kind)
        return self._files(kind.name) if isinstance(kind, types.Path) else ()

    def _files(self, kind: str) -> list[Suggestion]:
        project = self._project
        keys = (
            images_in(project) if kind == "image" else project.files.keys(_SUFFIXES.get(kind, ()))
        )
        return by_name(file_subject(key) for key in keys if key != self._reader.key)

    def _routes(self, block: Block) -> Iterator[Suggestion]:
        whole = SceneReader(self._project, self._project.draft(self._reader.key))
        root, is_relative = prefab_root(self._reader), self._cursor.word.startswith(".")
        for reader in (self._reader, whole):  # a mistake may hide the first one's from the other
            for path in islice(reader.objects, _MOST_OBJECTS):
                if subject := reader.object(path):
                    route = route_to(path, block.path, root, relative=is_relative)
                    yield Suggestion(subject, escape(route, braces=False))

    def _names_in_use(self, what: str) -> list[Suggestion]:
        """The tags, clips or layers that the project's scenes and prefabs have."""
        fields = [name for name, named in NAMING_FIELDS.items() if named == what]
        found: Counter[str] = Counter()
        for key in self._project.files.keys((".scene", ".prefab")):
            with suppress(GraphError):
                for *_, owner in lineages(self._project.draft(key)):
                    for values in (owner.properties, *(each.fields for each in owner.components)):
                        for value in (values[name] for name in fields if name in values):
                            names = value if isinstance(value, list | tuple | dict) else [value]
                            found.update(each for each in names if isinstance(each, str))
        found[self._cursor.word] -= 1  # what is being typed
        return by_name(named_subject(what, name) for name in sorted(+found) if name)
