"""One component's copy of a graph's props and vars, and the runs that belong to it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from wireplay_engine.inside.components import (
    attach,
    attachments_of,
    hooks_of,
    is_active,
    require_alive,
    set_asleep,
)
from wireplay_engine.inside.objects import components_of, is_gone, note_change, row_of
from wireplay_engine.scene import hooks
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.hooks import Attachment
from wireplay_graphs import conversion
from wireplay_graphs.ir.code import Column
from wireplay_graphs.lowering import storage
from wireplay_graphs.model import Kind
from wireplay_graphs.types import Scalar
from wireplay_nodes.running.references import VEC2

if TYPE_CHECKING:
    from wireplay_nodes.binding.graph import Graph
    from wireplay_nodes.running.loaded import Loaded

_MEMORY = "<memory>"


class Instance(Attachment):
    """A graph's props, vars and funcs are its attributes."""

    __slots__ = ("__weakref__", "_component", "_given", "_is_whole", "_loaded", "_member", "_row")

    def __init__(self, loaded: Loaded, component: Component) -> None:
        self._loaded = loaded
        self._component = component
        self._member = 0
        self._is_whole = False  # whether it hears events and other components' hooks
        self._given: set[str] | None = None  # what was set before its first values were due
        self._row = row = loaded.table.allocate(self)
        object_row = row_of(component.game_object)
        loaded.objects.cells[row] = object_row
        if is_active(component):
            loaded.active.cells[row] = True
        first = loaded.first.cells
        if not first[object_row]:
            first[object_row] = loaded.table.handles.cells[row]
        attach(component, self)
        if loaded.has_members:
            loaded.runtime.members.add(self)
        if loaded.initialise is not None:
            self._given = set()
            component.scene.batch().prepare.append(self)

    @classmethod
    def _adopt(cls, loaded: Loaded, component: Component, row: int) -> Instance:
        """For a row that it has already, or with 0 for one that is gone."""
        self = object.__new__(cls)
        self._loaded, self._component, self._row = loaded, component, row
        self._member, self._is_whole, self._given = loaded.members.cells[row], True, None
        attach(component, self)
        return self

    @property
    def component(self) -> Component:
        return self._component

    @property
    def game_object(self) -> GameObject:
        return self._component.game_object

    @property
    def is_valid(self) -> bool:
        return self._component.is_valid

    @property
    def current_state(self) -> str | None:
        """The name of its state, or None if the graph has none."""
        require_alive(self._component)
        unit = self._loaded.graph.unit
        if not unit.states.choices:
            return None
        return unit.states.choices[max(0, self._cells(storage.state(unit))[self._row] - 1)]

    def __repr__(self) -> str:
        return f"<{self._loaded.kind.name} on {str(self._component.game_object)!r}>"

    def _cells(self, column: Column) -> Any:
        return self._loaded.runtime.column(column).cells

    def _make_whole(self) -> None:
        self._is_whole = True
        note_change(self._component.game_object)
        if self._member and is_active(self._component):
            self._loaded.runtime.members.set_hearing(self, True)

    def _get(self, name: str, only_looks: bool = False) -> Any:
        """One who only looks may get a copy of a list, which then stays where machine code is."""
        require_alive(self._component)
        if self._given is not None and name not in self._given:
            self._prepare()
        variable, columns = self._loaded.variables[name]
        heap = self._loaded.runtime.heap
        read = heap.look if only_looks else heap.read
        lanes = iter([read(column, self._row) for column in columns])
        return conversion.from_lanes(variable.type, lanes, self._loaded.runtime)

    def _set(self, name: str, value: Any) -> None:
        """Takes a value that `conversion.checked` has passed."""
        variable, columns = self._loaded.variables[name]
        row = self._row
        if type(variable.type) is Scalar and columns[0].kind != "object":
            columns[0].cells[row] = value
        elif variable.type is VEC2:
            columns[0].cells[row], columns[1].cells[row] = value
        else:
            lanes = conversion.to_lanes(variable.type, value, self._loaded.runtime)
            for column, lane in zip(columns, lanes, strict=True):
                self._loaded.runtime.heap.write(column, row, lane)
        if self._given is not None:
            self._given.add(name)

    def _assign(self, name: str, value: Any) -> None:
        require_alive(self._component)
        kind = self._loaded.variables[name][0].type
        self._set(name, checked_argument(name, kind, value, self._loaded.runtime))

    def _go_to(self, state: str) -> None:
        """As `goto` does, from outside the graph."""
        loaded = self._loaded
        if transition := loaded.graph.program.transitions.get(state):
            loaded.runtime.call(self, loaded.linked.python[transition], False)
        else:  # no root could tell
            unit = loaded.graph.unit
            self._cells(storage.state(unit))[self._row] = unit.states.indexes[state] + 1

    def _has_run_of(self, origin: str) -> bool:
        return self._loaded.runtime.scheduler.has_run_of(self._member, origin)

    def _end_runs_of(self, origin: str) -> None:
        self._loaded.runtime.scheduler.end_runs_of(self._member, origin)

    def _set_asleep(self, entry: str, is_asleep: bool) -> None:
        """While its only root of a per-frame kind waits for long, it costs that pass nothing."""
        for callback in hooks.PER_FRAME:
            if callback.name == entry and (not is_asleep or self._entry_on(callback.hook) == entry):
                set_asleep(self._component, callback, is_asleep)

    def _entry_on(self, hook: str) -> str:
        """The name of the root or func of this graph that is bound to a hook, or ""."""
        action: Any = hooks_of(self._component).values.get(hook)
        graph = getattr(action, "graph", None)
        return action.name if graph and graph.kind.table == self._loaded.kind.table else ""

    # What the engine asks of an attachment.

    def _prepare(self) -> None:
        given, self._given = self._given, None
        loaded = self._loaded
        if given is not None and loaded.initialise is not None and not is_gone(self._component):
            are_given = [name in given for name in loaded.graph.program.initialised]
            loaded.runtime.call(self, loaded.linked[loaded.initialise], *are_given)

    def _activity_changed(self, active: bool) -> None:
        self._loaded.active.cells[self._row] = active
        if self._member:
            runtime = self._loaded.runtime
            runtime.members.set_active(self, active)
            if runtime.machine.members.first_run[self._member]:
                if not active:
                    self._end_runs_of(self._entry_on(hooks.ENABLED.hook) or hooks.ENABLED.name)
                runtime.scheduler.set_going(self._member, active)

    def _hear(self, source: Component, hook: str, arguments: tuple[Any, ...]) -> None:
        if self._is_whole and (entry := self._loaded.heard.get(hook.removeprefix("on_"))):
            self._loaded.run_entry(self, entry, arguments)

    def _release(self) -> None:
        loaded, game_object = self._loaded, self._component.game_object
        if self._member:
            loaded.runtime.members.release(self)
        loaded.table.release(self._row)
        if game_object.is_valid:
            heirs = (it for it in instances_on(game_object) if it._loaded is loaded)
            handles = (loaded.table.handles.cells[heir._row] for heir in heirs)
            loaded.first.cells[row_of(game_object)] = next(filter(None, handles), 0)

    def _maker(self) -> Callable[[Component], Attachment]:
        return self._loaded.graph.instance_maker(self._is_whole)

    def _save(self, with_state: bool) -> dict[str, Any]:
        values = {
            name: self._get(name)
            for name, (variable, _) in self._loaded.variables.items()
            if with_state or variable.kind is Kind.PROP
        }
        if with_state:
            columns = self._loaded.table.columns.items()
            kept = (it for it in columns if "@" in it[0])
            values[_MEMORY] = {
                name: it.cells[self._row] for name, it in kept if it.kind != "object"
            }
        return values

    def _restore(self, values: Mapping[str, Any]) -> None:
        columns = self._loaded.table.columns
        for name, value in values.items():
            if name in self._loaded.variables:
                self._set(name, value)
        for name, value in values.get(_MEMORY, {}).items():
            if name in columns:
                columns[name].cells[self._row] = value

    def _record(self) -> object:
        return type(self), self._member, self._is_whole

    def _withdraw(self) -> None:
        self._loaded.runtime.members.set_in_rosters(self, False)

    def _enter(self, record: Any) -> None:
        self.__class__, self._member, self._is_whole = record
        self._given = None
        self._loaded.runtime.members.set_in_rosters(self, True)
        self._loaded.runtime.scheduler.send_back_to_sleep(self._member)


def checked_argument(name: str, kind: Any, value: Any, host: Any) -> Any:
    try:
        return conversion.checked(kind, value, host)
    except TypeError as error:
        raise TypeError(f"`{name}`: {error}") from None


# For the layer above, since an instance's plain names are its graph's.


def loaded_of(instance: Instance) -> Loaded:
    return instance._loaded


def component_under(instance: Instance) -> Component:
    return instance._component


def instance_row(instance: Instance) -> int:
    return instance._row


def member_of(instance: Instance) -> int:
    return instance._member


def get_variable(instance: Instance, name: str, only_looks: bool = False) -> Any:
    return instance._get(name, only_looks)


def set_variable(instance: Instance, name: str, value: Any) -> None:
    """Takes a value that `conversion.checked` has passed."""
    instance._set(name, value)


def go_to_state(instance: Instance, state: str) -> None:
    instance._go_to(state)


def instances_on(game_object: GameObject) -> list[Instance]:
    """The graph instances on an object's components, in their order."""
    attachments = (
        each for component in components_of(game_object) for each in attachments_of(component)
    )
    return [each for each in attachments if isinstance(each, Instance)]


def instance_class(graph: Graph) -> type[Instance]:
    """A subclass that has the graph's own names as attributes."""
    members: dict[str, Any] = {}

    def variable(name: str) -> property:
        return property(lambda it: it._get(name), lambda it, value: it._assign(name, value))

    def func(name: str) -> Callable[..., Any]:
        def call(instance: Instance, /, *arguments: Any, **named: Any) -> Any:
            return instance._loaded.call_func(instance, name, arguments, named)

        return call

    members |= {name: variable(name) for name in graph.program.variables if name[0] != "_"}
    members |= {name: func(name) for name in graph.funcs if name[0] != "_"}
    return type(graph.kind.name, (Instance,), {**members, "__slots__": ()})
