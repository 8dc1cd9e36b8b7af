"""What a user changed about the automatic layout, and the `NAME.graph.layout` file that keeps it.

Each line stands alone and carries the format's version, so git can merge two files by keeping the
lines of both (`merge=union`). Lines that cannot be read are skipped.
"""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from wireplay_graphs.picture.parts import Box, Picture, Point
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.files import read_text, write_atomically

_LINE = re.compile(r'v1 ("(?:[^"\\]|\\.)*") (?:moved (-?[0-9]{1,7}) (-?[0-9]{1,7})|expanded)')
_OTHER_VERSION = re.compile(r"v(?!1 )[0-9]+ .*")


@dataclass(slots=True)
class Arrangement:
    """By box key. `foreign` has the lines of later versions, which are written back untouched."""

    offsets: dict[str, Point] = field(default_factory=dict)
    expanded: set[str] = field(default_factory=set)
    foreign: set[str] = field(default_factory=set)

    @classmethod
    def from_text(cls, text: str) -> Arrangement:
        """Of two lines for one box, the later in sorted order wins, whichever way a merge went."""
        found = cls()
        for line in sorted(map(str.strip, text.split("\n"))):
            if _OTHER_VERSION.fullmatch(line):
                found.foreign.add(line)
            elif entry := _LINE.fullmatch(line):
                try:
                    key = json.loads(entry[1])
                except ValueError:
                    continue
                if entry[2] is None:
                    found.expanded.add(key)
                else:
                    found.offsets[key] = float(entry[2]), float(entry[3])
        return found

    def to_text(self) -> str:
        lines = [*self.foreign, *(f"v1 {json.dumps(key)} expanded" for key in self.expanded)]
        for key, (across, down) in self.offsets.items():
            if round(across) or round(down):
                lines.append(f"v1 {json.dumps(key)} moved {round(across)} {round(down)}")
        return "".join(f"{line}\n" for line in sorted(lines))

    def move(self, box: Box, across: float, down: float) -> None:
        """Moves a box of a live picture, and remembers it."""
        box.x, box.y = box.x + across, box.y + down
        box.offset = self.offsets[box.key] = box.offset[0] + across, box.offset[1] + down

    def apply(self, picture: Picture) -> None:
        """Puts each box at its automatic place plus its offset."""
        for box in picture.boxes:
            offset = self.offsets.get(box.key, (0.0, 0.0))
            if offset != box.offset:
                box.x += offset[0] - box.offset[0]
                box.y += offset[1] - box.offset[1]
                box.offset = offset

    def follow(self, before: Picture, after: Picture) -> None:
        """After an edit that kept node ids, carries entries over to boxes whose key changed."""
        now = {box.node: box.key for box in after.boxes if not box.is_alias}
        keys = {box.key: now.get(box.node, box.key) for box in before.boxes if not box.is_alias}
        self.offsets = {keys.get(key, key): offset for key, offset in self.offsets.items()}
        self.expanded = {keys.get(key, key) for key in self.expanded}
        self.apply(after)

    def prune(self, picture: Picture) -> None:
        """Forgets boxes that are gone."""
        keys = {box.key for box in picture.boxes}
        self.offsets = {key: offset for key, offset in self.offsets.items() if key in keys}
        self.expanded &= keys


def layout_path(graph: Path) -> Path:
    return graph.with_name(f"{graph.name}.layout")


def load_arrangement(graph: Path) -> Arrangement:
    """The one beside a graph file, or an empty one if that is missing or cannot be read."""
    try:
        return Arrangement.from_text(read_text(layout_path(graph)))
    except GraphError:
        return Arrangement()


def save_arrangement(graph: Path, arrangement: Arrangement) -> None:
    """Makes no file for an empty one. Raises GraphError."""
    path, text = layout_path(graph), arrangement.to_text()
    # An emptied file stays: git cannot merge a deletion with another branch's change.
    if text or path.exists():
        write_atomically(path, text)
