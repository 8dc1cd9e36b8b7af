"""The shapes of a picture, its legend and its state diagram."""

from __future__ import annotations

from collections.abc import Mapping

from wireplay.drawing.shapes import Layer, Panel, Polygon, Shape, Stroke, Text, measure
from wireplay_graphs.picture import theme
from wireplay_graphs.picture.parts import (
    Box,
    CommentBox,
    Entry,
    Frame,
    Picture,
    Point,
    Port,
    Rect,
    Role,
)
from wireplay_graphs.picture.sizing import is_compact, shortened, swatch
from wireplay_graphs.picture.states import StateDiagram
from wireplay_graphs.picture.theme import LINE, NOTE_SIZE, PADDING, TEXT_SIZE, TITLE_SIZE

_LEGEND_ROW = 20.0
_SHADOW = "#0e1014"


def picture_layer(picture: Picture, marks: Mapping[Box, str] | None = None) -> Layer:
    """With `marks`, which are keys of `theme.CHANGES`, all that has none is faded."""
    layer = Layer(picture.bounds())
    for frame in picture.frames:
        layer.shapes += _frame(frame)
    for comment in picture.comments:
        layer.shapes += _comment(comment)
    for wire in sorted(picture.wires, key=lambda wire: wire.output.type is None):
        stroke = Stroke(
            wire.curves(), theme.type_color(wire.output.type), 1.7 if wire.output.type else 2.4
        )
        is_faded = marks is not None and wire.target not in marks
        layer.shapes.append(_faded(stroke) if is_faded or wire.target.is_loose else stroke)
        layer.shapes += (Panel(Rect(x - 4, y - 4, 8, 8), 4, stroke.color) for x, y in wire.points)
    for box in picture.boxes:
        mark = marks.get(box) if marks else None
        shapes = _box(box, theme.CHANGES[mark] if mark else None, is_grey=marks is not None)
        is_faded = box.is_loose if marks is None else mark is None
        layer.shapes += map(_faded, shapes) if is_faded else shapes
    return layer


def _faded(shape: Shape) -> Shape:
    def fade(color: str) -> str:
        return theme.mix(color, theme.BACKGROUND, 0.42)

    if isinstance(shape, Text | Stroke):
        return shape._replace(color=fade(shape.color))
    if isinstance(shape, Polygon):
        return Polygon(shape.points, fade(shape.fill), fade(shape.outline))
    fill, outline = shape.fill, shape.outline
    return shape._replace(fill=fill and fade(fill), outline=outline and fade(outline))


def _frame(frame: Frame) -> list[Shape]:
    x, y = frame.rect.x + 20, frame.rect.y + 19
    outline = theme.TONES["error"] if frame.problems else theme.FRAME_OUTLINE
    after = x + measure(frame.title, TITLE_SIZE, True) + 10
    return [
        Panel(frame.rect, 12, theme.FRAME, outline),
        Text(frame.title, x, y, TITLE_SIZE, theme.LABEL, True),
        Text(frame.subtitle, after, y, NOTE_SIZE, theme.FAINT),
    ]


def _comment(comment: CommentBox) -> list[Shape]:
    (x, y, width, _), color = comment.rect, theme.COMMENT_COLORS[comment.color]
    body, header = (theme.mix(color, theme.BACKGROUND, share) for share in (0.9, 0.68))
    shapes: list[Shape] = [
        Panel(comment.rect, theme.CORNER, body, header),
        Panel(Rect(x, y, width, comment.header), theme.CORNER, header, square_below=True),
    ]
    for number, line in enumerate(comment.lines):
        left, middle = x + theme.COMMENT_PADDING, y + 5 + (number + 0.5) * LINE
        shapes.append(Text(line, left, middle, TITLE_SIZE, theme.TEXT, True))
    return shapes


def _box(box: Box, mark: str | None, is_grey: bool) -> list[Shape]:
    """In a difference the boxes are grey, so that red and green mean only one thing."""
    x, y, width, height = rect = box.rect
    compact, color = is_compact(box), theme.ROLES[box.role]
    is_bar = height <= box.header
    radius = theme.PILL / 2 if compact and is_bar else theme.CORNER
    outline = theme.OUTLINE
    if compact and box.outputs:
        accent = theme.type_color(box.outputs[0].type)
        is_plain = box.role is Role.GETTER and not is_bar  # a bool's red would look like an error
        outline = outline if is_plain else theme.mix(accent, theme.BODY, 0.55)
        color = theme.mix(accent, theme.BODY, 0.86) if box.role is Role.GETTER else color
    if mark:
        color = theme.mix(mark, theme.BACKGROUND, 0.68 if compact else 0.5)
    elif is_grey:
        color = theme.BODY if compact else theme.ROLES[Role.FLOW]
    if box.problems and not mark:
        mark = theme.TONES["warning" if all(it.is_warning for it in box.problems) else "error"]
    shapes: list[Shape] = [
        Panel(Rect(x, y + 3, width, height), radius, _SHADOW),
        Panel(rect, radius, theme.BODY),
        Panel(Rect(x, y, width, box.header), radius, color, square_below=not is_bar),
        Panel(rect, radius, None, mark or outline, 2.0 if mark else 1.0),
    ]
    middle = y + (theme.PILL if compact else theme.HEADER) / 2
    size = TEXT_SIZE if compact else TITLE_SIZE
    for number, line in enumerate(box.title_lines):
        at = middle + number * LINE
        shapes.append(Text(line, x + box.title_x, at, size, theme.TEXT, not compact))
    if box.subtitle:
        left = x + width - PADDING - measure(box.subtitle, NOTE_SIZE, False)
        shapes.append(
            Text(box.subtitle, left, middle, NOTE_SIZE, theme.mix(theme.TEXT, color, 0.3))
        )
    for port in box.inputs:
        shapes += _input(box, port)
    for port in box.outputs:
        left = x + width - PADDING - measure(port.label, TEXT_SIZE, False)
        shapes.append(_port(port, box.output_at(port)))
        shapes.append(Text(port.label, left, y + port.y, TEXT_SIZE, theme.LABEL))
    for number, note in enumerate(box.notes):
        at = y + box.notes_y + (number + 0.5) * LINE
        shapes.append(Text(note.text, x + PADDING, at, NOTE_SIZE, theme.TONES[note.tone]))
    return shapes


def _input(box: Box, port: Port) -> list[Shape]:
    x, y = box.input_at(port)
    shapes = [_port(port, (x, y)), Text(port.label, x + PADDING, y, TEXT_SIZE, theme.LABEL)]
    if port.value:
        x += port.value_x
        field = Rect(x, y - theme.FIELD_HEIGHT / 2, port.value_width, theme.FIELD_HEIGHT)
        shapes.append(Panel(field, 4, theme.FIELD))
        x += theme.FIELD_PADDING
        if sample := swatch(port.value):
            shapes.append(Panel(Rect(x - 1, y - 5.5, 11, 11), 2, sample))
            x += theme.SWATCH
        color = theme.FAINT if port.is_default else theme.TEXT
        shapes.append(Text(port.shown, x, y, TEXT_SIZE, color))
    return shapes


def _port(port: Port, at: Point) -> Shape:
    (x, y), color = at, theme.type_color(port.type)
    fill = color if port.is_wired else theme.FIELD
    if port.type is None:
        corners = [(-4.5, -5.5), (0.5, -5.5), (6, 0), (0.5, 5.5), (-4.5, 5.5)]
        return Polygon([(x + across, y + down) for across, down in corners], fill, color)
    radius = theme.PORT_RADIUS - 0.5
    is_many = theme.is_many(port.type)
    rect = Rect(x - radius, y - radius, 2 * radius, 2 * radius)
    return Panel(rect, 1 if is_many else radius, fill, color, 1.4)


def legend_layer(
    entries: list[Entry], room: float, marks: Mapping[int, str] | None = None
) -> Layer:
    """The declarations, in as many columns as fit the room."""
    texts = [(shortened(each.name, 40), shortened(each.detail, 56)) for each in entries]
    keyword = max(measure(each.keyword, NOTE_SIZE, False) for each in entries) + 22
    widths = [measure(name, TEXT_SIZE, True) + measure(it, TEXT_SIZE, False) for name, it in texts]
    rows = max(min(3, len(entries)), -(-len(entries) // max(1, int(room // (max(widths) + 90)))))
    shapes: list[Shape] = []
    x = 16.0
    for first in range(0, len(entries), rows):
        for row, entry in enumerate(entries[first : first + rows]):
            y, (name, detail) = 9 + (row + 0.5) * _LEGEND_ROW, texts[first + row]
            color = theme.TONES["error"] if entry.problems else None
            if marks and entry.node in marks:
                color = theme.CHANGES[marks[entry.node]]
            dot = theme.type_color(entry.type) if entry.type else theme.FAINT
            after = x + keyword + measure(name, TEXT_SIZE, True)
            shapes += [
                Panel(Rect(x, y - 3.5, 7, 7), 3.5, dot),
                Text(entry.keyword, x + 14, y, NOTE_SIZE, color or theme.FAINT),
                Text(name, x + keyword, y, TEXT_SIZE, color or theme.TEXT, True),
                Text(detail, after, y, TEXT_SIZE, color or theme.LABEL),
            ]
        x += keyword + max(widths[first : first + rows]) + 28
    bounds = Rect(0, 0, round(x - 12), rows * _LEGEND_ROW + 18)
    return Layer(bounds, [Panel(bounds, 9, theme.GRID, theme.BODY), *shapes])


def diagram_layer(diagram: StateDiagram) -> Layer:
    layer = Layer(diagram.bounds())
    for transition in diagram.transitions:
        *curves, (start, _, _, (x, y)) = transition.curves
        back = y - (8 if y > start[1] else -8)
        layer.shapes += [
            Stroke([*curves, (start, start, (x, back), (x, back))], theme.FAINT, 1.6),
            Polygon([(x - 4, back), (x + 4, back), (x, y)], theme.LABEL, theme.LABEL),
        ]
    for state in diagram.states:
        x, y, width, height = state.rect
        fill = theme.BODY if state.node is None else theme.mix(theme.FRAME_OUTLINE, theme.BODY, 0.3)
        outline = theme.TEXT if state.is_first else theme.FRAME_OUTLINE
        left = x + (width - measure(state.name, TITLE_SIZE, True)) / 2
        layer.shapes += [
            Panel(state.rect, 9, fill, outline, 1.5),
            Text(state.name, left, y + height / 2, TITLE_SIZE, theme.TEXT, True),
        ]
    for transition in diagram.transitions:
        (x, y), width = transition.label_at, measure(transition.label, NOTE_SIZE, False)
        layer.shapes.append(Text(transition.label, x - width / 2, y, NOTE_SIZE, theme.LABEL))
    return layer


def heading_layer(text: str, detail: str = "", size: float = 16) -> Layer:
    after = measure(text, size, True) + 12
    bounds = Rect(0, 0, after + measure(detail, TEXT_SIZE, False), size)
    title = Text(text, 0, size / 2, size, theme.TEXT, True)
    return Layer(bounds, [title, Text(detail, after, size / 2 + 1, TEXT_SIZE, theme.FAINT)])


def key_layer() -> Layer:
    """What the colours of a difference mean."""
    shapes: list[Shape] = []
    x = 0.0
    for name, color in theme.CHANGES.items():
        shapes += [Panel(Rect(x, 0, 12, 12), 3, color), Text(name, x + 18, 6, TEXT_SIZE, color)]
        x += measure(name, TEXT_SIZE, False) + 38
    return Layer(Rect(0, 0, x - 20, 12), shapes)
