"""Colours."""

from collections.abc import Mapping
from typing import Any

from wireplay_engine.world.values import Color
from wireplay_graphs.ir.hosting import ask_host
from wireplay_graphs.ir.values import record
from wireplay_graphs.lowering import converting
from wireplay_nodes.binding.inlining import Colour, Float, Text, inline
from wireplay_nodes.library import maths
from wireplay_nodes.running.references import COLOR


def _verify_code(literals: Mapping[str, Any]) -> str | None:
    try:
        Color.parse(literals.get("code", "white"))
    except ValueError as error:
        return str(error)
    return None


@inline("color/color", verify=_verify_code)
def color_from_code(code: Text) -> Colour:
    """A colour from a code such as `"#ff8800"`, or from its parts, each from 0 to 1."""
    if code.known is not None and not _verify_code({"code": code.known}):
        return converting.from_constant(code.builder, COLOR, Color.parse(code.known))
    return ask_host(Color.parse, COLOR, code)


@inline("color/color")
def color(r: Float, g: Float, b: Float, a: Float = 1.0) -> Colour:
    """A colour from a code such as `"#ff8800"`, or from its parts, each from 0 to 1."""
    return record(COLOR, r, g, b, a)


@inline("color/hsv")
def hsv(hue: Float, saturation: Float = 1.0, value: Float = 1.0, a: Float = 1.0) -> Colour:
    """A colour from its hue in degrees, and its saturation and value from 0 to 1."""

    def channel(offset: float) -> Any:
        sector = (hue / 60.0 + offset) % 6.0
        return value - value * saturation * maths.saturate(maths.smaller(sector, 4.0 - sector))

    return record(COLOR, channel(5.0), channel(3.0), channel(1.0), a)


@inline("color/with_alpha")
def with_alpha(color: Colour, a: Float) -> Colour:
    """The same colour with another opacity."""
    return color.replacing("a", a)
