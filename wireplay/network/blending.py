"""How a client blends transforms from one snapshot to the next."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wireplay.network.messages import SNAPSHOT_SECONDS
from wireplay.network.transforms import PARTS, unpack
from wireplay_engine.world.columns import ROW_MASK, Table

_SAMPLES = 90
_MOST_JITTER = 0.25
_SLEW = 0.1  # the clock runs at most this much fast or slow
_LONGEST_SLEW = 0.3


class Clock:
    """The server's time as it is shown: late enough that the next snapshot is already here."""

    def __init__(self) -> None:
        self._delays: deque[float] = deque(maxlen=_SAMPLES)
        self._lag = self._last_now = 0.0
        self._shown = -np.inf

    def arrived(self, server_time: float, now: float) -> None:
        self._delays.append(now - server_time)

    def shown_time(self, now: float) -> float:
        if self._delays:
            wanted = min(max(self._delays), min(self._delays) + _MOST_JITTER) + SNAPSHOT_SECONDS
            gap, most = wanted - self._lag, (now - self._last_now) * _SLEW
            self._lag += gap if abs(gap) > _LONGEST_SLEW else max(-most, min(most, gap))
            self._shown = max(self._shown, now - self._lag)
        self._last_now = now
        return self._shown


class _Move(NamedTuple):
    part: str
    handles: NDArray[np.int64]
    start: NDArray[np.float64]
    way: NDArray[np.float64]
    end: NDArray[np.float64]


class Blend:
    """From where the objects are now to where a snapshot has them. Raises BadMessage."""

    def __init__(
        self, table: Table, transforms: Mapping[str, bytes], handle_of: Mapping[int, int]
    ) -> None:
        self._table = table
        self._moves = [self._move(part, data, handle_of) for part, data in transforms.items()]

    def _move(self, part: str, data: bytes, handle_of: Mapping[int, int]) -> _Move:
        ids, end = unpack(part, data)
        handles = np.array([handle_of.get(it, 0) for it in ids], np.int64)
        rows, columns = handles & ROW_MASK, self._table.columns
        start = np.stack([columns[lane].array[rows] for lane in PARTS[part]], axis=1)
        way = end - start
        if part == "rotation":
            way = (way + 180) % 360 - 180
        elif part == "position":
            way[np.hypot(*way.T) > columns["snap_distance"].array[rows]] = 0
        return _Move(part, handles, start, way, end)

    def show(self, share: float) -> None:
        columns = self._table.columns
        for part, handles, start, way, end in self._moves:
            rows = handles & ROW_MASK
            is_alive = self._table.handles.array[rows] == handles
            values = (end if share >= 1 else start + way * share)[is_alive]
            rows = rows[is_alive]
            for lane, name in enumerate(PARTS[part]):
                columns[name].array[rows] = values[:, lane]
            columns["blend_step"].array[rows] = 0
