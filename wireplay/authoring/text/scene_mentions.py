"""Each name in a scene or a prefab, with what it stands for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from wireplay.authoring.text.project_names import phrase_subject
from wireplay.authoring.text.scene_reading import HOOK, PHRASE, REF, Block, Path, SceneReader
from wireplay.authoring.text.spans import Span, name_from, nearest
from wireplay.authoring.text.subjects import Mention, Subject, file_subject, named_subject
from wireplay.editing.scenes.references import follow
from wireplay.project.hosts import graph_named_by
from wireplay.project.values import raw_text_of
from wireplay_graphs import types
from wireplay_graphs.checking.workspace import MissingFile
from wireplay_graphs.problems import Place
from wireplay_graphs.scenes.document import (
    CallValue,
    ComponentEntry,
    NameValue,
    ObjectEntry,
    Value,
)
from wireplay_graphs.types import Type

_STEP = re.compile(r"[^/]+")


def prefab_root(reader: SceneReader) -> str:
    """The name of a prefab's object, which a `ref` may leave out."""
    objects = reader.template.document.objects
    return objects[0].name if objects and reader.key.lower().endswith(".prefab") else ""


class SceneMentions:
    def __init__(self, reader: SceneReader) -> None:
        self._reader, self._glossary = reader, reader.glossary
        self._document = reader.template.document
        self._files: dict[str, Subject] = {}
        self._root = prefab_root(reader)

    def all(self, line: int = 0) -> list[Mention]:
        """In the order of the text. Given a line, only the blocks that reach it are read."""
        blocks = list(self._reader.blocks())
        if line:
            blocks = [each for each in blocks if _may_have(each, line)]
        return sorted(
            (it for each in blocks for it in self._of_block(each)), key=lambda it: it.span
        )

    def _at(self, place: Place, subject: Subject | None) -> Iterator[Mention]:
        if subject and (span := name_from(self._document.lines, place, subject.name)):
            yield Mention(span, subject)

    def _of_block(self, block: Block) -> Iterator[Mention]:
        reader, entry = self._reader, block.entry
        if isinstance(entry, ObjectEntry):
            span = nearest(self._document.line_at(entry.place), entry.place, entry.name)
            if span and (subject := reader.object(block.path)):
                yield Mention(span, subject)
            if entry.prefab:
                yield Mention(_inside(entry.prefab_place, entry.prefab), self._file(entry.prefab))
        elif isinstance(entry, ComponentEntry) and (kind := reader.component(entry.type)):
            yield from self._at(entry.place, self._glossary.type(kind))
        properties = block.properties
        settings = reader.settings(block) if properties else {}
        for each in properties:
            setting = settings.get(each.name)
            yield from self._at(each.place, setting)
            for value, wanted in reader.values(each.value, setting.type if setting else None):
                yield from self._of_value(value, wanted, block.path) if wanted else ()

    def _of_value(self, value: Value, kind: Type, holder: Path) -> Iterator[Mention]:
        glossary = self._glossary
        if text := raw_text_of(value):
            yield from self._of_text(value, text, kind, holder)
        elif isinstance(value, CallValue):
            labels = self._reader.labels(value, kind)
            if labels and kind is not HOOK:
                yield from self._at(value.place, glossary.type(kind))
            for item in value.items:
                yield from self._at(item.place, labels.get(item.label))
        elif isinstance(value, NameValue) and isinstance(kind, types.Enum):
            owner, _, name = value.name.rpartition(".")
            yield from (
                self._at(value.place, glossary.type(kind)) if owner.endswith(kind.name) else ()
            )
            if name in kind.indexes:
                after = Place(value.place.line, value.place.column + len(owner))
                yield from self._at(after, glossary.choice(kind, name))

    def _of_text(self, value: Value, text: str, kind: Type, holder: Path) -> Iterator[Mention]:
        whole, reader = _inside(value.place, text), self._reader
        if kind is HOOK and (named := graph_named_by(value)):
            path, name = named
            yield Mention(whole._replace(length=len(path)), self._file(path))
            if func := reader.func(path, name):
                yield Mention(Span(whole.line, whole.end.column - len(name), len(name)), func)
        elif kind is REF:
            route = (
                text
                if follow(text, holder, self._root) in reader.objects
                else text.partition(":")[0]
            )
            for step in _STEP.finditer(route):
                target = reader.object(follow(route[: step.end()], holder, self._root) or ())
                if target and target.name == step[0]:
                    yield Mention(
                        Span(whole.line, whole.column + step.start(), len(step[0])), target
                    )
        elif kind is PHRASE:
            if phrase := phrase_subject(reader.project, text):
                yield Mention(whole, phrase)
        elif isinstance(kind, types.Path):
            yield Mention(whole, self._file(text))
        elif isinstance(kind, types.Name):
            yield Mention(whole, named_subject(kind.what, text))
        elif isinstance(kind, types.Enum) and text in kind.indexes:
            yield Mention(whole, self._glossary.choice(kind, text))

    def _file(self, path: str) -> Subject:
        if path not in self._files:
            self._files[path] = file_subject(path, exists=False)
            with suppress(MissingFile):
                key = self._reader.project.files.key_of(path, self._reader.key)
                self._files[path] = file_subject(key)
        return self._files[path]


def _inside(quote: Place, text: str) -> Span:
    return Span(quote.line, quote.column + 1, len(text))


def _may_have(block: Block, line: int) -> bool:
    """Whether a line may hold the block's heading or one of its own properties."""
    last = block.entry.place.line
    for each in block.properties[-1:]:
        value: Value = each.value
        while items := getattr(value, "items", None):
            value = items[-1].value
        last = value.place.line
    return block.entry.place.line <= line <= last
