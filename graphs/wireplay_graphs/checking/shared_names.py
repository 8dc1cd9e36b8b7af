"""Which file declares each of a project's globals and events."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from wireplay_graphs.dependencies import Dependencies, Subject
from wireplay_graphs.model import Kind, Model
from wireplay_graphs.problems import GraphError

if TYPE_CHECKING:
    from wireplay_graphs.checking.workspace import Files

SharedName = tuple[Kind, str]
_DECLARER, _ALL = "declarer", ("shared names",)


def shared_in(model: Model) -> dict[SharedName, int]:
    found: dict[SharedName, int] = {}
    for node_id in model.declarations:
        if (node := model[node_id]).kind in (Kind.EVENT, Kind.GLOBAL):
            found.setdefault((node.kind, node.name), node_id)
    return found


class SharedNames:
    """Where several files declare one, the first counts."""

    def __init__(self, files: Files, dependencies: Dependencies) -> None:
        self._files, self._dependencies = files, dependencies
        self._sharing: list[str] = []
        self._by_file: dict[str, list[SharedName]] = {}
        self._declarers: dict[SharedName, str] | None = None

    def declarer(self, kind: Kind, name: str) -> str | None:
        self._dependencies.note((_DECLARER, kind, name))
        return self._all().get((kind, name))

    def names(self, kind: Kind) -> list[str]:
        self._dependencies.note(_ALL)
        return [name for each, name in self._all() if each is kind]

    def update(self, keys: Collection[str]) -> list[Subject]:
        """After these files have changed. Gives what is now otherwise."""
        if (former := self._declarers) is None:
            return []
        before = {key: self._by_file.pop(key, []) for key in keys}
        sharing = list(self._files.sharing())
        if sharing == self._sharing and all(
            self._declared_in(key) == names for key, names in before.items() if key in sharing
        ):
            return []
        self._declarers = None
        now = self._all()
        changed: list[Subject] = [(_DECLARER, *name) for name, _ in former.items() ^ now.items()]
        return changed if list(former) == list(now) else [*changed, _ALL]

    def _all(self) -> dict[SharedName, str]:
        if self._declarers is None:
            self._declarers = self._dependencies.reading_for(None, self._gather)
        return self._declarers

    def _gather(self) -> dict[SharedName, str]:
        self._sharing = list(self._files.sharing())
        declarers: dict[SharedName, str] = {}
        for key in self._sharing:
            for name in self._declared_in(key):
                declarers.setdefault(name, key)
        return declarers

    def _declared_in(self, key: str) -> list[SharedName]:
        if key not in self._by_file:
            try:
                self._by_file[key] = list(shared_in(self._files.model(key)))
            except GraphError:  # reported when that file is checked itself
                self._by_file[key] = []
        return self._by_file[key]
