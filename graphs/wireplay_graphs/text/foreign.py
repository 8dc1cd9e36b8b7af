"""Recognises the habits of other languages in a syntax error, and says what to write instead."""

from __future__ import annotations

import re

from wireplay_graphs.problems import did_you_mean
from wireplay_graphs.text.failure import Failure, quoted, tokens_up_to
from wireplay_graphs.text.syntax import ParseError

FOREIGN_WORDS = {
    **dict.fromkeys(("elif", "elsif", "elseif"), "else if"),
    **dict.fromkeys(("def", "function", "fn", "void"), "func"),
    "foreach": "for",
    "import": "use",
    "struct": "record",
    "signal": "event",
}


def keyword_advice(word: str) -> str | None:
    """The fix, if `word` is a block's keyword in the wrong case or from another language."""
    lower = word.lower()
    if lower in ("if", "while", "for") and word != lower:
        return case_advice(word)
    if lower in ("elif", "elsif", "elseif", "foreach"):
        return f"write `{FOREIGN_WORDS[lower]}` instead of `{word}`"
    return None


def case_advice(word: str) -> str:
    return f"keywords are case-sensitive and in lower case: write `{word.lower()}`, not `{word}`"


def foreign_comment(failure: Failure) -> ParseError | None:
    for token in tokens_up_to(failure):
        rest = failure.line[token.column - 1 :]
        is_here = token.column == failure.token.column
        if rest.startswith("/*") or (is_here and rest.startswith("//")):
            return ParseError(token.place, f"comments start with `#`, not `{rest[:2]}`")
        if token.text == "//" and re.match(r"// *(\w+[ ,:!?']+[A-Za-z]|$)", rest):
            return ParseError(token.place, "comments start with `#`; `//` divides whole numbers")
    return None


def foreign_habit(failure: Failure) -> str | None:
    token, expected = failure.token, failure.expected
    around = failure.line[max(token.column - 3, 0) : token.column + 1]
    if token.kind in (",", "NUMBER") and re.search(r"\d,\d", around):
        return "this looks like a decimal comma; write numbers with a point, as in `1.5`"
    if failure.is_scene:
        if token.kind in ("+", "-", "*", "/", "**") and "NUMBER" not in expected:
            return "a scene holds plain values and does no arithmetic; write the result"
        is_label = "LABEL" in expected and re.match(r"\w+\s*:", failure.rest)
        if is_label or (token.kind == ":" and "{" in expected):
            return "set a property with `=`, as in `speed = 3`"
        if token.kind == "NAME" and "from" in expected:
            quotes = '; a name with spaces goes in quotes: `object "Left Hand"`'
            return "expected `{` or `from`" + (did_you_mean(token.text, ["from"]) or quotes)
        return None
    if re.search(r"(\+\+|--)\s*$", failure.before):
        return "there is no `++` or `--`; write `+= 1` or `-= 1`"
    pair = failure.before[-1:] + token.text[:1]
    if pair == "<>":
        return "write `!=` instead of `<>`"
    if token.kind == "=" and failure.before.endswith(("==", "!=")):
        return f"write `{failure.before[-2:]}` instead of `{failure.before[-2:]}=`"
    if token.kind == "=" and "==" in expected:
        return "`=` assigns, and only as a statement of its own; write `==` to compare"
    if token.text == "is" and "==" in expected:
        return "write `==` or `!=` instead of `is`"
    if token.kind == ":" and "{" in expected and failure.rest.rstrip() == ":":
        return "a block goes between `{` and `}`, not after `:`"
    if token.kind == "STRING" and failure.previous and failure.previous.text == "f":
        return 'every string interpolates, so leave out the `f`: "{value}"'
    if token.kind == "{" and failure.before.rstrip().endswith(")") and "SEP" in expected:
        return "a call with branches must be a statement of its own"
    if token.kind == "else" and re.search(r"\[.*\bfor\b.*\bif\b[^{}]*$", failure.before[-200:]):
        return "the `if` after a `for` only filters; to choose, write `[a if c else b for x in xs]`"
    if token.kind == "NAME" and {":", ","} <= expected and "+" not in expected:
        return f"put `,` before {quoted(token)} if it is another name, or `:` if it is a type"
    if token.kind == "else" and "else" not in expected:
        return "this `else` has no `if`; it must follow the `}` of one"
    return _missing_form(failure)


def _missing_form(failure: Failure) -> str | None:
    """A form of Python's that graphs spell in another way."""
    kind = failure.token.kind
    statement = re.split(r"[{;]", failure.before[-200:])[-1].strip()
    if kind == ":" and failure.brackets and re.search(r"[\w)\]]\[[^\[\]]*$", statement):
        return "there are no slices in `[ ]`; write `slice(items, start, end)`"
    if (kind == "," and re.search(r"\bfor\s+\w+\s*,\s*\w+$", statement)) or (
        kind == "(" and statement == "for"
    ):
        return "`for` takes one or two names and no brackets, as in `for i, item in items`"
    if kind == "for" and failure.brackets and "+" in failure.expected:
        if failure.brackets[-1].kind != "[":
            return "only a list can be built with `for`, as in `[x * 2 for x in items]`"
        return "a list takes one value and one `for`; for more, `append` in a loop"
    in_index = failure.brackets and failure.brackets[-1].kind == "["
    if kind == "," and in_index and re.search(r"[\w)\]]\[[^\[\]]*$", statement):
        return "`[ ]` takes one index; for a grid's cell write `[vec2(x, y)]`"
    if kind == "," and re.fullmatch(r"let\s+\w+", statement):
        return "`let` takes one name; read several outputs through it, as in `result.first`"
    if kind in ("SEP", "}") and re.fullmatch(r"let\s+\w+(\s*:[^=]*[\w\]])?", statement):
        return "a `let` needs `=` and its first value, as in `let n = 0`"
    if statement == "switch":
        return "the value goes in brackets, as in `switch(n) { 1 { } else { } }`"
    return None
