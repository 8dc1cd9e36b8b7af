"""A game's translations, and filling one of them in."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from wireplay_engine.translation.languages import PLURAL_FORMS, plural_form
from wireplay_engine.world.plain_text import escape

COUNT = "count"
PLACEHOLDER = re.compile(r"\{\{|\}\}|\{ *([^\W\d]\w*) *(?::([^{}\d]{0,4}[\d.]{0,5}[a-z%]?))?\}")

_LONG_NUMBER = re.compile(r"\d{4}")
_ISOLATE, _END_OF_ISOLATE = "\u2068", "\u2069"
_RIGHT_TO_LEFT = {"R", "AL"}


class TranslationError(ValueError):
    """A text cannot be made. The message names its key."""


class Phrase(NamedTuple):
    """A text in no language yet."""

    key: str
    values: Mapping[str, str | int | float | Phrase] = {}


class Translated(str):
    """A key that a scene file gives a widget with `tr`."""


@dataclass(frozen=True)
class Translations:
    """`texts` has a key's text by language. A plural's forms are keys such as `coins.one`."""

    languages: tuple[str, ...] = ()
    texts: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def has(self, key: str) -> bool:
        return key in self.texts or self.is_plural(key)

    def is_plural(self, key: str) -> bool:
        return f"{key}.other" in self.texts or f"{key}.one" in self.texts

    def rows_of(self, key: str) -> list[str]:
        """The key itself, and those of its plural forms, as far as they exist."""
        forms = [f"{key}.{form}" for form in PLURAL_FORMS] if self.is_plural(key) else []
        return [each for each in (key, *forms) if each in self.texts]

    def render(self, phrase: Phrase, language: str) -> str:
        """Raises TranslationError."""
        template = self._template(phrase, language)

        def filled(hole: re.Match[str]) -> str:
            if hole[1] is None:
                return hole[0][0]
            if hole[1] not in phrase.values:
                raise TranslationError(f'the text "{phrase.key}" needs a value for `{hole[1]}`')
            value = phrase.values[hole[1]]
            value = self.render(value, language) if isinstance(value, Phrase) else value
            text = _formatted(value, hole[2] or "", phrase.key)
            return _as_plain(_kept_apart(text, template, hole.start()), template, hole.start())

        return PLACEHOLDER.sub(filled, template)

    def _template(self, phrase: Phrase, language: str) -> str:
        for each in dict.fromkeys((language, language.split("-")[0], *self.languages)):
            for key in self._candidates(phrase, each) if each in self.languages else ():
                if text := self.texts.get(key, {}).get(each):
                    return text
        if not self.has(phrase.key):
            raise TranslationError(f'there is no text for the key "{phrase.key}"')
        return ""

    def _candidates(self, phrase: Phrase, language: str) -> Iterator[str]:
        key = phrase.key
        if self.is_plural(key):
            values = phrase.values.items()
            numbers = {name: it for name, it in values if isinstance(it, int | float)}
            if name := counting_name(list(numbers)):
                count = numbers[name]
                yield from [f"{key}.zero"] if count == 0 else []
                yield from (f"{key}.{it}" for it in (plural_form(language, count), "other", "many"))
            elif key not in self.texts:
                raise TranslationError(f'the text "{key}" has plurals; give it a number `{COUNT}`')
        yield key


def counting_name(numbers: list[str]) -> str:
    """Of the names of a phrase's numbers, the one that picks its plural form."""
    return COUNT if COUNT in numbers else numbers[0] if len(numbers) == 1 else ""


def placeholders(template: str) -> list[str]:
    return list(dict.fromkeys(hole[1] for hole in PLACEHOLDER.finditer(template) if hole[1]))


def _formatted(value: str | int | float, form: str, key: str) -> str:
    try:
        if _LONG_NUMBER.search(form) or form.endswith(("c", "n")):
            raise ValueError
        return format(value, form)
    except ValueError:
        raise TranslationError(f'in the text "{key}", `:{form}` does not fit {value!r}') from None


def _kept_apart(value: str, template: str, at: int) -> str:
    """A name that runs the other way would turn the sentence round, or take its punctuation."""
    if template.isascii() and value.isascii():
        return value
    is_in_tag = template.rfind("[", 0, at) > template.rfind("]", 0, at)
    directions = set(map(unicodedata.bidirectional, value))
    if _RIGHT_TO_LEFT.isdisjoint(map(unicodedata.bidirectional, template)):
        is_other_way = bool(directions & _RIGHT_TO_LEFT) and _has_words(template)
    else:
        is_other_way = "L" in directions
    return f"{_ISOLATE}{value}{_END_OF_ISOLATE}" if is_other_way and not is_in_tag else value


def _has_words(template: str) -> bool:
    """One such as `{ware}: {price}` serves every language, and runs as its values do."""
    return any(map(str.isalpha, re.sub(r"\[[^\[\]]*\]", "", PLACEHOLDER.sub("", template))))


def _as_plain(value: str, template: str, at: int) -> str:
    """Only what could make a tag is escaped, so that most results compare as they read."""
    opening = template.rfind("[", 0, at)
    is_in_brackets = opening > template.rfind("]", 0, at) and "=" not in template[opening:at]
    return escape(value) if is_in_brackets or "[" in value or "]" in value else value
