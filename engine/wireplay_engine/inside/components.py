"""A component's workings, whatever names its own class has taken."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from wireplay_engine.rendering.hideable import Hideable
from wireplay_engine.scene import hooks
from wireplay_engine.scene.column_component import ColumnComponent, ColumnField
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.hooks import Attachment, HookTable

if TYPE_CHECKING:
    from wireplay_engine.physics.outline import Outline
    from wireplay_engine.physics.part import PhysicsPart
    from wireplay_engine.scene.fields import ComponentInfo
    from wireplay_engine.scene.scene import Scene
    from wireplay_engine.world.columns import Table

# Classes


def info_of(kind: Component | type[Component]) -> ComponentInfo:
    return kind._info


def table_name_of(kind: Component | type[Component]) -> str:
    """Empty for one that has no table."""
    name: str = getattr(kind, "_table_name", "")
    return name


def has_own_table(kind: type[Component]) -> bool:
    """False for a class that shares the table of the class that it extends."""
    return getattr(kind, "_table_class", None) is kind


def table_in(kind: type[ColumnComponent], scene: Scene) -> Table:
    return kind._table_in(scene)


def table_of(component: ColumnComponent) -> Table:
    return component._table


def column_fields_of(kind: type[Component]) -> dict[str, ColumnField]:
    return kind._column_fields if issubclass(kind, ColumnComponent) else {}


def cells_when_active(kind: type[Component]) -> Mapping[str, bool]:
    return kind._cells_when_active if issubclass(kind, ColumnComponent) else {}


def is_served(kind: type[Component], scene: Scene) -> bool:
    return not issubclass(kind, ColumnComponent) or kind._is_served(scene)


def yields_name(kind: type[Component], field: str) -> bool:
    """Whether a game's own prop of that name hides the field."""
    return issubclass(kind, Hideable) and kind._yields(field)


# Where it stands in its lifecycle


def is_active(component: Component) -> bool:
    return component._active


def is_awake(component: Component) -> bool:
    return component._awake


def has_started(component: Component) -> bool:
    return component._started


def plays(component: Component) -> bool:
    """Whether it gets hooks and events in its scene's mode."""
    return component._gate.plays


def class_plays(kind: type[Component], scene: Scene) -> bool:
    return scene._gates[kind].plays


def callbacks_of(component: Component) -> int:
    """The bits of those for which it has a method or a hook."""
    return component._gate.methods | component._hooks.bits


def require_alive(component: Component) -> None:
    component._require_alive()


def start_if_owed(component: Component) -> None:
    if component._active and not component._started:
        component._start()


def switch_off(component: Component) -> None:
    """Disables the component. Its callback waits until the batch is flushed."""
    component._set_enabled(False)
    component._update_activity()


def outlines_of(part: PhysicsPart) -> Sequence[Outline]:
    return part._outlines()


# Hooks and attachments


def hooks_of(component: Component) -> HookTable:
    return component._hooks


def set_hooks(component: Component, table: HookTable) -> None:
    """No action is told that it is bound or unbound."""
    component._set_hooks(table)


def attachments_of(component: Component) -> tuple[Attachment, ...]:
    return component._attachments


def attach(component: Component, attachment: Attachment) -> None:
    component._attachments += (attachment,)
    component.scene._cells.stamp[component.game_object._row] = 0


def set_asleep(component: Component, callback: hooks.Callback, is_asleep: bool) -> None:
    """A sleeper stays a member of that update set, but costs it nothing."""
    component.game_object._note_change()
    for update_set in component.scene._sets:
        if update_set.callback is callback and component in update_set:
            (update_set.put_to_sleep if is_asleep else update_set.add)(component)


# Making them


def join_all(scene: Scene, fresh: Sequence[Component], has_own_batch: bool) -> None:
    """Joins those that `new_component` has made, once they are set up. Call it inside a batch."""
    # A spawn has its batch to itself, so if none of it listens, no one can tell.
    callbacks = scene._callbacks
    is_quiet = has_own_batch and not callbacks.prepare
    for component in fresh:
        if (component._gate.methods | component._hooks.bits) & hooks.WAKING_BITS:
            is_quiet = False
    if not is_quiet:
        callbacks.validate += fresh
    for component in fresh:
        component._join(is_quiet)


def discard_unjoined(component: Component) -> None:
    component._discard_unjoined()
