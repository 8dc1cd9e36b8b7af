"""Which effects each object has, and the numbers of every instance, with no Python for each."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wireplay_engine.frames.atlas import SceneImages
from wireplay_engine.frames.effect_shaders import MOST_IMAGES, QuadKind, Variant
from wireplay_engine.frames.quads import ANY_PAGE, TEXTURE_WIDTH, rows_for
from wireplay_engine.rendering.drawable import Array
from wireplay_engine.rendering.effect import LONGEST_CHAIN, Effect
from wireplay_engine.rendering.view import View

if TYPE_CHECKING:
    from wireplay_engine.frames.gpu import Program
    from wireplay_engine.frames.resources import Programs
    from wireplay_engine.frames.shading import Shader, Shading
    from wireplay_engine.scene.scene import Scene

_MATERIAL_BITS = 14  # so that a chain of them fits in an int
_LARGEST_CHAIN = 50_000  # statements, once a driver has written every call out
_SIZE_OF_A_PICTURE = 100  # about how many statements sample a quad's own picture
_PAGE_BITS = 12
_WATCHED = ("handle", "active", "whole_screen", "object")
_REFUSED = "the graphics driver cannot run this effect, so try a simpler one. It says: {}"


class Material(NamedTuple):
    """What instances must share to be drawn together: a graph, and the pages of their images."""

    shading: Shading
    pages: tuple[int, ...]


class Pass(NamedTuple):
    """One effect over a whole view."""

    material: Material
    link: int


class _Graph:
    """One effect's graph. `shading` is the latest version that the driver has accepted."""

    def __init__(self) -> None:
        self.maker: Callable[[], Shading] | None = None
        self.shading: Shading | None = None
        self.first = self.stride = 0  # of its rows in `values`
        self.pages: Array = np.zeros(0, np.int64)  # of each row's images, as one number
        # For each instance: its Effect's handle, that Effect's row, and its own handle back then.
        self._found = np.zeros((3, 0), np.int64)

    def effect_rows(self, effects: dict[str, Array]) -> Array:
        """The row of each instance's Effect, or 0 if another kind of component holds it."""
        assert self.shading is not None
        at = self.shading.table.used_arrays()
        missing = len(at["handle"]) - self._found.shape[1]
        self._found = np.pad(self._found, ((0, 0), (0, max(0, missing))))[:, : len(at["handle"])]
        handles, rows, known = self._found
        now = {name: effects[name].take(rows, mode="clip") for name in ("handle", "object")}
        is_stale = (rows > 0) & ((now["handle"] != handles) | (now["object"] != at["object"]))
        for row in np.flatnonzero(is_stale | (known != at["handle"])).tolist():
            rows[row] = self.shading.effect_row_at(row) if at["handle"][row] > 0 else 0
            handles[row], known[row] = effects["handle"][rows[row]], at["handle"][row]
        found: Array = rows
        return found


class SceneEffects:
    """A scene service. `chains` and `links` are by object row; their last serves all later rows.

    A chain packs an object's materials into one number, which `materials_in` reads; 0 is no effect.
    A link is where an effect's numbers start in `values`. `version` grows when either changes.
    """

    def __init__(self, scene: Scene) -> None:
        self._scene, self._view = scene, scene.services[View]
        self._graphs: dict[object, _Graph] = {}
        self._seen: list[object] = []
        self._materials: list[Material] = []
        self._reported: set[object] = set()
        self.version = 0
        self.values = np.zeros((0, 4), np.float32)  # in whole rows of a data texture
        self._forget_members()

    def update(self, programs: Programs, images: SceneImages) -> None:
        self._graphs = {key: self._graphs.get(key) or _Graph() for key in self._view.shadings}
        table = self._scene.tables.by_name.get(Effect._table_name)
        if table is None or len(table) == 1:
            if self._seen:
                self._forget_members()
            return
        for key, graph in self._graphs.items():
            if (maker := self._view.shadings[key]) is not graph.maker:
                self._take(graph, maker, programs)
        graphs = {it: it.shading for it in self._graphs.values() if it.shading}
        self._write_values(graphs, images)
        at = table.used_arrays()
        cameras = [camera.game_object._row for camera in self._view._cameras]
        seen: list[object] = [cameras, *(at[name].tobytes() for name in _WATCHED)]
        for graph, shading in graphs.items():
            handles = shading.table.handles.array[: len(shading.table)]
            seen += shading, graph.first, handles.tobytes(), graph.pages.tobytes()
        if seen != self._seen:
            self._forget_members()
            self._seen = seen
            if graphs:
                self._find_members(graphs, at, cameras)

    def materials_in(self, chain: int) -> list[Material]:
        numbers = [chain >> (rank * _MATERIAL_BITS) for rank in range(LONGEST_CHAIN)]
        return [self._materials[it % (1 << _MATERIAL_BITS) - 1] for it in numbers if it]

    def program(
        self,
        programs: Programs,
        materials: list[Material],
        kind: QuadKind,
        has_plain_quads: bool = False,
    ) -> Program:
        """A program for as many of the materials as one shader can hold. It reports the rest."""
        chain: list[Shader] = []
        size = _SIZE_OF_A_PICTURE
        for material in materials:
            shader = material.shading.shader
            size = shader.size + (shader.samples + 1) * size
            if chain and size > _LARGEST_CHAIN:
                self._report(
                    material.shading, "this effect samples too often to follow the one before it"
                )
                break
            if sum(it.images for it in chain) + shader.images > MOST_IMAGES:
                self._report(
                    material.shading, f"one object's effects may have {MOST_IMAGES} images"
                )
                break
            chain.append(shader)
        while isinstance(found := programs.of(Variant(kind, tuple(chain), has_plain_quads)), str):
            if not chain:
                raise RuntimeError(f"the graphics driver refused the shaders. It says: {found}")
            chain.pop()
            self._report(materials[len(chain)].shading, _REFUSED.format(found))
        return found

    def _report(self, shading: Shading, message: str, row: int = 0) -> None:
        if (shading, message) not in self._reported:
            self._reported.add((shading, message))
            rows = [row] if row else range(1, len(shading.table))
            user = next(filter(None, map(shading.component_at, rows)), None)
            self._scene.report(shading.error(message), user, "drawing an effect")

    def _take(self, graph: _Graph, maker: Callable[[], Shading], programs: Programs) -> None:
        graph.maker = maker
        self._reported.clear()
        try:
            shading = maker()
        except Exception as error:
            self._scene.report(error, None, "drawing an effect")
            return
        # A first version is compiled when it is drawn, since there is no other to keep.
        found = graph.shading and programs.of(Variant("pictures", (shading.shader,)))
        if isinstance(found, str):
            self._report(shading, _REFUSED.format(found))
        else:
            graph.shading = shading

    def _write_values(self, graphs: dict[_Graph, Shading], images: SceneImages) -> None:
        end = 0
        for graph, shading in graphs.items():
            graph.first, graph.stride = end, -(-shading.shader.numbers // 4) + shading.shader.images
            end += graph.stride * len(shading.table)
        if len(self.values) != (length := rows_for(end) * TEXTURE_WIDTH):
            self.values = np.zeros((length, 4), np.float32)
        for graph, shading in graphs.items():
            count = len(shading.table)
            span = self.values[graph.first : graph.first + graph.stride * count]
            rows = span.reshape(count, graph.stride * 4)
            for lane, numbers in enumerate(shading.numbers()):
                rows[:, lane] = numbers
            graph.pages = np.zeros(count if shading.shader.images else 0, np.int64)
            for slot, (paths, picks) in enumerate(shading.images()):
                nowhere = (0, 0, 0, 0, ANY_PAGE, False)
                regions = np.array([images.region(it, None) if it else nowhere for it in paths])
                lane = (graph.stride - shading.shader.images + slot) * 4
                rows[:, lane : lane + 4] = regions[picks, :4]
                graph.pages += (regions[picks, 4] - ANY_PAGE) << (slot * _PAGE_BITS)

    def _forget_members(self) -> None:
        self.version += 1
        self._seen, self._materials, self._view.has_moving_effects = [], [], False
        self.chains = np.zeros(1, np.int64)
        self.links = np.full((1, LONGEST_CHAIN), -1.0, np.float32)
        self.of_cameras: dict[int, list[Pass]] = {}  # by object row
        self.of_the_screen: list[Pass] = []

    def _find_members(
        self, graphs: dict[_Graph, Shading], at: dict[str, Array], cameras: list[int]
    ) -> None:
        members = []
        for graph, shading in graphs.items():
            effects = graph.effect_rows(at)
            rows = np.flatnonzero(at["active"][effects])
            self._view.has_moving_effects |= shading.reads_the_time and bool(len(rows))
            materials = np.full(len(rows), len(self._materials) + 1)
            codes = np.zeros(1, np.int64)
            if len(graph.pages):
                codes, picks = np.unique(graph.pages[rows], return_inverse=True)
                materials += picks
            for code in codes.tolist():
                parts = (code >> (slot * _PAGE_BITS) for slot in range(shading.shader.images))
                pages = tuple([it % (1 << _PAGE_BITS) + ANY_PAGE for it in parts])
                self._materials.append(Material(shading, pages))
            members.append([effects[rows], materials, graph.first + rows * graph.stride, rows])
        everyone = np.concatenate(members, axis=1)
        effects, materials, links, rows = everyone[:, at["order"][everyone[0]].argsort()]
        objects, is_whole = at["object"][effects], at["whole_screen"][effects]
        is_a_pass = is_whole | np.isin(objects, cameras)
        for it in np.flatnonzero(is_a_pass).tolist():
            own = self.of_cameras.setdefault(int(objects[it]), [])
            passes = self.of_the_screen if is_whole[it] else own
            passes.append(Pass(self._materials[materials[it] - 1], int(links[it])))
        rest = np.flatnonzero(~is_a_pass)
        rest = rest[objects[rest].argsort(kind="stable")]
        ranks = np.arange(len(rest)) - objects[rest].searchsorted(objects[rest])
        self.chains = np.zeros(objects.max(initial=0) + 2, np.int64)
        self.links = np.full((len(self.chains), LONGEST_CHAIN), -1.0, np.float32)
        for rank in range(LONGEST_CHAIN):
            these = rest[ranks == rank]
            self.chains[objects[these]] += materials[these] << (rank * _MATERIAL_BITS)
            self.links[objects[these], rank] = links[these]
        for it in rest[ranks == LONGEST_CHAIN][:1].tolist():
            message = f"an object may have {LONGEST_CHAIN} effects at once, and this is one more"
            self._report(self._materials[materials[it] - 1].shading, message, int(rows[it]))
