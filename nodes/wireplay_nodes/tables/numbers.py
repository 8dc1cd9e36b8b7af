"""Numbers as spreadsheets write them: `1,5`, `1.234,5`, `1 234`, `25%` and `1E+03`."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from wireplay_nodes.tables.source import BadValue, quoted

_GAPS = re.compile("(?<=\\d)[ '\u2019_](?=\\d{3}(?!\\d))")
_PARTS = re.compile(r"([-+]?)([\d.,]{1,400})((?:e[-+]?\d{1,3})?)\s*(%?)", re.IGNORECASE)
_PLAIN = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]{1,20})?")
_OTHER_MARK = {".": ",", ",": "."}
# By the decimal mark. The other mark may stand between groups of digits, Indian ones too.
_FORMS = {
    mark: re.compile(
        rf"(?:\d+|[1-9]\d{{0,2}}(?:[{other}]\d{{2,3}})*[{other}]\d{{3}})(?:[{mark}]\d*)?|[{mark}]\d+"
    )
    for mark, other in _OTHER_MARK.items()
}


def decimal_mark(texts: Iterable[str]) -> str:
    """The one that these numbers show, or "" if they show neither or both."""
    marks: set[str] = set()
    for text in texts:
        could_show_more = "," in text or (
            "." in text and not ("." in marks and _PLAIN.fullmatch(text))
        )
        if could_show_more and len(readings := _readings(text)) == 1:
            marks |= readings.keys()
    return marks.pop() if len(marks) == 1 else ""


def read_float(text: str, mark: str, usual: str) -> float:
    """`mark` is the decimal mark that the file has shown, and `usual` that of files of its kind."""
    if (mark or usual) == "." and _PLAIN.fullmatch(text):
        return float(text)
    number = float(_choose(text, _readings(text), mark, usual, "a number"))
    if not math.isfinite(number):
        raise BadValue(f"{quoted(text)} is too large for a float")
    return number


def read_int(text: str, mark: str, usual: str) -> int:
    if text.isdecimal() and len(text) < 19:
        return int(text)
    readings = _readings(text)
    if not mark and usual == "." and "." in readings:
        readings = {".": readings["."]}
    elif not mark:
        readings = {each: it for each, it in readings.items() if it == int(it)}
    number = _choose(text, readings, mark, usual, "a whole number")
    if number != int(number) or "%" in text:
        raise BadValue(f"{quoted(text)} is not a whole number")
    if not -(1 << 63) <= number < 1 << 63:
        raise BadValue(f"{quoted(text)} is too large for an int")
    return int(number)


def _choose(text: str, readings: dict[str, Decimal], mark: str, usual: str, what: str) -> Decimal:
    if not readings:
        raise BadValue(f"{quoted(text)} is not {what}")
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if mark or (usual and usual in text):
        return readings[mark or usual]
    small, large = sorted(readings.values(), key=abs)
    fix = f"write {large.normalize():f}, or else {text}0"
    raise BadValue(f"{quoted(text)} could be {large.normalize():f} or {small.normalize():f}; {fix}")


def _readings(text: str) -> dict[str, Decimal]:
    """What it means with each decimal mark that fits it."""
    parts = _PARTS.fullmatch(
        _GAPS.sub("", unicodedata.normalize("NFKC", text)).replace("\u2212", "-")
    )
    if parts is None:
        return {}
    sign, digits, exponent, percent = parts.groups()
    readings = {}
    for mark, form in _FORMS.items():
        if form.fullmatch(digits):
            plain = digits.replace(_OTHER_MARK[mark], "").replace(mark, ".")
            number = Decimal(sign + plain + exponent)
            readings[mark] = number.scaleb(-2) if percent else number
    return readings
