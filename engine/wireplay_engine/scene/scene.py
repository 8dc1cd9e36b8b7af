"""A world of objects, and the frame that runs them."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, get_args

from wireplay_engine.scene import hooks
from wireplay_engine.scene.batching import Allowance, CallbackQueue, OwnBatches
from wireplay_engine.scene.component import ALIVE, DYING, MARKED, Component
from wireplay_engine.scene.component_rows import ComponentRows
from wireplay_engine.scene.errors import ErrorLog, GameError, SceneError
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.gates import Gates, Mode
from wireplay_engine.scene.lookup import Lookup
from wireplay_engine.scene.ranked import Ranked
from wireplay_engine.scene.schedule import Schedule, run_in_python
from wireplay_engine.scene.services import Services, Stage, Stages
from wireplay_engine.scene.transform import ObjectCells
from wireplay_engine.scene.update_set import UpdateSet
from wireplay_engine.world.clock import Time
from wireplay_engine.world.columns import Table, Tables

if TYPE_CHECKING:
    from wireplay_engine.scene.bare import BareObjects
    from wireplay_engine.scene.checkpoints import Checkpoint, Checkpoints

Tier = Literal["auto", "python", "native"]


class Scene:
    """Holds objects and ticks them. Two scenes share nothing, and neither needs a window."""

    def __init__(
        self,
        fixed_rate: float = 60,
        max_fixed_steps: int = 5,
        mode: Mode = "game",
        headless: bool = False,
        seed: int = 0,
        *,
        strict: bool = False,
        tier: Tier = "auto",
        loop_limit: int = 10_000_000,
    ) -> None:
        for name, value, choices in (("mode", mode, Mode), ("tier", tier, Tier)):
            if value not in get_args(choices):
                raise ValueError(f"{name} is one of {get_args(choices)}, not {value!r}")
        self.mode = mode
        self.headless = headless or mode == "server"
        self.seed = seed
        self.tier = tier
        self.loop_limit = loop_limit
        self._paused = False
        self.interpolation_enabled = True
        self.tables = Tables()
        self.time = Time(self.tables["time"], fixed_rate, max_fixed_steps)
        self.services = Services(self)
        self.stages = Stages()
        # What walks an update set. The layer that has machine code puts its own here.
        self.driver: Callable[[Schedule], None] = run_in_python
        self._sets = tuple(UpdateSet(callback, self.tables) for callback in hooks.PER_FRAME)
        self._fixed_set, self._update_set, self._late_set, *_ = self._sets
        self._pre_render_set, self._render_set = self._sets[3:]
        self._gates = Gates(mode, self._sets)
        self._cells = ObjectCells(self.tables, self.time.write_step)
        self._lookup = Lookup(self.tables)
        self._component_rows = ComponentRows(self.tables)
        self._own_batches = OwnBatches(self)
        self._log = ErrorLog(strict)
        self._column_classes: dict[type[Component], Table] = {}
        self._bare: BareObjects | None = None
        # These lack the bare objects: see `_every_root` and `_switched`.
        self._roots, self._unpausable, self._persistent = Ranked(), Ranked(), Ranked()
        self._doomed: list[GameObject] = []
        self._pending_starts: list[Component | int] = []  # a number stands for bare ones
        self._ids = self.tables["ids"].column("last", "int").cells
        self._links = 0  # grows whenever an object is given a parent, or none
        self._replaced_in = -1  # the tick at whose end the objects were last replaced
        self._time_scale = 1.0
        self._ticking = False

    @property
    def update_set(self) -> UpdateSet:
        return self._update_set

    @property
    def fixed_update_set(self) -> UpdateSet:
        return self._fixed_set

    @property
    def late_update_set(self) -> UpdateSet:
        return self._late_set

    @property
    def errors(self) -> list[SceneError]:
        """What game code has raised. A repeated error has one entry, with a count."""
        return self._log.entries

    @property
    def paused(self) -> bool:
        """While true, only what is under a `run_when_paused` object is updated."""
        return self._paused

    @paused.setter
    def paused(self, is_paused: bool) -> None:
        self._paused = self.time.paused[0] = bool(is_paused)

    @property
    def time_scale(self) -> float:
        """How fast scene time runs."""
        return self._time_scale

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        if not 0 <= scale <= 1e6:  # beyond that, the count of fixed steps could overflow
            raise ValueError(f"time_scale must be from zero to a million, not {scale!r}")
        self._time_scale = scale

    @property
    def objects(self) -> list[GameObject]:
        """Every object, parents first."""
        return [each for root in self._every_root() for each in root._tree() if each._life == ALIVE]

    def create_object(
        self,
        name: str = "Object",
        parent: GameObject | None = None,
        active: bool = True,
        position: tuple[float, float] | None = None,
        rotation: float = 0.0,
        scale: tuple[float, float] | None = None,
    ) -> GameObject:
        game_object = GameObject(self, name, parent, bool(active))
        cells, row = self._cells, game_object._row
        try:
            if position is not None:
                cells.x[row], cells.y[row] = position
            if rotation:
                cells.rotation[row] = rotation
            if scale is not None:
                cells.scale_x[row], cells.scale_y[row] = scale
        except (TypeError, ValueError):
            game_object.destroy_immediate()
            raise TypeError("position and scale are Vec2s, and rotation is a number") from None
        return game_object

    def find(self, name: str) -> GameObject | None:
        """The first object of that name, active or not. `Court/Paddle` is Court's child."""
        found = next(self._lookup.named(name), None)
        if found is None and "/" in name:
            first, _, rest = name.partition("/")
            return next(filter(None, (each.find(rest) for each in self._lookup.named(first))), None)
        return found

    def find_all_with_tag(self, tag: str) -> list[GameObject]:
        """The active objects that have a tag."""
        return list(self._lookup.tagged(tag))

    def batch(self) -> CallbackQueue:
        """`with scene.batch():` holds lifecycle callbacks back until the block ends."""
        return self._callbacks

    def validate(self, component: Component) -> None:
        """Tells a component that one of its properties was edited."""
        with self._callbacks:
            self._callbacks.validate.append(component)

    def report(self, error: Exception, component: Component | None, callback: str) -> None:
        """Adds to `errors` and logs it, or raises it if the scene is strict."""
        self._log.report(error, component, callback, self.time.ticks)

    def snapshot(self) -> dict[str, Any]:
        """The objects, their components and their graphs' variables, as they are now."""
        from wireplay_engine.scene import snapshots

        return snapshots.take(self)

    def apply_snapshot(self, data: dict[str, Any]) -> None:
        """Makes the scene match a snapshot. What exists in both keeps its identity."""
        from wireplay_engine.scene import snapshots

        snapshots.apply(self, data)

    def checkpoint(self) -> Checkpoint:
        """All that gameplay can see now, for `restore`. Taking one never changes the run."""
        self._require_at_rest("checkpoint")
        if self._callbacks.is_owing:
            raise RuntimeError("an error has left callbacks undelivered; tick once more first")
        return self._checkpoints.take()

    def restore(self, point: Checkpoint) -> None:
        """Goes back, or forward, to one of this scene's checkpoints. No callback runs."""
        self._require_at_rest("restore")
        if getattr(point, "_scene", None) is not self:
            raise ValueError("restore takes what this scene's checkpoint() returned")
        self._checkpoints.restore(point)

    @cached_property
    def _checkpoints(self) -> Checkpoints:
        from wireplay_engine.scene.checkpoints import Checkpoints

        return Checkpoints(self)

    @property
    def _callbacks(self) -> CallbackQueue:
        batches = self._own_batches
        if batches.unopened[0]:
            batches.open_those_entered()
        return batches.queue

    @property
    def _last_id(self) -> int:
        last: int = self._ids[0]
        return last

    @_last_id.setter
    def _last_id(self, last: int) -> None:
        self._ids[0] = last

    def _every_root(self) -> Ranked:
        if self._bare is not None:
            self._bare.wake_all()
        return self._roots.in_order()

    def _switched(self) -> tuple[Ranked, Ranked]:
        """The objects that run when paused, and those that are persistent."""
        if self._bare is not None:
            self._bare.wake_switched()
        return self._unpausable.in_order(), self._persistent.in_order()

    def _doom(self, game_object: GameObject) -> None:
        if self._bare is not None:
            self._bare.wake_doomed()
        self._doomed.append(game_object)

    def _owe_start(self, component: Component) -> None:
        if self._bare is not None:
            self._bare.note_owed_start()
        self._pending_starts.append(component)

    def _owed_a_start(self) -> list[Component]:
        """In order. Call it between frames."""
        owed: list[Component] = []
        if self._bare is not None:
            self._bare.wake_all()
            self._bare.note_owed_start()
        for each in self._pending_starts:
            if not isinstance(each, int):
                owed.append(each)
            elif self._bare is not None:
                owed += self._bare.owed_a_start(each)
        self._pending_starts[:] = owed
        if self._bare is not None:
            self._bare.end_starts()
        return owed

    def _tell_everyone(self, hook: str, *arguments: Any) -> None:
        """Unlike a component's own hooks, such a one is heard on every object."""
        components = [it for each in self.objects for it in each._components]
        for component in sorted(components, key=lambda it: it._order):
            if component._active and component._gate.plays:
                component._hear_of_the_scene(hook, arguments)

    @property
    def _is_at_rest(self) -> bool:
        return not self._ticking and not self._callbacks.is_open

    def _require_at_rest(self, method: str) -> None:
        if not self._is_at_rest:
            raise RuntimeError(f"{method}() cannot be called from a callback or inside a batch")

    def tick(self, dt: float) -> None:
        """Runs one frame of `dt` real seconds."""
        if not 0 <= dt < math.inf:
            raise ValueError(f"dt must be a finite number of seconds, zero or more, not {dt!r}")
        if self._ticking or self._callbacks.is_open:
            self._require_at_rest("tick")
        self._ticking = True
        try:
            self._callbacks.flush()  # what an interrupt or a strict scene's error left owing
            self._frame(dt)
        finally:
            self._ticking = False
            self.time.end_fixed_step()

    def _frame(self, real_delta: float) -> None:
        time, stages, run = self.time, self.stages, self._run
        time.begin_frame(real_delta)
        run(stages.frame_begin)
        delta = 0.0 if self._paused else real_delta * self._time_scale
        before = time.now
        now = before + delta
        if self._paused:
            before = time.paused_for[0]
            time.paused_for[0] = before + real_delta
            for _ in time.steps_between(before, time.paused_for[0]):
                if self._paused:
                    self._fixed_step(0, now)
        else:
            for step in time.steps_between(before, now):
                self._fixed_step(step, step / time.fixed_rate)
        time.set(now, seconds := real_delta if self._paused else delta)
        if stages.update_begin:
            run(stages.update_begin)
        self._delete_doomed()
        self._start_pending()
        blend = now * time.fixed_rate - time.step
        time.blend = 1.0 if blend > 1.0 else blend if blend > 0.0 else 0.0
        if stages.waits:
            run(stages.waits)
        self._pass(self._update_set, seconds)
        if stages.after_update:
            run(stages.after_update)
        self._pass(self._late_set, seconds)
        if stages.after_late_update:
            run(stages.after_late_update)
        if not self.headless and (self._pre_render_set._members or self._pre_render_set.bare):
            self._pre_render_set._run(self.driver)
        self._delete_doomed()
        time.set(now, delta)
        if stages.frame_end:
            run(stages.frame_end)
        if self.tables.released:
            self.tables.recycle()
        if stages.after_frame:
            run(stages.after_frame)

    def _fixed_step(self, step: int, now: float) -> None:
        time, stages = self.time, self.stages
        time.set(now, seconds := 1 / time.fixed_rate)
        time.begin_fixed_step(step)
        if stages.fixed_begin:
            self._run(stages.fixed_begin)
        self._start_pending()
        if stages.fixed_waits:
            self._run(stages.fixed_waits)
        self._pass(self._fixed_set, seconds)
        if stages.physics and not self._paused:
            self._run(stages.physics)
        self._delete_doomed()
        time.end_fixed_step()

    def _pass(self, update_set: UpdateSet, delta: float) -> None:
        if self.stages.before_pass:
            self._run(self.stages.before_pass)
        if not update_set._members and update_set.bare is None:
            return
        self.time.passes[0] += 1
        if self._paused:
            trees = (each for root in self._switched()[0] for each in root._tree())
            running = {component for each in trees for component in each._components}
            update_set._run_only(sorted(running, key=lambda component: component._order), delta)
        else:
            update_set._run(self.driver, delta)
        self.time.passes[0] += 1

    def _run(self, stage: Stage) -> None:
        for function in stage:
            try:
                function()
            except Exception as error:
                self.report(error, None, getattr(function, "__qualname__", "a service"))

    def _start_pending(self) -> None:
        pending, bare = self._pending_starts, self._bare
        if bare is not None:
            bare.note_owed_start()
        if not pending:
            return
        done = 0
        try:
            for each in pending[:]:
                if type(each) is int and bare is not None:
                    bare.start(each)
                done += 1
                if not isinstance(each, int) and each._active and not each._started:
                    each._start()
        finally:
            del pending[:done]
        if bare is not None:
            bare.end_starts()

    def _delete_doomed(self) -> None:
        bare = self._bare
        if self._doomed or (bare is not None and bare.has_doomed):
            allowance = Allowance()
            if bare is None or not bare.delete_doomed(allowance):
                self._delete_in_waves(self._take_doomed, "a delete point", allowance)

    def _take_doomed(self) -> list[GameObject]:
        if self._bare is not None:
            self._bare.wake_doomed()
        doomed, self._doomed = self._doomed, []
        # One under a marked parent goes with that parent, and so after it.
        return [each for each in doomed if each._parent is None or each._parent._life != MARKED]

    def _take_everyone(self) -> list[GameObject]:
        return [
            each
            for each in (*reversed(self._every_root()), *self._take_doomed())
            if each._life < DYING
        ]

    def _delete_in_waves(
        self, next_wave: Callable[[], list[GameObject]], place: str, allowance: Allowance
    ) -> None:
        while doomed := next_wave():
            if allowance.covers(len(doomed)):
                self._delete(doomed)
                continue
            self._gates.silence()
            try:
                self._delete(doomed)
            finally:
                self._gates.resume()
            error = GameError("objects keep spawning as they are destroyed, in endless waves")
            self.report(error, None, place)

    def _delete(self, doomed: list[GameObject]) -> None:
        with self._callbacks:
            if _go_unnoticed(doomed):
                for game_object in doomed:
                    game_object._vanish()
                return
            for game_object in doomed:
                game_object._begin_destroy()

    def render(self, batch: Any) -> None:
        """Runs the render callbacks, which draw into `batch`."""
        if not self.headless and self._render_set._members:
            self._render_set._run(self.driver, batch)

    def unload(self) -> None:
        """Destroys every object, also those spawned meanwhile, and then closes the services."""
        self._callbacks.flush()
        if self._callbacks.is_open:
            self._own_batches.run(self._delete_everyone)
        else:
            self._delete_everyone()
        self._pending_starts.clear()
        self._bare = None
        self.services._close()
        for stage in vars(self.stages).values():
            stage.clear()
        if not self._ticking:
            self.tables.recycle()

    def _delete_everyone(self) -> None:
        # Each wave is flushed before the next is looked for, even if `unload` came from a batch.
        callbacks = self._callbacks
        depth, callbacks._depth = callbacks._depth, 0
        try:
            self._delete_in_waves(self._take_everyone, "unload", Allowance())
        finally:
            callbacks._depth = depth


def _go_unnoticed(doomed: list[GameObject]) -> bool:
    """Whether deleting them runs no callback, so that they need not wait in the queue."""
    for game_object in doomed:
        if game_object._all_children() or game_object._life != MARKED:
            return False
        for each in game_object._components:
            if each._life != ALIVE or (each._gate.methods | each._hooks.bits) & hooks.LEAVING_BITS:
                return False
    return True
