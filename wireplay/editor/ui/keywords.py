"""Finds the keywords in a line of graph or scene text. Some are keywords only where they stand."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterator

from wireplay_graphs.text.syntax import CONSTANTS, RESERVED

_TOKEN = re.compile(r'#.*|"(?:[^"\\]|\\.)*"?|(?P<word>\w+)')
_NAME_FOLLOWS = re.compile(r'[ \t]+(?:[^\W\d]|")|[ \t]*\{')
_GRAPH_LEADS = {
    *("use", "as", "prop", "var", "global", "const", "enum", "record", "event", "on", "state"),
    *("sync", "server", "client", "start", "branch"),
}
_SCENE_LEADS = {"scene", "object", "from"}


def marked_words(line: str, is_graph: bool) -> Iterator[tuple[int, str, bool]]:
    """The column and text of each keyword, and with False of each that is only Python's."""
    reserved, leads = (RESERVED, _GRAPH_LEADS) if is_graph else (CONSTANTS, _SCENE_LEADS)
    previous = ""
    for token in _TOKEN.finditer(line):
        if word := token["word"]:
            before = line[: token.start()].rstrip()[-1:]
            is_name = previous in ("on", "object", "state") or before in (":", ">")
            leads_in = word in leads and not is_name and _NAME_FOLLOWS.match(line, token.end())
            is_keyword = before != "." and bool(word in reserved or leads_in)
            if is_keyword or keyword.iskeyword(word):
                yield token.start(), word, is_keyword
            previous = word if is_keyword else ""
