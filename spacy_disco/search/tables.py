"""Rows as a spreadsheet or a terminal takes them."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

Cell = str | int | float | None
Row = Sequence[Cell]

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def csv_lines(rows: Iterable[Row]) -> Iterator[str]:
    """CSV to be saved as UTF-8. Spreadsheets tell that encoding by the mark in front.

    Text that they would take for a formula gets an apostrophe in front.

    >>> list(csv_lines([["word", "count"], ["=1+1", 2]]))
    ['\\ufeffword,count\\r\\n', "'=1+1,2\\r\\n"]
    """
    for number, row in enumerate(rows):
        line = io.StringIO()
        csv.writer(line).writerow(map(_as_text, row))
        yield ("" if number else "\ufeff") + line.getvalue()


def tabbed_lines(rows: Iterable[Row]) -> Iterator[str]:
    for row in rows:
        yield "\t".join("" if cell is None else printable(str(cell)) for cell in row) + "\n"


def printable(text: str) -> str:
    """With escapes for what would break a line or steer a terminal."""
    return text if text.isprintable() else repr(text)[1:-1]


def _as_text(cell: Cell) -> Cell:
    is_risky = isinstance(cell, str) and (
        cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r", "\n"))
    )
    return f"'{cell}" if is_risky else cell
