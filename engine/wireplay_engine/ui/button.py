"""Something to click."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from wireplay_engine.audio.service import Audio
from wireplay_engine.fields import watched
from wireplay_engine.hooks import Hook
from wireplay_engine.ui import style
from wireplay_engine.ui.boxes import Box
from wireplay_engine.ui.worded import Worded, measure, write
from wireplay_engine.values import Color, Sound, Vec2

if TYPE_CHECKING:
    from wireplay_engine.rendering.batch import SpriteBatch

_DEPTH = 3.0


class Button(Worded):
    """Something to click with the mouse, or to choose with the arrows and `accept`.

    text_color: the colour of its letters.
    color: what it is filled with at rest.
    focus_color: what it is filled with while it has the focus or the mouse is on it.
    corner_radius: how round its corners are.
    clickable: while this is off, it is greyed out and does nothing.
    focusable: whether keys and gamepads reach it. Turn this off for buttons shown during play.
    sound: played when it is clicked.
    """

    text_color: Color = style.TEXT
    color: Color = style.BUTTON
    focus_color: Color = style.ACCENT
    corner_radius: float = 10.0
    clickable: bool = watched(True)
    focusable: bool = watched(True)
    sound: Sound = Sound("")

    on_clicked = Hook("The button was clicked, by mouse, keyboard or gamepad.")

    _is_button: ClassVar[bool] = True

    @property
    def is_focused(self) -> bool:
        """Whether `accept` would click it."""
        return self._ui.focused is self

    @property
    def is_hovered(self) -> bool:
        """Whether the mouse is on it."""
        return self._active and self._ui._hovered is self

    @property
    def is_pressed(self) -> bool:
        """Whether it is being held down."""
        ui = self._ui
        return (ui._held is self and self.is_hovered) or (ui._accepted is self and self.is_focused)

    def focus(self) -> None:
        """Gives it the focus at the end of this frame, if it can be reached."""
        self._ui._request_focus(self)

    def click(self) -> None:
        """Does what a click does, unless it is hidden or not clickable."""
        if self._active and self.clickable:
            if self.sound:
                self.scene.services[Audio].play(self.sound, asker=self)
            self.fire("on_clicked")

    def _state(self) -> object:
        return self.is_focused, self.is_hovered, self.is_pressed

    def _inset(self) -> float:
        return 12.0

    def _stops_pointer(self) -> bool:
        return True

    def _measure(self, box: Box) -> tuple[float, float]:
        width, height = super()._measure(box)
        if not self.text and box.children:
            return width, height
        text = measure(self, self._lettering(True))
        return max(width, text.x + self.text_size * 2.4), max(height, text.y + self.text_size * 0.9)

    def _draw(self, batch: SpriteBatch, box: Box) -> None:
        zoom, layer, size = box.zoom, box.layer, box.extent
        radius, opacity = self.corner_radius * zoom, box.opacity * self.color[3]
        lit = self.clickable and (self.is_focused if self.focusable else self.is_hovered)
        fill = (
            style.faded(self.focus_color, opacity) if lit else style.faded(self.color, box.opacity)
        )
        text_color, border = (
            style.faded(self.text_color, opacity),
            style.faded(style.BORDER, opacity),
        )
        center, sunk = box.center, box.center + Vec2(0, _DEPTH * zoom)
        if not self.clickable:
            fill, text_color = style.faded(fill, 0.45), style.faded(text_color, 0.35)
            border = style.faded(border, 0.5)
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
        if self.text:
            lettering = self._lettering(True)
            write(batch, box, lettering, center, text_color, "center", self.visible_characters)
