"""The two kinds of column: the cells of a file, and a caller's values."""

import dataclasses
import decimal
import functools
import math
import numbers
import re
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from seqentropy._support.arrays import Bools, Floats, Ints, Texts, is_missing, text_array
from seqentropy._support.numerals import format_number, is_long_id, is_number, parse_numbers
from seqentropy.errors import InputError, quoted_list
from seqentropy.table.spellings import join_spellings

MISSING_MARKS = ("NA", "NaN", "nan", "NAN", "?")


class Dialect(NamedTuple):
    """What a user may say of a table's file. Whatever is `None` is detected."""

    delimiter: str | None = None
    decimal: str | None = None
    na: tuple[str, ...] | None = None
    sheet: str | None = None
    ignore_case: bool = False
    header: bool | None = None

    @property
    def missing_marks(self) -> set[str]:
        return {"", *(MISSING_MARKS if self.na is None else self.na)}


@dataclass(frozen=True, eq=False)
class FileColumn:
    """A file's column. It stays text until numbers are asked for, and only then can fail."""

    name: str
    source: str
    cells: Texts
    lines: Ints
    dialect: Dialect
    beside_decimal_commas: bool

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def place(self) -> str:
        return f"column '{self.name}'"

    @functools.cached_property
    def known(self) -> Bools:
        is_mark = self.dialect.missing_marks.__contains__
        return ~np.fromiter(map(is_mark, self.cells), bool, len(self.cells))

    def take(self, rows: Ints | slice) -> "FileColumn":
        return dataclasses.replace(self, cells=self.cells[rows], lines=self.lines[rows])

    def texts(self) -> Texts:
        """Return the values as they were typed, with `None` for a missing one."""
        if self.dialect.na is None and "NA" in (marks := dict.fromkeys(self.cells[~self.known])):
            others = dict.fromkeys(self.cells[self.known])
            if codes := [cell for cell in others if re.fullmatch("[A-Z]{2}", cell)]:
                rest = ",".join(mark for mark in marks if mark not in ("", "NA"))
                raise InputError(
                    f"{self.place} holds 'NA' beside codes such as {quoted_list(codes, 3)}. Use "
                    f"`na='NA'` if it marks a missing value, or `na='{rest}'` if it is a code.",
                    file=self.source,
                )
        return np.where(self.known, self.cells, np.array(None))

    def categories(self) -> Texts:
        """Return the values with slips of case put right."""
        return join_spellings(self.texts(), self.place, self.source, self.dialect.ignore_case)

    def numbers(self) -> Floats | None:
        """Return the values with NaN for a missing one, or `None` unless all are numbers."""
        cells = self.cells[self.known]
        try:
            found = parse_numbers(cells, self.dialect.decimal, self.beside_decimal_commas)
        except InputError as error:
            raise InputError(f"{self.place} {error}", file=self.source) from None
        if found is None or any(map(is_long_id, cells[abs(found) >= 2**53])):
            return None
        values = np.full(len(self), np.nan)
        values[self.known] = found
        return values

    def is_mostly_numbers(self) -> bool:
        known = self.cells[self.known]
        sample = known[:: len(known) // 200 + 1]
        return 2 * sum(is_number(x) and not is_long_id(x) for x in sample) > len(sample)

    def describe_non_number(self) -> str | None:
        """If most cells are numbers but not all, say where the first exception is."""
        if not self.is_mostly_numbers():
            return None
        cells = zip(self.cells[self.known], self.lines[self.known].tolist(), strict=True)
        odd = (f"{cell[:40]!r} on line {line}" for cell, line in cells if not is_number(cell))
        return f"{self.place} holds numbers, but {next(odd, 'one that is too large')}"


class MemoryColumn:
    """A caller's column, with the methods of `FileColumn`. Its type decides: "1" is text."""

    def __init__(self, name: str, values: Any) -> None:
        self.name = name
        self._is_category = bool(re.match("(?i)categor|enum", str(getattr(values, "dtype", ""))))
        try:
            self.items = values.tolist() if hasattr(values, "tolist") else list(values)
        except TypeError:
            raise InputError(f"'{name}' must be a list or array of values.") from None

    def __len__(self) -> int:
        return len(self.items)

    def texts(self) -> Texts:
        return text_array(None if is_missing(x) else cell_text(x) for x in self.items)

    categories = texts

    def numbers(self) -> Floats | None:
        items = [math.nan if is_missing(item) else item for item in self.items]
        kinds = set(map(type, items))
        are_numbers = all(issubclass(x, numbers.Real | decimal.Decimal) for x in kinds)
        if self._is_category or bool in kinds or not are_numbers:
            return None
        values = np.array(items, np.float64)
        if np.isinf(values).any():
            raise InputError(f"'{self.name}' is infinite in row {np.isinf(values).argmax() + 1}.")
        is_id = any(is_long_id(str(items[row])) for row in np.flatnonzero(abs(values) >= 2**53))
        return None if is_id else values

    def describe_non_number(self) -> str | None:
        return None


Column = FileColumn | MemoryColumn


def cell_text(value: object) -> str:
    return format_number(value) if isinstance(value, float) else str(value)
