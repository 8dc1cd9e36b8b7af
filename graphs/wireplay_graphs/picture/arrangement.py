"""What a user changed about the automatic layout, and the `NAME.graph.layout` file that keeps it.

Each line stands alone and carries the format's version, so git can merge two files by keeping the
lines of both (`merge=union`). Lines that cannot be read are skipped.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from wireplay_graphs.picture import placing
from wireplay_graphs.picture.parts import (
    Box,
    CommentBox,
    Measure,
    Picture,
    Point,
    Wire,
    around,
    shifted,
)
from wireplay_graphs.picture.theme import COMMENT_COLORS
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.files import read_text

MOST_POINTS = 64  # on one wire

_TEXT = r'"(?:[^"\\]|\\.)*"'
_POINT = r" -?[0-9]{1,7} -?[0-9]{1,7}"
_LINE = re.compile(
    rf"v1 (?P<old>{_TEXT}) (?:moved(?P<moved>{_POINT})|expanded)"
    rf"|v2 (?P<key>{_TEXT}) (?:root(?P<root>{_POINT})|at(?P<at>{_POINT})|auto(?P<auto>{_POINT})"
    rf"|via(?P<via>(?:{_POINT}){{1,{MOST_POINTS}}})"
    rf"|comment (?P<color>[a-z]+) (?P<text>{_TEXT})(?P<others>(?: {_TEXT})*))"
)
_LATER_VERSION = re.compile(r"v(?!1 )[0-9]+ .*")


class StoredComment(NamedTuple):
    keys: tuple[str, ...]
    color: str
    text: str


@dataclass(slots=True)
class Arrangement:
    """By the keys of boxes, roots and wires. A box's or a point's place counts from its root's.

    `offsets` come from version 1, which gave a box's distance from its automatic place.
    `foreign` has the lines of later versions, which are written back untouched.
    """

    offsets: dict[str, Point] = field(default_factory=dict)
    expanded: set[str] = field(default_factory=set)
    foreign: set[str] = field(default_factory=set)
    roots: dict[str, Point] = field(default_factory=dict)
    places: dict[str, Point] = field(default_factory=dict)
    # Places that yield in a merge, as nobody chose them.
    automatic: set[str] = field(default_factory=set)
    points: dict[str, tuple[Point, ...]] = field(default_factory=dict)
    comments: list[StoredComment] = field(default_factory=list)
    unarranged: set[str] = field(default_factory=set)  # roots that have places only by `whole`

    @classmethod
    def from_text(cls, text: str) -> Arrangement:
        """Of two lines for one box, the later in sorted order wins, whichever way a merge went."""
        found = cls()
        for line in sorted(set(map(str.strip, text.split("\n")))):
            if entry := _LINE.fullmatch(line):
                with suppress(ValueError):  # a broken escape
                    found._take(entry)
            elif _LATER_VERSION.fullmatch(line):
                found.foreign.add(line)
        return found

    def _take(self, entry: re.Match[str]) -> None:
        key = json.loads(entry["old"] or entry["key"])
        tables = {"moved": self.offsets, "root": self.roots, "at": self.places}
        if name := next((each for each in tables if entry[each]), None):
            tables[name][key] = _points(entry[name])[0]
        elif entry["auto"]:
            if key not in self.places or key in self.automatic:
                self.places[key] = _points(entry["auto"])[0]
                self.automatic.add(key)
        elif entry["via"]:
            self.points[key] = _points(entry["via"])
        elif entry["color"]:
            keys = (key, *map(json.loads, re.findall(_TEXT, entry["others"])))
            self.comments.append(StoredComment(keys, entry["color"], json.loads(entry["text"])))
        else:
            self.expanded.add(key)

    def to_text(self) -> str:
        lines = [*self.foreign, *(f"v1 {json.dumps(key)} expanded" for key in self.expanded)]
        lines += [f"v1 {json.dumps(key)} moved {_spelled(it)}" for key, it in self.offsets.items()]
        lines += [f"v2 {json.dumps(key)} root {_spelled(it)}" for key, it in self.roots.items()]
        for key, place in self.places.items():
            word = "auto" if key in self.automatic else "at"
            lines.append(f"v2 {json.dumps(key)} {word} {_spelled(place)}")
        lines += [f"v2 {json.dumps(key)} via {_spelled(*it)}" for key, it in self.points.items()]
        for (first, *others), color, text in self.comments:
            words = map(json.dumps, (text, *others))
            lines.append(f"v2 {json.dumps(first)} comment {color} {' '.join(words)}")
        return "".join(f"{line}\n" for line in sorted(lines))

    def after(self, picture: Picture, *, whole: bool = False) -> Arrangement:
        """What to store for a picture that was made with this one and has been edited since.

        Roots that no user has arranged go back to their automatic layout when the file is next
        opened, unless that would push an arranged one aside. With `whole`, all are kept.
        """
        found = Arrangement(foreign=self.foreign)
        found.expanded = {box.key for box in picture.boxes if box.is_expanded}
        for comment in picture.comments:
            keys = tuple(sorted(box.key for box in comment.boxes))
            found.comments.append(StoredComment(keys, comment.color, comment.text))
        is_arranged = any(each.is_arranged for each in picture.sections)
        if whole or is_arranged:
            found.roots = {each.key: each.rect[:2] for each in picture.sections}
            found.roots |= {each.key: each.rect[:2] for each in picture.frames if not each.sections}
        for section in picture.sections:
            left, top = section.rect[:2]
            if is_arranged and not section.is_automatic:
                would_push_others = around([section.extent, section.rect]) != section.extent
                section.is_arranged |= would_push_others
            if section.is_arranged or (whole and not section.is_automatic):
                found.places |= {box.key: (box.x - left, box.y - top) for box in section.boxes}
                found.automatic.update(box.key for box in section.boxes if not any(box.offset))
                found.unarranged.update([section.key] * (not section.is_arranged))
                for wire in filter(lambda each: each.points, section.wires):
                    found.points[_key_of(wire)] = shifted(wire.points, -left, -top)
        return found

    def keep_hidden(self, earlier: Arrangement, picture: Picture) -> None:
        """Takes over what `earlier` has for boxes and roots that a syntax error may be hiding."""
        shown = {each.key for each in picture.boxes} | {each.key for each in picture.sections}
        self.roots |= {key: it for key, it in earlier.roots.items() if key not in shown}
        self.places |= {key: it for key, it in earlier.places.items() if key not in shown}
        self.points |= {
            key: it for key, it in earlier.points.items() if key.rpartition(":")[0] not in shown
        }
        self.expanded |= earlier.expanded - shown
        self.automatic |= earlier.automatic - shown
        self.unarranged |= earlier.unarranged
        hidden = [each for each in earlier.comments if not shown.issuperset(each.keys)]
        texts = {each.text for each in hidden}
        self.comments = [each for each in self.comments if each.text not in texts] + hidden

    def apply(
        self,
        picture: Picture,
        measure: Measure,
        *,
        is_whole: bool = True,
        widened: Mapping[Box, float] = {},
    ) -> None:
        """Places a picture. One that has only some of the roots has them in one column.

        Others give way to the boxes of `widened`, which have grown by so much.
        """
        # Version 1 knew only one column, so its offsets count from that.
        known = placing.Known(in_columns=is_whole and not self.offsets, widened=dict(widened))
        for frame in picture.frames:
            if frame.key in self.roots and not frame.sections and is_whole:
                known.origins[frame] = self.roots[frame.key]
        for section in picture.sections:
            if section.key in self.roots and is_whole:
                known.origins[section] = self.roots[section.key]
            places = {it: self.places[it.key] for it in section.boxes if it.key in self.places}
            known.places |= places
            section.is_arranged = bool(places) and section.key not in self.unarranged
            for wire in section.wires:
                points = self.points.get(_key_of(wire), ()) if self.points else ()
                wire.points = shifted(points, *section.rect[:2])
        picture.comments = self._comments_of(picture, is_whole)
        placing.place(picture, known, measure)
        self._apply_offsets(picture, measure)

    def _apply_offsets(self, picture: Picture, measure: Measure) -> None:
        for section in picture.sections if self.offsets else ():
            for box in section.boxes:
                if box.key in self.offsets and box.key not in self.places:
                    box.move(*self.offsets[box.key])
                    section.is_arranged = True
        if self.offsets:
            placing.refit(picture, picture.sections, measure)

    def _comments_of(self, picture: Picture, is_whole: bool) -> list[CommentBox]:
        """One whose boxes have all gone stands round its root's first, so that its text is kept."""
        boxes = {box.key: box for box in picture.boxes} if self.comments else {}
        firsts = {each.key: each.boxes[:1] for each in picture.sections}
        found = []
        for keys, color, text in self.comments:
            members = [boxes[key] for key in keys if key in boxes]
            members = members or firsts.get(keys[0].partition("/")[0], [])
            if is_whole:
                members = members or list(boxes.values())[:1]
            if members:
                found.append(
                    CommentBox(text, color if color in COMMENT_COLORS else "grey", members)
                )
        return found


def _points(text: str) -> tuple[Point, ...]:
    numbers = list(map(float, text.split()))
    return tuple(zip(numbers[::2], numbers[1::2], strict=True))


def _spelled(*points: Point) -> str:
    return " ".join(str(round(number)) for point in points for number in point)


def _key_of(wire: Wire) -> str:
    """Only one wire leads into a pin."""
    pin = wire.input.label or ("value" if wire.input.type else "signal")
    same = [each for each in wire.target.inputs if each.label == wire.input.label]
    nth = same.index(wire.input) if wire.input.label and wire.input in same else 0
    return f"{wire.target.key}:{pin}" + (f"#{nth + 1}" if nth else "")


def layout_path(graph: Path) -> Path:
    return graph.with_name(f"{graph.name}.layout")


def load_arrangement(graph: Path) -> Arrangement:
    """The one beside a graph file, or an empty one if that is missing or cannot be read."""
    try:
        return Arrangement.from_text(read_text(layout_path(graph)))
    except GraphError:
        return Arrangement()
