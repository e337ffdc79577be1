"""The entropy of any text or file, by its bytes or its characters."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqentropy._support.arrays import Floats, Ints, Texts, text_array
from seqentropy.errors import InputError
from seqentropy.measures._bytes import count_bytes
from seqentropy.measures.shannon import shannon
from seqentropy.measures.units import Base
from seqentropy.results import Result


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


def text_entropy(
    text: str | bytes | Iterable[str] | Iterable[bytes],
    *,
    characters: bool = False,
    base: Base = 2,
    file: str | None = None,
) -> TextEntropy:
    """Return the entropy of a text's UTF-8 bytes or, if asked, of its characters.

    Parameters
    ----------
    text
        The text itself, or its pieces as `stream_text` or an open file gives them.
    characters
        Count characters instead of bytes.
    base
        Base of the logarithm: 2 gives bits.
    file
        The name to put in the result's `file` column.

    Returns
    -------
    TextEntropy
        One row. The entropy of an empty text is NaN.

    Examples
    --------
    >>> text_entropy("é").entropy, text_entropy("é", characters=True).entropy
    (array([1.]), array([0.]))
    """
    counts = _count_symbols([text] if isinstance(text, str | bytes) else text, characters)
    length, entropy = np.array([counts.total()]), np.array([shannon(counts, base=base)])
    metric = entropy / np.maximum(length, 1)
    return TextEntropy(length, np.array([len(counts)]), entropy, metric, text_array([file]))


def _count_symbols(pieces: Iterable[Any], characters: bool) -> Counter[str]:
    by_byte, counts = np.zeros(256, np.int64), Counter[str]()
    for piece in pieces:
        if characters and not isinstance(piece, str):
            raise InputError("Counting characters needs text. Decode the bytes first.")
        if characters and not piece.isascii():
            counts.update(piece)
        else:
            encoded = piece.encode(errors="surrogateescape") if isinstance(piece, str) else piece
            by_byte += count_bytes(encoded)
    return counts + Counter({chr(byte): count for byte, count in enumerate(by_byte.tolist())})
