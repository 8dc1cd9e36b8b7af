"""What a file declares, as a tree, each with the lines that it takes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from wireplay.authoring.text.describing import Glossary
from wireplay.authoring.text.lexing import Lexer
from wireplay.authoring.text.spans import Span, name_from, nearest
from wireplay.authoring.text.subjects import Role
from wireplay.project.files import suffix_of
from wireplay.project.project import Project
from wireplay_graphs.checking.unit import Unit
from wireplay_graphs.editing import structure
from wireplay_graphs.model import Kind
from wireplay_graphs.problems import GraphError, Place
from wireplay_graphs.scenes.document import ComponentEntry, Document, ObjectEntry

_PARTS = {Kind.ENUM: Role.CHOICE, Kind.RECORD: Role.FIELD}


class Heading(NamedTuple):
    """`span` is its name, and `end` the place just past its last bracket or word."""

    name: str
    role: Role
    detail: str
    span: Span
    end: Place
    children: Sequence[Heading] = ()


def outline(project: Project, key: str, with_ends: bool = True) -> list[Heading]:
    """Without ends, which take most of the time, each ends with its name."""
    try:
        if suffix_of(key) == ".graph":
            unit = project.unit(key)
            ends = _Ends(unit.model.lines if with_ends else [], True)
            reader = _GraphOutline(Glossary(project.library.workspace, [unit]), unit, ends)
            return reader.headings(unit.model.declarations)
        document = project.document(key)
    except GraphError:
        return []
    return _scene_headings(
        document, _Ends(document.lines if with_ends else [], False), document.objects
    )


class _Ends:
    """Finds where the declaration that a name belongs to ends."""

    def __init__(self, lines: list[str], is_graph: bool) -> None:
        self._ends: dict[Place, Place] = {}
        lexer, line, line_start = Lexer("\n".join(lines), is_graph), 1, 0
        waiting: list[list[Place]] = [[]]  # the pieces of the unfinished entry at each depth
        last = Place(1, 1)
        for piece in lexer.pieces():
            depth = len(lexer.open)
            if piece.kind == "comment":
                continue
            while len(waiting) > depth + 1:
                self._finish(waiting.pop(), last)
            if piece.kind == "newline" or piece.text in (";", ","):
                self._finish(waiting[-1], last)
            else:
                waiting[-1].append(Place(line, piece.start - line_start + 1))
                last = Place(line, piece.end - line_start + 1)
                if piece.text == "}" and not is_graph:
                    self._finish(waiting[-1], last)
            if piece.kind == "newline":
                line, line_start = line + 1, piece.end
            waiting += [[] for _ in range(depth + 1 - len(waiting))]
        for places in waiting:
            self._finish(places, last)

    def _finish(self, places: list[Place], end: Place) -> None:
        self._ends.update(dict.fromkeys(places, end))
        places.clear()

    def of(self, place: Place, name: Span) -> Place:
        return max(self._ends.get(place, name.end), name.end)


class _GraphOutline:
    def __init__(self, glossary: Glossary, unit: Unit, ends: _Ends) -> None:
        self._glossary, self._unit, self._ends = glossary, unit, ends

    def headings(self, nodes: list[int]) -> list[Heading]:
        declared = (it for it in nodes if self._unit.model[it].kind in structure.DECLARATIONS)
        return list(filter(None, map(self._heading, declared)))

    def _heading(self, node_id: int) -> Heading | None:
        node, lines = self._unit.model[node_id], self._unit.model.lines
        if node.kind is Kind.ON:
            name, role, detail = f"on {node.name}", Role.EVENT, node.modifier
            span = name_from(lines, node.place, node.name)
        else:
            subject = self._glossary.declared(self._unit, node_id)
            name, role, detail = subject.name, subject.role, subject.signature
            span = subject.home.span if subject.home else None
        if span is None:
            return None
        children = self.headings(node.members)
        for field in node.fields if node.kind in _PARTS else ():
            if part := name_from(lines, field.place, field.name):
                children.append(Heading(field.name, _PARTS[node.kind], "", part, part.end))
        return Heading(name, role, detail, span, self._ends.of(node.place, span), children)


def _scene_headings(
    document: Document, ends: _Ends, entries: Sequence[ObjectEntry | ComponentEntry]
) -> list[Heading]:
    found = []
    for entry in entries:
        name = entry.name if isinstance(entry, ObjectEntry) else entry.type
        span = nearest(document.line_at(entry.place), entry.place, name) or Span(*entry.place)
        end = ends.of(entry.place, span)
        if isinstance(entry, ComponentEntry):
            found.append(Heading(name, Role.COMPONENT, entry.name, span, end))
        else:
            children = _scene_headings(document, ends, [*entry.components, *entry.children])
            shown = name.strip() or '""'
            found.append(Heading(shown, Role.OBJECT, entry.prefab or "", span, end, children))
    return found
