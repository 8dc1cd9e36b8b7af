"""The subjects for what the checker and the registry know."""

from __future__ import annotations

import inspect
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from wireplay.authoring.symbols import declared_by
from wireplay.authoring.text.spans import Location, name_from
from wireplay.authoring.text.subjects import InPython, Role, Subject
from wireplay.editing.scenes.fields import summary_of
from wireplay_engine.inside.components import info_of
from wireplay_graphs import types
from wireplay_graphs.checking.calls import Callee
from wireplay_graphs.checking.declarations import declared_name
from wireplay_graphs.checking.roots import STATE_ROOTS
from wireplay_graphs.checking.unit import DefaultPin, Event, Root, Unit, UserRecord, Variable
from wireplay_graphs.checking.workspace import Workspace
from wireplay_graphs.model import Comments, Field, Kind, Source
from wireplay_graphs.problems import Place
from wireplay_graphs.registry import Declaration, Effect, Parameter, RootKind
from wireplay_graphs.text.printer import print_expression
from wireplay_graphs.types import Type
from wireplay_nodes.binding.declaring import SPECS
from wireplay_nodes.manual.signatures import pins_text, signature_of, type_text
from wireplay_nodes.running.references import ComponentType

_LONGEST_VALUE = 60
_ROLES = {
    Kind.CONST: Role.CONST,
    Kind.FUNC: Role.FUNC,
    Kind.EVENT: Role.EVENT,
    Kind.RECORD: Role.RECORD,
    Kind.ENUM: Role.ENUM,
    Kind.USE: Role.NAMESPACE,
    Kind.STATE: Role.STATE,
}
_EFFECTS = {
    Effect.CHANGES_FIRST: "An action.",
    Effect.ACTION: "An action.",
    Effect.WAITS: "An action that waits.",
}


class Glossary:
    """For one state of a workspace. Of types that are declared alike, those of `near` count."""

    def __init__(self, workspace: Workspace, near: Sequence[Unit] = ()) -> None:
        self.workspace, self.registry = workspace, workspace.registry
        self._near = near
        self._nodes: dict[Declaration, Subject] = {}
        self._declared: dict[tuple[Unit, int], Subject] = {}
        self._declarers: dict[Type, tuple[Unit, int] | None] = {}

    def declared(self, unit: Unit, node_id: int) -> Subject:
        """By a declaration other than `on`."""
        if (unit, node_id) not in self._declared:
            self._declared[unit, node_id] = self._declaration(unit, node_id)
        return self._declared[unit, node_id]

    def _declaration(self, unit: Unit, node_id: int) -> Subject:
        node, member = unit.model[node_id], unit.members.get(node_id)
        name, place = declared_name(node), node.place
        if node.kind is Kind.USE:  # whose name is its alias, or else a part of its path
            skipped = len('use "') + (len(node.name) if node.alias else node.name.rfind(name))
            place = Place(place.line, place.column + skipped)
        home = _home(unit, place, name)
        head = f"{node.modifier} {node.kind} {name}".lstrip()
        symbol = declared_by(unit, node_id)
        shared_as: Hashable = None if symbol.graph and home else symbol
        role, kind = _ROLES.get(node.kind, Role.VARIABLE), None
        doc, pins = comment_of(node.comments), self.pins(member)
        listed = ", ".join(each.signature for each in pins)
        if isinstance(member, Variable):
            kind = member.type
            head += f": {kind}" + (_value(unit, node_id, "value") if node.pins else "")
        elif isinstance(member, Root):
            kind, head = member.result, f"{head}({listed})"
            if len(node.results) > 1 and isinstance(kind, types.Record):
                head += f" -> ({', '.join(f'{it}: {part}' for it, part in kind.fields.items())})"
            elif node.results:
                head += f" -> {kind}"
        elif isinstance(member, Event):
            head = f"{head}({listed})" if pins else head
        elif isinstance(member, UserRecord):
            kind, head = member.type, f"{head} {{ {listed} }}"
            shared_as = kind
        elif isinstance(member, types.Enum):
            head = f"{head} {{ {', '.join(member.choices)} }}"
            shared_as = member
        elif node.kind is Kind.USE:
            head = f'use "{node.name}"' + f" as {name}" * bool(node.alias)
            if isinstance(member, Unit):
                doc = doc or comment_of(member.model.comments, is_whole=True)
        elif node.kind is Kind.STATE:
            kind = unit.states
        return Subject(role, name, head, doc, kind, home, None, symbol, shared_as, pins)

    def local(self, unit: Unit, source: Source) -> Subject:
        node, name = unit.model[source.node], source.output
        kind = unit.locals.get(source, types.UNKNOWN)
        fields = (*node.fields, *(it for branch in node.branches for it in branch.fields))
        field = next((each for each in fields if each.name == name), None)
        head = f"{node.kind} {name}" if node.kind in (Kind.LET, Kind.NODE) else name
        doc = comment_of(field.comments if field else node.comments)
        home = _home(unit, field.place if field else node.place, name)
        return Subject(Role.PIN if field else Role.LOCAL, name, f"{head}: {kind}", doc, kind, home)

    def node(self, declaration: Declaration) -> Subject:
        if declaration not in self._nodes:
            pins = self.pins(declaration)[declaration.is_member :]
            only_in = f"Only in `on {declaration.only_in}`." if declaration.only_in else ""
            notes = " ".join(filter(None, (_EFFECTS.get(declaration.effect), only_in)))
            self._nodes[declaration] = Subject(
                Role.FIELD if declaration.is_property else Role.NODE,
                declaration.name.rpartition(".")[2],
                signature_of(declaration),
                f"{_unwrapped(declaration.doc)}\n\n{notes}".strip(),
                declaration.result,
                python=self._python_of(declaration),
                shared_as=None if self._python_of(declaration) else declaration.path,
                pins=() if declaration.is_property else pins,
            )
        return self._nodes[declaration]

    def _python_of(self, declaration: Declaration) -> InPython | None:
        holder = declaration.parameters[0].type if declaration.parameters else None
        if isinstance(holder, ComponentType) and declaration.category.startswith("components/"):
            return member_in(holder.python, declaration.name)
        function = self._functions.get((declaration.path, declaration.is_custom))
        return InPython(function) if function else None

    @cached_property
    def _functions(self) -> dict[tuple[str, bool], object]:
        own = [each for each in self.registry.own_things if each in SPECS]
        built_in = [it for it in list(SPECS) if it.__module__.startswith("wireplay_nodes.")]
        found: dict[tuple[str, bool], object] = {(SPECS[it].path, False): it for it in built_in}
        return found | {(SPECS[it].path, True): it for it in own}  # type: ignore[index]

    def pins(self, callee: Callee | object) -> tuple[Subject, ...]:
        if isinstance(callee, UserRecord):
            return tuple(self.field(callee.type, it.name, it) for it in callee.parameters)
        if isinstance(callee, Declaration):
            python = self._python_of(callee)
            return tuple(
                replace(_pin(it), python=python, shared_as=(callee.path, it.name))
                for it in callee.parameters
            )
        if not isinstance(callee, Root | Event):
            return ()
        fields = callee.unit.model[callee.node].fields
        pins = (_in_field(_pin(it), callee.unit, fields) for it in callee.parameters)
        if isinstance(callee, Event):
            return tuple(replace(it, shared_as=(Kind.EVENT, callee.name, it.name)) for it in pins)
        return tuple(pins)

    def field(self, record: types.Record, name: str, pin: Parameter | None = None) -> Subject:
        found = _pin(pin or Parameter(name, record.fields[name]))
        found = replace(found, role=Role.FIELD, shared_as=(record, name))
        if (declarer := self._declarer(record)) is None:
            return replace(found, python=InPython(record.python, name))
        node = declarer[0].model[declarer[1]]
        return _in_field(found, declarer[0], node.results or node.fields)

    def choice(self, kind: types.Enum, name: str) -> Subject:
        if kind.reads_as_string:
            owners = (it for it in self._units() if it.states is kind and name in it.names)
            if owner := next(owners, None):
                return self.declared(owner, owner.names[name])
        found = Subject(Role.CHOICE, name, f"{kind}.{name}", type=kind, shared_as=(kind, name))
        if declarer := self._declarer(kind):
            return _in_field(found, declarer[0], declarer[0].model[declarer[1]].fields)
        return found

    def type(self, kind: Type) -> Subject:
        if isinstance(kind, ComponentType):
            doc, python = summary_of(kind.python), InPython(kind.python)
            return Subject(Role.COMPONENT, kind.name, f"component {kind}", doc, python=python)
        if not isinstance(kind, types.Record | types.Enum):
            return Subject(Role.TYPE, kind.name, kind.name)
        if declarer := self._declarer(kind):
            return self.declared(*declarer)
        if isinstance(kind, types.Enum):
            return Subject(Role.ENUM, kind.name, f"enum {kind} {{ {', '.join(kind.choices)} }}")
        pins = tuple(self.field(kind, name) for name in kind.fields)
        head = f"record {kind} {{ {', '.join(each.signature for each in pins)} }}"
        doc, python = summary_of(kind.python), InPython(kind.python)
        return Subject(Role.RECORD, kind.name, head, doc, kind, python=python, pins=pins)

    def root(self, kind: RootKind) -> Subject:
        pins = tuple(map(_pin, kind.parameters))
        head = f"on {kind.name}" + f"({pins_text(kind.parameters)})" * bool(pins)
        hook = f"on_component_{kind.name}" if kind.is_lifecycle else f"on_{kind.name}"
        components = (it for it in self.registry.types.values() if isinstance(it, ComponentType))
        owners = [it.python for it in components if hook in info_of(it.python).hooks]
        python = member_in(owners[-1], hook) if owners and kind.name not in STATE_ROOTS else None
        doc, identity = _unwrapped(kind.doc), (Kind.ON, kind.name)
        return Subject(Role.EVENT, kind.name, head, doc, None, None, python, None, identity, pins)

    def output(self, declaration: Declaration, name: str) -> Subject:
        pins = tuple(map(_pin, declaration.outputs[name]))
        head = name + f"({pins_text(declaration.outputs[name])})" * bool(pins)
        doc, identity = f"A signal output of `{declaration.name}`.", (declaration.path, "", name)
        python = self._python_of(declaration)
        return Subject(Role.EVENT, name, head, doc, None, None, python, None, identity, pins)

    def _units(self) -> Iterator[Unit]:
        yield from self._near
        yield from (used for unit in self._near for used in unit.uses)
        yield from list(self.workspace.units.values())

    def _declarer(self, kind: Type) -> tuple[Unit, int] | None:
        """Of a record, an enum, or a func's several results."""
        if kind not in self._declarers:
            is_built_in = kind in self.registry.types.values() or isinstance(kind, types.GridOf)
            found = (
                (unit, node_id)
                for unit in (() if is_built_in else self._units())
                for node_id, member in unit.members.items()
                if _type_declared_by(unit, member) == kind
            )
            self._declarers[kind] = next(found, None)
        return self._declarers[kind]


def namespace_subject(name: str) -> Subject:
    return Subject(Role.NAMESPACE, name.rpartition(".")[2], name, "A group of nodes.")


def member_in(owner: type, name: str) -> InPython:
    """In the class that declares it, which may be one that `owner` extends."""
    for each in owner.__mro__:
        if name in vars(each) or name in inspect.get_annotations(each):
            return InPython(each, name)
    return InPython(owner)


def comment_of(comments: Comments | None, is_whole: bool = False) -> str:
    """The lines just above something, and the one beside it."""
    lines = [*comments.above] if comments else []
    while "" in lines and not is_whole:
        del lines[: lines.index("") + 1]
    lines += [comments.beside] if comments else []
    return " ".join(filter(None, (line.lstrip("#").strip() for line in lines)))


def _type_declared_by(unit: Unit, member: object) -> object:
    if isinstance(member, Root) and len(unit.model[member.node].results) > 1:
        return member.result
    return member.type if isinstance(member, UserRecord) else member


def _pin(parameter: Parameter) -> Subject:
    if isinstance(default := parameter.default, DefaultPin):
        text = f"{parameter.name}: {type_text(parameter.type)}{_value(*default)}"
    else:
        text = pins_text([parameter])
    return Subject(Role.PIN, parameter.name, text, type=parameter.type)


def _in_field(subject: Subject, unit: Unit, fields: Iterable[Field]) -> Subject:
    for field in fields:
        if field.name == subject.name:
            home = _home(unit, field.place, field.name)
            return replace(subject, home=home, doc=comment_of(field.comments))
    return subject


def _home(unit: Unit, place: Place, name: str) -> Location | None:
    span = name_from(unit.model.lines, place, name)
    return Location(unit.key, span) if span else None


def _value(unit: Unit, node_id: int, key: str) -> str:
    text = print_expression(unit.model, node_id, key)
    return f" = {text if len(text) <= _LONGEST_VALUE and chr(10) not in text else '...'}"


def _unwrapped(doc: str) -> str:
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in doc.split("\n\n"))
