"""Reading series: columns of a table, a NumPy array, or sequences."""

import functools
import os
import re
from collections.abc import Iterable, Iterator

from seqentropy.errors import InputError, OptionError, errors_in_file, require_choice
from seqentropy.io.formats import RECORD_FORMATS, detect_format, refuse_foreign_format
from seqentropy.io.sequences import batches_in
from seqentropy.io.series.columns import Columns, ReadingOptions, listed
from seqentropy.io.series.tables import array_series, table_series
from seqentropy.io.streams import StrPath, as_text, open_bytes, source_name
from seqentropy.io.tables import (
    TABLE_HEAD_BYTES,
    dialect_of,
    is_workbook,
    text_table,
    workbook_table,
)
from seqentropy.series.inputs import SeriesFiles, TimeSeries, sequence_series

SERIES_FORMATS = ("table", *RECORD_FORMATS, "letters")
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
) -> TimeSeries:
    """Read one series from a table, a workbook or a ``.npy`` file.

    Parameters
    ----------
    path
        The file, or "-" for stdin.
    column
        A name, or a number from 1. It is needed if several columns hold numbers.
    delimiter, decimal, na, sheet
        As in `read_table`.

    Returns
    -------
    TimeSeries
        An array that carries its `name` and `file`. A missing value is NaN.

    Examples
    --------
    >>> rr = read_series("data/synthetic_rr.csv", column="rr")
    >>> rr.name, len(rr)
    ('rr', 3000)
    """
    options = ReadingOptions(listed(column), dialect_of(delimiter, decimal, na, sheet), "table")
    first, *others = _series_in(options, path)
    if others:
        raise OptionError("read_series returns one series. For several, use stream_series.")
    return first


def stream_series(
    paths: StrPath | Iterable[StrPath],
    *,
    column: Columns = None,
    input_format: str = "auto",
    delimiter: str | None = None,
    decimal: str | None = None,
    na: str | Iterable[str] | None = None,
    sheet: str | None = None,
) -> SeriesFiles:
    """Read the series of one file or many, one at a time, as `mse` does.

    Parameters
    ----------
    paths
        Files that `read_series` takes, or sequence files, which give a series for each record.
    column
        Names, numbers from 1, or "all". It is needed if several columns hold numbers.
    input_format
        "table" or a sequence format. By default the content decides.
    delimiter, decimal, na, sheet
        As in `read_table`.

    Returns
    -------
    SeriesFiles
        An iterable of `TimeSeries`, for a loop or for `multiscale_entropy`.

    Examples
    --------
    >>> [series.name for series in stream_series("data/synthetic_noise.tsv.gz", column="all")]
    ['white', '1/f']
    """
    require_choice("input_format", input_format, ["auto", *SERIES_FORMATS])
    dialect = dialect_of(delimiter, decimal, na, sheet)
    options = ReadingOptions(listed(column), dialect, input_format)
    files = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    return SeriesFiles(files, functools.partial(_series_in, options))


def _series_in(
    options: ReadingOptions, path: StrPath, mapping: str | None = None, alphabet: str = "auto"
) -> Iterator[TimeSeries]:
    options, source = options._replace(mapping=mapping, alphabet=alphabet), source_name(path)
    with errors_in_file(source), open_bytes(path, TABLE_HEAD_BYTES) as content:
        if content.peek().startswith(b"\x93NUMPY"):
            yield from array_series(content.read(), source, options)
        elif is_workbook(content):
            yield from table_series(workbook_table(content, source, options.dialect), options)
        elif _is_table((text := as_text(content, source)).head, options.input_format):
            refuse_foreign_format(text, "a series")
            yield from table_series(text_table(text, options.dialect), options)
        else:
            options.warn_unless_among(["mapping", "alphabet", "input_format"], "sequences", source)
            for batch in batches_in(text, alphabet, options.input_format):
                if not len(batch):
                    raise InputError("the file is empty.")
                yield from sequence_series(batch, mapping)


def _is_table(head: str, input_format: str) -> bool:
    if input_format != "auto":
        return input_format == "table"
    if (kind := detect_format(head)) == "letters":
        letters, digits = (len(re.findall(x, head)) for x in ("[A-Za-z]", r"\d"))
        has_lone_number = bool(re.search(r"(?m)^\s*-?[\d.]+\s*$", head))
        return has_lone_number or letters <= max(2 * digits, _LONGEST_HEADER)
    return kind not in (*RECORD_FORMATS, "clustal", "stockholm", "nexus", "msf")
