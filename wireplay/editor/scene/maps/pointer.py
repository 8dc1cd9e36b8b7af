"""All that the viewport does about maps."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from wireplay.editing.scenes.outline import Path
from wireplay.editing.scenes.picking import Spot, under
from wireplay.editing.stage import Stage
from wireplay.editor.scene.maps.brush import Brush, draw_cells
from wireplay.editor.scene.maps.dialogs import ask_for_map
from wireplay.editor.scene.maps.placer import Placer, draw_objects, object_at
from wireplay.editor.scene.maps.session import SELECT, MapSession
from wireplay.editor.scene.maps.tiles_form import follow_keys
from wireplay.editor.scene.overlay import MARKER_RADIUS, Overlay
from wireplay.editor.state.editor import Editor
from wireplay.project.files import suffix_of
from wireplay_engine.rendering.view import Rect
from wireplay_engine.world.values import Vec2


class MapPointer:
    """While a map is painted, this has the left button and the keys."""

    def __init__(self, editor: Editor) -> None:
        self._maps = editor.service(MapSession)
        self._brush, self._placer = Brush(self._maps), Placer(self._maps)

    @property
    def is_painting(self) -> bool:
        return bool(self._maps.staged) and self._maps.is_painting

    @property
    def is_busy(self) -> bool:
        return self._brush.is_busy or self._placer.is_busy

    def toggle(self) -> None:
        """Starts or ends painting. A scene with no map gets one."""
        maps = self._maps
        if maps.is_open:
            maps.stop_painting()
        elif maps.path:
            maps.start_painting(maps.path)
        else:
            maps.editor.later(partial(ask_for_map, maps))

    def update(self, stage: Stage) -> None:
        maps = self._maps
        maps.follow()
        staged = stage.maps.get(maps.path)
        if staged is not maps.staged or not self.is_painting:
            self._brush.cancel()
            self._placer.cancel()
        maps.staged = staged
        maps.chosen = [it for it in maps.chosen if staged and it in staged.objects]

    def paint(self, overlay: Overlay, stage: Stage, seen: Rect, with_grid: bool) -> None:
        maps = self._maps
        for path, staged in stage.maps.items():
            is_painted = self.is_painting and staged is maps.staged
            if is_painted or path in maps.scene.selection:
                draw_cells(overlay, staged, seen, is_painted and with_grid)
            if staged.component.is_valid and staged.component.active:
                is_placing = is_painted and maps.tool == "objects"
                draw_objects(overlay, staged, seen, maps.chosen if is_placing else [])

    def follow(self, overlay: Overlay, at: Vec2, zoom: float, hot: bool) -> None:
        """While it is painting."""
        maps = self._maps
        assert maps.staged is not None
        if maps.tool == "objects":
            self._placer.follow(overlay, maps.staged, at, zoom, hot)
        else:
            self._brush.follow(overlay, maps.staged, at, hot)

    def takes_click(self, stage: Stage, spots: Mapping[Path, Spot], at: Vec2, zoom: float) -> bool:
        """A click on a map's object, with none of the scene's own there, starts to move it."""
        maps, found = self._maps, under(spots, at, MARKER_RADIUS / zoom)
        for path, staged in stage.maps.items():
            address = object_at(staged, at, zoom) if path in spots else None
            if address is None:
                continue
            shown = staged.objects[address]
            size = (
                staged.to_world(Vec2(*shown.bounds[2:])) - staged.to_world(Vec2(*shown.bounds[:2]))
            ).length
            others = (spots[it].bounds for it in found if it != path)
            is_backdrop = [(Vec2(*it[2:]) - it[:2]).length > 2 * size + 64 for it in others]
            if all(is_backdrop) and (shown.is_drawn or not shown.outline):
                maps.start_painting(path)
                maps.staged, maps.placing = staged, SELECT
                maps.use("objects")
                self._placer.press(staged, at, address)
                return True
        return False

    def takes_drop(self, file: str, at: Vec2) -> bool:
        staged = self._maps.staged
        if is_taken := self.is_painting and suffix_of(file) == ".prefab":
            assert staged is not None
            self._placer.drop(staged, file, at)
        return is_taken

    def follow_keys(self) -> None:
        maps = self._maps
        if maps.tool == "objects" and maps.staged:
            self._placer.follow_keys(maps.staged)
        follow_keys(maps)
