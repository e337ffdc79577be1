"""Choosing among the columns or channels of a file."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from seqentropy._support.arrays import Floats
from seqentropy.errors import InputError, quoted_list, warn
from seqentropy.series.inputs import TimeSeries
from seqentropy.series.outliers import SHORTEST_RISE
from seqentropy.table import find_name
from seqentropy.table.cells import Dialect

Columns = str | int | Iterable[str | int] | None
_NAMES_SHOWN = 300
_DEFAULTS = (("alphabet", "auto"), ("input_format", "auto"), ("input_format", "table"))


class ReadingOptions(NamedTuple):
    column: tuple[str, ...]
    dialect: Dialect
    input_format: str
    beats: str | None
    ignore: tuple[str, ...] = ()
    mapping: str | None = None
    alphabet: str = "auto"

    def warn_of_unused(self, used: Collection[str], kind: str, source: str) -> None:
        """Warn of each option that was given, but does not apply to this kind of file."""
        given = self._asdict() | self.dialect._asdict()
        for name, value in given.items():
            if name not in (*used, "dialect") and value and (name, value) not in _DEFAULTS:
                warn(f"`{name}` has no effect on {kind}.", file=source)


def listed(columns: Columns) -> tuple[str, ...]:
    if columns is None:
        return ()
    if isinstance(columns, str) or not isinstance(columns, Iterable):
        return (str(columns),)
    return tuple(map(str, columns))


def distinct_names(labels: Sequence[str | None]) -> list[str]:
    """Name channels by their labels. One whose label is absent or shared gets its number.

    >>> distinct_names(["EEG", "EEG", "", "ECG"])
    ['EEG#1', 'EEG#2', '3', 'ECG']
    """
    return [
        str(number) if not label else f"{label}#{number}" if labels.count(label) > 1 else label
        for number, label in enumerate(labels, 1)
    ]


def chosen_series(
    names: Sequence[str],
    numeric: Sequence[str],
    load: Callable[[str], TimeSeries],
    options: ReadingOptions,
    source: str,
    noun: str = "column",
) -> Iterator[TimeSeries]:
    """Load the columns that were asked for, one at a time. `numeric` are those that "all" means."""
    takes_all = options.column == ("all",) and "all" not in names
    wanted = _expand(options.column, names, noun) if options.column and not takes_all else numeric
    ignored = set(_expand(options.ignore, names, noun))
    chosen = [name for name in dict.fromkeys(wanted) if name not in ignored]
    if len(chosen) > 1 and not options.column:
        raise InputError(
            f"several {noun}s hold numbers: {quoted_list(chosen, 30)}. "
            "Choose with `column='NAME'`, or take every one with `column='all'`."
        )
    is_empty = True
    for series in map(load, chosen):
        if takes_all and _is_clock(np.asarray(series)):
            warn(
                f"the {noun} '{series.name}' only rises, as times do, and is left out.", file=source
            )
        else:
            is_empty = False
            yield series
    if is_empty:
        raise InputError(f"no {noun} is left to measure among {quoted_list(names, 30)}.")


def _is_clock(values: Floats) -> bool:
    """Times never fall, but they repeat if they were saved with too few decimals."""
    if (values[1:] < values[:-1]).any():
        return False
    steps = np.diff(values[~np.isnan(values)])
    return bool((steps >= 0).all() and np.count_nonzero(steps) + 1 >= SHORTEST_RISE)


def _expand(lists: Iterable[str], names: Sequence[str], noun: str) -> Iterator[str]:
    """Yield the names in lists such as Fp1,Cz and 3-6. A name may itself hold a comma or a dash."""
    known = {name.casefold() for name in names}
    for typed in map(str.strip, lists):
        is_name = typed.casefold() in known
        if not is_name and "," in typed:
            yield from _expand(filter(str.strip, typed.split(",")), names, noun)
        elif not is_name and (ends := re.fullmatch(r"(\d+)-(\d+)", typed)):
            first, last = sorted(map(int, ends.groups()))
            for number in range(first, last + 1):
                yield find_name(str(number), names, noun, _NAMES_SHOWN)
        else:
            yield find_name(typed, names, noun, _NAMES_SHOWN)
