"""A scene's workings."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from wireplay_engine.scene.batching import Allowance

if TYPE_CHECKING:
    from wireplay_engine.scene.bare import BareObjects
    from wireplay_engine.scene.component import Component
    from wireplay_engine.scene.component_rows import ComponentRows
    from wireplay_engine.scene.game_object import GameObject
    from wireplay_engine.scene.hooks import Callback
    from wireplay_engine.scene.lookup import Lookup
    from wireplay_engine.scene.scene import Scene
    from wireplay_engine.scene.update_set import UpdateSet

T = TypeVar("T")


def lookup_of(scene: Scene) -> Lookup:
    return scene._lookup


def component_rows_of(scene: Scene) -> ComponentRows:
    return scene._component_rows


def update_sets_of(scene: Scene) -> tuple[UpdateSet, ...]:
    return scene._sets


def update_set_for(scene: Scene, callback: Callback) -> UpdateSet:
    return next(it for it in scene._sets if it.callback is callback)


def was_just_replaced(scene: Scene) -> bool:
    """Whether the last tick ended by loading other objects, which have yet to start."""
    return scene._replaced_in == scene.time.ticks


def last_id_of(scene: Scene) -> int:
    return scene._last_id


def switched_objects(scene: Scene) -> tuple[list[GameObject], list[GameObject]]:
    """Those that run when paused and those that are persistent, in the order they became so."""
    unpausable, persistent = scene._switched()
    return list(unpausable), list(persistent)


def is_at_rest(scene: Scene) -> bool:
    """Between frames, and in no batch."""
    return scene._is_at_rest


def in_own_batch(scene: Scene, build: Callable[..., T], *arguments: Any) -> T:
    """Its callbacks are delivered before this returns, even inside another batch."""
    return scene._own_batches.run(build, *arguments)


def tell_everyone(scene: Scene, hook: str, *arguments: Any) -> None:
    scene._tell_everyone(hook, *arguments)


def owe_refresh(scene: Scene, components: list[Component]) -> None:
    """Call it inside a batch."""
    callbacks = scene._callbacks
    owed = set(callbacks.validate)  # by those that were just built
    callbacks.refresh += components
    callbacks.validate += [it for it in components if it not in owed]


def announce_change(scene: Scene) -> None:
    """Tells the services of a change of scene, before anything is done about it."""
    scene._run(scene.stages.before_scene_change)


def delete_all_but_persistent(scene: Scene) -> None:
    def take_leavers() -> list[GameObject]:
        everyone = scene._take_everyone()
        return [it for it in everyone if not (it.is_valid and it in scene._persistent)]

    scene._delete_in_waves(take_leavers, "a change of scene", Allowance())
    scene._replaced_in = scene.time.ticks


@contextmanager
def undone_on_error(scene: Scene) -> Iterator[None]:
    point = scene._checkpoints.take()
    try:
        yield
    except BaseException:
        scene._checkpoints.restore(point)
        raise


# Bare objects


def serve_bare(scene: Scene, bare: BareObjects) -> None:
    scene._bare = scene._lookup.bare = bare


def wake_all(scene: Scene) -> None:
    if scene._bare is not None:
        scene._bare.wake_all()


def stop_bare_spawning(scene: Scene) -> None:
    """Before a graph's code or its tier changes."""
    if scene._bare is not None:
        scene._bare.stop()


def doomed_of(scene: Scene) -> list[GameObject]:
    """The scene's own list, which the next delete point replaces."""
    return scene._doomed


def owed_starts_of(scene: Scene) -> list[Component | int]:
    """The scene's own list, not a copy."""
    return scene._pending_starts
