"""Draws the quads of one view, with their effects and their light."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wireplay_engine.frames.arranging import CELLS_PAGE, Arrangement, Run, arrange, new_entries
from wireplay_engine.frames.quad_data import QuadData, starts_of
from wireplay_engine.frames.quads import SOURCE, Quads
from wireplay_engine.rendering.drawable import Array

if TYPE_CHECKING:
    from wireplay_engine.frames.gpu import Gpu, Texture
    from wireplay_engine.frames.resources import Resources
    from wireplay_engine.frames.scene_quads import SceneQuads
    from wireplay_engine.frames.views import RenderView
    from wireplay_engine.scene.scene import Scene


class ViewRenderer:
    def __init__(self, gpu: Gpu) -> None:
        self._data, self._cell_quads = QuadData(gpu, 4), Quads()
        self._arranged = Arrangement(new_entries(0), [])
        self._made_for: list[object] = []
        self._cells: Texture | None = None

    def prepare(
        self, resources: Resources, scene: Scene, view: RenderView, drawn: SceneQuads, lit: Array
    ) -> None:
        """Uploads the quads, and draws those that go into cells."""
        own, sources = view.camera and view.camera._fields, [*drawn.sources, self._cell_quads]
        made_for: list[object] = [
            *(resources.effects, resources.effects.version, lit.tobytes()),
            own and (list(own.layers or ()), list(own.hidden_layers or ())),
            *(it.objects().tobytes() for it in (drawn.kept, drawn.commands)),
        ]
        is_trimmed = drawn.sprites.trims is not None and SOURCE in drawn.sprites.changed_planes
        is_stale = made_for != self._made_for or is_trimmed or self._arranged.cells is not None
        if is_stale or self._data.is_reordered(sources):
            self._made_for, spare = made_for, starts_of(drawn.sources)[-1]
            self._arranged = arrange(scene, view, drawn, resources.effects, lit, spare)
            self._data.sequence.replace(self._arranged.entries.reshape(-1, 4))
            if cells := self._arranged.cells:
                self._cell_quads.replace(cells.records)
        self._data.upload(sources, drawn.corners)
        if cells := self._arranged.cells:
            self._cells = resources.scratch.cleared("cells", cells.size)
            uniforms = view.uniforms(resources.pixel_art) | {"canvas": (*view.pixels, *cells.size)}
            self._draw(resources, view, self._arranged.runs_into_cells, uniforms, None)

    @property
    def has_lit_quads(self) -> bool:
        return bool(self._arranged.entries[:, 0, 1].any())

    def draw(self, resources: Resources, view: RenderView, light: Texture | None) -> None:
        """Into what the GPU is aimed at."""
        self._draw(resources, view, self._arranged.runs, view.uniforms(resources.pixel_art), light)

    def close(self) -> None:
        self._data.close()

    def _draw(
        self,
        resources: Resources,
        view: RenderView,
        runs: list[Run],
        uniforms: dict[str, tuple[float, ...]],
        light: Texture | None,
    ) -> None:
        self._data.bind(resources.atlas, {run.page for run in runs}, view.eye.zoom, view.density)
        in_use = None
        for run in runs:
            if (wanted := (run.chain, run.kind, run.has_plain_quads)) != in_use:
                in_use, materials = wanted, resources.effects.materials_in(run.chain)
                program = resources.effects.program(
                    resources.programs, materials, run.kind, run.has_plain_quads
                )
                program.use("over", **uniforms)
                resources.bind_images(materials, light)
            resources.gpu.bind(
                0, self._cells if run.page == CELLS_PAGE else resources.page(run.page)
            )
            resources.gpu.draw(run.first * 6, run.length * 6)
