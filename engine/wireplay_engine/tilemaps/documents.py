"""Reads Tiled's files, XML or JSON and of any version, into the form of its newest JSON.

Values from XML stay text, so whoever takes one converts it.
"""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import MappingProxyType
from typing import Any

from wireplay_engine.files.assets import AssetError, locate
from wireplay_engine.scene.errors import GameError

MOST_BYTES = 32 << 20
Node = dict[str, Any]
Texts = Mapping[str, str]  # an editor's unsaved files, by path
NO_TEXTS: Texts = MappingProxyType({})
TILED_SUFFIXES = (".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj")

_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RuntimeError)
_UNREADABLE = (*_DAMAGE, EOFError, OSError, SyntaxError, zlib.error)


class MapError(AssetError):
    """A map or a tileset cannot be used. The message starts with the file."""


@contextmanager
def blaming(path: str, part: str = "") -> Iterator[None]:
    """Turns whatever goes wrong inside into an error that names the file, and any part of it."""
    place = f"{path}: {part}" if part else path
    try:
        yield
    except MapError:
        raise
    except GameError as error:
        raise MapError(f"{place}: {error}") from None
    except _UNREADABLE as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)[:200]
        problem = "it is damaged" if part else "it is damaged, or not a Tiled file"
        raise MapError(f"{place}: {problem} ({cause})") from None


def unsupported(what: str, remedy: str) -> GameError:
    return GameError(f"{what} not supported; {remedy}")


def is_on(value: object) -> bool:
    return value in (True, "1", "true")


def read_document(root: Path, path: str, kind: str, texts: Texts = NO_TEXTS) -> Node:
    """A "map", "tileset", "template" or "project". A missing file is the asker's error."""
    file = None if path in texts else locate(root, path)
    with blaming(path):
        text = texts[path] if file is None else _text_of(file)
        if "\n<<<<<<< " in text:
            raise GameError("it has the markers of an unfinished merge")
        if "<!ENTITY" in text:
            raise unsupported("XML entities are", "save it again in Tiled")
        text = text.lstrip()
        if text[:1] == "<":
            from wireplay_engine.tilemaps.xml_form import node_of_xml

            found, document = node_of_xml(text)
        else:
            document = json.loads(text)
            found = document.get("type", kind)
        if found != kind:
            raise GameError(f"it is a {found}, not a {kind}")
    return document


def _text_of(file: Path) -> str:
    if file.stat().st_size > MOST_BYTES:
        raise GameError(f"it is larger than {MOST_BYTES >> 20} MiB; save its layers compressed")
    data = file.read_bytes()
    return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")


def property_list(node: Node) -> list[Node]:
    """Before Tiled 1.2, JSON had one table of values and one of types."""
    found = node.get("properties") or []
    if not isinstance(found, dict):
        return list(found)
    types = node.get("propertytypes", {})
    return [{"name": it, "type": types.get(it, "string"), "value": found[it]} for it in found]


def tile_list(tileset: Node) -> list[Node]:
    """Before Tiled 1.2, JSON had tables by tile id, with the properties apart."""
    tiles = tileset.get("tiles") or {}
    if not isinstance(tiles, dict):
        return list(tiles)
    values, types = tileset.get("tileproperties", {}), tileset.get("tilepropertytypes", {})
    return [
        {"id": it, "properties": values.get(it), "propertytypes": types.get(it, {})}
        | tiles.get(it, {})
        for it in tiles | values
    ]
