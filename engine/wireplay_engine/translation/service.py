"""The `Locale` service: the language that a scene is played in, and the widgets that follow it."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any, NamedTuple

from wireplay_engine.scene.component import Component
from wireplay_engine.translation import languages
from wireplay_engine.translation.messages import Phrase, Translated, TranslationError, Translations

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

SHOWN_FIELDS = frozenset({"text", "options", "placeholder", "tooltip"})

_WHOLE = -1  # in place of an index, for a field that is no list
_MOST_RECENT = 10_000
_DEEPEST = 8


class _Shown(NamedTuple):
    phrase: Phrase
    text: str


class ShownPhrase(NamedTuple):
    component: Component | None = None
    field: str = ""
    item: int = _WHOLE
    phrase: str = ""  # as JSON
    text: str = ""


class LocaleState(NamedTuple):
    language: str = ""
    shown: list[ShownPhrase] = []
    shown_in: str = ""  # as the scripts last heard; a saved game may load in another language


class Locale:
    """A widget that is given what `tr` has made in the same frame follows the language."""

    _unsaved = ("language",)

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._translations = Translations()
        self._language = ""
        self._announced = ""
        self._recent: dict[str, Phrase] = {}
        self._recent_frame = 0
        self._shown: dict[tuple[Component, str], dict[int, _Shown]] = {}
        self._prune_at = 64
        scene.stages.update_begin.append(self._announce)

    @property
    def languages(self) -> list[str]:
        """The codes of the game's languages, in the order of their columns."""
        return list(self._translations.languages)

    @property
    def language(self) -> str:
        """The code of the language in use. Setting it retranslates the widgets."""
        return self._language

    @language.setter
    def language(self, code: str) -> None:
        code = self._offered(code)
        if code != self._language:
            self._language = code
            self._retranslate()
            self._announce()

    def name_of(self, language: str) -> str:
        """A language's name as its speakers write it, such as "Deutsch" for "de"."""
        return languages.own_name(self._offered(language))

    def has(self, key: str) -> bool:
        """Whether the translations have a key."""
        return self._translations.has(key)

    def tr(self, key: str, /, **values: object) -> str:
        """The text of a key in the present language, with its placeholders filled in."""
        phrase = Phrase(key, {name: self._value(it) for name, it in values.items()})
        text, recent = self._render(phrase), self._of_this_frame()
        if len(recent) >= _MOST_RECENT:
            recent.clear()
        recent[text] = phrase
        return text

    def _announce(self) -> None:
        if self._announced != self._language:
            self._announced = self._language
            self._scene._tell_everyone("on_language_changed")

    def _offered(self, code: str) -> str:
        offered = self._translations.languages
        if found := code if code in offered else languages.best_match([code], offered):
            return found
        has = f"it has {', '.join(offered)}" if offered else "game.toml names no translations"
        raise TranslationError(f'the game has no language "{code}"; {has}')

    def use(self, translations: Translations, wanted: list[str]) -> None:
        """Goes on in the first wanted language that they have, or else in their first."""
        language = languages.best_match(wanted, translations.languages) if wanted else ""
        language = language or next(iter(translations.languages), "")
        if (translations, language) != (self._translations, self._language):
            self._translations, self._language, self._announced = translations, language, language
            self._retranslate()

    def _of_this_frame(self) -> dict[str, Phrase]:
        if self._recent_frame != self._scene.time.frame:
            self._recent, self._recent_frame = {}, self._scene.time.frame
        return self._recent

    def _value(self, value: object) -> str | int | float | Phrase:
        if isinstance(value, int | float) and not isinstance(value, bool):
            return float(value) if isinstance(value, float) else int(value)
        phrase = self._of_this_frame().get(text := str(value))
        return phrase if phrase and _depth(phrase) < _DEEPEST else text

    def _render(self, phrase: Phrase, user: Component | None = None) -> str:
        """A mistake is reported and shows as its key, so that it never ends a run."""
        try:
            return self._translations.render(phrase, self._language)
        except TranslationError as error:
            self._scene.report(error, user, "translating")
            return phrase.key

    # The widgets

    def _note(self, component: Component, field: str, value: Any) -> Any:
        """Call it as one of the `SHOWN_FIELDS` is set. Gives the value for that field."""
        items = dict(enumerate(value)) if isinstance(value, list) else {_WHOLE: value}
        recent, shown = self._of_this_frame(), {}
        for index, item in items.items():
            if isinstance(item, Translated):
                phrase = Phrase(str.__str__(item))
                shown[index] = _Shown(phrase, self._render(phrase, component))
            elif isinstance(item, str) and item and item in recent:
                shown[index] = _Shown(recent[item], item)
        if not shown:
            self._shown.pop((component, field), None)
            return value
        self._shown[component, field] = shown
        if len(self._shown) > self._prune_at:
            self._prune()
        if _WHOLE in shown:
            return shown[_WHOLE].text
        for index, each in shown.items():
            value[index] = each.text
        return value

    def _copy_notes(self, original: Component, twin: Component) -> None:
        for field in sorted(SHOWN_FIELDS):
            if shown := self._shown.get((original, field)):
                self._shown[twin, field] = shown

    def _prune(self) -> None:
        self._shown = {key: it for key, it in self._shown.items() if key[0].is_valid}
        self._prune_at = 64 + 2 * len(self._shown)

    def _retranslate(self) -> None:
        self._prune()
        for (component, field), shown in list(self._shown.items()):
            value = getattr(component, field)
            items = dict(enumerate(value)) if isinstance(value, list) else {_WHOLE: value}
            # A list may have been changed in place.
            shown = {
                index: _Shown(it.phrase, self._render(it.phrase, component))
                for index, it in shown.items()
                if items.get(index) == it.text
            }
            items |= {index: it.text for index, it in shown.items()}
            setattr(component, field, items[_WHOLE] if _WHOLE in items else list(items.values()))
            self._shown[component, field] = shown

    def _capture(self) -> LocaleState:
        shown = [
            ShownPhrase(component, field, index, json.dumps(it.phrase), it.text)
            for (component, field), items in self._shown.items()
            for index, it in items.items()
            if component.is_valid
        ]
        first = next(iter(self.languages), "")
        language, announced = (
            "" if it == first else it for it in (self._language, self._announced)
        )
        return LocaleState(language, shown, announced)

    def _restore(self, state: LocaleState) -> None:
        self._shown, self._recent = {}, {}
        offered = self._translations.languages
        first = next(iter(offered), "")
        self._language = state.language if state.language in offered else first
        self._announced = state.shown_in or first
        for component, field, index, phrase, text in state.shown:
            if component is not None and field in getattr(component, "_translated", ()):
                items = self._shown.setdefault((component, field), {})
                items[index] = _Shown(_read_phrase(phrase), text)
        self._catch_up()

    def _catch_up(self) -> None:
        """A saved game has the texts of its day. One that can no longer be made stays as it was."""
        is_stale = False
        for items in self._shown.values():
            for index, (phrase, text) in list(items.items()):
                try:
                    is_stale |= self._translations.render(phrase, self._language) != text
                except TranslationError:
                    if text != phrase.key:
                        del items[index]
        if is_stale:
            self._retranslate()


def _depth(phrase: Phrase) -> int:
    return 1 + max((_depth(it) for it in phrase.values.values() if type(it) is Phrase), default=0)


def _read_phrase(text: str) -> Phrase:
    def read(stored: Any, depth: int) -> Any:
        match stored:
            case [str(key), dict(values)] if depth <= _DEEPEST:
                return Phrase(key, {name: read(it, depth + 1) for name, it in values.items()})
            case str() | int() | float() if depth:
                return stored
        raise ValueError("a widget's translation is damaged")

    phrase: Phrase = read(json.loads(text), 0)
    return phrase
