"""From a workbook to numbered rows of cells."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from seqentropy.errors import InputError, quoted_list, warn
from seqentropy.io.entries import parser_errors
from seqentropy.io.tables.delimited import Row
from seqentropy.table.cells import cell_text

_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MOST_ROWS_OF_NOTES = 5


def is_workbook(content: io.BufferedReader) -> bool:
    return content.peek().startswith(_SIGNATURES)


def workbook_rows(content: bytes, source: str, sheet: str | None) -> Iterator[Row]:
    from python_calamine import CalamineWorkbook

    is_ods = b"opendocument" in content[:100]  # calamine does not give its merged cells
    with parser_errors(source, "a workbook"):
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {
            x: book.get_sheet_by_name(x, load_merged_cells=not is_ods) for x in book.sheet_names
        }
        cells = {name: x.to_python(skip_empty_area=False) for name, x in sheets.items()}
        xml = zipfile.ZipFile(io.BytesIO(content)).read("content.xml") if is_ods else b""
    if not (filled := {name: rows for name, rows in cells.items() if rows}):
        return iter(())
    name = _choose_sheet(filled, sheet)
    if re.search(rb'number-rows-spanned="(?!1")', xml):
        warn("merged cells are read as missing but for the first. Save it as XLSX.", file=source)
    if not is_ods:
        _fill_merged(filled[name], sheets[name].merged_cell_ranges)
    return enumerate(([*map(cell_text, row)] for row in filled[name]), 1)


def _choose_sheet(sheets: dict[str, list[list[Any]]], wanted: str | None) -> str:
    """By default take the one that is longer than notes are, or else the one with columns."""
    if wanted is None:
        long = [name for name, rows in sheets.items() if len(rows) > _MOST_ROWS_OF_NOTES]
        wide = [name for name, rows in sheets.items() if len(rows[0]) > 1]
        chosen = long or wide or list(sheets)
    else:
        chosen = [name for name in sheets if name.casefold() == wanted.casefold()]
    if len(chosen) != 1:
        raise InputError(f"choose one of the sheets {quoted_list(sheets)} with `sheet`.")
    return chosen[0]


def _fill_merged(
    rows: list[list[Any]], ranges: list[tuple[tuple[int, int], tuple[int, int]]]
) -> None:
    """Repeat a merged cell's value down its rows and across its columns.

    A title, or a note or heading as wide as the table, is no value of each column.
    """
    ranges = [x for x in ranges if x[0][0] < len(rows) and x[0][1] < len(rows[0])]
    for (top, left), (bottom, _) in ranges:
        for row in rows[top : bottom + 1]:
            row[left] = rows[top][left]
    filled = [len(row) - row.count("") for row in rows]
    header = filled.index(max(filled))
    for (top, left), (bottom, right) in ranges:
        if top > header and right - left + 1 < filled[header]:
            for row in rows[top : bottom + 1]:
                row[left : right + 1] = [row[left]] * len(row[left : right + 1])
