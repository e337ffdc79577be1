"""From a workbook to numbered rows of cells."""

import io
from collections.abc import Iterator

from seqentropy._support.numerals import format_number
from seqentropy.errors import InputError, quoted_list
from seqentropy.io.entries import parser_errors
from seqentropy.io.tables.delimited import Row

_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MOST_ROWS_OF_NOTES = 5


def is_workbook(content: io.BufferedReader) -> bool:
    return content.peek().startswith(_SIGNATURES)


def workbook_rows(content: bytes, source: str, sheet: str | None) -> Iterator[Row]:
    from python_calamine import CalamineWorkbook

    with parser_errors(source, "a workbook"):
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {
            name: book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            for name in book.sheet_names
        }
    filled = {name: rows for name, rows in sheets.items() if rows}
    if sheet is None:
        tables = [name for name, rows in filled.items() if len(rows) > _MOST_ROWS_OF_NOTES]
        chosen = (
            tables or [name for name, rows in filled.items() if len(rows[0]) > 1] or list(filled)
        )
    else:
        chosen = [name for name in sheets if name.casefold() == sheet.casefold()]
    if filled and len(chosen) != 1:
        raise InputError(
            f"choose one of the sheets {quoted_list(filled)} with `sheet`.", file=source
        )
    rows = sheets[chosen[0]] if chosen else []
    return ((number, list(map(_as_text, row))) for number, row in enumerate(rows, 1))


def _as_text(cell: object) -> str:
    return format_number(cell) if isinstance(cell, float) else str(cell)
