"""`game.toml`: reading it with located errors, and changing it without loss."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from wireplay_engine.input.bindings import Bindings
from wireplay_engine.input.controls import InputError
from wireplay_engine.rendering.typesetting.font_files import FONT_SUFFIXES
from wireplay_graphs.problems import Code, GraphError, Place, Problem, did_you_mean
from wireplay_nodes.tables.decoding import SHEET_SUFFIXES

CONFIG_FILE = "game.toml"
FORMAT = 1


@dataclass(frozen=True)
class Config:
    """The keys of `game.toml`, with those of `[window]`, `[text]` and `[ui]` among them."""

    format: int = FORMAT
    title: str = ""
    version: str = ""
    icon: str = ""
    start_scene: str = "main.scene"
    fixed_rate: float = 60
    loop_limit: int = 10_000_000
    modules: list[str] = field(default_factory=list)
    size: list[int] = field(default_factory=lambda: [800, 600])
    pixel_art: bool = False
    fullscreen: bool = False
    resizable: bool = True
    fonts: list[str] = field(default_factory=list)
    translations: str = ""
    theme: str = ""
    input: dict[str, object] = field(default_factory=dict)
    places: _Places = field(default_factory=lambda: _Places([]), compare=False, repr=False)

    def problem(self, key: str, code: Code, message: str) -> Problem:
        """An error at a top-level key."""
        return self.places.problem((key,), code, message)


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _is_size(value: Any) -> bool:
    is_pair = isinstance(value, list) and len(value) == 2
    return is_pair and all(type(each) is int and 1 <= each <= 16384 for each in value)


Rule = tuple[Callable[[Any], bool], str]
_SWITCH: Rule = (lambda it: isinstance(it, bool), "true or false, with no quotes")
_TOP: dict[str, Rule] = {
    "format": (
        lambda it: type(it) is int and it >= 1,
        f"a whole number with no quotes, such as {FORMAT}",
    ),
    "title": (_is_text, 'a name in quotes, such as "Pong"'),
    "version": (
        lambda it: isinstance(it, str) and bool(re.fullmatch(r"(\w[\w.+-]{0,39})?", it, re.ASCII)),
        'letters, digits and `.-+` in quotes, such as "1.0" or "2.1-beta"',
    ),
    "icon": (
        lambda it: isinstance(it, str) and (not it or it.lower().endswith(".png")),
        'the path of a PNG file in quotes, such as "icon.png"',
    ),
    "start_scene": (_is_text, 'a path in quotes, such as "main.scene"'),
    "fixed_rate": (
        lambda it: type(it) in (int, float) and 1 <= it <= 1000,
        "a number from 1 to 1000, with no quotes",
    ),
    "loop_limit": (lambda it: type(it) is int and 0 < it < 1 << 62, "a whole number above zero"),
    "modules": (
        lambda it: isinstance(it, list) and all(map(_is_text, it)),
        'a list of Python files, such as ["towers.py"]',
    ),
    "window": (lambda it: isinstance(it, dict), "a table: write [window] on a line of its own"),
    "text": (lambda it: isinstance(it, dict), "a table: write [text] on a line of its own"),
    "ui": (lambda it: isinstance(it, dict), "a table: write [ui] on a line of its own"),
    "input": (lambda it: isinstance(it, dict), "a table: write [input] on a line of its own"),
}
_WINDOW: dict[str, Rule] = {
    "size": (_is_size, "a width and a height of 1 to 16384, such as [800, 600]"),
    "pixel_art": _SWITCH,
    "fullscreen": _SWITCH,
    "resizable": _SWITCH,
}
_TEXT: dict[str, Rule] = {
    "fonts": (
        lambda it: isinstance(it, list) and all(map(_is_text, it)),
        'a list of font files, such as ["pixels.ttf", "NotoSansJP.otf"]',
    ),
    "translations": (
        lambda it: isinstance(it, str) and (not it or it.lower().endswith(SHEET_SUFFIXES)),
        'the path of a CSV or TSV file in quotes, such as "text.csv"',
    ),
}
_UI: dict[str, Rule] = {
    "theme": (
        lambda it: isinstance(it, str) and (not it or it.lower().endswith(".scene")),
        'the path of a scene in quotes, such as "theme.scene"',
    ),
}
_TABLES = {"window": _WINDOW, "text": _TEXT, "ui": _UI}


def parse_config(text: str) -> Config:
    """Raises GraphError with the first syntax error, or else every other error."""
    lines = text.split("\n")
    data, places = _read_toml(lines), _Places(lines)
    if type(version := data.get("format")) is int and version > FORMAT:
        message = f"this project has format {version}, and this Wireplay reads up to {FORMAT}"
        raise GraphError(
            [places.problem(("format",), Code.NEWER_FORMAT, f"{message}; upgrade Wireplay")]
        )
    problems: list[Problem] = []
    values = _checked(data, (), places, problems)
    for name in _TABLES:
        values |= _checked(values.pop(name, {}), (name,), places, problems)
    for action, controls in values.get("input", {}).items():
        try:
            Bindings({action: controls})
        except InputError as error:
            hint = f"; or move `{action}` above the first [table]" if action in _TOP else ""
            problems.append(places.problem(("input", action), Code.UNKNOWN_INPUT, f"{error}{hint}"))
    if problems:
        raise GraphError(sorted(problems, key=lambda problem: problem.place))
    return Config(**values, places=places)


def edit_config(text: str, changes: Mapping[str, object]) -> str:
    """The text with keys such as `window.size` set, or removed by None. All else is kept."""
    import tomlkit

    _read_toml(text.split("\n"))
    try:
        document = tomlkit.parse(text)
    except ValueError:  # such as a backslash in a path, which reading forgives
        document = tomlkit.parse(_QUOTED.sub(_with_slashes, text))
    for key, value in changes.items():
        before = tomlkit.dumps(document)
        table_name, _, name = key.partition(".") if "." in key else ("", "", key)
        if value is None and table_name not in (*document, ""):
            continue
        table = document.setdefault(table_name, tomlkit.table()) if table_name else document
        if value is None:
            table.pop(name, None)
        elif isinstance(value, list) and isinstance(table.get(name), list):
            _edit_list(table[name], value)
        else:
            table[name] = value
            document = tomlkit.parse(_above_next_comment(before, tomlkit.dumps(document)))
    edited = tomlkit.dumps(document)
    parse_config(edited)
    return edited


def _above_next_comment(before: str, after: str) -> str:
    """tomlkit adds a key just above the next table, which parts that from its comment."""
    old, new = before.split("\n"), after.split("\n")
    at = next((at for at, line in enumerate(old) if new[at : at + 1] != [line]), 0)
    added = new[at : at + len(new) - len(old)]
    if new != [*old[:at], *added, *old[at:]] or not old[at].lstrip().startswith("["):
        return after
    top = at
    while top and (not old[top - 1].strip() or old[top - 1].lstrip().startswith("#")):
        top -= 1
    is_top_of_file = top == 0 and "" in old[:at]  # what stands above a gap there is about the file
    top = old.index("") if is_top_of_file else top
    lines = [line for line in added if line.strip()]
    return "\n".join([*old[:top], *lines, *old[top:]]) if top < at else after


def _edit_list(written: list[Any], wanted: list[Any]) -> None:
    """In place, which keeps its line breaks and the comments on the items that stay."""
    for index in reversed(range(len(written))):
        if len(written) > len(wanted) and written[index] not in wanted:
            del written[index]
    while len(written) > len(wanted):
        del written[-1]
    for index, item in enumerate(wanted):
        if index == len(written):
            written.append(item)
        elif written[index] != item:
            written[index] = item


def _checked(
    table: dict[str, Any], path: tuple[str, ...], places: _Places, problems: list[Problem]
) -> dict[str, Any]:
    rules, values = _TABLES[path[0]] if path else _TOP, {}
    for key, value in table.items():
        if key not in rules:
            hint = did_you_mean(key, rules) or f"; the keys here are {', '.join(rules)}"
            if key in _TOP:
                hint = "; move it above the first [table]"
            elif home := next((name for name, keys in _TABLES.items() if key in keys), None):
                hint = f"; move it under [{home}]"
            problems.append(
                places.problem((*path, key), Code.UNKNOWN_MEMBER, f"unknown key `{key}`" + hint)
            )
        elif not rules[key][0](value):
            problems.append(
                places.problem((*path, key), Code.WRONG_TYPE, f"`{key}` must be {rules[key][1]}")
            )
        else:
            values[key] = value
    return values


_QUOTED = re.compile(r'"[^"\n]*+"')
# The time that tomllib takes grows with the square of a key's parts.
_MOST_DOTS = 1000
_CAUSES = {
    "^```": "this is a Markdown fence; remove it",
    r"=\s*(#.*)?$": "a value is missing after `=`",
    r"^(<{7}|={7}|>{7})": "this is a merge conflict marker; finish the merge",
    "[\u201c\u201d\u2018\u2019]": 'these are curly quotes; use straight ones (")',
    "[\u00a0\u202f\u200b]": "this line has a no-break or zero-width space; type it again",
    r"=\s*\d+,\d": "write a decimal point, not a comma",
    r"=\s*(True|False|TRUE|FALSE)\b": "write `true` and `false` in lower case",
}


def _with_slashes(quoted: re.Match[str]) -> str:
    """A path's backslashes would otherwise be read as escapes: "levels\\new.scene"."""
    is_path = (
        quoted[0][:-1].lower().endswith((".scene", ".py", ".png", *SHEET_SUFFIXES, *FONT_SUFFIXES))
    )
    return re.sub(r"\\+", "/", quoted[0]) if is_path else quoted[0]


def _read_toml(lines: list[str]) -> dict[str, Any]:
    for number, line in enumerate(lines, 1):
        if line.count(".") > _MOST_DOTS:
            message = f"this line has more than {_MOST_DOTS:,} dots; break it into several"
            raise GraphError(
                [Problem(message, CONFIG_FILE, Place(number, 1), line, code=Code.LIMIT)]
            )
    text = _QUOTED.sub(_with_slashes, "\n".join(lines))
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise GraphError(
            [Problem("its brackets are nested too deeply", CONFIG_FILE, code=Code.LIMIT)]
        ) from None
    except ValueError as error:
        message, _, where = str(error).partition(" (at ")
        numbers = [int(digits) for digits in re.findall(r"\d+", where)]
        place = Place(*numbers) if numbers else Place(len(lines), len(lines[-1]) + 1)
        line = lines[place.line - 1]
        causes = (cause for pattern, cause in _CAUSES.items() if re.search(pattern, line))
        message = next(causes, f"this is not valid TOML: {message[:1].lower()}{message[1:]}")
        raise GraphError([Problem(message, CONFIG_FILE, place, line, code=Code.SYNTAX)]) from None


class _Places:
    """tomllib keeps no places, so a key's line is looked for, or else its table's."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines

    def problem(self, path: tuple[str, ...], code: Code, message: str) -> Problem:
        number = self._numbers.get(path) or self._numbers.get(path[:1])
        if number is None:
            return Problem(message, CONFIG_FILE, code=code)
        line = self._lines[number - 1]
        return Problem(
            message, CONFIG_FILE, Place(number, len(line) - len(line.lstrip()) + 1), line, code=code
        )

    @cached_property
    def _numbers(self) -> dict[tuple[str, ...], int]:
        numbers: dict[tuple[str, ...], int] = {}
        table: tuple[str, ...] = ()
        for number, line in enumerate(map(str.lstrip, self._lines), 1):
            if header := re.match(r"\[++([^\]]*)\]", line):
                found = table = _dotted(header[1])[:2]
            elif "=" in line and not line.startswith("#"):
                found = table + _dotted(line.partition("=")[0])
            else:
                continue
            numbers.setdefault(found[:1], number)
            numbers.setdefault(found[:2], number)
        return numbers


def _dotted(key: str) -> tuple[str, ...]:
    return tuple(part.strip().strip("\"'") for part in key.split("."))
