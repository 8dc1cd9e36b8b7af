"""Says in plain words why a token cannot stand where it does, and how to mend it."""

from __future__ import annotations

import re
import unicodedata

from wireplay_graphs.problems import Place, did_you_mean
from wireplay_graphs.text.failure import Failure, quoted, tokens_up_to
from wireplay_graphs.text.foreign import (
    FOREIGN_WORDS,
    case_advice,
    foreign_comment,
    foreign_habit,
    keyword_advice,
)
from wireplay_graphs.text.scanner import without_strings_and_comments
from wireplay_graphs.text.syntax import (
    CONSTANTS,
    DECLARATION_WORDS,
    END,
    MODIFIERS,
    RESERVED,
    STATEMENT_WORDS,
    ParseError,
)
from wireplay_graphs.text.trees import Token

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_DECLARATIONS = DECLARATION_WORDS | MODIFIERS
_GRAPH_WORDS = RESERVED | _DECLARATIONS | {"start", "to", "as"}
_STARTS_A_VALUE = {"NAME", "NUMBER", "STRING", "TEMPLATE", *CONSTANTS}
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


def explain(failure: Failure) -> ParseError:
    _blame_unfinished_line(failure)
    for find_cause in (_merge_marker, foreign_comment, _bad_character, _wrong_word, _not_a_branch):
        if mistake := find_cause(failure):
            return mistake
    if message := foreign_habit(failure) or _misplaced_word(failure):
        return ParseError(failure.token.place, message)
    return _unbalanced(failure) or ParseError(failure.token.place, _expectation(failure))


def _blame_unfinished_line(failure: Failure) -> None:
    """What a line lacks is missing just after its last token, not after its comment.

    The parser sees no line end before a `}`, so it stops only at that brace, lines later.
    """
    token, last = failure.token, failure.previous
    if last is None:
        return
    in_block = failure.brackets and failure.brackets[-1].kind == "{"
    if token.text == "\n" or (token.kind == "}" and in_block and last.line < token.line):
        column = last.column + len(last.text)
        failure.token = Token("SEP", "SEP", "\n", last.line, column, token.index, False)


def _not_a_branch(failure: Failure) -> ParseError | None:
    if not (brace := failure.branches) or failure.token.kind == END:
        return None
    heading = re.match(r"\s*(\w+)", failure.lines[brace.line - 1])
    if heading and (message := keyword_advice(heading[1])):
        return ParseError(Place(brace.line, heading.start(1) + 1), message)
    if failure.token.kind == "SEP" and (failure.previous and failure.previous.kind != ")"):
        return None
    return ParseError(
        failure.token.place,
        "the braces after a call or `fork` hold named branches, and statements go inside those, "
        "as in `cooldown(1) { ready { fire() } }`",
    )


def _merge_marker(failure: Failure) -> ParseError | None:
    if not MERGE_MARKER.match(failure.line):
        return None
    return ParseError(
        Place(failure.token.line, 1),
        "this is a merge conflict marker; keep one side of the conflict and delete the "
        "`<<<<<<<`, `=======` and `>>>>>>>` lines",
    )


def _bad_character(failure: Failure) -> ParseError | None:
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
            f"{quoted(token)} is not a number; write one as `12`, `1.5`, `1e-3`, `1_000` or "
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
    return ParseError(token.place, message)


def _wrong_word(failure: Failure) -> ParseError | None:
    """A keyword in the wrong case, or from another language, is read as a name and fails later."""
    keywords = _SCENE_WORDS if failure.is_scene else _GRAPH_WORDS
    tokens = tokens_up_to(failure)
    for at, token in enumerate(tokens):
        starts = at == 0 or tokens[at - 1].text in "{};"
        following = tokens[at + 1].text if at + 1 < len(tokens) else ""
        is_here = not following and token.text == failure.token.text
        word, lower = token.text, token.text.lower()
        if lower in CONSTANTS or following in ("=", "."):
            continue
        fits = lower in failure.expected if is_here else starts and lower not in ("to", "as")
        if word != lower and lower in keywords and (fits or (starts and is_here)):
            return ParseError(token.place, case_advice(word))
        if failure.is_scene or not starts:
            continue
        if lower in FOREIGN_WORDS and (is_here or following != "(" or lower.startswith("el")):
            return ParseError(token.place, f"write `{FOREIGN_WORDS[lower]}` instead of `{word}`")
        is_before_failure = at == len(tokens) - 2 and "=" in failure.expected
        if is_before_failure and word not in keywords and failure.token.kind in _STARTS_A_VALUE:
            hint = did_you_mean(word, STATEMENT_WORDS)
            if hint and failure.brackets:
                return ParseError(token.place, f"`{word}` does not start a statement" + hint)
        if word in _DECLARATIONS and at == len(tokens) - 2 and failure.token.kind == "NAME":
            opener = failure.brackets[-1] if failure.brackets else None
            if opener and opener.kind == "{" and "=" in failure.expected:
                if word in ("var", "const"):
                    advice = "write `let` for a local"
                elif unclosed := _never_closed(failure):
                    return unclosed
                else:
                    advice = "move it out of this block"
                return ParseError(token.place, f"`{word}` belongs at the top of a file; {advice}")
    return None


def _misplaced_word(failure: Failure) -> str | None:
    token, expected = failure.token, failure.expected
    word = quoted(token)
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


def _unbalanced(failure: Failure) -> ParseError | None:
    token = failure.token
    if not failure.brackets:
        if token.kind in _CLOSERS.values() and failure.expected & {END, "SEP"}:
            return ParseError(token.place, f"this `{token.text}` closes nothing; remove it")
        return None
    opener = failure.brackets[-1]
    closer = _CLOSERS[opener.kind]
    if token.kind in (END, "func") or (opener.kind != "{" and token.line > opener.line):
        return _never_closed(failure)
    if token.kind in _CLOSERS.values() and token.kind != closer:
        return ParseError(
            token.place,
            f"`{token.text}` does not match the `{opener.text}` at line {opener.line}, column "
            f"{opener.column}; close that with `{closer}`, or remove this",
        )
    return None


def _never_closed(failure: Failure) -> ParseError | None:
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


def never_closed(opener: str, place: Place) -> ParseError:
    return ParseError(
        place, f"this `{opener}` is never closed; add the missing `{_CLOSERS[opener]}`"
    )


def _expectation(failure: Failure) -> str:
    token, expected = failure.token, failure.expected
    if token.kind == END:
        found = "the `}` in the string" if failure.goal == "hole" else "the end of the text"
    else:
        found = "the end of the line" if token.text == "\n" else quoted(token)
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
