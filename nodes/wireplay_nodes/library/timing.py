"""Time, and the nodes that wait for it."""

from collections.abc import Iterator
from typing import Annotated, Any

from wireplay_graphs import types
from wireplay_graphs.compiler.context import RunEnded
from wireplay_graphs.ir import boxing
from wireplay_graphs.ir.code import Column
from wireplay_graphs.ir.values import Slot, break_if, load, when
from wireplay_graphs.registry import CallSite, Effect
from wireplay_nodes.declaring import built_in
from wireplay_nodes.inlining import (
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
from wireplay_nodes.library import easing, maths
from wireplay_nodes.running.waiting import TOLERANCE, Frames, Sleep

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
    site.builder.python("scene.time_scale = {0}", value.lanes)


@inline("time/time.scale", is_property=True, assign=_set_scale)
def scale(site: CallSite) -> Float:
    """How fast scene time runs: 0.5 is slow motion."""
    return boxing.from_python(site.builder, types.FLOAT, "scene.time_scale", (), pure=True)


def _set_paused(site: CallSite, value: Any) -> None:
    site.builder.python("scene.paused = {0}", value.lanes)


@inline("time/time.paused", is_property=True, assign=_set_paused)
def paused(site: CallSite) -> Bool:
    """While true, only what is under a `run_when_paused` object updates or ends a wait."""
    return boxing.from_python(site.builder, types.BOOL, "scene.paused", (), pure=True)


@built_in("flow/wait")
def wait(seconds: float, real: bool = False) -> Iterator[Sleep]:
    """Goes on after so many seconds of scene time, or of unscaled time if `real`."""
    yield Sleep(seconds, real)


@built_in("flow/wait_frames")
def wait_frames(frames: int = 1) -> Iterator[Frames]:
    """Goes on after so many frames. In a run that began in a fixed step, it counts steps."""
    yield Frames(frames)


def _next_frame(site: CallSite, is_first: Slot) -> None:
    """Only the first of a node's waits takes a new place in the order of waits."""
    request = is_first.get().select(fixed(site, Frames(1)), None)
    site.builder.python("yield {0}", request.lanes)
    is_first.set(fixed(site, False))


@inline("flow/wait_until", Effect.WAITS)
def wait_until(site: CallSite, condition: Annotated[Bool, Lazy]) -> None:
    """Goes on once the condition is true, which may be at once. It is tested every frame."""
    is_first = Slot(fixed(site, True))
    with site.builder.loop():
        break_if(condition())
        _next_frame(site, is_first)


@inline("math/ease")
def ease(amount: Float, curve: Easing = "smooth") -> Float:
    """Bends an amount from 0 to 1 along a curve, as a tween does."""
    return easing.CURVES[curve.known](maths.saturate(amount))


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

    The run ends if the object that it changes is destroyed.
    """
    builder, first = site.builder, target.get()
    elapsed, is_first = Slot(fixed(site, 0.0), "elapsed"), Slot(fixed(site, True))
    with when(seconds > 0), builder.loop():
        _next_frame(site, is_first)
        with when(~target.exists()):
            builder.python("raise {0}", (boxing.external(RunEnded),))
        elapsed.set(elapsed.get() + real.select(real_delta(site), delta(site)))
        break_if(elapsed.get() >= seconds - TOLERANCE)
        target.set(maths.lerp(first, to, ease(elapsed.get() / seconds, curve)))
    target.set(to)
