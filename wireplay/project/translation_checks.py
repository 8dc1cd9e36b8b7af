"""Finding missing keys, missing translations and placeholders that do not match."""

from __future__ import annotations

import re
from collections.abc import Iterator, KeysView
from dataclasses import replace
from functools import cached_property
from itertools import islice

from wireplay.project.project import Project
from wireplay.project.templates import Template
from wireplay.project.texts import Texts
from wireplay.project.translations import TranslationFile
from wireplay_engine.translation.languages import PLURAL_FORMS, everyday_forms
from wireplay_engine.translation.messages import COUNT, PLACEHOLDER, counting_name, placeholders
from wireplay_graphs import types
from wireplay_graphs.checking.unit import Applied, Input, Unit
from wireplay_graphs.model import Kind
from wireplay_graphs.problems import MOST_HINTS, Code, GraphError, Place, Problem, did_you_mean
from wireplay_graphs.registry import Declaration
from wireplay_nodes.tables.sheets import Cell

_MOST_OF_A_KIND = 50

Finding = tuple[Code, str, bool]  # and whether it is only a warning


class TranslationChecks:
    def __init__(self, project: Project, texts: Texts) -> None:
        self._project, self._texts = project, texts
        self._hints_left = MOST_HINTS

    @cached_property
    def _file(self) -> TranslationFile | None:
        """None if the game has none, or one with errors."""
        try:
            return self._project.translation_file()
        except GraphError:
            return None

    def in_table(self) -> Iterator[Problem]:
        if (file := self._file) is not None:
            yield from file.source.problems
            for find in (self._gaps, self._mismatches, self._bad_markup):
                for cell, (code, message, is_warning) in islice(find(file), _MOST_OF_A_KIND):
                    yield file.source.problem(cell.at, code, message, is_warning)
            yield from self.missing_characters()

    def missing_characters(self) -> Iterator[Problem]:
        """Once for each language."""
        if (file := self._file) is not None:
            for language in file.languages:
                cells = [row[language] for row in file.rows.values()]
                if message := self._texts.lack("".join(it.text for it in cells)):
                    at = next(it.at for it in cells if self._texts.missing.intersection(it.text))
                    yield file.source.problem(at, Code.MISSING_CHARACTER, message, is_warning=True)

    def in_scene(self, template: Template) -> Iterator[Problem]:
        for key, place in template.phrases:
            for code, message, is_warning in self._in_use(key, {}):
                yield replace(template.problem(place, code, message), is_warning=is_warning)

    def in_graph(self, unit: Unit) -> Iterator[Problem]:
        model = unit.model
        for node, meaning in unit.meanings.items():
            target = meaning.target if isinstance(meaning, Applied) else None
            if isinstance(target, Declaration) and target.path == "translation/tr":
                assert isinstance(meaning, Applied)
                for place, (code, message, is_warning) in self._in_call(unit, *meaning.arguments):
                    line = model.line_at(place)
                    yield Problem(message, model.file, place, line, node, is_warning, code=code)

    def _in_call(
        self, unit: Unit, key: Input | None, values: Input | None = None, *_: object
    ) -> Iterator[tuple[Place, Finding]]:
        if key is None:
            return
        given: dict[str, types.Type] | None = None if values else {}
        if values and (node := values.expression) in unit.named_maps and node is not None:
            given = {name: unit.inputs[node][it].type for it, name in unit.named_maps[node].items()}
        for place, parts in _spellings(unit, key):
            found = self._in_use(parts[0], given) if len(parts) == 1 else self._in_pattern(parts)
            yield from ((place, each) for each in found)

    def _in_pattern(self, parts: list[str]) -> Iterator[Finding]:
        """As in `tr("item.{id}")`."""
        if self._file and not any(
            key.startswith(parts[0]) and all(part in key for part in parts)
            for key in self._file.rows
        ):
            yield Code.UNKNOWN_TEXT, f'no key is like "{"{...}".join(parts)}"', False

    def _in_use(self, key: str, given: dict[str, types.Type] | None) -> Iterator[Finding]:
        if not self._project.config.translations:
            fix = 'add translations = "text.csv" under [text] in game.toml'
            yield Code.UNKNOWN_TEXT, f"this game has no translations; {fix}", False
        if (file := self._file) is None:
            return
        translations = file.translations
        if not translations.has(key):
            self._hints_left -= 1
            hint = did_you_mean(key, file.rows) if self._hints_left > 0 else ""
            yield Code.UNKNOWN_TEXT, f'{file.source.key} has no key "{key}"' + hint, False
        elif given is not None:
            needed = _placeholders_of(file, key, file.languages[0])
            numbers = [name for name, kind in given.items() if kind in (types.INT, types.FLOAT)]
            counter = counting_name(numbers) if translations.is_plural(key) else ""
            for name in (it for it in needed if it not in given):
                yield Code.WRONG_ARGUMENTS, f'the text "{key}" needs a value for `{name}`', False
            if key not in translations.texts and not counter and COUNT not in needed - given.keys():
                message = f'the text "{key}" has plurals; give it a number named `{COUNT}`'
                yield Code.WRONG_ARGUMENTS, message, False
            for name in (it for it in given if it not in needed and it != counter):
                yield Code.UNKNOWN_PIN, f'the text "{key}" has no `{{{name}}}`', True

    def _gaps(self, file: TranslationFile) -> Iterator[tuple[Cell, Finding]]:
        translations, first = file.translations, file.languages[0]
        for key, rows in _groups(file).items():
            for language in file.languages:
                filled = [row for row in rows if file.rows[row][language].text]
                cell = file.rows[rows[0]][language]
                if not filled and language.split("-")[0] not in {*file.languages} - {language}:
                    instead = "" if language == first else f", so it shows in `{first}`"
                    yield cell, (Code.INCOMPLETE, f'"{key}" has no `{language}`{instead}', True)
                elif filled and key not in filled and translations.is_plural(key):
                    needed = [f"{key}.{form}" for form in everyday_forms(language)]
                    if lacking := ", ".join(f'"{it}"' for it in needed if it not in filled):
                        yield cell, (Code.INCOMPLETE, f"`{language}` also needs {lacking}", True)

    def _mismatches(self, file: TranslationFile) -> Iterator[tuple[Cell, Finding]]:
        first = file.languages[0]
        for key, rows in _groups(file).items():
            wanted = _placeholders_of(file, key, first)
            has_model = any(file.rows[row][first].text for row in rows)
            for language in file.languages:
                cells = [cell for row in rows if (cell := file.rows[row][language]).text]
                for cell in cells:
                    if re.search("[{}]", PLACEHOLDER.sub("", cell.text)):
                        fix = "write one like `{name}`, and a brace as `{{`"
                        yield cell, (Code.SYNTAX, f"this brace is no placeholder; {fix}", True)
                    spare = [it for it in placeholders(cell.text) if it not in wanted]
                    for name in spare if has_model else ():
                        if name != COUNT or not file.translations.is_plural(key):
                            message = f"`{first}` has no `{{{name}}}`{did_you_mean(name, wanted)}"
                            yield cell, (Code.DISAGREEMENT, message, False)
                own = _placeholders_of(file, key, language)
                for name in (it for it in wanted if it not in own and cells and own <= wanted):
                    message = f"this lacks the `{{{name}}}` that `{first}` has"
                    yield cells[-1], (Code.DISAGREEMENT, message, True)

    def _bad_markup(self, file: TranslationFile) -> Iterator[tuple[Cell, Finding]]:
        for cell in (cells[it] for cells in file.rows.values() for it in file.languages):
            if "[" in cell.text and "{" not in "".join(re.findall(r"\[[^\]]*", cell.text)):
                for code, message in self._texts.in_markup(cell.text):
                    yield cell, (code, message, code is not Code.BAD_ASSET)


def _groups(file: TranslationFile) -> dict[str, list[str]]:
    """The rows of each key: a plural has several."""
    groups: dict[str, list[str]] = {}
    for row in file.rows:
        stem, _, form = row.rpartition(".")
        is_form = form in PLURAL_FORMS and file.translations.is_plural(stem)
        groups.setdefault(stem if is_form else row, []).append(row)
    return groups


def _placeholders_of(file: TranslationFile, key: str, language: str) -> KeysView[str]:
    texts = (file.rows[row][language].text for row in file.translations.rows_of(key))
    return dict.fromkeys(name for text in texts for name in placeholders(text)).keys()


def _spellings(unit: Unit, key: Input) -> Iterator[tuple[Place, list[str]]]:
    """The literal parts of each key that a pin may give."""
    waiting = [key]
    for each in waiting:  # which grows as it goes
        if each.pin.literal and isinstance(each.pin.literal.value, str):
            yield each.pin.place, [each.pin.literal.value]
        elif (node := each.expression) is not None and unit.model[node].kind is Kind.FORMAT:
            yield unit.model[node].place, list(unit.model[node].parts)
        elif node is not None and unit.model[node].kind is Kind.CHOOSE:
            waiting += unit.inputs[node]["yes"], unit.inputs[node]["no"]
