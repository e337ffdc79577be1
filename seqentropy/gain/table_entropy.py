"""The entropy of each column of a table."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqentropy._support.arrays import Floats, Ints, Texts, divide_or_nan, snap_to_zero, text_array
from seqentropy.errors import quoted_list, warn
from seqentropy.gain.dataset import encode_texts, typed_values
from seqentropy.gain.splits import total_entropy, total_gini
from seqentropy.measures.units import Base, nats_per_unit, units_per_bit
from seqentropy.results import Result
from seqentropy.table import Names, Table, find_columns

_FEWEST_FOR_DENSITY = 5


@dataclass(frozen=True, eq=False, repr=False)
class TableEntropy(Result):
    """A row for each column of a table."""

    columns = ("attribute", "known", "distinct", "entropy", "gini", "differential_entropy")

    attribute: Texts
    known: Ints
    distinct: Ints
    entropy: Floats
    gini: Floats
    differential_entropy: Floats
    """For numbers alone. It depends on their unit, and may be negative."""


def table_entropy(
    columns: Any, *, nominal: Names = (), ignore: Names = (), base: Base = 2
) -> TableEntropy:
    """Return the entropy and Gini impurity of the values in each column of a table.

    Parameters
    ----------
    columns
        A DataFrame, a mapping from name to values, or a matrix of numbers.
    nominal, ignore
        The columns to take as categories exactly as typed, and the columns to leave out.
    base
        Base of the logarithm: 2 gives bits.

    Returns
    -------
    TableEntropy
        A numeric column also gets SciPy's spacing estimate of its differential entropy, or NaN
        with a warning where it has too many ties or under five values.

    Examples
    --------
    >>> table_entropy({"colour": ["red", "red", "green", "green"]}).gini
    array([0.5])
    """
    table, unit = Table.of(columns), units_per_bit(base)
    as_text, left_out = find_columns(table, nominal), find_columns(table, ignore)
    names = text_array(name for name in table.columns if name not in left_out)
    counts, numbers = [], {}
    for index, name in enumerate(names):
        values = typed_values(table.columns[name], name in as_text)
        if values.dtype == object:
            counts.append(np.bincount(encode_texts(values)[1] + 1)[1:])
        else:
            numbers[index] = values[~np.isnan(values)]
            counts.append(np.unique(numbers[index], return_counts=True)[1])
    known = np.array([x.sum() for x in counts], np.int64)
    return TableEntropy(
        names,
        known,
        np.array([len(x) for x in counts], np.int64),
        snap_to_zero(divide_or_nan(np.array([total_entropy(x) for x in counts]), known)) * unit,
        divide_or_nan(np.array([total_gini(x) for x in counts]), known),
        _differential_entropy(numbers, names, table.source) / nats_per_unit(base),
    )


def _differential_entropy(numbers: dict[int, Floats], names: Texts, source: str) -> Floats:
    """Measure columns of one length together, since SciPy's set-up costs more than a column."""
    nats, by_length, short = np.full(len(names), np.nan), defaultdict(list), []
    for index, values in numbers.items():
        if len(values) < _FEWEST_FOR_DENSITY:
            short.append(index)
        else:
            by_length[len(values)].append(index)
    for indexes in by_length.values():
        from scipy.stats import differential_entropy

        with np.errstate(divide="ignore"):
            nats[indexes] = differential_entropy(np.array([numbers[x] for x in indexes]), axis=1)
    reasons = {
        f"there are fewer than {_FEWEST_FOR_DENSITY} values": names[short],
        "too many values are tied": names[np.isinf(nats)],
    }
    for reason, own in reasons.items():
        if len(own):
            warn(f"no differential entropy for {quoted_list(own)}: {reason}.", file=source)
    return np.where(np.isinf(nats), np.nan, nats)
