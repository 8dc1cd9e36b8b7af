"""Renaming what stands at a place in a text, with the commands that the editor has."""

from __future__ import annotations

from typing import NamedTuple

from wireplay.authoring.references import quoted_elsewhere, texts_of
from wireplay.authoring.text.graph_mentions import GraphMentions
from wireplay.authoring.text.lexing import Lexer, Piece
from wireplay.authoring.text.spans import Location
from wireplay.authoring.text.subjects import Role, Subject
from wireplay.editing.scenes import objects
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.renaming import rename_declaration
from wireplay.project.files import suffix_of
from wireplay.project.project import Project
from wireplay_graphs import types
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.model import OF, Kind
from wireplay_graphs.problems import GraphError

_MOST_PLACES = 5
_AFTER_A_DOT = (Role.VARIABLE, Role.FUNC, Role.FIELD)


class Renamed(NamedTuple):
    """The new text of each file that changes, and what the user should know."""

    texts: dict[str, str]
    notes: list[str]


def home_to_rename(subject: Subject) -> Location:
    """Raises Refusal for what cannot be renamed from here."""
    if subject.role is Role.FILE:
        raise Refusal("to change a path everywhere, rename or move the file itself")
    if subject.role is Role.NAME:
        raise Refusal(f"{subject.signature} is only text; find its references to change each")
    if subject.home is None:
        raise Refusal(f"`{subject.name}` is built in or written in Python, so it keeps its name")
    return subject.home


def rename(project: Project, subject: Subject, new: str) -> Renamed:
    """Nothing is written. Raises Refusal."""
    home = home_to_rename(subject)
    try:
        if suffix_of(home.file) != ".graph":
            texts, notes = _rename_object(project, home, new)
            return Renamed(texts, notes + _left_behind(project, subject))
        if subject.role in _AFTER_A_DOT:
            _require_known_holders(project, subject.name)
        graph = EditableGraph(
            project.files.text(home.file), project.registry, home.file, project.files
        )
        node, part = _declaring_node(project, graph, subject, home)
        texts = rename_declaration(project, graph, node, new, part)
        texts = {key: _as_laid_out(project, key, text) for key, text in texts.items()}
        return Renamed(texts, _left_behind(project, subject))
    except GraphError as error:
        problem = error.problems[0]
        raise Refusal(f"mend {problem.file} first: {problem.message}") from None


def _left_behind(project: Project, subject: Subject) -> list[str]:
    found = quoted_elsewhere(project, subject.symbol) if subject.symbol else []
    places = ", ".join(f"{each.file}:{each.place.line}" for each in found[:_MOST_PLACES])
    more = ", and more" * (len(found) > _MOST_PLACES)
    return [f'"{subject.name}" is still in {places}{more}'] if found else []


def _declaring_node(
    project: Project, graph: EditableGraph, subject: Subject, home: Location
) -> tuple[int, str]:
    if subject.symbol and subject.symbol.kind == Kind.USE:  # it may have no name written out
        return graph.unit.names[subject.name], ""
    for each in GraphMentions(project, graph.workspace, graph.unit).all():
        if each.span == home.span and each.node is not None:
            return each.node, each.part
    raise Refusal(f"mend line {home.span.line} of {home.file} first")


def _as_laid_out(project: Project, key: str, renamed: str) -> str:
    """A graph's changed roots come back in canonical form. Only their new names are wanted."""
    text = project.files.text(key)
    before, after = (
        [each for each in Lexer(it, suffix_of(key) == ".graph").pieces() if _has_words(each)]
        for it in (text, renamed)
    )
    if len(before) != len(after):  # as when a `use` is given its first alias
        return renamed
    parts, position = [], 0
    for old, new in zip(before, after, strict=True):
        parts += [text[position : old.start], new.text]
        position = old.end
    return "".join(parts) + text[position:]


def _has_words(piece: Piece) -> bool:
    return piece.kind in ("word", "string")


def _require_known_holders(project: Project, name: str) -> None:
    """A member of a value whose type is unknown might be the one, and would be left behind."""
    for key, text in texts_of(project, (".graph",)):
        unit = project.unit(key) if f".{name}" in text else None
        for node_id, inputs in unit.inputs.items() if unit else ():
            if unit and OF in inputs and inputs[OF].type is types.UNKNOWN:
                node = unit.model[node_id]
                if node.name == name:
                    is_blind = not project.is_trusted and project.config.modules
                    advice = "trust the project" if is_blind else "mend that line"
                    where = f"{key}:{node.place.line}"
                    raise Refusal(
                        f"the type before `.{name}` at {where} is unknown; {advice} first"
                    )


def _rename_object(project: Project, home: Location, new: str) -> Renamed:
    change = Change(project)
    for path, item in change.outline(home.file).items.items():
        place = item.entry.place if item.entry else None
        if place and place.line == home.span.line and 0 <= home.span.column - place.column <= 1:
            objects.rename(change, home.file, path, new)
            return Renamed(change.texts, change.notes)
    raise Refusal("that object is no longer there")
