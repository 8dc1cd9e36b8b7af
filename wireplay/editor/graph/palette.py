"""The nodes to add, as a tree and as a search."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from imgui_bundle import ImVec2, imgui

from wireplay.authoring.choices import Chooser
from wireplay.authoring.palette import Branch, category_of, for_actions, for_hosts, tree
from wireplay.editor.graph.document import GraphDocument
from wireplay.editor.graph.linking import Link, address
from wireplay.editor.graph.menus import Menus
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay_graphs import types
from wireplay_graphs.editing import joining, nodes, palette, structure
from wireplay_graphs.editing.entry import Entry, Shape
from wireplay_graphs.editing.searching import search
from wireplay_graphs.model import THEN, Kind, Model
from wireplay_graphs.picture import theme as colors
from wireplay_graphs.picture.formulas import OPERATORS
from wireplay_graphs.picture.parts import Point, Role

_WIDTH, _ROWS, _INDENT = 440, 14, 16
_PROMOTE = Entry(
    "Promote to variable", "", "Makes a variable for this value.", "", aliases=("new variable",)
)

Row = tuple[int, Branch | Entry]  # with its depth in the tree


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
        before = graph.model.signal_into(statement)
        if before and graph.model[before[0]].kind is not Kind.LOOSE:
            where, is_before = {"after": before}, False
    if at and link:
        pin = link.box.y + link.port.y
        is_level = link.port.type is None and abs(at[1] - pin) < colors.HEADER
        at = at[0], (pin if is_level else at[1]) - colors.HEADER / 2
    with document.edit(f"Add {entry.title}", at=at) as edit:
        edit.ends_there = link is not None and not link.is_from_output
        edit.added = [nodes.add(graph, entry, **where)]
        if entry.category == "operators":  # folded, it would have no pins to wire
            edit.expanded = [_formula_around(graph.model, edit.added[0])]
        elif entry.title == entry.result.name:  # nor would `vec2`, inside a pin
            edit.expanded = list(edit.added)
        if link and is_before:
            joining.connect_signal(graph, (edit.added[0], THEN), address(link.port))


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
    """A tree until something is typed. With a `link`, it offers only what fits that wire."""

    def __init__(
        self,
        document: GraphDocument,
        at: Point | None,
        link: Link | None = None,
        only: Callable[[Entry], bool] | None = None,
        menus: Menus | None = None,
    ) -> None:
        self._document, self._at, self._link, self._menus = document, at, link, menus
        graph, root = document.graph, document.root_at(at) if at else None
        found = list(filter(only, palette.entries(graph, root=root, **link.anchor if link else {})))
        self._title, self._first = "Add a node", list[Entry]()
        if link and link.port.type is None:
            found = [each for each in found if each.shape is Shape.ACTION]
            self._title = "Do next" if link.is_from_output else "Do before"
        elif link:
            verb = "take" if link.is_from_output else "give"
            self._title = f"Nodes that {verb} {link.port.type}"
            if not link.is_from_output and graph.model[link.box.node].kind in OPERATORS:
                self._title = "Nodes that fit this pin"  # it takes more than the type it has now
            if menus and (link.is_from_output or not link.port.is_wired):
                self._first = [_PROMOTE]
        found = [*found, *for_actions(found, document.editor.project)]
        self._all = for_hosts(found, Chooser(document.editor.project, graph).hosts)
        self._tree = tree(self._all)
        is_short = len(self._tree) < 3 or len(found) <= 2 * _ROWS
        self._open = set(_branches(self._tree) if is_short else self._tree[:1])
        self._words, self._index = "", 0
        self._rows = self._listed()

    def _listed(self) -> list[Row]:
        def below(branches: list[Branch], depth: int) -> Iterator[Row]:
            for branch in branches:
                yield depth, branch
                if branch in self._open:
                    yield from below(branch.branches, depth + 1)
                    yield from ((depth + 1, entry) for entry in branch.entries)

        if self._words.strip():
            return [(0, entry) for entry in search([*self._all, *self._first], self._words)]
        return [*((0, entry) for entry in self._first), *below(self._tree, 0)]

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
            self._rows = self._listed()
        self._index = max(0, min(self._index + step, len(self._rows) - 1))
        has_moved |= self._follow_arrows()
        is_chosen = self._draw_rows(has_moved)
        item = self._rows[self._index][1] if self._rows else None
        imgui.separator()
        imgui.begin_child("about", ImVec2(_WIDTH, 62), 0, imgui.WindowFlags_.no_scrollbar)
        _describe(item)
        imgui.end_child()
        is_chosen |= widgets.is_enter_pressed()
        if is_chosen and isinstance(item, Branch):
            self._toggle(item)
        elif is_chosen and isinstance(item, Entry):
            imgui.close_current_popup()
            with self._document.editor.attempt():
                if item is _PROMOTE and self._menus and self._link:
                    self._menus.promote(self._link.box, self._link.port)
                else:
                    add(self._document, item, self._at, self._link)
                    if item.title == "Format text" and self._menus and self._document.selection:
                        self._menus.edit_formula(self._document.selection[0])

    def _toggle(self, branch: Branch) -> None:
        self._open ^= {branch}
        self._rows = self._listed()

    def _follow_arrows(self) -> bool:
        """Right opens a branch. Left closes it, or goes up to the one above."""
        opens = imgui.is_key_pressed(imgui.Key.right_arrow)
        if (
            self._words
            or not self._rows
            or not (opens or imgui.is_key_pressed(imgui.Key.left_arrow))
        ):
            return False
        depth, item = self._rows[self._index]
        if isinstance(item, Branch) and opens != (item in self._open):
            self._toggle(item)
        elif not opens and depth:
            self._index = max(at for at in range(self._index) if self._rows[at][0] < depth)
        return True

    def _draw_rows(self, follows: bool) -> bool:
        height, is_chosen = imgui.get_text_line_height_with_spacing(), False
        imgui.begin_child("entries", ImVec2(_WIDTH, _ROWS * height))
        if follows:
            top = self._index * height
            imgui.set_scroll_y(min(top, max(imgui.get_scroll_y(), top - (_ROWS - 1) * height)))
        paint, motion = imgui.get_window_draw_list(), imgui.get_io().mouse_delta
        for row in widgets.visible_rows(len(self._rows)):
            (depth, item), (left, y) = self._rows[row], imgui.get_cursor_screen_pos()
            x, is_lit, indent = left + depth * _INDENT, row == self._index, depth * _INDENT + 22
            if isinstance(item, Branch):
                clicked = widgets.row(str(row), item.name, str(item.size), is_lit, indent)
                widgets.mark(f"branch {item.name}")
                arrow = (
                    icons.ICON_FA_CARET_DOWN if item in self._open else icons.ICON_FA_CARET_RIGHT
                )
                paint.add_text((x + 3, y), theme.packed(theme.FAINT), arrow)
            else:
                note = category_of(item) if self._words else ""
                clicked = widgets.row(str(row), item.title, note, is_lit, indent)
                widgets.mark(f"entry {item.title}")
                color, radius = (
                    theme.packed(_color(item)),
                    5 if item.shape is Shape.EXPRESSION else 2,
                )
                paint.add_rect_filled((x + 5, y + 3), (x + 14, y + 12), color, radius)
            if clicked or (imgui.is_item_hovered() and (motion.x or motion.y)):
                self._index, is_chosen = row, clicked
        imgui.end_child()
        return is_chosen


def _branches(branches: list[Branch]) -> Iterator[Branch]:
    for branch in branches:
        yield branch
        yield from _branches(branch.branches)


def _describe(item: Branch | Entry | None) -> None:
    if isinstance(item, Entry):
        takes = ", ".join(dict.fromkeys(kind.name for _, kind in item.inputs))
        gives = "" if item.result is types.NOTHING else f"gives {item.result}"
        widgets.text(" ".join(item.doc.partition("\n\n")[0].split()), wrap=True)
        widgets.text("; ".join(filter(None, [takes and f"takes {takes}", gives])), theme.FAINT)
    elif item:
        widgets.text("Type to search, in your own words or another engine's.", theme.FAINT)
    else:
        widgets.text("Nothing that fits here has such a name.", theme.FAINT)
