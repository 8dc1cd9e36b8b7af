"""A row for each component that a graph refers to, so that machine code can hold and test it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wireplay_engine.world.columns import ROW_MASK, Column, Tables

if TYPE_CHECKING:
    from wireplay_engine.scene.component import Component
    from wireplay_engine.scene.game_object import GameObject

TABLE = "components"
UNKNOWN, ABSENT = 0, -1  # in a column of first components


class ComponentRows:
    """A handle's serial number is its component's id."""

    def __init__(self, tables: Tables) -> None:
        self.table = table = tables[TABLE]
        self._objects = tables["objects"]
        self._object, self._is_alive = table.column("object", "int"), table.column("alive", "bool")
        self._is_enabled = table.column("enabled", "bool")
        self._firsts: dict[type, Column] = {}

    def handle_of(self, component: Component) -> int:
        """Of one that is not gone."""
        if not component._graph_handle:
            row = self.table.allocate(component)
            component.game_object._note_change()
            component._graph_handle = (component._id & ROW_MASK >> 1) << 32 | row
            self.table.handles.cells[row] = component._graph_handle
            self._object.cells[row] = component.game_object._row
            self._is_alive.cells[row] = not component._life
            self.note_switch(component)
        return component._graph_handle

    def note_switch(self, component: Component) -> None:
        self._is_enabled.cells[component._graph_handle & ROW_MASK] = component._enabled

    def note_dying(self, component: Component) -> None:
        self._is_alive.cells[component._graph_handle & ROW_MASK] = False

    def release(self, component: Component) -> None:
        self.table.release(component._graph_handle & ROW_MASK)

    @staticmethod
    def first_column_name(kind: type) -> str:
        return f"first {kind.__qualname__} {id(kind)}"

    def find_first(self, game_object: GameObject, kind: type[Component]) -> None:
        """Writes the answer in the objects' column for that class, until it may have changed."""
        if kind not in self._firsts:
            self._firsts[kind] = self._objects.column(self.first_column_name(kind), "int")
        found = game_object.get_component(kind)
        self._firsts[kind].cells[game_object._row] = (
            ABSENT if found is None else self.handle_of(found)
        )
        game_object._is_asked = True
        game_object._note_change()

    def forget_firsts(self, game_object: GameObject) -> None:
        game_object._is_asked = False
        for column in self._firsts.values():
            column.cells[game_object._row] = UNKNOWN
