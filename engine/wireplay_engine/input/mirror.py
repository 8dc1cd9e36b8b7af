"""The players' input as columns, for compiled graphs. Row n of the table is player n's."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from wireplay_engine.input.player import Player
from wireplay_engine.world.columns import Column, Table


class ActionColumns(NamedTuple):
    value: Column
    down: Column
    pressed: Column
    released: Column


class Mirror:
    """Only the actions that some graph reads have columns."""

    def __init__(self, table: Table) -> None:
        self.table, table.is_state = table, False
        self.actions: dict[str, ActionColumns] = {}
        self._x, self._y, self._world_x, self._world_y, self._wheel = (
            table.column(name, "float")
            for name in ("pointer_x", "pointer_y", "pointer_world_x", "pointer_world_y", "wheel")
        )
        self._any_pressed = table.column("any_pressed", "bool")
        self._has_edges = table.column("has_edges", "bool")  # any action went down or up

    def add(self, action: str) -> None:
        column = self.table.column
        flags = (column(f"{name}:{action}", "bool") for name in ("down", "pressed", "released"))
        self.actions[action] = ActionColumns(column(f"value:{action}", "float"), *flags)

    def write_actions(self, player: Player, actions: Iterable[str]) -> None:
        row = player.row
        self._has_edges.cells[row] = bool(player.seen.pressed or player.seen.released)
        for action in actions:
            if columns := self.actions.get(action):
                columns.value.cells[row] = player.value(action)
                columns.down.cells[row] = player.is_down(action)
                columns.pressed.cells[row] = action in player.seen.pressed
                columns.released.cells[row] = action in player.seen.released

    def write_seen(self, player: Player) -> None:
        self._wheel.cells[player.row] = player.seen.wheel
        self._any_pressed.cells[player.row] = bool(player.seen.control)

    def write_pointer(self, player: Player) -> None:
        row = player.row
        self._x.cells[row], self._y.cells[row] = player.pointer
        self._world_x.cells[row], self._world_y.cells[row] = player.pointer_in_scene

    def write_all(self, player: Player) -> None:
        self.write_actions(player, self.actions)
        self.write_seen(player)
        self.write_pointer(player)
