"""Spreading the work of a reload over several frames.

A compiled graph has its own copy of every func that it calls, so an edit to a much used file
means compiling all its users again. They can wait a few frames, unless a type has changed.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from time import perf_counter
from typing import TYPE_CHECKING

from wireplay.project.files import suffix_of
from wireplay.project.project import Project, Version, assets_of
from wireplay.reloading.swapping import outdated_graphs
from wireplay.reloading.versions import changed_keys
from wireplay_graphs.checking.unit import Event, Root, Unit, UserRecord, Variable
from wireplay_graphs.problems import GraphError
from wireplay_graphs.types import Enum

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

SECONDS_A_FRAME = 0.012


class Backlog:
    """The running graphs that were not edited themselves, and are yet to get their new code."""

    def __init__(self) -> None:
        self._keys: deque[str] = deque()

    def __len__(self) -> int:
        return len(self._keys)

    def refill(self, scene: Scene, version: Version) -> list[str]:
        """Gives the graphs that cannot wait, for `swap_in`."""
        assets = assets_of(scene)
        project, changed = assets.project, changed_keys(assets.version, version)
        if changed and all(suffix_of(key) in (".scene", ".prefab") for key in changed):
            return []
        project.go_to(version)
        outdated = outdated_graphs(scene)
        # The debugger's twins have no key of their own, and cannot wait.
        waiting = {it.key: None for it in outdated if it.key and not _is_edited(it.unit, version)}
        if waiting and not _keep_their_types(project, [it.unit for it in outdated]):
            waiting.clear()
        self._keys = deque(waiting)
        return [it.unit.key for it in outdated if it.key not in waiting]

    def due(self, all_at_once: bool = False) -> Iterator[str]:
        """Keys for `swap_graphs`, until the caller has used up a frame's share of time."""
        deadline = perf_counter() + SECONDS_A_FRAME
        while self._keys:
            yield self._keys.popleft()
            if not all_at_once and perf_counter() >= deadline:
                return


def _is_edited(unit: Unit, version: Version) -> bool:
    return unit.model.lines != version[unit.key].split("\n")


def _keep_their_types(project: Project, units: list[Unit]) -> bool:
    """Whether all that these graphs and those that they use declare is still there, unchanged."""
    present, waiting, seen = project.library.workspace.units, list(units), set(units)
    for old in waiting:  # which grows as it goes
        if present.get(old.key) is old:  # so no interface that it reads has changed
            continue
        try:
            if not _declared_in(old) <= _declared_in(project.unit(old.key)):
                return False
        except GraphError:
            return False
        waiting += [it for it in old.reads.values() if it not in seen]
        seen.update(old.reads.values())
    return True


def _declared_in(unit: Unit) -> set[object]:
    """Each declaration's name and types. States are numbered, so their order counts."""
    found: set[object] = {unit.states} if unit.states.choices else set()
    for member in unit.members.values():
        match member:
            case Variable():
                found.add((member.kind, member.name, member.type))
            case Root():
                found.add((member.name, member.result))
            case Event():
                found.add(member.signature)
            case UserRecord():
                found.add(member.type)
            case Enum():
                found.add(member)
    return found
