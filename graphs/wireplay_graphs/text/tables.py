"""The LALR tables that lark makes from the grammar, cached as plain data.

Making them takes far longer than reading a game's files, and with a warm cache lark is not even
imported. The cache is JSON with a checksum, so a damaged one is noticed and cannot run code.
"""

from __future__ import annotations

import contextlib
import functools
import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.files import write_atomically

END = "$END"
# What a rule makes of its children.
TREE, SPLICE, PASS = range(3)
_GOALS = ("graph", "hole", "document", "lone_value")
_CACHE_VERSION = b"1"
_GRAMMAR = Path(__file__).with_name("grammar.lark")


class Tables(NamedTuple):
    """An action of zero or more is the state to shift to; `~n` reduces by rule n."""

    actions: list[dict[str, int]]
    jumps: list[dict[str, int]]
    rules: list[tuple[str, int, int, str]]  # origin, length, what it makes, the tree's kind
    goals: dict[str, tuple[int, int]]  # the first and the last state


@functools.cache
def tables() -> Tables:
    import platformdirs

    return load_tables(platformdirs.user_cache_path("wireplay", appauthor=False))


def load_tables(folder: Path) -> Tables:
    """From beside the grammar, where an exported game has them, or else from the cache."""
    grammar = _GRAMMAR.read_bytes()
    key = _CACHE_VERSION + grammar
    path = folder / f"grammar-{_digest(key).decode()[:16]}.tables"
    for candidate in (_GRAMMAR.with_name(path.name), path):
        with contextlib.suppress(OSError):
            checksum, _, data = candidate.read_bytes().partition(b"\n")
            if checksum == _digest(key + data):
                return Tables(*json.loads(data))
    data = json.dumps(_build(grammar.decode()), separators=(",", ":")).encode()
    with contextlib.suppress(OSError, GraphError):
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(path, _digest(key + data) + b"\n" + data)
    return Tables(*json.loads(data))


def ship_tables(folder: Path) -> Path:
    """Makes their file in a new folder. Beside the grammar, it spares a program from lark."""
    load_tables(folder)
    return next(folder.glob("*.tables"))


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


def _build(grammar: str) -> Tables:
    from lark import Lark
    from lark.lexer import Lexer

    class NoLexer(Lexer):
        def __init__(self, configuration: object) -> None:
            pass

        def lex(self, *state: Any) -> Any:
            return iter(())

    # `strict` refuses a grammar with conflicts.
    lark = Lark(grammar, parser="lalr", lexer=NoLexer, start=list(_GOALS), strict=True)
    table = lark.parse_interactive("", start="graph").parser_state.parse_conf.parse_table
    spelled = {terminal.name: terminal.pattern.value for terminal in lark.terminals}
    numbers = {rule: number for number, rule in enumerate(lark.rules)}
    origins = {rule.origin.name for rule in lark.rules}
    result = Tables([], [], [], {})
    for rule in lark.rules:
        origin = str(rule.origin.name)
        passes = rule.options.expand1 and not rule.alias and len(rule.expansion) == 1
        makes = SPLICE if origin.startswith("_") else PASS if passes else TREE
        result.rules.append((origin, len(rule.expansion), makes, str(rule.alias or origin)))
    for state in range(len(table.states)):
        actions, jumps = {}, {}
        for symbol, (_, target) in table.states[state].items():
            if symbol in origins:
                jumps[str(symbol)] = target
            else:
                action = target if isinstance(target, int) else ~numbers[target]
                actions[spelled.get(symbol, str(symbol))] = action
        result.actions.append(actions)
        result.jumps.append(jumps)
    for goal in _GOALS:
        result.goals[goal] = (table.start_states[goal], table.end_states[goal])
    return result
