"""Named columns, from a file or from memory, each of which can be asked for text or numbers."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqentropy._support.arrays import Floats, Texts
from seqentropy.errors import InputError, errors_in_file, quoted_list
from seqentropy.table.cells import Column, MemoryColumn

Names = str | Iterable[str]


def is_table(data: object) -> bool:
    """Recognise a mapping, a DataFrame of pandas or polars, or a matrix of numbers."""
    if isinstance(data, np.ndarray):
        return data.ndim == 2 and data.dtype.kind in "biuf"
    return isinstance(data, Mapping) or (hasattr(data, "to_dict") and hasattr(data, "columns"))


@dataclass(frozen=True, eq=False, repr=False)
class Table(Mapping[str, Floats | Texts]):
    """Maps each name to an array of numbers if its column holds only those, else of text.

    `read_table` returns it. A missing value is NaN among numbers, and `None` among text.
    """

    columns: dict[str, Column]
    source: str = ""

    @classmethod
    def of(cls, columns: Any) -> "Table":
        """Take any kind of table as a `Table`.

        Parameters
        ----------
        columns
            A DataFrame of pandas or polars, a mapping from name to values, or a matrix of numbers.

        Returns
        -------
        Table

        Examples
        --------
        >>> Table.of({"dose": [1, None]})["dose"]
        array([ 1., nan])
        """
        if isinstance(columns, Table):
            return columns
        if not is_table(columns):
            raise InputError(
                f"A table is a DataFrame or a mapping from name to values, not a "
                f"{type(columns).__name__}. To measure a file, pass it to read_table first."
            )
        if isinstance(columns, np.ndarray):
            columns = dict(enumerate(columns.T, 1))
        elif not hasattr(columns, "items"):
            columns = columns.to_dict()
        pairs = [(str(name), MemoryColumn(str(name), values)) for name, values in columns.items()]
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
        """Find a column as an option such as `target` does.

        Parameters
        ----------
        wanted
            Its name in any case, or its number from 1.

        Returns
        -------
        str
            The name as the table has it.

        Examples
        --------
        >>> Table.of({"Dose": [1]}).find("dose")
        'Dose'
        """
        with errors_in_file(self.source):
            return find_name(str(wanted).strip(), self.columns)

    def to_dict(self) -> dict[str, Floats | Texts]:
        """Return the columns by name.

        Returns
        -------
        dict
            An array for each name, ready for ``pandas.DataFrame``.

        Examples
        --------
        >>> import seqentropy as se
        >>> list(se.read_table("data/balls.csv").to_dict())
        ['box', 'colour']
        """
        return dict(self)

    def __getitem__(self, name: str) -> Floats | Texts:
        values = self.columns[name].numbers()
        return self.columns[name].texts() if values is None else values

    def __contains__(self, name: object) -> bool:
        return name in self.columns

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __len__(self) -> int:
        return len(self.columns)

    def __repr__(self) -> str:
        return f"<Table: {self.rows:,} rows of {quoted_list(self.columns)}>"


def find_name(typed: str, names: Collection[str], noun: str = "column", shown: int = 30) -> str:
    """Find a column or channel by its name, in any case, or by its number from 1."""
    if typed in names:
        return typed
    if len(alike := [name for name in names if name.casefold() == typed.casefold()]) == 1:
        return alike[0]
    if typed.isdecimal() and 1 <= int(typed) <= len(names):
        return list(names)[int(typed) - 1]
    raise InputError(f"there is no {noun} '{typed}'. The {noun}s are {quoted_list(names, shown)}.")


def find_columns(table: Table, names: Names) -> set[str]:
    """Find several columns, which may be given in one text with commas between."""
    found = set()
    for name in map(str, [names] if isinstance(names, str) else names):
        is_one = any(name.casefold() == own.casefold() for own in table.columns)
        found |= set(map(table.find, [name] if is_one else name.split(",")))
    return found
