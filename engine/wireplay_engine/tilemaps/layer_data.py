"""Decodes the tile numbers of a layer, in each of Tiled's encodings."""

from __future__ import annotations

import base64
import sys
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wireplay_engine.scene.errors import GameError
from wireplay_engine.tilemaps.documents import Node, unsupported
from wireplay_engine.tilemaps.lattices import Area
from wireplay_engine.tilemaps.model import TILE_BITS


def decode(layer: Node, data: Any, area: Area) -> NDArray[np.uint32]:
    """Rows of numbers. The area has been checked, and nothing is unpacked past its size."""
    count, encoding = area.columns * area.rows, layer.get("encoding") or "csv"
    if not isinstance(data, str):
        numbers = np.array(data, np.uint32)
    elif encoding == "csv":
        numbers = np.fromiter(map(int, data.strip().removesuffix(",").split(",")), np.uint32)
    elif encoding == "base64":
        packed = _unpacked(base64.b64decode(data), layer.get("compression") or "", 4 * count)
        numbers = np.frombuffer(packed, "<u4", len(packed) // 4).astype(np.uint32)
    else:
        raise unsupported(f'the encoding "{encoding}" is', "use CSV or Base64")
    if numbers.size != count:
        size = f"{area.columns} by {area.rows}"
        raise GameError(f"its data does not match its size, {size}")
    numbers[numbers & TILE_BITS == 0] = 0
    return numbers.reshape(area.rows, area.columns)


def _unpacked(data: bytes, compression: str, size: int) -> bytes:
    """One number more than `size` bytes at most, so that too much shows."""
    if not compression:
        return data
    if compression in ("zlib", "gzip"):
        return zlib.decompressobj(wbits=47).decompress(data, size + 4)
    if compression != "zstd":
        raise unsupported(f'the compression "{compression}" is', "use zlib, gzip or Zstandard")
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    try:
        return zstd.ZstdDecompressor().decompress(data, size + 4)
    except zstd.ZstdError as error:
        raise ValueError(error) from None
