"""What people write out of habit from other languages and engines, and what to write here."""

from __future__ import annotations

from wireplay_graphs import types
from wireplay_graphs.problems import instead
from wireplay_graphs.types import Type

OTHER_SPELLINGS = {"null": "none", "nil": "none", "this": "self", "dt": "time.delta"}
OTHER_SPELLINGS |= {"delta": "time.delta", "print": "log", "Vector2": "vec2", "Vec2": "vec2"}
OTHER_SPELLINGS |= {"len": "length", "str": "string", "sleep": "wait", "delay": "wait"}
OTHER_SPELLINGS |= {"instantiate": "spawn", "randint": "random_int", "game_object": "self"}
OTHER_SPELLINGS |= {"mix": "lerp", "vec4": "color", "texture": "sample", "texture2D": "sample"}
# What Python's side and other engines call a member, and the members that may be meant.
OTHER_MEMBERS = {"get_component": "get", "add_component": "add", "destroy_immediate": "destroy"}
OTHER_MEMBERS |= {"push": "append", "add": "append", "magnitude": "length"}
OTHER_MEMBERS |= {"len": "length", "size": "length", "count": "length"}
OTHER_MEMBERS |= {"width": "columns", "height": "rows", "intersects": "overlaps"}
OTHER_MEMBERS |= {"contains": "has_point", "collidepoint": "has_point", "colliderect": "overlaps"}

_WITH_INDEX = "write `for i, item in items`"
_WITH_VALUE = "write `for key, value in entries`"
_FILTER = "write `[x for x in items if condition]`"
_MAP = "write `[value for x in items]`"
_IN = "write `item in items`"
_FOR_LISTS = {"enumerate": _WITH_INDEX, "filter": _FILTER, "where": _FILTER, "map": _MAP}
_FOR_MAPS = {"items": _WITH_VALUE, "entries": _WITH_VALUE, "contains": _IN, "has": _IN}
_FOR_GRIDS = dict.fromkeys(("contains", "has", "in_bounds"), "write `cell in grid`")
_FOR_RECTS = {"width": "size.x", "height": "size.y", "x": "left", "y": "top", "position": "corner"}
_FOR_CHOICES = {"name": "string", "value": "int", "index": "int"}
_FOR_SHADERS = {
    "fract": "write `value % 1`",
    "step": "write `1.0 if value >= edge else 0.0`",
    "discard": "write `pixel.color.a = 0`",
}


def instead_of_node(name: str) -> str:
    """The end of a message, or nothing, as each function here gives."""
    if name in OTHER_SPELLINGS:
        return instead(name, OTHER_SPELLINGS[name])
    way = _FOR_LISTS.get(name) or _FOR_SHADERS.get(name)
    return f"; {way}" if way else ""


def instead_of_member(holder: Type, name: str) -> str:
    ways: dict[str, str] = {}
    if isinstance(holder, types.ListOf):
        ways = _FOR_LISTS | {"contains": _IN, "has": _IN}
    elif isinstance(holder, types.MapOf):
        ways = _FOR_MAPS
    elif isinstance(holder, types.GridOf):
        ways = _FOR_GRIDS
    elif isinstance(holder, types.Enum):
        ways = {word: f"write `{node}(choice)`" for word, node in _FOR_CHOICES.items()}
    elif holder.name == "color":
        ways = {"rgb": "work on the whole colour, and keep its opacity with `with_alpha`"}
    elif holder.name == "Rect" and "left" in getattr(holder, "fields", ()) and name in _FOR_RECTS:
        return instead(name, _FOR_RECTS[name])
    return f"; {ways[name]}" if name in ways else ""


def instead_of_static_member(named: Type, name: str) -> str:
    is_about_all = name in ("values", "keys", "all", "choices", "count", "size", "length")
    return f"; see `choices({named})`" if is_about_all and isinstance(named, types.Enum) else ""
