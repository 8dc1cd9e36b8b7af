"""What stands at a place in a file, where it is declared, and where else it is used."""

from __future__ import annotations

import posixpath
import unicodedata
from collections.abc import Iterator

from wireplay.authoring import references as search
from wireplay.authoring.symbols import FILE
from wireplay.authoring.text.completion import cursor_at, suggestions_at
from wireplay.authoring.text.graph_mentions import GraphMentions
from wireplay.authoring.text.python_homes import python_home
from wireplay.authoring.text.scene_mentions import SceneMentions
from wireplay.authoring.text.scene_reading import SceneReader
from wireplay.authoring.text.spans import Location, nearest
from wireplay.authoring.text.subjects import Mention, Role, Subject
from wireplay.project.config import CONFIG_FILE
from wireplay.project.files import SOURCE_SUFFIXES, suffix_of
from wireplay.project.project import Project
from wireplay_graphs.problems import GraphError, Place

_GIVING_ROLES = (search.DECLARES, "has", "gives", "sets")


def mentions(project: Project, key: str, line: int = 0) -> list[Mention]:
    """Of a file, as far as it can be read. Given a line, those on others may be left out."""
    try:
        if suffix_of(key) == ".graph":
            return GraphMentions(project, project.library.workspace, project.unit(key)).all()
        return SceneMentions(SceneReader(project, project.draft(key))).all(line)
    except GraphError:
        return []


def mention_at(project: Project, key: str, place: Place) -> Mention | None:
    found = [each for each in mentions(project, key, place.line) if each.span.touches(place)]
    if found:
        return found[-1]
    # A keyword, or a name in a statement with a mistake, is among what could be written there.
    cursor = cursor_at(project, key, place)
    for each in suggestions_at(project, key, cursor) if cursor.word else ():
        if cursor.word in (each.subject.name, each.text):
            return Mention(cursor.span, each.subject)
    return None


def definitions(project: Project, subject: Subject) -> list[Location]:
    """A tag, an action or the like has each place that gives it."""
    if subject.home:
        return [subject.home]
    if subject.python:
        return list(filter(None, [python_home(project, subject.python)]))
    found = _found_by_name(project, subject)
    return [it for it, role in found if role in _GIVING_ROLES or it.file == CONFIG_FILE]


def references(project: Project, key: str, subject: Subject) -> list[Location]:
    """Of a subject that was found in the file `key`, with its declarations."""
    word = posixpath.basename(subject.name)
    if subject.role is Role.LOCAL:
        keys = [key]
    else:
        texts = search.texts_of(project, SOURCE_SUFFIXES)
        keys = [file for file, text in texts if word in unicodedata.normalize("NFC", text)]
    found = [
        Location(file, each.span)
        for file in dict.fromkeys([key, *keys])
        for each in mentions(project, file)
        if each.subject.identity == subject.identity
    ]
    lines = {(each.file, each.span.line) for each in found}
    # The editor's search also has the paths of `find`, and names in Python, maps and settings.
    others = (each for each, _ in _found_by_name(project, subject))
    found += [each for each in others if (each.file, each.span.line) not in lines]
    return sorted(
        {*found, *(definitions(project, subject) if subject.role is not Role.FILE else ())}
    )


def _found_by_name(project: Project, subject: Subject) -> Iterator[tuple[Location, str]]:
    if (symbol := subject.symbol) is None:
        return
    word = posixpath.basename(symbol.name)
    for each in search.references(
        project, symbol._replace(name=symbol.name if symbol.kind == FILE else word)
    ):
        if span := nearest(each.line, each.place, symbol.name) or nearest(
            each.line, each.place, word
        ):
            yield Location(each.file, span), each.role
