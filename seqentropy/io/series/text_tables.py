"""Series from the columns of a table or of a NumPy array."""

import dataclasses
import io
import re
from collections.abc import Iterator
from tokenize import TokenError

import numpy as np

from seqentropy._support.arrays import Floats, Ints
from seqentropy.errors import InputError, quoted_list
from seqentropy.io.series.channels import ReadingOptions, chosen_series
from seqentropy.io.streams import Text, uncompressed_name
from seqentropy.io.tables import text_table
from seqentropy.series.inputs import TimeSeries, as_numbers, named_series
from seqentropy.table import Table
from seqentropy.table.cells import Dialect, FileColumn

_TABLE_OPTIONS = ("column", "ignore", "delimiter", "decimal", "na", "sheet")
_SAMPLE = 1000
_WIDEST_ROW_OF_COLUMNS = 3
"""A lone row of more numbers than this is one series."""


def text_series(text: Text, options: ReadingOptions) -> list[TimeSeries]:
    """Read a text table. NumPy reads a bare column of numbers, which is ten times as fast."""
    has_options = options.column or options.ignore or options.dialect != Dialect()
    if not has_options and re.fullmatch(r"(?:[-+.\deE]++\n)++[-+.\deE]*", text.head[:_SAMPLE]):
        whole = text.stream.read()
        if (values := _bare_column(whole)) is not None:
            options.warn_of_unused([], "a table of numbers", text.source)
            name, lines = uncompressed_name(text.source).stem, range(1, len(values) + 1)
            return [named_series(values, name, text.source, lines=lines)]
        text = dataclasses.replace(text, stream=io.StringIO(whole))
    return table_series(text_table(text, options.dialect), options)


def _bare_column(text: str) -> Floats | None:
    """Read a number a line, or return `None` if some rule for tables could apply."""
    has_decimal_point = re.search(r"\b0\.|\.\d{1,2}\n|\.\d{4}", text[:_SAMPLE])
    if not has_decimal_point and "." in text and re.search(r"\n\d{3}\n", f"\n{text}\n"):
        return None  # 991 beside 1.012
    try:
        values = np.loadtxt(io.StringIO(text), comments=None, ndmin=2)
    except ValueError:
        return None
    # NumPy passes over empty lines, which here are missing values.
    has_every_line = values.shape == (text.rstrip().count("\n") + 1, 1)
    return values.ravel() if has_every_line and np.abs(values).max() < 2**53 else None


def table_series(table: Table, options: ReadingOptions) -> list[TimeSeries]:
    """Return the chosen columns all at once, so that the table's text can be let go."""
    options.warn_of_unused(_TABLE_OPTIONS, "a table of numbers", table.source)
    stem = uncompressed_name(table.source).stem
    cells = {name: x for name, x in table.columns.items() if isinstance(x, FileColumn)}
    numeric = [name for name, column in cells.items() if column.is_mostly_numbers()]
    is_one_row = table.rows == 1 and len(numeric) == len(cells) > _WIDEST_ROW_OF_COLUMNS
    if is_one_row and not options.column:
        return [named_series(np.concatenate(list(table.values())), stem, table.source)]
    if not any(column.known.any() for column in cells.values()):
        raise InputError("every value is missing.")
    if not numeric and not options.column:
        raise InputError(
            f"none of the columns {quoted_list(cells)} holds numbers. "
            "Check the file, or set `delimiter`."
        )

    def load(name: str) -> TimeSeries:
        column = cells[name]
        values, lines = _numbers_of(column), column.lines
        if len(cells) == 1:
            values, lines = _with_empty_lines(values, lines)
        elif len(values) > 2 and not any(column.cells[-2:]):
            end = np.flatnonzero(column.cells != "").max(initial=0) + 1  # a shorter recording
            values, lines = values[:end], lines[:end]
        return named_series(values, stem if [*cells] == ["1"] else name, table.source, lines=lines)

    return list(chosen_series(list(cells), numeric, load, options, table.source))


def _numbers_of(column: FileColumn) -> Floats:
    if (values := column.numbers()) is not None:
        return values
    if problem := column.describe_non_number():
        raise InputError(f"{problem}. Correct it, or list it in `na` if it marks a missing value.")
    raise InputError(f"{column.place} holds text, such as {column.cells[0][:40]!r}, not numbers.")


def _with_empty_lines(values: Floats, lines: Ints) -> tuple[Floats, Ints]:
    """In one column, an empty line is a missing value, unless the file is double-spaced."""
    spacing = 1 if len(lines) < 3 or (np.diff(lines) % 2).any() else 2
    every = np.arange(lines[0], lines[-1] + 1, spacing)
    if len(every) == len(lines):
        return values, lines
    spread = np.full(len(every), np.nan)
    spread[(lines - lines[0]) // spacing] = values
    return spread, every


def array_series(data: bytes, source: str, options: ReadingOptions) -> Iterator[TimeSeries]:
    options.warn_of_unused(["column", "ignore"], "a NumPy array", source)
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False).squeeze()
    except (ValueError, EOFError, SyntaxError, TokenError) as error:
        raise InputError(f"this NumPy file is damaged, or holds no numbers ({error}).") from None
    if array.ndim > 2 or not array.size:
        raise InputError(f"expected one or two dimensions, but the shape is {array.shape}.")
    columns = np.atleast_2d(array)
    if columns.shape[0] >= columns.shape[1]:  # time runs along the longer side
        columns = columns.T
    names = [str(number) for number in range(1, len(columns) + 1)]
    stem = uncompressed_name(source).stem

    def load(name: str) -> TimeSeries:
        values = as_numbers(columns[int(name) - 1]).ravel()
        return named_series(values, name if len(names) > 1 else stem, source)

    return chosen_series(names, names, load, options, source)
