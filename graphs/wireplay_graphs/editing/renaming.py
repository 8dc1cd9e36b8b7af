"""Renames by meaning, across files. A clash, or a name that would be captured, is refused."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from wireplay_graphs import types
from wireplay_graphs.checking.declarations import declared_name
from wireplay_graphs.checking.fitting import path_of
from wireplay_graphs.checking.unit import (
    EnumChoice,
    FieldUse,
    Input,
    Root,
    Switch,
    Unit,
    UserRecord,
    VariableUse,
)
from wireplay_graphs.editing import accepting, declarations, snippets, structure
from wireplay_graphs.editing.draft import Draft
from wireplay_graphs.editing.file_set import Address, FileSet, referent
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.model import OF, Kind, Node, Source, TypeName
from wireplay_graphs.text.strings import literal_of

# Given a prefab's path and the key of the graph that names it: the graphs that get its props.
PrefabGraphs = Callable[[str, str], Collection[str]]


class Renamed(NamedTuple):
    """`kind` is the declaration's. `owner` is its name if one of its parts was renamed, else ""."""

    texts: dict[str, str]  # the new text of each file that changed, the open one too
    graph: str
    kind: Kind
    owner: str
    old: str
    new: str


def rename(
    graph: EditableGraph,
    node_id: int,
    new: str,
    *,
    part: str = "",
    others: Mapping[str, str] | None = None,
    prefab_graphs: PrefabGraphs | None = None,
) -> Renamed:
    """Renames what a node declares, or with `part` its parameter, result, field, choice or
    carried value. `graph` is changed; `others` are the project's other texts, by key."""
    graph.require(node_id)
    snippets.require_name(new)
    node = graph.model[node_id]
    old = part or declared_name(node)
    is_local = old in structure.declared_by(node) and (bool(part) or node.kind is not Kind.FUNC)
    is_part = part in [field.name for field in (*node.fields, *node.results)]
    is_declared = node.kind in structure.DECLARATIONS and node.kind is not Kind.ON
    if not (is_local or (is_declared and (is_part or not part))):
        raise Refusal(f"{structure.title(graph.model, node_id)} does not declare `{old}`")
    renamed = Renamed({}, graph.key, node.kind, node.name if part else "", old, new)
    if old == new:
        return renamed
    if (part or is_local) and new in [
        *structure.declared_by(node),
        *(it.name for it in node.fields),
    ]:
        raise Refusal(f"{structure.title(graph.model, node_id)} has `{new}` already")
    # A type's name or shape also matters where it is not written.
    names = None if node.kind in (Kind.ENUM, Kind.RECORD, Kind.USE) or part else (old, new)
    others = {
        key: text
        for key, text in (others or {}).items()
        if is_declared and (not names or any(it in text or not it.isascii() for it in names))
    }
    files = FileSet(graph, others, old)
    plan = _Plan(files, old, new)
    if is_local:
        plan.local(node_id)
    if is_declared and part:
        plan.part(node_id)
    elif is_declared:
        plan.declaration(node_id, prefab_graphs)
    meanings = _meanings(files, names)
    errors = {key: len(unit.errors) for key, unit in files.units.items()}
    locals_wanted = {key: set(unit.locals) for key, unit in files.units.items()}
    if is_local:
        locals_wanted[graph.key] ^= {Source(node_id, old), Source(node_id, new)}
    with graph.atomic():
        texts = files.apply()
        files.check()
        now = _meanings(files, names)
        for key, unit in files.units.items():
            if len(unit.errors) > errors[key]:
                raise Refusal(f"that would break {key}: {unit.errors[-1].message}")
            differs = (now.get(at, was) != was for at, was in meanings.items() if at.key == key)
            if any(differs) or set(unit.locals) != locals_wanted[key]:
                raise Refusal(f"`{new}` means something else in {key} already")
    return renamed._replace(texts=texts)


def _meanings(files: FileSet, names: Collection[str] | None) -> dict[Address, object]:
    return {
        Address(key, each): accepting.declaration_at(unit, each)
        or referent(files.workspace, unit, each)
        for key, unit in files.units.items()
        for each, node in unit.model.nodes.items()
        if (names is None or node.name in names) and each in unit.node_types
    }


class _Plan:
    def __init__(self, files: FileSet, old: str, new: str) -> None:
        self.files, self.old, self.new = files, old, new
        self.unit = files.units[files.graph.key]

    def _change(self, unit: Unit, node_id: int, change: Callable[[Node], object]) -> None:
        self.files.plan(unit, lambda draft: change(draft.edit(node_id)))

    def _name(self, unit: Unit, node_id: int) -> None:
        if unit.model[node_id].kind is Kind.USE:
            self._change(unit, node_id, lambda node: setattr(node, "alias", self.new))
        else:
            self.files.plan(unit, lambda draft: draft.respell(node_id, self.new))

    def _labels(self, node: Node) -> None:
        for pin in node.pins:
            pin.label = self.new if pin.label == self.old else pin.label

    def _all_nodes(self) -> Iterator[tuple[Unit, int]]:
        return ((unit, each) for unit in self.files.units.values() for each in unit.model.dag)

    def local(self, node_id: int) -> None:
        def step(draft: Draft) -> None:
            node = draft.edit(node_id)
            if node.alias == self.old:
                node.alias = self.new
            elif node.kind in (Kind.LET, Kind.NODE, Kind.FOR, Kind.EACH):
                node.name = self.new
            for field in (it for branch in node.branches for it in branch.fields):
                field.name = self.new if field.name == self.old else field.name
            if node.kind is Kind.ON:
                self._field(node_id, draft)
            for at in structure.readers(draft.model, node_id, self.old):
                if at[0] in self.unit.named_maps and int(at[1]) % 2 == 0:
                    _set_key(at, self.old, draft, hidden=node_id)
                else:
                    draft.cut(node_id, *at)
                    draft.join(node_id, self.new, *at)

        self.files.plan(self.unit, step)

    def _field(self, node_id: int, draft: Draft) -> None:
        node = draft.edit(node_id)
        is_result = self.old not in [field.name for field in node.fields]
        for field in node.results if is_result else node.fields:
            field.name = self.new if field.name == self.old else field.name
        if pin := node.pin(self.old):
            content = draft.take((node_id, self.old))
            pin.key = self.new
            draft.fill((node_id, self.new), content)

    def part(self, node_id: int) -> None:
        files, member = self.files, self.unit.members.get(node_id)
        twins = files.twins(node_id)
        is_result = self.old not in [field.name for field in self.unit.model[node_id].fields]
        kind: object = member.type if isinstance(member, UserRecord) else member
        if isinstance(kind, types.Type):  # two declarations that agree are one type
            twins = [
                Address(key, each)
                for key, unit in files.units.items()
                for each, other in unit.members.items()
                if (other.type if isinstance(other, UserRecord) else other) == kind
            ]
        for key, twin in twins:
            files.plan(files.units[key], partial(self._field, twin))
        if isinstance(member, Root) and is_result:
            kind = member.result
            for each in structure.subtree(self.unit.model, node_id):
                if self.unit.model[each].kind is Kind.RETURN:
                    self._change(self.unit, each, self._labels)
        else:
            for unit, user in files.uses(twins):
                self._change(unit, user, self._labels)
        if isinstance(kind, types.Enum):
            self._choice(kind, files.units.values())
        for unit, each in self._all_nodes():
            use = unit.meanings.get(each)
            is_ours = isinstance(use, FieldUse) and use.receiver.type == kind
            if is_ours and unit.model[each].name == self.old:
                self._name(unit, each)

    def _choice(self, kind: types.Enum, units: Collection[Unit]) -> None:
        """Its uses by name, as a string and as a case."""

        def is_ours(other: types.Type) -> bool:
            return other is kind if kind.reads_as_string else other == kind

        def respell(key: str, node: Node) -> None:
            next(pin for pin in node.pins if pin.key == key).literal = literal_of(self.new)

        def relabel(node: Node) -> None:
            for branch in node.branches:
                *path, last = branch.label.split(".")
                branch.label = ".".join([*path, self.new if last == self.old else last])
                if branch.literal and branch.literal.value == self.old:
                    branch.literal = literal_of(self.new)

        for unit in units:
            for each, meaning in unit.meanings.items():
                if isinstance(meaning, EnumChoice) and is_ours(meaning.type):
                    if unit.model[each].name == self.old:
                        self._name(unit, each)
                elif isinstance(meaning, Switch) and any(
                    is_ours(it.type) for it in unit.inputs.get(each, {}).values()
                ):
                    self._change(unit, each, relabel)
            for given in (it for inputs in unit.inputs.values() for it in inputs.values()):
                literal = given.pin.literal
                if literal and literal.value == self.old and is_ours(given.wanted):
                    self._change(unit, given.node, partial(respell, given.pin.key))

    def declaration(self, node_id: int, prefab_graphs: PrefabGraphs | None) -> None:
        files, node = self.files, self.unit.model[node_id]
        twins = files.twins(node_id)
        wanted = replace(node, name=self.new, alias=self.new)
        for key, twin in twins:
            model = files.units[key].model
            if (other := declarations.namesake(model, wanted)) is not None:
                raise Refusal(f"{key} has {structure.title(model, other)} already")
            self._name(files.units[key], twin)
        shared = {
            Kind.EVENT: [*files.workspace.event_names(self.unit), *files.graph.registry.roots]
        }
        shared[Kind.GLOBAL] = files.workspace.global_names()
        if self.new in shared.get(node.kind, ()):
            raise Refusal(f"the project has a `{self.new}` already")
        for unit, user in files.uses(twins):
            self._name(unit, user)
        if node.kind is Kind.STATE:
            self._choice(self.unit.states, files.units.values())
        elif node.kind in (Kind.ENUM, Kind.RECORD, Kind.USE):
            self._written_types(twins[0])
        elif node.kind is Kind.PROP and prefab_graphs:
            self._prop_keys(prefab_graphs)

    def _written_types(self, declared: Address) -> None:
        def dotted(unit: Unit, name: str) -> str:
            owner, words = unit, name.split(".")
            for index, word in enumerate(words):
                found = owner.names.get(word, 0)
                if (owner.key, found) == declared:
                    words[index] = self.new
                if not isinstance(used := owner.members.get(found), Unit):
                    break
                owner = used
            return ".".join(words)

        def retyped(unit: Unit, written: TypeName) -> TypeName:
            arguments = tuple(retyped(unit, each) for each in written.arguments)
            return TypeName(dotted(unit, written.name), arguments)

        def change(unit: Unit, node: Node) -> None:
            node.type = node.type and retyped(unit, node.type)
            carried = (field for branch in node.branches for field in branch.fields)
            for field in (*node.fields, *node.results, *carried):
                field.type = field.type and retyped(unit, field.type)
            for branch in node.branches:
                branch.label = dotted(unit, branch.label) if "." in branch.label else branch.label

        for unit, each in self._all_nodes():
            node = unit.model[each]
            if node.type or node.fields or node.results or node.branches:
                change(unit, trial := deepcopy(node))
                if trial != node:
                    self._change(unit, each, partial(change, unit))

    def _prop_keys(self, prefab_graphs: PrefabGraphs) -> None:
        for unit in self.files.units.values():
            for map_id, keys in unit.named_maps.items():
                fed = structure.consumer(unit.model, map_id)
                inputs = unit.inputs.get(fed[0], {}).values() if fed else ()
                paths = filter(None, (known_path(unit, each) for each in inputs))
                if any(self.unit.key in prefab_graphs(path, unit.key) for path in paths):
                    for key in (key for key, name in keys.items() if name == self.old):
                        at = map_id, str(int(key) - 1)
                        self.files.plan(unit, partial(_set_key, at, self.new))


def known_path(unit: Unit, given: Input) -> str:
    """The prefab on a pin: written there, or the first value of the variable that is."""
    while isinstance(given.wanted, types.Path) or given.pin.literal:
        if given.pin.literal:
            return path_of(given) if isinstance(given.pin.literal.value, str) else ""
        if given.source is None:
            break
        use, holder = unit.meanings.get(given.source.node), given.source.node
        if isinstance(use, VariableUse):
            unit, holder = use.variable.unit, use.variable.node
        inputs = unit.inputs.get(holder, {})
        if len(inputs) != 1 or OF in inputs or given in inputs.values():
            break
        (given,) = inputs.values()
    return ""


def _set_key(at: structure.Input, name: str, draft: Draft, hidden: int = 0) -> None:
    """Spells a key of `{speed: 3}`. One that matches a local is a wire from it."""
    was_text = draft.pin(at).literal is not None
    local = structure.locals_at(draft.model, at[0]).get(name)
    draft.discard(at)
    if was_text:
        draft.fill(at, literal_of(name))
    else:
        is_local = local and local.node != hidden
        draft.fill(at, local if is_local else Source(draft.add(Node(Kind.NAME, name))))
