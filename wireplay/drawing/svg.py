"""A drawing as SVG text."""

from __future__ import annotations

from html import escape

from wireplay.drawing.shapes import Drawing, Panel, Polygon, Shape, Stroke, Text, measure, visible
from wireplay_graphs.picture import theme
from wireplay_graphs.picture.parts import Point


def to_svg(drawing: Drawing) -> str:
    width, height = _number(drawing.width), _number(drawing.height)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="Roboto, Helvetica, Arial, sans-serif" '
        'stroke="none" stroke-linejoin="round" xml:space="preserve">',
        f'<rect width="{width}" height="{height}" fill="{theme.BACKGROUND}"/>',
    ]
    for origin, layer in drawing.layers:
        lines.append(f'<g transform="translate({_point(origin)})">')
        lines += filter(None, map(_element, layer.shapes))
        lines.append("</g>")
    return "\n".join([*lines, "</svg>", ""])


def _number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def _point(point: Point) -> str:
    return f"{_number(point[0])},{_number(point[1])}"


def _element(shape: Shape) -> str:
    if isinstance(shape, Text):
        return _text(shape) if shape.text else ""
    if isinstance(shape, Stroke):
        rest = "".join(f"C{' '.join(map(_point, curve[1:]))}" for curve in shape.curves)
        paint = f'fill="none" stroke="{shape.color}" stroke-width="{shape.thickness}"'
        return f'<path d="M{_point(shape.curves[0][0])}{rest}" {paint}/>'
    if isinstance(shape, Polygon):
        paint = f'fill="{shape.fill}" stroke="{shape.outline}" stroke-width="1.2"'
        return f'<polygon points="{" ".join(map(_point, shape.points))}" {paint}/>'
    return _panel(shape)


def _text(shape: Text) -> str:
    # A viewer may lack the font; the length keeps another one inside its box.
    length = _number(measure(shape.text, shape.size, shape.bold))
    weight = ' font-weight="bold"' if shape.bold else ""
    return (
        f'<text x="{_number(shape.x)}" y="{_number(shape.baseline)}" fill="{shape.color}" '
        f'font-size="{_number(shape.size)}"{weight} textLength="{length}" '
        f'lengthAdjust="spacingAndGlyphs">{escape(visible(shape.text), quote=False)}</text>'
    )


def _panel(shape: Panel) -> str:
    x, y, width, height, r = map(_number, (*shape.rect, shape.radius))
    paint = f'fill="{shape.fill or "none"}"'
    if shape.outline:
        paint += f' stroke="{shape.outline}" stroke-width="{shape.thickness}"'
    if not shape.square_below:
        return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{r}" {paint}/>'
    side = _number(shape.rect.height - shape.radius)
    top = _number(shape.rect.width - 2 * shape.radius)
    start = _point((shape.rect.x, shape.rect.y + shape.rect.height))
    arc = f"a{r},{r} 0 0 1 {r},"
    return f'<path d="M{start}v-{side}{arc}-{r}h{top}{arc}{r}v{side}z" {paint}/>'
