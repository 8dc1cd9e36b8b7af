"""A graph and its layout file, kept in step with the editor's documents. No drawing."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from wireplay.drawing.shapes import measure
from wireplay.editor.graph.space import Grid, grown, overlaps
from wireplay.editor.state.editor import Editor
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.model import BODY, Kind
from wireplay_graphs.picture.arrangement import Arrangement
from wireplay_graphs.picture.build import picture_of
from wireplay_graphs.picture.parts import Box, Picture, Point, Rect, around
from wireplay_graphs.picture.reuse import Looks
from wireplay_graphs.picture.states import StateDiagram, state_diagram
from wireplay_graphs.problems import Place
from wireplay_graphs.text.syntax import collector_paused


@dataclass
class Edit:
    """What a command adds to its undo step: other files' texts, nodes to select and to expand."""

    texts: dict[str, str] = field(default_factory=dict)
    added: list[int] = field(default_factory=list)
    expanded: list[int] = field(default_factory=list)  # formulas to show operator by operator


def identity(box: Box) -> Hashable:
    """What stays the same about a box from one picture to the next."""
    return box.key if box.is_alias else box.node


class GraphDocument:
    """While the text has a syntax error, `picture` is the last good one."""

    def __init__(self, editor: Editor, key: str) -> None:
        self.editor, self.key = editor, key
        project = editor.project
        self.graph = EditableGraph(editor.documents.text(key), project.registry, key, project.files)
        self.arrangement = Arrangement()
        self.picture = Picture()
        self.diagram = StateDiagram([], [])
        self.grid = Grid(self.picture)
        self.selection: list[Box] = []
        self.focus: int | None = None  # the declaration whose details are shown
        self.just_added: Box | None = None  # until the canvas has scrolled to it
        self.unfolded: set[int] = set()
        self._layout_key, self._layout_text = f"{key}.layout", ""
        self._revision = -1
        self._looks: Looks | None = None

    def follow_files(self) -> None:
        """After undo, typing, or a change to a file that this one uses."""
        layout = self._stored_layout()
        if self._revision == self.editor.revision and layout == self._layout_text:
            return
        if self._revision != self.editor.revision:
            self.graph.registry = self.editor.project.registry
            self.graph.replace_text(self.editor.documents.text(self.key))
            self.graph.recheck()
        self._revision, self._layout_text = self.editor.revision, layout
        was, self.arrangement = self.arrangement, Arrangement.from_text(layout)
        self._looks = self._looks if was.expanded == self.arrangement.expanded else None
        self._update()

    def _stored_layout(self) -> str:
        with suppress(Refusal):
            return self.editor.documents.text(self._layout_key)
        return ""

    def redraw(self, expanded: frozenset[int] = frozenset()) -> None:
        """Every root, as is needed after folding or unfolding something."""
        self._looks = None
        self._update(expanded)

    def _update(self, expanded: frozenset[int] = frozenset()) -> None:
        if self.graph.is_text_only:
            return
        unit, chosen = self.graph.unit, set(map(identity, self.selection))
        with collector_paused():
            old, self._looks = self._looks, Looks(unit)
            kept = self._looks.unchanged(old, self.picture) if old else []
            self.picture = picture_of(
                unit,
                measure,
                self.arrangement,
                expanded=expanded,
                unfolded=self.unfolded,
                kept=kept,
            )
        self.diagram = state_diagram(unit, measure)
        self.selection = [box for box in self.picture.boxes if identity(box) in chosen]
        self.focus = self.focus if self.focus in unit.model.dag else None
        self.grid = Grid(self.picture)

    @contextmanager
    def edit(
        self, label: str, gesture: Hashable = None, at: Point | None = None, steady: bool = False
    ) -> Iterator[Edit]:
        """Commands inside it are one undo step, or raise Refusal and change nothing.

        What they add goes to `at`. With `steady`, what a user has placed stays where it is.
        """
        self.follow_files()
        edit, before, text = Edit(), list(self.picture.boxes), self.graph.text
        with collector_paused():
            with self.graph.atomic():
                yield edit
            if self.graph.text != text:
                expanded = [box.node for box in before if box.is_expanded]
                self._update(frozenset(expanded + edit.expanded))
                self._carry_over(before, steady)
        if edit.added:
            self.select_nodes(edit.added)
            known = set(map(identity, before))
            fresh = [box for box in self.picture.boxes if identity(box) not in known]
            if at and (leader := next((it for it in self.selection if it in fresh), None)):
                group = [it for it in fresh if not it.is_alias or it.statement in edit.added]
                self._place(group, at[0] - leader.x, at[1] - leader.y)
                self.just_added = leader
        self._store(label, {**edit.texts, self.key: self.graph.text}, gesture)

    def _carry_over(self, before: list[Box], steady: bool) -> None:
        """Keys follow what a statement says, so an edit may have changed them."""
        arrangement, old = self.arrangement, {identity(box): box for box in before}
        arrangement.expanded = {box.key for box in self.picture.boxes if box.is_expanded}
        pairs = [(old[it], box) for box in self.picture.boxes if (it := identity(box)) in old]
        arrangement.offsets = {box.key: was.offset for was, box in pairs if any(was.offset)}
        arrangement.apply(self.picture)
        for was, box in pairs if steady else ():
            if any(was.offset) or (box.is_loose and not was.is_loose):
                arrangement.move(box, was.x - box.x, was.y - box.y)
        for was, box in pairs if steady else ():
            if box.is_loose != was.is_loose and any(box.offset):
                self._place([box], 0, 0)

    def _place(self, group: list[Box], across: float, down: float) -> None:
        """Moves boxes, and then on downwards until they cover no other."""
        start = around([box.rect for box in group])
        wanted = Rect(start.x + across, start.y + down, start.width, start.height)
        others = sorted((it for it in self.picture.boxes if it not in group), key=lambda it: it.y)
        for other in others:
            if overlaps(grown(other.rect, 1), wanted):
                wanted = wanted._replace(y=other.y + other.height + 12)
        for box in group:
            self.arrangement.move(box, round(wanted.x - start.x), round(wanted.y - start.y))

    def expand(self, node_id: int) -> None:
        """Takes a value such as `vec2(1, 1)` out of its pin, into a box."""
        self.redraw(frozenset([node_id]))
        self.arrangement.expanded = {box.key for box in self.picture.boxes if box.is_expanded}
        self.store_layout("Show as a node")

    def store_layout(self, label: str, gesture: Hashable = None) -> None:
        self._store(label, {}, gesture)

    def _store(self, label: str, texts: dict[str, str], gesture: Hashable) -> None:
        layout, changes = self.arrangement.to_text(), dict[str, str | None](texts)
        if layout != Arrangement.from_text(self._layout_text).to_text():
            is_saved = self.editor.documents.saved_content(self._layout_key) is not None
            changes[self._layout_key] = layout if layout or is_saved else None  # no empty new file
        self._revision, self.grid = -1, Grid(self.picture)  # a refusal brings the file's back
        self.editor.documents.change(label, changes, gesture)
        self._layout_text = self._stored_layout()
        if texts.keys() <= {self.key, self._layout_key}:
            self._revision = self.editor.revision

    def run(
        self, label: str, command: Callable[..., object], *arguments: object, steady: bool = False
    ) -> None:
        """One command, which is given the graph first. A refusal goes to the status bar."""
        with self.editor.attempt(), self.edit(label, steady=steady):
            command(self.graph, *arguments)

    def select(self, boxes: list[Box]) -> None:
        self.selection = boxes
        roots = {each.node for each in self.picture.sections}
        if len(boxes) == 1 and boxes[0].node in roots and not boxes[0].is_alias:
            self.focus = boxes[0].node

    def select_nodes(self, ids: list[int]) -> None:
        model = self.graph.model
        wanted = {each for each in ids if each in model.dag}
        for each in list(wanted):
            if model[each].kind is Kind.LOOSE:
                wanted.update(model.chain(model.signals(each).get(BODY)))
            elif each in model.declarations:
                self.focus = each
        self.select([box for box in self.picture.boxes if not wanted.isdisjoint(box.nodes)])

    @property
    def selected_nodes(self) -> list[int]:
        return [box.node for box in self.selection if not box.is_alias]

    def box_at(self, place: Place) -> Box | None:
        """The box of the last node that starts on a line, at or before the column."""
        if self.graph.is_text_only:
            return None
        model = self.graph.model
        found = [
            (at.column <= place.column, -abs(place.column - at.column), box)
            for box in self.picture.boxes
            for node in box.nodes
            if (at := model[node].place).line == place.line
        ]
        return max(found, key=lambda it: it[:2])[2] if found else None

    def frame_at(self, point: Point) -> int | None:
        """The state whose frame a point is in."""
        spot = Rect(*point, 0, 0)
        return next((it.node for it in self.picture.frames if overlaps(it.rect, spot)), None)

    def root_at(self, point: Point) -> int | None:
        """The root whose rows a point is in."""
        for section in self.picture.sections:
            if section.rect.y - 16 <= point[1] <= section.rect.y + section.rect.height + 16:
                return section.node
        return None
