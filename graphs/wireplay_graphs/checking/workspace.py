"""A set of graph files that are checked together, each once."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable
from typing import Protocol

from wireplay_graphs import types
from wireplay_graphs.checking import declarations, lost_writes, records, roots, shared_lists, traits
from wireplay_graphs.checking.accesses import Accesses
from wireplay_graphs.checking.unit import Event, Member, Root, Unit, Variable
from wireplay_graphs.model import Kind, Model, TypeName
from wireplay_graphs.problems import Code, GraphError, Problem
from wireplay_graphs.recursion import deep_recursion
from wireplay_graphs.registry import Registry
from wireplay_graphs.text.printer import print_expression
from wireplay_graphs.types import Type

MENTIONS_SHARED = re.compile(r"\b(?:event|global)\b")


class MissingFile(Exception):
    """A path names no file that may be read. The message says why."""


class Files(Protocol):
    """Where graphs come from. A *key* is a file's path in the project."""

    def key_of(self, path: str, user: str) -> str:
        """The key for a path that the file `user` mentions. Raises MissingFile."""

    def model(self, key: str) -> Model:
        """Raises GraphError."""

    def text(self, key: str) -> str:
        """Of a table. Raises GraphError."""

    def sharing(self) -> Iterable[str]:
        """The graphs that may declare events or globals for the whole project."""


class Workspace:
    """`instance_type`, if given, takes the place of the registry's."""

    def __init__(
        self,
        registry: Registry,
        files: Files,
        instance_type: Callable[[str, str], types.InstanceType] | None = None,
    ) -> None:
        self._instance_type = instance_type or registry.instance_type
        self.registry = registry
        self.files = files
        self.units: dict[str, Unit] = {}
        self._by_type: dict[Type, Unit] = {}
        self._resolving: set[tuple[Unit, int]] = set()
        self._shared: dict[tuple[Kind, str], tuple[Unit, int]] | None = None
        self._broken_uses: dict[Unit, list[Problem]] = {}
        # A global or an event is resolved without a check of the whole file that declares it.
        self._declarers: dict[Unit, dict[Unit, None]] = {}  # by the file that names one
        self._unchecked_defaults: dict[tuple[Unit, int], None] = {}

    def check(self, key: str, model: Model | None = None) -> Unit:
        """Checks a file and those that it uses. Raises GraphError only for its own syntax."""
        with deep_recursion():
            unit = self._unit(key, model)
            fresh = [unit] if not unit.is_checked else []
            unit.is_checked = True
            for each in fresh:  # which grows as it goes
                self._check_declarations(each)
                self._check_what_is_shared(each)
                for used in each.uses:
                    if not used.is_checked:
                        used.is_checked = True
                        fresh.append(used)
            traits.spread_traits(fresh)
            for each in fresh:
                traits.check_traits(each)
                if not each.errors:
                    _warn_of_copies_and_sharing(each)
                each.problems.sort(key=lambda problem: problem.place)
        return unit

    def problems(self, unit: Unit) -> list[Problem]:
        """Those of a checked file, and of all that it depends on."""
        closure = [unit]
        seen = {unit}
        for each in closure:
            closure += [used for used in dict.fromkeys(each.uses) if used not in seen]
            seen.update(each.uses)
        return list(dict.fromkeys(it for each in closure for it in self.own_problems(each)))

    def own_problems(self, unit: Unit) -> list[Problem]:
        """Those of a checked file, and the syntax errors of the files that it names."""
        return [*self._broken_uses.get(unit, ()), *unit.problems]

    def _unit(self, key: str, model: Model | None = None) -> Unit:
        if key not in self.units:
            stem = posixpath.basename(key).partition(".")[0].partition("#")[0]
            name = "".join(word.capitalize() for word in re.findall(r"[^\W_]+", stem)) or "Graph"
            kind = self._instance_type(name, key)
            self.units[key] = self._by_type[kind] = Unit(key, model or self.files.model(key), kind)
            declarations.collect_names(self.units[key])
        return self.units[key]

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
            declarations.check_defaults(self, unit, node_id, unit.members[node_id])

    def _check_what_is_shared(self, user: Unit) -> None:
        """Finishes the globals and events that `user` names, and the records that they hold."""
        while owed := [it for it in self._unchecked_defaults if not it[0].is_checked]:
            for unit, node_id in owed:
                self._check_defaults(unit, node_id)
        for declarer in self._declarers.pop(user, ()):
            if declarer is not user and self.problems(declarer):  # the declaration's, perhaps
                user.uses.append(declarer)

    def _check_agreement(self, unit: Unit, node_id: int) -> None:
        node = unit.model[node_id]
        root_kind = self.registry.roots.get(node.name)
        if node.kind is Kind.EVENT and root_kind and root_kind.is_lifecycle:
            unit.report(
                node_id,
                Code.DUPLICATE,
                f"`{node.name}` is a lifecycle hook; give the event another name",
            )
        other, other_id = self._shared_names().get((node.kind, node.name), (unit, node_id))
        is_whole = not node.damage and not other.model[other_id].damage
        if (
            other is not unit
            and is_whole
            and self._shape(other, other_id) != self._shape(unit, node_id)
        ):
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
        if node_id not in unit.members and unit.model[node_id].kind is Kind.RECORD:
            self._unchecked_defaults |= dict.fromkeys(records.resolve_from(self, (unit, node_id)))
        elif node_id not in unit.members:
            if (unit, node_id) in self._resolving:
                unit.report(
                    node_id,
                    Code.CYCLE,
                    f"`{unit.model[node_id].name}` is defined in terms of itself",
                )
                return None
            self._resolving.add((unit, node_id))
            unit.members[node_id] = declarations.resolve(self, unit, node_id)
            self._resolving.discard((unit, node_id))
            if unit.model[node_id].kind in (Kind.FUNC, Kind.EVENT):
                self._unchecked_defaults[unit, node_id] = None
        return unit.members[node_id]

    def _shared_names(self) -> dict[tuple[Kind, str], tuple[Unit, int]]:
        if self._shared is None:
            self._shared = {}
            for key in self.files.sharing():
                try:
                    unit = self._unit(key)
                except GraphError:  # reported when that file is checked itself
                    continue
                for node_id in unit.model.declarations:
                    node = unit.model[node_id]
                    if node.kind in (Kind.EVENT, Kind.GLOBAL):
                        self._shared.setdefault((node.kind, node.name), (unit, node_id))
        return self._shared

    def _find_shared(self, user: Unit, kind: Kind, name: str) -> Member:
        """In the project, or else in a file that `user` uses."""
        found = self._shared_names().get((kind, name))
        if found is None:
            for use in user.use_nodes:
                if isinstance(used := self._resolved(user, use), Unit):
                    other = (used.event_names if kind is Kind.EVENT else used.names).get(name)
                    if other is not None and used.model[other].kind is kind:
                        found = used, other
        if found is None:
            return None
        self._declarers.setdefault(user, {})[found[0]] = None
        return self._resolved(*found)

    # What the checker's parts ask for.

    def member(self, unit: Unit, name: str) -> Member:
        return self._resolved(unit, unit.names[name]) if name in unit.names else None

    def member_for(self, user: Unit, unit: Unit, name: str) -> Member:
        """`user` then depends on that file, even if it came by way of a global or an event."""
        if name in unit.names and unit is not user and unit not in user.uses:
            user.uses.append(unit)
        return self.member(unit, name)

    def unit_of(self, kind: Type) -> Unit | None:
        return self._by_type.get(kind)

    def resolve_type(self, unit: Unit, node_id: int, written: TypeName) -> Type:
        return declarations.resolve_type(self, unit, node_id, written)

    def used_by(self, unit: Unit, node_id: int) -> Unit | None:
        try:
            used = self._unit(self.files.key_of(unit.model[node_id].name, unit.key))
        except MissingFile as error:
            unit.report(node_id, Code.MISSING_FILE, str(error))
        except GraphError as error:
            self._broken_uses.setdefault(unit, []).extend(error.problems)
        else:
            unit.uses.append(used)
            return used
        return None

    def find_global(self, user: Unit, name: str) -> Variable | None:
        member = self._find_shared(user, Kind.GLOBAL, name)
        return member if isinstance(member, Variable) else None

    def project_global(self, name: str) -> Variable | None:
        found = self._shared_names().get((Kind.GLOBAL, name))
        return self.find_global(found[0], name) if found else None

    def find_event(self, user: Unit, name: str) -> Event | None:
        if name in user.event_names:
            member = self._resolved(user, user.event_names[name])
        else:
            member = self._find_shared(user, Kind.EVENT, name)
        return member if isinstance(member, Event) else None

    def global_names(self) -> list[str]:
        return [name for kind, name in self._shared_names() if kind is Kind.GLOBAL]

    def event_names(self, user: Unit) -> list[str]:
        shared = [name for kind, name in self._shared_names() if kind is Kind.EVENT]
        return [*user.event_names, *shared]


def _warn_of_copies_and_sharing(unit: Unit) -> None:
    shared_lists.warn_of_repeats(unit)
    for root in unit.roots:
        accesses = Accesses(unit, root.node)
        lost_writes.warn_of_lost_writes(accesses)
        shared_lists.warn_of_sharing(accesses)
