"""XML as a tree that keeps every byte of what is not changed. ElementTree keeps no layout."""

from __future__ import annotations

import copy
import html
import re
from collections.abc import Iterator, Sequence
from typing import Any

from wireplay.editing.maps.elements import SHAPES, TiledElement, Value, stored, tidy
from wireplay_engine.world.values import Vec2

_MARKUP = re.compile(
    r"""<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>|<!DOCTYPE[^\[>]*(?:\[.*?]\s*)?>"""
    r"""|<(/?)([^\s/>]+)[^>"']*(?:(?:"[^"]*"|'[^']*')[^>"']*)*>""",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")
_COMMENT = re.compile("<!--.*?-->", re.DOTALL)
_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\n": "&#10;", "\t": "&#9;"}
)
_WRAPPERS = {"property": "properties", "wangset": "wangsets"}
# The order in which Tiled writes an element's children. All others are 4.
_RANKS = dict.fromkeys(("editorsettings", "tileoffset", "grid", "transformations"), 0)
_RANKS |= {"properties": 1, "image": 2, "tileset": 2, "wangcolor": 2, "terraintypes": 2}
_RANKS |= {"tile": 3, "animation": 5, "wangsets": 5}
_DEFAULTS = {("visible", True), ("locked", False), ("type", "string")}  # which Tiled leaves out


def parse_xml(text: str) -> XmlElement:
    """The text is known to be well formed."""
    stack, position = [XmlElement("", "", "")], 0
    for found in _MARKUP.finditer(text):
        if found[2] is None:  # a comment or the like stays in the text around it
            continue
        if found.start() > position:
            stack[-1].content.append(text[position : found.start()])
        position = found.end()
        if found[1]:
            stack.pop().closer = found[0]
            continue
        before = stack[-1].content[-1] if stack[-1].content else ""
        indent = before.rpartition("\n")[2] if isinstance(before, str) else ""
        element = XmlElement(found[2], found[0], indent if indent.isspace() else "")
        stack[-1].content.append(element)
        if not found[0].endswith("/>"):
            stack.append(element)
    file = stack[0]
    file.content.append(text[position:])
    (top,) = file.elements()
    top.file = file
    return top


class XmlElement(TiledElement):
    def __init__(self, kind: str, opener: str, indent: str) -> None:
        self.kind, self.opener, self.indent = kind, opener, indent
        self.content: list[XmlElement | str] = []
        self.closer = ""
        self.file: XmlElement | None = None  # of the top element: it, and the text around it

    def get(self, name: str, default: Any = "") -> Any:
        found = self._attribute(name)
        return html.unescape(found[2][1:-1]) if found else default

    def set(self, name: str, value: Value) -> None:
        if isinstance(value, bool | str) and (name, value) in _DEFAULTS:
            value = None
        if self.kind == "property" and name == "value" and self.closer:  # it had several lines
            self.content.clear()
            self._close_if_empty()
        written = "" if value is None else f' {name}="{_written(name, value)}"'
        end = len(self.opener.removesuffix(">").removesuffix("/").rstrip())
        start, end = found.span() if (found := self._attribute(name)) else (end, end)
        self.opener = self.opener[:start] + written + self.opener[end:]

    def is_only(self, name: str) -> bool:
        return not self.content and [it[0] for it in _ATTRIBUTE.findall(self.opener)] == [name]

    def elements(self, *kinds: str) -> list[XmlElement]:
        elements = (it for it in self.content if isinstance(it, XmlElement))
        return [it for it in elements if not kinds or it.kind in kinds]

    def children(self, *kinds: str) -> list[TiledElement]:
        holders = self.elements(_WRAPPERS[kinds[0]]) if kinds[0] in _WRAPPERS else [self]
        return [child for holder in holders for child in holder.elements(*kinds)]

    def add(
        self, kind: str, before: TiledElement | None = None, /, **values: Value
    ) -> TiledElement:
        holder = self
        if wrapper := _WRAPPERS.get(kind):
            holder = next(iter(self.elements(wrapper)), None) or self._insert(wrapper)
        element = holder._insert(kind, before)
        for name, value in values.items():
            element.set(name, value)
        return element

    def remove(self, child: TiledElement) -> None:
        assert isinstance(child, XmlElement)
        if child not in self.content:
            wrapper = next(it for it in self.elements() if child in it.content)
            wrapper.remove(child)
            if not wrapper.content:
                self.remove(wrapper)
            return
        index = self.content.index(child)
        del self.content[index]
        if index and isinstance(before := self.content[index - 1], str):
            self.content[index - 1 : index] = filter(None, [before.rstrip()])
        self._close_if_empty()

    def swap(self, one: TiledElement, other: TiledElement) -> None:
        assert isinstance(one, XmlElement) and isinstance(other, XmlElement)
        first, second = self.content.index(one), self.content.index(other)
        self.content[first], self.content[second] = other, one

    def duplicate(self, child: TiledElement) -> TiledElement:
        assert isinstance(child, XmlElement)
        twin = self._insert(child.kind)
        twin.opener, twin.closer = child.opener, child.closer
        twin.content = copy.deepcopy(child.content)
        return twin

    def walk(self) -> Iterator[TiledElement]:
        stack = [self]
        while stack:
            yield (element := stack.pop())
            stack += element.elements()

    @property
    def data_holder(self) -> TiledElement:
        return next(iter(self.elements("data")), None) or self.add("data", encoding="csv")

    def data(self, is_encoded: bool) -> str | list[int]:
        if not is_encoded:
            return [int(tile.get("gid", 0)) for tile in self.elements("tile")]
        text = _COMMENT.sub("", "".join(it for it in self.content if isinstance(it, str)))
        return html.unescape(text.replace("<![CDATA[", "").replace("]]>", ""))

    def set_data(self, data: str | list[int]) -> None:
        self._open()
        if isinstance(data, str):
            self.content = [data]
            return
        line = f"\n{self.indent} "
        tiles = (f'{line}<tile gid="{it}"/>' if it else f"{line}<tile/>" for it in data)
        self.content = [*tiles, f"\n{self.indent}"]

    def shape(self) -> tuple[str, list[Vec2]]:
        for found in self.elements(*SHAPES):
            pairs = (pair.split(",") for pair in found.get("points").split())
            return found.kind, [Vec2(float(x), float(y)) for x, y in pairs]
        return "", []

    def set_shape(self, kind: str, points: Sequence[Vec2] = ()) -> None:
        for found in self.elements(*SHAPES):
            self.remove(found)
        if kind:
            self.add(kind, points=" ".join(f"{tidy(x)},{tidy(y)}" for x, y in points) or None)

    def text(self) -> str:
        pieces: list[str] = []
        stack: list[XmlElement | str] = [self.file or self]
        while stack:
            if isinstance(each := stack.pop(), str):
                pieces.append(each)
            else:
                stack += [each.closer, *reversed(each.content), each.opener]
        return "".join(pieces)

    def _attribute(self, name: str) -> re.Match[str] | None:
        return next((it for it in _ATTRIBUTE.finditer(self.opener) if it[1] == name), None)

    def _insert(self, kind: str, before: TiledElement | None = None) -> XmlElement:
        self._open()
        rank, content = _RANKS.get(kind, 4), self.content
        sibling = next((it for it in reversed(content) if isinstance(it, XmlElement)), None)
        element = XmlElement(kind, f"<{kind}/>", sibling.indent if sibling else f"{self.indent} ")
        line, index = f"\n{element.indent}", len(content)
        if isinstance(before, XmlElement):
            index = content.index(before)
            content[index:index] = [element, line]
            return element
        while index and (
            isinstance(last := content[index - 1], str) or _RANKS.get(last.kind, 4) > rank
        ):
            index -= 1
        content[index:index] = [line, element]
        return element

    def _open(self) -> None:
        if not self.closer:
            self.opener = f"{self.opener.removesuffix('/>').rstrip()}>"
            self.content, self.closer = [f"\n{self.indent}"], f"</{self.kind}>"

    def _close_if_empty(self) -> None:
        if all(isinstance(it, str) and not it.strip() for it in self.content):
            self.opener, self.content, self.closer = f"{self.opener[:-1]}/>", [], ""


def _written(name: str, value: str | bool | float | list[int]) -> str:
    if isinstance(value, bool):
        return str(value).lower() if name == "value" else str(int(value))
    if isinstance(value, list):
        return ",".join(map(str, value))
    return value.translate(_ESCAPES) if isinstance(value, str) else str(stored(name, value))
