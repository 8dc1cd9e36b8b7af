"""Something to click."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from wireplay_engine.scene.hooks import Hook
from wireplay_engine.ui import style
from wireplay_engine.ui.boxes import Box
from wireplay_engine.ui.control import Control
from wireplay_engine.ui.interaction import Activation
from wireplay_engine.ui.worded import Worded, measure, write
from wireplay_engine.world.values import Color, Image, Vec2

if TYPE_CHECKING:
    from wireplay_engine.rendering.batch import SpriteBatch

_DEPTH = 3.0


class Button(Control, Worded):
    """Something to click with the mouse, or to choose with the arrows and `accept`.

    text_color: the colour of its letters.
    bold: whether its letters are heavy.
    color: what it is filled with at rest.
    focus_color: what it is filled with while it has the focus or the mouse is on it.
    corner_radius: how round its corners are.
    focus_image: its image while it has the focus. With none, `focus_color` frames its image.
    pressed_image: its image while it is held down.
    """

    text_color: Color = style.TEXT
    bold: bool = True
    color: Color = style.BUTTON
    corner_radius: float = 10.0
    focus_image: Image = Image("")
    pressed_image: Image = Image("")

    on_clicked = Hook("The button was clicked, by mouse, keyboard or gamepad.")

    _is_button: ClassVar[bool] = True
    _hideable: ClassVar[set[str]] = Control._hideable | {"bold", "image"}
    _keeps_focus_while_held: ClassVar[bool] = False

    @property
    def is_pressed(self) -> bool:
        """Whether it is being held down."""
        state = self._ui._state
        is_accepted = state.accepted is self and self.is_focused
        return (state.held is self and self.is_hovered) or is_accepted

    def click(self) -> None:
        """Does what a click does, unless it is hidden or not clickable."""
        if self._active and self.clickable:
            self._play_sound()
            self.fire("on_clicked")

    def _activate(self, by_mouse: bool) -> None:
        self._ui._click_later(self, by_mouse)

    def _run_activation(self, activation: Activation) -> None:
        self.click()

    def _look(self) -> object:
        return self.is_focused, self.is_hovered, self.is_pressed

    def _inset(self) -> float:
        return min(12.0, self.text_size * 0.55) if self._fields.image else 12.0

    def _measure(self, box: Box) -> tuple[float, float]:
        width, height = super()._measure(box)
        if not self.text and box.children:
            return width, height
        text = measure(self, self._lettering(self._fields.bold))
        return max(width, text.x + self.text_size * 2.4), max(height, text.y + self.text_size * 0.9)

    def _draw(self, batch: SpriteBatch, box: Box) -> None:
        center = self._draw_skin(batch, box) or self._draw_shape(batch, box)
        if self.text:
            opacity = box.opacity * self.color[3] * (1.0 if self.clickable else 0.35)
            color, shown = style.faded(self.text_color, opacity), self._fields.visible_characters
            write(batch, box, self._lettering(self._fields.bold), center, color, "center", shown)

    def _draw_skin(self, batch: SpriteBatch, box: Box) -> Vec2 | None:
        """Gives the middle of its face, if it has an image."""
        fields, tint = self._fields, style.tint(self.color, style.BUTTON)
        is_pressed = self.clickable and self.is_pressed
        if is_pressed and not fields.pressed_image:
            tint = style.mixed(tint, style.BLACK, 0.25)
        lit_image = (is_pressed and fields.pressed_image) or fields.focus_image
        is_lit = self._is_lit or is_pressed
        if not fields.image or not self._draw_sliced_lit(
            batch, box, box.rect, tint, lit_image, is_lit
        ):
            return None
        return box.center + Vec2(0, is_pressed * fields.image_scale * box.zoom)

    def _draw_shape(self, batch: SpriteBatch, box: Box) -> Vec2:
        zoom, layer, size = box.zoom, box.layer, box.extent
        radius, opacity = self.corner_radius * zoom, box.opacity * self.color[3]
        lit = self._is_lit
        fill = (
            style.faded(self.focus_color, opacity) if lit else style.faded(self.color, box.opacity)
        )
        border = style.faded(style.BORDER, opacity)
        center, sunk = box.center, box.center + Vec2(0, _DEPTH * zoom)
        if not self.clickable:
            fill, border = style.faded(fill, 0.45), style.faded(border, 0.5)
        elif self.is_pressed:
            center, fill = sunk, style.mixed(fill, style.BLACK, 0.2)
        else:
            if lit:
                halo = style.faded(fill, 0.35 * opacity**2)
                batch.rect(center, size, halo, 0, radius, glow=12 * zoom, layer=layer)
                border = style.faded(style.mixed(fill, style.WHITE, 0.6), 0.8)
            side = style.faded(style.mixed(fill, style.BLACK, 0.45), opacity**2)
            batch.rect(sunk, size, side, 0, radius, layer=layer)
        batch.rect(center, size, fill, 0, radius, layer=layer)
        batch.rect(center, size, border, zoom, radius, layer=layer)
        return center
