"""Reads Tiled's XML and JSON files, and refuses what the engine does not support.

pytiled-parser gets only their contents: left to itself it would open any path that a map names.
"""

from __future__ import annotations

import base64
import json
import posixpath
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import Any
from xml.etree import ElementTree

from wireplay_engine.files.assets import AssetError, locate
from wireplay_engine.scene.errors import GameError

MOST_BYTES = 8 << 20
MOST_CELLS = 4_000_000  # in all tile layers together
Document = ElementTree.Element | dict[str, Any]

_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RuntimeError)
_UNREADABLE = (*_DAMAGE, AssertionError, EOFError, OSError, SyntaxError, zlib.error)


class MapError(AssetError):
    """A map or a tileset cannot be used. The message starts with the file."""


@contextmanager
def blaming(path: str) -> Iterator[None]:
    """Turns whatever goes wrong inside into an error that names the file."""
    try:
        yield
    except MapError:
        raise
    except GameError as error:
        raise MapError(f"{path}: {error}") from None
    except _UNREADABLE as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)[:200]
        raise MapError(f"{path}: it is damaged, or not a Tiled file ({cause})") from None


def unsupported(what: str, remedy: str) -> GameError:
    return GameError(f"{what} not supported; {remedy}")


def beside(path: str, relative: object) -> str:
    """The path from the project folder of what a file refers to."""
    text = str(relative).replace("\\", "/")
    if PureWindowsPath(text).drive:
        return text
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), text))


def read_document(root: Path, path: str, kind: str) -> Document:
    """A "map" or a "tileset". If there is no such file, the error is for whoever asked."""
    file = locate(root, path)
    with blaming(path):
        if file.stat().st_size > MOST_BYTES:
            raise GameError("it is larger than 8 MiB; save its layers compressed")
        data = file.read_bytes()
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        if "\n<<<<<<< " in text:
            raise GameError("it has the markers of an unfinished merge")
        if "<!ENTITY" in text:
            raise unsupported("XML entities are", "save it again in Tiled")
        text = text.lstrip()
        document: Document = ElementTree.fromstring(text) if text[:1] == "<" else json.loads(text)
        found = document.get("type", kind) if isinstance(document, dict) else document.tag
        if found != kind:
            raise GameError(f"it is a {found}, not a {kind}")
        _prepare(document)
    return document


def children(document: Document, key: str, *tags: str) -> list[Any]:
    """The list under `key` in JSON; the elements with those tags in XML."""
    if isinstance(document, dict):
        return list(document.get(key, ()))
    return [each for each in document if each.tag in tags]


def _nodes(document: Document) -> Iterator[tuple[str, dict[str, Any], str]]:
    """Each element's tag, attributes and text."""
    if not isinstance(document, dict):
        yield from ((each.tag, each.attrib, each.text or "") for each in document.iter())
        return
    stack: list[tuple[str, dict[str, Any]]] = [("", document)]
    while stack:
        tag, node = stack.pop()
        data = node.get("data")
        yield tag, node, data if isinstance(data, str) else ""
        for key, value in node.items():
            if key != "data":
                items = value if isinstance(value, list) else [value]
                stack += [(key, item) for item in items if isinstance(item, dict)]


def _prepare(document: Document) -> None:
    """Refuses by name, and fills in what Tiled leaves out but pytiled-parser requires."""
    cells = 0
    for tag, node, text in _nodes(document):
        if tag in ("property", "properties"):
            if node.get("type") == "color" and not node.get("value"):
                node["value"] = "#00000000"
            elif node.get("type") in ("object", "class", "list"):
                node["type"], node["value"] = "string", f"\0{node['type']}"
            continue
        if node.get("infinite") in ("1", True):
            raise unsupported("infinite maps are", "untick Infinite in the map's properties")
        if "template" in node:
            raise unsupported("object templates are", "use Detach on the object in Tiled")
        if node.get("trans") or node.get("transparentcolor"):
            raise unsupported("a transparent colour is", "use an image with transparency")
        if node.get("mode", "normal") != "normal":
            raise unsupported(f"the blend mode {node['mode']} is", "use Normal")
        if node.get("tilerendersize", "tile") != "tile":
            raise unsupported("the tile render size Map Grid Size is", "use Tile Size")
        if node.get("compression") == "zstd":
            raise unsupported("Zstandard compression is", "use CSV, zlib or gzip")
        if tag == "data" and "encoding" not in node:
            raise unsupported("the XML layer format is", "use CSV or Base64")
        if tag == "layer" or node.get("type") == "tilelayer":
            cells += abs(int(node["width"]) * int(node["height"]))
            if cells > MOST_CELLS:
                raise GameError(f"its layers have more than {MOST_CELLS:,} cells in all")
            layer_bytes = 4 * abs(int(node["width"]) * int(node["height"]))
        if node.get("compression") in ("zlib", "gzip") and cells:
            unpacker = zlib.decompressobj(wbits=47)
            size = len(unpacker.decompress(base64.b64decode(text), layer_bytes + 1))
            if size != layer_bytes or unpacker.unused_data:
                raise GameError("a layer's data does not match its size")
        if node.get("type") == "tilelayer":
            node.setdefault("compression", "")
            if node.get("encoding") == "csv":
                del node["encoding"]
        for pair in (("offsetx", "offsety"), ("width", "height")):
            if pair[0] in node or pair[1] in node:
                node.setdefault(pair[0], 0)
                node.setdefault(pair[1], 0)
