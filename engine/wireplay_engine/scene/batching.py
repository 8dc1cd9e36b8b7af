"""The queue of lifecycle callbacks, and the order in which it is flushed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from wireplay_engine.scene import hooks
from wireplay_engine.scene.component import ALIVE, GONE, Component
from wireplay_engine.scene.errors import GameError

if TYPE_CHECKING:
    from wireplay_engine.scene.game_object import GameObject
    from wireplay_engine.scene.hooks import Attachment
    from wireplay_engine.scene.scene import Scene

T = TypeVar("T")

_FREE_WAVES = 3
_LATE_ALLOWANCE = 100_000
_COST_OF_A_WAVE = 4
DEEPEST_SPAWN = 32  # each level takes about fifteen of Python's thousand frames
BATCHES = "batches"  # the table that `OwnBatches` shares with machine code


class Allowance:
    """Tells a large job from an endless one, whether that is a chain or grows with each wave.

    The first waves may be of any size. Later ones share an allowance, which the first ones raise.
    """

    __slots__ = ("_left", "_waves")

    def __init__(self) -> None:
        self._waves = 0
        self._left = _LATE_ALLOWANCE

    def covers(self, size: int) -> bool:
        self._waves += 1
        self._left += 4 * size if self._waves <= _FREE_WAVES else -size - _COST_OF_A_WAVE
        return self._left >= 0


class CallbackQueue:
    """What is owed, kind by kind. As a context manager it is `scene.batch()`."""

    __slots__ = (
        "_depth",
        "_queues",
        "_scene",
        "awake",
        "destroy",
        "disabled",
        "enabled",
        "free",
        "outer",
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
        self.outer: CallbackQueue | None = None
        self._queues = self._kinds()

    def __enter__(self) -> None:
        self._depth += 1

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        self._depth -= 1
        if kind is None or issubclass(kind, Exception):  # an interrupt runs no more game code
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
        if not self._depth and any(kinds := self._queues):
            sizes = tuple(map(len, kinds))
            self._deliver_waves(sizes, sum(sizes))

    def hold(self) -> None:
        """Opens it while machine code delivers a wave. `take_up` must follow."""
        self._depth += 1

    def take_up(self, rest: CallbackQueue | None, size: int, delivers: bool = True) -> None:
        """Machine code has delivered a wave of `size` callbacks, but for the `rest`."""
        self._depth -= 1
        sizes: tuple[int, ...] = ()
        if rest is not None:
            sizes = tuple(map(len, rest._queues))
            for queue, owed in zip(self._queues, rest._queues, strict=True):
                queue[:0] = owed
        if delivers and any(self._queues):
            self._deliver_waves(sizes, size)

    def _deliver_waves(self, sizes: tuple[int, ...], size_of_first: int) -> None:
        """`sizes` say how many of each kind are left of the first wave."""
        kinds, write_step = self._queues, self._scene.time.write_step
        outer_step = write_step[0]
        self._depth = 1
        try:
            allowance = None  # most flushes are one wave, and need none
            while True:
                for index, size in enumerate(sizes):
                    if size:
                        deliver = _DELIVERIES[index]
                        if outer_step:
                            write_step[0] = outer_step if deliver is _destroy else 0
                        _deliver_first(kinds[index], size, deliver)
                if not any(kinds):
                    return
                if allowance is None:
                    allowance = Allowance()
                    allowance.covers(size_of_first)
                sizes = tuple(map(len, kinds))
                if not allowance.covers(sum(sizes)):
                    self._abandon()
                    return
        finally:
            self._depth = 0
            write_step[0] = outer_step

    @property
    def is_owing(self) -> bool:
        return any(self._queues)

    def drop(self) -> None:
        for queue in self._queues:
            queue.clear()

    @contextmanager
    def dropping(self) -> Iterator[None]:
        """A batch whose callbacks are never delivered."""
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1
            self.drop()

    def hand_over(self, heir: CallbackQueue) -> None:
        """Passes on what an exception kept it from delivering."""
        for queue, inherited in zip(self._queues, heir._queues, strict=True):
            inherited += queue
            queue.clear()

    def _abandon(self) -> None:
        culprit = next((queue[0] for queue in self._kinds()[1:-1] if queue), None)
        for component in self.enabled:
            if not component._told_enabled:
                component._set_enabled(False)
                component._update_activity()
        for component in self.destroy:
            component._release()
        for game_object in self.free:
            game_object._release()
        self.drop()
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
    attachment._prepare()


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
            component.scene._owe_start(component)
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
    outer = game_object.scene._callbacks.outer
    if game_object._components and outer is not None:
        outer.free.append(game_object)  # a batch further out still owes a component its destroy
    else:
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
    """Cloning and spawning flush their own callbacks, even inside another batch.

    Machine code only counts the batches that it enters. They get queues once Python needs one.
    """

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.queue = CallbackQueue(scene)  # the innermost, unless some are `unopened`
        self._spare: list[CallbackQueue] = []
        table = scene.tables[BATCHES]
        table.is_state = False
        self._depth, self.unopened = (table.column(it, "int").cells for it in ("depth", "unopened"))
        self._is_runaway = table.column("is_runaway", "bool").cells

    def run(self, build: Callable[..., T], *arguments: Any) -> T:
        # Once too deep, everything inside fails: two spawns a level would never finish.
        if (depth := self._depth[0]) and (depth >= DEEPEST_SPAWN or self._is_runaway[0]):
            self._is_runaway[0] = True
            raise GameError(f"objects spawn each other as they wake, {DEEPEST_SPAWN} deep")
        outer = self._scene._callbacks if depth else self.queue
        own, self._depth[0] = self._push(), depth + 1
        try:
            with own:
                return build(*arguments)
        except BaseException:
            own.hand_over(outer)
            raise
        finally:
            self._pop(outer)

    def open_those_entered(self) -> None:
        for _ in range(self.unopened[0]):
            self._push().hold()
        self.unopened[0] = 0

    def take_up(self, rest: CallbackQueue | None, size: int, delivers: bool) -> None:
        """Ends the innermost batch that machine code has entered: see `CallbackQueue.take_up`."""
        own = self._scene._callbacks
        outer = own.outer
        assert outer is not None
        try:
            own.take_up(rest, size, delivers)
        finally:
            own.hand_over(outer)
            self._pop(outer)

    def _push(self) -> CallbackQueue:
        own = self._spare.pop() if self._spare else CallbackQueue(self._scene)
        own.outer, self.queue = self.queue, own
        return own

    def _pop(self, outer: CallbackQueue) -> None:
        self._spare.append(self.queue)
        self.queue = outer
        self._depth[0] = depth = self._depth[0] - 1
        if not depth:
            self._is_runaway[0] = False
