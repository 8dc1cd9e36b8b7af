"""Tiled's custom properties, and the settings among them that the engine acts on."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from wireplay_engine.files.assets import beside
from wireplay_engine.physics.limits import LARGEST
from wireplay_engine.tilemaps.documents import Node, is_on, property_list
from wireplay_engine.tilemaps.model import ObjectId, Properties, Unsupported
from wireplay_engine.world.values import Color

_SWITCHES = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def color_of(text: str) -> Color:
    """Tiled puts the opacity first, and writes nothing for a colour that is not set."""
    digits = text.removeprefix("#") or "00000000"
    return Color.parse(f"#{digits[2:]}{digits[:2]}" if len(digits) == 8 else f"#{digits}")


def properties_of(node: Node, path: str) -> Properties:
    """Files become paths from the project folder, and a class a table of its members."""
    return {str(each["name"]): _value(each, path) for each in property_list(node)}


def _value(node: Node, path: str) -> Any:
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
        case "class" if "members" in node:
            return properties_of({"properties": node["members"]}, path)
        case "class":  # JSON does not say the types of members
            return dict(value or {})
        case other:
            return Unsupported(str(other))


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
