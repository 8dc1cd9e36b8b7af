"""Tooltips for what the pointer rests on, and the notice of what an edit did."""

from __future__ import annotations

from imgui_bundle import ImVec2, imgui

from wireplay.editor.graph.document import GraphDocument
from wireplay.editor.graph.events import EVENT_ROLES, event_of
from wireplay.editor.graph.overlay import Overlays
from wireplay.editor.graph.space import Hit
from wireplay.editor.state.search import Search
from wireplay.editor.ui import theme, widgets
from wireplay_graphs.picture import theme as colors
from wireplay_graphs.picture.parts import Box, Rect, Role

_LOOSE = "Loose: no signal reaches it, so it never runs."
_MOST_PLACES = 6


def show(lines: list[tuple[str, str]]) -> None:
    """Texts with their colours. Empty ones are left out."""
    if not any(words for words, _ in lines):
        return
    imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(10, 8))
    if imgui.begin_tooltip():
        imgui.push_text_wrap_pos(400)
        for words, color in lines:
            if words:
                widgets.text(words, color)
                widgets.mark(f"tip {words}")
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()
    imgui.pop_style_var()


def banner(words: str, screen: Rect) -> None:
    """At the foot of the canvas."""
    words, wrap = words.replace("`", ""), min(620, screen.width - 80)
    paint, size = imgui.get_window_draw_list(), imgui.calc_text_size(words, wrap_width=wrap)
    x, y = round(screen.x + (screen.width - size.x) / 2) + 10, round(screen.bottom - size.y - 22)
    low, high = (x - 34, y - 8), (x + size.x + 14, y + size.y + 8)
    paint.add_rect_filled(low, high, theme.packed(theme.RAISED), 6)
    paint.add_rect(low, high, theme.packed(theme.ACCENT), 6)
    paint.add_text((x - 24, y), theme.packed(theme.ACCENT), widgets.icons.ICON_FA_CIRCLE_INFO)
    font, color = imgui.get_font(), theme.packed(theme.TEXT)
    paint.add_text(font, imgui.get_font_size(), (x, y), color, words, wrap)
    widgets.mark("notice", (*low, *high))


def _traffic(document: GraphDocument, box: Box) -> list[tuple[str, str]]:
    """Who sends the event that a box sends or hears, and who hears it."""
    event = event_of(document, box.node)
    found = document.editor.service(Search).references(event) if event else []
    lines = []
    for role, heading in EVENT_ROLES.items() if event else ():
        places = dict.fromkeys(f"{it.file} ({it.within})" for it in found if it.role == role)
        more = f" and {len(places) - _MOST_PLACES} more" * (len(places) > _MOST_PLACES)
        listed = ", ".join(list(places)[:_MOST_PLACES]) or "nothing"
        lines.append((f"{heading} {listed}{more}", theme.FAINT))
    return lines


def describe(document: GraphDocument, hit: Hit) -> None:
    lines: list[tuple[str, str]] = []
    if port := hit.wire.output if hit.wire else hit.port:
        kind = port.type.name if port.type else "signal"
        lines.append(
            (f"{port.label}: {kind}" if port.label else kind, colors.type_color(port.type))
        )
        lines.append(("" if port.value in (port.shown, "_") else port.value, theme.TEXT))
        lines.append(("This is its default." if port.is_default else "", theme.FAINT))
    elif box := hit.box:
        is_text = box.role is Role.FORMULA or box.title.startswith('"')
        lines += [(" ".join(each.split()), theme.TEXT) for each in box.doc.split("\n\n")]
        lines.append((" ".join(box.comments), colors.TONES["comment"]))
        lines += [
            (it.message, theme.WARNING if it.is_warning else theme.ERROR) for it in box.problems
        ]
        lines += _traffic(document, box)
        lines.append((_LOOSE if box.is_loose else "", theme.FAINT))
        lines.append(("Double-click to edit." if is_text else "", theme.FAINT))
    if hit.wire:
        is_point = hit.part == "point"
        advice = "Alt+click removes it." if is_point else "Double-click to add a reroute point."
        lines.append((advice, theme.FAINT))
    for overlay in document.editor.service(Overlays) if hit.part else ():
        lines.append((overlay.tooltip(document, hit), theme.TEXT))
    show(lines)
