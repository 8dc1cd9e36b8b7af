"""A drawing as a PNG image, at twice its size where that fits."""

from __future__ import annotations

import io
from math import ceil

from PIL import Image, ImageDraw, ImageFont

from wireplay.drawing.shapes import Drawing, Panel, Polygon, Shape, Stroke, Text, visible
from wireplay_engine.rendering.typesetting.built_in_face import REPLACEMENT, built_in_face
from wireplay_graphs.picture import theme
from wireplay_graphs.picture.parts import Curve, Point

_MOST_PIXELS = 64_000_000
_CURVE_STEPS = 24


class TooLarge(Exception):
    """The drawing has more pixels than an image may."""


def to_png(drawing: Drawing) -> bytes:
    area = drawing.width * drawing.height
    if area > _MOST_PIXELS:
        raise TooLarge(
            f"at {drawing.width:.0f} by {drawing.height:.0f} this is too large for a PNG"
        )
    # Pillow draws shapes with hard edges, so they are drawn larger and then averaged down.
    scale = next(each for each in (4, 2, 1) if area * each * each <= _MOST_PIXELS)
    size = ceil(drawing.width * scale), ceil(drawing.height * scale)
    image = Image.new("RGB", size, theme.BACKGROUND)
    pen = _Pen(image, scale)
    for pen.origin, layer in drawing.layers:
        for shape in layer.shapes:
            pen.draw(shape)
    stream = io.BytesIO()
    (image.reduce(2) if scale > 1 else image).save(stream, "PNG")
    return stream.getvalue()


class _Pen:
    def __init__(self, image: Image.Image, scale: int) -> None:
        self.origin: Point = (0, 0)
        self._draw, self._scale = ImageDraw.Draw(image), scale
        self._fonts: dict[tuple[float, bool], ImageFont.FreeTypeFont] = {}

    def _at(self, point: Point) -> Point:
        return (point[0] + self.origin[0]) * self._scale, (point[1] + self.origin[1]) * self._scale

    def _pixels(self, length: float) -> int:
        return max(1, round(length * self._scale))

    def draw(self, shape: Shape) -> None:
        if isinstance(shape, Text):
            self._text(shape)
        elif isinstance(shape, Stroke):
            points = [self._at(point) for curve in shape.curves for point in _along(curve)]
            self._draw.line(points, shape.color, self._pixels(shape.thickness), "curve")
        elif isinstance(shape, Polygon):
            points = [self._at(point) for point in shape.points]
            self._draw.polygon(points, shape.fill)
            self._draw.line([*points, *points[:2]], shape.outline, self._pixels(1.2), "curve")
        else:
            self._panel(shape)

    def _panel(self, shape: Panel) -> None:
        x, y, width, height = shape.rect
        out = shape.thickness / 2 if shape.outline else 0  # Pillow's outlines lie inside
        left, top = map(round, self._at((x - out, y - out)))
        right, bottom = map(round, self._at((x + width + out, y + height + out)))
        below = not shape.square_below
        self._draw.rounded_rectangle(
            (left, top, right - 1, bottom - 1),
            min(self._pixels(shape.radius + out), (min(right - left, bottom - top) - 3) // 2),
            shape.fill,
            shape.outline,
            self._pixels(shape.thickness),
            corners=(True, True, below, below),
        )

    def _text(self, shape: Text) -> None:
        bundled, key = built_in_face(shape.bold), (shape.size, shape.bold)
        if key not in self._fonts:
            self._fonts[key] = ImageFont.truetype(
                io.BytesIO(bundled.data),
                shape.size * self._scale,
                layout_engine=ImageFont.Layout.BASIC,
            )
        at = self._at((shape.x, shape.baseline))
        text = "".join(each if bundled.has(each) else REPLACEMENT for each in visible(shape.text))
        self._draw.text(at, text, shape.color, self._fonts[key], anchor="ls")


def _along(curve: Curve) -> list[Point]:
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = curve
    if y0 == y1 == y2 == y3 or x0 == x1 == x2 == x3:
        return [curve[0], curve[3]]
    points = []
    for step in range(_CURVE_STEPS + 1):
        t = step / _CURVE_STEPS
        a, b, c, d = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3
        points.append((a * x0 + b * x1 + c * x2 + d * x3, a * y0 + b * y1 + c * y2 + d * y3))
    return points
