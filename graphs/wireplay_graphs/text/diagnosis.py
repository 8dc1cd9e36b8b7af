"""Says in plain words why a token cannot stand where it does, and how to mend it."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass

from wireplay_graphs.problems import Place, did_you_mean
from wireplay_graphs.text.scanner import TOKEN, without_strings_and_comments
from wireplay_graphs.text.syntax import (
    CONSTANTS,
    DECLARATION_WORDS,
    END,
    MODIFIERS,
    RESERVED,
    STATEMENT_WORDS,
    Mistake,
)
from wireplay_graphs.text.trees import Token

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_DECLARATIONS = DECLARATION_WORDS | MODIFIERS
_GRAPH_WORDS = RESERVED | _DECLARATIONS | {"start", "to", "as"}
_SCENE_WORDS = {"scene", "object", "from", *CONSTANTS}
MERGE_MARKER = re.compile(r"(<{7}|={7}|>{7}|\|{7})(\s|$)")
_CURLY_QUOTES = "\u201c\u201d\u201e\u201f\u2018\u2019\u201a\u00ab\u00bb"
# The longest that matches counts.
_FOREIGN_SIGNS = {
    "&&": "write `and` instead of `&&`",
    "||": "write `or` instead of `||`",
    "~=": "write `!=` instead of `~=`",
    "!": "write `not` instead of `!`",
    "?.": "there is no `?.`; test the value with `!= none` first",
    "??": "write `a if a != none else b` instead of `a ?? b`",
    "?": "write `a if condition else b` instead of `condition ? a : b`",
    "'": 'strings take double quotes, not single quotes: write "text"',
    "`": 'strings take double quotes: write "text"',
    "\\": "a line cannot be continued with `\\`; put the expression in `( )` to break it",
    ";": "`;` cannot stand inside brackets; separate values with `,`",
}
FOREIGN_WORDS = {
    **dict.fromkeys(("elif", "elsif", "elseif"), "else if"),
    **dict.fromkeys(("def", "function", "fn", "void"), "func"),
    "foreach": "for",
    "import": "use",
    "struct": "record",
    "signal": "event",
}


@dataclass(slots=True)
class Failure:
    """Where the parser stopped. `brackets` are those still open, and `goal` is what it read."""

    token: Token
    previous: Token | None
    expected: set[str]
    brackets: list[Token]
    lines: list[str]
    goal: str
    branches: Token | None = None  # the innermost `{`, if it opens a call's branches

    @property
    def line(self) -> str:
        return self.lines[self.token.line - 1]

    @property
    def before(self) -> str:
        return self.line[: self.token.column - 1]

    @property
    def rest(self) -> str:
        return self.line[self.token.column - 1 :]

    @property
    def is_scene(self) -> bool:
        return self.goal in ("document", "lone_value")


def explain(failure: Failure) -> Mistake:
    for find_cause in (_merge_marker, _foreign_comment, _bad_character, _wrong_word, _not_a_branch):
        if mistake := find_cause(failure):
            return mistake
    if message := _foreign_habit(failure) or _misplaced_word(failure):
        return Mistake(failure.token.place, message)
    return _unbalanced(failure) or Mistake(failure.token.place, _expectation(failure))


def keyword_advice(word: str) -> str | None:
    """The fix, if `word` is a block's keyword in the wrong case or from another language."""
    lower = word.lower()
    if lower in ("if", "while", "for") and word != lower:
        return _case_advice(word)
    if lower in ("elif", "elsif", "elseif", "foreach"):
        return f"write `{FOREIGN_WORDS[lower]}` instead of `{word}`"
    return None


def _case_advice(word: str) -> str:
    return f"keywords are case-sensitive and in lower case: write `{word.lower()}`, not `{word}`"


def _not_a_branch(failure: Failure) -> Mistake | None:
    if not (brace := failure.branches) or failure.token.kind == END:
        return None
    heading = re.match(r"\s*(\w+)", failure.lines[brace.line - 1])
    if heading and (message := keyword_advice(heading[1])):
        return Mistake(Place(brace.line, heading.start(1) + 1), message)
    if failure.token.kind == "SEP" and (failure.previous and failure.previous.kind != ")"):
        return None
    return Mistake(
        failure.token.place,
        "the braces after a call or `fork` hold named branches, and statements go inside those, "
        "as in `cooldown(1) { ready { fire() } }`",
    )


def _merge_marker(failure: Failure) -> Mistake | None:
    if not MERGE_MARKER.match(failure.line):
        return None
    return Mistake(
        Place(failure.token.line, 1),
        "this is a merge conflict marker; keep one side of the conflict and delete the "
        "`<<<<<<<`, `=======` and `>>>>>>>` lines",
    )


def _foreign_comment(failure: Failure) -> Mistake | None:
    for token in _tokens_up_to(failure):
        rest = failure.line[token.column - 1 :]
        is_here = token.column == failure.token.column
        if rest.startswith("/*") or (is_here and rest.startswith("//")):
            return Mistake(token.place, f"comments start with `#`, not `{rest[:2]}`")
        if token.text == "//" and re.match(r"// *(\w+[ ,:!?']+[A-Za-z]|$)", rest):
            return Mistake(token.place, "comments start with `#`; `//` divides whole numbers")
    return None


def _bad_character(failure: Failure) -> Mistake | None:
    token = failure.token
    if token.kind != "BAD":
        return None
    letter = token.text[0]
    name = f"U+{ord(letter):04X} {unicodedata.name(letter, '')}".rstrip()
    if letter in _CURLY_QUOTES or (letter == '"' and set(failure.rest) & set(_CURLY_QUOTES)):
        message = 'curly quotes do not start or end a string; use straight quotes: "text"'
    elif letter == '"':
        message = 'this string is never closed; end it with `"` on this line (`\\n` is a new line)'
        if '\\"' in failure.rest:
            message += '; `\\"` is a quote inside the string, so end a path with `/`'
    elif letter in "0123456789.":
        message = (
            f"{_quoted(token)} is not a number; write one as `12`, `1.5`, `1e-3`, `1_000` or "
            "`0xff`, with no suffix (a name cannot start with a digit)"
        )
    elif advice := _FOREIGN_SIGNS.get(failure.rest[:2]) or _FOREIGN_SIGNS.get(letter):
        message = advice
    elif letter in "\u00a0\u202f\u2007":
        message = f"this is a non-breaking space ({name}); replace it with an ordinary space"
    elif letter.isspace() or not letter.isprintable():
        message = f"there is an invisible character here ({name}); delete it"
    elif letter in "\u2212\u2013\u2014":
        message = f"`{letter}` is a typographic dash ({name}); write a plain minus sign, `-`"
    else:
        message = f"`{letter}` ({name}) has no meaning outside a string or a comment; remove it"
    return Mistake(token.place, message)


def _wrong_word(failure: Failure) -> Mistake | None:
    """A keyword in the wrong case, or from another language, is read as a name and fails later."""
    keywords = _SCENE_WORDS if failure.is_scene else _GRAPH_WORDS
    tokens = _tokens_up_to(failure)
    for at, token in enumerate(tokens):
        starts = at == 0 or tokens[at - 1].text in "{};"
        following = tokens[at + 1].text if at + 1 < len(tokens) else ""
        is_here = not following and token.text == failure.token.text
        word, lower = token.text, token.text.lower()
        if lower in CONSTANTS or following in ("=", "."):
            continue
        fits = lower in failure.expected if is_here else starts and lower not in ("to", "as")
        if word != lower and lower in keywords and (fits or (starts and is_here)):
            return Mistake(token.place, _case_advice(word))
        if failure.is_scene or not starts:
            continue
        if lower in FOREIGN_WORDS and (is_here or following != "(" or lower.startswith("el")):
            return Mistake(token.place, f"write `{FOREIGN_WORDS[lower]}` instead of `{word}`")
        if word in _DECLARATIONS and at == len(tokens) - 2 and failure.token.kind == "NAME":
            opener = failure.brackets[-1] if failure.brackets else None
            if opener and opener.kind == "{" and "=" in failure.expected:
                if word in ("var", "const"):
                    advice = "write `let` for a local"
                elif unclosed := _never_closed(failure):
                    return unclosed
                else:
                    advice = "move it out of this block"
                return Mistake(token.place, f"`{word}` belongs at the top of a file; {advice}")
    return None


def _foreign_habit(failure: Failure) -> str | None:
    token, expected = failure.token, failure.expected
    around = failure.line[max(token.column - 3, 0) : token.column + 1]
    if token.kind in (",", "NUMBER") and re.search(r"\d,\d", around):
        return "this looks like a decimal comma; write numbers with a point, as in `1.5`"
    if failure.is_scene:
        if token.kind in ("+", "-", "*", "/", "**") and "NUMBER" not in expected:
            return "a scene holds plain values and does no arithmetic; write the result"
        if token.kind == ":" and "{" in expected:
            return "set a property with `=`, as in `speed = 3`"
        if token.kind == "NAME" and "from" in expected:
            return 'expected `{` or `from`; a name with spaces goes in quotes: `object "Left Hand"`'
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


def _misplaced_word(failure: Failure) -> str | None:
    token, expected = failure.token, failure.expected
    word = _quoted(token)
    if token.kind in RESERVED and "NAME" in expected and not token.starts_line:
        if "(" not in expected:
            return f"{word} is a reserved word; choose another name"
        if token.kind in STATEMENT_WORDS:
            return f"{word} is a reserved word that starts a statement; a value is needed here"
    if token.kind == "SEP" and "{" in expected and "NUMBER" not in expected:
        return "expected `{` before the end of this line; a block opens on the line of its heading"
    if token.kind in ("}", ")", "]", END):
        return None
    if "prop" in expected and "SEP" not in expected:
        return (
            f"{word} cannot stand at the top of a file, which holds declarations such as `prop`, "
            "`var`, `on` and `func`"
            + (
                did_you_mean(token.text, _DECLARATIONS)
                or "; statements go inside a root, such as `on start { }`"
            )
        )
    if "scene" in expected and "from" not in expected:
        return f"expected `object NAME {{ }}` or `scene {{ }}`, but found {word}" + did_you_mean(
            token.text, ("object", "scene")
        )
    return None


def _unbalanced(failure: Failure) -> Mistake | None:
    token = failure.token
    if not failure.brackets:
        if token.kind in _CLOSERS.values() and failure.expected & {END, "SEP"}:
            return Mistake(token.place, f"this `{token.text}` closes nothing; remove it")
        return None
    opener = failure.brackets[-1]
    closer = _CLOSERS[opener.kind]
    if token.kind in (END, "func") or (opener.kind != "{" and token.line > opener.line):
        return _never_closed(failure)
    if token.kind in _CLOSERS.values() and token.kind != closer:
        return Mistake(
            token.place,
            f"`{token.text}` does not match the `{opener.text}` at line {opener.line}, column "
            f"{opener.column}; close that with `{closer}`, or remove this",
        )
    return None


def _never_closed(failure: Failure) -> Mistake | None:
    """An error at the innermost open bracket, if the rest of the file has too few closers."""
    opener = failure.brackets[-1]
    closer = _CLOSERS[opener.kind]
    if failure.token.kind != END:
        rest = "\n".join([failure.rest, *failure.lines[failure.token.line :]])
        code = without_strings_and_comments(rest)
        still_open = sum(bracket.kind == opener.kind for bracket in failure.brackets)
        if code.count(closer) - code.count(opener.kind) >= still_open:
            return None
    return never_closed(opener.kind, opener.place)


def never_closed(opener: str, place: Place) -> Mistake:
    return Mistake(place, f"this `{opener}` is never closed; add the missing `{_CLOSERS[opener]}`")


def _expectation(failure: Failure) -> str:
    token, expected = failure.token, failure.expected
    if token.kind == END:
        found = "the `}` in the string" if failure.goal == "hole" else "the end of the text"
    else:
        found = "the end of the line" if token.text == "\n" else _quoted(token)
    message = f"expected {_wanted(failure)}, but found {found}"
    if token.text == "\n" and "(" in expected and "NUMBER" in expected:
        return f"{message}; a line may break only inside `( )` and `[ ]`"
    if token.kind == "NAME":
        return message + did_you_mean(token.text, (kind for kind in expected if kind.islower()))
    return message


def _wanted(failure: Failure) -> str:
    expected = failure.expected
    after = failure.previous.kind if failure.previous else ""
    if "let" in expected:
        return "a statement or `}`"
    if "NUMBER" in expected and "else" in expected:
        return "a branch, such as `ready { }`"
    if "NUMBER" in expected and "STRING" in expected:
        return "a value"
    if expected == {"NAME"} and after in (":", "->", "["):
        return "a type, such as `float`"
    if "LABEL" in expected and "SEP" not in expected:
        others = ", a component or an object" if "object" in expected else ""
        return f"a property (`name = value`){others}"
    if failure.is_scene and {"{", "STRING", "."} <= expected:
        return "`=` and a value for a property, or `{` for a component"
    if "+" in expected:
        # After a whole value any operator would do, but the likely slip is a missing sign.
        expected = expected & {"SEP", ",", ")", "]", "}", ":", "else", "{"}
        expected -= {"{", "}"} if "SEP" in expected else set()
    elif "SEP" in expected:
        expected = expected - _DECLARATIONS - {"loose"}
    words = {"NAME": "a name", "STRING": "a string in quotes", "NUMBER": "a number"}
    words |= {"SEP": "the end of the line", "LABEL": "a property"}
    choices = [words.get(kind, f"`{kind}`") for kind in sorted(expected - {END})]
    return " or ".join(choices) or "nothing more"


def _tokens_up_to(failure: Failure) -> list[Token]:
    """The last few tokens of the failing line, as far as the one that failed."""
    stop = failure.token.column - 1 + len(failure.token.text)
    start = 0 if stop < 1000 else failure.token.column - 1
    tokens = []
    for found in TOKEN.finditer(failure.line, start, stop):
        kind = found.lastgroup or ""
        if kind != "end":
            tokens.append(
                Token(kind, kind, found[kind], failure.token.line, found.start(kind) + 1, 0, False)
            )
    return tokens


def _quoted(token: Token) -> str:
    return f"`{token.text[:40]}{'...' if len(token.text) > 40 else ''}`"
