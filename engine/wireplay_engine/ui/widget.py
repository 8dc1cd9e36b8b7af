"""What every piece of the interface has: a place on the screen."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from wireplay_engine.rendering.hideable import Hideable, is_hook_hidden
from wireplay_engine.rendering.view import Rect
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.hooks import Hook
from wireplay_engine.translation.service import SHOWN_FIELDS, Locale
from wireplay_engine.ui.boxes import NOWHERE, Anchor, Box, Pair, Slot
from wireplay_engine.ui.service import UI
from wireplay_engine.ui.theme import Theme
from wireplay_engine.world.values import Color, Vec2

if TYPE_CHECKING:
    from wireplay_engine.rendering.batch import SpriteBatch

_PLAIN = (bool, int, float, str, Vec2, Color, Rect)  # of which an equal value changes nothing
# Fields that move nothing.
_PAINT = {"value", "minimum", "maximum", "frame", "visible_characters", "scrolled", "checked"}
_PAINT |= {"selected", "tooltip", "draggable", "accepts_drops"}
_HIDEABLE = {
    "grow",
    "tooltip",
    "draggable",
    "accepts_drops",
    "font",
    "markup",
    "visible_characters",
}
_HIDEABLE |= {"image_border", "image_scale", "focus_image", "pressed_image", "fill_image"}


class Widget(Hideable):
    """A rectangle on the screen, or in the widget of the nearest object above it that has one.

    anchor: which side or corner of that it keeps to. A row or a column decides this instead.
    offset: how far it is moved from there, to the right and down. The object's position adds on.
    size: its width and height. Where one is zero, it fits what it holds.
    margin: how far it keeps from the edge of the screen, unless it is in another widget.
    opacity: from 0 to 1, for it and everything in it.
    layer: higher layers cover lower ones.
    grow: in a row or a column, its share of the room that those with 0 leave.
    tooltip: shown when the mouse or the focus has rested on it for half a second.
    draggable: whether the player can pick it up.
    accepts_drops: whether what the player has picked up can be dropped on it.
    """

    anchor: Anchor = "center"
    offset: Vec2 = Vec2(0.0, 0.0)
    size: Vec2 = Vec2(0.0, 0.0)
    margin: float = 16.0
    opacity: float = 1.0
    layer: int = 0
    grow: float = 0.0
    tooltip: str = ""
    draggable: bool = False
    accepts_drops: bool = False

    on_pointer_entered = Hook("The mouse has come onto the widget.")
    on_pointer_exited = Hook("The mouse has left the widget.")
    on_drag_started = Hook("The player has picked the widget up.")
    on_drag_ended = Hook("The widget was let go: on a target, or on none.", target=GameObject)
    on_dropped = Hook("Something was dropped on the widget.", item=GameObject)

    # Of the widgets on one object, the one with the lowest number holds the others.
    _nesting: ClassVar[int] = 1
    _lines_up: ClassVar[bool] = False
    _is_button: ClassVar[bool] = False
    _is_control: ClassVar[bool] = False
    _scrolls: ClassVar[bool] = False
    _stretches: ClassVar[bool] = True
    _is_themed: ClassVar[bool] = True
    _hideable: ClassVar[set[str]] = _HIDEABLE
    _translated: ClassVar[frozenset[str]] = SHOWN_FIELDS

    if not TYPE_CHECKING:  # or any attribute would pass the type check

        def __setattr__(self, name, value):
            if name in self._translated and (locale := self.scene.services.get(Locale)):
                value = locale._note(self, name, value)
            if name not in self._info.defaults:
                super().__setattr__(name, value)
                return
            before = self.__dict__.get(name)
            super().__setattr__(name, value)
            kind = type(value)
            is_plain = kind is type(before) and (kind in _PLAIN or issubclass(kind, _PLAIN))
            if not (is_plain and value == before):
                self._note_change(name)

    @property
    def screen_rect(self) -> Rect:
        """Where it is on the logical screen. All zero while it is hidden."""
        box = self._ui._arrangement.box_of(self)
        return box.rect if box else NOWHERE

    @property
    def screen_center(self) -> Vec2:
        """Where its middle is on the logical screen."""
        left, top, right, bottom = self.screen_rect
        return Vec2((left + right) / 2, (top + bottom) / 2)

    @property
    def _ui(self) -> UI:
        return self.scene.services[UI]

    def _allocate(self) -> None:
        if theme := self.scene.services.get(Theme):
            vars(self).update(theme.fields_for(type(self)))

    # Not `on_enabled` and its kin: a subclass may override those, and the editor skips them.

    def _join(self, quietly: bool = False) -> None:
        self._ui._arrangement.add(self)
        super()._join(quietly)

    def _set_active(self, active: bool) -> None:
        super()._set_active(active)
        self._ui._activity_changed(self)

    def _release(self) -> None:
        if ui := self.scene.services.get(UI):
            ui._forget(self)
        super()._release()

    def _field_changed(self, name: str) -> None:
        self._ui._mark_stale()

    def _note_change(self, field: str) -> None:
        if ui := self.scene.services.get(UI):
            is_paint = field.endswith("color") or field in _PAINT
            ui._arrangement.note_change(self, may_move=not is_paint)

    def _fires(self, hook: str) -> bool:
        """A game's own hook for hover or focus, on the same object, hides the built-in one."""
        if hook.startswith(("on_pointer_", "on_focus_")):
            return not is_hook_hidden(self, hook)
        return hook in self._info.hooks

    def _is_polled(self) -> bool:
        return False

    def _poll(self) -> None:
        """If it `_is_polled`: looks for changes that setting a field has not announced."""

    def _look(self) -> object:
        """What its look depends on, besides its fields and its box."""
        return None

    def _inset(self) -> float:
        return 0.0

    def _room_inside(self, box: Box) -> float:
        """How wide what it holds may get."""
        return box.room - 2 * self._inset()

    def _is_modal(self) -> bool:
        return False

    def _stops_pointer(self) -> bool:
        return False

    def _measure(self, box: Box) -> tuple[float, float]:
        """The size that its content needs. Its children are measured already."""
        width, height = box.largest
        return width + 2 * self._inset(), height + 2 * self._inset()

    def _arrange(self, box: Box) -> None:
        for child in box.children:
            child.anchor_in(box.corner, box.size, self._inset())

    def _moves_others(self, before: Pair, after: Pair, grows_otherwise: bool) -> bool:
        """Whether a child that wants another size moves the rest, even if it is not the largest."""
        return False

    def _arrange_again(self, box: Box, child: Box, former: Slot) -> None:
        """One child, while the others stay."""
        child.anchor_in(box.corner, box.size, self._inset())

    def _draw(self, batch: SpriteBatch, box: Box) -> None: ...
