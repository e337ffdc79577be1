"""Choosing among the columns or channels of a file."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from seqentropy._support.arrays import Floats
from seqentropy.errors import InputError, quoted_list, warn
from seqentropy.io.tables import Dialect
from seqentropy.series.inputs import TimeSeries
from seqentropy.series.outliers import SHORTEST_RISE

Columns = str | int | Iterable[str | int] | None
_DEFAULTS = (("alphabet", "auto"), ("input_format", "auto"), ("input_format", "table"))


class ReadingOptions(NamedTuple):
    column: tuple[str, ...]
    dialect: Dialect
    input_format: str
    beats: str | None
    ignore: tuple[str, ...] = ()
    mapping: str | None = None
    alphabet: str = "auto"

    def warn_unless_among(self, used: Collection[str], kind: str, source: str) -> None:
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
        if typed.casefold() not in known and "," in typed:
            yield from _expand(filter(str.strip, typed.split(",")), names, noun)
        elif typed.casefold() not in known and (ends := re.fullmatch(r"(\d+)-(\d+)", typed)):
            first, last = sorted(map(int, ends.groups()))
            yield from (_find(str(number), names, noun) for number in range(first, last + 1))
        else:
            yield _find(typed, names, noun)


def _find(typed: str, names: Sequence[str], noun: str) -> str:
    """Find a column by its name, in any case, or by its number from 1."""
    if typed in names:
        return typed
    if len(alike := [name for name in names if name.casefold() == typed.casefold()]) == 1:
        return alike[0]
    if typed.isdecimal() and 1 <= int(typed) <= len(names):
        return names[int(typed) - 1]
    raise InputError(f"there is no {noun} '{typed}'. The {noun}s are {quoted_list(names, 300)}.")
