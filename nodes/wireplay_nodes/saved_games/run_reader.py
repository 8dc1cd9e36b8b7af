"""Brings a saved game's waiting runs back.

No row, handle or step is taken from the file. It names things, and the scene gives their numbers.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

from wireplay_engine.inside.components import table_name_of
from wireplay_engine.inside.objects import row_of
from wireplay_engine.saves.decoding import expect
from wireplay_engine.saves.scene_reader import Entry
from wireplay_engine.scene import component_rows
from wireplay_engine.scene.column_component import ColumnComponent
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.world.columns import ROW_MASK
from wireplay_graphs import conversion, types
from wireplay_graphs.checking.roots import ENTER
from wireplay_graphs.ir.code import Function
from wireplay_graphs.lowering import item_claims, kept, storage
from wireplay_graphs.lowering.context import DEEPEST_CALL
from wireplay_graphs.lowering.program import Program
from wireplay_graphs.lowering.runs import Origin
from wireplay_graphs.machine import alarms, runs
from wireplay_graphs.types import Type
from wireplay_nodes.running.instance import Instance
from wireplay_nodes.running.references import COMPONENT, OBJECT, Task
from wireplay_nodes.saved_games.graph_reader import GraphReader
from wireplay_nodes.saved_games.pauses import Wait, WaitingRoot, waiting_roots
from wireplay_nodes.saved_games.run_writer import UNITS
from wireplay_nodes.saved_values.reading import ABSENT

_DEEPEST = 3 * DEEPEST_CALL  # of calls, and of forks
_LARGEST_COUNT = 1 << 62


class _Changed(Exception):
    """The run cannot go on in the game as it is today."""


def _count(value: Any, most: int = _LARGEST_COUNT) -> int:
    if not 0 <= expect(value, int) <= most:
        raise ValueError("a waiting run has an impossible number")
    return int(value)


class RunReader:
    """Call `begin`, before any value is decoded, and `resume` once the components are active."""

    def __init__(self, graphs: GraphReader, document: Entry) -> None:
        self._graphs, self._runtime, self._document = graphs, graphs.runtime, document
        self._machine, self._decode = graphs.runtime.machine, graphs.decoder.decode
        self._tasks: list[int] = []  # by the number in the file; 0 for one whose graph is gone
        self._roots: dict[Program, dict[tuple[str, str], WaitingRoot]] = {}
        self._boxes: dict[tuple[int, Type], list[Any]] = {}
        graphs.decoder.others |= {"task": self._task, "ended task": self._ended_task}

    def _task(self, number: int) -> Task:
        handle = self._tasks[_count(number)]
        return Task(self._runtime, handle) if handle else self._ended_task(0)

    def _ended_task(self, number: int) -> Task:
        serial = _count(number, 1 << 30) + 1
        return Task(self._runtime, serial << 32)  # a handle of row 0, which no run has

    def begin(self) -> None:
        """Gives each run its row, so that tasks can refer to it."""
        machine, cells = self._machine, self._machine.runs
        nesting: list[int] = []
        for entry in self._document["runs"]:
            owner, parent = self._decode(entry["owner"]), entry["parent"]
            nesting.append(0 if parent is None else _count(nesting[_count(parent)] + 1, _DEEPEST))
            is_orphan = parent is not None and not self._tasks[parent]
            if not isinstance(owner, Instance) or not owner._row or is_orphan:
                self._tasks.append(0)
                continue
            if not owner._member:  # its graph no longer waits, or only in a func for Python
                self._runtime.members.add(owner)
            depth = _count(entry["depth"], _DEEPEST)
            if parent is None:
                origin = self._runtime.number_of(Origin(expect(entry["origin"], str)))
                in_state = expect(entry["in_state"], bool)
                origin = origin if entry["origin"] else 0
                run = runs.begin(machine, owner._member, origin, in_state, runs.STAYS_AWAKE, depth)
            else:
                machine.now.current[0] = self._tasks[parent] & ROW_MASK
                run = runs.begin_branch(machine)
            runs.end_step(machine, run, 0)
            cells.is_fixed[run], cells.has_waited[run] = expect(entry["is_fixed"], bool), True
            cells.returned[run] = cells.depth[run]
            self._tasks.append(cells.handle[run])
        machine.now.waits_begun[0] = _count(self._document["waits_begun"])
        machine.now.tweens_begun[0] = _count(self._document["tweens_begun"])

    def fill(self) -> None:
        """Gives each run its frames, or ends it with a warning."""
        entries = self._document["runs"]
        branches = Counter(entry["parent"] for entry in entries)
        for number, (task, entry) in enumerate(zip(self._tasks, entries, strict=True)):
            if not runs.is_running(self._machine, task):
                continue
            try:
                innermost = self._fill_frames(task & ROW_MASK, expect(entry["frames"], list))
            except _Changed as reason:
                self._drop(runs.whole_of(self._machine, task & ROW_MASK), str(reason))
                continue
            # Its last branch resumes it. With an alarm too, it would be in one queue twice.
            if branches[number] > (len(innermost.branches) if entry["alarm"] is None else 0):
                raise ValueError("a fork has a branch too many")
        self._fill_claims()

    def resume(self) -> None:
        for task, entry in zip(self._tasks, self._document["runs"], strict=True):
            if runs.is_running(self._machine, task):
                if entry["alarm"] is not None:
                    self._set_alarm(task & ROW_MASK, entry["alarm"])
                if self._is_of_a_root(run := task & ROW_MASK):
                    self._runtime.scheduler.let_sleep_if_alone(run, bool(entry["is_asleep"]))

    def _is_of_a_root(self, run: int) -> bool:
        """Rather than of a started func or a fork's branch."""
        outermost = self._machine.frames.function[self._machine.runs.frame[run]]
        function: Function = self._runtime.functions.things[outermost]
        return function.is_root

    def _drop(self, run: int, reason: str) -> None:
        runtime, cells = self._runtime, self._machine.runs
        owner: Instance = runtime.members.owners[cells.owner[run]]
        self._graphs.warn(f'a waiting run on "{owner.game_object}" is dropped: {reason}')
        was_entering = cells.in_state[run] and runtime.scheduler.origin_of(run) == ENTER.name
        if was_entering and owner.current_state is not None:
            self._graphs.stateless.setdefault(owner, owner.current_state)
        runs.end(self._machine, run)

    # Frames

    def _fill_frames(self, run: int, entries: list[Entry]) -> Function:
        """Gives the function of the innermost."""
        machine, number_of = self._machine, self._runtime.number_of
        _count(len(entries) - 1, _DEEPEST)
        program, outer = self._program(entries[0]), 0
        callee: Function | None = None
        for entry in entries:
            root, wait = self._wait(program, entry)
            if outer and wait.function is not callee:
                raise _Changed(f"{root} is no longer what its caller calls")
            frame = runs.new_frame(machine, number_of(wait.function))
            machine.frames.step[frame] = wait.step
            if outer:
                machine.frames.inner[outer] = frame
            else:
                resumer = program.resumers[wait.function]
                machine.runs.frame[run], machine.runs.resumer[run] = frame, number_of(resumer)
            if isinstance(host := self._decode(entry["guest_of"]), Instance) and host._row:
                machine.now.current[0] = run
                runs.wait_as_guest(machine, frame, host._member)
                machine.now.current[0] = 0
            self._fill_values(frame, root, wait, self._graphs.decoder.by_name(entry["values"]))
            outer, callee = frame, wait.callee
        if callee is not None:
            raise _Changed(f"{root} now waits in `{callee.title}`")
        return wait.function

    def _program(self, entry: Entry) -> Program:
        """The program that can go on with the run: where it began, or else the func's own."""
        reason = _Changed(f"{entry['title']} is gone")
        for program in self._candidates(entry):
            try:
                if self._wait(program, entry)[1].function in program.resumers:
                    return program
            except _Changed as error:
                reason = error if self._key(entry) in self._roots[program] else reason
        raise reason

    def _candidates(self, entry: Entry) -> Iterator[Program]:
        if home := self._graphs.graph(entry["program"]):
            yield home.program
        name = entry["root"].removeprefix("func_")
        if (own := self._graphs.graph(entry["file"])) and name in own.funcs:
            yield self._runtime.load(own).link_func(name).compiled.program
        if home is not None:
            for name in home.funcs:  # which Python may have called
                yield self._runtime.load(home).link_func(name).compiled.program

    def _key(self, entry: Entry) -> tuple[str, str]:
        return entry["file"], self._graphs.root_today(entry["file"], entry["root"])

    def _wait(self, program: Program, entry: Entry) -> tuple[WaitingRoot, Wait]:
        if program not in self._roots:
            self._roots[program] = {
                (it.root.unit.key, it.label): it for it in waiting_roots(program)
            }
        if (root := self._roots[program].get(self._key(entry))) is None:
            raise _Changed(f"{entry['title']} is gone, or no longer waits")
        if root.digest != entry["digest"] or entry["wait"] not in root.waits:
            raise _Changed(f"{root} has changed")
        return root, root.waits[entry["wait"]]

    def _fill_values(self, frame: int, root: WaitingRoot, wait: Wait, stored: Entry) -> None:
        nameless = [name for name in stored if name.startswith(":")]
        if not wait.values.keys() <= stored.keys() or not wait.values.keys() >= set(nameless):
            raise _Changed(f"the values that {root} holds have changed")
        for name, (column, kind) in wait.values.items():
            lane = self._lane(root, wait, kind, stored[name])
            self._runtime.heap.write(self._runtime.column(column), frame, lane)

    def _lane(self, root: WaitingRoot, wait: Wait, kind: Type, stored: Any) -> Any:
        if kind is kept.DEPTH or kind is kept.TICKET:
            return _count(stored, _DEEPEST if kind is kept.DEPTH else _LARGEST_COUNT)
        if kind is kept.OWN_ROW or kind is kept.OBJECT_ROW:
            owner = root.root.unit.instance_type if kind is kept.OWN_ROW else OBJECT
            return self._lane(root, wait, owner, stored) & ROW_MASK
        if isinstance(kind, kept.RowOf):
            return self._row(kind.of, stored)
        if isinstance(kind, kept.HandleOf):
            return self._runtime.heap.hold(self._lane(root, wait, kind.of, stored))
        if stored is None and kind.lanes[0].kind == "object":  # it has yet to be given a value
            return None
        if isinstance(kind, kept.Boxed):
            if (key := (id(stored), inner := wait.types[kind.register])) not in self._boxes:
                self._boxes[key] = [self._lane(root, wait, inner, expect(stored, list)[0])]
            return self._boxes[key]
        value = ABSENT if kind is kept.UNCHECKED else self._graphs.values.read(kind, stored)[0]
        if value is ABSENT:
            raise _Changed(f"a value that {root} holds is no longer of type {kind}")
        return conversion.to_lanes(kind, value, self._runtime)[0]

    def _row(self, kind: Any, stored: Any) -> int:
        """A row may have gone to something else, and is then never used."""
        try:
            row: int = kind.unwrap(self._runtime, stored) & ROW_MASK
        except TypeError:
            return 0
        return row

    # Alarms and claims

    def _set_alarm(self, run: int, entry: Entry) -> None:
        machine, cells = self._machine, self._machine.runs
        unit, due = UNITS.index(entry["unit"]), expect(entry["due"], float)
        if math.isnan(due):
            raise ValueError("a wait has no length")
        clock = unit << 2 | alarms.FIXED * cells.is_fixed[run]
        cells.clock[run] = clock = clock | alarms.UNPAUSABLE * bool(entry["runs_in_a_pause"])
        cells.order[run] = _count(entry["order"])
        if not machine.members.is_active[cells.owner[run]]:
            cells.due[run], cells.is_held[run] = due, True
        elif unit == alarms.TICKS:
            alarms.set_alarm(machine, run, clock, due, False)
        else:
            alarms.set_alarm(machine, run, clock, due - alarms.time_on(machine, clock), False)
            cells.due[run] = due  # to the last bit
            machine.queues.earliest[cells.queue[run]] = -math.inf

    def _fill_claims(self) -> None:
        runtime, columns = self._runtime, self._runtime.tables[item_claims.CLAIMS].columns
        for ticket, title, table, owner in self._document["claims"]:
            table, row = self._cell_of(table, self._decode(owner))
            found = runtime.tables.by_name.get(table)
            if found is not None and title.startswith(storage.CLAIM) and title in found.columns:
                found.columns[title].cells[row] = _count(ticket)
        for entry in self._document["item_claims"]:
            ticket, lane, title, holder, index = map(self._decode, entry)
            if title.startswith(item_claims.ITEMS) and title in columns:
                self._claim_item(title, holder, index, _count(lane), _count(ticket))

    def _cell_of(self, table: str, owner: Any) -> tuple[str, int]:
        if isinstance(owner, Component) and table == component_rows.TABLE:
            return table, COMPONENT.unwrap(self._runtime, owner) & ROW_MASK
        if isinstance(owner, Instance):
            return owner._loaded.kind.table, owner._row
        if isinstance(owner, ColumnComponent) and owner.is_valid:
            return table_name_of(owner), row_of(owner)
        return (OBJECT.table, row_of(owner)) if isinstance(owner, GameObject) else (table, 0)

    def _claim_item(self, title: str, holder: Any, index: Any, lane: int, ticket: int) -> None:
        heap, values = self._runtime.heap, self._graphs.values
        columns = self._runtime.tables[item_claims.CLAIMS].columns
        kind = self._runtime.column_types[columns[title]]
        assert isinstance(kind, types.MapOf) and isinstance(kind.key, types.Record)
        index = values.read(kind.key.fields["index"], index)[0]
        if index is not ABSENT and id(holder) in values.conformer.copies:
            if not columns[title].cells[0]:
                heap.write(columns[title], 0, {})
                columns[item_claims.HAS + title].cells[0] = True
            place = heap.hold(values.conformer.copies[id(holder)][1]), index, lane
            heap.read(columns[title], 0)[tuple.__new__(kind.key.python, place)] = ticket
