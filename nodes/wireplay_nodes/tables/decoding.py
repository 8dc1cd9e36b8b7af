"""The text of a data file, in whichever encoding a spreadsheet saved it."""

from __future__ import annotations

import codecs
import re
import unicodedata
from pathlib import Path

from wireplay_graphs.problems import Code, GraphError, Place, Problem
from wireplay_graphs.text.files import MAX_BYTES, normalise, read_bytes

SHEET_SUFFIXES = (".csv", ".tsv", ".txt")  # Excel saves cells between tabs as .txt
DATA_SUFFIXES = (*SHEET_SUFFIXES, ".json")

_WESTERN = "cp1252"
_LIKELY = [_WESTERN, "cp1250", "cp1251", "cp932", "gb18030", "cp949", "big5"]
_LIKELY += ["utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]
_MARKS = {
    codecs.BOM_UTF32_LE: "utf_32",
    codecs.BOM_UTF32_BE: "utf_32",
    codecs.BOM_UTF16_LE: "utf_16",
    codecs.BOM_UTF16_BE: "utf_16",
}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FOREIGN_WORD = re.compile(r"\w{0,20}[^\0-\x7f]\w{0,20}")


def read_data(path: Path, key: str) -> tuple[str, Problem | None]:
    """Its normalised text, and a warning if the encoding is a guess. Raises GraphError."""
    data = read_bytes(path, key)
    if len(data) > MAX_BYTES:
        message = f"a table has at most {MAX_BYTES >> 20} MiB; split it into several files"
        raise GraphError([Problem(message, key, code=Code.LIMIT)])
    if data.startswith(_WORKBOOKS):
        message = "this is a spreadsheet's own file under another name; save it as CSV"
        raise GraphError([Problem(message, key, code=Code.WRONG_FILE)])
    marked = next((name for mark, name in _MARKS.items() if data.startswith(mark)), "")
    encoding = marked or ("utf_8" if _is_utf8(data) else _guess(data))
    try:
        text = normalise(unicodedata.normalize("NFC", data.decode(encoding)), key)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        message = "this is not text in any usual encoding; save it as UTF-8"
        raise GraphError(
            [Problem(message, key, Place(line, 1), code=Code.UNREADABLE_FILE)]
        ) from None
    return text, None if encoding.startswith("utf") else _doubt(text, key, encoding)


def _is_utf8(data: bytes) -> bool:
    return b"\0" not in data and data.decode("utf-8", "ignore").encode() == data


def _guess(data: bytes) -> str:
    """A few accents cannot tell code pages apart, so the commonest wins wherever it is likely."""
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=_LIKELY)
    likely = [name for match in matches for name in match.could_be_from_charset]
    return _WESTERN if _WESTERN in likely or not likely else likely[0]


def _doubt(text: str, key: str, encoding: str) -> Problem | None:
    if (word := _FOREIGN_WORD.search(text)) is None:
        return None
    name = encoding.replace("cp125", "Windows-125")
    message = (
        f'this file is not UTF-8, and is read as {name}, which gives "{word[0]}"; '
        "to be sure of its letters, save it as UTF-8"
    )
    before = text[: word.start()].split("\n")
    place = Place(len(before), len(before[-1]) + 1)
    return Problem(message, key, place, is_warning=True, code=Code.AMBIGUOUS)
