"""The tags of text with `markup`. What is not a proper tag stays as it is written."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from wireplay_engine.world.plain_text import escape as escape
from wireplay_engine.world.plain_text import unescape as unescape
from wireplay_engine.world.values import Color

PICTURE = "\ufffc"  # the character that stands for an inline picture

_TAG = re.compile(r"\[\[|\[(/?)(b|color|size|image)(?:=([^\[\]\n]*))?\]")
OPENINGS = ("[[", "[/", "[b]", "[b=", "[color", "[size", "[image")  # each tag begins with one
_LIKE_A_TAG = re.compile(r"\[\[|\[(?:/([A-Za-z_]+)|([A-Za-z_]+) ?=[^\[\]\n]*)\]")
_SIZE = re.compile(r"(\d{1,4}(?:\.\d+)?)(%?)")
_SHEET_OPTION = re.compile(r" +(frame|columns|rows)=(\d{1,6})$")
_FORMS = {
    "b": "[b]",
    "color": "[color=#ff8800]",
    "size": "[size=30] or [size=150%]",
    "image": "[image=coin.png] or [image=icons.png frame=3 columns=8 rows=2]",
}


class InlinePicture(NamedTuple):
    image: str
    frame: int = 0
    columns: int = 1
    rows: int = 1


class Style(NamedTuple):
    """`scale` multiplies the text's size, and no `color` is the text's own."""

    bold: bool
    scale: float = 1.0
    color: Color | None = None
    picture: InlinePicture | None = None


class Marked(NamedTuple):
    spans: list[tuple[str, Style]]
    mistakes: list[str]


def values_make_tags(parts: Sequence[str], values: Sequence[str]) -> bool:
    """Whether values that are put between literal parts give a tag a bracket or its name."""
    pieces = [parts[0], *chain.from_iterable(zip(values, parts[1:], strict=True))]
    origins = "".join("pv"[number % 2] * len(piece) for number, piece in enumerate(pieces))
    for tag in _TAG.finditer("".join(pieces)):
        name_end = tag.end() if tag[3] is None else tag.start(3)
        if "v" in origins[tag.start() : name_end] or origins[tag.end() - 1] == "v":
            return True
    return False


def parse(text: str, size: float, bold: bool) -> Marked:
    """Each kind of tag nests by itself, and one that is left open lasts to the end."""
    bolds, scales = [bold], [1.0]
    colors: list[Color | None] = [None]
    stacks = {"b": bolds, "size": scales, "color": colors}
    marked, done = Marked([], []), 0

    def add(piece: str, picture: InlinePicture | None = None) -> None:
        if piece:
            marked.spans.append(
                (unescape(piece), Style(bolds[-1], scales[-1], colors[-1], picture))
            )

    for tag in _TAG.finditer(text):
        add(text[done : tag.start()])
        done, (closes, name, value) = tag.end(), tag.groups()
        value = unescape(value or "").strip().strip("\"'")
        try:
            if name is None:
                add("[")
            elif closes:
                stack: list[object] = stacks.get(name, [])  # type: ignore[assignment]
                if len(stack) < 2 or value:
                    raise ValueError(f"`{tag[0]}` closes nothing")
                stack.pop()
            elif name == "b" and not value:
                bolds.append(True)
            elif name == "color" and value:
                colors.append(Color.parse(value))
            elif name == "size" and (found := _SIZE.fullmatch(value)) and float(found[1]):
                scales.append(float(found[1]) / (100 if found[2] else size))
            elif name == "image" and value:
                add(PICTURE, _picture(value))
            else:
                raise ValueError(f"write `{tag[0][:40]}` like {_FORMS[name]}")
        except ValueError as error:
            marked.mistakes.append(str(error))
            add(tag[0])
    add(text[done:])
    return marked


def unknown_tags(text: str) -> list[str]:
    """A warning for each name that is written as only a tag is: closed, or with a value."""
    found = (it for it in _LIKE_A_TAG.finditer(text) if it[0] != "[[" and not _TAG.match(it[0]))
    by_name = {it[1] or it[2]: it[0][:40] for it in reversed(list(found))}
    known = "the tags are [b], [color=...], [size=...] and [image=...]"
    return [f"`{tag}` is no tag, and shows as it is written; {known}" for tag in by_name.values()]


def _picture(value: str) -> InlinePicture:
    options = {"frame": 0, "columns": 1, "rows": 1}
    for _ in range(len(options)):
        if found := _SHEET_OPTION.search(value[-40:]):
            value, options[found[1]] = value[: -len(found[0])].rstrip("\"'"), int(found[2])
    columns, rows = max(1, options["columns"]), max(1, options["rows"])
    return InlinePicture(value, options["frame"], columns, rows)
