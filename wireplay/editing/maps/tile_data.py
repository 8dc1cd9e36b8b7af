"""A tile layer's numbers in its file, written in the encoding that the layer has."""

from __future__ import annotations

import base64
import gzip
import sys
import zlib
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from wireplay.editing.maps.elements import TiledElement
from wireplay.editing.maps.json_elements import JsonElement, renumbered
from wireplay_engine.tilemaps.editing import checked_area
from wireplay_engine.tilemaps.lattices import Area
from wireplay_engine.tilemaps.layer_data import decode

Cell = tuple[int, int]  # column and row
Numbers = NDArray[np.uint32]

_MOST_AS_TEXT = 100_000  # cells
_CHUNK = 16  # cells along a side, as Tiled makes them


def area_of(element: TiledElement) -> Area:
    return checked_area(*(int(element.number(it)) for it in ("x", "y", "width", "height")))


def read(holder: TiledElement, piece: TiledElement, area: Area) -> Numbers:
    """`piece` is the data holder itself, or one of its chunks."""
    encoding = holder.get("encoding")
    data = piece.data(bool(encoding))
    if not (data.strip() if isinstance(data, str) else data):
        return np.zeros((area.rows, area.columns), np.uint32)
    return decode({"encoding": encoding, "compression": holder.get("compression")}, data, area)


def write(
    holder: TiledElement, piece: TiledElement, numbers: Numbers, old: Numbers | None = None
) -> None:
    """With the `old` numbers, CSV keeps the layout that it has."""
    encoding = holder.get("encoding")
    if encoding == "base64":
        packed = _packed(numbers.astype("<u4").tobytes(), holder.get("compression"))
        text = str(piece.data(True) or "\n   .\n  ")
        before, after = text[: -len(text.lstrip())], text[len(text.rstrip()) :]
        piece.set_data(before + base64.b64encode(packed).decode() + after)
    elif not encoding or isinstance(piece, JsonElement):
        piece.set_data(numbers.ravel().tolist())
    elif old is not None and len(cells := str(piece.data(True)).split(",")) == numbers.size > 1:
        piece.set_data(renumbered(cells, old.ravel().tolist(), numbers.ravel().tolist()))
    else:
        rows = (",".join(map(str, row)) for row in numbers.tolist())
        piece.set_data("\n" + ",\n".join(rows) + "\n")


def pack_if_large(holder: TiledElement, cells: int) -> None:
    """Before a whole layer is written anew. A few large ones as text would pass a file's limit."""
    if cells > _MOST_AS_TEXT and not holder.get("compression"):
        holder.set("encoding", "base64")
        holder.set("compression", "zlib")
        holder.set_data("")


def put(top: TiledElement, layer: TiledElement, tiles: Mapping[Cell, int]) -> None:
    """Cells outside a map are left out, unless it is infinite."""
    holder, waiting = layer.data_holder, dict(tiles)
    if not top.is_on("infinite"):
        size = (int(layer.number(it, top.number(it))) for it in ("width", "height"))
        _put_in(holder, holder, checked_area(0, 0, *size), waiting)
        return
    chunks = holder.children("chunk")
    for chunk in chunks:
        _put_in(holder, chunk, area_of(chunk), waiting)
    _, _, width, height = area_of(chunks[0]) if chunks else (0, 0, _CHUNK, _CHUNK)
    corners = {(y - y % height, x - x % width) for (x, y), number in waiting.items() if number}
    for y, x in sorted(corners):
        chunk = holder.add("chunk", x=x, y=y, width=width, height=height)
        _put_in(holder, chunk, area_of(chunk), waiting)


def _put_in(
    holder: TiledElement, piece: TiledElement, area: Area, waiting: dict[Cell, int]
) -> None:
    """Takes the cells that are in the area out of `waiting`."""
    if len(waiting) > area.columns * area.rows:
        every = ((x, y) for x in range(area.left, area.right) for y in range(area.top, area.bottom))
        inside = [cell for cell in every if cell in waiting]
    else:
        inside = [cell for cell in waiting if area.has(*cell)]
    if not inside:
        return
    old = read(holder, piece, area)
    numbers = old.copy()
    columns, rows = (np.array(inside) - area[:2]).T
    numbers[rows, columns] = [waiting.pop(cell) for cell in inside]
    if (numbers != old).any():
        write(holder, piece, numbers, old)


def _packed(data: bytes, compression: str) -> bytes:
    if compression == "zstd":
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
        return zstd.compress(data)
    if compression == "gzip":
        return gzip.compress(data, mtime=0)
    return zlib.compress(data) if compression else data
