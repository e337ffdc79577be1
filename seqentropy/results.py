"""The shape that every tabular result shares."""

import dataclasses
from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Columns = dict[str, NDArray[Any]]

TABLE_FORMATS = ("tsv", "csv", "jsonl")


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Arrays of one length, named as a command's output columns."""

    columns: ClassVar[tuple[str, ...]]
    """The columns in order. One that was not asked for is `None`, and is left out."""
    exact_columns: ClassVar[tuple[str, ...]] = ()
    """Those in the user's own units, such as thresholds, which are written with every digit."""
    formats: ClassVar[tuple[str, ...]] = TABLE_FORMATS
    """The formats that `seqentropy.write` can give it, with the default first."""

    def to_dict(self) -> Columns:
        """Return the columns by name, ready for ``pandas.DataFrame``."""
        named = ((name, getattr(self, name)) for name in self.columns)
        return {name: column for name, column in named if column is not None}

    def __len__(self) -> int:
        return len(getattr(self, self.columns[0]))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self):,} rows of {', '.join(self.to_dict())}>"

    def take(self, rows: NDArray[Any] | slice) -> Self:
        """Return the given rows: a slice, a mask or their indexes."""
        return dataclasses.replace(self, **{name: a[rows] for name, a in self._arrays().items()})

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        """Put results with the same columns one under another."""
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
