"""Gives a picture's boxes their final places, from what is known of where they should be."""

from __future__ import annotations

import textwrap
from collections.abc import Collection
from dataclasses import dataclass, field

from wireplay_graphs.picture import blocks
from wireplay_graphs.picture.blocks import Block
from wireplay_graphs.picture.parts import (
    Box,
    CommentBox,
    Measure,
    Picture,
    Point,
    Rect,
    Section,
    around,
    around_boxes,
    grown,
    shifted,
)
from wireplay_graphs.picture.room import Room, collide
from wireplay_graphs.picture.routing import reroute
from wireplay_graphs.picture.theme import COMMENT_PADDING, LINE, TITLE_SIZE

_NARROWEST_COMMENT = 150.0
_MOST_COMMENT_LINES = 12


@dataclass
class Known:
    """A root with none of its boxes here is laid out automatically.

    `origins` has the corner of each root's automatic layout, and of each empty state.
    """

    origins: dict[Block, Point] = field(default_factory=dict)
    places: dict[Box, Point] = field(default_factory=dict)  # from their root's origin
    wanted: dict[Box, Point] = field(default_factory=dict)  # the same, but they may give way
    widened: dict[Box, float] = field(default_factory=dict)  # others give way to these
    still: set[Section] = field(default_factory=set)  # they are placed already, and unchanged
    in_columns: bool = True


def place(picture: Picture, known: Known, measure: Measure) -> None:
    changed: set[Block] = set()
    for section in picture.sections:
        if section not in known.still:
            x, y = known.origins.get(section, (0, 0))
            section.move(x - section.rect.x, y - section.rect.y)
            _place_boxes(section, known)
            changed.add(section)
    _fit_comments(picture, measure)
    _fit_sections(picture, [each for each in picture.sections if each in changed])
    placed: set[Block] = {*known.origins, *known.still}
    for frame in picture.frames:
        x, y = known.origins.get(frame, (0, 0))
        frame.rect = Rect(x, y, 0, 0)
        if not placed.isdisjoint(frame.sections):
            placed.add(frame)
            _add_the_new(frame.sections, placed)
            blocks.separate(frame.sections, changed)
        else:
            blocks.stack(frame.sections)
        blocks.fit_frame(frame)
        if not frame.sections or not changed.isdisjoint(frame.sections):
            changed.add(frame)
    if not placed:
        (blocks.stack_in_columns if known.in_columns else blocks.stack)(picture.blocks)
    else:
        _add_the_new(picture.blocks, placed)
        blocks.separate(picture.blocks, changed)
    _fit_comments(picture, measure)


def _place_boxes(section: Section, known: Known) -> None:
    left, top = section.rect[:2]
    placed, wanted = [], {}
    for box in section.boxes:
        if box.offset != (0, 0):
            box.move(-box.offset[0], -box.offset[1])
        if box in known.wanted:
            x, y = known.wanted[box]
            wanted[box] = left + x, top + y
        elif place := known.places.get(box):
            placed.append(box)
            across, down = left + place[0] - box.x, top + place[1] - box.y
            if across or down:
                box.move(round(across), round(down))
    widened = [box for box in placed if box in known.widened] if known.widened else []
    if widened or wanted or 0 < len(placed) < len(section.boxes):
        room = Room(section, placed)
        for box in widened:
            room.widen(box, known.widened[box])
        room.place_the_rest(wanted)


def _add_the_new(among: Collection[Block], placed: Collection[Block]) -> None:
    standing = [each for each in among if each in placed]
    earlier = standing[0]
    for block in among:
        if block not in placed:
            blocks.append(block, earlier, standing)
            standing.append(block)
        earlier = block


def move(picture: Picture, boxes: Collection[Box], by: Point, measure: Measure) -> None:
    """Moves boxes as a user does. Reroute points go along if both ends of their wire do."""
    chosen = set(boxes)
    sections = [each for each in picture.sections if not chosen.isdisjoint(each.boxes)]
    for box in boxes:
        box.move(*by)
    for section in sections:
        section.is_arranged = True
        for wire in section.wires:
            if wire.points and wire.source in chosen and wire.target in chosen:
                wire.points = shifted(wire.points, *by)
    refit(picture, sections, measure)


def tidy(picture: Picture, boxes: Collection[Box], measure: Measure) -> None:
    """They go back to their automatic places in their roots, and the others give way."""
    chosen = set(boxes)
    sections = [each for each in picture.sections if not chosen.isdisjoint(each.boxes)]
    for box in boxes:
        box.move(-box.offset[0], -box.offset[1])
    for section in sections:
        room = Room(section, section.boxes)
        for box in filter(chosen.__contains__, section.boxes):
            room.widen(box, 0)
        for wire in section.wires:
            wire.points = () if wire.target in chosen else wire.points
        has_points = any(wire.points for wire in section.wires)
        section.is_arranged &= has_points or any(any(box.offset) for box in section.boxes)
    refit(picture, sections, measure)
    clear_the_way(picture, boxes, measure)


def refit(picture: Picture, sections: Collection[Section], measure: Measure) -> None:
    """After boxes, reroute points or comment boxes of these roots have changed."""
    _fit_comments(picture, measure)
    _fit_sections(picture, sections)
    for frame in picture.frames:
        blocks.fit_frame(frame)


def clear_the_way(picture: Picture, boxes: Collection[Box], measure: Measure) -> None:
    """Other roots and states give way to the roots of these boxes."""
    chosen = set(boxes)
    changed: set[Block] = {each for each in picture.sections if not chosen.isdisjoint(each.boxes)}
    for frame in picture.frames:
        if not changed.isdisjoint(frame.sections):
            blocks.separate(frame.sections, changed)
            blocks.fit_frame(frame)
            changed.add(frame)
    blocks.separate(picture.blocks, changed)
    _fit_comments(picture, measure)


def make_room_for(picture: Picture, comment: CommentBox, measure: Measure) -> None:
    """Its boxes go down until no other covers its text."""
    members = set(comment.boxes)
    sections = [each for each in picture.sections if not members.isdisjoint(each.boxes)]
    refit(picture, sections, measure)
    others = [box for each in sections for box in each.boxes if box not in members]
    header, down = comment.rect._replace(height=comment.header), 0.0
    while hits := [box for box in others if collide(grown(header, -4).moved(0, down), box)]:
        down = max(box.y + box.height for box in hits) + 6 - header.y
    if down:
        move(picture, comment.boxes, (0, round(down)), measure)
        for section in sections:
            room = Room(section, section.boxes)
            for box in filter(members.__contains__, section.boxes):
                room.widen(box, 0)
        refit(picture, sections, measure)
    clear_the_way(picture, members, measure)


def _fit_sections(picture: Picture, sections: Collection[Section]) -> None:
    for section in sections:
        points = [Rect(*point, 0, 0) for wire in section.wires for point in wire.points]
        section.is_automatic = all(box.offset == (0, 0) for box in section.boxes)
        rects = [section.rect if section.is_automatic else around_boxes(section.boxes)]
        own = set(section.boxes) if picture.comments else set()
        rects += [each.rect for each in picture.comments if own.issuperset(each.boxes)]
        section.extent = around(rects + points)
        reroute(section.wires, section.boxes)


def _fit_comments(picture: Picture, measure: Measure) -> None:
    """A smaller one inside another is drawn inside it."""
    picture.comments.sort(key=lambda each: -len(each.boxes))
    done: list[CommentBox] = []
    for comment in reversed(picture.comments):
        members = set(comment.boxes)
        inner = [each.rect for each in done if members.issuperset(each.boxes)]
        rect = grown(around([box.rect for box in comment.boxes] + inner), COMMENT_PADDING)
        whole = measure(comment.text, TITLE_SIZE, True)
        width = max(rect.width, min(_NARROWEST_COMMENT, whole + 2 * COMMENT_PADDING))
        comment.lines = _wrapped(comment.text, width - 2 * COMMENT_PADDING, measure)
        comment.header = LINE * len(comment.lines) + 10
        comment.rect = Rect(rect.x, rect.y - comment.header, width, rect.height + comment.header)
        done.append(comment)


def _wrapped(text: str, width: float, measure: Measure) -> tuple[str, ...]:
    lines: list[str] = []
    for paragraph in text[:2000].split("\n"):
        whole = measure(paragraph, TITLE_SIZE, True)
        columns = len(paragraph) if whole <= width else int(0.92 * len(paragraph) * width / whole)
        lines += textwrap.wrap(paragraph, max(columns, 4)) or [""]
    if len(lines) > _MOST_COMMENT_LINES:
        lines[_MOST_COMMENT_LINES - 1 :] = ["…"]
    return tuple(lines)
