"""The queue of lifecycle callbacks, and the order in which it is flushed."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from wireplay_engine import hooks
from wireplay_engine.component import ALIVE, GONE, Component
from wireplay_engine.errors import GameError

if TYPE_CHECKING:
    from wireplay_engine.game_object import GameObject
    from wireplay_engine.hooks import Attachment
    from wireplay_engine.scene import Scene

T = TypeVar("T")

# Early waves may be of any size. Later ones share an allowance, which ends both a long
# chain of waves and one that doubles each time.
_FREE_WAVES = 8
_LATE_ALLOWANCE = 100_000
_COST_OF_A_WAVE = 10
_DEEPEST_SPAWN = 64


class CallbackQueue:
    """What is owed, kind by kind. As a context manager it is `scene.batch()`."""

    __slots__ = (
        "_depth",
        "_scene",
        "awake",
        "destroy",
        "disabled",
        "enabled",
        "free",
        "prepare",
        "refresh",
        "validate",
    )

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._depth = 0
        self.prepare: list[Attachment] = []
        self.refresh: list[Component] = []
        self.validate: list[Component] = []
        self.awake: list[Component] = []
        self.enabled: list[Component] = []
        self.disabled: list[Component] = []
        self.destroy: list[Component] = []
        self.free: list[GameObject] = []

    def __enter__(self) -> None:
        self._depth += 1

    def __exit__(self, *exception: object) -> None:
        self._depth -= 1
        self.flush()

    @property
    def is_open(self) -> bool:
        return self._depth > 0

    def _kinds(self) -> tuple[list[Any], ...]:
        return (
            self.prepare,
            self.refresh,
            self.validate,
            self.awake,
            self.enabled,
            self.disabled,
            self.destroy,
            self.free,
        )

    def flush(self) -> None:
        """Delivers everything, unless a batch or a flush further out will."""
        if self._depth:
            return
        kinds = self._kinds()
        if not any(kinds):
            return
        write_step = self._scene.time.write_step
        outer_step, write_step[0] = write_step[0], 0
        self._depth = 1
        try:
            waves, allowance = 0, _LATE_ALLOWANCE
            while any(kinds):
                sizes = list(map(len, kinds))
                waves += 1
                if waves > _FREE_WAVES:
                    allowance -= sum(sizes) + _COST_OF_A_WAVE
                    if allowance < 0:
                        self._abandon()
                        return
                for queue, size, deliver in zip(kinds, sizes, _DELIVERIES, strict=True):
                    if size:
                        _deliver_first(queue, size, deliver)
        finally:
            self._depth = 0
            write_step[0] = outer_step

    def _abandon(self) -> None:
        culprit = next((queue[0] for queue in self._kinds()[1:-1] if queue), None)
        for component in self.enabled:
            if not component._told_enabled:
                component._enabled = False
                component._update_activity()
        for component in self.destroy:
            component._release()
        for game_object in self.free:
            game_object._release()
        for queue in self._kinds():
            queue.clear()
        error = GameError("lifecycle callbacks keep causing more callbacks, in endless waves")
        self._scene.report(error, culprit, "a batch of callbacks")


def _deliver_first(queue: list[Any], count: int, deliver: Callable[[Any], None]) -> None:
    done = 0
    try:
        while done < count:
            done += 1
            deliver(queue[done - 1])
    finally:  # after a strict scene's error, the rest is still owed
        del queue[:done]


def _prepare(attachment: Attachment) -> None:
    attachment.prepare()


def _refresh(component: Component) -> None:
    if component.is_valid:
        component._deliver(hooks.REFRESH)


def _validate(component: Component) -> None:
    if component.is_valid:
        component._deliver(hooks.VALIDATE)


def _awake(component: Component) -> None:
    owed = not component._awake and component._life == ALIVE
    if owed and component.game_object._active_in_hierarchy:
        component._awake = True
        if (component._gate.methods | component._hooks.bits) & hooks.AWAKE.bit:
            component._deliver(hooks.AWAKE)


def _enabled(component: Component) -> None:
    if component._active and component._awake and not component._told_enabled:
        component._told_enabled = True
        if not component._started:
            component.scene._pending_starts.append(component)
        if (component._gate.methods | component._hooks.bits) & hooks.ENABLED.bit:
            component._deliver(hooks.ENABLED)


def _disabled(component: Component) -> None:
    if component._told_enabled and not component._active:
        component._told_enabled = False
        if (component._gate.methods | component._hooks.bits) & hooks.DISABLED.bit:
            component._deliver(hooks.DISABLED)


def _destroy(component: Component) -> None:
    if component._life != GONE:
        try:
            if (component._gate.methods | component._hooks.bits) & hooks.DESTROY.bit:
                component._deliver(hooks.DESTROY)
        finally:
            component._release()


def _free(game_object: GameObject) -> None:
    game_object._release()


_DELIVERIES: tuple[Callable[[Any], None], ...] = (
    _prepare,
    _refresh,
    _validate,
    _awake,
    _enabled,
    _disabled,
    _destroy,
    _free,
)


class OwnBatches:
    """Cloning and spawning flush their own callbacks, even inside another batch."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._spare: list[CallbackQueue] = []
        self._depth = 0
        self._runaway = False

    def run(self, build: Callable[..., T], *arguments: Any) -> T:
        # Once too deep, everything inside fails: two spawns a level would never finish.
        if self._depth >= _DEEPEST_SPAWN or self._runaway:
            self._runaway = True
            raise GameError(f"objects spawn each other as they wake, {_DEEPEST_SPAWN} deep")
        scene = self._scene
        outer = scene._callbacks
        scene._callbacks = own = self._spare.pop() if self._spare else CallbackQueue(scene)
        self._depth += 1
        try:
            with own:
                return build(*arguments)
        finally:
            scene._callbacks = outer
            self._spare.append(own)
            self._depth -= 1
            self._runaway = self._runaway and self._depth > 0
