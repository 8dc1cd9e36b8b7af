"""Images, packed into a few large textures so that one draw call can use many of them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import raylib as rl
from raylib import ffi

from wireplay_engine.files.assets import AssetError, Assets
from wireplay_engine.files.letter_case import folded
from wireplay_engine.platform.gpu import Texture
from wireplay_engine.platform.quads import MOST_LEVELS
from wireplay_engine.rendering.bounds import PLACEHOLDER_SIZE
from wireplay_engine.rendering.drawable import Array
from wireplay_engine.rendering.image_files import (
    decode_with_pillow,
    plain_png_size,
    split_transparent,
)
from wireplay_engine.rendering.image_sheets import Sheet, SheetFrame, is_sheet, read_sheet
from wireplay_engine.rendering.image_users import user_of_image
from wireplay_engine.rendering.png import require_usable_header
from wireplay_engine.rendering.shelves import Shelves

if TYPE_CHECKING:
    from wireplay_engine.scene.component import Component
    from wireplay_engine.scene.scene import Scene


_FIRST_PAGE, _LATER_PAGE = 2048, 4096
_GRID = 16  # images start on it, so that their mipmaps do not depend on their neighbours

_Source = tuple[Path, bytes]  # a file, and the colour that is transparent in it


class Region(NamedTuple):
    left: int
    top: int
    width: int
    height: int
    page: int
    is_placeholder: bool = False


class Atlas:
    """Shared by all the scenes that one renderer draws. `version` grows when regions go stale."""

    def __init__(self) -> None:
        self.pages: list[Texture] = []
        self.version = 0
        self._shelves: list[Shelves] = []
        self._regions: dict[_Source, Region] = {}
        self._stale: dict[_Source, Region] = {}
        self._placeholder: Region | None = None

    def load(self, file: Path, name: str, transparent: bytes = b"") -> Region:
        if (source := (file, transparent)) not in self._regions:
            pixels = _decode(file, name, transparent)
            self._regions[source] = self._add(pixels, self._stale.pop(source, None))
        return self._regions[source]

    def stand_in(self, file: Path | None, transparent: bytes = b"") -> Region:
        """For an image that cannot be loaded: its last good version, or else the placeholder."""
        return (file and self._stale.get((file, transparent))) or self.placeholder()

    def placeholder(self) -> Region:
        if self._placeholder is None:
            squares = (np.indices((PLACEHOLDER_SIZE, PLACEHOLDER_SIZE)) // 8).sum(axis=0) % 2
            colors = np.array([(255, 0, 255, 255), (30, 0, 30, 255)], np.uint8)
            self._placeholder = self._add(colors[squares])._replace(is_placeholder=True)
        return self._placeholder

    def forget(self, path: str | Path) -> None:
        resolved, ending = Path(path).resolve(), Path(folded(str(path))).parts
        for source in list(self._regions):
            file = source[0]
            if file == resolved or Path(folded(str(file))).parts[-len(ending) :] == ending:
                self._stale[source] = self._regions.pop(source)
        self.version += 1

    def close(self) -> None:
        while self.pages:
            self.pages.pop().close()

    def _add(self, pixels: Array, former: Region | None = None) -> Region:
        height, width = pixels.shape[:2]
        fits = former is not None and (former.width, former.height) == (width, height)
        region = former if former and fits else self._find_room(width, height)
        self.pages[region.page].write(region.left, region.top, pixels)
        return region

    def _find_room(self, width: int, height: int) -> Region:
        for page, shelves in enumerate(self._shelves):
            if corner := shelves.place(_rounded_up(width, _GRID), _rounded_up(height, _GRID)):
                return Region(*corner, width, height, page)
        side = _LATER_PAGE if self.pages else _FIRST_PAGE
        size = side, side
        if max(width, height) > side:
            size = _rounded_up(width, 1 << MOST_LEVELS), _rounded_up(height, 1 << MOST_LEVELS)
        self.pages.append(Texture(*size, rl.PIXELFORMAT_UNCOMPRESSED_R8G8B8A8, smooth=True))
        self._shelves.append(Shelves(*size))
        return self._find_room(width, height)


def _rounded_up(length: int, step: int) -> int:
    return -(-length // step) * step


class SceneImages:
    """One scene's images by path. One that fails is reported once, and gets a stand-in."""

    def __init__(self, scene: Scene, atlas: Atlas) -> None:
        self._scene, self._atlas = scene, atlas
        self.known: dict[str, Region] = {}
        self.sheets: dict[str, list[SheetFrame]] = {}  # where they are in the atlas

    def region(self, image: str, user: Component | None) -> Region:
        """Of a JSON sheet, its first frame. All its frames are then in `sheets`."""
        if image not in self.known:
            file, (path, transparent) = None, split_transparent(image)
            assets = self._scene.services[Assets]
            try:
                sheet = read_sheet(assets.root, path) if is_sheet(path) else None
                picture = sheet.picture if sheet else path
                file = assets.locate(picture)
                self.known[image] = self._atlas.load(file, picture, transparent)
                if sheet:
                    self._add_frames(image, sheet)
            except AssetError as error:
                self.known[image] = self._atlas.stand_in(
                    None if is_sheet(path) else file, transparent
                )
                user = user or user_of_image(self._scene, path)
                self._scene.report(error, user, "loading an image")
        return self.known[image]

    def _add_frames(self, image: str, sheet: Sheet) -> None:
        left, top, _, _, page, _ = self.known[image]
        moved = [it._replace(left=left + it.left, top=top + it.top) for it in sheet.frames]
        self.sheets[image], self.known[image] = moved, Region(*moved[0].source, page)


def _decode(file: Path, name: str, transparent: bytes) -> Array:
    """A picture's pixels, with premultiplied alpha."""
    is_png = plain_png_size(file, name) is not None
    try:
        if is_png and not transparent:
            return decode_png(file.read_bytes(), name, premultiplies=True)
        pixels = decode_png(file.read_bytes(), name) if is_png else decode_with_pillow(file, name)
    except OSError as error:
        raise AssetError(f'cannot read "{name}": {error.strerror}') from error
    pixels = pixels.copy()
    if transparent:
        pixels[(pixels == (*transparent, 255)).all(axis=2)] = 0
    if pixels[..., 3].min() < 255:
        for channel in range(3):
            pixels[..., channel] = pixels[..., channel] * pixels[..., 3].astype(np.uint16) // 255
    return pixels


def decode_png(data: bytes, name: str, premultiplies: bool = False) -> Array:
    require_usable_header(data, name)
    image = ffi.new("Image*", rl.LoadImageFromMemory(b".png", data, len(data)))
    if image.data == ffi.NULL:
        raise AssetError(f'the image "{name}" is damaged')
    rl.ImageFormat(image, rl.PIXELFORMAT_UNCOMPRESSED_R8G8B8A8)
    if premultiplies:
        rl.ImageAlphaPremultiply(image)
    pixels = np.frombuffer(ffi.buffer(image.data, image.width * image.height * 4)[:], np.uint8)
    rl.UnloadImage(image[0])
    return pixels.reshape(image.height, image.width, 4)
