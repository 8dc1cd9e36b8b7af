"""The GPU's side of one view: its quads, their cells, and the passes over the whole of it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wireplay_engine.frames import quads
from wireplay_engine.frames.arranging import CELLS_PAGE, Arrangement, Run, arrange, new_entries
from wireplay_engine.frames.effect_shaders import LAYER, VALUES_UNIT, WHOLE_VIEW
from wireplay_engine.frames.quad_data import QuadData, starts_of
from wireplay_engine.frames.quads import BOX, COLOR, PLACE, PLANES, SOURCE, STYLE, Quads
from wireplay_engine.rendering.drawable import Array
from wireplay_engine.rendering.view import Viewpoint
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.frames.atlas import Atlas
    from wireplay_engine.frames.effects import Look, Pass, SceneEffects
    from wireplay_engine.frames.gpu import Area, Gpu, Texture
    from wireplay_engine.frames.programs import Programs, Scratch
    from wireplay_engine.frames.scene_quads import SceneQuads
    from wireplay_engine.frames.views import Sight
    from wireplay_engine.scene.scene import Scene

CLEAR = (0, 0, 0, 0)


class Kit(NamedTuple):
    """What all the views of one frame are drawn with."""

    gpu: Gpu
    atlas: Atlas
    programs: Programs
    scratch: Scratch
    effects: SceneEffects
    values: Texture
    pixel_art: bool

    def bind_images(self, looks: Sequence[Look], light: Texture | None = None) -> None:
        pages = [self.page(page) for look in looks for page in look.pages]
        self.gpu.bind(VALUES_UNIT, self.values, light, *pages[:4])

    def page(self, number: int) -> Texture | None:
        return self.atlas.pages[number] if number >= 0 else None


class Target(NamedTuple):
    """Where a view goes. The first row of an image is its top one, so it is `flipped`."""

    texture: Texture | None
    area: Area
    is_flipped: bool = False


class Stage:
    """Draws one view's quads."""

    def __init__(self, gpu: Gpu) -> None:
        self._data, self._cell_quads = QuadData(gpu, 4), Quads()
        self._arranged = Arrangement(new_entries(0), [])
        self._made_for: list[object] = []
        self._cells: Texture | None = None

    def prepare(self, kit: Kit, scene: Scene, sight: Sight, drawn: SceneQuads, lit: Array) -> None:
        """Uploads the quads, and draws those that go into cells."""
        own, sources = sight.camera and sight.camera._fields, [*drawn.sources, self._cell_quads]
        made_for: list[object] = [
            *(kit.effects, kit.effects.version, lit.tobytes()),
            own and (list(own.layers or ()), list(own.hidden_layers or ())),
            *(it.objects().tobytes() for it in (drawn.kept, drawn.commands)),
        ]
        is_trimmed = drawn.sprites.trims is not None and SOURCE in drawn.sprites.changed_planes
        is_stale = made_for != self._made_for or is_trimmed or self._arranged.cells is not None
        if is_stale or self._data.is_reordered(sources):
            self._made_for, spare = made_for, starts_of(drawn.sources)[-1]
            self._arranged = arrange(scene, sight, drawn, kit.effects, lit, spare)
            self._data.sequence.replace(self._arranged.entries.reshape(-1, 4))
            if cells := self._arranged.cells:
                _fill(self._cell_quads, cells.records)
        self._data.upload(sources, drawn.corners)
        if cells := self._arranged.cells:
            self._cells = kit.scratch.cleared("cells", cells.size, CLEAR)
            uniforms = sight.uniforms(kit.pixel_art) | {"canvas": (*sight.pixels, *cells.size)}
            self._draw(kit, sight, self._arranged.runs_into_cells, uniforms, None)

    @property
    def has_lit_quads(self) -> bool:
        return bool(self._arranged.entries[:, 0, 1].any())

    def draw(self, kit: Kit, sight: Sight, light: Texture | None) -> None:
        """Into what the GPU is aimed at."""
        self._draw(kit, sight, self._arranged.runs, sight.uniforms(kit.pixel_art), light)

    def close(self) -> None:
        self._data.close()

    def _draw(
        self,
        kit: Kit,
        sight: Sight,
        runs: list[Run],
        uniforms: dict[str, tuple[float, ...]],
        light: Texture | None,
    ) -> None:
        self._data.bind(kit.atlas, {run.page for run in runs}, sight.eye.zoom, sight.density)
        in_use = None
        for run in runs:
            if run[3:] != in_use:
                in_use, looks = run[3:], kit.effects.looks_in(run.chain)
                program = kit.effects.program(kit.programs, looks, run.showing, run.has_guests)
                program.use("over", **uniforms)
                kit.bind_images(looks, light)
            kit.gpu.bind(0, self._cells if run.page == CELLS_PAGE else kit.page(run.page))
            kit.gpu.draw(run.first * 6, run.length * 6)


class Passes:
    """Draws a finished view through its effects, one after another."""

    def __init__(self, gpu: Gpu) -> None:
        self._data, self._quad = QuadData(gpu, 4), Quads()

    def draw(
        self,
        kit: Kit,
        sight: Sight,
        picture: Texture,
        passes: list[Pass],
        target: Target,
        within: tuple[Viewpoint, Vec2] | None = None,
    ) -> None:
        """`within` is the view that the effects belong to, if that is only a part of this one."""
        if within is not None:  # so that the rest stays as it is
            self.draw(kit, sight, picture, [], target)
        self._upload(sight, passes, within)
        for number, each in enumerate(passes or [None]):
            uniforms, source = sight.uniforms(kit.pixel_art), picture
            if number + 1 < len(passes):
                picture = kit.scratch.cleared(f"pass {number % 2}", sight.pixels, CLEAR)
            else:
                kit.gpu.aim(target.texture, target.area)
                width, height = sight.pixels
                uniforms["canvas"] = width, height, width, -height if target.is_flipped else height
            looks = [each.look] if each else []
            self._data.bind(kit.atlas, set(), 1.0, 1.0)
            kit.effects.program(kit.programs, looks, "layers").use("over", **uniforms)
            kit.bind_images(looks)
            kit.gpu.bind(0, source)
            kit.gpu.draw(number * 6, 6)

    def close(self) -> None:
        self._data.close()

    def _upload(
        self, sight: Sight, passes: list[Pass], within: tuple[Viewpoint, Vec2] | None
    ) -> None:
        record = np.zeros((len(PLANES), 1, 4), np.float32)
        flags, size = quads.PICTURE + LAYER + WHOLE_VIEW, sight.size
        if within is None:
            record[BOX], flags = (0, 0, *size), flags + quads.SCREEN_SPACE
        else:
            eye, size = within
            record[PLACE] = *eye.center, eye.rotation, 0
            record[BOX] = *(size / (-2 * eye.zoom)), *(size / eye.zoom)
        record[COLOR], record[SOURCE], record[STYLE] = 1, (0, 0, *sight.pixels), (flags, 1, *size)
        _fill(self._quad, record)
        entries = new_entries(max(1, len(passes)))
        entries[: len(passes), 1, 0] = [each.link for each in passes]
        self._data.sequence.replace(entries.reshape(-1, 4))
        self._data.upload([self._quad], np.zeros((0, 2)))


def _fill(source: Quads, records: Array) -> None:
    source.resize(records.shape[1])
    source.planes[:, : source.count] = records
    source.changed_planes.update(PLANES)
