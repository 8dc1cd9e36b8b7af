"""The left button in the viewport: picking, the selection box and dragging handles."""

from __future__ import annotations

from collections.abc import Mapping

from imgui_bundle import imgui

from wireplay.editing.scenes import picking
from wireplay.editing.scenes.handles import Axis, Drag, Tool, handle_at
from wireplay.editing.scenes.outline import Path, Placement, outermost
from wireplay.editing.scenes.picking import Spot
from wireplay.editing.scenes.spelling import spell
from wireplay.editing.stage import Stage
from wireplay.editor.scene.overlay import MARKER_RADIUS, Overlay
from wireplay.editor.scene.session import SceneSession
from wireplay.editor.ui import theme
from wireplay_engine.rendering.view import Rect, View
from wireplay_engine.world.values import Vec2

Spots = Mapping[Path, Spot]


class Pointer:
    """A drag moves only the live objects, and writes the text when it ends."""

    def __init__(self, session: SceneSession) -> None:
        self.tool: Tool = "move"
        self.snaps = False
        self.grid = 16
        self.is_on_handle = False  # in the last frame
        self._session = session
        self._drag: Drag | None = None
        self._box_start: Vec2 | None = None
        self._was_selected = False  # whether the press was on an object already selected
        self._before: dict[Path, tuple[Placement, Placement]] = {}  # own, and the parent's
        self._now: dict[Path, Placement] = {}
        self._to_show: dict[Path, Placement] = {}

    @property
    def is_busy(self) -> bool:
        return bool(self._drag or self._box_start)

    @property
    def step(self) -> int:
        """What a drag snaps to now, or 0."""
        return self.grid if self.snaps != imgui.get_io().key_ctrl else 0

    def snapped(self, point: Vec2) -> Vec2:
        return Vec2(*(round(it / self.grid) * self.grid for it in point)) if self.snaps else point

    def preview(self, stage: Stage) -> set[Path]:
        """Call it outside ImGui's frame. Gives what it moved."""
        shown, self._to_show = self._to_show, {}
        for path, placement in shown.items():
            if (live := stage.objects.get(path)) and live.is_valid:
                live.position, live.rotation, live.scale = placement
        return set(shown)

    def cancel(self) -> None:
        self._to_show = {path: self._before[path][0] for path in self._now}
        self._drag, self._box_start, self._now = None, None, {}

    def nudge(self, shift: Vec2) -> None:
        outline, paths = self._session.outline, outermost(self._session.selection)
        if outline:
            places = {path: outline[path].placement for path in paths}
            moved = {path: it._replace(position=it.position + shift) for path, it in places.items()}
            self._session.place("Move", moved, gesture=("nudge", *paths))

    def pick(self, spots: Spots, at: Vec2, zoom: float) -> Path:
        """For a menu, what is selected comes first."""
        found = self._candidates(spots, at, zoom)
        return next(
            (it for it in found if it in self._session.selection), found[0] if found else ()
        )

    def follow(self, overlay: Overlay, stage: Stage, spots: Spots, zoom: float, hot: bool) -> None:
        session, io = self._session, imgui.get_io()
        mouse = Vec2(io.mouse_pos.x, io.mouse_pos.y)
        at, axis = overlay.to_world(mouse), self._drag.axis if self._drag else None
        path = session.selection[-1] if session.selection else ()
        if self.tool != "shape" and (spot := spots.get(path)):
            rotation = stage.objects[path].world_rotation
            if hot and not self.is_busy:
                axis = handle_at(self.tool, mouse - overlay.to_screen(spot.pivot), rotation)
            overlay.handles(self.tool, spot.pivot, rotation, axis)
        self.is_on_handle = axis is not None
        if self.is_busy and imgui.is_key_pressed(imgui.Key.escape):
            self.cancel()
        elif self.is_busy and not imgui.is_mouse_down(0):
            self._release(spots, at, zoom)
        elif self._box_start:
            overlay.box(self._box_start, at)
        elif self._drag and (self._now or imgui.is_mouse_dragging(0, 3)):
            self._continue(overlay, self._drag, at)
        elif hot and imgui.is_mouse_clicked(0):
            self._press(stage, spots, at, zoom, axis)
        elif hot and not axis and not self.is_busy:
            hovered = spots.get(next(iter(self._candidates(spots, at, zoom)), ()))
            for frame in hovered.frames if hovered else ():
                overlay.outline(frame.corners, "#ffffff50")

    def _candidates(self, spots: Spots, at: Vec2, zoom: float) -> list[Path]:
        """A prefab's instance comes before its parts."""
        found = picking.under(spots, at, MARKER_RADIUS / zoom)
        return list(dict.fromkeys(it for path in found for it in (self._whole(path), path) if it))

    def _whole(self, path: Path) -> Path:
        items = self._session.outline.items if self._session.outline else {}
        while path and (path not in items or items[path].is_inherited):
            path = path[:-1]
        return path

    def _press(self, stage: Stage, spots: Spots, at: Vec2, zoom: float, axis: Axis | None) -> None:
        session, outline = self._session, self._session.outline
        assert outline is not None and stage.scene is not None
        tool, self._was_selected = self.tool, axis == "both" and self.tool == "move"
        if axis is None:
            path = next(iter(self._candidates(spots, at, zoom)), ())
            if imgui.get_io().key_shift and path:
                session.toggle(path)
                return
            if not path or imgui.get_io().key_alt:
                self._box_start = at
                return
            if any(it in session.selection for it in self._covering(spots, at, zoom, path)):
                self._was_selected = True
            else:
                session.select([path])
            tool = "move"
        if (leader := session.selection[-1]) not in spots:
            return
        game = stage.scene.services[View].viewpoint
        on_screen = Placement(rotation=game.rotation, scale=Vec2(1, 1) / game.zoom)
        self._before = {}
        for path in outermost(session.selection):
            is_widget = path in spots and spots[path].is_widget
            parent = on_screen if is_widget else outline.world(path[:-1])
            self._before[path] = outline[path].placement, parent
        rotation = stage.objects[leader].world_rotation
        self._drag = Drag(tool, axis or "both", spots[leader].pivot, rotation, at, 1 / zoom)

    def _covering(self, spots: Spots, at: Vec2, zoom: float, top: Path) -> list[Path]:
        """What a press may go on dragging: not a backdrop behind the thing that was aimed at."""

        def size(path: Path) -> float:
            left, up, right, down = Rect.around(picking.extent(spots[path]))
            return (right - left) * (down - up)

        found = [it for it in self._candidates(spots, at, zoom) if it in spots]
        return [it for it in found if it == top or top not in spots or size(it) <= 1.5 * size(top)]

    def _continue(self, overlay: Overlay, drag: Drag, at: Vec2) -> None:
        self._now = {path: drag.applied(*it, at, self.step) for path, it in self._before.items()}
        self._to_show = dict(self._now)
        last = list(self._now.values())[-1]
        value = {"move": last.position, "rotate": last.rotation, "scale": last.scale}[drag.tool]
        words = spell(value).removeprefix("vec2").strip("()") + "°" * (drag.tool == "rotate")
        overlay.label(at, words, theme.TEXT, Vec2(16, 16))

    def _release(self, spots: Spots, at: Vec2, zoom: float) -> None:
        session, drag, start, moved = self._session, self._drag, self._box_start, self._now
        self.cancel()
        if drag and moved:
            revision = session.editor.revision
            session.place(drag.tool.title(), moved)
            if session.editor.revision != revision:
                self._to_show = moved
        elif start:
            boxed = map(self._whole, picking.within(spots, Rect.around([start, at])))
            session.select([*(session.selection if imgui.get_io().key_shift else ()), *boxed])
        elif self._was_selected and (found := self._candidates(spots, at, zoom)):
            # Another click in the same place reaches what lies behind.
            is_alone = len(session.selection) == 1 and session.selection[0] in found
            index = found.index(session.selection[0]) + 1 if is_alone else 0
            session.select([found[index % len(found)]])
