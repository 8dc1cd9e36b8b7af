"""A set of graph files that are checked together. An edit rechecks only what it reaches."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Protocol

from wireplay_graphs import types
from wireplay_graphs.checking import (
    declarations,
    interfaces,
    lost_writes,
    records,
    roots,
    shared_lists,
    traits,
)
from wireplay_graphs.checking.accesses import Accesses
from wireplay_graphs.checking.shared_names import SharedNames, shared_in
from wireplay_graphs.checking.unit import Address, Event, Member, Root, Unit, Variable
from wireplay_graphs.dependencies import TEXT, Dependencies, Subject
from wireplay_graphs.model import Kind, Model, TypeName
from wireplay_graphs.problems import Code, GraphError, Place, Problem
from wireplay_graphs.recursion import deep_recursion
from wireplay_graphs.registry import Registry
from wireplay_graphs.text.printer import print_expression
from wireplay_graphs.types import Type

MENTIONS_SHARED = re.compile(r"\b(?:event|global)\b")
INTERFACE, UNIT = "interface", "unit"  # the subjects of a file
BODIES = 0  # in the place of a declaration's node: all of a file's roots


class MissingFile(Exception):
    """A path names no file that may be read. The message says why."""


class Files(Protocol):
    """Where graphs come from. A *key* is a file's path in the project."""

    def key_of(self, path: str, user: str) -> str:
        """The key for a path that the file `user` mentions. Raises MissingFile."""

    def model(self, key: str) -> Model:
        """Raises GraphError."""

    def text(self, key: str) -> str:
        """The text of a table, such as a CSV file. Raises GraphError."""

    def sharing(self) -> Iterable[str]:
        """The graphs that may declare events or globals for the whole project."""


class Workspace:
    """`instance_type`, if given, takes the place of the registry's.

    Among the `dependencies`, a file's INTERFACE depends on all that checking the file has read,
    and its UNIT on that and on its text. Other graphs depend only on the INTERFACE.
    """

    def __init__(
        self,
        registry: Registry,
        files: Files,
        instance_type: Callable[[str, str], types.InstanceType] | None = None,
        dependencies: Dependencies | None = None,
    ) -> None:
        self._instance_type = instance_type or registry.instance_type
        self.registry = registry
        self.files = files
        self.dependencies = dependencies or Dependencies()
        self.dependencies.on_drop.append(self._forget_units)
        self.units: dict[str, Unit] = {}
        self.revision = 0  # goes up when a unit takes another's place
        self._keys_by_type: dict[Type, str] = {}
        self._shared = SharedNames(files, self.dependencies)
        self._work: list[Address] = []  # see `working_on`
        self._resolving: set[Address] = set()
        self._unchecked_defaults: dict[Address, None] = {}

    def check(self, key: str, model: Model | None = None) -> Unit:
        """Checks a file and those that it uses. Raises GraphError only if it cannot be read."""
        unit = self.units.get(key)
        if unit is None or not unit.is_checked or unit.linked_at != self.revision:
            with deep_recursion():
                self._check_together([unit := self._unit(key, model)])
        return unit

    def update(self, keys: Collection[str], others: Iterable[Subject] = ()) -> None:
        """After the texts of these files have changed, and perhaps other subjects too."""
        with deep_recursion():
            former = {key: self.units[key] for key in keys if key in self.units}
            alike = {key: model for key, it in former.items() if (model := self._if_alike(it))}
            changed = [(INTERFACE, key) for key in keys if key not in alike]
            changed += [(UNIT, key) for key in alike]
            self.dependencies.drop([*others, *changed, *self._shared.update(keys)])
            if replaced := [former[key] for key in alike if key in self.units]:
                self._replace(replaced, alike)

    def problems(self, unit: Unit) -> list[Problem]:
        """Those of a checked file, and of all that it depends on."""
        found = (it for each in with_all_used(unit) for it in self.own_problems(each))
        return list(dict.fromkeys(found))

    def own_problems(self, unit: Unit) -> list[Problem]:
        """Those of a checked file, and why the files that it names cannot be read."""
        return [*unit.broken_uses, *unit.problems]

    # Taking in changes

    def _if_alike(self, unit: Unit) -> Model | None:
        """Its file's new model, if that has the same written interface."""
        try:
            model = self.files.model(unit.key)
        except GraphError:
            return None
        before, now = interfaces.written_interface_of(unit), interfaces.written_interface(model)
        return model if list(before.values()) == list(now.values()) else None

    def _replace(self, former: list[Unit], models: Mapping[str, Model]) -> None:
        self.revision += 1
        for old in former:
            self._forget_unit(old.key)
            self.dependencies.forget_reads_of((INTERFACE, old.key))
            self._unit(old.key, models[old.key]).states = old.states
        pairs = [(old, self.units[old.key]) for old in former]
        self._check_together([new for _, new in pairs], has_callers=True)
        unlike = [new.key for old, new in pairs if not interfaces.means_the_same(old, new)]
        self.dependencies.drop([(INTERFACE, key) for key in unlike])
        for old, new in pairs:
            if new.key in self.units:
                interfaces.hand_over(old, new)

    def _forget_units(self, dropped: set[Subject]) -> None:
        for subject in dropped:
            if subject[0] == INTERFACE:
                self._forget_unit(str(subject[1]))

    def _forget_unit(self, key: str) -> None:
        if (unit := self.units.pop(key, None)) is not None:
            self._keys_by_type.pop(unit.instance_type, None)
            for address in [it for it in self._unchecked_defaults if it[0] is unit]:
                del self._unchecked_defaults[address]

    def _relink(self, units: list[Unit]) -> None:
        """Relinks these units, and all that they have read, to the present versions."""
        relinking, waiting = interfaces.Relinking(self.units), list(units)
        while waiting and self.revision:
            relinking.relink(unit := waiting.pop())
            unit.linked_at = self.revision
            waiting += [it for it in unit.reads.values() if it.linked_at != self.revision]

    # Checking

    def _unit(self, key: str, model: Model | None = None) -> Unit:
        if key not in self.units:
            self.dependencies.graph.add_edges_from(
                [((TEXT, key), (UNIT, key)), ((INTERFACE, key), (UNIT, key))]
            )
            model = model or self.dependencies.reading_for(None, lambda: self.files.model(key))
            kind = self._instance_type(type_name(key), key)
            self.units[key], self._keys_by_type[kind] = Unit(key, model, kind), key
            declarations.collect_names(self.units[key])
        return self.units[key]

    def _check_together(self, units: list[Unit], has_callers: bool = False) -> None:
        fresh = [unit for unit in units if not unit.is_checked]
        for unit in fresh:
            unit.is_checked = True
        try:
            for each in fresh:  # which grows as it goes
                with self.working_on(each, BODIES):
                    self._check_declarations(each)
                self._check_what_is_shared(each)
                for used in each.uses:
                    if not used.is_checked:
                        used.is_checked = True
                        fresh.append(used)
            self._relink([*units, *fresh])
            traits.spread_traits(fresh, has_callers)
            for each in fresh:
                traits.check_traits(each)
                self._note_bodies_shaded(each)
                if not each.errors:
                    _warn_of_copies_and_sharing(each)
                each.problems.sort(key=lambda problem: problem.place)
        except BaseException:  # such as the editor's time limit; half a check must not be kept
            self._resolving.clear()
            self.dependencies.drop([(INTERFACE, key) for key in self.units])
            raise

    def _note_bodies_shaded(self, unit: Unit) -> None:
        """Whether `on pixel` can call a func depends on that func's body."""
        if shaders := [root for root in unit.roots if root.is_per_pixel]:
            reached: list[Root | Variable] = [*traits.with_callees(shaders), *unit.shaded]
            for key in {it.unit.key for it in reached} - {unit.key}:
                self.dependencies.graph.add_edge((UNIT, key), (INTERFACE, unit.key))

    @contextmanager
    def working_on(self, unit: Unit, node_id: int) -> Iterator[None]:
        """Whatever is looked up inside is noted as needed by that declaration, or by BODIES."""
        before, hidden = len(unit.problems), unit.hidden_problems
        self._work.append((unit, node_id))
        self.dependencies.readers.append((INTERFACE, unit.key))
        try:
            yield
        finally:
            self._work.pop()
            self.dependencies.readers.pop()
        has_errors = not all(it.is_warning for it in unit.problems[before:])
        node = unit.model[node_id] if node_id != BODIES else None
        has_errors |= unit.hidden_problems > hidden
        if node and (has_errors or (node.damage and node.kind not in interfaces.WITH_BODIES)):
            unit.faulty.add(node_id)

    def _read(self, unit: Unit) -> Unit:
        """Notes that the file being checked has read this one, and gives its present version."""
        unit = self.units.get(unit.key, unit)
        if (
            self._work
            and (reader := self._work[-1][0]) is not unit
            and unit.key not in reader.reads
        ):
            reader.reads[unit.key], reader.linked_at = unit, 0
            self.dependencies.note((INTERFACE, unit.key))
        return unit

    def _check_declarations(self, unit: Unit) -> None:
        for node_id in unit.model.declarations:
            node = unit.model[node_id]
            if node.kind is Kind.ON:
                roots.check_on(self, unit, node_id)
            elif node.kind is Kind.LOOSE:
                roots.check_top_level_loose(self, unit, node_id)
            elif node.kind is Kind.STATE:
                for member_id in node.members:
                    roots.check_on(self, unit, member_id, node.name)
            else:
                member = self._resolved(unit, node_id)
                self._check_defaults(unit, node_id)
                if isinstance(member, Root):
                    roots.check_func(self, member)
                elif node.kind in (Kind.EVENT, Kind.GLOBAL):
                    self._check_agreement(unit, node_id)

    def _check_defaults(self, unit: Unit, node_id: int) -> None:
        if (unit, node_id) in self._unchecked_defaults:
            del self._unchecked_defaults[unit, node_id]
            with self.working_on(unit, node_id):
                declarations.check_defaults(self, unit, node_id, unit.members[node_id])

    def _check_what_is_shared(self, user: Unit) -> None:
        """Finishes the globals and events that `user` names, and the records that they hold."""
        while self._unchecked_defaults:
            self._check_defaults(*next(iter(self._unchecked_defaults)))
        named = dict.fromkeys(it for it in user.needs.get(BODIES, ()) if it[0] is not user)
        for declarer, node_id in named:
            if declarer not in user.uses and _leads_to_a_fault((declarer, node_id)):
                user.uses.append(declarer)  # so that the error counts as this file's too

    def _check_agreement(self, unit: Unit, node_id: int) -> None:
        node = unit.model[node_id]
        root_kind = self.registry.roots.get(node.name)
        if node.kind is Kind.EVENT and root_kind and root_kind.is_lifecycle:
            unit.report(
                node_id,
                Code.DUPLICATE,
                f"`{node.name}` is a lifecycle hook; give the event another name",
            )
        other, other_id = self._declaration_of(node.kind, node.name) or (unit, node_id)
        self._read(other)
        is_whole = not node.damage and not other.model[other_id].damage
        if (
            other is not unit
            and is_whole
            and self._shape(other, other_id) != self._shape(unit, node_id)
        ):
            self.dependencies.note((UNIT, other.key))  # for its line
            where = f"{other.model.file}:{other.model[other_id].place.line}"
            unit.report(
                node_id,
                Code.DISAGREEMENT,
                f"`{node.name}` is declared otherwise at {where}; make them agree",
            )

    def _shape(self, unit: Unit, node_id: int) -> object:
        member = self._resolved(unit, node_id)
        pins = unit.model[node_id].pins
        defaults = [
            pin.literal.value if pin.literal else print_expression(unit.model, node_id, pin)
            for pin in pins
        ]
        if isinstance(member, Event):
            return [(each.name, each.type) for each in member.parameters], defaults
        kind = member.type if isinstance(member, Variable) else types.UNKNOWN
        return kind, defaults or [kind.lanes[0].zero]

    def _resolved(self, unit: Unit, node_id: int) -> Member:
        if self._work:
            self._read(unit)
            reader, within = self._work[-1]
            if within != BODIES:
                reader.needs.setdefault(within, []).append((unit, node_id))
        if node_id not in unit.members and unit.model[node_id].kind is Kind.RECORD:
            self._unchecked_defaults |= dict.fromkeys(records.resolve_from(self, (unit, node_id)))
        elif node_id not in unit.members:
            if (unit, node_id) in self._resolving:
                _report_circle(self._work[self._work.index((unit, node_id)) :])
                return None
            self._resolving.add((unit, node_id))
            with self.working_on(unit, node_id):
                unit.members[node_id] = declarations.resolve(self, unit, node_id)
            self._resolving.discard((unit, node_id))
            if unit.model[node_id].kind in (Kind.FUNC, Kind.EVENT):
                self._unchecked_defaults[unit, node_id] = None
        member = unit.members[node_id]
        return self._read(member) if isinstance(member, Unit) else member

    def _declaration_of(self, kind: Kind, name: str) -> Address | None:
        if (key := self._shared.declarer(kind, name)) is None:
            return None
        unit = self._unit(key)
        node_id = (unit.event_names if kind is Kind.EVENT else unit.names).get(name)
        if node_id is None or unit.model[node_id].kind is not kind:  # its name is taken there
            node_id = shared_in(unit.model)[kind, name]
        return unit, node_id

    def _find_shared(self, user: Unit, kind: Kind, name: str) -> Member:
        """Finds a global or an event in the project, or else in a file that `user` uses."""
        found = self._declaration_of(kind, name)
        if found is None:
            for use in user.use_nodes:
                if isinstance(used := self._resolved(user, use), Unit):
                    other = (used.event_names if kind is Kind.EVENT else used.names).get(name)
                    if other is not None and used.model[other].kind is kind:
                        found = used, other
        if found is None:
            return None
        if self._work:
            user.needs.setdefault(BODIES, []).append(found)
        return self._resolved(*found)

    # What the checker's parts ask for.

    def member(self, unit: Unit, name: str) -> Member:
        if (node_id := unit.names.get(name)) is None:
            return None
        known = unit.members.get(node_id)
        if isinstance(known, Variable) and self._work and self._work[-1] == (unit, BODIES):
            return known  # a body reads a variable of its own file, so there is nothing to note
        return self._resolved(unit, node_id)

    def member_for(self, user: Unit, unit: Unit, name: str) -> Member:
        """`user` then depends on that file, even if it came by way of a global or an event."""
        if name in unit.names and unit is not user and unit not in user.uses:
            user.uses.append(unit)
        return self.member(unit, name)

    def unit_of(self, kind: Type) -> Unit | None:
        key = self._keys_by_type.get(kind)
        return None if key is None else self._read(self.units[key])

    def resolve_type(self, unit: Unit, node_id: int, written: TypeName) -> Type:
        return declarations.resolve_type(self, unit, node_id, written)

    def used_by(self, unit: Unit, node_id: int) -> Unit | None:
        try:
            key = self.files.key_of(unit.model[node_id].name, unit.key)
            self.dependencies.note((INTERFACE, key))
            used = self._read(self._unit(key))
        except MissingFile as error:
            node = unit.model[node_id]
            quote = unit.model.line_at(node.place).find('"', node.place.column) + 1
            unit.report(
                node_id,
                Code.MISSING_FILE,
                str(error),
                Place(node.place.line, quote or node.place.column),
            )
            unit.missing_uses += [] if node.alias else [declarations.declared_name(node)]
        except GraphError as error:
            unit.broken_uses += error.problems
        else:
            unit.uses.append(used)
            return used
        return None

    def find_global(self, user: Unit, name: str) -> Variable | None:
        member = self._find_shared(user, Kind.GLOBAL, name)
        return member if isinstance(member, Variable) else None

    def project_global(self, name: str) -> Variable | None:
        found = self._declaration_of(Kind.GLOBAL, name)
        return self.find_global(found[0], name) if found else None

    def find_event(self, user: Unit, name: str) -> Event | None:
        if name in user.event_names:
            member = self._resolved(user, user.event_names[name])
        else:
            member = self._find_shared(user, Kind.EVENT, name)
        return member if isinstance(member, Event) else None

    def global_names(self) -> list[str]:
        return self._shared.names(Kind.GLOBAL)

    def event_names(self, user: Unit) -> list[str]:
        return [*user.event_names, *self._shared.names(Kind.EVENT)]


def type_name(key: str) -> str:
    """The name of the type of a graph's instances."""
    stem = posixpath.basename(key).partition(".")[0].partition("#")[0]
    return "".join(word.capitalize() for word in re.findall(r"[^\W_]+", stem)) or "Graph"


def with_all_used(unit: Unit) -> list[Unit]:
    closure, seen = [unit], {unit}
    for each in closure:  # which grows as it goes
        closure += [used for used in dict.fromkeys(each.uses) if used not in seen]
        seen.update(each.uses)
    return closure


def _report_circle(circle: list[Address]) -> None:
    """At its first declaration, wherever the check happened to enter it."""
    unit, node_id = min(circle, key=lambda it: (it[0].key, it[0].model[it[1]].place))
    unit.report(node_id, Code.CYCLE, f"`{unit.model[node_id].name}` is defined in terms of itself")


def _leads_to_a_fault(start: Address) -> bool:
    found, seen = [start], {start}
    for unit, node_id in found:  # which grows as it goes
        if node_id in unit.faulty or not unit.members.get(node_id):
            return True
        found += [it for it in dict.fromkeys(unit.needs.get(node_id, ())) if it not in seen]
        seen.update(unit.needs.get(node_id, ()))
    return False


def _warn_of_copies_and_sharing(unit: Unit) -> None:
    shared_lists.warn_of_repeats(unit)
    for root in (each for each in unit.roots if each.changes_values):
        accesses = Accesses(unit, root.node)
        lost_writes.warn_of_lost_writes(accesses)
        shared_lists.warn_of_sharing(accesses)
