"""Turns Tiled's XML into the form of its JSON."""

from __future__ import annotations

from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

Node = dict[str, Any]

_LAYERS = {"layer": "tilelayer"} | {it: it for it in ("objectgroup", "imagelayer", "group")}


def node_of_xml(text: str) -> tuple[str, Node]:
    """The kind of document, and the document."""
    root = ElementTree.fromstring(text)
    return root.tag, _node(root)


def _node(element: Element) -> Node:
    node: Node = dict(element.attrib)
    for child in element:
        match element.tag, child.tag:
            case _, "properties":
                node["properties"] = [_property(each) for each in child.iterfind("property")]
            case ("template", "tileset" | "object") | ("tile", "objectgroup"):
                node[child.tag] = _node(child)
            case _, "tileset" | "object" | "tile":
                node.setdefault(f"{child.tag}s", []).append(_node(child))
            case _, tag if tag in _LAYERS:
                node.setdefault("layers", []).append(_node(child) | {"type": _LAYERS[tag]})
            case _, "image":
                node |= _image(child)
            case _, "data":
                node |= child.attrib | _data(child, child.get("encoding"))
            case _, "animation":
                node["animation"] = [each.attrib for each in child]
            case _, "polygon" | "polyline":
                pairs = (each.split(",") for each in child.get("points", "").split())
                node[child.tag] = [{"x": x, "y": y} for x, y in pairs]
            case _, "text":
                node["text"] = child.attrib | {"text": child.text or ""}
            case _, "ellipse" | "point" | "capsule":
                node[child.tag] = True
            case _, "tileoffset" | "grid":
                node[child.tag] = child.attrib
    return node


def _property(element: Element) -> Node:
    node: Node = {"value": element.text or ""} | element.attrib
    if node.get("type") == "class":
        node["members"] = [_property(each) for each in element.iterfind("properties/property")]
    return node


def _image(element: Element) -> Node:
    return {
        "image": element.get("source", "data:" if len(element) else ""),
        "imagewidth": element.get("width", 0),
        "imageheight": element.get("height", 0),
        "transparentcolor": element.get("trans", ""),
    }


def _data(element: Element, encoding: str | None) -> Node:
    if chunks := element.findall("chunk"):
        return {"chunks": [each.attrib | _data(each, encoding) for each in chunks]}
    if encoding:
        return {"data": element.text or ""}
    return {"data": [int(each.get("gid", 0)) for each in element.iterfind("tile")]}
