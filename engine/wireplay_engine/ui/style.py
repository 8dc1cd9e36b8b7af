"""The default look."""

from __future__ import annotations

from wireplay_engine.world.values import Color

TEXT = Color.parse("#f1f4fb")
ACCENT = Color.parse("#3f7bf5")
BUTTON = Color.parse("#2b3350")
PANEL = Color.parse("#161b2cf5")
BORDER = Color.parse("#ffffff24")
BACKDROP = Color.parse("#04060d99")
BAR = Color.parse("#4fd58a")
BAR_TRACK = Color.parse("#0a0d18cc")
FIELD = Color.parse("#0c101d")
FIELD_BORDER = Color.parse("#ffffff38")
HANDLE = Color.parse("#59648c")
TOOLTIP = Color.parse("#1d2338")
WHITE = Color()
BLACK = Color(0.0, 0.0, 0.0, 1.0)


def faded(color: Color, opacity: float) -> Color:
    return Color(color[0], color[1], color[2], color[3] * opacity)


def mixed(color: Color, other: Color, amount: float) -> Color:
    """Part of the way to another colour, as opaque as it was."""
    r, g, b = (mine + (its - mine) * amount for mine, its in zip(color[:3], other, strict=False))
    return Color(r, g, b, color[3])


def tint(color: Color, default: Color) -> Color:
    """What an image is multiplied by: nothing, until the colour is changed from its default."""
    return WHITE if color == default else color
