"""What floats over the widgets: a tooltip, and the picture of what is being dragged."""

from __future__ import annotations

from collections.abc import Iterable
from types import SimpleNamespace
from typing import TYPE_CHECKING

from wireplay_engine.rendering.batch import (
    Command,
    Draw,
    Kept,
    LineDraw,
    PolygonDraw,
    QuadsDraw,
    SpriteBatch,
)
from wireplay_engine.rendering.typesetting.fonts import Fonts, Lettering
from wireplay_engine.rendering.view import Rect
from wireplay_engine.ui import style
from wireplay_engine.ui.boxes import Box
from wireplay_engine.ui.nine_slice import draw_sliced
from wireplay_engine.ui.theme import Theme
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.ui.service import UI

OVER_EVERYTHING = 1 << 27

_WIDEST_TOOLTIP = 18  # times the size of its text
_CURSOR = Vec2(12.0, 20.0)
_CARRIED = 0.25  # of its size, up and to the right of the focus


def faded(commands: Iterable[Command], opacity: float) -> Kept:
    return tuple(
        it._replace(draw=it.draw._replace(color=style.faded(it.draw.color, opacity)))
        for it in commands
    )


def draw_drag(batch: SpriteBatch, ui: UI, dragged: Box, ghost: list[Command]) -> None:
    state, arrangement = ui._state, ui._arrangement
    assert state.drag is not None
    if target := arrangement.box_of(state.drag.target):
        batch._clip, color = target.clip, ui._scene.services[Theme].highlight
        radius = getattr(target.widget, "corner_radius", 0.0) * target.zoom
        radius = 0.0 if getattr(target.widget, "image", "") else radius
        width = max(1.0, min(2.0, min(target.extent) / 20))
        batch.rect(target.center, target.extent, color, width, radius, layer=OVER_EVERYTHING)
        batch._clip = None
    if state.drag.grip is not None:
        center = state.pointer - state.drag.grip
    else:
        focused = arrangement.box_of(state.focused) or dragged
        center = focused.center + Vec2(1, -1) * min(focused.extent) * _CARRIED
    for command in faded(ghost, 0.9):
        batch._add(_moved(command.draw, center - dragged.center), OVER_EVERYTHING)


def _moved(draw: Draw, by: Vec2) -> Draw:
    if isinstance(draw, QuadsDraw):
        return draw._replace(targets=draw.targets + (*by, 0, 0))  # noqa: RUF005
    if isinstance(draw, PolygonDraw):
        return draw._replace(points=tuple(by + point for point in draw.points))
    if isinstance(draw, LineDraw):
        return draw._replace(start=by + draw.start, end=by + draw.end)
    return draw._replace(position=by + draw.position)


def draw_tooltip(batch: SpriteBatch, ui: UI) -> None:
    if (box := ui._tooltip_box()) is None:
        return
    scene, screen, widget = ui._scene, Vec2(*box.screen), box.widget
    panel, label = (SimpleNamespace(**it) for it in scene.services[Theme].tooltip_styles())
    room = min(_WIDEST_TOOLTIP * label.text_size, screen.x - 2 * panel.padding)
    markup = label.markup or getattr(widget._fields, "markup", False) is True
    lettering = Lettering(ui.tooltip, label.text_size, label.bold, room, label.font, markup)
    text = scene.services[Fonts].lay_out(lettering, widget).extent(label.text_size)
    size, pointer = text + Vec2(2, 2) * panel.padding, ui._state.pointer
    around = Rect(*pointer, *(pointer + _CURSOR)) if ui._state.uses_pointer else box.rect
    gap = label.text_size * 0.3
    left = max(0.0, min(screen.x - size.x, (around.left + around.right - size.x) / 2))
    fits_below = around.bottom + gap + size.y <= screen.y
    corner = Vec2(left, around.bottom + gap if fits_below else max(0.0, around.top - gap - size.y))
    rect, center, layer = Rect(*corner, *(corner + size)), corner + size / 2, OVER_EVERYTHING
    tint = style.tint(panel.color, style.TOOLTIP)
    border = panel.image_border
    if not draw_sliced(batch, widget, panel.image, rect, border, panel.image_scale, tint, layer):
        shadow, radius = style.faded(style.BLACK, 0.4), panel.corner_radius
        batch.rect(center + Vec2(0, 2), size, shadow, 0, radius, glow=8, layer=layer)
        batch.rect(center, size, panel.color, 0, radius, layer=layer)
        batch.rect(center, size, panel.border_color, 1, radius, layer=layer)
    batch.text(
        lettering.text,
        corner + Vec2(1, 1) * panel.padding,
        label.text_size,
        label.color,
        bold=label.bold,
        wrap_width=room,
        layer=layer,
        font=label.font,
        markup=markup,
    )
