"""The clocks that say when a waiting run is due.

Each clock has queues for alarms that are further and further off. A queue is looked through only
once its earliest alarm is due, and its alarms then move to nearer queues, so a long wait costs
next to nothing and each alarm is looked at only a few times.
"""

from __future__ import annotations

import math

from wireplay_graphs.machine.routines import inline_routine, routine
from wireplay_graphs.machine.state import Machine

TOLERANCE = 1e-6
NEVER = math.inf

# A clock's number is a unit, times four, plus these. A tick is a frame, or a fixed step.
SCENE_SECONDS, REAL_SECONDS, TICKS = range(3)
UNPAUSABLE, FIXED = 1, 2
CLOCKS = 12

# A clock's queues. The first is for the waits that keep their place in the order of waits, which
# leaves each queue nearly in that order.
POLLED, NEAREST, QUEUES_FOR_A_CLOCK = 0, 1, 8
QUEUES = CLOCKS * QUEUES_FOR_A_CLOCK + 1
_NEAR_TICKS, _NEAR_SECONDS, _FURTHER = 8.0, 0.125, 8.0


@inline_routine
def time_on(m: Machine, clock: int) -> float:
    if clock >> 2 == TICKS:
        return m.clocks.ticks[clock & 3] + 0.0
    paused_for = m.time.paused_for[0]
    if clock >> 2 == SCENE_SECONDS:
        return m.time.now[0] + (paused_for if clock & UNPAUSABLE else 0.0)
    return m.time.real_now[0] - (0.0 if clock & UNPAUSABLE else paused_for)


def count_tick(m: Machine, fixed: int) -> None:
    """`fixed` is FIXED for a fixed step, and 0 for a frame."""
    m.clocks.ticks[fixed] += not m.time.paused[0]
    m.clocks.ticks[fixed | UNPAUSABLE] += 1


@inline_routine
def queue_for(m: Machine, clock: int, left: float) -> int:
    level, reach = NEAREST, _NEAR_TICKS if clock >> 2 == TICKS else _NEAR_SECONDS
    while left > reach and level < QUEUES_FOR_A_CLOCK - 1:
        level += 1
        reach *= _FURTHER
    return 1 + clock * QUEUES_FOR_A_CLOCK + level


@inline_routine
def enqueue(m: Machine, run: int, queue: int) -> None:
    runs, queues = m.runs, m.queues
    last, due = queues.last[queue], runs.due[run]
    runs.queue[run], runs.previous[run], runs.next[run] = queue, last, 0
    queues.last[queue] = run
    if last:
        runs.next[last] = run
        if due < queues.earliest[queue]:
            queues.earliest[queue] = due
        return
    queues.first[queue], queues.earliest[queue] = run, due
    if not queues.is_listed[queue]:
        queues.is_listed[queue] = True
        if (queue - 1) // QUEUES_FOR_A_CLOCK & FIXED:
            m.now.has_fixed_alarms[0] = True
        queues.in_use[m.now.queues_in_use[0]] = queue
        m.now.queues_in_use[0] += 1


@inline_routine
def dequeue(m: Machine, run: int) -> None:
    runs = m.runs
    queue, previous, following = runs.queue[run], runs.previous[run], runs.next[run]
    runs.queue[run], runs.is_ringing[run] = 0, False
    if previous:
        runs.next[previous] = following
    else:
        m.queues.first[queue] = following
    if following:
        runs.previous[following] = previous
    else:
        m.queues.last[queue] = previous


@inline_routine
def polled_queue(m: Machine, clock: int) -> int:
    return 1 + clock * QUEUES_FOR_A_CLOCK + POLLED


@inline_routine
def wind(m: Machine, run: int, clock: int, length: float) -> None:
    m.runs.due[run] = time_on(m, clock) + length
    m.runs.set_in[run] = m.clocks.ticks[clock & FIXED | UNPAUSABLE]


@inline_routine
def set_alarm(m: Machine, run: int, clock: int, length: float, is_polled: bool) -> None:
    if not m.now.is_staged[0]:
        m.host.begin_resuming()
    wind(m, run, clock, length)
    if is_polled:
        enqueue(m, run, polled_queue(m, clock))
    else:
        enqueue(m, run, queue_for(m, clock, length))


@inline_routine
def hold(m: Machine, run: int) -> None:
    """Stops its wait, for as long as its owner is inactive."""
    if m.runs.queue[run] and not m.runs.is_stepping[run]:
        dequeue(m, run)
        m.runs.due[run] -= time_on(m, m.runs.clock[run])
        m.runs.is_held[run] = True


def let_go(m: Machine, run: int) -> None:
    if m.runs.is_held[run]:
        m.runs.is_held[run] = False
        set_alarm(m, run, m.runs.clock[run], m.runs.due[run], False)


@routine
def gather_due(m: Machine, fixed: int) -> int:
    """Lists in `ringing` the runs that are due, in the order their waits began, and counts them.

    None is due in the tick in which its alarm was set. They stay queued until their step ends.
    """
    queues, count = m.queues, 0
    for index in range(m.now.ringing[0]):  # those that a strict scene's error left over
        m.runs.is_ringing[m.runs.ringing[index]] = False
    for index in range(m.now.queues_in_use[0]):
        queue = queues.in_use[index]
        if not queues.first[queue]:
            continue
        clock = (queue - 1) // QUEUES_FOR_A_CLOCK
        if clock & FIXED == fixed and (clock & UNPAUSABLE or not m.time.paused[0]):
            limit = time_on(m, clock) + TOLERANCE
            if queues.earliest[queue] <= limit:
                count = look_through(m, queue, clock, limit, count)
    if count > 1:
        sort_ringing(m, count)
    m.now.ringing[0] = count
    return count


@routine
def look_through(m: Machine, queue: int, clock: int, limit: float, count: int) -> int:
    runs, earliest = m.runs, NEVER
    tick = m.clocks.ticks[clock & FIXED | UNPAUSABLE]
    is_far = (queue - 1) % QUEUES_FOR_A_CLOCK > NEAREST
    following = m.queues.first[queue]
    while following:
        run = following
        following, due = runs.next[run], runs.due[run]
        nearer = queue
        if is_far:
            nearer = min(queue, queue_for(m, clock, due - limit))
        if nearer != queue:
            dequeue(m, run)
            enqueue(m, run, nearer)
        elif due < earliest:
            earliest = due
        if due <= limit and runs.set_in[run] != tick and not runs.is_ringing[run]:
            runs.is_ringing[run], runs.ringing[count] = True, run
            count += 1
    m.queues.earliest[queue] = earliest
    return count


@routine
def sort_ringing(m: Machine, count: int) -> None:
    """Merges the stretches that are in order already, two by two."""
    runs = m.runs
    while True:
        low = 0
        while low < count:
            middle = end_of_stretch(m, low, count)
            if middle == count and not low:
                return
            high = end_of_stretch(m, middle, count)
            left, right = low, middle
            for index in range(low, high):
                if right == high or (
                    left < middle
                    and runs.order[runs.ringing[left]] < runs.order[runs.ringing[right]]
                ):
                    runs.merged[index] = runs.ringing[left]
                    left += 1
                else:
                    runs.merged[index] = runs.ringing[right]
                    right += 1
            low = high
        for index in range(count):
            runs.ringing[index] = runs.merged[index]


@inline_routine
def end_of_stretch(m: Machine, low: int, count: int) -> int:
    runs, before = m.runs, -1
    while low < count:
        order = runs.order[runs.ringing[low]]
        if order < before:
            break
        before = order
        low += 1
    return low
