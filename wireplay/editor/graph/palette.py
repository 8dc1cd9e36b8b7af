"""The searchable list of nodes to add."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from imgui_bundle import ImVec2, imgui

from wireplay.editor.graph.document import GraphDocument
from wireplay.editor.graph.linking import Link, address
from wireplay.editor.ui import theme, widgets
from wireplay_graphs import types
from wireplay_graphs.editing import nodes, palette, signals, structure
from wireplay_graphs.editing.entries import Entry, Shape
from wireplay_graphs.model import THEN, Kind, Model
from wireplay_graphs.picture import theme as colors
from wireplay_graphs.picture.formulas import OPERATORS
from wireplay_graphs.picture.parts import Point, Role

_WIDTH, _ROWS = 380, 12
_FIRST = ("locals", "variables", "funcs", "flow", "roots", "events", "states", "operators")


def add(document: GraphDocument, entry: Entry, at: Point | None, link: Link | None = None) -> None:
    graph = document.graph
    where: dict[str, Any] = link.anchor if link else {}
    if at and entry.shape is Shape.DECLARATION:
        where = {"root": document.frame_at(at)}
    elif at and not where:
        where = {"root": document.root_at(at)}
    is_before = link is not None and not link.anchor
    if link and is_before:
        statement = structure.statement_of(graph.model, address(link.port))
        before = structure.signal_into(graph.model, statement)
        if before and graph.model[before[0]].kind is not Kind.LOOSE:
            where, is_before = {"after": before}, False
    if at and link:
        at = at[0] - (0 if link.is_from_output else 120), at[1] - colors.HEADER / 2
    with document.edit(f"Add {entry.title}", at=at, steady=link is not None) as edit:
        edit.added = [nodes.add(graph, entry, **where)]
        if entry.category == "operators":  # folded, it would have no pins to wire
            edit.expanded = [_formula_around(graph.model, edit.added[0])]
        elif entry.title == entry.result.name:  # nor would `vec2`, inside a pin
            edit.expanded = list(edit.added)
        if link and is_before:
            signals.connect_signal(graph, (edit.added[0], THEN), address(link.port))


def _formula_around(model: Model, node_id: int) -> int:
    while (fed := structure.consumer(model, node_id)) and model[fed[0]].kind in OPERATORS:
        node_id = fed[0]
    return node_id


def _color(entry: Entry) -> str:
    if entry.shape is Shape.EXPRESSION:
        return colors.type_color(entry.result)
    role = Role.ACTION if entry.shape is Shape.ACTION else Role.EVENT
    return colors.mix(colors.ROLES[Role.FLOW if entry.category == "flow" else role], "#ffffff", 0.2)


class Palette:
    """With a `link`, it offers only what fits that wire."""

    def __init__(
        self,
        document: GraphDocument,
        at: Point | None,
        link: Link | None = None,
        only: Callable[[Entry], bool] | None = None,
    ) -> None:
        self._document, self._at, self._link = document, at, link
        anchor = link.anchor if link else {}
        root = document.root_at(at) if at else None
        found = list(filter(only, palette.entries(document.graph, root=root, **anchor)))
        self._title = "Add a node"
        if link and link.port.type is None:
            found = [each for each in found if each.shape is Shape.ACTION]
            self._title = "Do next" if link.is_from_output else "Do before"
        elif link:
            verb = "take" if link.is_from_output else "give"
            self._title = f"Nodes that {verb} {link.port.type}"
            if not link.is_from_output and document.graph.model[link.box.node].kind in OPERATORS:
                self._title = "Nodes that fit this pin"  # it takes more than the type it has now
        ranks = {name: rank for rank, name in enumerate(_FIRST)}
        self._all = found
        self._listed = sorted(found, key=lambda it: (ranks.get(it.category, 99), it.category))
        self.shown, self._words, self._index = self._listed, "", 0

    def __call__(self) -> None:
        with theme.font("bold"):
            widgets.text(self._title)
        if not imgui.is_any_item_active() and not imgui.is_any_mouse_down():
            imgui.set_keyboard_focus_here()
        words = widgets.search_field("palette", self._words, _WIDTH)
        keys = {"down_arrow": 1, "up_arrow": -1, "page_down": _ROWS, "page_up": -_ROWS}
        step = sum(by for key, by in keys.items() if imgui.is_key_pressed(imgui.Key[key]))
        has_moved = bool(step) or words != self._words
        if words != self._words:
            self._words, self._index = words, 0
            self.shown = palette.search(self._all, words) if words.strip() else self._listed
        self._index = max(0, min(self._index + step, len(self.shown) - 1))
        is_chosen = self._rows(has_moved)
        imgui.separator()
        imgui.begin_child("about", ImVec2(_WIDTH, 62), 0, imgui.WindowFlags_.no_scrollbar)
        if self.shown:
            entry = self.shown[self._index]
            takes = ", ".join(dict.fromkeys(kind.name for _, kind in entry.inputs))
            gives = "" if entry.result is types.NOTHING else f"gives {entry.result}"
            widgets.text(entry.doc, wrap=True)
            widgets.text("; ".join(filter(None, [takes and f"takes {takes}", gives])), theme.FAINT)
        else:
            widgets.text("Nothing that fits here has such a name.", theme.FAINT)
        imgui.end_child()
        is_chosen |= any(map(imgui.is_key_pressed, (imgui.Key.enter, imgui.Key.keypad_enter)))
        if is_chosen and self.shown:
            imgui.close_current_popup()
            with self._document.editor.attempt():
                add(self._document, self.shown[self._index], self._at, self._link)

    def _rows(self, follows: bool) -> bool:
        height, is_chosen = imgui.get_text_line_height_with_spacing(), False
        imgui.begin_child("entries", ImVec2(_WIDTH, _ROWS * height))
        if follows:
            top = self._index * height
            imgui.set_scroll_y(min(top, max(imgui.get_scroll_y(), top - (_ROWS - 1) * height)))
        paint, motion = imgui.get_window_draw_list(), imgui.get_io().mouse_delta
        for row in widgets.visible_rows(len(self.shown)):
            entry, at = self.shown[row], imgui.get_cursor_screen_pos()
            right = at.x + imgui.get_content_region_avail().x - 6
            clicked = imgui.selectable(f"##{row}", row == self._index)[0]
            widgets.mark(f"entry {entry.title}")
            if clicked or (imgui.is_item_hovered() and (motion.x or motion.y)):
                self._index, is_chosen = row, clicked
            radius = 5 if entry.shape is Shape.EXPRESSION else 2
            color = theme.packed(_color(entry))
            paint.add_rect_filled((at.x + 5, at.y + 3), (at.x + 14, at.y + 12), color, radius)
            left = right - imgui.calc_text_size(entry.category).x
            title = widgets.shortened(entry.title, left - at.x - 30)
            paint.add_text((at.x + 22, at.y), theme.packed(theme.TEXT), title)
            paint.add_text((left, at.y), theme.packed(theme.FAINT), entry.category)
        imgui.end_child()
        return is_chosen
