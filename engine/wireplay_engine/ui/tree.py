"""Works out where every widget is. Drawing and clicking both use this, so they always agree.

A pass gives each box its room, from the top; measures, from the bottom; and places, from the top.
Each box remembers what a pass made of it, so a change goes only as far as it makes a difference.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from wireplay_engine.rendering.view import Rect
from wireplay_engine.ui.boxes import ANCHORS, MIDDLE, Box, Pair, Slot, choose
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.ui.widget import Widget

_NO_SLOT: Slot = ((0.0, 0.0), (0.0, 0.0), MIDDLE, None)


class _Memo:
    """What one pass made of one box."""

    __slots__ = ("corner", "grow", "handed_down", "largest", "room", "slot", "wanted")

    def __init__(self) -> None:
        self.room: float | None = None
        self.wanted = self.largest = self.corner = (0.0, 0.0)
        self.grow = 0.0
        self.slot = _NO_SLOT
        self.handed_down: object = None  # all that its children's places depend on


class Tree:
    """An outermost widget and those in it, parents first.

    Where a row lets widgets grow, a second pass wraps their text at the widths from the first.
    """

    def __init__(self, boxes: list[Box]) -> None:
        self.boxes = boxes
        self._screen: Vec2 | None = None
        self._memos: list[dict[Box, _Memo]] = []  # of each pass
        self._granted: dict[Box, float] = {}

    def lay_out(self, screen: Vec2, changed: Iterable[Box] | None = None) -> list[Box]:
        """Gives the boxes that it has placed anew. With None, all of them may have changed."""
        if changed is None or screen != self._screen:
            self._screen, self._granted, changed = screen, {}, self.boxes
            self._memos = [{box: _Memo() for box in self.boxes}]
        changed = dict.fromkeys(changed)
        first = last = _Pass(self._memos[0], screen, {}, changed)
        first.run(self.boxes[0], changed)
        regranted = [box for box in first.placed if self._note_grant(box)]
        if len(self._memos) == 2 and not self._granted:
            return self.lay_out(screen)
        if self._granted:
            if len(self._memos) == 1:
                self._memos.append({box: _Memo() for box in self.boxes})
                regranted = self.boxes
            last = _Pass(self._memos[1], screen, self._granted, changed | dict.fromkeys(regranted))
            last.run(self.boxes[0], [*first.placed, *regranted])
        for box in (first.disturbed | last.disturbed).difference(last.placed):
            memo = self._memos[-1][box]
            box.room, box.corner = memo.room or 0.0, list(memo.corner)
            box.size, box.pivot = list(memo.slot[1]), memo.slot[2]
        return last.placed

    def _note_grant(self, box: Box) -> bool:
        """Says whether it is another than before."""
        before, width = self._granted.pop(box, None), self._memos[0][box].slot[3]
        if width is not None:
            self._granted[box] = width
        return width != before


class _Pass:
    """`disturbed` are the boxes that it has used as scratch space."""

    def __init__(
        self,
        memos: dict[Box, _Memo],
        screen: Vec2,
        granted: dict[Box, float],
        changed: dict[Box, None],
    ) -> None:
        self.placed: list[Box] = []
        self.disturbed: set[Box] = set()
        self._memos, self._screen, self._granted, self._changed = memos, screen, granted, changed
        self._visited: dict[Box, list[Box]] = {}  # and which of their children were
        self._unsettled: set[Box] = set()  # those whose children must all be arranged again
        self._to_check: set[Box] = set()  # those whose largest child may be another

    def run(self, root: Box, wanted: Iterable[Box]) -> None:
        """It places the `wanted` boxes in any case."""
        ways: dict[Box, list[Box]] = {root: []}  # towards those, from each of their ancestors
        for box in wanted:
            below: list[Box] = []
            while box not in ways:
                assert box.parent is not None
                ways[box], below, box = below, [box], box.parent
            ways[box] += below
        for box, is_new in reversed(self._give_rooms(root, ways)):
            self._measure(box, is_new)
        self._place_all(root)

    def _give_rooms(self, root: Box, ways: dict[Box, list[Box]]) -> list[tuple[Box, bool]]:
        """Gives the boxes to visit, parents first, and whether each has changed itself."""
        found, stack = [], [root]
        while stack:
            box = stack.pop()
            memo, box.room, box.screen = self._memos[box], 0.0, self._screen
            box.granted = self._granted.get(box)
            box.widget._guard("layout", _give_room, box)
            is_new, memo.room = box in self._changed or box.room != memo.room, box.room
            if is_new or box in ways:
                found.append((box, is_new))
                self._visited[box] = []
                if box.parent is not None:
                    self._visited[box.parent].append(box)
                stack += box.children if is_new else ways[box]
            else:
                self.disturbed.add(box)
        return found

    def _measure(self, box: Box, is_new: bool) -> None:
        memo = self._memos[box]
        if not (is_new or box in self._unsettled or box in self._to_check):
            return
        largest = self._largest_in(box)
        if not (is_new or box in self._unsettled) and largest == memo.largest:
            return
        self._unsettled.add(box)
        self._load(box.children)
        box.largest = memo.largest = largest
        box.size, box.granted = [0.0, 0.0], self._granted.get(box)
        box.widget._guard("layout", _measure, box)
        before, memo.wanted = memo.wanted, (box.size[0], box.size[1])
        grow, memo.grow = memo.grow, box.widget._fields.grow
        if (parent := box.parent) is None:
            return
        if parent.widget._moves_others(before, memo.wanted, grow != memo.grow):
            self._unsettled.add(parent)
        for old, new, most in zip(before, memo.wanted, self._memos[parent].largest, strict=True):
            if old != new and (old >= most or new > most):
                self._to_check.add(parent)

    def _largest_in(self, box: Box) -> Pair:
        if not box.children:
            return 0.0, 0.0
        memos = self._memos
        sizes = [memos[child].wanted for child in box.children]
        return max(sizes)[0], max([size[1] for size in sizes])

    def _load(self, boxes: list[Box]) -> None:
        """As they are before their parent arranges them."""
        self.disturbed.update(boxes)
        for box in boxes:
            box.size, box.corner = list(self._memos[box].wanted), [0.0, 0.0]
            box.pivot, box.granted = MIDDLE, None

    def _place_all(self, root: Box) -> None:
        memos, visited = self._memos, self._visited
        self._load([root])
        root.widget._guard("layout", _anchor_on_screen, root)
        memos[root].slot, stack = _slot_of(root), [root]
        while stack:
            self.placed.append(box := stack.pop())
            memo, guard = memos[box], box.widget._guard
            box.corner, box.size, box.pivot = list(memo.slot[0]), list(memo.slot[1]), memo.slot[2]
            box.room, box.largest = memo.room or 0.0, memo.largest
            box.clear()
            guard("layout", _place, box)
            memo.corner = box.corner[0], box.corner[1]
            if not box.children:
                box.overflow = Box.overflow
                continue
            inherited = box.scale, box.shift, box.opacity, box.layer, box.is_modal
            before, memo.handed_down = memo.handed_down, (inherited, memo.corner, memo.slot[1])
            if before != memo.handed_down or box in self._unsettled or box.scrolls:
                self._load(children := box.children)
                guard("layout", box.widget._arrange, box)
            else:
                self._load(children := visited.get(box, []))
                for child in children:
                    guard("layout", box.widget._arrange_again, box, child, memos[child].slot)
            inherits_anew = not isinstance(before, tuple) or before[0] != inherited
            for child in reversed(children):
                former, memos[child].slot = memos[child].slot, _slot_of(child)
                if inherits_anew or child in visited or former != memos[child].slot:
                    stack.append(child)


def _slot_of(box: Box) -> Slot:
    return (box.corner[0], box.corner[1]), (box.size[0], box.size[1]), box.pivot, box.granted


def _margin(widget: Widget) -> float:
    return 0.0 if widget.anchor == "fill" else widget.margin


def _give_room(box: Box) -> None:
    widget, parent = box.widget, box.parent
    if parent is None:
        box.room = widget.size[0] or box.screen[0] - 2 * _margin(widget)
    else:
        box.room = box.granted or widget.size[0] or parent.widget._room_inside(parent)
    choose("anchor", widget.anchor, ANCHORS)


def _measure(box: Box) -> None:
    width, height = box.granted or box.widget.size[0], box.widget.size[1]
    content = (width, height) if width and height else box.widget._measure(box)
    box.size = [max(0.0, width or content[0]), max(0.0, height or content[1])]


def _anchor_on_screen(box: Box) -> None:
    box.anchor_in([0.0, 0.0], box.screen, _margin(box.widget))


def _place(box: Box) -> None:
    widget, parent, owner = box.widget, box.parent, box.widget.game_object
    if parent is not None:
        box.scale, box.shift, box.opacity = parent.scale, parent.shift, parent.opacity
        box.layer, box.is_modal = parent.layer, parent.is_modal
    box.opacity *= min(1.0, max(0.0, widget.opacity))
    box.layer += widget.layer
    box.is_modal |= widget._is_modal()
    (x, y), (width, height) = box.corner, box.size
    x, y = x + widget.offset[0], y + widget.offset[1]
    if parent is None or parent.widget.game_object is not owner:
        position, scale = owner.position, owner.scale
        x, y = x + position.x, y + position.y
        if scale != (1.0, 1.0):
            pivot = Vec2(x + width * box.pivot[0], y + height * box.pivot[1])
            box.shift += (pivot - pivot * scale) * box.scale
            box.scale *= scale
    box.corner = [x, y]
    (scale_x, scale_y), (shift_x, shift_y) = box.scale, box.shift
    left, right = sorted((x * scale_x + shift_x, (x + width) * scale_x + shift_x))
    top, bottom = sorted((y * scale_y + shift_y, (y + height) * scale_y + shift_y))
    box.laid = Rect(left, top, right, bottom)
