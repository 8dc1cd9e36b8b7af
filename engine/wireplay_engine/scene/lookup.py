"""Finding objects by name and by tag, at a cost that does not depend on the scene's size."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable, Iterator, MutableSet
from typing import TYPE_CHECKING

from wireplay_engine.scene.component import ALIVE
from wireplay_engine.world.columns import Column, Tables
from wireplay_engine.world.roster import Roster

if TYPE_CHECKING:
    from wireplay_engine.scene.bare import BareObjects
    from wireplay_engine.scene.game_object import GameObject


class Lookup:
    def __init__(self, tables: Tables) -> None:
        self._tables, self._objects = tables, tables["objects"]
        self.bare: BareObjects | None = None
        self._rosters: dict[str, Roster] = {}
        # Machine code may keep what it found by these names until `_version` changes.
        self.sought: set[str] = set()
        self._version = tables["searches"].column("version", "int").cells
        self._version[0] = 1
        self._by_tag: dict[str, dict[GameObject, None]] = {}
        self._tag_columns: dict[str, Column] = {}
        self.active_counts: Counter[str] = Counter()  # by tag
        # Built by the first search, so that a game that never searches does not pay for it.
        self.by_name: dict[str, dict[GameObject, None]] | None = None
        # Entries that someone joined out of creation order. The next search sorts them.
        self._unsorted_names: set[str] = set()
        self._unsorted_tags: set[str] = set()

    def named(self, name: str) -> Iterator[GameObject]:
        if self.bare is not None:
            self.bare.wake_for(name)
        if self.by_name is None:
            self.by_name = {}
            everyone = (each for each in self._objects.owners if each and each._life == ALIVE)
            for game_object in sorted(everyone, key=lambda each: each._id):
                self.add_name(game_object)
        if name in self._unsorted_names:
            _sort(self.by_name, name, self._unsorted_names)
        return (each for each in self.by_name.get(name, ()) if each._life == ALIVE)

    def seek(self, path: str) -> None:
        """From now on, whatever could change what a path leads to changes the version."""
        self.named(path)
        for name in (path, *path.split("/")):
            if self.bare is not None and name not in self.sought:
                self.bare.note_sought(name)
            self.sought.add(name)

    def forget_answers(self) -> None:
        self._version[0] += 1

    def note_change(self, name: str) -> None:
        if name in self.sought:
            self._version[0] += 1

    def add_name(self, game_object: GameObject) -> None:
        self.note_change(game_object._name)
        if self.by_name is not None:
            _add(self.by_name, game_object._name, game_object, self._unsorted_names)

    def remove_name(self, game_object: GameObject) -> None:
        self.note_change(game_object._name)
        if self.by_name is not None:
            _remove(self.by_name, game_object._name, game_object)

    def tagged(self, tag: str) -> Iterator[GameObject]:
        """The active objects with a tag, in creation order."""
        if self.bare is not None:
            self.bare.wake_for(tag)
        if tag in self._unsorted_tags:
            _sort(self._by_tag, tag, self._unsorted_tags)
        return (each for each in self._by_tag.get(tag, ()) if each._active_in_hierarchy)

    def count_tagged(self, tag: str) -> int:
        if self.bare is not None:
            self.bare.wake_for(tag)
        return self.active_counts[tag]

    def adopt(self, game_object: GameObject, tags: tuple[str, ...]) -> None:
        """One that was bare, and so is in the rosters and the columns already."""
        game_object._tags = tags
        for tag in tags:
            _add(self._by_tag, tag, game_object, self._unsorted_tags)
            if game_object._active_in_hierarchy:
                self.active_counts[tag] += 1
        if self.by_name is not None:
            _add(self.by_name, game_object._name, game_object, self._unsorted_names)

    def count_active(self, game_object: GameObject, change: int) -> None:
        """An object has become active (1) or inactive (-1)."""
        for tag in game_object._tags:
            self.active_counts[tag] += change
            if not self.active_counts[tag]:
                del self.active_counts[tag]
            if tag in self._rosters:
                self._enrol(self._rosters[tag], game_object, change)

    def _enrol(self, roster: Roster, game_object: GameObject, change: int) -> None:
        if change > 0:
            roster.add(game_object._id, self._objects.handles.cells[game_object._row])
        else:
            roster.remove(game_object._id)

    def keep_roster(self, tag: str) -> Roster:
        """Keeps the handles of the active objects with a tag in the table `tagged TAG` from now."""
        if tag not in self._rosters:
            self._rosters[tag] = roster = Roster(self._tables, f"tagged {tag}")
            for game_object in self.tagged(tag):
                self._enrol(roster, game_object, 1)
        return self._rosters[tag]

    def tag_column(self, tag: str) -> Column:
        """A column of the objects table that says who has a tag. It is kept current from now."""
        if tag not in self._tag_columns:
            self._tag_columns[tag] = self._objects.column(f"tag:{tag}", "bool")
            self._fill_tag_column(tag)
        return self._tag_columns[tag]

    def _fill_tag_column(self, tag: str) -> None:
        for game_object in self._by_tag.get(tag, ()):
            self._tag_columns[tag].cells[game_object._row] = True

    def fill_tag_columns(self, but: Container[str]) -> None:
        """After a restore, those that are newer than the checkpoint."""
        for tag in self._tag_columns:
            if f"tag:{tag}" not in but:
                self._fill_tag_column(tag)

    def set_tags(self, game_object: GameObject, tags: tuple[str, ...]) -> None:
        for tag in game_object._tags:
            if tag not in tags:
                _remove(self._by_tag, tag, game_object)
                if tag in self._tag_columns:
                    self._tag_columns[tag].cells[game_object._row] = False
        for tag in tags:
            _add(self._by_tag, tag, game_object, self._unsorted_tags)
            if tag in self._tag_columns:
                self._tag_columns[tag].cells[game_object._row] = True
        if game_object._active_in_hierarchy and game_object._tags:
            self.count_active(game_object, -1)
        game_object._tags = tags
        if game_object._active_in_hierarchy:
            self.count_active(game_object, 1)


Index = dict[str, dict["GameObject", None]]


def _add(index: Index, key: str, game_object: GameObject, unsorted: set[str]) -> None:
    members = index.get(key)
    if members is None:
        index[key] = {game_object: None}
    elif game_object not in members:
        if next(reversed(members))._id > game_object._id:
            unsorted.add(key)
        members[game_object] = None


def _sort(index: Index, key: str, unsorted: set[str]) -> None:
    unsorted.discard(key)
    if key in index:
        index[key] = dict.fromkeys(sorted(index[key], key=lambda each: each._id))


def _remove(index: Index, key: str, game_object: GameObject) -> None:
    if key in index:
        index[key].pop(game_object, None)
        if not index[key]:
            del index[key]


class Tags(MutableSet[str]):
    """An object's tags, as a set that keeps its order."""

    def __init__(self, game_object: GameObject) -> None:
        self._owner = game_object

    @classmethod
    def _from_iterable(cls, tags: Iterable[str]) -> set[str]:  # type: ignore[override]
        return set(tags)

    def __contains__(self, tag: object) -> bool:
        return tag in self._owner._tags

    def __iter__(self) -> Iterator[str]:
        return iter(self._owner._tags)

    def __len__(self) -> int:
        return len(self._owner._tags)

    def __repr__(self) -> str:
        return f"Tags({list(self)})"

    def add(self, value: str) -> None:
        self._owner.tags = (*self, value)

    def discard(self, value: str) -> None:
        self._owner.tags = [tag for tag in self if tag != value]
