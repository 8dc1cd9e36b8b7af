"""The workings of widgets and of input."""

from wireplay_engine.input.player import Player
from wireplay_engine.input.service import Input
from wireplay_engine.ui.boxes import Box
from wireplay_engine.ui.dropdown import Dropdown
from wireplay_engine.ui.service import UI
from wireplay_engine.ui.widget import Widget


def visible_boxes(ui: UI) -> list[Box]:
    """Laid out now, if anything has changed."""
    return ui._lay_out()


def scroll_into_view(ui: UI, widget: Widget) -> None:
    if box := ui._arrangement.box_of(widget):
        ui._reveal(box)


def reveal_option(dropdown: Dropdown, option: int) -> tuple[float, float]:
    """Scrolls its open list there. Returns the option's place on the screen."""
    return dropdown._reveal_option(option)


def is_themed(kind: type[Widget]) -> bool:
    return kind._is_themed


def player_at(source: Input, row: int) -> Player:
    return source._players[row]
