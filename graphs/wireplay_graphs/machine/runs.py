"""Runs that wait: beginning, resuming and ending them.

A run takes *steps*. In each, its outermost function is called, and gives either a frame to go on
from, having said in `Now` what it waits for, or 0 when it is done.
"""

from __future__ import annotations

from wireplay_graphs.machine.alarms import (
    FIXED,
    TICKS,
    UNPAUSABLE,
    dequeue,
    gather_due,
    hold,
    polled_queue,
    set_alarm,
    wind,
)
from wireplay_graphs.machine.routines import inline_routine, routine
from wireplay_graphs.machine.state import ROW_MASK, Machine, is_error

BRANCHES = 3  # as the unit of a wait: until the branches of its fork have ended
# A per-frame root that is alone on its hook can leave the update set during a long wait.
STAYS_AWAKE, MAY_SLEEP, ASLEEP = range(3)
_LONG_TICKS, _LONG_SECONDS = 30.0, 0.5
_SERIALS = 0x7FFFFFFF


@inline_routine
def new_frame(m: Machine, function: int) -> int:
    if not m.now.free_frame[0]:
        m.host.add_frames()
    frames, frame = m.frames, m.now.free_frame[0]
    m.now.free_frame[0] = frames.inner[frame]
    frames.function[frame], frames.inner[frame] = function, 0
    return frame


@inline_routine
def free_frame(m: Machine, frame: int) -> None:
    frames = m.frames
    frames.function[frame], frames.guest_of[frame] = 0, 0
    frames.inner[frame] = m.now.free_frame[0]
    m.now.free_frame[0] = frame


@inline_routine
def wait_as_guest(m: Machine, frame: int, member: int) -> None:
    """The current run is about to wait inside a func of `member`."""
    m.frames.guest_of[frame], m.frames.run[frame] = member, m.now.current[0]
    m.members.has_had_guests[member] = True
    if m.members.is_gone[member]:
        m.now.is_stranded[0] = True


@inline_routine
def is_running(m: Machine, task: int) -> bool:
    run = task & ROW_MASK
    return task != 0 and m.runs.handle[run] == task and not m.runs.is_done[run]


@inline_routine
def parent_of(m: Machine, run: int) -> int:
    """The run whose fork it is a branch of, or 0."""
    parent = m.runs.parent[run]
    if parent and m.runs.handle[parent & ROW_MASK] == parent:
        return parent & ROW_MASK
    return 0


@routine
def whole_of(m: Machine, run: int) -> int:
    while parent_of(m, run):
        run = parent_of(m, run)
    return run


@routine
def begin(m: Machine, owner: int, origin: int, in_state: bool, sleep: int, depth: int) -> int:
    """A new run, in its first step. `settle` or `abandon` must follow."""
    now, runs, time = m.now, m.runs, m.time
    if not now.free_run[0]:
        m.host.add_runs()
    run = now.free_run[0]
    now.free_run[0] = runs.next[run]
    now.runs_begun[0] = serial = now.runs_begun[0] % _SERIALS + 1
    runs.handle[run] = serial << 32 | run
    runs.owner[run], runs.origin[run], runs.in_state[run] = owner, origin, in_state
    runs.sleep[run], runs.depth[run] = sleep, depth
    runs.returned[run] = runs.parent[run] = now.returned[0] = 0
    runs.is_done[run] = runs.has_waited[run] = runs.has_failed_branch[run] = False
    # Lifecycle callbacks switch blending off. Which step they fall in is a matter of timing, so
    # they do not count as fixed.
    runs.is_fixed[run] = time.in_fixed_step[0] and (time.write_step[0] != 0 or time.step[0] == 0)
    first = m.members.first_run[owner]
    runs.next_of_owner[run], runs.previous_of_owner[run] = first, 0
    runs.previous_of_owner[first] = m.members.first_run[owner] = run
    runs.is_stepping[run], now.current[0] = True, run
    return run


@routine
def begin_started(m: Machine, owner: int, depth: int) -> int:
    """A func that a run starts on its own instance is cancelled whenever that run would be."""
    runs, starter = m.runs, m.now.current[0]
    if starter and runs.owner[starter] == owner:
        return begin(m, owner, runs.origin[starter], runs.in_state[starter], STAYS_AWAKE, depth)
    return begin(m, owner, 0, False, STAYS_AWAKE, depth)


@routine
def begin_branch(m: Machine) -> int:
    runs, parent = m.runs, m.now.current[0]
    run = begin_started(m, runs.owner[parent], runs.depth[parent])
    runs.parent[run], runs.is_fixed[run] = runs.handle[parent], runs.is_fixed[parent]
    runs.returned[run] = m.now.returned[0] = runs.returned[parent]
    runs.next_branch[run] = runs.first_branch[parent]
    runs.first_branch[parent] = run
    return run


@inline_routine
def end_step(m: Machine, run: int, outer: int) -> None:
    """`outer` is the run that was current before the step."""
    m.runs.is_stepping[run], m.now.current[0] = False, outer
    m.now.returned[0] = m.runs.returned[outer]


@routine
def settle(m: Machine, run: int, outer: int, frame: int, resumer: int) -> None:
    """After a step that did not fail."""
    runs = m.runs
    end_step(m, run, outer)
    runs.frame[run], runs.resumer[run] = frame, resumer
    is_stranded = m.now.is_stranded[0]
    m.now.is_stranded[0] = False
    if runs.is_done[run]:  # it was cancelled during the step
        release(m, run)
    elif not frame:
        finish(m, run)
    elif runs.parent[run] and is_in_ended_fork(m, run):
        end(m, run)
    elif is_stranded or m.members.is_gone[runs.owner[run]]:
        end(m, whole_of(m, run))
    else:
        suspend(m, run)


@routine
def abandon(m: Machine, run: int, outer: int) -> None:
    """After a step that failed: the whole run ends, and its forks start no further branch."""
    end_step(m, run, outer)
    was_done, whole = m.runs.is_done[run], run
    while parent_of(m, whole):
        whole = parent_of(m, whole)
        m.runs.has_failed_branch[whole] = True
    if was_done:
        release(m, run)
    else:
        end(m, run)
    if whole != run:
        end(m, whole)


@routine
def finish(m: Machine, run: int) -> None:
    runs, parent = m.runs, parent_of(m, run)
    end(m, run)
    if parent and not (
        runs.first_branch[parent] or runs.is_done[parent] or runs.is_stepping[parent]
    ):
        step(m, parent)


@routine
def is_in_ended_fork(m: Machine, run: int) -> bool:
    """An earlier branch may have cancelled the run that this one then began in."""
    while m.runs.parent[run]:
        run = parent_of(m, run)
        if not run or m.runs.is_done[run]:
            return True
    return False


@inline_routine
def clock_for(m: Machine, run: int, unit: int) -> int:
    clock = unit << 2 | (FIXED if m.runs.is_fixed[run] else 0)
    if m.time.unpausables[0]:
        above = m.members.object[m.runs.owner[run]]
        while above and not m.objects.unpausable[above]:
            above = m.objects.parent[above]
        clock |= UNPAUSABLE if above else 0
    return clock


@inline_routine
def suspend(m: Machine, run: int) -> None:
    now, runs = m.now, m.runs
    unit, length, has_waited = now.unit[0], now.length[0], runs.has_waited[run]
    runs.returned[run], runs.has_waited[run] = runs.depth[run], True
    if runs.sleep[run] == MAY_SLEEP and length >= (_LONG_TICKS if unit == TICKS else _LONG_SECONDS):
        runs.sleep[run] = ASLEEP
        m.host.put_to_sleep(run)
    if unit == BRANCHES:
        return
    is_polled = now.keeps_place[0] and has_waited
    if not is_polled:
        runs.order[run] = now.waits_begun[0] = now.waits_begun[0] + 1
    runs.clock[run] = clock = clock_for(m, run, unit)
    if m.members.is_active[runs.owner[run]]:
        set_alarm(m, run, clock, length, is_polled)
    else:
        runs.due[run], runs.is_held[run] = length, True


@routine
def end(m: Machine, run: int) -> None:
    """A run that is in the middle of a step goes on to its next wait."""
    runs = m.runs
    if runs.is_done[run]:
        return
    runs.is_done[run], runs.is_held[run] = True, False
    while runs.first_branch[run]:
        end(m, runs.first_branch[run])
    if runs.queue[run]:
        dequeue(m, run)
    owner, before, after = runs.owner[run], runs.previous_of_owner[run], runs.next_of_owner[run]
    runs.previous_of_owner[after] = before
    if before:
        runs.next_of_owner[before] = after
    else:
        m.members.first_run[owner] = after
    if runs.parent[run]:
        leave_fork(m, run)
    if runs.sleep[run] == ASLEEP:
        m.host.wake(owner, runs.origin[run])
    if not runs.is_stepping[run]:
        release(m, run)


@routine
def leave_fork(m: Machine, run: int) -> None:
    runs, parent = m.runs, parent_of(m, run)
    sibling = runs.first_branch[parent]
    if sibling == run:
        runs.first_branch[parent] = runs.next_branch[run]
        return
    while sibling and runs.next_branch[sibling] != run:
        sibling = runs.next_branch[sibling]
    runs.next_branch[sibling] = runs.next_branch[run]


@routine
def release(m: Machine, run: int) -> None:
    """Frees the rows of a run that has ended and is not stepping."""
    runs, frame = m.runs, m.runs.frame[run]
    while frame:
        inner = m.frames.inner[frame]
        free_frame(m, frame)
        frame = inner
    while runs.first_branch[run]:  # those that it began after it was cancelled
        end(m, runs.first_branch[run])
    runs.frame[run] = runs.handle[run] = 0
    if runs.has_generator[run]:
        m.host.close_generator(run)
    runs.next[run] = m.now.free_run[0]
    m.now.free_run[0] = run


@routine
def cancel(m: Machine, task: int) -> None:
    if is_running(m, task):
        end(m, task & ROW_MASK)


@routine
def end_all_of(m: Machine, member: int) -> None:
    while m.members.first_run[member]:
        run = m.members.first_run[member]
        end(m, whole_of(m, run))
        end(m, run)


@inline_routine
def oldest_of(m: Machine, member: int) -> int:
    run = m.members.first_run[member]
    while run and m.runs.next_of_owner[run]:
        run = m.runs.next_of_owner[run]
    return run


@routine
def end_those_from(m: Machine, member: int, origin: int) -> None:
    """Oldest first."""
    runs, run = m.runs, oldest_of(m, member)
    while run:
        if runs.origin[run] == origin:
            newer = runs.handle[runs.previous_of_owner[run]]
            end(m, run)  # which may end its neighbours too
            is_lost = newer != 0 and not is_running(m, newer)
            run = oldest_of(m, member) if is_lost else newer & ROW_MASK
        else:
            run = runs.previous_of_owner[run]


@routine
def hold_all_of(m: Machine, member: int) -> None:
    run = m.members.first_run[member]
    while run:
        hold(m, run)
        run = m.runs.next_of_owner[run]


@routine
def leave_state(m: Machine, member: int) -> None:
    runs, run = m.runs, m.members.first_run[member]
    while run:
        if runs.in_state[run]:
            after = runs.handle[runs.next_of_owner[run]]
            end(m, run)  # which may end its neighbours too
            is_lost = after != 0 and not is_running(m, after)
            run = m.members.first_run[member] if is_lost else after & ROW_MASK
        else:
            run = runs.next_of_owner[run]


@routine
def step(m: Machine, run: int) -> None:
    outer, resumer = m.now.current[0], m.runs.resumer[run]
    frame = resume(m, run, outer)
    if frame >= 0:
        settle(m, run, outer, frame, resumer)


@inline_routine
def resume(m: Machine, run: int, outer: int) -> int:
    """Gives the frame to go on from, or 0, or -1 if the run has failed."""
    now, runs = m.now, m.runs
    runs.is_stepping[run], now.current[0], now.returned[0] = True, run, runs.returned[run]
    try:
        frame = m.resumers.resume(runs.resumer[run], runs.frame[run])
    except BaseException as error:
        owner = runs.owner[run]
        abandon(m, run, outer)
        if is_error(error):
            m.host.fail(error, owner)
        return -1
    else:
        return frame


@inline_routine
def can_stay_queued(m: Machine, run: int) -> bool:
    """Whether `settle` would only put it back where it is, as with a tween in most frames."""
    owner = m.runs.owner[run]
    return (
        m.runs.queue[run] == polled_queue(m, clock_for(m, run, TICKS))
        and m.members.is_active[owner]
        and not (m.runs.parent[run] or m.now.is_stranded[0] or m.members.is_gone[owner])
    )


@routine
def resume_due(m: Machine, fixed: int) -> None:
    now, runs, outer = m.now, m.runs, m.now.current[0]
    for index in range(gather_due(m, fixed)):
        run = runs.ringing[index]
        if not runs.is_ringing[run]:
            continue
        runs.is_ringing[run], now.fuel[0] = False, now.limit[0]
        frame = resume(m, run, outer)
        if frame > 0 and now.keeps_place[0] and can_stay_queued(m, run):
            end_step(m, run, outer)
            wind(m, run, TICKS << 2 | runs.clock[run] & 3, 1.0)
        elif frame >= 0:
            if runs.queue[run]:
                dequeue(m, run)
            settle(m, run, outer, frame, runs.resumer[run])
    now.ringing[0] = 0
