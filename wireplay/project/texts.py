"""Finding fonts that cannot be used, characters that no font has, and mistakes in markup."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from wireplay.project.components import shows_words
from wireplay.project.files import MEDIA
from wireplay.project.project import Project
from wireplay.project.spawn_checks import node_calls
from wireplay.project.templates import ComponentTemplate, Template
from wireplay.project.values import text_of
from wireplay_engine.files.assets import AssetError
from wireplay_engine.rendering.image_sizes import usable_picture
from wireplay_engine.rendering.typesetting import markup
from wireplay_engine.rendering.typesetting.face import Face
from wireplay_engine.rendering.typesetting.font_files import (
    BUILT_IN,
    FONT_SUFFIXES,
    FontChain,
    describe_missing,
    load_face,
)
from wireplay_engine.translation.service import SHOWN_FIELDS
from wireplay_graphs import types
from wireplay_graphs.checking.unit import Unit
from wireplay_graphs.checking.workspace import MissingFile
from wireplay_graphs.model import Kind
from wireplay_graphs.problems import Code, GraphError, Place, Problem
from wireplay_graphs.scenes.document import CallValue, ComponentEntry, ListValue, MapValue, Value

_UNSEEN_PINS = ("name", "tag", "key", "clip", "path")


class Texts:
    """`missing` gathers the characters that it has warned of."""

    def __init__(self, project: Project) -> None:
        self.missing: set[str] = set()
        self._project = project
        self._chains: dict[tuple[str, ...], FontChain] = {}

    def font_errors(self, path: str) -> list[str]:
        return [face] if isinstance(face := self._face(path), str) else []

    def _face(self, path: str) -> Face | str:
        """Or what is wrong with it."""

        def load() -> Face | str:
            self._project.dependencies.note(MEDIA)
            try:
                return load_face(self._project.root, path, False)
            except AssetError as error:
                return str(error)

        return self._project.dependencies.result(("face", path), load)

    def in_config(self) -> Iterator[Problem]:
        config = self._project.config
        for message in (it for path in config.fonts for it in self.font_errors(path)):
            yield config.places.problem(("text", "fonts"), Code.BAD_ASSET, message)

    def in_scene(self, template: Template) -> Iterator[Problem]:
        waiting = list(template.objects)
        for each in waiting:  # which grows as it goes
            if each.origins and each.origins[-1].file == template.key:
                waiting += each.children
                for component in each.components:
                    for place, code, message in self._in_component(component, template.key):
                        problem = template.problem(place, code, message)
                        yield replace(problem, is_warning=code is not Code.BAD_ASSET)

    def in_graph(self, unit: Unit) -> Iterator[Problem]:
        """Any string may be shown, in any of the game's fonts."""
        model, calls = unit.model, list(node_calls(unit))

        def problem(node: int, place: Place, code: Code, message: str) -> Problem:
            line, is_warning = model.line_at(place), code is not Code.BAD_ASSET
            return Problem(message, model.file, place, line, node, is_warning, code=code)

        arguments = [(name, *pin) for name, pins in calls for pin in pins.items()]
        unseen = [it for name, pin, it in arguments if name == "log" or pin in _UNSEEN_PINS]
        unseen_pins, unseen_nodes = set(map(id, unseen)), {it.expression for it in unseen}
        for node, inputs in unit.inputs.items():
            is_format = model[node].kind is Kind.FORMAT and node not in unseen_nodes
            texts = [(model[node].place, "".join(model[node].parts))] if is_format else []
            for given in inputs.values():
                is_name = id(given) in unseen_pins or isinstance(given.wanted, types.Path)
                if given.pin.literal and not is_name:
                    texts.append((given.pin.place, str(given.pin.literal.value)))
            for place, text in texts:
                if message := self.lack(text, None):
                    yield problem(node, place, Code.MISSING_CHARACTER, message)

    def _in_component(
        self, component: ComponentTemplate, key: str
    ) -> Iterator[tuple[Place, Code, str]]:
        file, entry = component.origins[-1]
        fields = component.fields
        for each in entry.entries if file == key and isinstance(entry, ComponentEntry) else ():
            is_shown = each.name in SHOWN_FIELDS and shows_words(component.kind, each.name)
            if not is_shown and each.name not in component.props:
                continue
            if _is_path(component.props.get(each.name)):
                continue
            font = fields.get("font") if is_shown and each.name != "tooltip" else None
            for place, text in _strings_in(each.value):
                if is_shown and fields.get("markup"):
                    yield from ((place, *found) for found in self.in_markup(text))
                if message := self.lack(text, font):
                    yield place, Code.MISSING_CHARACTER, message

    def in_markup(self, text: str) -> Iterator[tuple[Code, str]]:
        spans, mistakes = markup.parse(text, 1.0, False)
        yield from ((Code.BAD_VALUE, mistake) for mistake in mistakes + markup.unknown_tags(text))
        for image in dict.fromkeys(style.picture.image for _, style in spans if style.picture):
            self._project.dependencies.note(MEDIA)
            try:
                key = self._project.files.key_of(image)
                usable_picture(self._project.root, key)
            except (MissingFile, AssetError, OSError) as error:
                yield Code.BAD_ASSET, str(error)

    def lack(self, text: str, font: str | None = None) -> str:
        """With no `font` of its own, it may come to be shown in any that the game names."""
        if text.isascii():
            return ""
        own = [font] if font else []
        missing = self._chain([*own, *self._project.config.fonts]).lacks(text)
        if missing and not font and self._named_fonts:
            missing = self._chain(self._named_fonts).lacks("".join(missing))
        self.missing.update(missing)
        return describe_missing(missing) if missing else ""

    def _chain(self, paths: list[str]) -> FontChain:
        if (key := tuple(paths)) not in self._chains:
            usable = [it for it in (*paths, BUILT_IN) if paths and not self.font_errors(it)]
            faces = [face for it in usable if isinstance(face := self._face(it), Face)]
            self._chains[key] = FontChain(faces, False)
        return self._chains[key]

    @cached_property
    def _named_fonts(self) -> list[str]:
        files, dependencies = self._project.files, self._project.dependencies

        def named_in(key: str) -> list[str]:
            with suppress(GraphError):
                text = files.text(key)
                return [font for font in files.keys(FONT_SUFFIXES) if font in text]
            return []

        def find() -> list[str]:
            keys = files.keys() if files.is_project and files.keys(FONT_SUFFIXES) else []
            found = (dependencies.summary(("fonts in", it), partial(named_in, it)) for it in keys)
            return list(dict.fromkeys(font for fonts in found for font in fonts))

        return dependencies.summary(("named fonts",), find)

    def in_loaded(self, start: str) -> Iterator[Problem]:
        """The missing characters of a file that is free of errors, and of those that it needs."""
        waiting, seen = [start], {start}
        for key in waiting:  # which grows as it goes
            project = self._project
            unit = project.unit(key) if key.lower().endswith(".graph") else None
            needs = [it.key for it in unit.uses] if unit else list(project.playable(key).needs)
            text = project.files.text(key)
            if not text.isascii() and self._chain(list(project.config.fonts)).lacks(text):
                found = self.in_graph(unit) if unit else self.in_scene(project.template(key))
                yield from (it for it in found if it.code is Code.MISSING_CHARACTER)
            waiting += [each for each in dict.fromkeys(needs) if each not in seen]
            seen.update(needs)


def _is_path(value: Any) -> bool:
    return isinstance(value, str) and type(value) is not str


def _strings_in(value: Value) -> Iterator[tuple[Place, str]]:
    waiting = [value]
    for each in waiting:  # which grows as it goes
        if (text := text_of(each)) is not None:
            yield each.place, text
        elif isinstance(each, ListValue | MapValue) or (
            isinstance(each, CallValue) and each.name not in ("ref", "tr")
        ):
            waiting += [item.value for item in each.items]
