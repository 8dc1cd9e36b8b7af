"""The canvas: what the keys do, and what is painted in which order."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from imgui_bundle import ImVec2, imgui

from wireplay.drawing.painter import field_of
from wireplay.editor.graph import actions, arranging, tips
from wireplay.editor.graph.document import GraphDocument
from wireplay.editor.graph.drops import take_drops
from wireplay.editor.graph.finder import Finder
from wireplay.editor.graph.gestures import Gestures
from wireplay.editor.graph.linking import Link
from wireplay.editor.graph.menus import Menus
from wireplay.editor.graph.minimap import Minimap
from wireplay.editor.graph.overlay import Overlays
from wireplay.editor.graph.overview import paint_overview
from wireplay.editor.graph.palette import Palette
from wireplay.editor.graph.popups import Popups
from wireplay.editor.graph.space import Camera, Hit
from wireplay.editor.graph.surface import Surface
from wireplay.editor.graph.values import NUMBER
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.keys import edit_chords
from wireplay_graphs.picture import theme as colors
from wireplay_graphs.picture.parts import (
    Box,
    Point,
    Port,
    Rect,
    around,
    ease,
    grown,
    overlaps,
    spanning,
)

_READABLE_ZOOM = 0.85
_LEAST_ZOOM_FOR_A_ROOT = 0.5


class Canvas:
    def __init__(self, document: GraphDocument) -> None:
        self.document, self.camera, self.popups = document, Camera(), Popups()
        self.menus = Menus(document, self.popups)
        self.finder, self.minimap = Finder(document), Minimap()
        self._gestures = Gestures(document, self.camera, self.popups)
        self._wanted: Callable[[], None] | None = None
        self._frames_drawn = 0
        self._popup_pointer = ImVec2(-1, -1)  # where the pointer was while a popup was last open
        self._is_untouched = True  # so it follows the window's size while that settles

    @property
    def default_point(self) -> Point:
        """Where new nodes go when the pointer is not on the canvas."""
        seen = self.camera.seen
        return seen.x + seen.width / 3, seen.y + seen.height / 3

    def show(self, rect: Rect) -> None:
        """Scrolls there, as soon as it is drawn. From an overview it zooms in too."""
        is_too_far = self.camera.zoom < _LEAST_ZOOM_FOR_A_ROOT
        self._wanted = partial(
            self.camera.frame if is_too_far else self.camera.bring_into_view, rect
        )

    def show_whole(self, rect: Rect) -> None:
        """Scrolls and zooms, so that it fills the view."""
        self._wanted = partial(self.camera.frame, rect, _LEAST_ZOOM_FOR_A_ROOT)

    def frame(self) -> None:
        chosen = [box.rect for box in self.document.selection]
        self.camera.frame(around(chosen) if chosen else self.document.picture.bounds())

    def draw(self) -> None:
        """Fills its window."""
        document, camera, gestures = self.document, self.camera, self._gestures
        self._aim()
        flags = imgui.ButtonFlags_
        buttons = flags.mouse_button_left | flags.mouse_button_right | flags.mouse_button_middle
        imgui.invisible_button("##canvas", ImVec2(*camera.screen[2:]), buttons)
        is_hovered = imgui.is_item_hovered()
        has_rested = imgui.is_item_hovered(imgui.HoveredFlags_.for_tooltip)
        is_free = is_hovered and not gestures.press
        is_hovered &= not self.minimap.follow(document.picture, document.grid, camera, is_free)
        with document.editor.attempt():
            gestures.follow(is_hovered)
            take_drops(document, self.popups, gestures.pointer)
            is_busy = self.popups.is_open or gestures.press or imgui.get_io().want_text_input
            if not is_busy and imgui.is_window_focused():
                self._take_keys(is_hovered)
        press = gestures.press
        link = press.link if press and press.is_drag else None
        is_pointing = is_hovered or link or imgui.get_drag_drop_payload_py_id() is not None
        hit = document.grid.hit(*gestures.pointer) if is_pointing else Hit()
        self._paint(hit, link)
        if self.popups.is_open:
            self._popup_pointer = imgui.get_mouse_pos()
        # A node that was just added lies under the pointer, and its tooltip would cover it.
        if has_rested and not press and imgui.get_mouse_pos() != self._popup_pointer:
            tips.describe(document, hit)
        self.popups.draw()

    def _aim(self) -> None:
        document, camera = self.document, self.camera
        corner, room = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()
        camera.screen = Rect(corner.x, corner.y, max(room.x, 1), max(room.y, 1))
        self._frames_drawn += 1
        if self._is_untouched and self._frames_drawn < 4:
            bounds = document.picture.bounds()
            camera.frame(bounds, _READABLE_ZOOM)
            camera.x, camera.y = bounds.x - 32, bounds.y - 32
        if document.just_added:
            self._wanted = partial(camera.bring_into_view, document.just_added.rect)
            document.just_added = None
        if self._wanted and self._frames_drawn > 1:
            self._wanted()
            self._wanted, self._is_untouched = None, False

    def _paint(self, hit: Hit, link: Link | None) -> None:
        document, painter, press = self.document, Surface(self.camera), self._gestures.press
        seen, chosen, picture = self.camera.seen, set(document.selection), document.picture
        boxes, wires = document.grid.within(seen)
        comments = [each for each in picture.comments if overlaps(each.rect, seen)]
        painter.background()
        for frame in picture.frames:
            if overlaps(frame.rect, seen):
                painter.frame(frame, frame.node == document.focus)
        for comment in comments:
            painter.comment(comment, comment is document.chosen_comment)
        for wire in wires:
            is_lit = wire is hit.wire or hit.port is wire.input or hit.port is wire.output
            painter.wire(wire, document.grid.curves[wire], is_lit)
        if press and press.spliced:
            painter.stroke(document.grid.curves[press.spliced], theme.ACCENT, 9, 0.6)
            for box in press.moving:
                painter.halo(box, theme.ACCENT)
        for comment in comments:
            painter.comment_title(comment)
        is_noticed = bool(document.notice) and document.editor.status.text == document.notice
        for box in set(boxes).intersection(self.finder.matches):
            painter.halo(box, theme.ACCENT)
        for box in document.cut_off if is_noticed else ():
            painter.halo(box, theme.WARNING)
        for box in boxes:
            painter.box(box, box in chosen, link.is_misfit if link else None)
        for section in picture.sections if document.locked else ():
            if section.node in document.locked and overlaps(section.extent, seen):
                painter.fill(grown(section.extent, 10), colors.BACKGROUND, 8, 0.35)
                painter.outline(grown(section.extent, 10), theme.ERROR, 8)
        paint_overview(painter, picture)
        self._paint_hover(painter, hit, link)
        for overlay in document.editor.service(Overlays):
            overlay.paint(document, painter, boxes, wires)
        if link:
            self._paint_link(painter, link, hit)
        elif press and press.is_box_select:
            area = spanning(press.start, self._gestures.pointer)
            painter.fill(area, theme.ACCENT, 0, 0.12)
            painter.outline(area, theme.ACCENT)
        self.minimap.paint(self.camera)
        if not picture.sections and not document.locked:
            words = "Right-click or press Space to add a node. Try On update."
            middle = seen.x + seen.width / 2, seen.y + seen.height / 2
            painter.text(words, *middle, 14 / painter.zoom, colors.FAINT, align=0.5)
        if is_noticed:
            tips.banner(document.notice, self.camera.screen)
        if widgets.mark_listeners:
            self._mark(boxes)

    def _paint_hover(self, painter: Surface, hit: Hit, link: Link | None) -> None:
        if hit.box and hit.port and hit.part == "field":
            if hit.port.value not in ("true", "false"):
                painter.outline(field_of(hit.box, hit.port), theme.ACCENT, 4)
            if NUMBER.fullmatch(hit.port.value) and not link:
                imgui.set_mouse_cursor(imgui.MouseCursor_.resize_ew)
        elif hit.box and hit.port:
            painter.dot(*_end(hit.box, hit.port), 10, colors.type_color(hit.port.type), 0.25)
        elif hit.wire and hit.part == "point":
            color = colors.type_color(hit.wire.output.type)
            painter.dot(*hit.wire.points[hit.point], 10, color, 0.25)

    def _mark(self, boxes: list[Box]) -> None:
        corners = self.camera.corners
        for comment in self.document.picture.comments:
            title = comment.rect._replace(height=comment.header)
            widgets.mark(f"comment {comment.text}", corners(title))
        for box in boxes:
            widgets.mark(f"box {box.title}", corners(box.rect._replace(height=box.header)))
            for side, ports in (("in", box.inputs), ("out", box.outputs)):
                for port in ports:
                    name = f"{box.title}.{port.label or ('value' if port.type else 'signal')}"
                    widgets.mark(f"{side} {name}", corners(grown(Rect(*_end(box, port), 0, 0), 4)))
                    if port.value:
                        widgets.mark(f"field {name}", corners(field_of(box, port)))

    def _paint_link(self, painter: Surface, link: Link, hit: Hit) -> None:
        target = link.target(hit)
        refusal = link.refusal(*target) if target else None
        ends = _end(link.box, link.port), _end(*target) if target else self._gestures.pointer
        color = theme.ERROR if refusal else colors.type_color(link.port.type)
        painter.stroke([ease(*(ends if link.is_from_output else ends[::-1]))], color, 2.4)
        painter.dot(*ends[1], 3.5, color)
        if refusal:
            tips.show([(refusal.reason, theme.ERROR)])

    def edit_commands(self, at: Point) -> dict[str, Callable[[], object]]:
        """By their names in the Edit menu. `at` is where a paste goes."""
        document = self.document
        commands: dict[str, Callable[[], object]] = {
            "Paste": lambda: actions.paste(document, imgui.get_clipboard_text() or "", at),
            "Select all": lambda: document.select(list(document.picture.boxes)),
            "Find in the graph": self.finder.open,
        }
        if document.selection:
            commands["Delete"] = partial(actions.delete, document)
        elif comment := document.chosen_comment:
            commands["Delete"] = partial(
                arranging.change_comment, document, comment, comment.color, ""
            )
        if document.selected_nodes:
            commands |= {"Cut": self.menus.cut, "Copy": self.menus.copy}
            commands["Duplicate"] = partial(actions.duplicate, document)
        return commands

    def _take_keys(self, is_hovered: bool) -> None:
        document, menus, key = self.document, self.menus, imgui.Key
        at = self._gestures.pointer if is_hovered else self.default_point
        ctrl, shift, ids = key.mod_ctrl.value, key.mod_shift.value, document.selected_nodes
        chords = edit_chords(self.edit_commands(at))
        chords[key.space] = lambda: self.popups.open(
            Palette(document, at, menus=menus), self.camera.to_screen(*at)
        )
        chords |= {key.f: self.frame, key.l: partial(arranging.tidy, document)}
        chords[key.escape] = partial(document.select, [])
        if comment := document.chosen_comment:
            chords |= dict.fromkeys((key.f2, key.c), partial(menus.edit_comment_box, comment))
        if document.selection:
            chords |= {key.c: menus.comment_selection, shift | key.c: menus.add_comment_box}
            chords[key.mod_alt.value | shift | key.f] = menus.find_references
        if ids:
            chords |= {ctrl | key.g: menus.collapse, key.f2: partial(menus.rename, ids[0])}
        for chord, action in chords.items():
            if imgui.shortcut(chord):
                action()
                return


def _end(box: Box, port: Port) -> Point:
    return box.output_at(port) if port in box.outputs else box.input_at(port)
