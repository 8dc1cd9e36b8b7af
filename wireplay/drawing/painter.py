"""How a graph looks, on the editor's canvas and in a drawing. Every length is the picture's."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import lru_cache

from wireplay.drawing.curves import sample_of
from wireplay_graphs.picture import theme
from wireplay_graphs.picture.parts import (
    Box,
    CommentBox,
    Curve,
    Frame,
    Point,
    Port,
    Rect,
    Role,
    Wire,
    grown,
)
from wireplay_graphs.picture.sizing import curve_points, is_compact, swatch
from wireplay_graphs.picture.states import StateDiagram
from wireplay_graphs.picture.theme import LINE, NOTE_SIZE, PADDING, SELECTION, TEXT_SIZE, TITLE_SIZE

FADED = 0.42

_ARROW = ((-4.5, -5.5), (0.5, -5.5), (6, 0), (0.5, 5.5), (-4.5, 5.5))
_TICK = ((4, 0), (7, 3.5), (12.5, -4))

mix = lru_cache(maxsize=512)(theme.mix)


def field_of(box: Box, port: Port) -> Rect:
    top = box.y + port.y - theme.FIELD_HEIGHT / 2
    return Rect(box.x + port.value_x, top, port.value_width, theme.FIELD_HEIGHT)


class Painter(ABC):
    """A subclass supplies the plain shapes, and this paints a picture's parts with them.

    `fade` is how much of the background shows in what is painted next. Boxes have no text unless
    it `is_detailed`.
    """

    fade = 0.0
    is_detailed = True

    @abstractmethod
    def fill(
        self, rect: Rect, color: str, radius: float = 0, opacity: float = 1, is_top: bool = False
    ) -> None:
        """With `is_top`, only the upper corners are round."""

    @abstractmethod
    def outline(self, rect: Rect, color: str, radius: float = 0, thickness: float = 1) -> None: ...

    @abstractmethod
    def text(
        self,
        words: str,
        x: float,
        y: float,
        size: float = TEXT_SIZE,
        color: str = theme.TEXT,
        bold: bool = False,
        align: float = 0.0,
    ) -> None:
        """Centred on `y`. `align` is the share of it that lies left of `x`."""

    @abstractmethod
    def stroke(
        self, curves: list[Curve], color: str, thickness: float, opacity: float = 1
    ) -> None: ...

    @abstractmethod
    def line(self, points: list[Point], color: str, thickness: float) -> None: ...

    @abstractmethod
    def polygon(self, points: list[Point], fill: str, outline: str) -> None: ...

    @abstractmethod
    def dot(self, x: float, y: float, radius: float, color: str, opacity: float = 1) -> None: ...

    def _faded(self, color: str) -> str:
        return mix(color, theme.BACKGROUND, self.fade) if self.fade else color

    def frame(self, frame: Frame, is_chosen: bool = False) -> None:
        outline = theme.TONES["error"] if frame.problems else theme.FRAME_OUTLINE
        self.fill(frame.rect, theme.FRAME, 12, 0.85)
        self.outline(frame.rect, SELECTION if is_chosen else outline, 12)
        if self.is_detailed:
            x, y = frame.rect.x + 20, frame.rect.y + 19
            self.text(frame.title, x, y, TITLE_SIZE, theme.LABEL, True)
            self.text(frame.subtitle, frame.rect.right - 20, y, NOTE_SIZE, theme.FAINT, align=1)

    def comment(self, comment: CommentBox, is_chosen: bool = False) -> None:
        color = theme.COMMENT_COLORS[comment.color]
        self.fill(comment.rect, color, theme.CORNER, 0.1)
        outline = SELECTION if is_chosen else mix(color, theme.BACKGROUND, 0.6)
        self.outline(comment.rect, outline, theme.CORNER, 2 if is_chosen else 1)

    def comment_title(self, comment: CommentBox) -> None:
        """Over the wires, so that it can be read."""
        color = mix(theme.COMMENT_COLORS[comment.color], theme.BACKGROUND, 0.66)
        bar = grown(comment.rect._replace(height=comment.header), -1)
        self.fill(bar, color, theme.CORNER - 1, 0.94, is_top=True)
        for number, line in enumerate(comment.lines if self.is_detailed else ()):
            middle = comment.rect.y + 5 + (number + 0.5) * LINE
            self.text(line, comment.rect.x + theme.COMMENT_PADDING, middle, TITLE_SIZE, bold=True)

    def wire(self, wire: Wire, curves: list[Curve], is_lit: bool = False) -> None:
        color, thickness = theme.type_color(wire.output.type), 1.7 if wire.output.type else 2.4
        if is_lit:
            self.stroke(curves, color, thickness + 5, 0.22)
        self.stroke(curves, color, thickness, 0.5 if wire.target.is_loose else 1)
        for x, y in wire.points:
            self.dot(x, y, 5, color)

    def box(
        self,
        box: Box,
        is_chosen: bool = False,
        is_dim: Callable[[Box, Port], bool] | None = None,
        change: str | None = None,
    ) -> None:
        """In a difference, `change` is a key of `theme.CHANGES`, or "" for none."""
        x, y, width, height = rect = box.rect
        compact, is_bar = is_compact(box), height <= box.header
        radius = theme.PILL / 2 if compact and is_bar else theme.CORNER
        color, outline = _colors_of(box, change)
        is_marked = bool(change or box.problems)
        is_faded = box.is_loose if change is None else not change
        if is_chosen:
            self.outline(grown(rect, 3), SELECTION, radius + 3, 2)
        if self.is_detailed and not is_faded:
            self.fill(Rect(x, y + 3, width, height), "#000000", radius, 0.35)
        self.fade = FADED if is_faded else 0
        if not is_bar:
            self.fill(rect, theme.BODY, radius)
        self.fill(Rect(x, y, width, box.header), color, radius, is_top=not is_bar)
        if self.is_detailed or is_marked:
            self.outline(rect, outline, radius, 2 if is_marked else 1)
        if self.is_detailed:
            self._words(box, compact, color)
            self._ports(box, is_dim)
        self.fade = 0

    def _words(self, box: Box, compact: bool, header_color: str) -> None:
        middle = box.y + (theme.PILL if compact else theme.HEADER) / 2
        size = TEXT_SIZE if compact else TITLE_SIZE
        for number, line in enumerate(box.title_lines):
            self.text(line, box.x + PADDING, middle + number * LINE, size, bold=not compact)
        tint = mix(theme.TEXT, header_color, 0.3)
        self.text(box.subtitle, box.x + box.width - PADDING, middle, NOTE_SIZE, tint, align=1)
        for number, note in enumerate(box.notes):
            at = box.y + box.notes_y + (number + 0.5) * LINE
            self.text(note.text, box.x + PADDING, at, NOTE_SIZE, theme.TONES[note.tone])

    def _ports(self, box: Box, is_dim: Callable[[Box, Port], bool] | None) -> None:
        fade = self.fade
        for ports, side in ((box.inputs, 0), (box.outputs, 1)):
            for port in ports:
                if is_dim:
                    self.fade = 0.7 if is_dim(box, port) else 0
                x, y = box.x + side * box.width, box.y + port.y
                self.port(port, x, y)
                left = x - PADDING if side else x + PADDING
                self.text(port.label, left, y, color=theme.LABEL, align=side)
                if port.value:
                    self._field(box, port)
        self.fade = fade

    def _field(self, box: Box, port: Port) -> None:
        field, y = field_of(box, port), box.y + port.y
        color = theme.FAINT if port.is_default else theme.TEXT
        if port.value == "_":
            color = theme.TONES["error"] if box.problems else theme.FAINT
        if port.value in ("true", "false"):
            square = Rect(field.x, y - 8, 16, 16)
            self.fill(square, theme.TICKED if port.value == "true" else theme.FIELD, 4)
            self.outline(square, theme.ROLES[Role.FLOW], 4)
            if port.value == "true":
                self.line([(field.x + across, y + down) for across, down in _TICK], color, 1.8)
            return
        self.fill(field, theme.FIELD, 4)
        x = field.x + theme.FIELD_PADDING
        if sample := swatch(port.value):
            self.fill(Rect(x - 1, y - 5.5, 11, 11), sample, 2)
            x += theme.SWATCH
        elif (points := curve_points(port.value)) is not None:
            self.line([(x + it[0], y + it[1]) for it in sample_of(points)], theme.CURVE, 1.4)
        self.text(port.shown, x, y, color=color)

    def port(self, port: Port, x: float, y: float) -> None:
        color = theme.type_color(port.type)
        fill = color if port.is_wired else theme.FIELD
        if port.type is None:
            self.polygon([(x + across, y + down) for across, down in _ARROW], fill, color)
        elif theme.is_many(port.type):
            square = grown(Rect(x, y, 0, 0), theme.PORT_RADIUS)
            self.fill(square, color, 1)
            self.fill(grown(square, -1.4), fill)
        else:
            self.dot(x, y, theme.PORT_RADIUS + 0.2, color)
            if not port.is_wired:
                self.dot(x, y, theme.PORT_RADIUS - 1.3, fill)

    def diagram(self, diagram: StateDiagram, chosen: int | None = None) -> None:
        for transition in diagram.transitions:
            *curves, (start, _, _, (x, y)) = transition.curves
            back = y - (8 if y > start[1] else -8)
            self.stroke([*curves, (start, start, (x, back), (x, back))], theme.FAINT, 1.6)
            self.polygon([(x - 4, back), (x + 4, back), (x, y)], theme.LABEL, theme.LABEL)
        for state in diagram.states:
            x, y, width, height = state.rect
            outline = theme.TEXT if state.is_first else theme.FRAME_OUTLINE
            is_chosen = chosen is not None and state.node == chosen
            self.fill(state.rect, theme.BODY if state.node is None else theme.STATE, 9)
            self.outline(state.rect, SELECTION if is_chosen else outline, 9, 1.5)
            self.text(state.name, x + width / 2, y + height / 2, TITLE_SIZE, bold=True, align=0.5)
        for each in diagram.transitions:
            self.text(each.label, *each.label_at, NOTE_SIZE, theme.LABEL, align=0.5)


def _colors_of(box: Box, change: str | None) -> tuple[str, str]:
    """The title bar's and the outline's. A difference has grey boxes, so red means one thing."""
    compact, color, outline = is_compact(box), theme.ROLES[box.role], theme.OUTLINE
    if compact and box.outputs:
        accent = theme.type_color(box.outputs[0].type)
        if box.role is Role.GETTER:
            color = mix(accent, theme.BODY, 0.86)
        # On a getter with pins, a bool's red would look like an error.
        if box.role is not Role.GETTER or box.height <= box.header:
            outline = mix(accent, theme.BODY, 0.55)
    if box.problems:
        outline = theme.TONES["warning" if all(it.is_warning for it in box.problems) else "error"]
    if change:
        outline = theme.CHANGES[change]
        color = mix(outline, theme.BACKGROUND, 0.68 if compact else 0.5)
    elif change is not None:
        color = theme.BODY if compact else theme.ROLES[Role.FLOW]
    return color, outline
