"""Nodes that steer the signal. Those with memory keep one for each graph instance."""

from typing import Annotated, Any

from wireplay_engine.scene.scene import Scene
from wireplay_graphs import types
from wireplay_graphs.ir.values import when
from wireplay_graphs.machine import runs
from wireplay_graphs.machine.alarms import TOLERANCE
from wireplay_graphs.machine.translating import call_routine
from wireplay_graphs.registry import CallSite, Effect
from wireplay_nodes.binding.declaring import built_in
from wireplay_nodes.binding.inlining import Bool, Float, inline
from wireplay_nodes.library import timing
from wireplay_nodes.running.references import TASK
from wireplay_nodes.running.runtime import Runtime

Task = Annotated[Any, TASK]


def _either(site: CallSite, condition: Any, yes: str, no: str) -> None:
    with when(condition):
        site.fire(yes)
    with site.builder.otherwise():
        site.fire(no)


@inline("flow/cooldown", Effect.ACTION, {"ready": {}, "busy": {}}, uses_instance=True)
def cooldown(site: CallSite, seconds: Float) -> None:
    """Takes `ready`, and then `busy` until so many seconds have passed."""
    ready_at, now = site.memory("ready_at", types.FLOAT), timing.now(site)
    is_ready = now >= ready_at.get() - TOLERANCE
    with when(is_ready):
        ready_at.set(now + seconds)
    _either(site, is_ready, "ready", "busy")


@inline("flow/once", Effect.ACTION, {"first": {}, "again": {}}, uses_instance=True)
def once(site: CallSite, reset: Bool = False) -> None:
    """Takes `first` the first time, and `again` ever after. `reset` makes the next time first."""
    has_passed = site.memory("has_passed", types.BOOL)
    is_first = ~has_passed.get() & ~reset
    has_passed.set(~reset)
    _either(site, is_first, "first", "again")


@inline("flow/timer", Effect.ACTION, {"tick": {}}, uses_instance=True)
def timer(site: CallSite, seconds: Float) -> None:
    """Adds up `time.delta` each time it is reached, and takes `tick` every so many seconds."""
    elapsed = site.memory("elapsed", types.FLOAT)
    total = elapsed.get() + timing.delta(site)
    is_due = total >= seconds - TOLERANCE
    # What is left over counts towards the next tick, but a long frame does not cause a burst.
    elapsed.set(is_due.select((total - seconds < seconds).select(total - seconds, 0.0), total))
    with when(is_due):
        site.fire("tick")


@inline("flow/when_changed", Effect.ACTION, {"on": {}, "off": {}}, uses_instance=True)
def when_changed(site: CallSite, condition: Bool) -> None:
    """Takes `on` when the condition has just become true, and `off` when it has become false."""
    before = site.memory("before", types.BOOL)
    has_changed = before.get() != condition
    before.set(condition)
    with when(has_changed):
        _either(site, condition, "on", "off")


@inline("flow/cancel", Effect.ACTION, is_member=True)
def cancel(task: Task) -> None:
    """Stops a func that was started. It does nothing if that has ended, or if the task is none."""
    call_routine(task.builder, runs.cancel, task)


@inline("flow/is_running", is_member=True)
def is_running(task: Task) -> Bool:
    """Whether a func that was started has yet to end."""
    return call_routine(task.builder, runs.is_running, task)


@built_in("game/reset_globals", Effect.ACTION)
def reset_globals(scene: Scene) -> None:
    """Gives every global its first value again."""
    scene.services[Runtime].globals.reset()
