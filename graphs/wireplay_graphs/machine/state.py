"""All the state that the machine has, table by table, and all that it asks of its host.

Row 0 of a table belongs to no one, so 0 also means none. A table of single values uses only row 0.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import Any, Protocol

from wireplay_graphs import types
from wireplay_graphs.failures import Cause, cause_of
from wireplay_graphs.ir import hosting
from wireplay_graphs.ir.code import Effects
from wireplay_graphs.ir.values import Value
from wireplay_graphs.machine.fast_paths import is_held
from wireplay_graphs.machine.routines import Bools, Chars, Floats, Ints, View

ROW_MASK = 0xFFFFFFFF  # a handle is a row, with a serial number above it


class Now(View, table="run"):
    """Single values: what is running."""

    # Loop turns and calls: how many a run may make without a wait, and how many this one has left.
    limit: Ints
    fuel: Ints
    patience: Ints  # with less fuel than this, a loop in Python looks for its machine code
    current: Ints  # the run that is taking a step
    returned: Ints  # the current run's `Runs.returned`
    # What the run that is about to wait asks for.
    unit: Ints  # seconds, real seconds, ticks, or the end of its fork's branches
    length: Floats
    keeps_place: Bools  # whether a run that has waited before keeps its turn, as a tween does
    is_stranded: Bools  # whether the run waits in a func of an instance that is gone
    # Emits and starts inside each other.
    nesting: Ints
    nested_calls: Ints  # the fuel that they have spent together
    is_runaway: Bools  # one has gone too deep or too long, so all end, up to the outermost
    ran_out: Bools  # the innermost has just used up its fuel
    listeners_top: Ints  # how many rows of `Listeners` are in use
    listeners_room: Ints  # how many rows it has
    # Counters, and the first of each kind of free row.
    runs_begun: Ints
    waits_begun: Ints
    tweens_begun: Ints
    free_run: Ints
    free_frame: Ints
    queues_in_use: Ints
    ringing: Ints  # how many runs are listed as due
    has_fixed_alarms: Bools  # whether any run has ever waited on a fixed step's clock
    is_staged: Bools  # whether the host has begun to resume runs in each frame


class Time(View, table="time"):
    """Single values that the scene keeps."""

    now: Floats
    real_now: Floats
    paused_for: Floats  # seconds, in all
    paused: Bools
    in_fixed_step: Bools
    step: Ints  # how many fixed steps have begun
    write_step: Ints  # the step that moves are blended from, or 0 while blending is off
    unpausables: Ints  # how many objects run when paused


class Objects(View, table="objects"):
    parent: Ints
    unpausable: Bools
    first_member: Ints  # of those that hear events now, in creation order


class Members(View, table="members"):
    """A row for each graph instance that waits, starts funcs or hears events."""

    graph: Ints  # its graph's row among the graphs
    row: Ints  # in its graph's table
    object: Ints
    is_active: Bools
    hears: Bools  # whether events reach it now
    is_gone: Bools
    has_had_guests: Bools  # another's run has waited in one of its funcs
    next_on_object: Ints
    first_run: Ints


class Runs(View, table="runs"):
    """A row for each root, started func or branch of a fork that has begun and not ended."""

    handle: Ints  # what a `task` holds
    owner: Ints  # a member
    origin: Ints  # the number of the root that began it
    in_state: Bools  # leaving the state cancels it
    sleep: Ints  # STAYS_AWAKE, MAY_SLEEP or ASLEEP
    is_fixed: Bools  # whether it began in a fixed step, and so resumes in those
    depth: Ints  # how many calls deep it began
    returned: Ints  # how many of those have returned: none until it first waits, and then all
    is_stepping: Bools
    is_done: Bools
    has_waited: Bools
    has_failed_branch: Bools
    has_generator: Bools
    resumer: Ints  # the number of the function that goes on with it
    frame: Ints  # that of its outermost call
    parent: Ints  # a handle
    next_of_owner: Ints
    previous_of_owner: Ints
    first_branch: Ints  # of those that have yet to end
    next_branch: Ints
    # Its alarm. While the owner is inactive it is in no queue, and `due` is what is left.
    is_held: Bools
    clock: Ints
    due: Floats
    set_in: Ints  # the tick in which the alarm was set
    order: Ints  # runs that are due together resume in this order
    queue: Ints
    next: Ints  # in its queue, or among the free rows
    previous: Ints
    is_ringing: Bools  # whether it is due, and listed in `ringing`
    # Not of the row's own run: lists of runs, for sorting those that are due.
    ringing: Ints
    merged: Ints


class Frames(View, table="frames"):
    """A row for each call that is waiting. Further columns hold the values that it still needs."""

    function: Ints  # its number
    step: Ints  # where it goes on
    inner: Ints  # the frame of the call that it waits in, or the next free row
    guest_of: Ints  # the member whose func that is, if another's
    run: Ints  # set along with `guest_of`


class Clocks(View, table="clocks"):
    """A row for frames and one for fixed steps, each with and without those of a pause."""

    ticks: Ints


class Queues(View, table="queues"):
    """Alarms, by their clock and by how far off they are."""

    first: Ints
    last: Ints
    earliest: Floats  # nothing in it is due before this
    is_listed: Bools
    in_use: Ints  # not of the row's own queue: a list of those that have ever held an alarm


class Listeners(View, table="listeners"):
    """A stack of the members that the emits under way have yet to reach."""

    member: Ints


class Heap(View, table="heap"):
    """A row for each string, list, map and Python value. Its number is the value's handle."""

    layout: Ints
    # Among the chars or the words. Below zero, it counts the uses of a list that Python holds
    # until machine code asks for it again.
    start: Ints
    length: Ints
    capacity: Ints
    extra: Ints  # a string's hash, or 0; a map's count of entries, with the removed ones
    born: Ints  # the count of `Room.births` when the value was made
    free: Ints  # not of the row's own value: a stack of unused rows


class Room(View, table="heap room"):
    """Single values: where the heap stands."""

    births: Ints  # how many values have ever been made
    owed_below: Ints  # code that began before this birth should collect garbage
    free_count: Ints
    words_top: Ints
    words_limit: Ints
    chars_top: Ints
    chars_limit: Ints


class Words(View, table="words"):
    word: Ints


class Characters(View, table="chars"):
    char: Chars


class Stretches(View, table="stretches"):
    """The words or the chars that a collection keeps."""

    start: Ints
    size: Ints


class Host(Protocol):
    def add_runs(self) -> None: ...
    def add_frames(self) -> None: ...
    def add_listeners(self) -> None: ...
    def add_handles(self) -> None: ...
    def add_words(self, count: int) -> None: ...
    def add_chars(self, count: int) -> None: ...
    def hold(self, value: Any) -> int: ...
    def flatten(self, handle: int, layout: int, is_read_whole: bool) -> bool: ...
    def collect(self, births: int) -> None: ...
    def begin_resuming(self) -> None: ...
    def put_to_sleep(self, run: int) -> None: ...
    def wake(self, member: int, origin: int) -> None: ...
    def close_generator(self, run: int) -> None: ...
    def fail(self, error: BaseException, member: int) -> None: ...


class Resumers:
    """Calls a function by its number. In machine code that is an `Invoke`."""

    def __init__(self, functions: list[Any]) -> None:
        self._functions = functions

    def resume(self, number: int, frame: int) -> int:
        result: int = self._functions[number](frame)
        return result


class Machine:
    """What a routine is given."""

    host: Host
    resumers: Resumers
    now: Now
    time: Time
    objects: Objects
    members: Members
    runs: Runs
    frames: Frames
    clocks: Clocks
    queues: Queues
    listeners: Listeners
    heap: Heap
    room: Room
    words: Words
    chars: Characters
    stretches: Stretches


VIEWS: dict[str, type[View]] = {
    name: kind
    for name, written in Machine.__annotations__.items()
    if View in (kind := globals()[written]).__mro__
}
_host_of: Callable[[Any], Host] = attrgetter("machine.host")
HOST = types.Provided(_host_of)


def is_error(error: BaseException) -> bool:
    """Whether a failure is to be reported. Machine code holds none in the place of any other."""
    return cause_of(error) is not Cause.ENDED


def build_is_error(error: Value) -> Value:
    return hosting.call_host(is_error, types.BOOL, error, effects=Effects.NONE, native=is_held)
