"""The entropy of any text, and of each column of any table."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqentropy._support.arrays import Floats, Ints, Texts, text_array
from seqentropy.errors import InputError, warn
from seqentropy.gain.dataset import Names, coded_column, names_in, typed_values
from seqentropy.measures._bytes import count_bytes
from seqentropy.measures.shannon import gini, shannon
from seqentropy.measures.units import Base, nats_per_unit
from seqentropy.results import Result
from seqentropy.table import Table

_FEWEST_FOR_DENSITY = 5


@dataclass(frozen=True, eq=False, repr=False)
class TextEntropy(Result):
    """A row for each text."""

    columns = ("length", "distinct", "entropy", "metric", "file")

    length: Ints
    distinct: Ints
    entropy: Floats
    metric: Floats
    """The entropy over the length."""
    file: Texts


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


def text_entropy(
    text: str | bytes | Iterable[str] | Iterable[bytes], *, characters: bool = False, base: Base = 2
) -> TextEntropy:
    """Return the entropy of a text's UTF-8 bytes or, if asked, of its characters.

    The text may come in pieces, as an open file gives it, and may then be of any size.

    Examples
    --------
    >>> text_entropy("é").entropy, text_entropy("é", characters=True).entropy
    (array([1.]), array([0.]))
    """
    pieces: Iterable[Any] = [text] if isinstance(text, str | bytes) else text
    by_byte, by_character = np.zeros(256, np.int64), Counter[str]()
    for piece in pieces:
        if characters and not isinstance(piece, str):
            raise InputError("Counting characters needs text. Decode the bytes first.")
        if characters and not piece.isascii():
            by_character.update(piece)
        else:
            by_byte += count_bytes(
                piece.encode(errors="surrogateescape") if isinstance(piece, str) else piece
            )
    by_character.update({chr(byte): count for byte, count in enumerate(by_byte.tolist()) if count})
    length, entropy = by_character.total(), shannon(by_character, base=base)
    lengths = np.array([length])
    distinct = np.array([len(by_character)])
    entropies = np.array([entropy])
    return TextEntropy(lengths, distinct, entropies, entropies / max(length, 1), text_array([None]))


def table_entropy(
    columns: Any, *, nominal: Names = (), ignore: Names = (), base: Base = 2
) -> TableEntropy:
    """Return the entropy and Gini impurity of the values in each column of a table.

    A numeric column also gets SciPy's spacing estimate of its differential entropy, or NaN with
    a warning where it has too many ties or under five values.

    Examples
    --------
    >>> table_entropy({"colour": ["red", "red", "green", "green"]}).gini
    array([0.5])
    """
    table, unit = Table.of(columns), nats_per_unit(base)
    as_text, left_out, rows = names_in(table, nominal), names_in(table, ignore), []
    names = text_array(name for name in table.columns if name not in left_out)
    for name in names:
        attribute, codes = coded_column(name, typed_values(table.columns[name], name in as_text))
        counts = np.bincount(known := codes[codes >= 0])
        nats = (
            _differential(attribute.values[known], name, table.source)
            if attribute.is_numeric
            else math.nan
        )
        rows.append(
            (len(known), len(counts), shannon(counts, base=base), gini(counts), nats / unit)
        )
    known_rows, distinct, *measures = np.array(rows).reshape(-1, 5).T
    return TableEntropy(names, known_rows.astype(np.int64), distinct.astype(np.int64), *measures)


def _differential(values: Any, name: str, source: str) -> float:
    from scipy.stats import differential_entropy

    reason = f"it has fewer than {_FEWEST_FOR_DENSITY} values"
    if len(values) >= _FEWEST_FOR_DENSITY:
        with np.errstate(divide="ignore"):
            if math.isfinite(nats := float(differential_entropy(values))):
                return nats
        reason = "too many of its values are tied"
    warn(f"'{name}' has no differential entropy: {reason}.", file=source)
    return math.nan
