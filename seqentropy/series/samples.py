"""What a series is, and how a sequence becomes one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqentropy._support.arrays import Floats, Ints
from seqentropy.alphabet import DNA, PROTEIN, Alphabet
from seqentropy.errors import InputError, located, require_choice
from seqentropy.sequence.batch import Batch
from seqentropy.sequence.records import as_batch, is_sequence

# In the order of each alphabet's residues. The hydropathies are Kyte and Doolittle's (1982).
MAPPINGS: dict[str, tuple[Alphabet, list[float]]] = {
    "purine": (DNA, [1, -1, 1, -1]),
    "gc": (DNA, [-1, 1, 1, -1]),
    "hydropathy": (PROTEIN, [
        1.8, 2.5, -3.5, -3.5, 2.8, -0.4, -3.2, 4.5, -3.9, 3.8,
        1.9, -3.5, -1.6, -3.5, -4.5, -0.8, -0.7, 4.2, -0.9, -1.3,
    ]),
}  # fmt: skip
_LARGEST = 1e150


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    values: Floats
    """NaN where one is missing."""
    source: str = ""
    lines: Ints | None = None
    """The file's line for each value."""
    from_sequence: bool = False

    def told(self, message: str) -> str:
        """Say which series a message is about."""
        return located(self.source, f"'{self.name}' {message}")


def as_series(series: Any, mapping: str | None = None, alphabet: str = "auto") -> Series:
    if is_sequence(series):
        return next(mapped(as_batch(series, alphabet), mapping))
    name = getattr(series, "name", None)
    return Series("series" if name is None else str(name), as_values(series))


def as_values(series: Any) -> Floats:
    try:
        array = np.ma.asarray(series)
        casting: Any = "unsafe" if array.dtype == object else "same_kind"
        values = np.ma.filled(array.astype(np.float64, casting=casting, copy=False), np.nan)
    except (TypeError, ValueError):
        raise InputError("A series must be a list or array of real numbers.") from None
    if values.ndim == 0 or values.size != max(values.shape):
        raise InputError(f"A series has one dimension, but this has the shape {values.shape}.")
    if (huge := np.flatnonzero(np.abs(values) > _LARGEST)).size:
        raise InputError(f"value {huge[0] + 1} is {values.flat[huge[0]]:g}, too large to measure.")
    return np.asarray(values).ravel()


def mapped(batch: Batch, mapping: str | None) -> Iterator[Series]:
    """Turn each record into numbers. A gap or a missing letter is a missing value."""
    mapping = mapping or ("purine" if batch.alphabet == DNA else "hydropathy")
    require_choice("mapping", mapping, MAPPINGS)
    alphabet, numbers = MAPPINGS[mapping]
    if alphabet != batch.alphabet:
        problem = (
            f"the {mapping} mapping is for {alphabet.molecule}, not {batch.alphabet.molecule}."
        )
        raise InputError(problem, file=batch.source)
    by_byte = np.array([*numbers, np.nan, np.nan])[alphabet.codes]
    for record, name in enumerate(batch.ids):
        yield Series(name, by_byte[batch.letters_of(record)], batch.source, from_sequence=True)
