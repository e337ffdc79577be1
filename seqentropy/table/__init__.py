"""Named columns, from a file or from memory, each of which can be asked for text or numbers."""

import functools
import math
import numbers
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from seqentropy._support.arrays import Bools, Floats, Ints, Texts, is_missing, text_array
from seqentropy._support.numerals import format_number, is_number, parse_numbers
from seqentropy.errors import InputError, quoted_list
from seqentropy.table.spellings import unified

MISSING_MARKS = ("NA", "NaN", "nan", "NAN", "?")


class Column(Protocol):
    def __len__(self) -> int: ...

    def texts(self) -> Texts:
        """Return the values as text, with `None` for a missing one."""

    def categories(self) -> Texts:
        """The same, with one spelling for what was typed in several ways."""

    def numbers(self) -> Floats | None:
        """Return the values with NaN for a missing one, or `None` unless all are numbers."""

    def stray(self) -> str | None:
        """If most cells are numbers but not all, say where the first exception is."""


@dataclass(frozen=True, eq=False)
class Cells:
    """A file's column. It stays text until numbers are asked for, and only then can fail."""

    place: str
    cells: Texts
    lines: Ints
    na: tuple[str, ...] | None = None
    decimal: str | None = None
    beside_decimal_commas: bool = False

    def __len__(self) -> int:
        return len(self.cells)

    @functools.cached_property
    def known(self) -> Bools:
        marks = {"", *(MISSING_MARKS if self.na is None else self.na)}
        return ~np.fromiter(map(marks.__contains__, self.cells), bool, len(self.cells))

    def texts(self) -> Texts:
        if self.na is None and "NA" in (present := dict.fromkeys(self.cells[~self.known])):
            others = dict.fromkeys(self.cells[self.known])
            if codes := [cell for cell in others if re.fullmatch("[A-Z]{2}", cell)]:
                rest = ",".join(mark for mark in present if mark not in ("", "NA"))
                raise InputError(
                    f"{self.place} holds 'NA' beside codes such as {quoted_list(codes, 3)}. Use "
                    f"`na='NA'` if it marks a missing value, or `na` '{rest}' if it is a code."
                )
        return np.where(self.known, self.cells, np.array(None))

    def categories(self) -> Texts:
        return unified(self.texts(), self.place)

    def numbers(self) -> Floats | None:
        try:
            found = parse_numbers(self.cells[self.known], self.decimal, self.beside_decimal_commas)
        except InputError as error:
            raise InputError(f"{self.place} {error}") from None
        if found is None:
            return None
        values = np.full(len(self), np.nan)
        values[self.known] = found
        return values

    def is_mostly_numbers(self) -> bool:
        known = self.cells[self.known]
        sample = known[:: len(known) // 200 + 1]
        return 2 * sum(map(is_number, sample)) > len(sample)

    def stray(self) -> str | None:
        if not self.is_mostly_numbers():
            return None
        cells = zip(self.cells[self.known], self.lines[self.known].tolist(), strict=True)
        odd = (f"{cell[:40]!r} on line {line}" for cell, line in cells if not is_number(cell))
        return f"{self.place} holds numbers, but {next(odd, 'one that is too large')}"


class Values:
    """A caller's column. Its type says whether it holds numbers: "1" is text."""

    def __init__(self, name: str, values: Any) -> None:
        self._name = name
        self._is_category = str(getattr(values, "dtype", "")) == "category"
        try:
            self._items = values.tolist() if hasattr(values, "tolist") else list(values)
        except TypeError:
            raise InputError(f"'{name}' must be a list or array of values.") from None

    def __len__(self) -> int:
        return len(self._items)

    def texts(self) -> Texts:
        return text_array(
            None
            if is_missing(item)
            else format_number(item)
            if isinstance(item, float)
            else str(item)
            for item in self._items
        )

    def categories(self) -> Texts:
        return self.texts()

    def numbers(self) -> Floats | None:
        items = [math.nan if is_missing(item) else item for item in self._items]
        kinds = set(map(type, items))
        if (
            self._is_category
            or bool in kinds
            or not all(issubclass(x, numbers.Real) for x in kinds)
        ):
            return None
        values = np.array(items, np.float64)
        if np.isinf(values).any():
            raise InputError(f"'{self._name}' is infinite in row {np.isinf(values).argmax() + 1}.")
        return values

    def stray(self) -> str | None:
        return None

    def originals(self) -> dict[str | None, Any]:
        """Map each value as text back to what the caller gave."""
        return dict(zip(self.texts(), self._items, strict=True))


def is_table(data: object) -> bool:
    is_matrix = isinstance(data, np.ndarray) and data.ndim == 2 and data.dtype.kind in "biuf"
    return is_matrix or hasattr(data, "items")


@dataclass(frozen=True, eq=False, repr=False)
class Table(Mapping[str, Floats | Texts]):
    """Maps each name to an array of numbers if its column holds only those, else of text."""

    columns: dict[str, Column]
    source: str = ""

    @classmethod
    def of(cls, columns: Any) -> "Table":
        """Take a table, a DataFrame, a mapping from name to values, or a matrix of numbers."""
        if isinstance(columns, Table):
            return columns
        if not is_table(columns):
            raise InputError(
                f"A table is a DataFrame or a mapping from name to values, not a "
                f"{type(columns).__name__}. To measure a file, pass it to read_table first."
            )
        if isinstance(columns, np.ndarray):
            columns = dict(enumerate(columns.T, 1))
        pairs = [(str(name), Values(str(name), values)) for name, values in columns.items()]
        named: dict[str, Column] = dict(pairs)
        if len(named) < len(pairs):
            raise InputError(
                f"Columns share a name: {quoted_list((name for name, _ in pairs), 20)}."
            )
        if len({len(column) for column in named.values()}) > 1:
            sizes = quoted_list(f"{name}: {len(column)}" for name, column in pairs)
            raise InputError(f"The columns differ in length: {sizes}.")
        return cls(named)

    @property
    def rows(self) -> int:
        return next(map(len, self.columns.values()), 0)

    def find(self, wanted: str | int) -> str:
        """Return the name that a user means: as written, in another case, or by number from 1."""
        typed, names = str(wanted).strip(), list(self.columns)
        if typed in self.columns:
            return typed
        if len(alike := [name for name in names if name.casefold() == typed.casefold()]) == 1:
            return alike[0]
        if typed.isdecimal() and 1 <= int(typed) <= len(names):
            return names[int(typed) - 1]
        problem = f"there is no column '{typed}'. The columns are {quoted_list(names, 30)}."
        raise InputError(problem, file=self.source)

    def to_dict(self) -> dict[str, Floats | Texts]:
        """Return the columns by name, ready for ``pandas.DataFrame``."""
        return dict(self)

    def __getitem__(self, name: str) -> Floats | Texts:
        values = self.columns[name].numbers()
        return self.columns[name].texts() if values is None else values

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __len__(self) -> int:
        return len(self.columns)

    def __repr__(self) -> str:
        return f"<Table: {self.rows:,} rows of {quoted_list(self.columns)}>"
