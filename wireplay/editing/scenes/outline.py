"""A file's objects with those that its prefabs bring, from the syntax alone.

Unlike a template, it has everything that the text has, unknown components too.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from wireplay_engine.scene.transform import turn_under
from wireplay_engine.world.values import Vec2
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.scenes.source import Entry, Source, is_string, items_of, string_of
from wireplay_graphs.text.strings import read_literal
from wireplay_graphs.text.syntax import Syntax

# The names from the top of the file down to an object. See `steps_for`.
Path = tuple[str, ...]


class Origin(NamedTuple):
    source: Source
    entry: Entry

    @property
    def written(self) -> str:
        """A property's value, as it was typed."""
        return self.source.written(self.entry.value)

    @property
    def string(self) -> str:
        """A property's value if that is a string, or else nothing."""
        return string_of(self.entry.value) if is_string(self.entry.value) else ""


@dataclass(eq=False, kw_only=True)
class Owner:
    """Something with properties. `origins` are its definition, then each override."""

    origins: tuple[Origin, ...] = ()
    entry: Entry | None = None  # in the outline's own file
    is_inherited: bool = False

    def setting(self, name: str) -> Origin | None:
        """The property that counts."""
        for source, entry in reversed(self.origins):
            if found := entry.setting(name):
                return Origin(source, found)
        return None

    def has_own(self, name: str) -> bool:
        return bool(self.entry and self.entry.setting(name))

    @property
    def has_base(self) -> bool:
        """Whether a prefab gives it values."""
        return len(self.origins) > (self.entry is not None)


@dataclass(eq=False)
class Part(Owner):
    """One of an object's components."""

    type: str
    name: str

    @property
    def graph(self) -> str:
        found = self.setting("graph")
        return found.written[1:-1] if found and is_string(found.entry.value) else ""


class Placement(NamedTuple):
    position: Vec2 = Vec2(0.0, 0.0)
    rotation: float = 0.0
    scale: Vec2 = Vec2(1.0, 1.0)

    def inside(self, parent: Placement) -> Placement:
        position = parent.position + (self.position * parent.scale).rotated(parent.rotation)
        rotation = parent.rotation + turn_under(parent.scale, self.rotation)
        return Placement(position, rotation, self.scale * parent.scale)

    def relative_to(self, parent: Placement) -> Placement:
        inverse = Vec2(*(1 / it if it else 1.0 for it in parent.scale))
        position = (self.position - parent.position).rotated(-parent.rotation) * inverse
        rotation = turn_under(parent.scale, self.rotation - parent.rotation) + 0.0  # never -0
        return Placement(position, rotation, self.scale * inverse)


@dataclass(eq=False)
class Item(Owner):
    """An object of the scene. Its `parts` are its components."""

    name: str
    path: Path = ()
    prefab: str = ""  # the key of the prefab that it is an instance of
    parts: list[Part] = field(default_factory=list)
    children: list[Item] = field(default_factory=list)

    def tree(self) -> Iterator[Item]:
        yield self
        for child in self.children:
            yield from child.tree()

    def string_of(self, component: str, name: str) -> str:
        """A string field, from the first component of that type that sets it."""
        settings = (part.setting(name) for part in self.parts if part.type == component)
        return next((it.string for it in settings if it), "")

    @property
    def placement(self) -> Placement:
        given = {name: self.setting(name) for name in Placement._fields}
        found = {name: _numbers(it.entry.value) if it else [] for name, it in given.items()}
        return Placement(
            Vec2(*found["position"]) if len(found["position"]) == 2 else Vec2(0.0, 0.0),
            found["rotation"][0] if found["rotation"] else 0.0,
            Vec2(*found["scale"]) if len(found["scale"]) == 2 else Vec2(1.0, 1.0),
        )


class SceneOutline:
    """`prefab_of` gives the key of a path's prefab, and its root unless that cannot be read."""

    def __init__(self, source: Source, prefab_of: Callable[[str], tuple[str, Item | None]]) -> None:
        self.source = source
        self.is_prefab = source.file.lower().endswith(".prefab")
        self._prefab_of = prefab_of
        self.top = Item("", entry=source.top)
        self._add_children(self.top, source.top)
        self.items: dict[Path, Item] = {}
        self._number(self.top)
        block = next(iter(source.top.of_kind("settings")), None)
        self.settings = Owner(origins=(Origin(source, block),) if block else (), entry=block)

    def __getitem__(self, path: Path) -> Item:
        if path and path not in self.items:
            raise Refusal("that object is no longer there")
        return self.items[path] if path else self.top

    def part(self, path: Path, index: int) -> Part:
        if not 0 <= index < len(self[path].parts):
            raise Refusal("that component is no longer there")
        return self[path].parts[index]

    def world(self, path: Path) -> Placement:
        return self[path].placement.inside(self.world(path[:-1])) if path else Placement()

    def _number(self, parent: Item) -> None:
        steps = steps_for(child.name for child in parent.children)
        for child, step in zip(parent.children, steps, strict=True):
            child.path = (*parent.path, step)
            self.items[child.path] = child
            self._number(child)

    def _add_children(self, parent: Item, block: Entry) -> None:
        inherited = {child.name: child for child in reversed(parent.children)}
        for entry in block.of_kind("object"):
            item = inherited.get(entry.name) if entry.prefab is None else None
            if item is None:
                key, base = ("", None) if entry.prefab is None else self._prefab_of(entry.prefab)
                item = _inherited(base) if base else Item("")
                item.name, item.prefab, item.is_inherited = entry.name, key, False
                parent.children.append(item)
            item.origins, item.entry = (*item.origins, Origin(self.source, entry)), entry
            for component in entry.of_kind("component"):
                self._add_part(item, component)
            self._add_children(item, entry)

    def _add_part(self, item: Item, entry: Entry) -> None:
        same = [
            part
            for part in item.parts
            if part.is_inherited and part.type == entry.type and entry.name in ("", part.name)
        ]
        if len(same) == 1 and same[0].entry is None:
            part = same[0]
        else:
            item.parts.append(part := Part(entry.type, entry.name))
        part.origins, part.entry = (*part.origins, Origin(self.source, entry)), entry


def steps_for(names: Iterable[str]) -> Iterator[str]:
    """Siblings may share a name. A repeat gets a NUL and a number, as no real name has a NUL."""
    seen: Counter[str] = Counter()
    for name in names:
        yield f"{name}\0{seen[name]}" if seen[name] else name
        seen[name] += 1


def names_of(path: Path) -> Path:
    return tuple(step.partition("\0")[0] for step in path)


def is_within(path: Path, top: Path) -> bool:
    return path[: len(top)] == top


def outermost(paths: Iterable[Path]) -> list[Path]:
    given = dict.fromkeys(paths)
    return [it for it in given if not any(it[:depth] in given for depth in range(1, len(it)))]


def _inherited(base: Item) -> Item:
    return Item(
        base.name,
        prefab=base.prefab,
        parts=[Part(it.type, it.name, origins=it.origins, is_inherited=True) for it in base.parts],
        children=[_inherited(child) for child in base.children],
        origins=base.origins,
        is_inherited=True,
    )


def _numbers(value: Syntax) -> list[float]:
    if value.kind == "literal":
        content = read_literal(value).value
        return [float(content)] if isinstance(content, int | float) else []
    if value.kind == "property":
        return _numbers(value.children[2])
    items = sorted(items_of(value), key=lambda it: it.first.text == "y")
    return [number for item in items for number in _numbers(item)]
