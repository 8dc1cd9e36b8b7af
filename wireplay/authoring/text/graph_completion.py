"""What can be written at a place in a graph."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from wireplay.authoring.choices import Chooser
from wireplay.authoring.text import keywords as words
from wireplay.authoring.text.cursor import MARKER, Cursor
from wireplay.authoring.text.describing import Glossary, namespace_subject
from wireplay.authoring.text.graph_mentions import CONTAINERS, current_state, is_phrase_key
from wireplay.authoring.text.project_names import phrase_keys, phrase_subject, spawn_props
from wireplay.authoring.text.subjects import (
    Role,
    Subject,
    Suggestion,
    by_name,
    file_subject,
    keywords,
    named_subject,
)
from wireplay.project.file_kinds import SUFFIXES
from wireplay.project.project import Project
from wireplay_graphs import types
from wireplay_graphs.checking import calls
from wireplay_graphs.checking.expressions import infer
from wireplay_graphs.checking.roots import STATE_ROOTS
from wireplay_graphs.checking.scope import Scope
from wireplay_graphs.checking.switches import SWITCH
from wireplay_graphs.checking.unit import Input, Namespace, Root, Unit
from wireplay_graphs.editing import accepting, snippets, structure
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.model import OF, Branch, Kind, Model, Node, Pin, TypeName
from wireplay_graphs.registry import Declaration, Registry
from wireplay_graphs.text.parser import read_model
from wireplay_graphs.text.strings import literal_of
from wireplay_nodes.tables.decoding import DATA_SUFFIXES

_AFTER_MODIFIER = {"sync": ("var", "global", "event"), "server": ("on",), "client": ("on",)}
_PER_INSTANCE = (Kind.PROP, Kind.VAR)
_TYPES = (Kind.ENUM, Kind.RECORD, Kind.USE)
_EXPRESSIONS = (Kind.NAME, Kind.MEMBER, Kind.CALL, Kind.START)


def graph_suggestions(
    project: Project, registry: Registry, key: str, cursor: Cursor
) -> list[Suggestion]:
    """Best first. A node is there once for each of its forms."""
    before = cursor.words_before
    is_in_state = len(cursor.open) == 1 and cursor.declaration_keyword == "state"
    if not cursor.is_in_string and (is_in_state or not cursor.open):
        if not before:
            only = ("on", "server", "client") if is_in_state else ()
            return by_name(keywords(words.DECLARATIONS, *only))
        if len(before) == 1 and before[0] in _AFTER_MODIFIER:
            return by_name(keywords(words.DECLARATIONS, *_AFTER_MODIFIER[before[0]]))
    if (draft := cursor.draft(_count_errors)) is None:
        return []
    graph = EditableGraph(draft.text, registry, key, project.files)
    marked = _marked_node(graph.model)
    # Only a call that has all its pins says what each one takes.
    missing = _Completer(project, graph, cursor).missing_pins(marked) if marked else []
    if missing:
        typed = MARKER + '"' * cursor.is_in_string
        filled = "".join(f", {name} = _" for name in missing)
        graph.replace_text(draft.text.replace(typed, typed + filled))
        marked = _marked_node(graph.model)
    return list(_Completer(project, graph, cursor, missing).at(marked)) if marked else []


def _count_errors(declaration: str) -> int | None:
    model = read_model(declaration)
    return None if _marked_node(model) is None else len(model.problems)


def _marked_node(model: Model) -> int | None:
    for node_id in model.dag:
        node = model[node_id]
        parts: list[Pin | Branch] = [*node.pins, *node.branches]
        literals = (each.literal.spelling for each in parts if each.literal)
        labels = (each.label for each in parts)
        texts = (node.name, *literals, *labels, *(each.name for each in _types_in(node)))
        if not node.unread and any(MARKER in text for text in texts):
            return node_id
    return None


def _types_in(node: Node) -> list[TypeName]:
    fields = (*node.fields, *node.results, *(it for each in node.branches for it in each.fields))
    found = [each for each in (node.type, *(field.type for field in fields)) if each]
    for each in found:  # which grows as it goes
        found += each.arguments
    return found


class _Completer:
    """For a draft. `added` are the pins that it names, and the user has not."""

    def __init__(
        self, project: Project, graph: EditableGraph, cursor: Cursor, added: Collection[str] = ()
    ) -> None:
        self._project, self._graph, self._cursor, self._added = project, graph, cursor, added
        self._unit, self._model, self._workspace = graph.unit, graph.model, graph.workspace
        self._registry, self._glossary = graph.registry, Glossary(graph.workspace, [graph.unit])

    def at(self, node_id: int) -> Iterable[Suggestion]:
        node = self._model[node_id]
        if written := next((each for each in _types_in(node) if MARKER in each.name), None):
            return by_name(self._types(written.name.partition(MARKER)[0]))
        for branch in node.branches:
            if MARKER in (branch.literal.spelling if branch.literal else branch.label):
                return self._outputs(node_id, branch.label.partition(MARKER)[0])
        for pin in node.pins:
            if pin.literal and MARKER in pin.literal.spelling:
                return self._texts((node_id, pin.key))
            if MARKER in pin.label:
                return by_name(self._open_pins(node_id, pin.key))
        match node.kind:
            case Kind.USE:
                keys = self._project.files.keys((".graph",))
                return by_name(file_subject(key) for key in keys if key != self._unit.key)
            case Kind.ON:
                return map(self._with_names, self._roots(node_id))
            case Kind.EMIT:
                return by_name(self._events())
            case Kind.GOTO:
                return by_name(self._declared_in(self._unit, (Kind.STATE,)))
        return self._expression(node_id) if node.kind in _EXPRESSIONS else ()

    def missing_pins(self, marked: int) -> list[str]:
        """Of a call that does not fit, if the marker is its last argument."""
        node = self._model[marked]
        at = structure.consumer(self._model, marked) if node.name == MARKER else None
        if self._cursor.is_in_string and node.arguments:
            at = marked, node.arguments[-1].key
            if MARKER not in (node.arguments[-1].literal or literal_of("")).spelling:
                return []
        arguments = self._model[at[0]].arguments if at else []
        if not at or at[0] in self._unit.meanings or not arguments or arguments[-1].key != at[1]:
            return []
        forms = self._forms(at[0], len(arguments))
        return [pin.name for pin in next(forms, [])]

    def _declared_in(self, unit: Unit, kinds: Iterable[Kind] = Kind) -> Iterator[Subject]:
        for name, node_id in unit.names.items():
            if unit.model[node_id].kind in kinds and MARKER not in name:
                self._workspace.member(unit, name)
                yield self._glossary.declared(unit, node_id)

    def _types(self, path: str) -> Iterator[Subject]:
        owner: object = self._unit
        for name in path.split(".")[:-1]:
            owner = self._workspace.member(owner, name) if isinstance(owner, Unit) else None
        yield from self._declared_in(owner, _TYPES) if isinstance(owner, Unit) else ()
        if not path:
            yield from map(self._glossary.type, self._registry.types.values())
            yield from CONTAINERS.values()

    def _events(self) -> Iterator[Subject]:
        for name in dict.fromkeys(self._workspace.event_names(self._unit)):
            if event := self._workspace.find_event(self._unit, name):
                yield self._glossary.declared(event.unit, event.node)

    def _roots(self, node_id: int) -> Iterator[Subject]:
        if structure.state_of(self._model, node_id):
            yield from map(self._glossary.root, STATE_ROOTS.values())
        yield from self._events()
        yield from map(self._glossary.root, self._registry.roots.values())

    def _with_names(self, subject: Subject) -> Suggestion:
        """A root or an output, with names for the values that it gives."""
        has_none = not subject.pins or self._cursor.rest_of_line.startswith("(")
        names = ", ".join(each.name for each in subject.pins)
        return Suggestion(subject, subject.name if has_none else f"{subject.name}({names})")

    def _outputs(self, node_id: int, path: str) -> Iterator[Suggestion]:
        node = self._model[node_id]
        taken = {each.label.rpartition(".")[2] for each in node.branches}
        if node.kind is Kind.FORK:
            yield Suggestion(Subject(Role.KEYWORD, "branch", *words.STATEMENTS["fork"]), "branch")
        elif declaration := accepting.declaration_at(self._unit, node_id):
            outputs = (self._glossary.output(declaration, it) for it in declaration.outputs)
            yield from (self._with_names(each) for each in outputs if each.name not in taken)
        elif node.name == SWITCH and (given := self._unit.inputs.get(node_id, {}).get("0")):
            is_bare = bool(path) or self._cursor.is_in_string
            yield from (
                it for it in self._choices(given.type, is_bare) if it.subject.name not in taken
            )
            yield from by_name(keywords(words.STATEMENTS, "else")) if not is_bare else ()

    def _choices(self, kind: types.Type, is_bare: bool = False) -> Iterator[Suggestion]:
        if isinstance(kind, types.Enum):
            is_bare |= kind.reads_as_string
            with suppress(Refusal):
                owner = "" if is_bare else f"{snippets.type_text(self._unit, kind)}."
                for name in kind.choices:
                    yield Suggestion(self._glossary.choice(kind, name), owner + name)
        elif isinstance(kind, types.Choice):
            for name in kind.choices:
                text = name if is_bare else literal_of(name).spelling
                yield Suggestion(Subject(Role.CHOICE, name, f'"{name}"'), text)

    def _texts(self, at: structure.Input) -> Iterable[Suggestion]:
        """Inside quotes."""
        if is_phrase_key(self._unit, at):
            phrases = (phrase_subject(self._project, it) for it in phrase_keys(self._project))
            return by_name(filter(None, phrases))
        kind = accepting.wanted_at(self._graph, at).type
        if isinstance(kind, types.Enum | types.Choice):
            return self._choices(kind, is_bare=True)
        if isinstance(kind, types.Path) and kind.name not in SUFFIXES:
            return by_name(map(file_subject, self._project.files.keys(tuple(DATA_SUFFIXES))))
        choices = Chooser(self._project, self._graph).at(
            at, kind if isinstance(kind, types.Path) else None
        )
        if choices is None:
            return ()
        return [
            Suggestion(
                file_subject(each.label)
                if choices.what in SUFFIXES
                else named_subject(choices.what.partition(" or ")[0], each.label, each.note),
                each.text[1:-1],
            )
            for each in choices.listed
            if each.text.startswith('"') and MARKER not in each.text
        ]

    def _expression(self, node_id: int) -> Iterator[Suggestion]:
        node, fed = self._model[node_id], structure.consumer(self._model, node_id)
        if fed and fed[0] in self._unit.named_maps and int(fed[1]) % 2 == 0:
            props = spawn_props(self._project, self._glossary, self._unit, fed[0])
            colon = "" if self._cursor.rest_of_line.startswith(":") else ": "
            yield from (Suggestion(each, each.name + colon) for each in props.values())
            return
        found = list(self._in_sight(node_id))
        wanted = accepting.wanted_at(self._graph, fed).type if fed else types.UNKNOWN
        if node.kind is Kind.START:
            found = [each for each in found if each.role in (Role.FUNC, Role.NAMESPACE)]
        elif isinstance(wanted, types.TypeOf):
            roles = (
                Role.NAMESPACE,
                Role.ENUM if wanted.named is types.ANY_ENUM else Role.COMPONENT,
            )
            found = [it for it in found if it.role in roles and (it.python or it.symbol)]
        elif node.kind is Kind.NAME and fed:
            yield from self._choices(wanted)
            pin = self._model[fed[0]].pin(fed[1])
            if pin and not pin.label and fed[1].isdigit():
                yield from (Suggestion(it, f"{it.name} = ") for it in self._open_pins(*fed))
            found += keywords(words.VALUES) + keywords(words.STATEMENTS, "start")
        elif node.kind is Kind.NAME:
            own = sum(each.home is not None for each in found)
            found[own:own] = keywords(words.STATEMENTS)
        yield from by_name(found)

    def _open_pins(self, node_id: int, key: str) -> Iterator[Subject]:
        """Those of a call that its other arguments do not fill."""
        return (pin for pins in self._forms(node_id, int(key)) for pin in pins)

    def _forms(self, node_id: int, given: int) -> Iterator[list[Subject]]:
        """For each form of a call, the pins that neither a name nor its first arguments fill."""
        node = self._model[node_id]
        if node.kind in (Kind.CALL, Kind.START, Kind.EMIT):
            named = {pin.label for pin in node.pins if pin.label not in self._added}
            filled = sum(not pin.label for pin in node.arguments[:given])
            for callee in self._events() if node.kind is Kind.EMIT else self._in_sight(node_id):
                if callee.name == node.name and len(callee.pins) >= filled:
                    yield [each for each in callee.pins[filled:] if each.name not in named]

    def _in_sight(self, node_id: int) -> Iterator[Subject]:
        """All that a node's name could stand for, the graph's own things first."""
        if self._model[node_id].pin(OF):
            receiver = self._unit.inputs.get(node_id, {}).get(OF)
            yield from self._members(receiver) if receiver else ()
            return
        unit, glossary = self._unit, self._glossary
        for source in structure.locals_at(self._model, node_id).values():
            yield glossary.local(unit, source)
        yield from self._declared_in(unit)
        for name in self._workspace.global_names():
            if name not in unit.names and (shared := self._workspace.find_global(unit, name)):
                yield glossary.declared(shared.unit, shared.node)
        yield from [current_state(unit)] if unit.states.choices else ()
        yield from self._nodes_under("", node_id)
        yield from map(glossary.type, self._registry.types.values())

    def _nodes_under(self, prefix: str, node_id: int) -> Iterator[Subject]:
        def is_under(name: str) -> bool:
            return name.startswith(prefix) and "." not in name[len(prefix) :]

        root = self._model[root_id := structure.root_of(self._model, node_id)]
        checked = next((it for it in self._unit.roots if it.node == root_id), None)
        yield from map(namespace_subject, sorted(filter(is_under, self._registry.namespaces)))
        for name in sorted(filter(is_under, self._registry.nodes)):
            for each in self._registry.nodes[name]:
                is_elsewhere = root.kind is Kind.ON and each.only_in not in ("", root.name)
                is_elsewhere |= checked is not None and not checked.allows(each)
                needs_holder = each.is_member or (each.is_property and each.parameters)
                if not (is_elsewhere or needs_holder):
                    yield self._glossary.node(each)

    def _members(self, receiver: Input) -> Iterator[Subject]:
        holder, glossary = receiver.type, self._glossary
        if isinstance(holder, Namespace):
            yield from self._nodes_under(f"{holder.name}.", receiver.node)
        elif isinstance(holder, types.TypeOf):
            yield from (each.subject for each in self._choices(holder.named, is_bare=True))
            if other := self._workspace.unit_of(holder.named):
                yield from self._declared_in(other, set(Kind) - {*_PER_INSTANCE, Kind.USE})
        elif holder is not types.UNKNOWN:
            if isinstance(holder, types.Record) and not isinstance(holder, types.GridOf):
                yield from (glossary.field(holder, name) for name in holder.fields)
            if other := self._workspace.unit_of(holder):
                yield from self._declared_in(other, (*_PER_INSTANCE, Kind.FUNC))
                yield from [current_state(other)] if other.states.choices else ()
            scope = Scope(self._workspace, Root(self._unit, receiver.node, "", Kind.ON), infer)
            fitting = (each for each in self._registry if calls.takes_first(scope, each, receiver))
            for each in sorted(fitting, key=lambda it: _rank(it, holder)):
                takes_anything = type(each.parameters[0].type) is types.Variable
                if "." not in each.name and (not takes_anything or isinstance(holder, types.Enum)):
                    found = glossary.node(each)
                    yield found if each.is_member else replace(found, pins=found.pins[1:])


def _rank(node: Declaration, holder: types.Type) -> tuple[bool, bool, str]:
    """A type's own members come before the nodes that merely take it."""
    is_own = node.is_member or node.is_property
    is_about_it = node.category == holder.name.partition("[")[0]
    return not (is_own or is_about_it), node.parameters[0].type != holder, node.name
