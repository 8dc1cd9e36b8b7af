"""What the cells of a tile map cost to enter, kept in step with its tiles."""

from __future__ import annotations

import math
from collections import Counter

import numpy as np

from wireplay_engine.physics.outline import Surface
from wireplay_engine.tilemaps.collision import TileShapes
from wireplay_engine.tilemaps.model import TILE_BITS, Layer, Map


class MapCosts:
    """A cell costs infinity if it is solid, else the `cost` of its topmost tile with one, or 1."""

    def __init__(self, tiled: Map) -> None:
        self._map, self._area, self._shapes = tiled, tiled.area, TileShapes(tiled, Surface())
        self._journal, self._edits_seen = tiled.journal, len(tiled.journal)
        costs = np.ones((self._area.rows, self._area.columns))
        for layer in tiled.layers:
            if layer.cells is not None:
                columns, rows, numbers = layer.cells.filled(self._area)
                kinds, kind_of = np.unique(numbers, return_inverse=True)
                own = np.array([self._of_tile(layer, it) for it in kinds.tolist()])[kind_of]
                at = rows - self._area.top, columns - self._area.left
                costs[at] = np.where((own > 0) & (costs[at] < math.inf), own, costs[at])
        self.costs: list[float] = costs.ravel().tolist()
        values, counts = np.unique(costs, return_counts=True)
        self._counts = Counter(dict(zip(values.tolist(), counts.tolist(), strict=True)))

    @property
    def least(self) -> float:
        """A solid cell that is freed by hand costs 1."""
        present = (cost for cost, count in self._counts.items() if count)
        return min((1.0 if cost == math.inf else cost for cost in present), default=1.0)

    def catch_up(self, tiled: Map) -> list[int] | None:
        """The cells that have changed, or None if the map must be read again."""
        if tiled.journal is not self._journal or tiled.area != self._area:
            return None
        changed = []
        for _, column, row, _, _ in self._journal[self._edits_seen :]:
            cell = (row - self._area.top) * self._area.columns + column - self._area.left
            self._counts[self.costs[cell]] -= 1
            self.costs[cell] = self._of_cell(column, row)
            self._counts[self.costs[cell]] += 1
            changed.append(cell)
        self._edits_seen = len(self._journal)
        return changed

    def _of_cell(self, column: int, row: int) -> float:
        cost = 1.0
        for layer in self._map.layers:
            if layer.cells is not None and cost < math.inf:
                cost = self._of_tile(layer, layer.cells.at(column, row)) or cost
        return cost

    def _of_tile(self, layer: Layer, number: int) -> float:
        """0 if it has no say."""
        if (tile := self._map.tiles.get(number & TILE_BITS)) is None:
            return 0.0
        cost: float = (layer.settings | tile.settings).get("cost", 0.0)
        return math.inf if self._shapes.is_solid(layer, number) else cost
