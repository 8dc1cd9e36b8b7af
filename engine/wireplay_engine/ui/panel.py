"""A card behind other widgets."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from wireplay_engine.scene.fields import UsedWhen, watched
from wireplay_engine.ui import style
from wireplay_engine.ui.boxes import Box
from wireplay_engine.ui.skinned import Skinned
from wireplay_engine.world.values import Color, Vec2

if TYPE_CHECKING:
    from wireplay_engine.rendering.batch import SpriteBatch


class Panel(Skinned):
    """A card behind other widgets. One that fills the screen has no corners and no border.

    color: what it is filled with.
    border_color: the colour of its edge.
    corner_radius: how round its corners are.
    padding: the space between its edge and what it holds.
    modal: whether it comes to the front, dims what is behind it and keeps input from that.
    backdrop_color: what a modal panel dims the screen with.
    blocks_pointer: whether the mouse stops at it, rather than reaching what is behind.
    """

    color: Color = style.PANEL
    border_color: Color = style.BORDER
    corner_radius: float = 14.0
    padding: float = 24.0
    modal: bool = watched(False)
    backdrop_color: Color = style.BACKDROP
    blocks_pointer: bool = True

    _used_when: ClassVar[UsedWhen] = {"backdrop_color": ("modal", True)}
    _nesting: ClassVar[int] = 0
    _hideable: ClassVar[set[str]] = Skinned._hideable | {"image"}

    def _inset(self) -> float:
        return self.padding

    def _is_modal(self) -> bool:
        return bool(self.modal)

    def _stops_pointer(self) -> bool:
        return self.blocks_pointer and self.opacity * self.color[3] > 0

    def _draw(self, batch: SpriteBatch, box: Box) -> None:
        center, size, layer, screen = box.center, box.extent, box.layer, Vec2(*box.screen)
        fill, opacity = style.faded(self.color, box.opacity), box.opacity * self.color[3]
        if self.modal:
            batch.rect(
                screen / 2, screen, style.faded(self.backdrop_color, box.opacity), layer=layer
            )
        if self._draw_sliced(
            batch, box, self._fields.image, box.rect, style.tint(self.color, style.PANEL)
        ):
            return
        if box.size[0] >= screen.x and box.size[1] >= screen.y:
            batch.rect(center, size, fill, layer=layer)
            return
        radius, zoom = self.corner_radius * box.zoom, box.zoom
        shadow = style.faded(style.BLACK, 0.3 * opacity**3)
        batch.rect(center + Vec2(0, 5 * zoom), size, shadow, 0, radius, glow=16 * zoom, layer=layer)
        batch.rect(center, size, fill, 0, radius, layer=layer)
        batch.rect(center, size, style.faded(self.border_color, opacity), zoom, radius, layer=layer)
