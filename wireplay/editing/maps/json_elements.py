"""JSON as a tree that keeps every byte of what is not changed."""

from __future__ import annotations

import copy
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from wireplay.editing.maps.elements import LAYERS, SHAPES, TiledElement, Value, stored, tidy
from wireplay_engine.world.values import Vec2
from wireplay_graphs.editing.refusal import Refusal

_SPACE = re.compile(r"\s*")
_NAME = re.compile(r'\s*("(?:[^"\\]|\\.)*")\s*:\s*')
_LIST_OF_OBJECTS = re.compile(r"\[\s*\{")
_DECODER = json.JSONDecoder()

_LISTS = dict.fromkeys(LAYERS, "layers") | {"property": "properties", "wangcolor": "colors"}
_LAYER: dict[str, Any] = {"opacity": 1, "visible": True, "x": 0, "y": 0}
_REQUIRED: dict[str, dict[str, Any]] = {  # what Tiled has no default for
    "layer": _LAYER | {"type": "tilelayer"},
    "objectgroup": _LAYER | {"type": "objectgroup", "name": "", "draworder": "topdown"},
    "object": {"name": "", "width": 0, "height": 0, "rotation": 0, "visible": True},
}


@dataclass(eq=False)
class _Member:
    """`value` is a block, or the text of any other value."""

    lead: str  # the space before it, and in an object its name and the colon
    name: str
    value: _Block | str
    trail: str = ""  # the space before the comma after it


@dataclass(eq=False)
class _Block:
    """An object, or a list of objects."""

    brackets: str
    line: str = ""  # what starts a line at its own depth, or nothing if it is all on one
    members: list[_Member] = field(default_factory=list)
    end: str = ""  # the space before the closing bracket

    def named(self, name: str) -> _Member | None:
        return next((it for it in reversed(self.members) if it.name == name), None)

    def insert(self, index: int, name: str, value: _Block | str) -> None:
        space = self.line and f"{self.line} "
        if self.members:
            lead = self.members[-1].lead
            space = lead[: len(lead) - len(lead.lstrip())]
        else:
            self.end = self.line
        if isinstance(value, _Block) and not value.members:
            value.line = space if "\n" in space else self.line
        lead = f"{space}{json.dumps(name)}:" if self.brackets == "{}" else space
        self.members.insert(index, _Member(lead, name, value))

    def put(self, name: str, value: _Block | str) -> None:
        if (found := self.named(name)) is None:  # Tiled keeps them in order
            later = (index for index, it in enumerate(self.members) if it.name > name)
            self.insert(next(later, len(self.members)), name, value)
            return
        found.value = value
        if isinstance(value, _Block):
            value.line = _line_of(found.lead, self.line)

    def text(self) -> str:
        members = (
            it.lead + (it.value if isinstance(it.value, str) else it.value.text()) + it.trail
            for it in self.members
        )
        return self.brackets[0] + ",".join(members) + self.end + self.brackets[1]


def parse_json(text: str, kind: str) -> JsonElement:
    """The text is known to be an object."""
    start = _after_space(text, 0)
    block, end = _parse(text, start, "\n" * ("\n" in text.strip()))
    assert isinstance(block, _Block)
    return JsonElement(kind, block, (text[:start], text[end:]))


def _parse(text: str, start: int, line: str) -> tuple[_Block | str, int]:
    if text[start] != "{" and not _LIST_OF_OBJECTS.match(text, start):
        end = _DECODER.raw_decode(text, start)[1]
        return text[start:end], end
    block, position = _Block("{}" if text[start] == "{" else "[]", line), start + 1
    while text[end := _after_space(text, position)] not in "}]":
        named = _NAME.match(text, position) if block.brackets == "{}" else None
        lead = named[0] if named else text[position:end]
        value, position = _parse(text, position + len(lead), _line_of(lead, line))
        block.members.append(_Member(lead, json.loads(named[1]) if named else "", value))
        if text[end := _after_space(text, position)] == ",":
            block.members[-1].trail, position = text[position:end], end + 1
    block.end = text[position:end]
    return block, end + 1


def _after_space(text: str, start: int) -> int:
    found = _SPACE.match(text, start)
    return found.end() if found else start


def _line_of(lead: str, outer: str) -> str:
    space = lead[: _after_space(lead, 0)]
    return space[space.rindex("\n") :] if "\n" in space else outer


class JsonElement(TiledElement):
    def __init__(self, kind: str, block: _Block, around: tuple[str, str] = ("", "")) -> None:
        self.kind, self._block, self._around = kind, block, around

    def __eq__(self, other: object) -> bool:
        return isinstance(other, JsonElement) and other._block is self._block

    def __hash__(self) -> int:
        return hash(self._block)

    def get(self, name: str, default: Any = "") -> Any:
        if (found := self._block.named(name)) is None:
            return default
        return json.loads(found.value if isinstance(found.value, str) else found.value.text())

    def set(self, name: str, value: Value) -> None:
        if value is not None:
            value = stored(name, value) if isinstance(value, float) else value
            self._block.put(name, json.dumps(value, ensure_ascii=False))
        elif found := self._block.named(name):
            self._block.members.remove(found)

    def is_only(self, name: str) -> bool:
        return [it.name for it in self._block.members] == [name]

    def children(self, *kinds: str) -> list[TiledElement]:
        found = self._block.named(self._home_of(kinds[0]))
        if found is None or isinstance(found.value, str):
            return []
        if self._is_single(kinds[0]):
            return [JsonElement(kinds[0], found.value)]
        if found.value.brackets == "{}" and found.value.members:
            raise Refusal("this file is from Tiled 1.1 or older; save it in a newer one first")
        blocks = (it.value for it in found.value.members if isinstance(it.value, _Block))
        elements = [JsonElement(kinds[0], block) for block in blocks]
        for element in elements if kinds[0] in LAYERS else ():
            element.kind = element.get("type").removeprefix("tile")
        return [element for element in elements if element.kind in kinds]

    def add(
        self, kind: str, before: TiledElement | None = None, /, **values: Value
    ) -> TiledElement:
        element = JsonElement(kind, block := _Block("{}"))
        if self._is_single(kind):
            self._block.put(kind, block)
        else:
            home = self._list_for(kind)
            home.insert(self._index(before) if before else len(home.members), "", block)
        for name, value in (_REQUIRED.get(kind, {}) | values).items():
            element.set(name, value)
        if kind == "objectgroup":
            element.set("objects", [])
        return element

    def remove(self, child: TiledElement) -> None:
        name = self._home_of(child.kind)
        if not self._is_single(child.kind):
            del (members := self._list_for(child.kind).members)[self._index(child)]
            if members:
                return
        self.set(name, [] if name in ("layers", "objects", "wangtiles", "chunks") else None)

    def swap(self, one: TiledElement, other: TiledElement) -> None:
        first, second = (self._list_for(it.kind).members[self._index(it)] for it in (one, other))
        first.value, second.value = second.value, first.value

    def duplicate(self, child: TiledElement) -> TiledElement:
        assert isinstance(child, JsonElement)
        home, block = self._list_for(child.kind), copy.deepcopy(child._block)
        home.insert(len(home.members), "", block)
        return JsonElement(child.kind, block)

    def walk(self) -> Iterator[TiledElement]:
        stack = [self._block]
        while stack:
            if (block := stack.pop()).brackets == "{}":
                yield JsonElement("", block)
            stack += [it.value for it in block.members if isinstance(it.value, _Block)]

    @property
    def data_holder(self) -> TiledElement:
        return self

    def data(self, is_encoded: bool) -> str | list[int]:
        found: str | list[int] = self.get("data", [])
        return found

    def set_data(self, data: str | list[int]) -> None:
        if isinstance(data, str):
            self.set("data", data.strip())
            return
        found = self._block.named("data")
        cells = found.value.split(",") if found and isinstance(found.value, str) else []
        if found and len(cells) == len(data) > 1:  # it keeps its lines
            found.value = renumbered(cells, self.get("data"), data)
        else:
            self.set("data", data)

    def shape(self) -> tuple[str, list[Vec2]]:
        for kind in SHAPES:
            if found := self.get(kind):
                return kind, [Vec2(it["x"], it["y"]) for it in found] if found is not True else []
        return "", []

    def set_shape(self, kind: str, points: Sequence[Vec2] = ()) -> None:
        for each in SHAPES:
            self.set(each, None)
        if kind:
            pairs = [{"x": tidy(x), "y": tidy(y)} for x, y in points]
            self._block.put(kind, json.dumps(pairs or True))

    def text(self) -> str:
        return self._block.text().join(self._around)

    def _is_single(self, kind: str) -> bool:
        return (self.kind, kind) == ("tile", "objectgroup")

    def _home_of(self, kind: str) -> str:
        return kind if self._is_single(kind) else _LISTS.get(kind, f"{kind}s")

    def _list_for(self, kind: str) -> _Block:
        found = self._block.named(name := self._home_of(kind))
        if found and isinstance(found.value, _Block) and found.value.brackets == "[]":
            return found.value
        self.children(kind)  # which refuses an old file's table
        self._block.put(name, made := _Block("[]"))
        return made

    def _index(self, child: TiledElement) -> int:
        assert isinstance(child, JsonElement)
        return [it.value for it in self._list_for(child.kind).members].index(child._block)


def renumbered(cells: list[str], old: Sequence[int], new: Sequence[int]) -> str:
    """A list that was split at its commas, joined again with other numbers in the same layout."""
    for index, (before, after) in enumerate(zip(old, new, strict=True)):
        if before != after:
            cells[index] = re.sub(r"[\d.]+", str(after), cells[index], count=1)
    return ",".join(cells)
