"""Help while typing: what can be written at a place, and the pins of the call around it."""

from __future__ import annotations

from typing import NamedTuple

from wireplay.authoring.text.cursor import Cursor
from wireplay.authoring.text.graph_completion import graph_suggestions
from wireplay.authoring.text.scene_completion import scene_suggestions
from wireplay.authoring.text.spans import Span, place_of
from wireplay.authoring.text.subjects import Subject, Suggestion
from wireplay.project.files import suffix_of
from wireplay.project.project import Project
from wireplay_graphs.problems import GraphError, Place
from wireplay_graphs.registry import Registry
from wireplay_nodes import catalog


class Completion(NamedTuple):
    """Each suggestion takes the place of `span`. The best come first."""

    span: Span
    suggestions: list[Suggestion]


class CallHelp(NamedTuple):
    """Each form of the callee, with the index of the pin that is being given, if it has that."""

    forms: list[tuple[Subject, int | None]]
    likeliest: int


def complete(project: Project, key: str, place: Place) -> Completion:
    """Whatever has been typed of the word so far: see `narrowed`."""
    cursor = cursor_at(project, key, place)
    firsts: dict[str, Suggestion] = {}
    for each in suggestions_at(project, key, cursor):
        firsts.setdefault(each.text, each)
    return Completion(cursor.span, list(firsts.values()))


def narrowed(suggestions: list[Suggestion], typed: str) -> list[Suggestion]:
    """Those that begin with what is typed, then those that hold it, then those with its letters."""
    wanted = typed.casefold()

    def rank(suggestion: Suggestion) -> int:
        text, name = suggestion.text.casefold(), suggestion.subject.name.casefold()
        letters = iter(text)
        tests = (
            suggestion.subject.name == typed,
            suggestion.text.startswith(typed),
            text.startswith(wanted) or name.startswith(wanted),
            len(wanted) > 1 and wanted in text,
            text[:1] == wanted[:1] and all(letter in letters for letter in wanted),
        )
        return tests.index(True) if any(tests) else -1

    ranked = [(found, each) for each in suggestions if (found := rank(each)) >= 0]
    return [each for _, each in sorted(ranked, key=lambda pair: pair[0])]


def call_help(project: Project, key: str, place: Place) -> CallHelp | None:
    cursor = cursor_at(project, key, place)
    if (call := cursor.call()) is None:
        return None
    at_name = Cursor(cursor.text, place_of(cursor.text, call.name.end), cursor.is_graph)
    forms: dict[str, tuple[Subject, int | None]] = {}
    for subject in (each.subject for each in suggestions_at(project, key, at_name)):
        if subject.name == call.name.text and "(" in subject.signature + "(" * bool(subject.pins):
            names = [pin.name for pin in subject.pins]
            wanted = call.label or next(iter(names[call.position :]), "")
            forms[subject.signature] = subject, names.index(wanted) if wanted in names else None
    found = list(forms.values())
    fitting = (number for number, (_, pin) in enumerate(found) if pin is not None)
    return CallHelp(found, next(fitting, 0)) if found else None


def cursor_at(project: Project, key: str, place: Place) -> Cursor:
    try:
        text = project.files.text(key)
    except GraphError:
        text = ""
    return Cursor(text, place, suffix_of(key) == ".graph")


def suggestions_at(project: Project, key: str, cursor: Cursor) -> list[Suggestion]:
    if not cursor.takes_a_name:
        return []
    try:
        if cursor.is_graph:
            return graph_suggestions(project, usable_registry(project), key, cursor)
        return scene_suggestions(project, key, cursor)
    except GraphError:  # which is among the project's problems
        return []


def usable_registry(project: Project) -> Registry:
    """While game.toml or a module has an error, what is built in still helps."""
    try:
        return project.registry
    except GraphError:
        return catalog.standard_registry()
