"""Which graph hears which event, and emitting from Python."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from typing import TYPE_CHECKING, Any

from wireplay_engine.scene.errors import GameError
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.world.roster import Roster
from wireplay_graphs import conversion
from wireplay_graphs.checking.unit import Event
from wireplay_graphs.lowering.events import columns_of
from wireplay_graphs.lowering.program import Lowering
from wireplay_graphs.machine.state import Listeners
from wireplay_graphs.registry import Registry
from wireplay_nodes.running.compiled import Compiled
from wireplay_nodes.running.instance import checked_argument
from wireplay_nodes.running.references import OBJECT

if TYPE_CHECKING:
    from wireplay_nodes.running.loaded import Loaded
    from wireplay_nodes.running.runtime import Runtime

# It is told of an event's name, its values and the object that it is for.
Watcher = Callable[[str, tuple[Any, ...], GameObject | None], None]


class Events:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._watchers: list[tuple[Watcher, Container[str] | None]] = []
        self._declared: dict[str, dict[str, Event]] = {}  # by name, and then by signature
        self._rosters: dict[str, Roster] = {}
        self._hearers: dict[str, dict[Loaded, Event]] = {}
        self._senders: dict[tuple[str, bool], Compiled] = {}

    def watch(self, watcher: Watcher, names: Container[str] | None = None) -> None:
        """Tells `watcher` of every event, or only of `names`. A watched emit calls Python."""
        self._watchers.append((watcher, names))
        for name in self._declared:
            self._mark(name)

    def declare(self, event: Event) -> None:
        known = self._declared.setdefault(event.name, {})
        if event.signature not in known:
            known[event.signature] = event
            self.roster_of(event)
            self._mark(event.name)

    def roster_of(self, event: Event) -> Roster:
        if event.name not in self._rosters:
            table = columns_of(event).listener.table
            self._rosters[event.name] = Roster(self._runtime.tables, table)
        return self._rosters[event.name]

    def set_handler(self, loaded: Loaded, event: Event, number: int) -> None:
        """`number` is that of the function that handles the event, or 0 if none does."""
        self._runtime.column(columns_of(event).handler).cells[loaded.row] = number
        hearers = self._hearers.setdefault(event.name, {})
        if number:
            hearers[loaded] = event
        else:
            hearers.pop(loaded, None)
        self._mark(event.name)

    def _mark(self, name: str) -> None:
        is_wanted = any(names is None or name in names for _, names in self._watchers)
        for event in self._declared.get(name, {}).values():
            flag = self._runtime.column(columns_of(event).is_watched)
            flag.cells[0] = is_wanted or self._at_odds(event) is not None

    def _at_odds(self, event: Event) -> Event | None:
        heard = self._hearers.get(event.name, {}).values()
        return next(
            (it for it in heard if it is not event and it.signature != event.signature), None
        )

    def announce(self, event: Event, to: GameObject | None, *values: Any) -> None:
        self._tell(event.name, values, to)
        if (other := self._at_odds(event)) is not None:
            raise GameError(f"{other.unit.model.file} declares `{event.name}` with other values")

    def _tell(self, name: str, values: tuple[Any, ...], to: GameObject | None) -> None:
        for watcher, names in self._watchers:
            if names is None or name in names:
                watcher(name, values, to)

    def add_listeners(self) -> None:
        table = self._runtime.tables[Listeners.table]
        table.reserve(self._runtime.machine.now.listeners_room[0] + 1)
        self._runtime.machine.now.listeners_room[0] = table.capacity

    def emit(self, name: str, arguments: Sequence[Any] = (), to: GameObject | None = None) -> None:
        """Sends an event, as `emit` does, with every one of its values."""
        loaded, event = next(iter(self._hearers.get(name, {}).items()), (None, None))
        if loaded is None or event is None:
            self._tell(name, tuple(arguments), to)
            return
        if len(arguments) != len(event.parameters):
            raise TypeError(f"`{name}` takes {len(event.parameters)} values, not {len(arguments)}")
        runtime, pairs = self._runtime, zip(event.parameters, arguments, strict=True)
        values = [
            (it.type, checked_argument(it.name, it.type, value, runtime)) for it, value in pairs
        ]
        if to is not None and not to.is_valid:
            self._tell(name, tuple([value for _, value in values]), to)
            return
        values[:0] = [] if to is None else [(OBJECT, to)]
        lanes = [
            lane for kind, value in values for lane in conversion.to_lanes(kind, value, runtime)
        ]
        sender = self._sender(event, to is not None, loaded.graph.library.registry)
        assert sender.program.main is not None
        runtime.enter(runtime.tiers.link(sender)[sender.program.main], 0, 0, 0, *lanes)

    def _sender(self, event: Event, has_receiver: bool, registry: Registry) -> Compiled:
        if (key := (event.signature, has_receiver)) not in self._senders:
            program = Lowering(event.unit, registry).one_event(
                event, OBJECT if has_receiver else None
            )
            self._senders[key] = Compiled(program, stays_in_python=True)
        return self._senders[key]
