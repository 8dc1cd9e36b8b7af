"""Pictures on the disk, as textures for ImGui."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple


class Texture(NamedTuple):
    id: int
    size: tuple[int, int]


class Textures:
    """For the editor's own pictures, which never change. With no window there are none."""

    def __init__(self, has_window: bool) -> None:
        self._has_window = has_window
        self._known: dict[Path, Texture | None] = {}

    def of(self, file: Path) -> Texture | None:
        if self._has_window and file not in self._known:
            self._known[file] = _load(file) if file.is_file() else None
        return self._known.get(file)

    def close(self) -> None:
        for texture in filter(None, self._known.values()):
            import raylib

            raylib.rlUnloadTexture(texture.id)
        self._known.clear()


def _load(file: Path) -> Texture | None:
    import raylib
    from PIL import Image

    with Image.open(file) as image:
        pixels, size = raylib.ffi.from_buffer(image.convert("RGBA").tobytes()), image.size
    loaded = raylib.LoadTextureFromImage(
        (pixels, *size, 1, raylib.PIXELFORMAT_UNCOMPRESSED_R8G8B8A8)
    )
    raylib.GenTextureMipmaps(raylib.ffi.addressof(loaded))
    raylib.SetTextureFilter(loaded, raylib.TEXTURE_FILTER_TRILINEAR)
    return Texture(loaded.id, size)
