"""Choosing among the columns or channels of a file."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from seqentropy.errors import InputError, quoted_list, warn
from seqentropy.io.tables import Dialect
from seqentropy.series.inputs import TimeSeries

Columns = str | int | Iterable[str | int] | None


class ReadingOptions(NamedTuple):
    column: tuple[str, ...]
    dialect: Dialect
    input_format: str
    mapping: str | None = None
    alphabet: str = "auto"

    def warn_unless_among(self, used: Collection[str], kind: str, source: str) -> None:
        """Warn of each option that was given, but does not apply to this kind of file."""
        given = self._asdict() | self.dialect._asdict()
        for name, value in given.items():
            if name not in (*used, "dialect") and value and value not in ("auto", "table"):
                warn(f"`{name}` has no effect on {kind}.", file=source)


def listed(columns: Columns) -> tuple[str, ...]:
    if columns is None:
        return ()
    is_one = isinstance(columns, str) or not isinstance(columns, Iterable)
    return (str(columns),) if is_one else tuple(map(str, columns))  # type: ignore[arg-type]


def chosen_series(
    names: Sequence[str],
    numeric: Sequence[str],
    load: Callable[[str], TimeSeries],
    options: ReadingOptions,
    noun: str = "column",
) -> Iterator[TimeSeries]:
    """Load the columns that were asked for, one at a time. `numeric` are those that "all" means."""
    takes_all = options.column == ("all",) and "all" not in names
    if options.column and not takes_all:
        chosen = [_find(typed, names, noun) for typed in options.column]
    else:
        chosen = list(numeric)
    if not chosen:
        raise InputError(f"there is no {noun} to measure among {quoted_list(names, 30)}.")
    if len(chosen) > 1 and not options.column:
        raise InputError(
            f"several {noun}s hold numbers: {quoted_list(chosen, 30)}. "
            "Choose with `column='NAME'`, or take every one with `column='all'`."
        )
    yield from map(load, chosen)


def _find(typed: str, names: Sequence[str], noun: str) -> str:
    """Find a column by its name, in any case, or by its number from 1."""
    typed = typed.strip()
    if typed in names:
        return typed
    if len(alike := [name for name in names if name.casefold() == typed.casefold()]) == 1:
        return alike[0]
    if typed.isdecimal() and 1 <= int(typed) <= len(names):
        return names[int(typed) - 1]
    raise InputError(f"there is no {noun} '{typed}'. The {noun}s are {quoted_list(names, 300)}.")
