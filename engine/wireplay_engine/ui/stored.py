"""The UI's state as checkpoints and saved games hold it. Any widget in it may have gone since."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.ui.interaction import Activation, Drag, Editing, HeldKey, Interaction, OpenList
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.ui.widget import Widget

Firing = tuple["Widget", str, tuple[object, ...]]


class EditingState(NamedTuple):
    widget: Component | None = None
    caret: int = 0
    anchor: int = 0
    length: int = 0
    moved_at: float = 0.0
    clicked_at: float = -1.0
    slide: float = 0.0
    is_spelling: bool = False


class ListState(NamedTuple):
    widget: Component | None = None
    highlighted: int = 0
    first_row: float = 0.0
    is_bar_held: bool = False


class DragState(NamedTuple):
    widget: Component | None = None
    grip: Vec2 | None = None
    pressed_at: Vec2 = Vec2()
    has_begun: bool = False
    target: Component | None = None


class InteractionState(NamedTuple):
    focused: Component | None = None
    wanted: Component | None = None
    focus_history: list[Component | None] = []
    hovered: Component | None = None
    held: Component | None = None
    grip: Vec2 | None = None
    accepted: Component | None = None
    held_key: HeldKey | None = None
    pointer: Vec2 = Vec2()
    pointer_is_known: bool = False
    uses_pointer: bool = False
    under_pointer: list[Component | None] = []
    rested_since: float = 0.0
    told_entered: list[Component | None] = []
    told_focused: Component | None = None
    editing: EditingState | None = None
    open_list: ListState | None = None
    drag: DragState | None = None


class FiringState(NamedTuple):
    """A hook that is still to fire. Its argument is in the field that suits its type."""

    widget: Component | None = None
    hook: str = ""
    number: float = 0.0
    text: str = ""
    game_object: GameObject | None = None


class DeedState(NamedTuple):
    """An `Activation`. Saved games hold it under this name."""

    control: Component | None = None
    selects_all: bool = False


class UIState(NamedTuple):
    """`widgets` are in the order that decides ties. The latest look found `reached` usable."""

    widgets: list[Component | None] = []
    reached: list[Component | None] = []
    barrier: int = 0
    was_paused: bool = False
    is_stale: bool = False
    interaction: InteractionState = InteractionState()
    firings: list[FiringState] = []
    deeds: list[DeedState] = []


_CONTROLS = ("focused", "wanted", "hovered", "held", "accepted", "told_focused")
_PLAIN = ("grip", "held_key", "pointer", "pointer_is_known", "uses_pointer", "rested_since")
# Each part's field, its two forms, and what its widget must be able to do.
_PARTS: tuple[tuple[str, Any, Any, str], ...] = (
    ("editing", Editing, EditingState, "_take_text"),
    ("open_list", OpenList, ListState, "_take_in_list"),
    ("drag", Drag, DragState, "_measure"),
)


def _checked(component: Component | None, method: str = "_measure") -> Any:
    if component is not None and not hasattr(component, method):
        raise ValueError(f"{component!r} is not the kind of widget that the interface had there")
    return component


def widgets_in(components: Iterable[Component | None]) -> list[Any]:
    return [_checked(it) for it in dict.fromkeys(components) if it is not None]


def controls_in(components: Iterable[Component | None]) -> list[Any]:
    return [_checked(it, "_take_key") for it in widgets_in(components)]


def capture_interaction(live: Interaction) -> InteractionState:
    fields = vars(live).copy()
    for name in ("focus_history", "under_pointer", "told_entered"):
        fields[name] = list(fields[name])
    for name, _, stored, _ in _PARTS:
        fields[name] = fields[name] and stored(**vars(fields[name]))
    return InteractionState(**fields)


def restore_interaction(live: Interaction, state: InteractionState) -> None:
    fields = {name: getattr(state, name) for name in _PLAIN}
    fields |= {name: _checked(getattr(state, name), "_take_key") for name in _CONTROLS}
    fields["focus_history"] = dict.fromkeys(controls_in(state.focus_history))
    fields["under_pointer"] = widgets_in(state.under_pointer)
    fields["told_entered"] = widgets_in(state.told_entered)
    for name, kind, _, method in _PARTS:
        part = getattr(state, name)
        fields[name] = kind(*part) if part and _checked(part.widget, method) else None
    if state.drag:
        _checked(state.drag.target)
    if state.editing and min(state.editing.caret, state.editing.anchor) < 0:
        raise ValueError("a caret lies before the start of its text")
    if state.open_list and state.open_list.highlighted < 0:
        raise ValueError("a list's highlight lies before its first option")
    if state.open_list and not math.isfinite(state.open_list.first_row):
        raise ValueError("a list is scrolled to no proper row")
    vars(live).update(fields)


def capture_firing(firing: Firing) -> FiringState:
    widget, hook, arguments = firing
    match arguments:
        case (str(text),):
            return FiringState(widget, hook, text=text)
        case (int() | float() as number,):
            return FiringState(widget, hook, float(number))
        case (GameObject() as game_object,) if game_object.is_valid:
            return FiringState(widget, hook, game_object=game_object)
    return FiringState(widget, hook)


def restore_firings(states: Iterable[FiringState]) -> list[Firing]:
    firings: list[Firing] = []
    for widget, hook, number, text, game_object in states:
        if widget is not None and (declared := _checked(widget)._info.hooks.get(hook)):
            whole = int(number) if number.is_integer() else 0
            by_type = {str: text, float: number, int: whole, bool: bool(number)}
            arguments = [by_type.get(kind, game_object) for kind in declared.parameters.values()]
            firings.append((_checked(widget), hook, tuple(arguments)))
    return firings


def restore_activations(states: Iterable[DeedState]) -> list[Activation]:
    return [
        Activation(_checked(it, "_take_key"), selects) for it, selects in states if it is not None
    ]
