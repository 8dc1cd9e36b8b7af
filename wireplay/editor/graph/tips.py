"""Tooltips for what the pointer rests on."""

from __future__ import annotations

from imgui_bundle import ImVec2, imgui

from wireplay.editor.graph.document import GraphDocument
from wireplay.editor.graph.overlay import Overlays
from wireplay.editor.graph.space import Hit
from wireplay.editor.ui import theme, widgets
from wireplay_graphs.picture import theme as colors
from wireplay_graphs.picture.parts import Role

_LOOSE = "Loose: no signal reaches it, so it never runs."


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


def describe(document: GraphDocument, hit: Hit) -> None:
    lines: list[tuple[str, str]] = []
    if port := hit.wire.output if hit.wire else hit.port:
        kind = port.type.name if port.type else "signal"
        lines.append(
            (f"{port.label}: {kind}" if port.label else kind, colors.type_color(port.type))
        )
        lines.append((port.value if port.value != port.shown else "", theme.TEXT))
        lines.append(("This is its default." if port.is_default else "", theme.FAINT))
    elif box := hit.box:
        lines.append((box.doc, theme.TEXT))
        lines.append((" ".join(box.comments), colors.TONES["comment"]))
        lines += [
            (it.message, theme.WARNING if it.is_warning else theme.ERROR) for it in box.problems
        ]
        lines.append((_LOOSE if box.is_loose else "", theme.FAINT))
        lines.append(("Double-click to edit." if box.role is Role.FORMULA else "", theme.FAINT))
    for overlay in document.editor.service(Overlays) if hit.part else ():
        lines.append((overlay.tooltip(document, hit), theme.TEXT))
    show(lines)
