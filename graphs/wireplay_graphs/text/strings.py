"""Literals: their values, their spellings and the escapes in strings."""

from __future__ import annotations

import math
import re

from wireplay_graphs.model import Literal, Node
from wireplay_graphs.text.syntax import CONSTANTS, ParseError, Syntax

_ESCAPES = {'\\"': '"', "\\\\": "\\", "\\n": "\n", "{{": "{", "}}": "}"}
_ESCAPE = re.compile(r'\\["\\n]')
_ESCAPE_OR_BRACE = re.compile(r'\\["\\n]|\{\{|\}\}')
_ANY_ESCAPE = re.compile(r"\\.?")
_UNWRITABLE = re.compile("[\r\0\ud800-\udfff]")
_INTS = range(-(2**63), 2**63)


def raw_text(literal: Literal) -> str:
    """A string between its quotes, as typed: how a path is read."""
    return literal.spelling[1:-1]


def bad_escape(literal: Literal) -> str | None:
    """The first escape in a string that the language does not have."""
    return _first_bad_escape(raw_text(literal)) if isinstance(literal.value, str) else None


def bad_escape_in_format(node: Node) -> str | None:
    """As `bad_escape`, for the plain pieces of a string with interpolation."""
    return next(filter(None, map(_first_bad_escape, spelled_parts(node))), None)


def literal_of(value: bool | int | float | str | None, *, braces: bool = True) -> Literal:
    """The canonical literal for a value. Raises ValueError if the language cannot spell it.

    Scenes have no interpolation, so their strings are made with `braces=False`.
    """
    if value is None or isinstance(value, bool):
        return Literal(value, str(value).lower())
    if isinstance(value, str):
        return Literal(value, f'"{escape(value, braces=braces)}"')
    if isinstance(value, int):
        if int(value) not in _INTS:
            raise ValueError("an int must fit in 64 bits")
        return Literal(int(value), str(int(value)))
    if not math.isfinite(value):
        raise ValueError(f"{value} cannot be written as a number")
    return Literal(float(value), repr(float(value)))


def escape(text: str, *, braces: bool = True) -> str:
    if found := _UNWRITABLE.search(text):
        raise ValueError(f"a string cannot hold the character U+{ord(found[0]):04X}")
    text = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return text.replace("{", "{{").replace("}", "}}") if braces else text


def unescape(raw: str, *, braces: bool = True) -> str:
    """An unknown escape keeps its backslash, as the string may be a path."""
    return (_ESCAPE_OR_BRACE if braces else _ESCAPE).sub(lambda found: _ESCAPES[found[0]], raw)


def spelled_parts(node: Node) -> tuple[str, ...]:
    """A FORMAT's plain pieces as typed, unless they have been edited since."""
    if tuple(map(unescape, node.spellings)) == node.parts:
        return node.spellings
    return tuple(map(escape, node.parts))


def read_literal(syntax: Syntax, *, braces: bool = True) -> Literal:
    """The literal that a token spells, or a minus sign and a token."""
    spelling = syntax.text
    if spelling in CONSTANTS:
        return Literal(CONSTANTS[spelling], spelling)
    if spelling[0] == '"':
        return Literal(unescape(spelling[1:-1], braces=braces), spelling)
    return Literal(_number(spelling, syntax), spelling)


def _number(spelling: str, syntax: Syntax) -> int | float:
    digits = spelling.lstrip("-").replace("_", "").lower()
    base = {"0x": 16, "0b": 2, "0o": 8}.get(digits[:2], 10)
    if base == 10 and not digits.isdigit():
        if math.isinf(float(spelling)):
            message = "this number is too large for a float, which ends near 1.8e308"
            raise ParseError(syntax.place, message)
        return float(spelling)
    digits = (digits if base == 10 else digits[2:]).lstrip("0") or "0"
    # 65 digits are out of range in every base, and Python refuses to read thousands.
    value = int(digits[:65], base) * (-1 if spelling[0] == "-" else 1)
    if value not in _INTS:
        raise ParseError(
            syntax.place,
            f"this number is too large for an int, which has 64 bits ({_INTS[0]} to {_INTS[-1]}); "
            "write it as a float, such as `1e20`",
        )
    return value


def _first_bad_escape(raw: str) -> str | None:
    if "\\" not in raw:
        return None
    return next((found for found in _ANY_ESCAPE.findall(raw) if found not in _ESCAPES), None)
