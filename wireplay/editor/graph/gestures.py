"""What the mouse does on the canvas, from a press to its release."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from imgui_bundle import imgui

from wireplay.drawing.painter import field_of
from wireplay.drawing.shapes import measure
from wireplay.editor.graph import actions, arranging, linking
from wireplay.editor.graph.document import GraphDocument
from wireplay.editor.graph.linking import Link, Splice, address
from wireplay.editor.graph.menus import Menus
from wireplay.editor.graph.palette import Palette
from wireplay.editor.graph.popups import Popups
from wireplay.editor.graph.space import Camera, Grid, Hit
from wireplay.editor.graph.values import NUMBER, ValueEditor, scrubbed
from wireplay.editor.ui import theme, widgets
from wireplay_graphs.editing.refusal import OutOfReach
from wireplay_graphs.picture import placing
from wireplay_graphs.picture.parts import (
    Box,
    CommentBox,
    Picture,
    Point,
    Port,
    Rect,
    Role,
    Wire,
    grown,
    overlaps,
    spanning,
)

_LEFT, _RIGHT, _MIDDLE = 0, 1, 2
_SLOP = 4  # pixels that a click may move
_COMMENT_REACH = 24  # how far a box may stick out of its comment box and still be in it


@dataclass
class Press:
    button: int
    hit: Hit
    start: Point  # in the picture
    screen: Point
    picture: Picture
    kept: list[Box]  # the selection that a box select adds to
    is_drag: bool = False
    moved: Point = (0, 0)
    link: Link | None = None
    moving: list[Box] = field(default_factory=list)
    # The comment boxes that the moving nodes may enter or leave, as they were before the drag.
    comments: dict[CommentBox, Rect] = field(default_factory=dict)
    splice: Splice | None = None
    spliced: Wire | None = None

    @property
    def is_box_select(self) -> bool:
        return self.is_drag and self.button == _LEFT and self.hit.part in ("", "wire")


class Gestures:
    def __init__(self, document: GraphDocument, camera: Camera, popups: Popups) -> None:
        self._document, self._camera, self._popups = document, camera, popups
        self._menus = Menus(document, popups)
        self.press: Press | None = None
        self.pointer: Point = (0, 0)

    def follow(self, is_hovered: bool) -> None:
        document, camera, io = self._document, self._camera, imgui.get_io()
        mouse = io.mouse_pos.x, io.mouse_pos.y
        if is_hovered and io.mouse_wheel:
            camera.zoom_at(mouse, 1.15**io.mouse_wheel)
        if is_hovered and io.mouse_wheel_h:
            camera.x -= 60 * io.mouse_wheel_h / camera.zoom
        self.pointer = camera.to_picture(*mouse)
        if (press := self.press) is None:
            for button in (_LEFT, _RIGHT, _MIDDLE) if is_hovered else ():
                if imgui.is_mouse_clicked(button):
                    hit, chosen = document.grid.hit(*self.pointer), document.selection
                    self.press = Press(button, hit, self.pointer, mouse, document.picture, chosen)
                    self._pressed(self.press)
            return
        press.is_drag |= max(abs(a - b) for a, b in zip(mouse, press.screen, strict=True)) > _SLOP
        holds_parts = press.link or press.moving or press.hit.part == "point"
        is_stale = holds_parts and press.picture is not document.picture  # a reload replaced it
        if is_stale or (press.link and imgui.is_key_pressed(imgui.Key.escape)):
            self.press = None
            return
        if press.is_drag and imgui.is_mouse_pos_valid():
            self._dragged(press, mouse)
        if not imgui.is_mouse_down(press.button):
            self.press = None
            self._dropped(press) if press.is_drag else self._clicked(press)

    def _pressed(self, press: Press) -> None:
        document, hit, io = self._document, press.hit, imgui.get_io()
        if press.button != _LEFT:
            return
        if io.key_alt and (hit.wire or hit.port):
            self.press = None
            if hit.wire and hit.part == "point":
                arranging.remove_point(document, hit.wire, hit.point)
            else:
                linking.cut(document, linking.wires_at(document, hit))
        elif hit.box and hit.port and hit.part != "field":
            press.link = Link(document, hit.box, hit.port)
        elif imgui.is_mouse_double_clicked(_LEFT) and hit.part in ("body", "wire", "comment"):
            self.press = None
            self._open(hit)
        elif hit.box and (io.key_shift or io.key_ctrl):
            others = [box for box in document.selection if box is not hit.box]
            document.select(others if hit.box in document.selection else [*others, hit.box])
        elif hit.box and hit.box not in document.selection:
            document.select([hit.box])
        elif not hit.box and not (io.key_shift or io.key_ctrl):
            press.kept = []
            document.select([])
            document.chosen_comment = hit.comment

    def _open(self, hit: Hit) -> None:
        if hit.wire:
            arranging.add_point(self._document, hit.wire, hit.point, self.pointer)
        elif hit.comment:
            self._menus.edit_comment_box(hit.comment)
        elif box := hit.box:
            is_text = box.role in (Role.FORMULA, Role.GETTER) and not box.is_alias
            if is_text or (box.role is Role.PURE and not actions.definition(self._document, box)):
                x, y = self._camera.to_screen(box.x, box.y)
                self._menus.edit_formula(box, (x - 6, y - 30))
            else:
                self._menus.enter(box)

    def _dragged(self, press: Press, mouse: Point) -> None:
        document, camera, hit = self._document, self._camera, press.hit
        across, down = self.pointer[0] - press.start[0], self.pointer[1] - press.start[1]
        if press.button != _LEFT:
            camera.x, camera.y = camera.x - across, camera.y - down
            return
        if hit.port and not press.link and NUMBER.fullmatch(hit.port.value):
            if (pixels := mouse[0] - press.screen[0]) != press.moved[0]:
                press.moved = pixels, 0
                self._value(hit.port).set(scrubbed(hit.port.value, hit.port.type, pixels))
            return
        if not overlaps(camera.screen, Rect(*mouse, 0, 0)):
            seen, (x, y) = camera.seen, self.pointer  # dragging past an edge scrolls
            camera.x += 0.1 * (x - max(seen.x, min(x, seen.right)))
            camera.y += 0.1 * (y - max(seen.y, min(y, seen.bottom)))
        if press.is_box_select:
            area = spanning(press.start, self.pointer)
            inside = [box for box in document.grid.within(area)[0] if overlaps(box.rect, area)]
            document.select(list(dict.fromkeys([*press.kept, *inside])))
        elif hit.wire:
            points = list(hit.wire.points)
            points[hit.point] = self.pointer
            arranging.set_points(document, hit.wire, points)
            document.grid = Grid(document.picture)
        elif not press.link and (moved := (round(across), round(down))) != press.moved:
            self._move(press, (moved[0] - press.moved[0], moved[1] - press.moved[1]))
            press.moved = moved

    def _move(self, press: Press, by: Point) -> None:
        document, hit = self._document, press.hit
        if not press.moving:
            self._pick_up(press)
        moving = set(press.moving)
        for comment, rect in press.comments.items():
            inside = (
                it for it in press.moving if _holds(rect, it.rect.moved(*by), it in comment.boxes)
            )
            comment.boxes = [*(box for box in comment.boxes if box not in moving), *inside]
        placing.move(document.picture, press.moving, by, measure)
        document.grid = Grid(document.picture)
        press.spliced = press.splice.wire() if press.splice and hit.box else None

    def _pick_up(self, press: Press) -> None:
        document, hit = self._document, press.hit
        press.picture, press.moving = document.picture, list(document.selection)
        if hit.comment:
            press.moving = list(hit.comment.boxes)
        elif hit.frame:
            press.moving = [box for section in hit.frame.sections for box in section.boxes]
        elif hit.box in press.moving and all(box.is_loose for box in press.moving):
            press.splice = Splice(document, hit.box) if hit.box else None
        moving = set(press.moving)
        staying = (each for each in document.picture.comments if not moving.issuperset(each.boxes))
        press.comments = {each: each.rect for each in staying}

    def _dropped(self, press: Press) -> None:
        document = self._document
        if press.link:
            self._drop_wire(press.link)
        elif press.splice and press.spliced:
            press.splice.into(press.spliced)
        elif press.moving:
            arranging.put_down(document, press.moving)
        elif press.hit.wire and press.hit.part == "point" and press.button == _LEFT:
            arranging.put_down(document, [press.hit.wire.target], "Move a reroute point")

    def _drop_wire(self, link: Link) -> None:
        hit = self._document.grid.hit(*self.pointer)
        if target := link.target(hit):
            refusal = link.refusal(*target)
            if isinstance(refusal, OutOfReach) and link.port.type is not None:
                self._popups.open(partial(self._offer, refusal, partial(link.carry, target[1])))
            elif refusal:
                raise refusal
            else:
                link.connect(target[1])
        elif hit.box is None:
            self._popups.open(Palette(self._document, self.pointer, link, menus=self._menus))

    def _offer(self, refusal: OutOfReach, carry: Callable[[], None]) -> None:
        imgui.push_text_wrap_pos(340)
        widgets.text(refusal.reason, theme.FAINT)
        imgui.pop_text_wrap_pos()
        self._menus.item("Carry it through a new variable", carry)

    def _value(self, port: Port) -> ValueEditor:
        return ValueEditor(self._document, address(port), port.value, port.type, port.label)

    def _clicked(self, press: Press) -> None:
        document, (part, box, port, *_) = self._document, press.hit
        io = imgui.get_io()
        if press.button == _RIGHT and part in ("", "state"):
            self._popups.open(Palette(document, press.start, menus=self._menus))
        elif press.button == _RIGHT:
            if box and box not in document.selection:
                document.select([box])
            self._popups.open(partial(self._menus.draw, press.hit, press.start))
        elif press.button != _LEFT or io.key_shift or io.key_ctrl:
            return
        elif box and port and part == "field":
            if popup := self._value(port).click():
                x, y = self._camera.to_screen(*field_of(box, port)[:2])
                self._popups.open(popup, (x - 12, y + 22 * self._camera.zoom))
        elif box and part == "folded":
            actions.toggle_optional_pins(document, box)
        elif box:
            document.select([box])
        else:
            document.focus = document.frame_at(press.start)


def _holds(comment: Rect, box: Rect, was_inside: bool) -> bool:
    middle = Rect(box.x + box.width / 2, box.y + box.height / 2, 0, 0)
    return overlaps(grown(comment, _COMMENT_REACH * was_inside), middle)
