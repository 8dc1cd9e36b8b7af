"""Each name in a checked graph, with what it stands for."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from wireplay.authoring.symbols import FILE, file_symbol, symbols_typed_into
from wireplay.authoring.text.describing import Glossary, namespace_subject
from wireplay.authoring.text.project_names import phrase_subject, spawn_props
from wireplay.authoring.text.spans import Span, name_from
from wireplay.authoring.text.subjects import Mention, Role, Subject, file_subject, named_subject
from wireplay.project.project import Project
from wireplay_graphs import types
from wireplay_graphs.checking.names import CURRENT_STATE
from wireplay_graphs.checking.unit import (
    Applied,
    CurrentState,
    EnumChoice,
    Event,
    FieldUse,
    Namespace,
    Root,
    Switch,
    Unit,
    UserRecord,
)
from wireplay_graphs.checking.workspace import MissingFile, Workspace
from wireplay_graphs.editing import accepting, structure
from wireplay_graphs.editing.file_set import referent
from wireplay_graphs.model import OF, VALUE, Branch, Kind, Pin, Source, TypeName
from wireplay_graphs.problems import Place
from wireplay_graphs.registry import Declaration

CONTAINERS = {
    "list": Subject(Role.TYPE, "list", "list[T]", "Values in order. It is shared when assigned."),
    "map": Subject(Role.TYPE, "map", "map[K, V]", "Values by key. It is shared when assigned."),
    "grid": Subject(Role.TYPE, "grid", "grid[T]", "A value for each cell of a rectangle."),
}
_NAMED = (Kind.NAME, Kind.MEMBER, Kind.CALL, Kind.START, Kind.EMIT, Kind.GOTO, Kind.ON)


def current_state(unit: Unit) -> Subject:
    doc = f"The state that the graph is in: {', '.join(unit.states.choices)}."
    return Subject(Role.FIELD, CURRENT_STATE, f"{CURRENT_STATE}: state", doc, unit.states)


class GraphMentions:
    def __init__(self, project: Project, workspace: Workspace, unit: Unit) -> None:
        self._project, self._workspace = project, workspace
        self._unit, self._model = unit, unit.model
        self._glossary = Glossary(workspace, [unit])
        self._roots = {each.node: each for each in unit.roots}
        self._locals: dict[Source, Subject] = {}

    def all(self) -> list[Mention]:
        """In the order of the text."""
        found = [each for node_id in self._model.dag for each in self._of_node(node_id)]
        return sorted(found, key=lambda each: each.span)

    def _at(
        self, place: Place, subject: Subject | None, node: int | None = None, part: str = ""
    ) -> Iterator[Mention]:
        if subject and (span := name_from(self._model.lines, place, subject.name)):
            yield Mention(span, subject, node, part)

    def _in_quotes(self, place: Place, spelling: str, subject: Subject) -> Iterator[Mention]:
        if (start := self._model.line_at(place).find(spelling, place.column - 1)) >= 0:
            yield Mention(Span(place.line, start + 2, len(spelling) - 2), subject)

    def _local(self, source: Source) -> Subject:
        if source not in self._locals:
            self._locals[source] = self._glossary.local(self._unit, source)
        return self._locals[source]

    def _of_node(self, node_id: int) -> Iterator[Mention]:
        node = self._model[node_id]
        if node.kind in _NAMED:
            yield from self._at(node.place, self._meaning(node_id))
        elif node.kind in structure.DECLARATIONS:
            yield from self._declaration(node_id)
        carried = [field for branch in node.branches for field in branch.fields]
        if node.kind in (Kind.LET, Kind.NODE, Kind.FOR, Kind.EACH):
            for name in node.loop_names or [node.name]:
                yield from self._at(node.place, self._local(Source(node_id, name)), node_id, name)
        for field in [*node.fields, *carried] if node.branches else ():
            local = self._local(Source(node_id, field.name))
            yield from self._at(field.place, local, node_id, field.name)
        for written in (node.type, *(it.type for it in (*node.fields, *node.results, *carried))):
            yield from self._type(written) if written else ()
        for branch in node.branches if node.kind is Kind.CALL else ():
            yield from self._branch(node_id, branch)
        if node.pins:
            yield from self._pins(node_id)

    def _declaration(self, node_id: int) -> Iterator[Mention]:
        node, member = self._model[node_id], self._unit.members.get(node_id)
        subject = self._glossary.declared(self._unit, node_id)
        if subject.home and (node.alias or node.kind is not Kind.USE):
            yield Mention(subject.home.span, subject, node_id)
        if node.kind is Kind.USE:
            key = file_symbol(self._workspace, node.name, self._unit.key).name
            yield from self._in_quotes(node.place, f'"{node.name}"', self._file(key))
        parts = subject.pins
        if isinstance(member, types.Enum):
            parts = tuple(self._glossary.choice(member, each) for each in member.choices)
        elif isinstance(member, Root):  # whose parameters are locals
            parts = tuple(self._results(member).values())
        by_name = {each.name: each for each in parts}
        for field in node.results if node.kind is Kind.FUNC else node.fields:
            yield from self._at(field.place, by_name.get(field.name), node_id, field.name)

    def _meaning(self, node_id: int) -> Subject | None:
        unit, glossary = self._unit, self._glossary
        node, meaning = self._model[node_id], unit.meanings.get(node_id)
        if node.kind is Kind.ON and node_id in self._roots:
            if isinstance(trigger := self._roots[node_id].trigger, Event):
                return glossary.declared(trigger.unit, trigger.node)
            return glossary.root(trigger) if trigger else None
        if node.pin(OF) and OF not in unit.inputs.get(node_id, {}):  # it was not checked
            return None
        if found := referent(self._workspace, unit, node_id):
            owner = unit if found.key == unit.key else self._workspace.units[found.key]
            return glossary.declared(owner, found.node)
        if isinstance(meaning, Applied) and isinstance(meaning.target, Declaration):
            return glossary.node(meaning.target)
        if isinstance(meaning, FieldUse) and isinstance(meaning.receiver.type, types.Record):
            return glossary.field(meaning.receiver.type, node.name)
        if isinstance(meaning, EnumChoice):
            return glossary.choice(meaning.type, node.name)
        if isinstance(meaning, CurrentState):
            return current_state(meaning.unit)
        if isinstance(kind := unit.node_types.get(node_id), types.TypeOf):
            return glossary.type(kind.named)
        return namespace_subject(kind.name) if isinstance(kind, Namespace) else None

    def _type(self, written: TypeName) -> Iterator[Mention]:
        yield from self._dotted(written.place, written.name)
        for argument in written.arguments:
            yield from self._type(argument)

    def _dotted(self, place: Place, name: str) -> Iterator[Mention]:
        """A type's name, perhaps after that of a `use`."""
        owner: object = self._unit
        for word in name.split("."):
            node_id = owner.names.get(word, 0) if isinstance(owner, Unit) else 0
            member = owner.members.get(node_id) if isinstance(owner, Unit) else None
            if isinstance(owner, Unit) and isinstance(member, Unit | UserRecord | types.Enum):
                yield from self._at(place, self._glossary.declared(owner, node_id))
            elif word == name and (kind := self._workspace.registry.types.get(name)):
                yield from self._at(place, self._glossary.type(kind))
            elif word == name:
                yield from self._at(place, CONTAINERS.get(name))
            owner, place = member, Place(place.line, place.column + len(word) + 1)

    def _branch(self, node_id: int, branch: Branch) -> Iterator[Mention]:
        unit, glossary = self._unit, self._glossary
        if (node := accepting.declaration_at(unit, node_id)) and branch.label in node.outputs:
            yield from self._at(branch.place, glossary.output(node, branch.label))
        given = unit.inputs.get(node_id, {}).get("0")
        if isinstance(unit.meanings.get(node_id), Switch) and given:
            path, _, last = branch.label.rpartition(".")
            name = str(branch.literal.value) if branch.literal else last
            if isinstance(given.type, types.Enum) and name in given.type.indexes:
                yield from self._dotted(branch.place, path) if path else ()
                after = Place(branch.place.line, branch.place.column + len(path))
                yield from self._at(after, glossary.choice(given.type, name))

    def _pins(self, node_id: int) -> Iterator[Mention]:
        node, sources = self._model[node_id], self._model.sources(node_id)
        keys = self._unit.named_maps.get(node_id)
        labelled = self._labelled(node_id) if any(pin.label for pin in node.pins) else {}
        props = spawn_props(self._project, self._glossary, self._unit, node_id) if keys else {}
        for pin in node.pins:
            source = sources.get(pin.key)
            if keys is not None and int(pin.key) % 2 == 0:
                yield from self._at(pin.place, props.get(keys.get(str(int(pin.key) + 1), "")))
                continue
            yield from self._at(pin.place, labelled.get(pin.label))
            if source and source.output != VALUE:
                yield from self._at(_after_label(pin), self._local(source))
        yield from self._texts(node_id)

    def _labelled(self, node_id: int) -> dict[str, Subject]:
        """What the names before a node's `=`s may stand for."""
        if applied := accepting.applied_at(self._unit, node_id):
            return {each.name: each for each in self._glossary.pins(applied.target)}
        root = self._roots.get(structure.root_of(self._model, node_id))
        return self._results(root) if root and self._model[node_id].kind is Kind.RETURN else {}

    def _results(self, func: Root) -> dict[str, Subject]:
        result = func.result
        if len(self._model[func.node].results) < 2 or not isinstance(result, types.Record):
            return {}
        return {name: self._glossary.field(result, name) for name in result.fields}

    def _texts(self, node_id: int) -> Iterator[Mention]:
        unit = self._unit
        named = {it: symbol for symbol, it in symbols_typed_into(self._workspace, unit, node_id)}
        for given in unit.inputs.get(node_id, {}).values():
            literal, symbol = given.pin.literal, named.get(given)
            if literal is None or not isinstance(text := literal.value, str):
                continue
            subject: Subject | None
            if isinstance(given.wanted, types.Enum) and text in given.wanted.indexes:
                subject = self._glossary.choice(given.wanted, text)
            elif symbol:
                is_file = symbol.kind == FILE
                subject = self._file(symbol.name) if is_file else named_subject(symbol.kind, text)
            else:
                is_key = is_phrase_key(unit, (node_id, given.pin.key))
                subject = phrase_subject(self._project, text) if is_key else None
            if subject:
                yield from self._in_quotes(given.pin.place, literal.spelling, subject)

    def _file(self, key: str) -> Subject:
        with suppress(MissingFile):
            return file_subject(self._project.files.key_of(key))
        return file_subject(key, exists=False)


def is_phrase_key(unit: Unit, at: structure.Input) -> bool:
    """Whether a pin takes a key of the translations."""
    node = accepting.declaration_at(unit, at[0])
    is_tr = node is not None and node.name == "tr" and not node.is_custom
    return is_tr and accepting.parameter_at(unit, at) == 0


def _after_label(pin: Pin) -> Place:
    return Place(pin.place.line, pin.place.column + len(pin.label))
