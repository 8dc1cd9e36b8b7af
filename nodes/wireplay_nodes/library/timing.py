"""Time, and the nodes that wait for it."""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Annotated, Any

from wireplay_graphs import types
from wireplay_graphs.failures import Cause
from wireplay_graphs.ir.code import Column
from wireplay_graphs.ir.hosting import get_attribute, provided, set_attribute
from wireplay_graphs.ir.values import Mutable, Value, break_if, lanes_of, load, store, when
from wireplay_graphs.lowering import kept, runs
from wireplay_graphs.machine import state
from wireplay_graphs.machine.alarms import REAL_SECONDS, SCENE_SECONDS, TICKS, TOLERANCE
from wireplay_graphs.registry import CallSite, Effect, Target
from wireplay_nodes.binding.inlining import (
    Blendable,
    Bool,
    Float,
    Int,
    Lazy,
    Place,
    WrittenOut,
    fixed,
    inline,
)
from wireplay_nodes.library import curves, easing, maths
from wireplay_nodes.running.references import SCENE

NOW = Column("time", "now", "float", steady=True)
DELTA = Column("time", "delta", "float", steady=True)
REAL_NOW = Column("time", "real_now", "float", steady=True)
REAL_DELTA = Column("time", "real_delta", "float", steady=True)

Easing = Annotated[Any, types.Choice(easing.CURVES), WrittenOut]


@inline("time/time.delta", is_property=True)
def delta(site: CallSite) -> Float:
    """Seconds since the last frame, or the length of the step in `on fixed_update`."""
    return load(site.builder, DELTA)


@inline("time/time.now", is_property=True)
def now(site: CallSite) -> Float:
    """Seconds of scene time. It stands still in a pause."""
    return load(site.builder, NOW)


@inline("time/time.real_delta", is_property=True)
def real_delta(site: CallSite) -> Float:
    """Seconds since the last frame, whatever the time scale."""
    return load(site.builder, REAL_DELTA)


@inline("time/time.real_now", is_property=True)
def real_now(site: CallSite) -> Float:
    """Seconds since the game began, whatever the time scale and pauses."""
    return load(site.builder, REAL_NOW)


@inline("time/time.frame", is_property=True)
def frame(site: CallSite) -> Int:
    """The number of this frame, from 1."""
    return load(site.builder, Column("time", "frame", "int", steady=True))


def _set_scale(site: CallSite, value: Any) -> None:
    set_attribute(provided(site.builder, SCENE), "time_scale", value)


@inline("time/time.scale", is_property=True, assign=_set_scale)
def scale(site: CallSite) -> Float:
    """How fast scene time runs: 0.5 is slow motion."""
    return get_attribute(provided(site.builder, SCENE), "time_scale", types.FLOAT)


def _set_paused(site: CallSite, value: Any) -> None:
    set_attribute(provided(site.builder, SCENE), "paused", value)


@inline("time/time.paused", is_property=True, assign=_set_paused)
def paused(site: CallSite) -> Bool:
    """While true, only what is under a `run_when_paused` object updates or ends a wait."""
    return load(site.builder, state.Time.column("paused"))


@inline("flow/wait", Effect.WAITS)
def wait(site: CallSite, seconds: Float, real: Bool = False) -> None:
    """Goes on after so many seconds of scene time, or of unscaled time if `real`."""
    (seconds != seconds).is_an_error("a wait needs a number of seconds, not nan")
    runs.wait(site.builder, real.select(REAL_SECONDS, SCENE_SECONDS), seconds)


@inline("flow/wait_frames", Effect.WAITS)
def wait_frames(site: CallSite, frames: Int = 1) -> None:
    """Goes on after so many frames. In a run that began in a fixed step, it counts steps."""
    runs.wait(site.builder, TICKS, frames)


def _next_frame(site: CallSite, has_waited: Mutable) -> None:
    """Only the first of a node's waits takes a new place in the order of waits."""
    keeps_place = has_waited.get()
    has_waited.set(fixed(site, True))
    runs.wait(site.builder, TICKS, 1, keeps_place)


@inline("flow/wait_until", Effect.WAITS)
def wait_until(site: CallSite, condition: Annotated[Bool, Lazy]) -> None:
    """Goes on once the condition is true, which may be at once. It is tested every frame."""
    has_waited = Mutable(fixed(site, False))
    with site.builder.loop():
        break_if(condition())
        _next_frame(site, has_waited)


@inline("math/ease")
def ease(amount: Float, curve: Easing = "smooth") -> Float:
    """Bends an amount from 0 to 1 along a curve, as a tween does."""
    return easing.CURVES[curve.known](maths.saturate(amount))


@inline("math/ease")
def ease_along(amount: Float, curve: curves.Drawn) -> Float:
    """Bends an amount from 0 to 1 along a `curve` that you draw."""
    return curves.value_at(curve, amount)


@inline("flow/tween", Effect.WAITS)
def tween(
    site: CallSite,
    target: Annotated[Blendable, Place],
    to: Blendable,
    seconds: Float,
    curve: Easing = "linear",
    real: Bool = False,
) -> None:
    """Moves a variable or a property to a value, over time, and then goes on.

    A newer tween of the same value takes it over, and this run still goes on at its time. The run
    ends if the object that it changes is destroyed. With `real`, it counts unscaled time.
    """
    _blend(site, target, to, seconds, real, lambda amount: ease(amount, curve))


@inline("flow/tween", Effect.WAITS)
def tween_along(
    site: CallSite,
    target: Annotated[Blendable, Place],
    to: Blendable,
    seconds: Float,
    curve: curves.Drawn,
    real: Bool = False,
) -> None:
    """The same along a `curve` that you draw, on which 0 is the first value and 1 is `to`.

    It ends where the curve does, so one that comes back to 0 leaves the value as it was.
    """
    end = curves.value_at(curve, fixed(site, 1.0))
    _blend(site, target, to, seconds, real, lambda amount: curves.value_at(curve, amount), end)


def _blend(
    site: CallSite,
    target: Target,
    to: Any,
    seconds: Any,
    real: Any,
    bend: Callable[[Any], Any],
    end: Any = None,
) -> None:
    builder, first, claimed = site.builder, target.get(), _Claimed(site, target)
    elapsed, has_waited = Mutable(fixed(site, 0.0), "elapsed"), Mutable(fixed(site, False))
    with when(seconds > 0), builder.loop():
        _next_frame(site, has_waited)
        (~target.exists()).is_an_error("", Cause.ENDED)
        elapsed.set(elapsed.get() + real.select(real_delta(site), delta(site)))
        break_if(elapsed.get() >= seconds - TOLERANCE)
        claimed.put(maths.lerp(first, to, bend(elapsed.get() / seconds)))
    claimed.put(to if end is None else (end == 1.0).select(to, maths.lerp(first, to, end)))
    claimed.release()


class _Claimed:
    """A target, each part of which this tween has taken over."""

    def __init__(self, site: CallSite, target: Target) -> None:
        begun = state.Now.column("tweens_begun")
        self._target, self._ticket = target, load(site.builder, begun).plus(1)
        store(begun, None, kept.meaning(self._ticket, kept.TICKET))
        self._claims = target.claims()
        for claim in self._claims:
            claim.set(self._ticket)

    def put(self, value: Value) -> None:
        """Writes the parts that no newer tween has claimed."""
        owned = [claim.get() == self._ticket for claim in self._claims]
        with when(reduce(operator.or_, owned)):
            result = Mutable(value)
            if len(owned) > 1:
                with when(~reduce(operator.and_, owned)):
                    parts = zip(owned, value.split(), self._target.get().split(), strict=True)
                    lanes = lanes_of([is_owned.select(new, old) for is_owned, new, old in parts])
                    result.set(Value(value.builder, value.type, lanes))
            self._target.set(result.get())

    def release(self) -> None:
        for claim in self._claims:
            claim.release(self._ticket)
