"""Reading series: columns of a table, a NumPy array, or sequences."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from seqentropy._support.arrays import Floats, Ints
from seqentropy.errors import InputError, OptionError, errors_in_file, quoted_list
from seqentropy.io.entries import parser_errors
from seqentropy.io.formats import RECORD_FORMATS, detect_format
from seqentropy.io.sequences import batches_in
from seqentropy.io.streams import StrPath, as_text, open_bytes, source_name, uncompressed_name
from seqentropy.io.tables import (
    TABLE_HEAD_BYTES,
    Dialect,
    dialect_of,
    is_workbook,
    text_table,
    workbook_table,
)
from seqentropy.series.samples import Series, as_values, mapped
from seqentropy.table import Cells, Table

SERIES_FORMATS = ("table", *RECORD_FORMATS, "letters")
_WIDEST_ROW_OF_COLUMNS = 3
"""A lone row of more numbers than this is one series."""
_LONGEST_HEADER = 15
"""Fewer bare letters than this are a header with no data, not a sequence."""


def read_series(
    path: StrPath,
    *,
    column: str | int | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    na: str | Iterable[str] | None = None,
    sheet: str | None = None,
) -> Floats:
    """Read one series from a table, a workbook or a ``.npy`` file. A missing value is NaN.

    `column` is a name or a number from 1, and is needed if several columns hold numbers.
    The other options are those of `read_table`.
    """
    dialect = dialect_of(delimiter, decimal, na, sheet)
    first, *others = series_in(path, [] if column is None else [str(column)], dialect, "table")
    if others:
        raise OptionError("read_series returns one column. For all of them, use read_table.")
    return first.values


def series_in(
    path: StrPath,
    columns: Sequence[str],
    dialect: Dialect,
    input_format: str = "auto",
    alphabet: str = "auto",
    mapping: str | None = None,
) -> Iterator[Series]:
    source, stem = source_name(path), uncompressed_name(path).stem
    with open_bytes(path, TABLE_HEAD_BYTES) as content:
        if content.peek().startswith(b"\x93NUMPY"):
            yield from _from_array(content.read(), columns, source, stem)
        elif is_workbook(content):
            yield from list(_from_table(workbook_table(content, source, dialect), columns, stem))
        elif _is_table((text := as_text(content, source)).head, input_format):
            # The list lets go of the table's text before the measuring begins.
            yield from list(_from_table(text_table(text, dialect), columns, stem))
        else:
            for batch in batches_in(text, alphabet, input_format):
                if not len(batch):
                    raise InputError("the file is empty.", file=source)
                yield from mapped(batch, mapping)


def _is_table(head: str, input_format: str) -> bool:
    if input_format != "auto":
        return input_format == "table"
    if (kind := detect_format(head)) == "letters":
        letters, digits = (len(re.findall(x, head)) for x in ("[A-Za-z]", r"\d"))
        has_lone_number = bool(re.search(r"(?m)^\s*-?[\d.]+\s*$", head))
        return has_lone_number or letters <= max(2 * digits, _LONGEST_HEADER)
    return kind not in (*RECORD_FORMATS, "clustal", "stockholm", "nexus", "msf")


def _from_array(data: bytes, wanted: Sequence[str], source: str, stem: str) -> Iterator[Series]:
    with parser_errors(source, "npy"):
        array = np.load(io.BytesIO(data), allow_pickle=False)
    if array.squeeze().ndim > 2 or not array.size:
        raise InputError(
            f"expected one or two dimensions, but the shape is {array.shape}.", file=source
        )
    columns = np.atleast_2d(array.squeeze().T)
    names = [str(number) for number in range(1, len(columns) + 1)]
    for name in _chosen(Table.of(dict.fromkeys(names, ())), names, wanted, source):
        with errors_in_file(source):
            values = as_values(columns[int(name) - 1])
        yield Series(name if len(names) > 1 else stem, values, source)


def _from_table(table: Table, wanted: Sequence[str], stem: str) -> Iterator[Series]:
    cells = {name: x for name, x in table.columns.items() if isinstance(x, Cells)}
    numeric = [name for name, column in cells.items() if column.is_mostly_numbers()]
    if table.rows == 1 and len(numeric) == len(cells) > _WIDEST_ROW_OF_COLUMNS and not wanted:
        yield Series(stem, np.concatenate(list(table.values())), table.source)
        return
    if not any(column.known.any() for column in cells.values()):
        raise InputError("every value is missing.", file=table.source)
    for name in _chosen(table, numeric, wanted, table.source):
        column = cells[name]
        if (values := column.numbers()) is None:
            stray = column.stray()
            raise InputError(
                f"{stray}. Correct it, or list it with `na` if it means 'missing'."
                if stray
                else f"{column.place} holds text, such as {column.cells[0][:40]!r}, not numbers."
            )
        lines = column.lines
        if len(cells) == 1:
            values, lines = _with_empty_lines(values, lines)
        elif len(values) > 2 and not any(column.cells[-2:]):
            end = np.flatnonzero(column.cells != "").max(initial=0) + 1  # a shorter recording
            values, lines = values[:end], lines[:end]
        yield Series(stem if list(cells) == ["1"] else name, values, table.source, lines)


def _chosen(table: Table, numeric: list[str], wanted: Sequence[str], source: str) -> list[str]:
    if wanted and (tuple(wanted) != ("all",) or "all" in table.columns):
        with errors_in_file(source):
            return [table.find(name) for name in wanted]
    if not numeric:
        raise InputError(
            f"none of the columns {quoted_list(table.columns)} holds numbers. "
            "Check the file, or set `delimiter`.",
            file=source,
        )
    if len(numeric) > 1 and not wanted:
        raise InputError(
            f"several columns hold numbers: {quoted_list(numeric, 30)}. "
            "Choose with `column` NAME, or take every one with `column='all'`.",
            file=source,
        )
    return numeric


def _with_empty_lines(values: Floats, lines: Ints) -> tuple[Floats, Ints]:
    """In one column, an empty line is a missing value, unless the file is double-spaced."""
    spacing = 1 if len(lines) < 3 or (np.diff(lines) % 2).any() else 2
    every = np.arange(lines[0], lines[-1] + 1, spacing)
    if len(every) == len(lines):
        return values, lines
    spread = np.full(len(every), np.nan)
    spread[(lines - lines[0]) // spacing] = values
    return spread, every
