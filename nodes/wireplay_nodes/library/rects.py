"""Upright rectangles."""

from wireplay_engine.rendering.view import Rect
from wireplay_nodes.binding.declaring import built_in


@built_in("screen/Rect")
def rect(left: float, top: float, right: float, bottom: float) -> Rect:
    """A rectangle by its edges, or the widths of an image's four borders."""
    return Rect(left, top, right, bottom)
