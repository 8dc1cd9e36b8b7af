"""The subjects for what a project has outside its graphs: fields, props and translations."""

from __future__ import annotations

import enum
from contextlib import suppress

from wireplay.authoring.text.describing import Glossary, member_in
from wireplay.authoring.text.spans import Location, Span, place_of
from wireplay.authoring.text.subjects import Role, Subject
from wireplay.project.components import field_type
from wireplay.project.project import Project
from wireplay_engine.inside.components import info_of
from wireplay_engine.scene.component import Component
from wireplay_graphs import types
from wireplay_graphs.checking.unit import Unit
from wireplay_graphs.checking.workspace import MissingFile
from wireplay_graphs.editing import structure
from wireplay_graphs.editing.renaming import known_path
from wireplay_graphs.model import Kind
from wireplay_graphs.problems import GraphError
from wireplay_nodes.binding.components import field_docs
from wireplay_nodes.manual.signatures import literal_text, type_text


def fields_of(project: Project, kind: type[Component]) -> dict[str, Subject]:
    """Those that a file can set."""
    found, docs, info = {}, field_docs(kind), info_of(kind)
    for name, default in info.defaults.items():
        wanted = field_type(project, kind, name)
        if isinstance(annotation := info.types[name], enum.EnumType):
            wanted = types.Enum(annotation.__name__, annotation.__members__)
        head = f"{kind.__name__}.{name}: {type_text(wanted)}"
        if isinstance(wanted, types.Scalar | types.Choice) or getattr(wanted, "is_vector", False):
            with suppress(TypeError, ValueError):  # a game's own default may be anything
                head += f" = {literal_text(wanted, default)}"
        python = member_in(kind, name)
        found[name] = Subject(Role.FIELD, name, head, docs.get(name, ""), wanted, python=python)
    return found


def props_of(glossary: Glossary, unit: Unit) -> dict[str, Subject]:
    props = (each for each in unit.variables if each.kind is Kind.PROP)
    return {each.name: glossary.declared(unit, each.node) for each in props}


def spawn_props(project: Project, glossary: Glossary, unit: Unit, node: int) -> dict[str, Subject]:
    """What the keys of a map may be, if that gives the props of a known prefab."""
    fed = structure.consumer(unit.model, node)
    found: dict[str, Subject] = {}
    for given in unit.inputs.get(fed[0], {}).values() if fed else ():
        if given.wanted.name == "prefab" and (path := known_path(unit, given)):
            with suppress(MissingFile, GraphError):
                for root in project.draft(project.files.key_of(path)).objects[:1]:
                    for component in root.components:
                        found = fields_of(project, component.kind) | found
                    for graph in (it for each in root.components for it in each.graphs):
                        found |= props_of(glossary, graph.unit)
    return dict(sorted(found.items(), key=lambda item: item[1].role is Role.FIELD))


def phrase_keys(project: Project) -> list[str]:
    with suppress(GraphError):
        if file := project.translation_file():
            return list(file.rows)
    return []


def phrase_subject(project: Project, key: str) -> Subject | None:
    """A key of the translations, with its text in each language."""
    with suppress(GraphError):
        if (file := project.translation_file()) and (row := file.rows.get(key)):
            doc = "\n\n".join(f"{name}: {cell.text}" for name, cell in row.items() if name)
            place = place_of(file.source.text, row[""].at)
            home = Location(file.source.key, Span(*place, len(key)))
            return Subject(Role.NAME, key, f'tr("{key}")', doc, home=home)
    return None
