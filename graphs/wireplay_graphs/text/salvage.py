"""What text with a syntax error seems to declare, so that its uses are not errors too."""

from __future__ import annotations

import difflib
import re

from wireplay_graphs.model import Field, Kind, Node
from wireplay_graphs.problems import Place
from wireplay_graphs.text.foreign import FOREIGN_WORDS
from wireplay_graphs.text.scanner import without_strings_and_comments
from wireplay_graphs.text.syntax import DECLARATION_WORDS, MODIFIERS, RESERVED

_WORD = r"[^\W\d]\w*"
_DECLARATION = re.compile(
    rf'[^\w"\n]*(?:({"|".join(sorted(MODIFIERS))})\s+)?({_WORD})[^\w"\n]+'
    rf'(?:({_WORD})|"([^"\n]*?)(?="| as |\n|$))'
)
_ALIAS = re.compile(rf'(?:.*?\bas\s+|"[ \t]*(?!as\b))({_WORD})')  # also with no `as`
_LOCAL = re.compile(rf"(?:let|node|var|const)\s+({_WORD})")
_LOOP_NAMES = re.compile(r"for\b(.*?)(?:\bin\b|$)")


def declaration_in(text: str, place: Place) -> Node:
    """A declaration with only its kind and its name, or else a BROKEN."""
    found = _DECLARATION.match(text)
    keyword = _keyword_like(found[2]) if found else None
    if not found or not keyword or (keyword == "use") != (found[3] is None):
        return Node(Kind.BROKEN, place=place, unread=text)
    node = Node(Kind(keyword), found[3] or found[4], modifier=found[1] or "", unread=text)
    node.place = Place(place.line, place.column + found.start(3)) if found[3] else place
    if keyword == "use" and (alias := _ALIAS.match(text, found.end())):
        node.alias = alias[1]
    return node


def parameters_in(heading: str) -> list[str]:
    return _names(re.sub(r"[:=][^,]*|->.*", "", heading.partition("(")[2]))


def statement_in(text: str, place: Place) -> Node:
    if loop := _LOOP_NAMES.match(text):
        names = _names(loop[1])
    else:
        names = [local[1]] if (local := _LOCAL.match(text)) else []
    fields = [Field(name, place=place) for name in names]
    return Node(Kind.BROKEN, fields=fields, place=place, unread=text)


def _names(text: str) -> list[str]:
    words = re.findall(_WORD, without_strings_and_comments(text))
    return [word for word in dict.fromkeys(words) if word not in RESERVED]


def _keyword_like(word: str) -> str | None:
    word = FOREIGN_WORDS.get(word.lower(), word.lower()[:20])
    close = difflib.get_close_matches(word, sorted(DECLARATION_WORDS), n=1, cutoff=0.7)
    return close[0] if close else None
