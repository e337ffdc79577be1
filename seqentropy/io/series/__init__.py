"""Reading series: columns of a table or an array, channels of a recording, or sequences."""

import functools
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from seqentropy.errors import InputError, OptionError, errors_in_file, require_choice
from seqentropy.io.formats import RECORD_FORMATS, detect_format, refuse_foreign_format
from seqentropy.io.sequences import batches_in
from seqentropy.io.series.channels import Columns, ReadingOptions, listed
from seqentropy.io.series.edf import edf_series, is_edf
from seqentropy.io.series.text_tables import array_series, table_series, text_series
from seqentropy.io.series.wfdb import wfdb_series
from seqentropy.io.streams import StrPath, as_text, open_bytes, source_name, suffix_of
from seqentropy.io.tables import SEQUENCE_FORMATS, TABLE_HEAD_BYTES, dialect_of, workbook_table
from seqentropy.io.tables.workbooks import is_workbook
from seqentropy.series.inputs import SeriesFiles, TimeSeries, sequence_series

SERIES_FORMATS = ("table", *RECORD_FORMATS, "letters")
_WFDB_PARTS = (".dat", ".atr", ".ecg", ".qrs")
_LONGEST_HEADER = 15
"""Fewer bare letters than this are a header with no data, not a sequence."""


def read_series(
    path: StrPath,
    *,
    column: str | int | None = None,
    beats: str | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    na: str | Iterable[str] | None = None,
    sheet: str | None = None,
) -> TimeSeries:
    """Read one series from a table, a workbook, a ``.npy`` file, EDF, BDF or a WFDB record.

    Parameters
    ----------
    path
        The file, or "-" for stdin. A WFDB record is named by its ``.hea`` file.
    column
        A column's or channel's name, or its number from 1. It is needed if there are several.
    beats
        The suffix of a WFDB record's annotation file, such as "atr". The series is then the
        intervals between consecutive normal beats, in seconds.
    delimiter, decimal, na, sheet
        As in `read_table`.

    Returns
    -------
    TimeSeries
        An array that carries its `name`, `file` and sampling `rate`. A missing value is NaN.

    Examples
    --------
    >>> rr = read_series("data/synthetic_rr.csv", column="rr")
    >>> rr.name, len(rr)
    ('rr', 3000)
    """
    options = ReadingOptions(
        listed(column), dialect_of(delimiter, decimal, na, sheet), "table", beats
    )
    first, *others = _series_in(options, path)
    if others:
        raise OptionError("read_series returns one series. For several, use stream_series.")
    return first


def stream_series(
    paths: StrPath | Iterable[StrPath],
    *,
    column: Columns = None,
    ignore: Columns = None,
    beats: str | None = None,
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
    column, ignore
        The columns or channels to take, and to leave out: names, numbers from 1, or lists such as
        "Fp1,Cz" and "3-6". `column` is needed if there are several. "all" takes every one that
        holds numbers, except those that only rise, such as times.
    beats
        As in `read_series`.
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
    options = ReadingOptions(listed(column), dialect, input_format, beats, listed(ignore))
    files = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    return SeriesFiles(files, functools.partial(_series_in, options))


def _series_in(
    options: ReadingOptions, path: StrPath, mapping: str | None = None, alphabet: str = "auto"
) -> Iterator[TimeSeries]:
    options, source = options._replace(mapping=mapping, alphabet=alphabet), source_name(path)
    if suffix_of(path) == ".hea":
        with errors_in_file(source):
            yield from wfdb_series(path, options)
        return
    if options.beats:
        raise InputError(
            "`beats` reads a WFDB record, which is named by its .hea file.", file=source
        )
    with errors_in_file(source), open_bytes(path, TABLE_HEAD_BYTES) as content:
        if is_edf(path, content.peek()):
            yield from edf_series(path, content, options)
        elif suffix_of(path) in _WFDB_PARTS and Path(path).with_suffix(".hea").is_file():
            raise InputError(
                "this is part of a WFDB record. Give its .hea file, with `beats` for annotations."
            )
        elif content.peek().startswith(b"\x93NUMPY"):
            yield from array_series(content.read(), source, options)
        elif is_workbook(content):
            yield from table_series(workbook_table(content, source, options.dialect), options)
        elif _is_table((text := as_text(content, source)).head, options.input_format):
            refuse_foreign_format(text, "a series")
            yield from text_series(text, options)
        else:
            options.warn_of_unused(["mapping", "alphabet", "input_format"], "sequences", source)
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
    return kind not in SEQUENCE_FORMATS
