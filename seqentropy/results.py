"""The shape that every tabular result shares."""

import dataclasses
from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from seqentropy._support import preview
from seqentropy.errors import quoted_list

Columns = dict[str, NDArray[Any]]

TABLE_FORMATS = ("tsv", "csv", "jsonl")


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Arrays of one length, named as a command's output columns.

    Get a column as ``result.entropy`` or ``result["entropy"]``. A number that is undefined is NaN,
    and undefined text is `None`.
    """

    columns: ClassVar[tuple[str, ...]]
    """The columns in order. One that was not asked for is `None`, and is left out."""
    exact_columns: ClassVar[tuple[str, ...]] = ()
    """Those in the user's own units, such as thresholds, which are written with every digit."""
    formats: ClassVar[tuple[str, ...]] = TABLE_FORMATS
    """The formats that `seqentropy.write` can give it, with the default first."""

    def to_dict(self) -> dict[str, Any]:
        """Return the columns by name, ready for ``pandas.DataFrame`` or ``polars.DataFrame``.

        Returns
        -------
        dict
            A NumPy array for each column. But text that does not begin with a value comes as a
            list, since polars would not know such an array for text.

        Examples
        --------
        >>> import seqentropy as se
        >>> se.sequence_table(["ACGT", "AACC"]).to_dict()["entropy"]
        array([2., 1.])
        """
        named = ((name, getattr(self, name)) for name in self.columns)
        return {
            name: x.tolist() if x.dtype == object and (not len(x) or x[0] is None) else x
            for name, x in named
            if x is not None
        }

    def to_pandas(self) -> Any:
        """Return a copy of the columns as a DataFrame. This needs pandas to be installed.

        Returns
        -------
        pandas.DataFrame
            The table that the command writes, with every digit.

        Examples
        --------
        >>> import seqentropy as se
        >>> se.sequence_table({"a": "ACGT", "b": "AACC"}).to_pandas()[["id", "entropy"]]
          id  entropy
        0  a      2.0
        1  b      1.0
        """
        import pandas  # type: ignore[import-untyped]

        return pandas.DataFrame(self.to_dict(), copy=True)

    def __len__(self) -> int:
        return len(getattr(self, self.columns[0]))

    def __getitem__(self, name: str) -> NDArray[Any]:
        if not isinstance(name, str):
            raise TypeError("Give a column's name. For rows, use take() or to_pandas().")
        if name in self.columns and (column := getattr(self, name)) is not None:
            return np.asarray(column)
        if name not in (columns := self.to_dict()):
            raise KeyError(f"There is no column '{name}', only {quoted_list(columns, 40)}.")
        return np.asarray(columns[name])

    def __contains__(self, name: object) -> bool:
        return name in self._first_rows()

    def __repr__(self) -> str:
        return preview.as_text(type(self).__name__, len(self), self._first_rows())

    def _repr_html_(self) -> str:
        return preview.as_html(type(self).__name__, len(self), self._first_rows())

    def _first_rows(self) -> dict[str, Any]:
        """Rows are taken first, since some columns are computed only when they are asked for."""
        return self.take(slice(0, preview.ROWS)).to_dict()

    def take(self, rows: NDArray[Any] | slice) -> Self:
        """Return some of the rows, as a result of the same kind.

        Parameters
        ----------
        rows
            A slice, a boolean mask or the rows' indexes.

        Returns
        -------
        Result

        Examples
        --------
        >>> import seqentropy as se
        >>> table = se.sequence_table({"a": "ACGT", "b": "AACC"})
        >>> table.take(table["entropy"] < 2)["id"]
        array(['b'], dtype=object)
        """
        return dataclasses.replace(self, **{name: a[rows] for name, a in self._arrays().items()})

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        """Put results one under another.

        Parameters
        ----------
        parts
            One result or more with the same columns, such as the blocks of a stream.

        Returns
        -------
        Result

        Examples
        --------
        >>> import seqentropy as se
        >>> parts = se.sequence_table(["ACGT"]), se.sequence_table(["AACC"])
        >>> se.SequenceTable.joined(parts)["entropy"]
        array([2., 1.])
        """
        first, *others = parts
        arrays: dict[str, Any] = {
            name: np.concatenate([array, *(getattr(other, name) for other in others)])
            for name, array in first._arrays().items()
        }
        return dataclasses.replace(first, **arrays)

    def _arrays(self) -> dict[str, Any]:
        fields = ((field.name, getattr(self, field.name)) for field in dataclasses.fields(self))
        return {name: value for name, value in fields if isinstance(value, np.ndarray)}


class Track(NamedTuple):
    """Values along sequences, for a genome browser. Intervals are as in BED, and never overlap."""

    id: NDArray[np.object_]
    start: NDArray[np.int64]
    end: NDArray[np.int64]
    value: NDArray[np.float64]
    """NaN where there is none, which a track leaves out."""
    lengths: dict[str, int]
    """The length of each sequence that begins in this block."""
