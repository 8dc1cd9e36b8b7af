"""From far away, boxes have no text, so roots, states and comment boxes get labels of one size."""

from __future__ import annotations

from wireplay.drawing.shapes import measure
from wireplay.editor.graph.surface import Surface
from wireplay.editor.ui import widgets
from wireplay_graphs.picture import theme
from wireplay_graphs.picture.parts import Picture, Rect, overlaps
from wireplay_graphs.picture.sizing import shortened

_SIZE, _HEIGHT, _PADDING = 11.5, 16.0, 5.0  # on the screen
_LONGEST = 28


def paint_overview(painter: Surface, picture: Picture) -> None:
    """A label that would cover another moves right of it, or if that is far, is left out."""
    if painter.is_detailed:
        return
    firsts = (box for each in picture.sections for box in each.boxes[:1] if not box.is_loose)
    labels = [(box.title, theme.ROLES[box.role], box.rect) for box in firsts]
    labels += [(each.title, theme.FRAME_OUTLINE, each.rect) for each in picture.frames]
    for each in picture.comments:
        color = theme.mix(theme.COMMENT_COLORS[each.color], theme.BACKGROUND, 0.55)
        labels.append((" ".join(each.lines), color, each.rect))
    seen, pixel = painter.camera.seen, 1 / painter.zoom
    taken: list[Rect] = []
    for title, color, at in labels:
        if not overlaps(at, seen):
            continue
        words = shortened(title, _LONGEST)
        width = (measure(words, _SIZE, True) + 2 * _PADDING) * pixel
        rect = Rect(at.x, at.y - 2 * pixel, width, _HEIGHT * pixel)
        while other := next((each for each in taken if overlaps(each, rect)), None):
            rect = rect._replace(x=other.right + 2 * pixel)
        if rect.x - at.x < 240 * pixel:
            taken.append(rect._replace(y=rect.y + pixel, height=rect.height - 2 * pixel))
            painter.fill(rect, color, 4 * pixel)
            middle = rect.y + rect.height / 2
            painter.text(words, rect.x + _PADDING * pixel, middle, _SIZE * pixel, bold=True)
            widgets.mark(f"label {title}", painter.camera.corners(rect))
