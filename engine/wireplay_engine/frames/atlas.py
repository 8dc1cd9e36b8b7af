"""Images, packed into a few large textures so that one draw call can use many of them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wireplay_engine.files.assets import AssetError, Assets
from wireplay_engine.files.letter_case import folded
from wireplay_engine.frames.quads import MOST_LEVELS
from wireplay_engine.rendering.bounds import PLACEHOLDER_SIZE
from wireplay_engine.rendering.drawable import Array
from wireplay_engine.rendering.glyph_sheet import GlyphSheet
from wireplay_engine.rendering.image_files import (
    CAMERA_PREFIX,
    decode_with_pillow,
    plain_png_size,
    split_transparent,
)
from wireplay_engine.rendering.image_sheets import Sheet, SheetFrame, is_sheet, read_sheet
from wireplay_engine.rendering.image_sizes import ImageSizes
from wireplay_engine.rendering.image_users import user_of_image
from wireplay_engine.rendering.shelves import Shelves
from wireplay_engine.rendering.typesetting.face import premultiplied

if TYPE_CHECKING:
    from wireplay_engine.frames.gpu import Gpu, Texture
    from wireplay_engine.scene.component import Component
    from wireplay_engine.scene.scene import Scene


_FIRST_PAGE, _LATER_PAGE = 2048, 4096
_GRID = 16  # images start on it, so that their mipmaps do not depend on their neighbours

_Source = tuple[Path, bytes]  # a file, and the colour that is transparent in it
_NOTHING: _Source = Path(), b""
MOST_CAMERA_IMAGES = 32


class Region(NamedTuple):
    left: int
    top: int
    width: int
    height: int
    page: int
    is_placeholder: bool = False


class Atlas:
    """Shared by all the scenes that one renderer draws. `version` grows when regions go stale."""

    def __init__(self, gpu: Gpu) -> None:
        self.pages: list[Texture] = []
        self.glyphs = GlyphSheet(gpu)
        self.version = 0
        self._gpu = gpu
        self._glyph_texture: Texture | None = None
        self._shelves: dict[int, Shelves] = {}  # by page
        self._camera_pages: dict[str, int] = {}  # by image, the longest unused first
        self._regions: dict[_Source, Region] = {}
        self._stale: dict[_Source, Region] = {}
        self._placeholder: Region | None = None

    def load(self, file: Path, name: str, transparent: bytes = b"") -> Region:
        if (source := (file, transparent)) not in self._regions:
            pixels = _decode(self._gpu, file, name, transparent)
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

    def camera_page(self, name: str, width: int, height: int) -> Texture:
        """For a camera to draw its image into. Each image has a page to itself."""
        known = self._camera_pages
        is_new = name not in known
        if is_new and len(known) < MOST_CAMERA_IMAGES:
            page = len(self.pages)
            self.pages.append(self._gpu.texture(1, 1))
        else:
            page = known.pop(next(iter(known)) if is_new else name)
        known[name], old = page, self.pages[page]
        if is_new or (old.width, old.height) != (width, height):
            old.close()
            self.pages[page] = self._gpu.texture(width, height)
            self.pages[page].write(0, 0, np.zeros((height, width, 4), np.uint8))
            self.version += 1
        return self.pages[page]

    def camera_image(self, name: str) -> Region:
        """It is transparent until a camera has drawn it."""
        if (page := self._camera_pages.get(name)) is None:
            if _NOTHING not in self._regions:
                self._regions[_NOTHING] = self._add(np.zeros((1, 1, 4), np.uint8))
            return self._regions[_NOTHING]
        return Region(0, 0, self.pages[page].width, self.pages[page].height, page)

    def glyph_texture(self) -> Texture | None:
        """With every glyph that the sheet has been given."""
        sheet, texture = self.glyphs, self._glyph_texture
        if texture and texture.width != sheet.side:
            texture.close()
            texture = None
        for left, top, pixels in sheet.unwritten:
            texture = texture or self._gpu.texture(sheet.side, sheet.side)
            texture.write(left, top, pixels)
        sheet.unwritten.clear()
        self._glyph_texture = texture
        return texture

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
        if self._glyph_texture:
            self._glyph_texture.close()

    def _add(self, pixels: Array, former: Region | None = None) -> Region:
        height, width = pixels.shape[:2]
        fits = former is not None and (former.width, former.height) == (width, height)
        region = former if former and fits else self._find_room(width, height)
        self.pages[region.page].write(region.left, region.top, pixels)
        return region

    def _find_room(self, width: int, height: int) -> Region:
        for page, shelves in self._shelves.items():
            if corner := shelves.place(_rounded_up(width, _GRID), _rounded_up(height, _GRID)):
                return Region(*corner, width, height, page)
        side = _LATER_PAGE if self._shelves else _FIRST_PAGE
        size = side, side
        if max(width, height) > side:
            size = _rounded_up(width, 1 << MOST_LEVELS), _rounded_up(height, 1 << MOST_LEVELS)
        self._shelves[len(self.pages)] = Shelves(*size)
        self.pages.append(self._gpu.texture(*size))
        return self._find_room(width, height)


def _rounded_up(length: int, step: int) -> int:
    return -(-length // step) * step


class SceneImages:
    """A scene's images by path. One that fails is reported once, and gets a stand-in."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._made_for: tuple[Atlas, int] | None = None
        self.known: dict[str, Region] = {}
        self.sheets: dict[str, list[SheetFrame]] = {}  # where they are in the atlas

    def of(self, atlas: Atlas) -> SceneImages:
        if self._made_for != (atlas, atlas.version):
            self._made_for, self._atlas = (atlas, atlas.version), atlas
            self.known, self.sheets = {}, {}
        return self

    def region(self, image: str, user: Component | None) -> Region:
        """Of a JSON sheet, its first frame. All its frames are then in `sheets`."""
        if image not in self.known and image.startswith(CAMERA_PREFIX):
            self.known[image] = self._atlas.camera_image(name := image.removeprefix(CAMERA_PREFIX))
            if self._scene.mode == "game" and not self._scene.services[ImageSizes].of_camera(image):
                mistake = AssetError(f'no Camera has the `image_name` "{name}"')
                self._scene.report(mistake, user or user_of_image(self._scene, image), "drawing")
        elif image not in self.known:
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


def _decode(gpu: Gpu, file: Path, name: str, transparent: bytes) -> Array:
    """A picture's pixels, with premultiplied alpha."""
    is_png = plain_png_size(file, name) is not None
    try:
        if is_png and not transparent:
            return gpu.png(file.read_bytes(), name, premultiplies=True)
        pixels = gpu.png(file.read_bytes(), name) if is_png else decode_with_pillow(file, name)
    except OSError as error:
        raise AssetError(f'cannot read "{name}": {error.strerror}') from error
    if transparent:
        pixels = pixels.copy()
        pixels[(pixels == (*transparent, 255)).all(axis=2)] = 0
    return premultiplied(pixels) if pixels[..., 3].min() < 255 else pixels
