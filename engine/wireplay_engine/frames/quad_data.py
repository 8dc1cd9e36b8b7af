"""The GPU's copy of some quads, and drawing them with the plain program."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np

from wireplay_engine.frames.quads import (
    ANY_PAGE,
    BOX,
    PLANES,
    SOURCE,
    STYLE,
    TEXTURE_WIDTH,
    Quads,
    draw_order,
    rows_for,
)
from wireplay_engine.rendering.drawable import Array

if TYPE_CHECKING:
    from wireplay_engine.frames.atlas import Atlas
    from wireplay_engine.frames.gpu import Gpu, Program, Texture

SAMPLERS = (
    *("pictures", "glyphs", "corners", "sequence"),
    *("places", "boxes", "colors", "sources", "accents", "styles"),
)


class DataTexture:
    """A growing array of floats, one or four to an entry."""

    def __init__(self, gpu: Gpu, lanes: int = 4) -> None:
        self._gpu, self._lanes = gpu, lanes
        self.texture = self._made(1)

    def _made(self, rows: int) -> Texture:
        return self._gpu.texture(
            TEXTURE_WIDTH, rows, "float" if self._lanes == 1 else "four floats"
        )

    def reserve(self, rows: int) -> None:
        """Growing forgets the contents."""
        if rows > self.texture.height:
            self.texture.close()
            self.texture = self._made(rows + rows // 4)

    def replace(self, entries: Array) -> None:
        if rows := rows_for(len(entries)):
            padded = np.zeros((rows * TEXTURE_WIDTH, self._lanes), np.float32)
            padded[: len(entries), : entries.shape[1]] = entries
            self.reserve(rows)
            self.texture.write(0, 0, padded.reshape(rows, TEXTURE_WIDTH, -1))

    def close(self) -> None:
        self.texture.close()


def starts_of(sources: list[Quads]) -> list[int]:
    """The index that each source's first record has on the GPU, and then the end of the last."""
    return list(accumulate([each.planes.shape[1] for each in sources], initial=0))


class QuadData:
    """`sequence` says which records to draw, in `lanes` floats at a time."""

    def __init__(self, gpu: Gpu, lanes: int) -> None:
        self._gpu = gpu
        self._planes = [DataTexture(gpu) for _ in PLANES]
        self._corners, self.sequence = DataTexture(gpu), DataTexture(gpu, lanes)
        self._layout: list[tuple[Quads, int]] = []

    def is_reordered(self, sources: list[Quads]) -> bool:
        """Whether the sequence must be made again, for the next `upload`."""
        layout = [(each, each.planes.shape[1]) for each in sources]
        return layout != self._layout or any(each.order_changed for each in sources)

    def upload(self, sources: list[Quads], corners: Array) -> None:
        layout = [(each, each.planes.shape[1]) for each in sources]
        moved, self._layout = layout != self._layout, layout
        *tops, height = (start // TEXTURE_WIDTH for start in starts_of(sources))
        for plane, data in enumerate(self._planes):
            data.reserve(height)
            for source, top in zip(sources, tops, strict=True):
                if (rows := rows_for(source.count)) and (moved or plane in source.changed_planes):
                    records = source.planes[plane].reshape(-1, TEXTURE_WIDTH, 4)
                    data.texture.write(0, top, records[:rows])
        self._corners.replace(corners)
        for source in sources:
            if source.order_changed or source.changed_planes & {BOX, SOURCE, STYLE}:
                source.crowding = None
            source.changed_planes.clear()
            source.order_changed = False

    def bind(self, atlas: Atlas, pages: set[int], zoom: float, density: float) -> None:
        """All of `SAMPLERS` but the first. `pages` are those that will be drawn from."""
        lacking = [it for page in pages if page >= 0 and not (it := atlas.pages[page]).has_mipmaps]
        if lacking and self._shrinks(zoom, density):
            for texture in lacking:
                texture.make_mipmaps()
        data = (self._corners, self.sequence, *self._planes)
        self._gpu.bind(1, atlas.glyph_texture(), *(it.texture for it in data))

    def close(self) -> None:
        for data in (*self._planes, self._corners, self.sequence):
            data.close()

    def _shrinks(self, zoom: float, density: float) -> bool:
        """Whether the shader may ask for mipmaps. A game that shrinks nothing never makes them."""
        for source, _ in self._layout:
            in_world, on_screen = source.crowding = source.crowding or source.most_texels()
            if in_world > 1.4 * (zoom * density) * (zoom * density) or on_screen > 1.4 * density**2:
                return True
        return False


class PlainQuads:
    """Draws quads that have no effect and no light."""

    def __init__(self, gpu: Gpu, program: Program, atlas: Atlas) -> None:
        self._gpu, self._program, self._atlas = gpu, program, atlas
        self._data = QuadData(gpu, 1)
        self._runs: list[tuple[int, int, int]] = []

    def upload(self, sources: list[Quads], corners: Array) -> None:
        if self._data.is_reordered(sources):
            sequence, self._runs = draw_order(sources, starts_of(sources)[:-1])
            self._data.sequence.replace(sequence[:, None])
        self._data.upload(sources, corners)

    def draw(self, **uniforms: Sequence[float]) -> None:
        pages = {page for _, _, page in self._runs}
        self._data.bind(self._atlas, pages, uniforms["camera"][2], uniforms["screen"][2])
        self._program.use("over", **uniforms)
        for first, count, page in self._runs:
            self._gpu.bind(0, None if page == ANY_PAGE else self._atlas.pages[page])
            self._gpu.draw(first * 6, count * 6)

    def close(self) -> None:
        self._data.close()
