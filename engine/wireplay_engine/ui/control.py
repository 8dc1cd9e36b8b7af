"""What the widgets that a player operates have in common."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from wireplay_engine.audio.service import Audio
from wireplay_engine.rendering.view import Rect
from wireplay_engine.scene.fields import watched
from wireplay_engine.scene.hooks import Hook
from wireplay_engine.ui import style
from wireplay_engine.ui.boxes import Box, middle_and_extent
from wireplay_engine.ui.interaction import Activation
from wireplay_engine.ui.skinned import Skinned
from wireplay_engine.world.values import Color, Sound, Vec2

if TYPE_CHECKING:
    from wireplay_engine.rendering.batch import SpriteBatch

GREYED = 0.4  # the opacity of a control that is not clickable


class Control(Skinned):
    """A widget that takes the mouse and the focus.

    focus_color: its accent while it has the focus.
    clickable: while this is off, it is greyed out and does nothing.
    focusable: whether keys and gamepads reach it. Turn this off for what shows during play.
    sound: played when the player uses it.
    """

    focus_color: Color = style.ACCENT
    clickable: bool = watched(True)
    focusable: bool = watched(True)
    sound: Sound = Sound("")

    on_focus_entered = Hook("The widget has been given the focus.")
    on_focus_exited = Hook("The widget has lost the focus.")

    _is_control: ClassVar[bool] = True
    _keeps_focus_while_held: ClassVar[bool] = True

    @property
    def is_focused(self) -> bool:
        """Whether it has the focus."""
        return self._active and self._ui._state.focused is self

    @property
    def is_hovered(self) -> bool:
        """Whether the mouse is on it."""
        return self._active and self._ui._state.hovered is self

    def focus(self) -> None:
        """Gives it the focus at the end of this frame, if it can be reached."""
        self._ui._request_focus(self)

    # The player's input. It arrives before gameplay, so hooks wait for the end of the frame.

    def _take_key(self, actions: Sequence[str]) -> bool:
        """Says whether it uses a press while it has the focus, before that can move the focus."""
        return False

    def _activate(self, by_mouse: bool) -> None:
        """The player has pressed `accept` on it, or clicked it."""

    def _run_activation(self, activation: Activation) -> None:
        """At the end of the frame in which it was asked for."""

    def _take_pointer(self, box: Box, point: Vec2) -> None:
        """The mouse went down on it."""

    def _follow_pointer(self, box: Box, point: Vec2) -> None:
        """The mouse is still down."""

    def _focus_arrived(self) -> None:
        """It was given the focus other than by the mouse."""

    def _announce(self, hook: str, *arguments: object) -> None:
        self._play_sound()
        self._ui._fire_later(self, hook, *arguments)

    def _play_sound(self) -> None:
        if self.sound:
            self.scene.services[Audio].play(self.sound, asker=self)

    # Its look.

    @property
    def _is_lit(self) -> bool:
        return self.clickable and (self.is_focused if self.focusable else self.is_hovered)

    def _look(self) -> object:
        return self.is_focused, self.is_hovered, self._ui._state.held is self

    def _stops_pointer(self) -> bool:
        return True

    def _shade(self, color: Color) -> Color:
        """For `_draw_sliced`, which fades with the box by itself."""
        return color if self.clickable else style.faded(color, GREYED)

    def _ink(self, color: Color, box: Box) -> Color:
        return style.faded(self._shade(color), box.opacity)

    def _draw_field(
        self, batch: SpriteBatch, box: Box, rect: Rect, color: Color, radius: float, is_lit: bool
    ) -> None:
        """A plain, bordered shape."""
        (center, size), zoom, layer = middle_and_extent(rect), box.zoom, box.layer
        accent, radius = self._ink(self.focus_color, box), radius * zoom
        if is_lit:
            batch.rect(center, size, accent, zoom, radius, glow=7 * zoom, layer=layer)
        batch.rect(center, size, self._ink(color, box), 0, radius, layer=layer)
        border = accent if is_lit else self._ink(style.FIELD_BORDER, box)
        batch.rect(center, size, border, zoom * (1 + is_lit), radius, layer=layer)

    def _draw_sliced_lit(
        self, batch: SpriteBatch, box: Box, rect: Rect, tint: Color, lit_image: str, is_lit: bool
    ) -> bool:
        """Its `image`. With no `lit_image`, a frame shows the focus."""
        image, tint = self._fields.image, self._shade(tint)
        if not self._draw_sliced(batch, box, (is_lit and lit_image) or image, rect, tint):
            return False
        if is_lit and not lit_image:
            self._draw_frame(batch, box, rect)
        return True

    def _draw_frame(self, batch: SpriteBatch, box: Box, rect: Rect) -> None:
        (center, size), width = middle_and_extent(rect), self._fields.image_scale * box.zoom
        color = self._ink(self.focus_color, box)
        batch.rect(center, size + Vec2(2, 2) * width, color, width, layer=box.layer)
