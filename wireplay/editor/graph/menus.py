"""The context menus of boxes, pins and wires, and the commands that keys share with them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from imgui_bundle import imgui

from wireplay.authoring.symbols import Symbol, local_symbol, symbol_of, symbols_of
from wireplay.editor.graph import actions, arranging, linking
from wireplay.editor.graph.document import GraphDocument
from wireplay.editor.graph.linking import address
from wireplay.editor.graph.overlay import Overlays
from wireplay.editor.graph.popups import Popups, Prompt
from wireplay.editor.graph.space import Hit
from wireplay.editor.graph.values import TEXT_ADVICE, ValueEditor, as_typed, as_written
from wireplay.editor.help.pages import page_about
from wireplay.editor.help.panel import ManualPanel
from wireplay.editor.state.search import Search
from wireplay_graphs.checking.unit import Switch
from wireplay_graphs.editing import declarations, loops, pins, promoting, snippets, structure
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.model import ELSE, THEN, VALUE, Kind
from wireplay_graphs.picture.formulas import OPERATORS, TARGET
from wireplay_graphs.picture.parts import Box, CommentBox, Point, Port, Role
from wireplay_graphs.picture.theme import COMMENT_COLORS
from wireplay_graphs.problems import Problem

_GROWING = (Kind.LIST, Kind.MAP, Kind.COMPARE, Kind.FORMAT, Kind.RETURN)
_TARGETED = (Kind.CALL, Kind.START, Kind.EMIT, Kind.GOTO, Kind.ON)
_NAMING = (Kind.LET, Kind.NODE, Kind.FUNC)
_OTHER_KIND = {
    Kind.LET: ("Work out at each use", Kind.NODE),
    Kind.NODE: ("Work out once", Kind.LET),
    Kind.START: ("Call and wait", Kind.CALL),
}


def _is_statement(box: Box) -> bool:
    return box.statement in box.nodes


class Menus:
    def __init__(self, document: GraphDocument, popups: Popups) -> None:
        self._document, self._popups = document, popups

    def item(self, label: str, action: Callable[[], object], shortcut: str = "") -> None:
        if imgui.menu_item_simple(label, shortcut):
            with self._document.editor.attempt():
                action()

    def _command(self, label: str, command: Callable[..., object], *arguments: object) -> None:
        self.item(label, partial(self._document.run, label, command, *arguments))

    def ask(
        self,
        title: str,
        text: str,
        command: Callable[..., object],
        *arguments: object,
        at: Point | None = None,
    ) -> None:
        """Runs a command with what is typed as its last argument."""

        def commit(typed: str) -> None:
            with self._document.edit(title):
                command(self._document.graph, *arguments, typed)

        self._popups.open(Prompt(title, text, commit, command is pins.set_comment), at)

    def copy(self) -> None:
        imgui.set_clipboard_text(actions.copied(self._document))

    def cut(self) -> None:
        self.copy()
        actions.delete(self._document)

    def comment(self, node_id: int | None) -> None:
        text = pins.comment_of(self._document.graph, node_id)
        self.ask("Comment", text, pins.set_comment, node_id)

    def comment_selection(self) -> None:
        """A statement keeps its comment in the graph's text. Anything else gets a comment box."""
        (first, *others) = self._document.selection
        if not others and _is_statement(first):
            self.comment(first.node)
        else:
            self.add_comment_box()

    def add_comment_box(self) -> None:
        commit = partial(arranging.add_comment, self._document)
        self._popups.open(Prompt("Comment box", "", commit, many_lines=True))

    def edit_comment_box(self, comment: CommentBox) -> None:
        commit = partial(arranging.change_comment, self._document, comment, comment.color)
        self._popups.open(Prompt("Comment box", comment.text, commit, many_lines=True))

    def promote(self, box: Box, port: Port, kind: Kind = Kind.VAR) -> None:
        graph, is_input = self._document.graph, port not in box.outputs
        if is_input:
            is_vague = port.label in ("", "to", "a", "b", TARGET) or not port.label.isidentifier()
            name = snippets.fresh_name(graph, "value" if is_vague else port.label)
        else:
            name = promoting.suggested_name(
                graph, address(port), "" if port.label in ("", "result") else "last_"
            )
        commit = partial(actions.promote, self._document, port, is_input, kind)
        self._popups.open(Prompt(f"Name of the new {kind}", name, commit))

    def find_references(self) -> None:
        """Of the first thing that the selection names."""
        if not (symbols := self._symbols(self._document.selection[0])):
            raise Refusal("this node names no variable, event, func, state, tag or file")
        self._document.editor.service(Search).look_for(symbols[0])

    def reference_items(self, of: Box | int, shortcut: str = "") -> None:
        symbols, search = self._symbols(of), self._document.editor.service(Search)
        if len(symbols) == 1:
            self.item("Find references", partial(search.look_for, symbols[0]), shortcut)
        elif symbols and imgui.begin_menu("Find references"):
            for symbol in symbols:
                self.item(str(symbol), partial(search.look_for, symbol))
            imgui.end_menu()

    def _symbols(self, of: Box | int) -> list[Symbol]:
        """What a box names, or just what a declaration declares."""
        graph, node_id = self._document.graph, of if isinstance(of, int) else of.node
        if node_id not in graph.model.dag:
            return []
        if isinstance(of, int):
            return list(filter(None, [symbol_of(graph.workspace, graph.unit, of)]))
        if of.is_alias:
            return [local_symbol(graph.unit, node_id, of.title)]
        nodes = [each for each in of.nodes if each in graph.model.dag]
        return symbols_of(graph.workspace, graph.unit, nodes)

    def explain(self, box: Box) -> None:
        editor, graph = self._document.editor, self._document.graph
        page = page_about(box, graph.unit, graph.registry)
        editor.later(partial(editor.service(ManualPanel).show, page))

    def collapse(self) -> None:
        name = snippets.fresh_name(self._document.graph, "new_func")
        commit = partial(actions.collapse, self._document)
        self._popups.open(Prompt("Name of the new func", name, commit))

    def rename(self, node_id: int, part: str = "") -> None:
        node_id = structure.loop_of(self._document.graph.model, node_id)
        old = part or self._document.graph.model[node_id].name
        commit = partial(actions.rename, self._document, node_id, part=part)
        self._popups.open(Prompt(f"Rename {old} everywhere", old, commit))

    def edit_formula(self, box: Box, at: Point | None = None) -> None:
        graph, node_id = self._document.graph, box.node
        is_named = graph.model[node_id].kind is Kind.NODE
        text = pins.formula_text(graph, box.nodes[0] if is_named else node_id)
        if graph.model[node_id].kind is not Kind.FORMAT or text[:1] + text[-1:] != '""':
            self.ask("Formula", text, pins.set_formula, node_id, at=at)
            return

        def commit(words: str) -> None:
            with self._document.edit("Change a text"):
                pins.set_formula(self._document.graph, node_id, as_written(words))

        self._popups.open(Prompt("Text", as_typed(text), commit, advice=TEXT_ADVICE), at)

    def enter(self, box: Box) -> None:
        if found := actions.definition(self._document, box):
            editor, (key, place) = self._document.editor, found
            editor.later(partial(editor.open, key, Problem("", key, place)))

    def draw(self, hit: Hit, at: Point) -> None:
        document = self._document
        if hit.comment:
            self._comment_box(hit.comment)
        if hit.wire and hit.part == "point":
            remove = partial(arranging.remove_point, document, hit.wire, hit.point)
            self.item("Remove reroute point", remove, "Alt+click")
        elif hit.wire:
            add = partial(arranging.add_point, document, hit.wire, hit.point, at)
            self.item("Add reroute point", add, "Double-click")
        if hit.port and hit.box:
            self._port(hit.box, hit.port)
        if wires := linking.wires_at(document, hit):
            label = "Cut wire" if len(wires) == 1 else "Cut wires"
            self.item(
                label, partial(linking.cut, document, wires), "Alt+click" * (hit.part != "point")
            )
        if hit.box:
            if hit.port:
                imgui.separator()
            if len(document.selection) == 1 and not hit.box.is_alias:
                self._node(hit.box)
            elif len(document.selection) == 1:
                self.reference_items(hit.box, "Alt+Shift+F")
            self._selection()
        for overlay in document.editor.service(Overlays):
            overlay.menu(document, hit)

    def _comment_box(self, comment: CommentBox) -> None:
        change = partial(arranging.change_comment, self._document, comment)
        self.item("Edit", partial(self.edit_comment_box, comment), "F2")
        if imgui.begin_menu("Colour"):
            for color in COMMENT_COLORS:
                self.item(color.capitalize(), partial(change, color, comment.text))
            imgui.end_menu()
        self.item("Select its nodes", partial(self._document.select, list(comment.boxes)))
        self.item("Delete the comment box", partial(change, comment.color, ""), "Del")

    def _port(self, box: Box, port: Port) -> None:
        graph = self._document.graph
        if not isinstance(port.address, tuple) or port.address[0] not in graph.model.dag:
            return
        at = address(port)
        node = graph.model[at[0]]
        if port.type is not None and (port in box.outputs or not port.is_wired):
            self.item("Promote to variable", partial(self.promote, box, port))
            if port in box.inputs:
                self.item("Promote to prop", partial(self.promote, box, port, Kind.PROP))
        if port in box.inputs:
            text = pins.pin_text(graph, at) if node.pin(at[1]) else port.value
            editor = ValueEditor(self._document, at, text, port.type, port.label)
            self.item("Type an expression", lambda: self._popups.open(editor.as_expression()))
            held = graph.model.sources(at[0]).get(at[1])
            if held and port.value and port.value[-1] in ")]}":
                self.item(
                    "Show as a node", partial(actions.show_as_node, self._document, held.node)
                )
            if node.pin(at[1]) and at[1].isdigit() and node.kind is not Kind.IF:
                self._command("Remove pin", pins.remove_pin, at)
        elif port.type is not None and at[1] != VALUE:
            self.item(f"Rename {at[1]}", partial(self.rename, *at))
        elif port.type is None and at[1] != THEN and node.kind in (Kind.IF, Kind.FORK, Kind.CALL):
            if isinstance(graph.unit.meanings.get(at[0]), Switch):
                self.item("Change case", partial(self.ask, "Case", port.label, pins.set_case, at))
            self._command("Remove branch", pins.remove_branch, at)

    def _node(self, box: Box) -> None:
        document, node_id = self._document, box.node
        if node_id not in document.graph.model.dag:
            return
        node = document.graph.model[node_id]
        if actions.definition(document, box):
            self.item("Go to definition", partial(self.enter, box))
        self.reference_items(box, "Alt+Shift+F")
        if box.role in (Role.FORMULA, Role.GETTER, Role.PURE):
            self.item("Edit as text", partial(self.edit_formula, box))
        if box.role is Role.FORMULA or box.is_expanded:
            into = "a formula" if node.kind in OPERATORS else "its pin"
            label = f"Fold into {into}" if box.is_expanded else "Expand formula"
            self.item(label, partial(actions.toggle_formula, document, box))
        if box.folded or not document.unfolded.isdisjoint(box.nodes):
            label = f"{'Show' if box.folded else 'Hide'} optional pins"
            self.item(label, partial(actions.toggle_optional_pins, document, box))
        if (symbols := pins.operators_for(node)) and imgui.begin_menu("Operator"):
            for symbol in symbols:
                self._command(symbol, pins.set_operator, node_id, symbol)
            imgui.end_menu()
        if node.kind in _GROWING or box.role is Role.UNKNOWN:
            self._command("Add pin", pins.add_pin, node_id)
        if node.kind in (Kind.IF, Kind.FORK):
            label = "Add else if" if node.kind is Kind.IF else "Add branch"
            self._command(label, pins.add_branch, node_id)
        if isinstance(document.graph.unit.meanings.get(node_id), Switch):
            self.item(
                "Add case", partial(self.ask, f"Case, or {ELSE}", "", pins.add_branch, node_id)
            )
        if node.kind is Kind.EMIT and node.pin("to"):
            self._command("Send to everyone", pins.remove_pin, (node_id, "to"))
        elif node.kind is Kind.EMIT:
            self._command("Send to one object", pins.set_text, (node_id, "to"), "self")
        if node.kind in _TARGETED:
            ask = partial(self.ask, "Change to", node.name, pins.set_target, node_id)
            self.item("Change to...", ask)
        if node.kind in _OTHER_KIND:
            label, kind = _OTHER_KIND[node.kind]
            self._command(label, declarations.set_kind, node_id, kind)
        elif node.kind is Kind.CALL and box.role is Role.FUNC:
            self._command("Start without waiting", declarations.set_kind, node_id, Kind.START)
        if output := loops.second_output(document.graph, node_id):
            loop = structure.loop_of(document.graph.model, node_id)
            names = document.graph.model[loop].loop_names
            label = f"{'Remove' if names[1:] else 'Add'} {output} output"
            self._command(label, loops.toggle_second_output, node_id)
            for name in names:
                self.item(f"Rename {name}", partial(self.rename, loop, name))
        if node.kind in _NAMING:
            self.item("Rename", partial(self.rename, node_id), "F2")
        if _is_statement(box):
            self.item("Comment", partial(self.comment, node_id), "C")
        self.item("Help", partial(self.explain, box), "F1")
        imgui.separator()

    def _selection(self) -> None:
        document = self._document
        self.item("Cut", self.cut, "Ctrl+X")
        self.item("Copy", self.copy, "Ctrl+C")
        self.item("Duplicate", partial(actions.duplicate, document), "Ctrl+D")
        self.item("Delete", partial(actions.delete, document), "Del")
        imgui.separator()
        model = document.graph.model
        kinds = [model[each].kind for each in document.selected_nodes if each in model.dag]
        if not any(kind in structure.DECLARATIONS for kind in kinds):
            self.item("Collapse into a func", self.collapse, "Ctrl+G")
        self.item("Add comment box", self.add_comment_box, "Shift+C")
        if len(document.selection) > 1 and imgui.begin_menu("Align"):
            for side in arranging.ALIGNMENTS:
                self.item(side, partial(arranging.align, document, side))
            imgui.end_menu()
        self.item("Tidy", partial(arranging.tidy, document), "L")
