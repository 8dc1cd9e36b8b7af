"""lark's parser for the grammar.

Making its tables takes far longer than reading a game's files, so lark saves them in the cache.
"""

from __future__ import annotations

import contextlib
import functools
import hashlib
import io
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import lark
from lark.lexer import Lexer

from wireplay_graphs.disk_cache import users_cache_folder
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.files import write_atomically
from wireplay_graphs.text.syntax import END
from wireplay_graphs.text.trees import Token, Tree

_GOALS = ["graph", "hole", "document", "lone_value"]
_DECLARED = ("NAME", "LABEL", "NUMBER", "STRING", "TEMPLATE", "SEP", "BROKEN", "BAD", END)
_CACHE_VERSION = "2"  # of the options in `_build`
_GRAMMAR = Path(__file__).with_name("grammar.lark")


class Grammar(NamedTuple):
    parser: lark.Lark
    terminals: dict[str, str]  # lark's name for each kind of token


class ScannerLexer(Lexer):
    """lark's custom lexer. The "text" that it is given is a function that starts a `Scanner`."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, scan: Callable[[], Iterator[Token]]) -> Iterator[Token]:  # type: ignore[override]
        return scan()


@functools.cache
def grammar() -> Grammar:
    return load_grammar(users_cache_folder())


def load_grammar(folder: Path) -> Grammar:
    source = _GRAMMAR.read_text(encoding="utf-8")
    parser = lark.Lark.load(io.BytesIO(_saved_parser(folder, source)))
    terminals = {it.pattern.value: it.name for it in parser.terminals if it.pattern.type == "str"}
    for name, spellings in re.findall(r"(?m)^([A-Z]+): (.*)", source):
        terminals |= dict.fromkeys(spellings.strip('"').split('" | "'), name)
    return Grammar(parser, terminals | {kind: kind for kind in _DECLARED})


def ship_tables(folder: Path) -> Path:
    """Writes the tables into an empty folder, for an exported game to keep beside the grammar."""
    load_grammar(folder)
    return next(folder.glob("*.tables"))


def _saved_parser(folder: Path, source: str) -> bytes:
    """The tables that an exported game has beside the grammar, or the cached or new ones."""
    key = f"{_CACHE_VERSION} {lark.__version__} {source}".encode()
    path = folder / f"grammar-{_digest(key).decode()[:16]}.tables"
    for candidate in (_GRAMMAR.with_name(path.name), path):
        with contextlib.suppress(OSError):
            checksum, _, data = candidate.read_bytes().partition(b"\n")
            if checksum == _digest(key + data):
                return data
    data = _build(source)
    with contextlib.suppress(OSError, GraphError):
        folder.mkdir(0o700, parents=True, exist_ok=True)
        write_atomically(path, _digest(key + data) + b"\n" + data)
    return data


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


def _build(source: str) -> bytes:
    saved = io.BytesIO()
    lark.Lark(
        source,
        parser="lalr",
        lexer=ScannerLexer,
        start=_GOALS,
        strict=True,  # which refuses a grammar with conflicts
        keep_all_tokens=True,
        maybe_placeholders=False,
        tree_class=Tree,
    ).save(saved)
    return saved.getvalue()
