"""Random numbers from the scene's seed, and smooth noise."""

import math
from bisect import bisect_right
from itertools import accumulate
from typing import Any, TypeVar

from wireplay_engine.scene import randomness
from wireplay_engine.scene.randomness import Random
from wireplay_engine.scene.scene import Scene
from wireplay_graphs.failures import Cause, RunFailure
from wireplay_graphs.ir.code import Column
from wireplay_graphs.ir.values import Mutable, Value, load, store, when
from wireplay_graphs.machine import fast_lists
from wireplay_graphs.machine.fast_paths import FastPath, native
from wireplay_graphs.machine.flat import FlatList
from wireplay_graphs.registry import CallSite, Effect
from wireplay_nodes.binding.declaring import built_in
from wireplay_nodes.binding.inlining import Bool, Float, Int, Vector, inline, vector
from wireplay_nodes.library import maths, vectors

T = TypeVar("T")

_STATE = Column("random", "state", "int", provide=lambda host: host.scene.services[Random])


def _stepped(state: Any) -> Any:
    return state.apply("scramble", randomness.MULTIPLIER, randomness.INCREMENT)


def _fraction(state: Any) -> Any:
    return state.apply("shift_right", randomness.DROPPED_BITS) * randomness.UNIT


def _draw(site: CallSite | FastPath) -> Any:
    state = _stepped(load(site.builder, _STATE))
    store(_STATE, None, state)
    return _fraction(state)


@inline("random/random", Effect.RANDOM)
def random(site: CallSite, low: Float = 0.0, high: Float = 1.0) -> Float:
    """A float from `low` up to, but not including, `high`."""
    return low + (high - low) * _draw(site)


@inline("random/random_int", Effect.RANDOM)
def random_int(site: CallSite, low: Int, high: Int) -> Int:
    """An int from `low` to `high`, both included."""
    (high < low).is_an_error("`high` is below `low`")
    return low + maths.floor(_draw(site) * (high - low + 1))


@inline("random/chance", Effect.RANDOM)
def chance(site: CallSite, probability: Float) -> Bool:
    """True this often: never at 0, always at 1."""
    return _draw(site) < probability


@inline("random/random_direction", Effect.RANDOM)
def random_direction(site: CallSite) -> Vector:
    """A vector of length one that points any way."""
    return vectors.from_angle(_draw(site) * 360.0)


@inline("random/random_point", Effect.RANDOM)
def random_point(site: CallSite, low: Vector, high: Vector) -> Vector:
    """A point in the rectangle between two corners."""
    return vector(random(site, low.x, high.x), random(site, low.y, high.y))


@native
def _fast_pick(fast: FastPath, value: Value) -> Any:
    items = FlatList(fast, value)
    fast.leave_if(items.length == 0)
    return items.get((_draw(fast) * items.length).apply("truncate"))


@native
def _fast_pick_weighted(fast: FastPath, value: Value, weighing: Value) -> Any:
    items, weights = FlatList(fast, value), FlatList(fast, weighing, is_read_whole=True)
    fast.leave_if(items.length != weights.length)
    total, so_far = Mutable(value.like(0.0)), Mutable(value.like(0.0))
    with weights.indexes() as index:
        fast.leave_if(~(weights.get(index) >= 0))
        total.set(total.get() + weights.get(index))
    fast.leave_if((total.get() == 0) | (total.get() == math.inf))
    drawn = total.get() * _draw(fast)
    with weights.indexes() as index:
        so_far.set(so_far.get() + weights.get(index))
        with when(drawn < so_far.get()):
            fast.give(items.get(index))
    return items.get(items.length.minus(1))


@native
def _fast_shuffled(fast: FastPath, value: Value) -> Value:
    return fast_lists.in_order_of(FlatList(fast, value, is_read_whole=True), lambda _: _draw(fast))


@built_in("random/pick", Effect.RANDOM, native=_fast_pick, gives_from_first=True)
def pick(scene: Scene, items: list[T]) -> T:
    """One of the items."""
    if not items:
        raise RunFailure(Cause.BAD_VALUE, "there is nothing to pick from an empty list")
    return items[int(scene.services[Random].between(0, len(items)))]


@built_in("random/pick_weighted", Effect.RANDOM, native=_fast_pick_weighted, gives_from_first=True)
def pick_weighted(scene: Scene, items: list[T], weights: list[float]) -> T:
    """One of the items. One with twice the weight comes up twice as often."""
    if len(items) != len(weights):
        raise RunFailure(
            Cause.BAD_VALUE, f"there are {len(weights)} weights for {len(items)} items"
        )
    if not all(weight >= 0 for weight in weights) or not any(weights):
        raise RunFailure(Cause.BAD_VALUE, "no weight may be negative, and one must be above zero")
    totals = list(accumulate(weights))
    index = bisect_right(totals, scene.services[Random].between(0, totals[-1]))
    return items[min(index, len(items) - 1)]


@built_in("random/shuffled", Effect.RANDOM, native=_fast_shuffled, gives_from_first=True)
def shuffled(scene: Scene, items: list[T]) -> list[T]:
    """A new list with the items in a random order."""
    between = scene.services[Random].between
    return sorted(items, key=lambda _: between())


@built_in("random/seed_random", Effect.ACTION)
def seed_random(scene: Scene, seed: int) -> None:
    """Starts the random numbers again. The same seed gives the same ones."""
    scene.services[Random].reseed(seed)


def _lattice(x: Any, y: Any) -> Any:
    mixed = x.apply("scramble", 0x1F123BB5159A55E5, y.apply("scramble", 0x2545F4914F6CDD1D, 1))
    for _ in range(2):
        mixed = _stepped(mixed.apply("bit_xor", mixed.apply("shift_right", 29)))
    return _fraction(mixed) * 2.0 - 1.0


@inline("random/noise")
def noise(x: Float, y: Float = 0.0) -> Float:
    """Wanders smoothly between -1 and 1, with about one bump for each unit. It never changes."""
    left, top = maths.floor(x), maths.floor(y)
    right, bottom = left.apply("add_small", 1), top.apply("add_small", 1)
    across, down = (part * part * (3.0 - 2.0 * part) for part in (x - left, y - top))
    upper = maths.lerp(_lattice(left, top), _lattice(right, top), across)
    return maths.lerp(
        upper, maths.lerp(_lattice(left, bottom), _lattice(right, bottom), across), down
    )
