"""Waiting runs, and the claims of their tweens, as a saved game has them."""

from __future__ import annotations

from typing import Any

import numpy as np

from wireplay_engine.scene import component_rows
from wireplay_engine.scene.errors import StateError
from wireplay_graphs import conversion, types
from wireplay_graphs.ir.code import Function, Register
from wireplay_graphs.lowering import item_claims, kept, storage
from wireplay_graphs.machine import alarms, runs
from wireplay_graphs.machine.state import Runs
from wireplay_graphs.types import Type
from wireplay_nodes.running.instance import Instance
from wireplay_nodes.saved_games.graph_writer import GraphWriter
from wireplay_nodes.saved_games.pauses import WaitingRoot, waiting_roots, with_branches

UNITS = ("seconds", "real seconds", "ticks")  # in the order of the alarms' units


class RunWriter:
    def __init__(self, graphs: GraphWriter) -> None:
        self._graphs, self._runtime, self._encoder = graphs, graphs.runtime, graphs.encoder
        self._machine = graphs.runtime.machine
        self._roots: dict[Function, tuple[str, WaitingRoot]] = {}
        self._tickets: set[int] = set()
        self._boxes: dict[int, list[Any]] = {}
        handles = self._runtime.tables[Runs.table].handles.array
        rows = np.flatnonzero(handles)
        oldest_first = rows[np.argsort(handles[rows])].tolist()
        graphs.runs = {row: number for number, row in enumerate(oldest_first)}

    def write(self) -> dict[str, Any]:
        if not self._encoder.only_compares:
            self._runtime.scheduler.require_no_generator()
        for compiled in self._runtime.tiers.linked if self._graphs.runs else ():
            for root in waiting_roots(compiled.program):
                home = compiled.program.unit.key, root
                self._roots |= dict.fromkeys(with_branches(root.function), home)
        now = self._machine.now
        return {
            "runs": [self._run(row) for row in self._graphs.runs],
            "waits_begun": now.waits_begun[0],
            "tweens_begun": now.tweens_begun[0],
            "claims": self._claims(),
            "item_claims": self._item_claims(),
        }

    def _run(self, run: int) -> dict[str, Any]:
        machine, cells = self._machine, self._machine.runs
        owner: Instance = self._runtime.members.owners[cells.owner[run]]
        frames, frame = [], cells.frame[run]
        while frame:
            frames.append(self._frame(frame, owner))
            frame = machine.frames.inner[frame]
        return {
            "owner": self._encoder.encode(owner),
            "origin": self._runtime.scheduler.origin_of(run),
            "parent": self._graphs.runs.get(runs.parent_of(machine, run)),
            "in_state": cells.in_state[run],
            "is_fixed": cells.is_fixed[run],
            "is_asleep": cells.sleep[run] == runs.ASLEEP,
            "depth": cells.depth[run],
            "alarm": self._alarm(run),
            "frames": frames,
        }

    def _alarm(self, run: int) -> dict[str, Any] | None:
        """None for one that waits for the branches of its fork."""
        cells = self._machine.runs
        if not cells.queue[run] and not cells.is_held[run]:
            return None
        clock, due = cells.clock[run], cells.due[run]
        if clock >> 2 == alarms.TICKS and not cells.is_held[run]:
            due -= alarms.time_on(self._machine, clock)  # since ticks count from no fixed point
        return {
            "unit": UNITS[clock >> 2],
            "runs_in_a_pause": bool(clock & alarms.UNPAUSABLE),
            "due": due,
            "order": cells.order[run],
        }

    def _frame(self, frame: int, owner: Instance) -> dict[str, Any]:
        frames, runtime = self._machine.frames, self._runtime
        function = runtime.functions.things[frames.function[frame]]
        program, root = self._roots[function]
        name = root.name_of_wait[function, frames.step[frame]]
        wait, who = root.waits[name], f'{root} on "{owner._component.game_object!s}"'
        self._encoder.place = who
        values = {
            key: self._kept(
                root, wait.types, it.type, self._graphs.lane(runtime.column(it.column), frame)
            )
            for key, it in wait.values.items()
        }
        is_from_text = self._encoder.only_compares and "#" in program
        return {
            "program": "" if self._encoder.only_compares else program,
            "file": root.root.unit.model.file if is_from_text else root.root.unit.key,
            "root": root.label,
            "title": str(root),
            "digest": root.digest,
            "wait": name,
            "guest_of": self._encoder.encode(runtime.members.owners[frames.guest_of[frame]]),
            "values": self._encoder.by_name(values, who),
        }

    def _kept(self, root: WaitingRoot, of: dict[Register, Type], kind: Type, lane: Any) -> Any:
        tables = self._runtime.tables
        if kind is kept.TICKET:
            self._tickets.add(lane)
        elif kind is kept.UNCHECKED and not self._encoder.only_compares:
            raise StateError(f"{self._encoder.place} waits at a place that cannot be saved")
        elif kind is kept.OWN_ROW:
            return tables[root.root.unit.instance_type.table].owners[lane] if lane else None
        elif kind is kept.OBJECT_ROW:
            return self._runtime.objects.owners[lane]
        elif isinstance(kind, kept.RowOf):
            assert isinstance(kind.of, types.Reference)
            table = tables[kind.of.table]
            return table.owners[lane] if lane and table.handles.cells[lane] else None
        elif isinstance(kind, kept.HandleOf):
            return self._graphs.value_at(lane) if lane else None
        elif isinstance(kind, kept.Boxed) and lane is not None:
            return self._box(root, of, kind, lane)
        return conversion.from_lanes(kind, iter([lane]), self._runtime)

    def _box(self, root: WaitingRoot, of: dict[Register, Type], kind: kept.Boxed, box: Any) -> Any:
        if id(box) not in self._boxes:
            self._boxes[id(box)] = [self._kept(root, of, of[kind.register], box[0])]
        return self._boxes[id(box)]

    def _claims(self) -> list[Any]:
        """Each is a ticket, a column, its table unless the owner tells that, and the owner."""
        claims = []
        for name, table in self._runtime.tables.by_name.items() if self._tickets else ():
            for title, column in table.columns.items():
                rows = (
                    np.flatnonzero(column.array).tolist() if title.startswith(storage.CLAIM) else []
                )
                for row in (it for it in rows if column.cells[it] in self._tickets):
                    place = name if not row or name == component_rows.TABLE else ""
                    if not row or table.handles.cells[row]:
                        owner = self._encoder.encode(table.owners[row])
                        claims.append([column.cells[row], title, place, owner])
        return sorted(claims, key=lambda it: it[:2])

    def _item_claims(self) -> list[Any]:
        claims = []
        for title, column in self._runtime.tables[item_claims.CLAIMS].columns.items():
            if title.startswith(item_claims.ITEMS) and column.cells[0]:
                tickets = self._graphs.value_at(column.cells[0]).items()
                for (holder, index, lane), ticket in tickets:
                    if ticket in self._tickets:
                        claims.append([ticket, lane, title, self._graphs.value_at(holder), index])
        return [list(map(self._encoder.encode, it)) for it in sorted(claims, key=lambda it: it[:3])]
