"""From whatever a caller holds (arrays, tables, sequences, files) to named series."""

import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np

from seqentropy._support.arrays import Floats, Ints, is_missing
from seqentropy._support.numerals import is_number
from seqentropy.errors import InputError, require_whole, warn
from seqentropy.sequence.batch import Batch
from seqentropy.sequence.records import RecordStream, as_batch, as_batches, is_sequence
from seqentropy.series.mappings import letters_to_numbers


class TimeSeries(np.ndarray[Any, np.dtype[np.float64]]):
    """An array of numbers that knows where it came from. A missing value is NaN.

    Attributes
    ----------
    name, file
        The column or channel, and its file. A slice of the array keeps both.
    rate
        Samples a second, if the file says.
    lines
        The file's line for each value, if it has lines.
    from_sequence
        Whether the numbers stand for the letters of a sequence.
    """

    name = "series"
    file = ""
    rate: float | None = None
    lines: Ints | range | None = None
    from_sequence = False

    def __array_finalize__(self, parent: Any) -> None:
        if isinstance(parent, TimeSeries):
            self.name, self.file = parent.name, parent.file
            self.from_sequence = parent.from_sequence

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if array.ndim == 0 else super().__array_wrap__(array, context)

    def __reduce__(self) -> Any:
        return np.ndarray.view, (np.asarray(self), TimeSeries), vars(self)

    def __setstate__(self, state: Any) -> None:
        vars(self).update(state)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def named_series(values: Floats, name: str, file: str = "", **attributes: Any) -> TimeSeries:
    series = values.view(TimeSeries)
    vars(series).update(name=name, file=file, **attributes)
    return series


@dataclass(frozen=True)
class SeriesFiles:
    """The series of some files, each read only when a loop, or a cluster's worker, reaches it."""

    files: Sequence[str | PathLike[str]]
    read: Callable[..., Iterable[TimeSeries]]
    """Takes a file and, for sequences, perhaps a mapping and an alphabet."""

    def __iter__(self) -> Iterator[TimeSeries]:
        return itertools.chain.from_iterable(map(self.read, self.files))


def as_series(data: Any, mapping: str | None = None, alphabet: str = "auto") -> TimeSeries:
    """Take exactly one series: numbers, or a sequence."""
    if isinstance(data, PathLike) or (isinstance(data, str) and _is_file_name(data)):
        raise InputError(
            f"'{data}' is a file's name. Pass it to read_series or stream_series first."
        )
    if not isinstance(data, np.ndarray) and is_sequence(data):
        return next(sequence_series(as_batch(data, alphabet), mapping))
    values = as_numbers(data, mapping)
    if values.ndim == 0 or values.size != max(values.shape):
        advice = " For several, give the `axis` along which time runs." * (values.ndim > 1)
        raise InputError(
            f"A series has one dimension, but this has the shape {values.shape}.{advice}"
        )
    if isinstance(data, TimeSeries):
        return named_series(values.ravel(), **{"name": data.name, **vars(data)})
    name = getattr(data, "name", None)
    return named_series(values.ravel(), "series" if name in (None, "") else str(name))


def _is_file_name(text: str) -> bool:
    return ("." in text or "/" in text) and os.path.isfile(text)  # noqa: PTH113 (it never raises)


def each_series(data: Any, mapping: str | None, alphabet: str) -> Iterator[TimeSeries]:
    """Take one series, the columns of a table, or a collection of series or sequences."""
    if isinstance(data, RecordStream):
        for batch in as_batches(data, alphabet):
            yield from sequence_series(batch, mapping)
    elif isinstance(data, Mapping) or hasattr(data, "columns"):
        for name in getattr(data, "columns", data):
            try:
                series = as_series(data[name], mapping, alphabet)
            except InputError as error:
                raise type(error)(f"'{name}': {error.problem}") from None
            series.name, series.file = str(name), ""
            yield series
    elif hasattr(data, "__array__") or is_sequence(data) or not isinstance(data, Iterable):
        yield as_series(data, mapping, alphabet)
    else:
        yield from _listed_series(data, mapping, alphabet)


def _listed_series(data: Iterable[Any], mapping: str | None, alphabet: str) -> Iterator[TimeSeries]:
    items = iter(data)
    head = list(itertools.islice(items, 2))
    every = itertools.chain(head, items)
    # Nested lists of one length are a matrix, whose series could be its rows or its columns.
    is_matrix = len(head) == 2 and all(
        isinstance(item, list | tuple) and len(item) == np.size(head[0]) for item in head
    )
    is_one = not head or not hasattr(head[0], "__len__") or _is_numeral(head[0])
    if is_matrix or is_one:
        yield as_series(list(every), mapping, alphabet)
        return
    for number, item in enumerate(every, 1):
        series = as_series(item, mapping, alphabet)
        if not (getattr(item, "name", None) or getattr(item, "id", None)):
            series.name = str(number)
        yield series


def _is_numeral(item: Any) -> bool:
    """Numbers left as text are a mistake to point out, not a list of sequences."""
    return isinstance(item, str) and is_number(item)


def series_along(
    data: Any, axis: int, mapping: str | None
) -> tuple[list[TimeSeries], tuple[int, ...]]:
    """Return the series that run along an axis of an array, and the shape of the other axes."""
    values = as_numbers(data, mapping)
    values = np.moveaxis(values, require_whole("axis", axis, -values.ndim, values.ndim - 1), -1)
    shape = values.shape[:-1]
    names = [",".join(str(x + 1) for x in index) or "series" for index in np.ndindex(shape)]
    if hasattr(data, "columns") and axis in (0, -2):
        names = list(map(str, data.columns))
    rows = np.ascontiguousarray(values).reshape(len(names), values.shape[-1])
    return list(map(named_series, rows, names)), shape


def as_numbers(data: Any, mapping: str | None = None) -> Floats:
    """Return an array of any shape, with NaN for `None`, pandas' NA and masked values."""
    if mapping is not None:
        warn("`mapping` has no effect on a series that already is numbers.")
    try:
        array = data if hasattr(data, "filled") else np.asarray(data)
        if array.dtype == object:
            numbers = [np.nan if is_missing(item) else float(item) for item in array.flat]
            return np.reshape(numbers, array.shape)
        values = array.astype(np.float64, casting="same_kind", copy=False)
    except (TypeError, ValueError):
        raise InputError("A series must be a list or array of real numbers.") from None
    return values.filled(np.nan) if hasattr(values, "filled") else values


def sequence_series(batch: Batch, mapping: str | None) -> Iterator[TimeSeries]:
    for name, values in zip(batch.ids, letters_to_numbers(batch, mapping), strict=True):
        yield named_series(values, name, batch.source, from_sequence=True)
