"""Reads a BMFont description: as text, XML or binary, which its tools all write."""

from __future__ import annotations

import codecs
import html
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from wireplay_engine.files.assets import AssetError

_ENTRY = re.compile(r"(?:^[ \t]*|<)(info|common|page|char|kerning)[ \t\r\n]", re.MULTILINE)
_PAIR = re.compile(r"""\b(\w+)[ \t]*=[ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|([^\s>]*))""")
_CHARACTER_KEYS = ("x", "y", "width", "height", "xoffset", "yoffset", "xadvance")
_BINARY_CHARACTER, _BINARY_KERNING = struct.Struct("<I4H3h2B"), struct.Struct("<IIh")
_EVERY_CHANNEL = 15
_LARGEST_NUMBER = 1 << 32


class Cell(NamedTuple):
    """A character's place on a page, and how it is set, in pixels."""

    x: int
    y: int
    width: int
    height: int
    left: int
    top: int
    advance: int
    page: int
    channels: int


@dataclass
class Description:
    size: int = 0
    line_height: int = 0
    base: int = 0
    is_packed: bool = False  # each colour channel holds other characters
    pages: dict[int, str] = field(default_factory=dict)
    cells: dict[int, Cell] = field(default_factory=dict)
    kerning: dict[tuple[int, int], int] = field(default_factory=dict)


def read_description(data: bytes, name: str) -> Description:
    """Raises AssetError."""
    font = _read_binary(data, name) if data[:3] == b"BMF" else _read_text(_decoded(data), name)
    if font.line_height <= 0 or not font.cells:
        raise AssetError(f'"{name}" is not a BMFont file: it needs `common` and `char` entries')
    for code, cell in font.cells.items():
        if cell.page not in font.pages:
            raise AssetError(
                f'"{name}": the character {code} is on page {cell.page}, which it lacks'
            )
    font.size = abs(font.size) or font.line_height
    return font


def _decoded(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


class _Entry:
    def __init__(self, text: str, place: str, is_xml: bool) -> None:
        self._place = place
        self._values: dict[str, str] = {}
        for key, *spellings in _PAIR.findall(text):
            value = "".join(spellings)
            self._values.setdefault(key.lower(), html.unescape(value) if is_xml else value)

    def text(self, key: str) -> str:
        if key.lower() not in self._values:
            raise AssetError(f"{self._place}: `{key}` is missing")
        return self._values[key.lower()]

    def number(self, key: str, default: int | None = None) -> int:
        if default is not None and key.lower() not in self._values:
            return default
        try:
            if abs(number := float(self.text(key))) < _LARGEST_NUMBER:
                return round(number)
        except ValueError:
            pass
        raise AssetError(f'{self._place}: `{key}` must be a number, not "{self.text(key)[:20]}"')


def _entries(text: str, name: str) -> Iterator[tuple[str, _Entry]]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    parts, line, is_xml = _ENTRY.split(text), 1, text.lstrip().startswith("<")
    for before, kind, rest in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        line += before.count("\n")
        own = rest if is_xml else rest.partition("\n")[0]
        yield kind, _Entry(own, f'"{name}", line {line}', is_xml)


def _read_text(text: str, name: str) -> Description:
    font = Description()
    for kind, entry in _entries(text, name):
        number = entry.number
        if kind == "info":
            font.size = number("size", 0)
        elif kind == "common":
            font.line_height, font.base = number("lineHeight"), number("base")
            font.is_packed = bool(number("packed", 0))
        elif kind == "page":
            font.pages[number("id")] = entry.text("file")
        elif kind == "char":
            last = number("page", 0), number("chnl", _EVERY_CHANNEL)
            font.cells[number("id")] = Cell._make([*map(number, _CHARACTER_KEYS), *last])
        else:
            font.kerning[number("first"), number("second")] = number("amount")
    return font


def _read_binary(data: bytes, name: str) -> Description:
    if data[3:4] != b"\3":
        raise AssetError(f'"{name}" is an old binary BMFont file; save it as text')
    font, at = Description(), 4
    try:
        while at < len(data):
            kind, size = struct.unpack_from("<BI", data, at)
            (block,) = struct.unpack_from(f"{size}s", data, at + 5)
            at += 5 + size
            if kind == 1:
                (font.size,) = struct.unpack_from("<h", block)
            elif kind == 2:
                font.line_height, font.base, flags = struct.unpack_from("<HH6xB", block)
                font.is_packed = bool(flags)
            elif kind == 3:
                font.pages = dict(enumerate(map(_decoded, block.rstrip(b"\0").split(b"\0"))))
            elif kind == 4:
                font.cells = {code: Cell(*it) for code, *it in _BINARY_CHARACTER.iter_unpack(block)}
            elif kind == 5:
                font.kerning = {(a, b): by for a, b, by in _BINARY_KERNING.iter_unpack(block)}
    except struct.error:
        raise AssetError(f'the font "{name}" is damaged or cut short') from None
    return font
