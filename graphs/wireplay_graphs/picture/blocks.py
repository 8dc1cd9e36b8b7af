"""Where whole roots and states stand: in columns at first, and later only clear of each other."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Sequence
from math import ceil

from wireplay_graphs.picture.parts import Frame, Rect, Section, around, grown
from wireplay_graphs.picture.room import collide
from wireplay_graphs.picture.theme import HEADER

Block = Section | Frame

_GAP = 32.0
_COLUMN_GAP = 96.0
_GRID = 24  # roots start on it, so that a small edit does not move those below
_PADDING = 20.0  # inside a state's frame
_TITLE = HEADER + _PADDING / 2
_TALLEST_LONE_COLUMN = 1800.0
_SCREEN_SHAPE = 1.7
_MOST_MOVES_EACH = 50


def rect_of(block: Block) -> Rect:
    return block.rect if isinstance(block, Frame) else block.extent


def move(block: Block, across: float, down: float) -> None:
    if isinstance(block, Section):
        block.move(across, down)
        return
    block.rect = block.rect.moved(across, down)
    for section in block.sections:
        section.move(across, down)


def fit_frame(frame: Frame) -> None:
    """Round its roots as they are now. One with none stays where it is."""
    x, y, width, height = frame.rect.x + _PADDING, frame.rect.y + _TITLE, 0.0, 0.0
    if frame.sections:
        x, y, width, height = around([each.extent for each in frame.sections])
    width = max(width, frame.least_width) + 2 * _PADDING
    frame.rect = Rect(x - _PADDING, y - _TITLE, width, height + _TITLE + _PADDING)


def stack(blocks: Sequence[Block], left: float = 0.0, top: float = 0.0) -> None:
    for block in blocks:
        rect = rect_of(block)
        move(block, left - rect.x, ceil(top / _GRID) * _GRID - rect.y)
        top = rect_of(block).bottom + (_GAP if isinstance(block, Section) else _GAP / 2)


def stack_in_columns(blocks: Sequence[Block]) -> None:
    """In file order, down one column after another, so that the whole is shaped like a screen."""
    total = sum(rect_of(each).height + _GAP for each in blocks)
    counts = range(1, 2 + int(total // _TALLEST_LONE_COLUMN) * (total > _TALLEST_LONE_COLUMN))
    left = 0.0
    for column in min((_columns(blocks, total / it) for it in counts[:24]), key=_screen_needed):
        stack(column, left)
        left += _width(column)


def _columns(blocks: Sequence[Block], height: float) -> list[list[Block]]:
    columns: list[list[Block]] = [[]]
    filled = 0.0
    for block in blocks:
        own = rect_of(block).height + _GAP
        if columns[-1] and filled + own / 2 > height * len(columns):
            columns.append([])
        columns[-1].append(block)
        filled += own
    return columns


def _width(column: list[Block]) -> float:
    widest = max((rect_of(each).width for each in column), default=0)
    return ceil((widest + _COLUMN_GAP) / _GRID) * _GRID


def _screen_needed(columns: list[list[Block]]) -> float:
    height = max(sum(rect_of(each).height + _GAP for each in column) for column in columns)
    return max(sum(map(_width, columns)), height * _SCREEN_SHAPE)


def append(block: Block, earlier: Block, placed: Sequence[Block]) -> None:
    """At the foot of the column that `earlier` is in, where nothing has to give way."""
    left, width = rect_of(earlier).x, rect_of(block).width
    rects = (rect_of(each) for each in placed)
    foot = max(each.bottom for each in rects if each.x <= left + width and left <= each.right)
    stack([block], left, foot + _GAP)


def separate(blocks: Sequence[Block], changed: Collection[Block]) -> None:
    """Where two collide, the lower goes down or the later goes right."""
    queue = deque(each for each in blocks if each in changed)
    rects = {each: rect_of(each) for each in blocks}
    for _ in range(_MOST_MOVES_EACH * len(blocks)):
        if not queue:
            break
        block = queue.popleft()
        left, top, width, height = grown(rects[block], _GAP)
        near = [
            other
            for other, (x, y, across, down) in rects.items()
            if top - down <= y <= top + height and left - across <= x <= left + width
        ]
        for other in near:
            if other is not block and (moved := _part(block, other)):
                rects[moved] = rect_of(moved)
                if moved not in queue:
                    queue.append(moved)
                if moved is block:
                    break


def _part(one: Block, other: Block) -> Block | None:
    upper, lower = sorted((one, other), key=lambda each: rect_of(each).y)
    left, right = sorted((one, other), key=lambda each: rect_of(each).x)
    if not (down := _way_out(upper, lower, 1)):
        return None
    is_next_column = rect_of(right).x - rect_of(left).x > 2 * _COLUMN_GAP
    if is_next_column and (across := _way_out(left, right, 0)) < down:
        move(right, across, 0)
        return right
    move(lower, 0, down)
    return lower


def _way_out(still: Block, moving: Block, axis: int) -> float:
    """How far right (0) or down (1) one must go to be clear of the other."""
    ours, theirs, by = _solid(still, moving), _solid(moving, still), 0.0
    while True:
        shifted = [each.moved(by * (1 - axis), by * axis) for each in theirs]
        both = around(shifted)
        near = [each for each in ours if collide(each, both)]
        pairs = ((it, each) for it in near for each in shifted if collide(it, each))
        overlap = max((a[axis] + a[axis + 2] + _GAP - b[axis] for a, b in pairs), default=0)
        if not overlap:
            return by
        by += ceil(overlap)


def _solid(block: Block, other: Block) -> list[Rect]:
    """What a user has arranged may be tucked in between another root's boxes."""
    sections = block.sections if isinstance(block, Frame) else [block]
    if isinstance(block, Frame):
        is_open = isinstance(other, Section) and other.boxes and other.boxes[0].is_loose
    else:
        is_open = block.is_arranged or (isinstance(other, Section) and other.is_arranged)
    return [box.rect for each in sections for box in each.boxes] if is_open else [rect_of(block)]
