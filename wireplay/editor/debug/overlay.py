"""The debugger on the canvas: pulses, pin values, breakpoints and the node at a stop."""

from __future__ import annotations

from functools import partial
from time import perf_counter

from imgui_bundle import imgui

from wireplay.debugging.breakpoints import Breakpoint
from wireplay.debugging.debugger import Debugger
from wireplay.debugging.inspection import InstanceId, Pins, Seen, state_of
from wireplay.debugging.stack import Stop
from wireplay.drawing.shapes import measure
from wireplay.editor.debug.conditions import ask_for_condition
from wireplay.editor.debug.state import Debugging
from wireplay.editor.graph.document import GraphDocument
from wireplay.editor.graph.overlay import Overlay
from wireplay.editor.graph.space import Hit, point_on
from wireplay.editor.graph.surface import Surface
from wireplay.editor.ui import theme, widgets
from wireplay_graphs.model import Source
from wireplay_graphs.picture import theme as colors
from wireplay_graphs.picture.parts import Box, Curve, Port, Rect, Wire, grown, overlaps

PULSE, STOPPED, BREAKPOINT, WRITTEN = "#ffc94d", "#ffd75e", "#f0524f", "#5fd0d6"
_GLOW_FRAMES = 45
_DOT_GAP, _DOT_SPEED = 26.0, 70.0
_VALUE_SIZE, _LONGEST_VALUE, _VALUE_ZOOM = 10.5, 26, 0.5


class DebugOverlay(Overlay):
    def __init__(self, debugging: Debugging) -> None:
        self._debugging = debugging

    def paint(
        self, document: GraphDocument, painter: Surface, boxes: list[Box], wires: list[Wire]
    ) -> None:
        debugging, debugger = self._debugging, self._debugging.debugger
        is_shown = debugger and (debugging.is_open or debugger.finding)
        if debugger and is_shown and (pins := debugging.pins(document)):
            session = debugging.editor.session
            is_moving = bool(session and not session.is_paused)
            for wire in wires:
                last = None if wire.output.type else pins.reached.get(wire.target.statement)
                if last is not None and (age := debugger.timeline.frame - last) < _GLOW_FRAMES:
                    _pulse(painter, document.grid.curves[wire], 1 - age / _GLOW_FRAMES, is_moving)
            self._current_state(document, painter)
            taken = [box.rect for box in boxes]
            taken += self._finding(document, painter, debugger, boxes)
            if painter.zoom >= _VALUE_ZOOM:
                _values(painter, pins, debugger, boxes, taken)
        for statement, breakpoint in self._breakpoints(document).items():
            if box := _box_of(boxes, statement):
                _mark_breakpoint(painter, box, breakpoint)

    def tooltip(self, document: GraphDocument, hit: Hit) -> str:
        debugger, port = self._debugging.debugger, hit.wire.output if hit.wire else hit.port
        pins = self._debugging.pins(document) if port else None
        if debugger and pins and port and (seen := _seen(pins, debugger, port)):
            return f"{seen.text}\nin frame {seen.frame:,}"
        found = self._breakpoints(document).get(hit.box.statement) if hit.box else None
        return f"Stops when {found.condition}" if found and found.condition else ""

    def menu(self, document: GraphDocument, hit: Hit) -> None:
        if hit.box is None or hit.box.is_loose:
            return
        debugging, statement = self._debugging, hit.box.statement
        found = self._breakpoints(document).get(statement)

        def ask() -> None:
            if breakpoint := found or debugging.toggle(document, statement):
                ask_for_condition(debugging.editor, breakpoint, is_new=found is None)

        imgui.separator()
        if imgui.menu_item_simple("Remove breakpoint" if found else "Add breakpoint", "F9"):
            debugging.editor.later(partial(debugging.toggle, document, statement))
        if imgui.menu_item_simple("Edit condition..." if found else "Break when..."):
            debugging.editor.later(ask)

    def _breakpoints(self, document: GraphDocument) -> dict[int, Breakpoint]:
        breakpoints = self._debugging.editor.breakpoints
        has_any = any(it.file == document.key for it in breakpoints.all)
        outline = self._debugging.outline(document) if has_any else None
        return breakpoints.on(document.key, outline) if outline else {}

    def _current_state(self, document: GraphDocument, painter: Surface) -> None:
        instance, model = self._debugging.instance, document.graph.model
        if instance and instance.is_valid and InstanceId.of(instance).file == document.key:
            for frame in document.picture.frames:
                if model[frame.node].name == state_of(instance):
                    painter.outline(frame.rect, theme.GOOD, 12, 1.5)

    def _finding(
        self, document: GraphDocument, painter: Surface, debugger: Debugger, boxes: list[Box]
    ) -> list[Rect]:
        """Gives the room that its label takes."""
        finding, call = debugger.finding, self._debugging.call
        if isinstance(finding, Stop) and call is not None:
            site, words, color = call.site, "Next to run", STOPPED
            if call is not finding.calls[0]:
                words, color = "In this call", theme.GOOD
            elif finding.reason == "error":
                words, color = finding.message, theme.ERROR
        elif finding is not None and not isinstance(finding, Stop) and finding.site is not None:
            site, color = finding.site, WRITTEN
            words = f"{finding.subject.name} became {finding.after}"
        else:
            return []
        node = self._debugging.node_at(document, site)
        if node is None or (box := _box_of(boxes, node)) is None:
            return []
        painter.fill(grown(box.rect, 3), color, colors.CORNER + 3, 0.08)
        painter.outline(grown(box.rect, 3), color, colors.CORNER + 3, 3)
        words = _cut(words, 70)
        width, seen = measure(words, 11, True) + 16, painter.camera.seen
        left = max(box.x + 40 - width, min(box.x + 10, seen.x + seen.width - width - 8))
        label = Rect(left, box.y - 22, width, 18)
        painter.fill(label, color, 4)
        painter.text(words, label.x + 8, label.y + 9, 11, theme.DEEP, bold=True)
        widgets.mark(f"finding {box.title}", painter.camera.corners(label))
        return [label]


def _box_of(boxes: list[Box], node: int) -> Box | None:
    shown = (box for box in boxes if node in box.nodes)
    return next(shown, None) or next((box for box in boxes if box.statement == node), None)


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 3]}..."


def _seen(pins: Pins, debugger: Debugger, port: Port) -> Seen | None:
    source = port.address if isinstance(port.address, Source) else None
    if source is None and isinstance(port.address, tuple) and port.is_wired:
        source = pins.shown.model.sources(port.address[0]).get(port.address[1])
    return pins.on(source, debugger.runtime) if source and port.type else None


def _pulse(painter: Surface, curves: list[Curve], strength: float, is_moving: bool) -> None:
    strength = round(strength * 16) / 16  # few colours, as they are cached
    painter.stroke(curves, PULSE, 8, 0.2 * strength)
    painter.stroke(curves, PULSE, 2.6, strength)
    along = perf_counter() * _DOT_SPEED % _DOT_GAP
    for curve in curves if is_moving else ():
        length = abs(curve[3][0] - curve[0][0]) + abs(curve[3][1] - curve[0][1])
        even = _evenly(curve) if curve[0] == curve[1] else curve
        while along < length:
            painter.dot(*point_on(even, along / length), 3.4, "#fff3cf", strength)
            along += _DOT_GAP
        along -= length


def _evenly(line: Curve) -> Curve:
    """A straight line, along which a point keeps its speed."""
    (x, y), (across, down) = line[0], ((line[3][it] - line[0][it]) / 3 for it in (0, 1))
    return line[0], (x + across, y + down), (x + 2 * across, y + 2 * down), line[3]


def _values(
    painter: Surface, pins: Pins, debugger: Debugger, boxes: list[Box], taken: list[Rect]
) -> None:
    for box in boxes:
        for port in box.outputs:
            if (seen := _seen(pins, debugger, port)) is None:
                continue
            words, (x, y) = _cut(seen.brief, _LONGEST_VALUE), box.output_at(port)
            width = measure(words, _VALUE_SIZE, False) + 10
            places = [(x + 7, y - 17), (x + 7, y + 3)]
            if len([it for it in box.outputs if it.type]) == 1:
                places += [(x - width, box.y + box.height + 1), (x - width, box.y - 15)]
            rects = [Rect(left, top, width, 14) for left, top in places]
            free = (it for it in rects if not any(overlaps(grown(it, -1.5), o) for o in taken))
            taken.append(rect := next(free, rects[0]))
            color = colors.type_color(port.type)
            is_fresh = seen.frame >= debugger.timeline.frame - (not debugger.finding)
            painter.fill(rect, colors.mix(color, theme.DEEP, 0.72 if is_fresh else 0.88), 4)
            tone = "#ffffff" if is_fresh else theme.FAINT
            painter.text(words, rect.x + 5, rect.y + 7, _VALUE_SIZE, tone)
            name = f"pin {box.title}.{port.label or 'value'} = {seen.text}"
            widgets.mark(name, painter.camera.corners(rect))


def _mark_breakpoint(painter: Surface, box: Box, breakpoint: Breakpoint) -> None:
    painter.dot(box.x, box.y, 9, colors.BACKGROUND)
    painter.dot(box.x, box.y, 7, BREAKPOINT if breakpoint.is_enabled else theme.FAINT)
    if breakpoint.condition:
        painter.text("?", box.x, box.y, 11, "#ffffff", bold=True, align=0.5)
    widgets.mark(f"breakpoint {box.title}", painter.camera.corners(Rect(box.x, box.y, 1, 1)))
