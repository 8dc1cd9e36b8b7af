"""What the player is in the middle of. With the widgets' fields, it is all the UI's state."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from wireplay_engine.rendering.batch import ZERO
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.ui.control import Control
    from wireplay_engine.ui.dropdown import Dropdown
    from wireplay_engine.ui.text_field import TextField
    from wireplay_engine.ui.widget import Widget


@dataclass(eq=False)
class Editing:
    """The selection lies between `anchor` and `caret`. Times here are real, not the scene's."""

    widget: TextField
    caret: int
    anchor: int
    length: int  # of the text; if the game sets one of another length, the caret goes to its end
    moved_at: float
    clicked_at: float = -1.0
    slide: float = 0.0  # how far a long text is moved to the left
    is_spelling: bool = False  # with a gamepad, a letter at a time


@dataclass(eq=False)
class OpenList:
    widget: Dropdown
    highlighted: int
    first_row: float = 0.0
    is_bar_held: bool = False


@dataclass(eq=False)
class Drag:
    """`grip` is where the mouse took it, from its middle. With none, the focus carries it."""

    widget: Widget
    grip: Vec2 | None
    pressed_at: Vec2 = ZERO
    has_begun: bool = False
    target: Widget | None = None


class HeldKey(NamedTuple):
    """An action that does something more at `due`, if it is still down."""

    action: str = ""
    due: float = 0.0


class Activation(NamedTuple):
    """A button's click, or the start of a field's editing, that waits for the end of the frame."""

    control: Control
    selects_all: bool = False


@dataclass(eq=False)
class Interaction:
    focused: Control | None = None
    wanted: Control | None = None
    focus_history: dict[Control, None] = field(default_factory=dict)
    hovered: Control | None = None
    held: Control | None = None  # by the mouse
    grip: Vec2 | None = None  # what the held one remembers of the press
    accepted: Control | None = None  # by a key that is still down
    held_key: HeldKey | None = None
    pointer: Vec2 = ZERO
    pointer_is_known: bool = False
    uses_pointer: bool = False  # rather than keys, of late
    under_pointer: list[Widget] = field(default_factory=list)  # from front to back
    rested_since: float = 0.0  # on the same widget, for tooltips
    told_entered: list[Widget] = field(default_factory=list)
    told_focused: Control | None = None
    editing: Editing | None = None
    open_list: OpenList | None = None
    drag: Drag | None = None

    def forget(self, widget: Widget) -> None:
        """It was destroyed."""
        for name, value in vars(self).items():
            if value is widget or getattr(value, "widget", None) is widget:
                setattr(self, name, None)
        if self.drag and self.drag.target is widget:
            self.drag.target = None
        self.under_pointer = [it for it in self.under_pointer if it is not widget]
        self.told_entered = [it for it in self.told_entered if it is not widget]
