"""What can be told of a PNG file without decoding it."""

from __future__ import annotations

import struct
import zlib

from wireplay_engine.files.assets import AssetError

LARGEST_IMAGE = 8192

_PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


def png_size(data: bytes) -> tuple[int, int] | None:
    """The width and height that a PNG's first 24 bytes give, or None if it is no PNG."""
    if len(data) < 24 or not data.startswith(_PNG_START):
        return None
    width, height = struct.unpack_from(">II", data, len(_PNG_START))
    return width, height


def require_usable_header(data: bytes, name: str) -> None:
    size = png_size(data)
    if size is None:
        raise AssetError(f'"{name}" is not a PNG image')
    if max(size) > LARGEST_IMAGE:
        raise AssetError(f'"{name}" is more than {LARGEST_IMAGE} pixels wide or high')


def require_intact(data: bytes, name: str) -> None:
    """Every chunk's checksum is right, up to the last."""
    require_usable_header(data, name)
    start = 8
    while start + 12 <= len(data):
        length, chunk = struct.unpack_from(">I4s", data, start)
        end = start + 8 + length
        if data[end : end + 4] != zlib.crc32(data[start + 4 : end]).to_bytes(4):
            break
        if chunk == b"IEND":
            return
        start = end + 4
    raise AssetError(f'the image "{name}" is damaged or cut short')
