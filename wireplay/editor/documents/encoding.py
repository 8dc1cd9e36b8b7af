"""Between a file's bytes and its text, so that an edit changes only what was edited."""

from __future__ import annotations

import codecs
import re
from collections import Counter

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_LINE_END = re.compile(r"\r\n|\r|\n")


def encode_like(text: str, model: bytes | None) -> bytes:
    """`text` with the byte-order mark, the encoding and the line ends of `model`."""
    model = model or b""
    mark = next((each for each in _MARKS if model.startswith(each)), b"")
    encoding = _MARKS.get(mark, "utf-8")
    old = model[len(mark) :].decode(encoding, "replace")
    return mark + (_with_ends_of(old, text) if "\r" in old else text).encode(encoding)


def _with_ends_of(old: str, text: str) -> str:
    """Where ends are mixed, a line that was there before keeps its own."""
    ends = _LINE_END.findall(old)
    usual = Counter(ends).most_common(1)[0][0]
    ends_by_line: dict[str, list[str]] = {}
    for line, end in reversed(list(zip(_LINE_END.split(old), ends, strict=False))):
        ends_by_line.setdefault(line, []).append(end)
    *lines, last = text.split("\n")
    written = ""
    parts = []
    for number, line in enumerate(lines):
        if len(lines) == len(ends):
            end = ends[number]
        else:
            end = own.pop() if (own := ends_by_line.get(line)) else usual
        if not line and end == "\n" and written == "\r":  # the two would read as one
            end = "\r\n"
        parts.append(line + end)
        written = end
    return "".join(parts) + last
