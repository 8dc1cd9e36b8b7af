"""A map's objects in the viewport: showing, choosing, placing and moving them."""

from __future__ import annotations

import math

from imgui_bundle import imgui

from wireplay.editing.maps import objects
from wireplay.editing.maps.objects import Address
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.picking import overlaps
from wireplay.editing.scenes.spelling import free_name
from wireplay.editing.staged_maps import ShownObject, StagedMap
from wireplay.editor.art.thumbnails import Thumbnails
from wireplay.editor.scene import looks
from wireplay.editor.scene.maps.session import AREA, POINT, SELECT, MapSession
from wireplay.editor.scene.overlay import MARKER_RADIUS, SELECTION, Overlay
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay_engine.rendering.view import Rect
from wireplay_engine.world.values import Vec2

_COLOR = "#c9a2ff"
_ONE = Vec2(1.0, 1.0)


def object_at(staged: StagedMap, at: Vec2, zoom: float) -> Address | None:
    """The smallest one at a point of the world."""
    point = staged.to_map(at)
    reach = (staged.to_map(at + Vec2(MARKER_RADIUS / zoom, 0)) - point).length

    def size(shown: ShownObject) -> float:
        return (shown.bounds.right - shown.bounds.left) * (shown.bounds.bottom - shown.bounds.top)

    def is_hit(shown: ShownObject) -> bool:
        margin = reach / 4 if shown.outline else reach
        return overlaps(
            shown.bounds, Rect(*(point - (margin, margin)), *(point + Vec2(margin, margin)))
        )

    hit = [address for address, shown in reversed(staged.objects.items()) if is_hit(shown)]
    return min(hit, key=lambda it: size(staged.objects[it]), default=None)


def draw_objects(overlay: Overlay, staged: StagedMap, seen: Rect, skipped: list[Address]) -> None:
    """Those that the scene itself does not draw."""
    area = Rect.around([staged.to_map(Vec2(*seen[:2])), staged.to_map(Vec2(*seen[2:]))])
    for address, shown in staged.objects.items():
        if not shown.is_drawn and overlaps(shown.bounds, area) and address not in skipped:
            _draw(overlay, staged, shown, Vec2(), False)


def _draw(
    overlay: Overlay, staged: StagedMap, shown: ShownObject, shift: Vec2, is_chosen: bool
) -> None:
    found, center = shown.source, staged.to_world(shown.center + shift)
    points = [staged.to_world(point + shift) for point in shown.outline]
    if points:
        overlay.outline(points, "#00000070", 3.5, not found.is_open)
        overlay.outline(points, SELECTION if is_chosen else _COLOR, 1.5, not found.is_open)
    elif found.prefab:
        overlay.marker(center, icons.ICON_FA_CUBE, looks.PREFAB, is_chosen)
    else:
        overlay.marker(center, icons.ICON_FA_LOCATION_DOT, _COLOR, is_chosen)
    if found.name:
        corner, shift = (min(points, key=sum), Vec2(4, -19)) if points else (center, Vec2(18, -8))
        overlay.label(corner, found.name, _COLOR, shift)


class Placer:
    """A drag moves only what the viewport shows, and writes the text when it ends."""

    def __init__(self, maps: MapSession) -> None:
        self._maps = maps
        self._thumbnails = maps.editor.service(Thumbnails)
        self._drag = ""  # "move", or what is being placed
        self._start = self._shift = Vec2()  # in the map
        self._places: list[Vec2] = []

    @property
    def is_busy(self) -> bool:
        return bool(self._drag)

    def cancel(self) -> None:
        if self._maps.staged and any(self._shift):
            self._maps.staged.show_moved(self._maps.chosen, Vec2())
        self._drag, self._shift, self._places = "", Vec2(), []

    def follow(self, overlay: Overlay, staged: StagedMap, at: Vec2, zoom: float, hot: bool) -> None:
        maps, point = self._maps, staged.to_map(at)
        under = object_at(staged, at, zoom) if hot and not self._drag else None
        if maps.placing != SELECT and under and not staged.objects[under].is_drawn:
            under = None if staged.objects[under].outline else under  # an area may hold others
        if self._drag and imgui.is_key_pressed(imgui.Key.escape):
            self.cancel()
        elif self._drag and not imgui.is_mouse_down(0):
            self._release(staged)
        elif self._drag and math.isfinite(point.length):
            self._continue(overlay, staged, point)
        elif hot and imgui.is_mouse_clicked(0):
            self.press(staged, at, under)
        elif under:
            overlay.outline(map(staged.to_world, staged.objects[under].outline), "#ffffff90")
        elif hot and maps.placing != SELECT:
            self._ghost(overlay, staged, self._snapped(staged, point))
        for shown in filter(None, map(staged.objects.get, maps.chosen)):
            _draw(overlay, staged, shown, self._shift, True)

    def press(self, staged: StagedMap, at: Vec2, under: Address | None) -> None:
        maps, adds = self._maps, imgui.get_io().key_shift
        self._start, self._drag = staged.to_map(at), "move" if under else maps.placing
        if under is None:
            self._places = [self._snapped(staged, self._start)]
            maps.chosen = maps.chosen if adds else []
            return
        maps.layer = under.layer
        if adds and under in maps.chosen:
            maps.chosen, self._drag = [it for it in maps.chosen if it != under], ""
        elif under not in maps.chosen:
            maps.chosen = [*(maps.chosen if adds else ()), under]

    def place(
        self, staged: StagedMap, what: str, points: list[Vec2], size: Vec2 | None = None
    ) -> None:
        """A prefab, a point or an area, at points of the map."""
        maps, is_prefab = self._maps, what not in (POINT, AREA)
        maps.use("objects")
        has_layer = maps.layer >= 0 and maps.layers[maps.layer].element.kind == "objectgroup"
        name = (
            "" if is_prefab else free_name(what, [it.source.name for it in staged.objects.values()])
        )

        def command(change: Change, key: str) -> list[Address]:
            index = maps.layer if has_layer else None
            return objects.place(change, key, index, points, what if is_prefab else "", size, name)

        if made := maps.run(f"Place {what.rpartition('/')[2]}", command):
            maps.choose_layer(made[0].layer)
            maps.chosen = made

    def drop(self, staged: StagedMap, prefab: str, at: Vec2) -> None:
        self._maps.placing = prefab
        self.place(staged, prefab, [self._snapped(staged, staged.to_map(at))])

    def follow_keys(self, staged: StagedMap) -> None:
        maps, cell = self._maps, staged.map.lattice.size
        if not maps.chosen or self._drag or imgui.get_io().want_text_input:
            return
        if imgui.shortcut(imgui.Key.delete) or imgui.shortcut(imgui.Key.backspace):
            maps.run("Delete", objects.delete, maps.chosen)
            maps.chosen = []
        elif imgui.shortcut(imgui.Key.mod_ctrl | imgui.Key.d):
            made = maps.run("Duplicate", objects.duplicate, maps.chosen, Vec2(cell.x, 0.0))
            maps.chosen = made or maps.chosen
        for arrow, direction in widgets.ARROW_KEYS.items():
            if imgui.is_key_pressed(arrow):
                self._nudge(direction * (cell if imgui.get_io().key_shift else 1))

    def _nudge(self, shift: Vec2) -> None:
        maps = self._maps
        gesture = "nudge", maps.key, *maps.chosen
        maps.scene.attempt(
            "Move", lambda it: objects.move(it, maps.key, maps.chosen, shift), gesture
        )

    def _snapped(self, staged: StagedMap, point: Vec2) -> Vec2:
        """An area's corners go on those of cells, and all else in their middles."""
        lattice = staged.map.lattice
        if imgui.get_io().key_ctrl:
            return Vec2(*(float(round(it)) for it in point))
        if self._maps.placing == AREA:
            return _in_steps(point, lattice.size)
        return lattice.center(*lattice.cell_at(*point, _ONE), _ONE)

    def _continue(self, overlay: Overlay, staged: StagedMap, point: Vec2) -> None:
        if self._drag == "move":
            if any(self._shift) or imgui.is_mouse_dragging(0, 3):
                step = _ONE if imgui.get_io().key_ctrl else staged.map.lattice.size / 2
                self._shift = _in_steps(point - self._start, step)
                staged.show_moved(self._maps.chosen, self._shift)
        elif self._drag in (SELECT, AREA):
            is_area = self._drag == AREA
            self._places = (
                [self._places[0], self._snapped(staged, point)] if is_area else [self._start, point]
            )
            overlay.box(*map(staged.to_world, self._places))
        else:  # a prefab goes in each cell that the drag passes
            place = self._snapped(staged, point)
            if self._drag == POINT or imgui.get_io().key_ctrl:
                self._places = [place]
            elif place not in self._places:
                self._places += self._between(staged, self._places[-1], place)
            for each in self._places:
                self._ghost(overlay, staged, each)

    def _between(self, staged: StagedMap, start: Vec2, end: Vec2) -> list[Vec2]:
        size, way = staged.map.lattice.size, end - start
        count = max(1, round(max(abs(way.x) / size.x, abs(way.y) / size.y)))
        places = (self._snapped(staged, start + way * (it / count)) for it in range(1, count + 1))
        return [place for place in dict.fromkeys(places) if place not in self._places]

    def _release(self, staged: StagedMap) -> None:
        maps, drag, shift, places = self._maps, self._drag, self._shift, self._places
        self.cancel()
        box = Rect.around(places or [Vec2()])
        size = Vec2(box.right - box.left, box.bottom - box.top)
        if drag == "move":
            if any(shift):
                maps.run("Move", objects.move, maps.chosen, shift)
        elif drag == SELECT:
            inside = (at for at, it in staged.objects.items() if box.contains(it.center))
            maps.chosen = list(dict.fromkeys([*maps.chosen, *inside]))
        elif drag == AREA:
            size = Vec2(
                *(it or side for it, side in zip(size, staged.map.lattice.size, strict=True))
            )
            self.place(staged, drag, [Vec2(*box[:2]) + size / 2], size)
        else:
            self.place(staged, drag, places)

    def _ghost(self, overlay: Overlay, staged: StagedMap, point: Vec2) -> None:
        what, center = self._maps.placing, staged.to_world(point)
        zoom = (
            overlay.to_screen(staged.to_world(point + Vec2(1, 0))) - overlay.to_screen(center)
        ).x
        if what in (POINT, AREA) or not self._thumbnails.draw_at(
            what, overlay.to_screen(center), zoom
        ):
            icon = {POINT: icons.ICON_FA_LOCATION_DOT, AREA: icons.ICON_FA_PLUS}.get(what)
            overlay.marker(center, icon or icons.ICON_FA_CUBE, theme.FAINT, False)


def _in_steps(point: Vec2, step: Vec2) -> Vec2:
    return Vec2(round(point.x / step.x) * step.x, round(point.y / step.y) * step.y)
