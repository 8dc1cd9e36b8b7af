"""How transforms are packed into a snapshot."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wireplay.network.messages import BadMessage

# Each part of a transform is sent on its own: an id and 32-bit floats for each object.
PARTS = {"position": ("x", "y"), "rotation": ("rotation",), "scale": ("scale_x", "scale_y")}
_RECORDS = {
    part: np.dtype([("id", "<u4"), ("values", "<f4", (len(lanes),))])
    for part, lanes in PARTS.items()
}
ID_MASK = 0xFFFFFFFF


def pack(part: str, ids: NDArray[Any], values: NDArray[np.float32]) -> bytes:
    records = np.empty(len(ids), _RECORDS[part])
    records["id"], records["values"] = ids & ID_MASK, values
    return records.tobytes()


def unpack(part: str, data: bytes) -> tuple[list[int], NDArray[np.float64]]:
    """The ids, and a row of values for each. Raises BadMessage."""
    if part not in PARTS or len(data) % _RECORDS[part].itemsize:
        raise BadMessage("its transforms are garbled")
    records: Any = np.frombuffer(data, _RECORDS[part])
    if not np.isfinite(records["values"]).all():
        raise BadMessage("a transform is not finite")
    return records["id"].tolist(), records["values"].astype(np.float64)


def moved_ids(transforms: Mapping[str, bytes]) -> set[int]:
    return {each for part, data in transforms.items() for each in unpack(part, data)[0]}
