"""The edited scene as it looks, with the tools that arrange it."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial

from imgui_bundle import ImVec2, imgui

from wireplay.editing.scenes import picking
from wireplay.editing.scenes.outline import Path
from wireplay.editing.stage import Stage
from wireplay.editor.art.importer import Importer
from wireplay.editor.scene import looks
from wireplay.editor.scene.maps.pointer import MapPointer
from wireplay.editor.scene.overlay import MARKER_RADIUS, SELECTION, Overlay
from wireplay.editor.scene.panels import menus
from wireplay.editor.scene.panels.grip_pointer import GripPointer
from wireplay.editor.scene.panels.pointer import Pointer
from wireplay.editor.scene.panels.toolbar import Toolbar
from wireplay.editor.scene.session import DROPPABLE, SceneSession
from wireplay.editor.state.editor import Editor
from wireplay.editor.state.panel import Panel
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay_engine.platform.renderer import RenderTarget
from wireplay_engine.rendering.view import Rect, View, Viewpoint
from wireplay_engine.world.values import Vec2
from wireplay_graphs.problems import Problem

_SMALLEST_FRAMED = 80  # pixels of the world
_ZOOMS = (0.02, 64.0)


class Viewport(Panel):
    title = "Scene"
    padded = False

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.stage: Stage | None = None
        self.eye = Viewpoint(Vec2(0.0, 0.0))
        self._session = editor.service(SceneSession)
        self._pointer = Pointer(self._session)
        self._grips, self._maps = GripPointer(self._session), MapPointer(editor)
        self._eyes: dict[str, Viewpoint] = {}  # of the files that were open before
        self._spots: dict[Path, picking.Spot] = {}
        self._revision = -1
        self._target: RenderTarget | None = None
        self._corner = self._size = Vec2(0.0, 0.0)
        self._follows_size = True  # until the user moves the view
        self._toolbar = Toolbar(editor, self._pointer, self._maps)
        self._surveyed: object = None
        self._previewed: object = None
        self._last_tick = time.perf_counter()
        self._menu: tuple[Path, Vec2] = ((), Vec2(0.0, 0.0))

    @property
    def name(self) -> str:
        return "Scene"

    def update(self) -> None:
        self._session.follow()
        key, now = self._session.key, time.perf_counter()
        self.title = key.rpartition("/")[2] or "Scene"
        if key != (self.stage.key if self.stage else ""):
            self._open(key)
        if (stage := self.stage) is None or not self.is_visible:
            return
        is_stale = self._revision != self.editor.revision
        if is_stale:
            self._revision = self.editor.revision
            stage.refresh()
        self._maps.update(stage)
        with_interface = self._toolbar.shows_interface and not self._maps.is_painting
        moved = self._pointer.preview(stage) | self._grips.preview(stage)
        if (adjustment := self._session.adjustment) and adjustment is not self._previewed:
            for holder in adjustment.holders:
                stage.preview(*holder, adjustment.name, adjustment.value)
                moved.add(holder.path)
        self._previewed = adjustment
        if (scene := stage.scene) is None:
            return
        scene.tick(min(now - self._last_tick, 0.1))
        self._last_tick = now
        # What moves the camera moves the interface too.
        camera = scene.services[View].viewpoint
        if is_stale or stage.is_animated or self._surveyed != (camera, with_interface):
            self._spots = picking.survey(scene, stage.objects, with_interface)
            self._surveyed = (camera, with_interface)
            self.editor.wake()
        elif moved:
            objects = {path: it for path, it in stage.objects.items() if _is_in(path, moved)}
            self._spots |= picking.survey(scene, objects, with_interface)
        if self._follows_size and min(self._size) > 0:
            self._frame(self._everything())
        if (renderer := self.editor.renderer) and min(self._size) > 0:
            density = widgets.pixel_density()
            width, height = (round(side * density) for side in self._size)
            self._target = self._target or RenderTarget(width, height)
            self._target.resize(width, height)
            eye = self.eye._replace(zoom=self.eye.zoom * density)
            plainly = not self._toolbar.shows_effects
            renderer.draw(scene, self._target, eye, with_interface=with_interface, plainly=plainly)
            if not plainly and scene.services[View].has_moving_effects:
                self.editor.wake()

    def draw(self) -> None:
        session, stage = self._session, self.stage
        session.follow()
        if stage is None:
            widgets.placeholder(icons.ICON_FA_CLAPPERBOARD, "Open a scene or a prefab")
            return
        top = imgui.get_cursor_screen_pos()
        self._toolbar.draw(self.eye.zoom, self.frame_selection)
        imgui.set_cursor_screen_pos(top + ImVec2(0, Toolbar.height))
        corner, room = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()
        size = Vec2(max(room.x, 1), max(room.y, 1))
        if size != self._size or stage.scene is None:
            self.editor.wake()
        self._corner, self._size = Vec2(corner.x, corner.y), size
        widgets.picture(self._target if stage.scene else None, size)
        imgui.set_cursor_screen_pos(corner)
        flags = imgui.ButtonFlags_
        buttons = flags.mouse_button_left | flags.mouse_button_right | flags.mouse_button_middle
        imgui.set_next_item_allow_overlap()
        imgui.invisible_button("##world", ImVec2(*size), buttons)
        overlay = Overlay(self.eye, self._corner, size)
        imgui.push_clip_rect(corner, corner + ImVec2(*size), True)
        session.view_center = self.eye.center
        if stage.scene and session.outline:
            self._paint(overlay, stage, stage.scene.services[View])
            self._interact(overlay, stage)
        imgui.pop_clip_rect()
        self._way_back()
        self._banner(stage)

    def to_screen(self, point: tuple[float, float]) -> Vec2:
        return self._corner + self.eye.to_screen(point, self._size)

    def frame_selection(self) -> None:
        chosen = set(self._session.selection)
        spots = [it for at, it in self._spots.items() if _is_in(at, chosen)]
        points = [point for spot in spots for point in picking.corners_of(spot.bounds)]
        maps = self.stage.maps if self.stage else {}
        points += [point for path in chosen & maps.keys() for point in maps[path].corners]
        self._follows_size = not points
        self._frame(points or self._everything())

    def edit_commands(self) -> dict[str, Callable[[], object]]:
        """None while a map is painted, when Delete must not take the map's object."""
        return {} if self._maps.is_painting else menus.edit_commands(self._session)

    def reveal(self, problem: Problem) -> None:
        self._session.follow()
        self._session.select([self._session.path_at(problem)])

    def close(self) -> None:
        self._open("")
        if self._target:
            self._target.close()
            self._target = None

    def _open(self, key: str) -> None:
        old, self._revision, self._spots = self.stage, -1, {}
        self.stage = Stage(self.editor.project, key) if key else None
        if old and not self._follows_size:
            self._eyes[old.key] = self.eye
        self._follows_size = key not in self._eyes
        self.eye = self._eyes.pop(key, self.eye)
        self._pointer.cancel()
        self._grips.cancel()
        if old:
            old.close()

    def _screen(self) -> list[Vec2]:
        """The corners of what the game shows. A prefab has none, unless it is an interface."""
        outline, scene = self._session.outline, self.stage and self.stage.scene
        has_widgets = any(spot.is_widget for spot in self._spots.values())
        if not scene or (outline and outline.is_prefab and not has_widgets):
            return []
        view = scene.services[View]
        return [
            view.viewpoint.to_world(it, view.size)
            for it in picking.corners_of(Rect(0, 0, *view.size))
        ]

    def _everything(self) -> list[Vec2]:
        points = (point for spot in self._spots.values() for point in picking.extent(spot))
        return self._screen() or list(points) or [Vec2(0.0, 0.0)]

    def _frame(self, points: list[Vec2]) -> None:
        left, top, right, bottom = Rect.around(points)
        room = Vec2(max(right - left, _SMALLEST_FRAMED), max(bottom - top, _SMALLEST_FRAMED))
        zoom = 0.88 * min(self._size.x / room.x, self._size.y / room.y)
        self.eye = Viewpoint(Vec2(left + right, top + bottom) / 2, _within_zooms(zoom))

    def _paint(self, overlay: Overlay, stage: Stage, view: View) -> None:
        outline, selection = self._session.outline, set(self._session.selection)
        assert outline is not None
        if self._toolbar.shows_grid and not self._maps.is_painting:
            overlay.grid(self._pointer.grid, sum(view.background[:3]) > 1.8)
        if screen := self._screen():
            overlay.outline(screen, "#c8d0e0a0")
            overlay.label(
                screen[0], f"{view.size.x:g} x {view.size.y:g}", theme.FAINT, Vec2(18, -22)
            )
        mouse = Vec2(imgui.get_mouse_pos().x, imgui.get_mouse_pos().y)
        seen = Rect(*overlay.to_world(self._corner), *overlay.to_world(self._corner + self._size))
        self._maps.paint(overlay, stage, seen, self._toolbar.shows_grid)
        for path, spot in self._spots.items():
            for each in spot.colliders if self._toolbar.shows_colliders else ():
                if picking.overlaps(each.bounds, seen):
                    overlay.outline(each.corners, "#00000058", 3)  # for bright ground
                    overlay.outline(each.corners, "#ffd84dd0" if each.is_trigger else "#5fe38ad0")
            if spot.frames or path not in outline.items or not seen.contains(spot.pivot):
                continue
            # A marker would hide the picture that an object has in a child.
            children = (self._spots.get(child.path) for child in outline[path].children)
            is_covered = any(it and it.frames and it.bounds.contains(spot.pivot) for it in children)
            if not is_covered or (overlay.to_screen(spot.pivot) - mouse).length <= MARKER_RADIUS:
                overlay.marker(spot.pivot, *looks.of_object(outline[path]), path in selection)
        for path, spot in self._spots.items() if selection else ():
            if _is_in(path, selection):
                for frame in spot.frames:
                    is_chosen = path in selection
                    overlay.outline(frame.corners, SELECTION + ("" if is_chosen else "60"), 1.5)

    def _interact(self, overlay: Overlay, stage: Stage) -> None:
        session, io = self._session, imgui.get_io()
        mouse, is_hovered = Vec2(io.mouse_pos.x, io.mouse_pos.y), imgui.is_item_hovered()
        at = overlay.to_world(mouse)
        if file := widgets.dropped_file(self.editor, DROPPABLE):
            self._drop(at, [file])
        self.editor.service(Importer).offer(then=partial(self._drop, at))
        is_held = imgui.is_item_active()
        with_space = imgui.is_key_down(imgui.Key.space)
        pans = imgui.is_mouse_down(2) or imgui.is_mouse_dragging(1)
        if is_held and (pans or (with_space and imgui.is_mouse_down(0))):
            shift = Vec2(io.mouse_delta.x, io.mouse_delta.y) / self.eye.zoom
            self.eye, self._follows_size = Viewpoint(self.eye.center - shift, self.eye.zoom), False
        elif is_hovered and io.mouse_wheel:
            zoom = _within_zooms(self.eye.zoom * 1.2**io.mouse_wheel)
            center = at + (self.eye.center - at) * (self.eye.zoom / zoom)
            self.eye, self._follows_size = Viewpoint(center, zoom), False
        is_taken = self._follow_left_button(overlay, stage, at, is_hovered and not with_space)
        if self._pointer.is_busy or self._grips.is_busy or self._maps.is_busy:
            self._follows_size = False
        was_dragged = imgui.get_mouse_drag_delta(1) != ImVec2(0, 0)
        if is_hovered and imgui.is_mouse_released(1) and not (was_dragged or is_taken):
            path = self._pointer.pick(self._spots, at, self.eye.zoom)
            session.select(session.selection if path in session.selection else [path])
            self._menu = (path, self._pointer.snapped(at))
            imgui.open_popup("object")
        imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(10, 8))
        if imgui.begin_popup("object"):
            menus.context_items(session, *self._menu)
            imgui.end_popup()
        elif self.is_focused and not io.want_text_input:
            self._follow_keys()
        elif (
            is_hovered
            and not (io.want_text_input or io.key_mods)
            and imgui.is_key_pressed(imgui.Key.f)
        ):
            self.frame_selection()
        imgui.pop_style_var()

    def _follow_left_button(self, overlay: Overlay, stage: Stage, at: Vec2, hot: bool) -> bool:
        """Says whether a map or a handle has the pointer, and not the scene's objects."""
        pointer, zoom, selection = self._pointer, self.eye.zoom, self._session.selection
        if self._maps.is_painting:
            self._maps.follow(overlay, at, zoom, hot)
            return True
        spot = self._spots.get(selection[-1]) if selection else None
        is_taken = False
        if spot and pointer.tool in ("move", "shape") and not pointer.is_busy:
            pivot = spot.pivot if pointer.tool == "move" else None
            is_taken = self._grips.follow(overlay, stage, pivot, pointer.step, hot)
        is_plain_click = imgui.is_mouse_clicked(0) and not imgui.get_io().key_mods
        if hot and is_plain_click and not (is_taken or pointer.is_on_handle):
            is_taken = self._maps.takes_click(stage, self._spots, at, zoom)
        pointer.follow(overlay, stage, self._spots, zoom, hot and not is_taken)
        return is_taken

    def _drop(self, at: Vec2, files: list[str]) -> None:
        """Several files at once are only imported."""
        fits = len(files) == 1 and files[0].lower().endswith(DROPPABLE)
        if fits and not self._maps.takes_drop(files[0], at):
            self._session.drop(files[0], at=self._pointer.snapped(at))

    def _follow_keys(self) -> None:
        pointer = self._pointer
        if imgui.shortcut(imgui.Key.f):
            self.frame_selection()
        if self._maps.is_painting:
            self._maps.follow_keys()
            return
        menus.follow_keys(self._session)
        self._toolbar.follow_keys()
        for arrow, direction in widgets.ARROW_KEYS.items():
            if imgui.is_key_pressed(arrow) and not pointer.is_busy:
                is_long = pointer.snaps or imgui.get_io().key_shift
                pointer.nudge(direction * (pointer.grid if is_long else 1))
                self._follows_size = False

    def _way_back(self) -> None:
        """A prefab takes its scene's place in this tab."""
        scene = self._session.last_scene
        if scene in ("", self._session.key) or not self.editor.documents.exists(scene):
            return
        imgui.set_cursor_screen_pos(ImVec2(*self._corner) + ImVec2(8, 8))
        name = scene.rpartition("/")[2].replace("##", "# #")
        if imgui.button(f"{icons.ICON_FA_ARROW_LEFT}  Back to {name}###Back to the scene"):
            self.editor.later(partial(self.editor.open, scene))

    def _banner(self, stage: Stage) -> None:
        """The first error, along the bottom."""
        problems = stage.problems
        errors = [it.message for it in problems] or [
            *map(str, stage.scene.errors if stage.scene else ())
        ]
        if not errors:
            return
        more = f"  (and {len(errors) - 1} more)" if len(errors) > 1 else ""
        where = f"{problems[0].file}:{problems[0].place.line}  " if problems else ""
        words = f"{where}{errors[0].splitlines()[0]}{more}".replace("##", "# #")
        imgui.set_cursor_screen_pos(ImVec2(*(self._corner + Vec2(0, self._size.y - 26))))
        imgui.push_style_color(imgui.Col_.button, theme.rgba("#4a1d20f0"))
        imgui.push_style_var(imgui.StyleVar_.button_text_align, ImVec2(0, 0.5))
        label = f"{icons.ICON_FA_TRIANGLE_EXCLAMATION}  {words}###first error"
        if imgui.button(label, ImVec2(self._size.x, 26)) and problems:
            self.editor.later(lambda: self.editor.open(problems[0].file, problems[0]))
        imgui.pop_style_var()
        imgui.pop_style_color()
        widgets.tooltip("\n".join(errors[:12]))


def _is_in(path: Path, tops: set[Path]) -> bool:
    return path in tops or (len(path) > 1 and _is_in(path[:-1], tops))


def _within_zooms(zoom: float) -> float:
    return min(max(zoom, _ZOOMS[0]), _ZOOMS[1])
