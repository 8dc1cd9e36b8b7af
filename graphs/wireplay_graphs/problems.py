"""Located messages about a file, and the exception that carries them."""

from __future__ import annotations

import difflib
import enum
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

# A hint searches all the known names, so only a file's first errors get one.
MOST_HINTS = 50

_SHOWN_WIDTH = 100
_MOST_LISTED = 40
_LONG_WORD = re.compile(r"(?<!\S)(\S{300})\S+")
_WORD_OR_SIGN = re.compile(
    r'"(?:[^"\\]++|\\.)*+"?|-?\.?[0-9](?:[eE][-+]|[\w.])*+|\w++|(?:\*\*|//|<<|>>|[-+*/%<>=!&|^])=?|.'
)


class Place(NamedTuple):
    """A line and a column, both from 1. Zero means that there is no text yet."""

    line: int = 0
    column: int = 0


NOWHERE = Place()


class Code(enum.Enum):
    """The kind of mistake. Programs tell problems apart by this, never by their wording."""

    # Files and text.
    SYNTAX = enum.auto()
    LIMIT = enum.auto()  # too large, too deep or too many
    NEWER_FORMAT = enum.auto()
    MISSING_FILE = enum.auto()
    WRONG_FILE = enum.auto()  # it is there, but of another kind
    LETTER_CASE = enum.auto()  # this system finds the file, but Linux would not
    UNREADABLE_FILE = enum.auto()
    UNWRITABLE_FILE = enum.auto()
    BAD_ASSET = enum.auto()  # an image, a sound or a map that cannot be used
    UNUSED_PART = enum.auto()  # of a map: it is wrong, but the game does not depend on it
    PYTHON_ERROR = enum.auto()  # a module of the game failed to import
    # Names.
    UNKNOWN_NAME = enum.auto()  # a bare name, which a new variable would mend
    UNKNOWN_NODE = enum.auto()
    UNKNOWN_MEMBER = enum.auto()  # after a dot, or a key of a scene or of game.toml
    UNKNOWN_PIN = enum.auto()
    UNKNOWN_TYPE = enum.auto()
    UNKNOWN_EVENT = enum.auto()
    UNKNOWN_STATE = enum.auto()
    UNKNOWN_OBJECT = enum.auto()
    UNKNOWN_INPUT = enum.auto()  # an action, a key or a button
    UNKNOWN_LAYER = enum.auto()
    UNKNOWN_CLIP = enum.auto()
    UNKNOWN_TEXT = enum.auto()  # a key that the translations lack
    MISSING_COMPONENT = enum.auto()
    MISSING_CHARACTER = enum.auto()  # no font has it
    UNUSABLE = enum.auto()  # a Python function or member that could not become a node
    AMBIGUOUS = enum.auto()
    DUPLICATE = enum.auto()
    DISAGREEMENT = enum.auto()  # two files declare one event or global differently
    CYCLE = enum.auto()
    # Values.
    EMPTY_PIN = enum.auto()
    INCOMPLETE = enum.auto()  # a declaration lacks its type, its value or its contents
    WRONG_TYPE = enum.auto()
    WRONG_ARGUMENTS = enum.auto()
    WRONG_RESULT = enum.auto()
    BAD_VALUE = enum.auto()  # of the right type, but not allowed
    NOT_A_VALUE = enum.auto()
    NOT_CALLABLE = enum.auto()
    NOT_CONSTANT = enum.auto()
    NEEDS_INSTANCE = enum.auto()
    READ_ONLY = enum.auto()
    TOO_EARLY = enum.auto()  # a variable is read before it has its value
    # Flow.
    MISPLACED = enum.auto()  # it is right in itself, but cannot stand here
    CANNOT_WAIT = enum.auto()
    STALLS = enum.auto()
    ENDS_THE_RUN = enum.auto()
    NO_EFFECT = enum.auto()
    CHANGES_A_COPY = enum.auto()
    SHARED_LIST = enum.auto()  # or map, in several places that look separate
    # Not a mistake in a file: a run or a command failed, or this only marks a place.
    OTHER = enum.auto()


class Fix(NamedTuple):
    """Write `new` instead of the `old` that is nearest to the problem's place, on its line."""

    old: str
    new: str


class Hint(str):
    """Words with the `Fix` that they suggest. A `Problem` takes the fix from such a message.

    Put words before one with `+`: an f-string would keep only the text.
    """

    fix: Fix | None = None

    def __radd__(self, before: str) -> str:
        return with_fix(f"{before}{self}", self.fix)

    def __str__(self) -> Hint:  # so that it also survives being the message of an exception
        return self


def with_fix(words: str, fix: Fix | None) -> str:
    hint = Hint(words)
    hint.fix = fix
    return hint


@dataclass(frozen=True, slots=True)
class Problem:
    """One error or warning, about the text from `place` up to `end`.

    With no `end` given, that is the word, literal or sign at `place`. `node` is its node in the
    file's DAG, if it has one.
    """

    message: str
    file: str
    place: Place = NOWHERE
    source_line: str = ""
    node: int | None = None
    is_warning: bool = False
    code: Code = field(default=Code.OTHER, kw_only=True)
    end: Place = field(default=NOWHERE, kw_only=True)
    fix: Fix | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        if self.end <= self.place:
            line, column = self.place
            found = _WORD_OR_SIGN.match(self.source_line, column - 1) if column else None
            object.__setattr__(self, "end", Place(line, found.end() + 1 if found else column))
        if isinstance(self.message, Hint):
            object.__setattr__(self, "fix", self.message.fix)
            object.__setattr__(self, "message", "".join(self.message))

    @property
    def covered(self) -> str:
        """The text that it is about, as far as that is on its first line."""
        end = self.end.column - 1 if self.end.line == self.place.line else None
        return self.source_line[self.place.column - 1 : end]

    def __str__(self) -> str:
        line, column = self.place
        where = f"{self.file}:{line}:{column}" if line else self.file
        message = _LONG_WORD.sub(r"\1...", self.message)
        heading = f"{where}: {'warning' if self.is_warning else 'error'}: {message}"
        if not self.source_line:
            return heading
        start = max(0, column - 1 - _SHOWN_WIDTH * 3 // 4)
        shown = self.source_line[start : start + _SHOWN_WIDTH].replace("\t", " ").rstrip()
        shown = "".join(letter if letter.isprintable() else "?" for letter in shown)
        return f"{heading}\n    {shown}\n    {' ' * (column - 1 - start)}^"


class GraphError(Exception):
    """A graph, scene, prefab or project file cannot be used. `problems` lists every reason."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def it_has(names: Collection[str]) -> str:
    """The end of a message about an unknown name: the known ones, if there are any."""
    more = f" and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else ""
    return f"; it has {', '.join(islice(names, _MOST_LISTED))}{more}" if names else ""


def instead(old: str, new: str, shown: str = "") -> str:
    """The end of a message that suggests `new`, as a `Hint`."""
    return with_fix(f"; did you mean `{shown or new}`?", Fix(old, new))


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: a `Hint` of the nearest known one, or nothing."""
    by_folded = {candidate.lower(): candidate for candidate in known}
    if name.lower() in by_folded and by_folded[name.lower()] != name:
        meant = by_folded[name.lower()]
        return with_fix(f"; names are case-sensitive: did you mean `{meant}`?", Fix(name, meant))
    close = difflib.get_close_matches(name.lower()[:80], by_folded, n=1, cutoff=0.7)
    return instead(name, by_folded[close[0]]) if close else ""
