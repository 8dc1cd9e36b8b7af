"""A graph and its layout file, kept in step with the editor's documents. No drawing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from wireplay.drawing.shapes import measure
from wireplay.editor.graph.space import Grid
from wireplay.editor.state.editor import Editor
from wireplay.editor.state.problems import ProjectProblems
from wireplay_graphs.editing.damaged_states import locked
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.model import BODY, Kind
from wireplay_graphs.picture import placing, steady
from wireplay_graphs.picture.arrangement import Arrangement
from wireplay_graphs.picture.build import unplaced_picture
from wireplay_graphs.picture.expressions import Opened
from wireplay_graphs.picture.parts import Box, CommentBox, Picture, Point, Rect, grown, overlaps
from wireplay_graphs.picture.reuse import Looks
from wireplay_graphs.picture.states import StateDiagram, state_diagram
from wireplay_graphs.problems import Place, Problem
from wireplay_graphs.text.syntax import collector_paused

_MOST_REMEMBERED = 200
_ROW_REACH = 240  # how far beside a root a point still belongs to it


@dataclass
class Edit:
    """What a command adds to its undo step."""

    texts: dict[str, str] = field(default_factory=dict)  # of other files
    added: list[int] = field(default_factory=list)  # the nodes to select
    expanded: list[int] = field(default_factory=list)  # formulas to show operator by operator
    notice: str = ""  # what it did beyond what was asked
    at: Point | None = None  # where the first of `added` goes
    ends_there: bool = False  # `at` is that box's right corner, and not its left
    misplaced: set[int] = field(default_factory=set)  # their boxes go beside their new neighbours


class GraphDocument:
    """A declaration with a syntax error is drawn as far as it was read, and cannot be edited."""

    def __init__(self, editor: Editor, key: str) -> None:
        self.editor, self.key = editor, key
        text = editor.documents.text(key)
        self.graph = EditableGraph(text, editor.registry, key, editor.project.files)
        self.picture = Picture()
        self.diagram = StateDiagram([], [])
        self.grid = Grid(self.picture)
        self.selection: list[Box] = []
        self.chosen_comment: CommentBox | None = None
        self.focus: int | None = None  # the declaration whose details are shown
        self.just_added: Box | None = None  # until the canvas has scrolled to it
        self.notice = ""
        self.cut_off: list[Box] = []  # the boxes that the last edit left loose
        self.locked: set[int] = set()  # the declarations and roots that have syntax errors
        self.unfolded: set[int] = set()
        self._layout_key, self._layout_text = f"{key}.layout", ""
        self._stored = Arrangement()
        # The graph's text and the layout's that `picture` shows, and for undo, how others looked.
        self._shown: tuple[str, str] | None = None
        self._remembered: dict[tuple[str, str], Arrangement] = {}
        self._revision = self._files_revision = -1
        self._looks: Looks | None = None
        self._project_problems: list[Problem] = []
        self._found_by_project: list[Problem] | None = None

    @property
    def problems(self) -> list[Problem]:
        """The checker's, and those that need the project, such as an unknown action."""
        return self.graph.problems + self._project_problems

    def follow_files(self) -> None:
        """After undo, typing, or a change to a file that this one uses."""
        editor, layout = self.editor, self._stored_layout()
        is_stale = self._revision != editor.revision
        was_broken = is_stale and self.graph.syntax_error is not None
        if is_stale:
            self.graph.registry = editor.registry
            self.graph.replace_text(editor.documents.text(self.key))
            files = editor.project.files
            self.graph.recheck(files.graphs_edited_since(self._files_revision))
            self._files_revision = files.revision
        is_stale |= self._take_project_problems() or layout != self._layout_text
        if layout != self._layout_text:
            self._layout_text, self._stored = layout, Arrangement.from_text(layout)
        self._revision = editor.revision
        if not is_stale:
            return
        now = self.graph.text, layout
        if now == self._shown:
            self._follow()
        elif now in self._remembered or not self._shown or layout != self._shown[1]:
            self.arrange(self._remembered.get(now, self._stored))
        elif was_broken:  # so boxes may be coming back
            self.arrange(self._remembered[self._shown], follows_ids=True)
        else:
            self._follow(keeps_automatic=True)
        self._remember()

    def _stored_layout(self) -> str:
        with suppress(Refusal):
            return self.editor.documents.text(self._layout_key)
        return ""

    def _take_project_problems(self) -> bool:
        """They come from another parse, so only their places say which nodes they are on."""
        service = self.editor.service(ProjectProblems)
        if service.all is self._found_by_project or not service.is_current:
            return False
        self._found_by_project, before, found = service.all, self._project_problems, []
        own = {(each.place, each.code) for each in self.graph.problems}
        others = [each for each in service.of(self.key) if (each.place, each.code) not in own]
        if others:
            model = self.graph.model
            nodes = {pin.place: each for each in model.dag for pin in model[each].pins}
            nodes |= {model[each].place: each for each in model.dag}
            found = [replace(each, node=nodes.get(each.place)) for each in others]
        self._project_problems = found
        return found != before

    def redraw(self, expand: frozenset[int] = frozenset(), fold: Box | None = None) -> None:
        """Every root, as is needed after folding or unfolding something."""
        self._looks = None
        self._follow(expand, fold=fold)

    def arrange(self, arrangement: Arrangement, follows_ids: bool = False) -> None:
        """Puts everything where an arrangement has it, by the key that a box has or else had."""
        if arrangement.expanded != {box.key for box in self.picture.boxes if box.is_expanded}:
            self._looks = None
        with collector_paused():
            picture = self._build(Opened((), arrangement.expanded, self.unfolded))
            pairs, places = steady.counterparts(self.picture, picture), arrangement.places
            widened = {}
            if follows_ids:
                widened = {box: by for box, it in pairs.items() if (by := box.width - it.width) > 0}
                renamed = {box.key: places[it.key] for box, it in pairs.items() if it.key in places}
                arrangement = replace(arrangement, places=renamed | places)
            arrangement.apply(picture, measure, widened=widened)
            self._take(picture, pairs)

    def _follow(
        self,
        expand: frozenset[int] = frozenset(),
        edit: Edit | None = None,
        fold: Box | None = None,
        keeps_automatic: bool = False,
    ) -> None:
        """Draws the graph as it is now, with each box where it was."""
        before = self.picture
        opened = {box.nodes[0] for box in before.boxes if box.is_expanded and box is not fold}
        with collector_paused():
            picture = self._build(Opened(opened | expand, (), self.unfolded))
            pairs = all_pairs = steady.counterparts(before, picture)
            if edit and edit.misplaced:
                pairs = {box: was for box, was in pairs.items() if box.node not in edit.misplaced}
            wanted = _dropped(picture, pairs, edit) if edit else {}
            steady.follow(before, picture, pairs, wanted, measure, keeps_automatic)
            if pairs is not all_pairs:
                _carry_comments(before, picture, all_pairs)
            self._take(picture, pairs)
        if edit:
            kept = {each.text for each in picture.comments}
            if lost := [each.text for each in before.comments if each.text not in kept]:
                edit.notice += f' The comment box "{lost[0][:40]}" went with its nodes.'
            self.just_added = next(iter(wanted), None)
            self.cut_off = [box for box, was in pairs.items() if box.is_loose and not was.is_loose]

    def _build(self, opened: Opened) -> Picture:
        unit, problems = self.graph.unit, self._project_problems
        old, self._looks = self._looks, Looks(unit, problems)
        kept = self._looks.unchanged(old, self.picture) if old else []
        return unplaced_picture(unit, measure, opened, kept=kept, more_problems=problems)

    def _take(self, picture: Picture, pairs: Mapping[Box, Box]) -> None:
        chosen, cut_off, unit = set(self.selection), set(self.cut_off), self.graph.unit
        self.selection = [box for box, was in pairs.items() if was in chosen]
        self.cut_off = [box for box, was in pairs.items() if was in cut_off and box.is_loose]
        self.picture, self.grid, self.chosen_comment = picture, Grid(picture), None
        self.diagram = state_diagram(unit, measure)
        self.locked = locked(unit.model)
        self.focus = self.focus if self.focus in unit.model.dag else None

    def _remember(self) -> None:
        arrangement = self._stored.after(self.picture, whole=True)
        if self.graph.syntax_error:
            latest = next(reversed(self._remembered.values()), self._stored)
            arrangement.keep_hidden(latest, self.picture)
        self._shown = self.graph.text, self._layout_text
        self._remembered.pop(self._shown, None)
        self._remembered[self._shown] = arrangement
        if len(self._remembered) > _MOST_REMEMBERED:
            del self._remembered[next(iter(self._remembered))]

    @contextmanager
    def edit(self, label: str, gesture: Hashable = None, at: Point | None = None) -> Iterator[Edit]:
        """Commands inside it are one undo step, or raise Refusal and change nothing."""
        self.follow_files()
        edit, revision = Edit(at=at), self.graph.revision
        with collector_paused():
            with self.graph.atomic():
                yield edit
            self.cut_off = []
            if self.graph.revision != revision:
                self._follow(frozenset(edit.expanded), edit)
        if edit.added:
            self.select_nodes(edit.added)
        self._store(label, {**edit.texts, self.key: self.graph.text}, gesture)
        self.notice = f"{edit.notice} {_cut_off_notice(self.cut_off)}".strip()
        if self.notice:
            self.editor.say(self.notice)

    def store_layout(self, label: str, gesture: Hashable = None) -> None:
        """After a change to the picture alone."""
        self._store(label, {}, gesture)

    def _store(self, label: str, texts: dict[str, str], gesture: Hashable) -> None:
        arrangement, changes = self._stored.after(self.picture), dict[str, str | None](texts)
        if self.graph.syntax_error:
            arrangement.keep_hidden(self._stored, self.picture)
        if (layout := arrangement.to_text()) != self._stored.to_text():
            is_saved = self.editor.documents.saved_content(self._layout_key) is not None
            changes[self._layout_key] = layout if layout or is_saved else None  # no empty new file
        # If the change is refused, the next `follow_files` brings the files' picture back.
        self._revision, self._shown, self.grid = -1, None, Grid(self.picture)
        self.editor.documents.change(label, changes, gesture)
        self._layout_text, self._stored = self._stored_layout(), arrangement
        self._remember()
        if texts.keys() <= {self.key, self._layout_key}:
            self._revision = self.editor.revision

    def run(self, label: str, command: Callable[..., object], *arguments: object) -> None:
        """One command, which is given the graph first. A refusal goes to the status bar."""
        with self.editor.attempt(), self.edit(label):
            command(self.graph, *arguments)

    def select(self, boxes: list[Box]) -> None:
        self.selection, self.chosen_comment = boxes, None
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
        """The nearest root whose rows a point is in, or in a state's frame, its nearest root."""
        (x, y), state = point, self.frame_at(point)

        def distance(rect: Rect) -> float:
            return max(rect.x - x, 0, x - rect.right) + 4 * max(rect.y - y, 0, y - rect.bottom)

        sections = next((it.sections for it in self.picture.frames if it.node == state), None) or [
            each
            for each in self.picture.sections
            if (rect := grown(each.extent, 16)).y <= y <= rect.bottom and x > rect.x - _ROW_REACH
        ]
        return min(sections, key=lambda each: distance(each.extent)).node if sections else None


def _dropped(picture: Picture, pairs: Mapping[Box, Box], edit: Edit) -> dict[Box, Point]:
    """Where the first box of what was added is wanted."""
    added = set(edit.added)
    for box in picture.boxes if edit.at else ():
        is_own = box not in pairs or pairs[box].is_loose
        if edit.at and is_own and not added.isdisjoint(box.nodes):
            return {box: (edit.at[0] - box.width * edit.ends_there, edit.at[1])}
    return {}


def _carry_comments(before: Picture, after: Picture, pairs: Mapping[Box, Box]) -> None:
    """For nodes that were laid out afresh. A comment box that is torn keeps its larger part."""
    now = {was: box for box, was in pairs.items()}
    old_root, new_root = (
        {box: it for it in each.sections for box in it.boxes} for each in (before, after)
    )
    after.comments.clear()
    for comment in before.comments:
        boxes = [now[box] for box in comment.boxes if box in now]
        roots = Counter(new_root[box] for box in boxes)
        if len(roots) > len({old_root[box] for box in comment.boxes}):
            boxes = [box for box in boxes if new_root[box] is roots.most_common(1)[0][0]]
        if boxes:
            after.comments.append(CommentBox(comment.text, comment.color, boxes))
    for comment in after.comments[::-1]:
        placing.make_room_for(after, comment, measure)


def _cut_off_notice(boxes: list[Box]) -> str:
    boxes = [box for box in boxes if not box.is_alias]
    if not boxes:
        return ""
    name = f"`{boxes[0].title[:40]}`"
    if len(boxes) == 1:
        return f"{name} is no longer connected. It is kept, faded."
    return f"{name} and {len(boxes) - 1} more are no longer connected. They are kept, faded."
