"""Carries places from a picture to the one after an edit, so that untouched boxes stay put."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from itertools import chain

from wireplay_graphs.picture import placing
from wireplay_graphs.picture.parts import Box, CommentBox, Measure, Picture, Point, Section, Wire
from wireplay_graphs.picture.placing import Known
from wireplay_graphs.picture.theme import HEADER


def counterparts(before: Picture, after: Picture) -> dict[Box, Box]:
    """The earlier self of each box that had one. The edit must have kept node ids."""
    shared = set(before.sections).intersection(after.sections)
    changed = (each for each in before.sections if each not in shared)
    old = dict(chain.from_iterable(map(_named, changed)))
    found: dict[Box, Box] = {}
    taken: set[Box] = set()
    for section in after.sections:
        if section in shared:
            found.update(zip(section.boxes, section.boxes, strict=True))
            continue
        for name, box in _named(section):
            if (was := old.get(name)) and box not in found and was not in taken:
                found[box] = was
                taken.add(was)
    return found


def _named(section: Section) -> list[tuple[Hashable, Box]]:
    """A box goes by its first node or its own, and a local's pill by the pin that it feeds."""
    boxes = [box for box in section.boxes if box.nodes]
    named: list[tuple[Hashable, Box]] = [(box.nodes[0], box) for box in boxes]
    named += [(box.node, box) for box in boxes if box.node != box.nodes[0]]
    if len(boxes) < len(section.boxes):
        pills = [wire for wire in section.wires if wire.source.is_alias]
        named += [((it.target.nodes[0], it.input.label, it.source.node), it.source) for it in pills]
    return named


def follow(
    before: Picture,
    after: Picture,
    pairs: Mapping[Box, Box],
    wanted: Mapping[Box, Point],
    measure: Measure,
    keeps_automatic: bool = False,
) -> None:
    """Places `after`, whose unchanged roots may be `before`'s own. `pairs` are the counterparts.

    `wanted` has boxes that a user drops somewhere. With `keeps_automatic`, a changed root that no
    user has arranged is laid out afresh.
    """
    known, old = Known(), {each.node: each for each in before.sections}
    untouched = {it for it in after.sections if not wanted or wanted.keys().isdisjoint(it.boxes)}
    touched = [each for each in before.sections if each not in untouched]
    old_feeders = {wire.source for each in touched for wire in each.wires if wire.input.feeder}
    arranged = {box for each in touched if each.is_arranged for box in each.boxes}
    for section in after.sections:
        was = old.get(section.node)
        dropped = [box for box in section.boxes if box in wanted] if wanted else []
        if was is section and not dropped:
            known.still.add(section)
            continue
        kept = {box: pairs[box] for box in section.boxes if box in pairs}
        if was is None and not (section.boxes and section.boxes[0].is_loose):
            kept = {}  # a new func does not stand where its nodes stood
        section.is_arranged = bool(dropped) or not arranged.isdisjoint(kept.values())
        if was is not None:
            origin = was.rect.x, was.rect.y
        elif leader := next(iter(dropped or kept), None):
            x, y = wanted.get(leader) or kept[leader].rect[:2]
            origin = round(x - leader.x), round(y - leader.y)
        else:
            continue
        known.origins[section] = origin
        if section.is_arranged or not keeps_automatic:
            _recall_boxes(section, kept, old_feeders, wanted, known)
    frames = {each.node: each.rect for each in before.frames}
    for frame in after.frames:
        if frame.node in frames and not frame.sections:
            known.origins[frame] = frames[frame.node][:2]
        elif frame.node in frames and not any(each.node in old for each in frame.sections):
            x, y = frames[frame.node][:2]  # its first root goes inside it
            known.origins.setdefault(frame.sections[0], (x + 20, y + 38))
    _carry_points(before, after, pairs, known)
    now = {was: box for box, was in pairs.items()} if before.comments else {}
    for comment in before.comments:
        if boxes := [now[box] for box in comment.boxes if box in now]:
            after.comments.append(CommentBox(comment.text, comment.color, _with_new(boxes, pairs)))
    placing.place(after, known, measure)


def _recall_boxes(
    section: Section,
    kept: Mapping[Box, Box],
    old_feeders: set[Box],
    wanted: Mapping[Box, Point],
    known: Known,
) -> None:
    left, top = known.origins[section]
    readers = {wire.source: wire.target for wire in section.wires if wire.input.feeder}
    down = _way_off_the_line(section, kept)
    for box in section.boxes:
        if down and box in kept and box.is_loose and not kept[box].is_loose:
            known.wanted[box] = kept[box].x - left, kept[box].y - top + down
        elif box in wanted:
            known.wanted[box] = wanted[box][0] - left, wanted[box][1] - top
        elif was := kept.get(box):
            reader = readers.get(box) if was in old_feeders else None
            if reader and reader not in known.places and reader not in wanted:
                continue  # a new box has come between it and what it fed, so it goes with that
            # A box that feeds another grows to the left, so that its output stays where it was.
            wider = box.width - was.width
            known.places[box] = was.x - left - (wider if reader else 0), was.y - top
            if wider > 0 or box.height > was.height:
                known.widened[box] = 0 if reader else max(wider, 0)


def _way_off_the_line(section: Section, kept: Mapping[Box, Box]) -> float:
    """Boxes that were cut out of a row would look wired if its new wire ran behind them."""
    cut_off = [was for box, was in kept.items() if box.is_loose and not was.is_loose]
    for wire in section.wires if cut_off else ():
        source, target = kept.get(wire.source), kept.get(wire.target)
        if source and target and wire.input.type is None and not wire.target.is_loose:
            line = target.y + wire.input.y
            between = (it for it in cut_off if source.x < it.x < target.x)
            if any(it.y < line < it.y + it.height for it in between):
                return 2 * HEADER
    return 0


def _carry_points(before: Picture, after: Picture, pairs: Mapping[Box, Box], known: Known) -> None:
    def ends(wire: Wire, source: Box | None, target: Box | None) -> Hashable:
        return source, wire.output.label, target, wire.input.label, wire.input.type is None

    points = {ends(it, it.source, it.target): it.points for it in before.wires if it.points}
    for section in after.sections if points else ():
        if section in known.origins:
            left, top = known.origins[section]
            section.move(left - section.rect.x, top - section.rect.y)
            for wire in section.wires:
                wire.points = points.get(
                    ends(wire, pairs.get(wire.source), pairs.get(wire.target)), ()
                )


def _with_new(boxes: list[Box], pairs: Mapping[Box, Box]) -> list[Box]:
    """A pill that an edit brings is in the comment box of its reader."""
    return boxes + [it for box in boxes for it in box.feeders if it.is_alias and it not in pairs]
