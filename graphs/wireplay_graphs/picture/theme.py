"""The colours and measurements that the editor and drawings share."""

from __future__ import annotations

from wireplay_graphs import types
from wireplay_graphs.picture.parts import Role

TITLE_SIZE = 13.0
TEXT_SIZE = 12.0
NOTE_SIZE = 11.0
HEADER = 28.0
PILL = 22.0
ROW = 24.0
LINE = 16.0  # each further line of a title, and each note
PADDING = 13.0
FIELD_HEIGHT = 18.0
FIELD_PADDING = 6.0
SWATCH = 15.0  # the room for a sample in a field that holds a colour
CURVE_WIDTH = 44.0  # the same for a curve
CORNER = 7.0
PORT_RADIUS = 4.5
COMMENT_PADDING = 10.0

BACKGROUND = "#15171d"
GRID = "#1b1e25"
BODY = "#262a34"
OUTLINE = "#3a404e"
FIELD = "#171a21"
FRAME = "#1c2130"
FRAME_OUTLINE = "#46527a"
TEXT = "#eef1f6"
LABEL = "#c0c6d3"
FAINT = "#868ea0"
SIGNAL = "#e4e8f0"
SELECTION = "#ffb454"
TICKED = "#2b4a80"
STATE = "#3c4665"
CURVE = "#6fd3e8"
TONES = {"comment": "#9db894", "error": "#ff7b72", "warning": "#e8b84a", "folded": FAINT}
COMMENT_COLORS = {
    "grey": "#8b94a8",
    "blue": "#5b9bf0",
    "green": "#5cb878",
    "yellow": "#d9b84a",
    "red": "#e0706a",
    "purple": "#ab82e6",
}
CHANGES = {"added": "#3fcf6a", "removed": "#ff5d5d", "changed": "#ffb62e"}

ROLES = {
    Role.EVENT: "#b03a48",
    Role.FUNC: "#7d4cb8",
    Role.ACTION: "#2f69ad",
    Role.WAIT: "#a8681f",
    Role.FLOW: "#565e72",
    Role.SET: "#1f7c85",
    Role.SEND: "#a3437f",
    Role.PURE: "#3b7d4c",
    Role.FORMULA: "#353e57",
    Role.GETTER: BODY,
    Role.UNKNOWN: "#5d4a4a",
}
_TYPES = {
    "bool": "#f0686c",
    "int": "#3fd9b8",
    "float": "#9be058",
    "string": "#f07fd8",
    "vec2": "#f7cb45",
    "color": "#ff9a57",
    "object": "#4db4ff",
}
_FAMILIES = (
    (types.Reference, "#7f9cff"),
    (types.TypeOf, "#7f9cff"),
    (types.Path, "#c39bff"),
    (types.Enum, "#45b88a"),
    (types.Record, "#6fd3e8"),
)


def type_color(kind: types.Type | None) -> str:
    """The colour of a pin or wire. A container has that of its items, and None is a signal."""
    if kind is None:
        return SIGNAL
    kind = types.innermost_item(kind)
    if kind.name in _TYPES:
        return _TYPES[kind.name]
    return next((color for family, color in _FAMILIES if isinstance(kind, family)), "#a3aab9")


def is_many(kind: types.Type) -> bool:
    """Whether its pins are square."""
    return isinstance(kind, types.ListOf | types.MapOf | types.GridOf)


def mix(color: str, other: str, share: float) -> str:
    """`color` with a share of `other` in it."""
    pairs = zip(bytes.fromhex(color[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(one + (two - one) * share) for one, two in pairs).hex()
