"""The canvas: what the mouse and the keys do, and what is painted in which order."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from imgui_bundle import ImVec2, imgui

from wireplay.editor.graph import actions, linking, tips
from wireplay.editor.graph.document import GraphDocument
from wireplay.editor.graph.linking import Link, address
from wireplay.editor.graph.menus import Menus
from wireplay.editor.graph.overlay import Overlays
from wireplay.editor.graph.painter import Painter
from wireplay.editor.graph.palette import Palette, add
from wireplay.editor.graph.popups import Popups
from wireplay.editor.graph.space import Camera, Hit, field_of, grown, overlaps, spanning
from wireplay.editor.graph.values import NUMBER, ValueEditor, scrubbed
from wireplay.editor.ui import theme, widgets
from wireplay_graphs.checking.declarations import declared_name
from wireplay_graphs.editing import declarations, palette
from wireplay_graphs.editing.entries import Entry
from wireplay_graphs.editing.refusal import OutOfReach
from wireplay_graphs.picture import theme as colors
from wireplay_graphs.picture.parts import Box, Point, Port, Rect, Role, around, ease

DECLARATION_PAYLOAD = "declaration"
_LEFT, _RIGHT, _MIDDLE = 0, 1, 2
_SLOP = 4  # pixels that a click may move
_READABLE_ZOOM = 0.85
_OWN_CATEGORIES = ("variables", "funcs", "events", "states", "enums", "records")


@dataclass
class _Press:
    button: int
    hit: Hit
    start: Point  # in the picture
    screen: Point
    kept: list[Box]  # the selection that a box select adds to
    is_drag: bool = False
    moved: Point = (0, 0)
    link: Link | None = None


class Canvas:
    def __init__(self, document: GraphDocument) -> None:
        self.document, self.camera, self.popups = document, Camera(), Popups()
        self.menus = Menus(document, self.popups)
        self._press: _Press | None = None
        self._pointer: Point = (0, 0)
        self._wanted: Rect | None = None
        self._frames_drawn = 0
        self._is_untouched = True  # so it follows the window's size while that settles

    @property
    def default_point(self) -> Point:
        """Where new nodes go when the pointer is not on the canvas."""
        seen = self.camera.seen
        return seen.x + seen.width / 3, seen.y + seen.height / 3

    def show(self, rect: Rect) -> None:
        """Scrolls there, as soon as it is drawn."""
        self._wanted = rect

    def frame(self) -> None:
        chosen = [box.rect for box in self.document.selection]
        self.camera.frame(around(chosen) if chosen else self.document.picture.bounds())

    def draw(self) -> None:
        """Fills its window."""
        document, camera = self.document, self.camera
        corner, room = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()
        camera.screen = Rect(corner.x, corner.y, max(room.x, 1), max(room.y, 1))
        self._frames_drawn += 1
        if self._is_untouched and self._frames_drawn < 4:
            bounds = document.picture.bounds()
            camera.frame(bounds, _READABLE_ZOOM)
            camera.x, camera.y = bounds.x - 32, bounds.y - 32
        if document.just_added:
            self._wanted, document.just_added = document.just_added.rect, None
        if self._wanted and self._frames_drawn > 1:
            camera.bring_into_view(self._wanted)
            self._wanted, self._is_untouched = None, False
        flags = imgui.ButtonFlags_
        buttons = flags.mouse_button_left | flags.mouse_button_right | flags.mouse_button_middle
        imgui.invisible_button("##canvas", ImVec2(*camera.screen[2:]), buttons)
        is_hovered = imgui.is_item_hovered()
        has_rested = imgui.is_item_hovered(imgui.HoveredFlags_.for_tooltip)
        mouse = imgui.get_mouse_pos()
        self._pointer = camera.to_picture(mouse.x, mouse.y)
        is_editable = not document.graph.is_text_only
        with document.editor.attempt():
            if is_editable:
                self._take_drops()
            self._take_mouse(is_hovered, is_editable)
            is_free = not (self.popups.is_open or self._press or imgui.get_io().want_text_input)
            if is_editable and is_free and imgui.is_window_focused():
                self._take_keys(is_hovered)
        link = self._press.link if self._press and self._press.is_drag else None
        hit = document.grid.hit(*self._pointer) if is_hovered or link else Hit()
        self._paint(hit, link)
        if not document.graph.is_text_only:
            if has_rested and not self._press and not self.popups.is_open:
                tips.describe(document, hit)
            self.popups.draw()

    def _paint(self, hit: Hit, link: Link | None) -> None:
        document, painter = self.document, Painter(self.camera)
        seen, chosen = self.camera.seen, set(document.selection)
        boxes, wires = document.grid.within(seen)
        painter.background()
        for frame in document.picture.frames:
            if overlaps(frame.rect, seen):
                painter.frame(frame, frame.node == document.focus)
        for wire in wires:
            is_lit = wire is hit.wire or hit.port is wire.input or hit.port is wire.output
            painter.wire(wire, document.grid.curves[wire], is_lit)
        for box in boxes:
            painter.box(box, box in chosen, link.is_misfit if link else None)
        if hit.box and hit.port and hit.part == "field":
            if hit.port.value not in ("true", "false"):
                painter.outline(field_of(hit.box, hit.port), theme.ACCENT, 4)
            if NUMBER.fullmatch(hit.port.value) and not link:
                imgui.set_mouse_cursor(imgui.MouseCursor_.resize_ew)
        elif hit.box and hit.port:
            painter.dot(*_end(hit.box, hit.port), 10, colors.type_color(hit.port.type), 0.25)
        for overlay in document.editor.service(Overlays):
            overlay.paint(document, painter, boxes, wires)
        press = self._press
        if link:
            self._paint_link(painter, link, hit)
        elif press and press.is_drag and press.button == _LEFT and not press.hit.box:
            painter.fill(spanning(press.start, self._pointer), theme.ACCENT, 0, 0.12)
            painter.outline(spanning(press.start, self._pointer), theme.ACCENT)
        if document.graph.is_text_only:
            painter.fill(grown(seen, 8), colors.BACKGROUND, 0, 0.55)
        elif not document.picture.sections:
            words = "Right-click or press Space to add a node. Try On update."
            middle = seen.x + seen.width / 2, seen.y + seen.height / 2
            painter.text(words, *middle, 14 / painter.zoom, colors.FAINT, align=0.5)
        for box in boxes if widgets.mark_listeners else ():
            self._mark(box)

    def _mark(self, box: Box) -> None:
        corners = self.camera.corners
        widgets.mark(f"box {box.title}", corners(box.rect._replace(height=box.header)))
        for side, ports in (("in", box.inputs), ("out", box.outputs)):
            for port in ports:
                name = f"{box.title}.{port.label or ('value' if port.type else 'signal')}"
                widgets.mark(f"{side} {name}", corners(grown(Rect(*_end(box, port), 0, 0), 4)))
                if port.value:
                    widgets.mark(f"field {name}", corners(field_of(box, port)))

    def _paint_link(self, painter: Painter, link: Link, hit: Hit) -> None:
        target = link.target(hit)
        refusal = link.refusal(*target) if target else None
        ends = _end(link.box, link.port), _end(*target) if target else self._pointer
        color = theme.ERROR if refusal else colors.type_color(link.port.type)
        painter.stroke([ease(*(ends if link.is_from_output else ends[::-1]))], color, 2.4)
        painter.dot(*ends[1], 3.5, color)
        if refusal:
            tips.show([(refusal.reason, theme.ERROR)])

    def _take_mouse(self, is_hovered: bool, is_editable: bool) -> None:
        document, camera, io = self.document, self.camera, imgui.get_io()
        mouse = io.mouse_pos.x, io.mouse_pos.y
        if is_hovered and io.mouse_wheel:
            camera.zoom_at(mouse, 1.15**io.mouse_wheel)
        if is_hovered and io.mouse_wheel_h:
            camera.x -= 60 * io.mouse_wheel_h / camera.zoom
        if (press := self._press) is None:
            for button in (_LEFT, _RIGHT, _MIDDLE) if is_hovered else ():
                if imgui.is_mouse_clicked(button) and (is_editable or button != _LEFT):
                    hit = document.grid.hit(*self._pointer)
                    self._press = _Press(button, hit, self._pointer, mouse, document.selection)
                    self._pressed(self._press)
            return
        press.is_drag |= max(abs(a - b) for a, b in zip(mouse, press.screen, strict=True)) > _SLOP
        if press.link and (imgui.is_key_pressed(imgui.Key.escape) or not self._has(press.link.box)):
            self._press = None
            return
        if press.is_drag and imgui.is_mouse_pos_valid():
            self._dragged(press, mouse)
        if not imgui.is_mouse_down(press.button):
            self._press = None
            if is_editable:
                self._dropped(press) if press.is_drag else self._clicked(press)

    def _has(self, box: Box) -> bool:
        """False once an undo or a reload has replaced the picture."""
        return box in self.document.grid.within(Rect(box.x, box.y, 0, 0))[0]

    def _pressed(self, press: _Press) -> None:
        document, hit, io = self.document, press.hit, imgui.get_io()
        if press.button != _LEFT:
            return
        if io.key_alt and (hit.wire or hit.port):
            self._press = None
            linking.cut(document, linking.wires_at(document, hit))
        elif hit.box and hit.port and hit.part != "field":
            press.link = Link(document, hit.box, hit.port)
        elif hit.box and hit.part == "body" and imgui.is_mouse_double_clicked(_LEFT):
            self._press = None
            self._open(hit.box)
        elif hit.box and (io.key_shift or io.key_ctrl):
            others = [box for box in document.selection if box is not hit.box]
            document.select(others if hit.box in document.selection else [*others, hit.box])
        elif hit.box and hit.box not in document.selection:
            document.select([hit.box])
        elif not hit.box and not (io.key_shift or io.key_ctrl):
            press.kept = []
            document.select([])

    def _open(self, box: Box) -> None:
        is_text = box.role in (Role.FORMULA, Role.GETTER) and not box.is_alias
        if is_text or (box.role is Role.PURE and not actions.definition(self.document, box)):
            x, y = self.camera.to_screen(box.x, box.y)
            self.menus.edit_formula(box, (x - 6, y - 30))
        else:
            self.menus.enter(box)

    def _dragged(self, press: _Press, mouse: Point) -> None:
        document, camera, port = self.document, self.camera, press.hit.port
        across, down = self._pointer[0] - press.start[0], self._pointer[1] - press.start[1]
        if press.button != _LEFT:
            camera.x, camera.y = camera.x - across, camera.y - down
            return
        if port and not press.link and NUMBER.fullmatch(port.value):
            if (pixels := mouse[0] - press.screen[0]) != press.moved[0]:
                press.moved = pixels, 0
                self._value(port).set(scrubbed(port.value, port.type, pixels))
            return
        if not overlaps(camera.screen, Rect(*mouse, 0, 0)):
            seen = camera.seen  # dragging past an edge scrolls
            camera.x += 0.1 * (self._pointer[0] - _within(self._pointer[0], seen.x, seen.width))
            camera.y += 0.1 * (self._pointer[1] - _within(self._pointer[1], seen.y, seen.height))
        if not press.hit.box:
            area = spanning(press.start, self._pointer)
            inside = [box for box in document.grid.within(area)[0] if overlaps(box.rect, area)]
            document.select(list(dict.fromkeys([*press.kept, *inside])))
        elif not press.link and (moved := (round(across), round(down))) != press.moved:
            for box in document.selection:
                document.arrangement.move(box, moved[0] - press.moved[0], moved[1] - press.moved[1])
            press.moved = moved
            document.store_layout("Move nodes", ("move", document.key))

    def _dropped(self, press: _Press) -> None:
        if (link := press.link) is None:
            return
        hit = self.document.grid.hit(*self._pointer)
        if target := link.target(hit):
            refusal = link.refusal(*target)
            if isinstance(refusal, OutOfReach) and link.port.type is not None:
                self.popups.open(partial(self._offer, refusal, partial(link.carry, target[1])))
            elif refusal:
                raise refusal
            else:
                link.connect(target[1])
        elif hit.box is None:
            self.popups.open(Palette(self.document, self._pointer, link))

    def _offer(self, refusal: OutOfReach, carry: Callable[[], None]) -> None:
        imgui.push_text_wrap_pos(340)
        widgets.text(refusal.reason, theme.FAINT)
        imgui.pop_text_wrap_pos()
        self.menus.item("Carry it through a new variable", carry)

    def _value(self, port: Port) -> ValueEditor:
        return ValueEditor(self.document, address(port), port.value, port.type, port.label)

    def _clicked(self, press: _Press) -> None:
        document, (part, box, port, _) = self.document, press.hit
        io = imgui.get_io()
        if press.button == _RIGHT and not part:
            self.popups.open(Palette(document, press.start))
        elif press.button == _RIGHT:
            if box and box not in document.selection:
                document.select([box])
            self.popups.open(partial(self.menus.draw, press.hit))
        elif press.button != _LEFT or io.key_shift or io.key_ctrl:
            return
        elif box and port and part == "field":
            if port.value in ("true", "false"):
                self._value(port).set("false" if port.value == "true" else "true")
            else:
                x, y = self.camera.to_screen(*field_of(box, port)[:2])
                self.popups.open(self._value(port).popup(), (x - 12, y + 22 * self.camera.zoom))
        elif box and part == "folded":
            actions.toggle_optional_pins(document, box)
        elif box:
            document.select([box])
        else:
            document.focus = document.frame_at(press.start)

    def _take_keys(self, is_hovered: bool) -> None:
        document, menus, key = self.document, self.menus, imgui.Key
        at = self._pointer if is_hovered else self.default_point
        ctrl, ids = key.mod_ctrl.value, document.selected_nodes
        chords: dict[int, Callable[[], object]] = {
            key.space: lambda: self.popups.open(Palette(document, at), self.camera.to_screen(*at)),
            key.f: self.frame,
            key.l: partial(actions.tidy, document),
            key.escape: partial(document.select, []),
            ctrl | key.a: lambda: document.select(list(document.picture.boxes)),
            ctrl | key.v: lambda: actions.paste(document, imgui.get_clipboard_text() or "", at),
        }
        if document.selection:
            chords |= dict.fromkeys((key.delete, key.backspace), partial(actions.delete, document))
        if ids:
            chords |= {
                ctrl | key.c: menus.copy,
                ctrl | key.x: menus.cut,
                ctrl | key.d: partial(actions.duplicate, document),
                ctrl | key.g: menus.collapse,
                key.c: partial(menus.comment, ids[0]),
                key.f2: partial(menus.rename, ids[0]),
            }
        for chord, action in chords.items():
            if imgui.shortcut(chord):
                action()
                return

    def _take_drops(self) -> None:
        document = self.document
        if key := widgets.dropped_file(document.editor, (".graph",)):
            document.run(f"Use {key}", declarations.add_declaration, f'use "{key}"')
        elif imgui.begin_drag_drop_target():
            payload = imgui.accept_drag_drop_payload_py_id(DECLARATION_PAYLOAD)
            imgui.end_drag_drop_target()
            if payload is not None:
                self._drop_declaration(declared_name(document.graph.model[payload.data_id]))

    def _drop_declaration(self, name: str) -> None:
        def is_about_it(entry: Entry) -> bool:
            is_own = entry.category in _OWN_CATEGORIES
            return is_own and entry.title.split()[-1].partition(".")[0] == name

        def choose(at: Point) -> None:
            for entry in found:
                self.menus.item(entry.title, partial(add, self.document, entry, at))

        document, hit = self.document, self.document.grid.hit(*self._pointer)
        if hit.box and hit.port in hit.box.inputs and hit.port.type and hit.port.address:
            link = Link(document, hit.box, hit.port)
            if entry := next(
                filter(is_about_it, palette.entries(document.graph, **link.anchor)), None
            ):
                with document.editor.attempt():
                    add(document, entry, (hit.box.x, self._pointer[1]), link)
                return
        if found := list(filter(is_about_it, palette.entries(document.graph))):
            self.popups.open(partial(choose, self._pointer))


def _end(box: Box, port: Port) -> Point:
    return box.output_at(port) if port in box.outputs else box.input_at(port)


def _within(value: float, start: float, length: float) -> float:
    return max(start, min(value, start + length))
