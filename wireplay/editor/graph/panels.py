"""The side panel that lists what the open graph declares."""

from __future__ import annotations

from functools import partial

from imgui_bundle import ImVec2, imgui

from wireplay.editor.graph.details import Details
from wireplay.editor.graph.drops import DECLARATION_PAYLOAD
from wireplay.editor.graph.events import draw_traffic, event_of
from wireplay.editor.graph.menus import Menus
from wireplay.editor.graph.palette import Palette
from wireplay.editor.graph.popups import Popups
from wireplay.editor.graph.tab import GraphTab
from wireplay.editor.state.editor import Editor
from wireplay.editor.state.panel import Panel
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay_graphs.checking.declarations import declared_name
from wireplay_graphs.editing import declarations, nodes, palette, structure
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.model import BODY, Kind
from wireplay_graphs.picture import theme as colors
from wireplay_graphs.picture.build import declaration_detail
from wireplay_graphs.picture.parts import Role

_GROUPS = {
    "Roots": (Kind.ON,),
    "States": (Kind.STATE,),
    "Funcs": (Kind.FUNC,),
    "Variables": structure.VARIABLES,
    "Events": (Kind.EVENT,),
    "Types": (Kind.ENUM, Kind.RECORD),
    "Uses": (Kind.USE,),
}
_ROLES = {Kind.ON: Role.EVENT, Kind.FUNC: Role.FUNC, Kind.EVENT: Role.SEND}


def install(editor: Editor) -> None:
    """Makes graphs open on the canvas, and adds the side panel."""
    editor.tab_makers[".graph"] = GraphTab
    editor.add(DeclarationsPanel(editor))


class DeclarationsPanel(Panel):
    title = "Graph"
    icon = icons.ICON_FA_LIST
    area = "right"

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._tab: GraphTab | None = None
        self._was_graph = False
        self._popups = Popups()
        self._details = Details(self._popups)

    def update(self) -> None:
        """It comes to the front with a graph, and gives way again to the scene's panel."""
        editor, active = self.editor, self.editor.active
        tab = active if isinstance(active, GraphTab) else self._tab
        if tab is not self._tab or tab not in editor.panels:
            self._tab = tab if tab in editor.panels else None
            self._popups.close()
        is_graph = isinstance(active, GraphTab)
        if active is None or editor.wanted_in_front or imgui.is_any_mouse_down():
            return
        if is_graph != self._was_graph and (is_graph or active is editor.scene_panel):
            self._was_graph = is_graph
            others = [it for it in editor.panels if it.area == self.area and it is not self]
            editor.wanted_in_front += [*([self] if is_graph else others[:1]), active]

    def draw(self) -> None:
        if (tab := self._tab) is None:
            widgets.placeholder(self.icon, "Open a graph to see\nwhat it declares.")
            return
        document = tab.document
        document.follow_files()
        menus, focus = Menus(document, self._popups), document.focus
        model, chosen = document.graph.model, document.selected_nodes
        if len(chosen) == 1 and model[chosen[0]].kind is Kind.EMIT:
            focus = chosen[0]
        event = event_of(document, focus) if focus else None
        share = 0.4 if event else 0.55 if focus else 0
        imgui.begin_child("list", ImVec2(0, imgui.get_content_region_avail().y * share))
        for title, kinds in _GROUPS.items():
            ids = [each for each in model.declarations if model[each].kind in kinds]
            if self._heading(tab, menus, title):
                rows = [(it, it != each) for each in ids for it in (each, *model[each].members)]
                for row in widgets.visible_rows(len(rows)):
                    self._row(tab, menus, *rows[row])
        imgui.end_child()
        if (
            focus
            and focus in model.dag
            and model[focus].kind in (*structure.DECLARATIONS, Kind.EMIT)
        ):
            imgui.separator_text(structure.title(model, focus).strip("`"))
            imgui.begin_child("details")
            if focus in document.locked:
                widgets.placeholder(icons.ICON_FA_CODE, "Mend its text first.")
            elif model[focus].kind is not Kind.EMIT:
                self._details.draw(document, focus)
            if event:
                draw_traffic(document, event)
            imgui.end_child()
        self._popups.draw()

    def _heading(self, tab: GraphTab, menus: Menus, title: str) -> bool:
        flags = imgui.TreeNodeFlags_
        options = flags.default_open | flags.allow_overlap | flags.no_tree_push_on_open
        right = imgui.get_content_region_avail().x - 32
        with theme.font("bold"):
            is_open = imgui.tree_node_ex(title, options | flags.frame_padding)
        imgui.same_line(right)
        if widgets.icon_button(icons.ICON_FA_PLUS, f"Add to {title}", color=theme.FAINT):
            kinds = _GROUPS[title]
            if title == "Roots":
                self._popups.open(Palette(tab.document, None, only=lambda it: it.text[:3] == "on "))
            elif title == "Uses":
                self._popups.open(partial(self._files, tab, menus))
            elif len(kinds) == 1:
                self.editor.later(partial(self._new, tab, kinds[0]))
            else:
                self._popups.open(partial(self._kinds, tab, menus, kinds))
        return is_open

    def _kinds(self, tab: GraphTab, menus: Menus, kinds: tuple[Kind, ...]) -> None:
        for kind in kinds:
            menus.item(f"New {kind}", partial(self._new, tab, kind))

    def _files(self, tab: GraphTab, menus: Menus) -> None:
        keys = [it for it in self.editor.project.files.keys((".graph",)) if it != tab.key]
        for key in keys:
            menus.item(key, partial(self._declare, tab, f'use "{key}"'))
        if not keys:
            widgets.text("The project has no other graph.", theme.FAINT)

    def _new(self, tab: GraphTab, kind: Kind) -> None:
        entries = palette.entries(tab.document.graph)
        self._declare(tab, next(it.text for it in entries if it.title == f"New {kind}"))

    def _declare(self, tab: GraphTab, text: str) -> None:
        with tab.document.edit(f"Add {text.split()[0]}"):
            added = declarations.add_declaration(tab.document.graph, text)
        tab.reveal_declaration(added)
        self._details.wants_name = not text.startswith("use ")

    def _row(self, tab: GraphTab, menus: Menus, node_id: int, is_inner: bool) -> None:
        document, graph = tab.document, tab.document.graph
        node, at = graph.model[node_id], imgui.get_cursor_screen_pos()
        right, name = at.x + imgui.get_content_region_avail().x - 4, declared_name(node)
        if imgui.selectable(f"##{node_id}", node_id == document.focus)[0]:
            tab.reveal_declaration(node_id)
        widgets.mark(f"{node.kind} {name}")
        if imgui.is_item_clicked(1):
            self._popups.open(partial(self._menu, tab, menus, node_id))
        if node.kind is not Kind.ON and imgui.begin_drag_drop_source():
            imgui.set_drag_drop_payload_py_id(DECLARATION_PAYLOAD, node_id)
            widgets.text(name)
            imgui.end_drag_drop_source()
        color = colors.mix(colors.ROLES[_ROLES.get(node.kind, Role.FLOW)], "#ffffff", 0.2)
        detail = node.name if node.kind is Kind.USE else declaration_detail(graph.model, node_id)
        if node.kind is Kind.ON and not detail:
            detail = _first_statement(graph, node_id)
        if is_variable := node.kind in structure.VARIABLES:
            kind = getattr(graph.unit.members.get(node_id), "type", None)
            color, detail = colors.type_color(kind), f"{node.kind}  {kind}"
        paint, x = imgui.get_window_draw_list(), at.x + 14 + 16 * is_inner
        radius = 5 if is_variable else 2
        paint.add_rect_filled((x, at.y + 3), (x + 9, at.y + 12), theme.packed(color), radius)
        name = widgets.shortened(f"On {name}" if node.kind is Kind.ON else name, right - x - 17)
        is_wrong = any(it.place.line == node.place.line for it in document.problems)
        paint.add_text((x + 17, at.y), theme.packed(theme.ERROR if is_wrong else theme.TEXT), name)
        if (room := right - x - 30 - imgui.calc_text_size(name).x) > 24:
            detail = widgets.shortened(detail.strip(), room)
            left = right - imgui.calc_text_size(detail).x
            paint.add_text((left, at.y), theme.packed(theme.FAINT), detail)

    def _menu(self, tab: GraphTab, menus: Menus, node_id: int) -> None:
        document, model = tab.document, tab.document.graph.model
        if node_id not in model.dag:
            return
        kind, state = model[node_id].kind, structure.state_of(model, node_id)
        if kind is not Kind.ON:
            menus.item("Rename", partial(menus.rename, node_id))
        menus.reference_items(node_id)
        for name in ("enter", "update", "exit") if kind is Kind.STATE else ():
            text, label = f"on {name} {{\n}}", f"Add On {name}"
            add = partial(document.run, label, declarations.add_declaration, text, node_id)
            menus.item(label, add)
        siblings = model.declarations if state is None else model[state].members
        alike = [at for at, each in enumerate(siblings) if model[each].kind is kind]
        rank = alike.index(siblings.index(node_id))
        for label, other in (("Move up", rank - 1), ("Move down", rank + 1)):
            if 0 <= other < len(alike):
                move = declarations.move_declaration, node_id, alike[other], state
                menus.item(label, partial(document.run, label, *move))
        menus.item("Comment", partial(menus.comment, node_id))
        menus.item("Duplicate", partial(document.run, "Duplicate", nodes.duplicate, [node_id]))
        menus.item("Delete", partial(document.run, "Delete", nodes.delete, [node_id]))


def _first_statement(graph: EditableGraph, root: int) -> str:
    """The start of its text, which tells two roots of one event apart."""
    first = graph.model.signals(root).get(BODY)
    if first is None or not (place := graph.model[first].place).line:
        return ""
    line = graph.text.split("\n", place.line)[place.line - 1]
    is_beside_root = place.line == graph.model[root].place.line
    return (line.partition("{")[2] if is_beside_root else line).strip()[:80].removesuffix("{")
