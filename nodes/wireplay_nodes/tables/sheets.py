"""Splits a CSV or TSV file into a header and rows. Python's `csv` cannot say where a cell is."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from wireplay_graphs.problems import Code, GraphError
from wireplay_nodes.tables.source import MOST_CELLS, Source, folded

_SEPARATORS = ",;\t|"
_MOST_ROWS_ABOVE = 50
_SEPARATOR_LINE = re.compile(r'"?sep=([^\w\n"])"?[,;\t]*\n', re.IGNORECASE)
_SUMS = ("total", "totals", "grandtotal", "sum", "summe", "gesamt", "totale", "итого", "合計")
_BLANK = " \t\n\u00a0\u200b\ufeff"
_CELLS = {
    separator: re.compile(
        rf'(?: *+"((?:[^"]++|"")*+)" *+|([^{separator}\n]*+))(?:([{separator}])|\n|\Z)'
    )
    for separator in _SEPARATORS
}


class Cell(NamedTuple):
    text: str
    at: int


Row = list[Cell]


class Sheet(NamedTuple):
    """Each row has a cell for each of the header's."""

    separator: str
    header: Row
    rows: list[Row]


def read_sheet(source: Source, likeness: Callable[[list[str]], int]) -> Sheet:
    """The header is the first of the rows with the most `likeness` to one. Raises GraphError."""
    separator, header = _find_header(source, likeness)
    names, width, rows = [cell.text for cell in header], len(header), []
    for row in islice(_rows(source, separator, header[0].at), 1, None):
        if _is_comment(row) or [cell.text for cell in row] == names:
            continue
        if spare := next((cell for cell in row[width:] if cell.text), None):
            message = (
                f"this row has more cells than the header's {width}; "
                f"put quotes around a cell that has {_named(separator)} in it"
            )
            source.error(spare.at, Code.SYNTAX, message)
            continue
        if len(row) == 1 < width:
            message = f"this row has 1 of {width} cells; if it is a note, begin it with `# `"
            source.warn(row[0].at, Code.AMBIGUOUS, message)
        rows.append(row[:width] + [Cell("", row[-1].at)] * (width - len(row)))
        if len(rows) * width > MOST_CELLS:
            raise _too_large(source, row[0].at)
    if len(rows) > 1 and folded((last := rows[-1][0]).text) in _SUMS:
        message = f"this is read as a row like the others; if it is a sum, write `# {last.text}`"
        source.warn(last.at, Code.AMBIGUOUS, message)
    return Sheet(separator, header, rows)


def read_block(source: Source) -> tuple[str, list[Row]]:
    """The separator and the rows of a file with no header, empty ones too. Raises GraphError."""
    start, separators = _start_and_separators(source)
    first_line = source.text[start:].lstrip("\n").partition("\n")[0]
    # A comma comes last, since it may be a decimal mark or a cell's own.
    separator = next((it for it in "\t;,|" if it in separators and it in first_line), separators[0])
    rows = _rows(source, separator, start, keeps_empty=True)
    return separator, [row for row in rows if len(row) > 1 or row[0].text]


def _start_and_separators(source: Source) -> tuple[int, str]:
    """Where the cells begin, and what may be between them: the likeliest first."""
    if stated := _SEPARATOR_LINE.match(source.text):
        return stated.end(), stated[1] if stated[1] in _SEPARATORS else _SEPARATORS
    is_csv = source.key.lower().endswith(".csv")
    return 0, _SEPARATORS if is_csv else _SEPARATORS[2:] + _SEPARATORS[:2]


def _find_header(source: Source, likeness: Callable[[list[str]], int]) -> tuple[str, Row]:
    start, separators = _start_and_separators(source)
    candidates: list[tuple[str, Row]] = []
    for separator in separators:
        rows = islice(_rows(source, separator, start, is_strict=False), _MOST_ROWS_ABOVE)
        candidates += [(separator, row) for row in rows if not _is_comment(row)]
    if not candidates:
        message = "this table is empty; its first row names the columns"
        raise source.refusal(0, Code.INCOMPLETE, message)

    def rank(candidate: tuple[str, Row]) -> tuple[int, int, int]:
        names = [cell.text for cell in candidate[1]]
        return likeness(names), -candidate[1][0].at, len(names)

    return max(candidates, key=rank)


def _rows(
    source: Source, separator: str, start: int, is_strict: bool = True, keeps_empty: bool = False
) -> Iterator[Row]:
    """Where the quotes are wrong, a strict reading fails."""
    row: Row = []
    for count, found in enumerate(_CELLS[separator].finditer(source.text, start)):
        inside, bare, goes_on = found.groups()
        if inside is not None:
            text = inside.replace('""', '"').strip(_BLANK)
        elif (text := bare.strip(_BLANK))[:1] == '"' and is_strict and text.count('"') % 2:
            message = 'this cell\'s quotes are not closed; inside quotes, write a quote as ""'
            raise source.refusal(found.start(), Code.SYNTAX, message)
        if count > MOST_CELLS:
            raise _too_large(source, found.start())
        row.append(Cell(text, found.start()))
        if not goes_on:
            if keeps_empty or any(cell.text for cell in row):
                yield row
            row = []


def _is_comment(row: Row) -> bool:
    return row[0].text.startswith(("# ", "```"))


def _too_large(source: Source, at: int) -> GraphError:
    message = f"a table has at most {MOST_CELLS:,} cells; split it into several files"
    return source.refusal(at, Code.LIMIT, message)


def _named(separator: str) -> str:
    return "a tab" if separator == "\t" else f"`{separator}`"
