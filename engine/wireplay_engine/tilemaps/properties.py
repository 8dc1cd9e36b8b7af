"""Tiled's custom properties, and the settings among them that the engine acts on."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from wireplay_engine.files.assets import beside
from wireplay_engine.physics.limits import LARGEST
from wireplay_engine.scene.errors import GameError
from wireplay_engine.tilemaps.documents import Node, is_on, property_list, read_document
from wireplay_engine.tilemaps.model import ObjectId, Properties, Unsupported
from wireplay_engine.world.values import Color

_MOST_MEMBERS = 1_000_000
_COLOR = re.compile("#[0-9a-f]{8}")
_SWITCHES = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def color_of(text: str) -> Color:
    """Tiled puts the opacity first, and writes nothing for a colour that is not set."""
    digits = text.removeprefix("#") or "00000000"
    return Color.parse(f"#{digits[2:]}{digits[:2]}" if len(digits) == 8 else f"#{digits}")


class PropertyReader:
    """Files become paths from the project folder, and a class a table of its members.

    A map has only the members that differ from their class's defaults. The rest are in the
    `.tiled-project` beside the map or above it, which is read once a class is met.
    """

    def __init__(self, root: Path, map_path: str, documents: list[str]) -> None:
        self._root, self._map_path, self._documents = root, map_path, documents
        self._members_read = 0

    def of(self, node: Node, path: str) -> Properties:
        return {str(each["name"]): self._value(each, path) for each in property_list(node)}

    def _value(self, node: Node, path: str) -> Any:
        value = node.get("value", "")
        match node.get("type") or "string":
            case "string":
                return value
            case "bool":
                return is_on(value)
            case "int":
                return int(value or 0)
            case "float":
                return float(value or 0)
            case "color":
                return color_of(value)
            case "file":
                return value and beside(path, value)
            case "object":
                return ObjectId(int(value or 0))
            case "class":
                return self._filled(node, path, self._defaults(node))
            case other:
                return Unsupported(str(other))

    def _declared(self, node: Node) -> dict[str, Node]:
        members = self._project[1].get(node.get("propertytype") or node.get("propertyType"), [])
        self._members_read += len(members)
        if self._members_read > _MOST_MEMBERS:
            raise GameError(f"its class properties have more than {_MOST_MEMBERS:,} members in all")
        return {each["name"]: each for each in members}

    def _defaults(self, node: Node) -> Properties:
        project = self._project[0]
        return {name: self._value(it, project) for name, it in self._declared(node).items()}

    def _filled(self, node: Node, path: str, defaults: Properties) -> Properties:
        declared, values = self._declared(node), dict(defaults)
        given = node.get("members")
        if given is None:  # as JSON has them, with no types
            pairs = (node.get("value") or {}).items()
            given = [declared.get(name, {}) | {"name": name, "value": it} for name, it in pairs]
        for member in given:
            name = member["name"]
            if member.get("type") == "class" and isinstance(values.get(name), dict):
                values[name] = self._filled(member, path, values[name])
            elif "type" in member or "members" in node:
                values[name] = self._value(member, path)
            else:
                values[name] = _untyped(member["value"])
        return values

    @cached_property
    def _project(self) -> tuple[str, dict[Any, list[Node]]]:
        """Its path, and the members of each class."""
        for folder in PurePosixPath(self._map_path).parents:
            for file in sorted((self._root / folder).glob("*.tiled-project")):
                path = (folder / file.name).as_posix()
                types = read_document(self._root, path, "project").get("propertyTypes", ())
                self._documents.append(path)
                return path, {each["name"]: each.get("members", []) for each in types}
        return "", {}


def _untyped(value: Any) -> Any:
    """A member of a class that no project declares. Only a colour shows in its value."""
    if isinstance(value, dict):
        return {name: _untyped(member) for name, member in value.items()}
    return color_of(value) if isinstance(value, str) and _COLOR.fullmatch(value) else value


def _switch(value: Any) -> bool:
    return _SWITCHES[str(value).strip().lower()]


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _between(least: float, most: float) -> Callable[[Any], float]:
    def convert(value: Any) -> float:
        if not least <= float(value) <= most:
            raise ValueError
        return float(value)

    return convert


_SETTINGS: dict[str, tuple[Callable[[Any], Any], str]] = {
    **dict.fromkeys(("collision", "one_way", "trigger", "fit_collider"), (_switch, "a bool")),
    "physics_layer": (_text, "a string"),
    "prefab": (_text, "a file"),
    "draw_layer": (lambda value: int(_between(-LARGEST, LARGEST)(value)), "an int"),
    "friction": (_between(0, LARGEST), "a number from 0 up"),
    "bounce": (_between(0, 1), "a number from 0 to 1"),
    "cost": (_between(1e-9, float("inf")), "a number above zero"),
}


def settings_of(properties: Properties, warn: Callable[[str], None]) -> Properties:
    """A map that was made for another game may mean something else by these names."""
    settings = {}
    for name, value in properties.items():
        if name in _SETTINGS:
            convert, wanted = _SETTINGS[name]
            try:
                settings[name] = convert(value)
            except (KeyError, TypeError, ValueError, OverflowError):
                warn(f'the property "{name}" has no effect, as it is not {wanted}')
    return settings
