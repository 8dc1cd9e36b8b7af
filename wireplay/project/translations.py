"""Reading the table of a game's translations."""

from __future__ import annotations

from dataclasses import dataclass, field

from wireplay_engine.translation.languages import code_of
from wireplay_engine.translation.messages import Translations
from wireplay_graphs.problems import Code, GraphError
from wireplay_nodes.tables.sheets import Cell, Row, read_sheet
from wireplay_nodes.tables.source import Source, folded, quoted

_KEY_NAMES = ("key", "keys", "id")  # the last is Indonesian too
_FOR_PEOPLE = ("note", "comment", "context", "description", "where", "status")


@dataclass
class TranslationFile:
    """`rows` has each key's cells by language, and the key's own cell under ""."""

    source: Source
    languages: list[str] = field(default_factory=list)
    rows: dict[str, dict[str, Cell]] = field(default_factory=dict)
    translations: Translations = field(default_factory=Translations)


def read_translations(key: str, text: str) -> TranslationFile:
    """Raises GraphError. Warnings stay in its source."""
    file = TranslationFile(source := Source(key, text))
    _, header, rows = read_sheet(source, _likeness)
    names = [folded(cell.text) for cell in header]
    filled = (n for n, cell in enumerate(header) if cell.text or any(row[n].text for row in rows))
    key_column = next((names.index(it) for it in _KEY_NAMES[:2] if it in names), next(filled))
    columns = _language_columns(source, header, key_column)
    for row in rows:
        cell = row[key_column]
        if cell.text in file.rows:
            line = source.line_of(file.rows[cell.text][""].at)
            message = f"the key {quoted(cell.text)} is already on line {line}; rename one"
            source.error(cell.at, Code.DUPLICATE, message)
        elif cell.text:
            file.rows[cell.text] = {"": cell} | {code: row[n] for code, n in columns.items()}
        elif any(row[number].text for number in columns.values()):
            source.error(cell.at, Code.INCOMPLETE, "this row has no key")
    if errors := [problem for problem in source.problems if not problem.is_warning]:
        raise GraphError(errors)
    texts = {
        key: {code: it.text.replace("\\n", "\n") for code, it in cells.items() if code and it.text}
        for key, cells in file.rows.items()
    }
    file.languages, file.translations = list(columns), Translations(tuple(columns), texts)
    return file


def _likeness(names: list[str]) -> int:
    """The header is the first row that names a language after its first cell."""
    return any(len(name) < 60 and code_of(name) for name in names[1:100])


def _language_columns(source: Source, header: Row, key_column: int) -> dict[str, int]:
    columns: dict[str, int] = {}
    for number, (name, at) in enumerate(header):
        if number == key_column or not name or name[0] in "_#":
            continue
        if folded(name).startswith(_FOR_PEOPLE):
            continue
        if not (code := code_of(name)):
            fix = "name a language by its code, such as `de`, or begin a remark's name with `_`"
            source.warn(at, Code.UNKNOWN_MEMBER, f"the column {quoted(name)} is ignored; {fix}")
        elif columns.setdefault(code, number) != number:
            source.error(at, Code.DUPLICATE, f"column {columns[code] + 1} is `{code}` already")
    if not columns:
        message = "no row names the languages; begin with a header such as `key,en,de`"
        raise GraphError([source.problem(header[0].at, Code.INCOMPLETE, message)])
    return columns
