"""The numbers that stand for a sequence's letters."""

from collections.abc import Iterator

import numpy as np

from seqentropy._support.arrays import Floats
from seqentropy.alphabet import DNA, PROTEIN, Alphabet
from seqentropy.errors import InputError, require_choice
from seqentropy.sequence.batch import Batch

# Kyte and Doolittle (1982).
_HYDROPATHY = {
    "A": 1.8, "C": 2.5, "D": -3.5, "E": -3.5, "F": 2.8, "G": -0.4, "H": -3.2,
    "I": 4.5, "K": -3.9, "L": 3.8, "M": 1.9, "N": -3.5, "P": -1.6, "Q": -3.5,
    "R": -4.5, "S": -0.8, "T": -0.7, "V": 4.2, "W": -0.9, "Y": -1.3,
}  # fmt: skip
_NUMBERS: dict[str, tuple[Alphabet, dict[str, float]]] = {
    "purine": (DNA, {"A": 1, "G": 1, "C": -1, "T": -1}),
    "gc": (DNA, {"G": 1, "C": 1, "A": -1, "T": -1}),
    "hydropathy": (PROTEIN, _HYDROPATHY),
}
MAPPINGS = tuple(_NUMBERS)


def letters_to_numbers(batch: Batch, mapping: str | None) -> Iterator[Floats]:
    """Turn each record into numbers. A gap or a missing letter is a missing value."""
    mapping = mapping or ("purine" if batch.alphabet == DNA else "hydropathy")
    require_choice("mapping", mapping, MAPPINGS)
    alphabet, numbers = _NUMBERS[mapping]
    if alphabet != batch.alphabet:
        raise InputError(
            f"the {mapping} mapping is for {alphabet.molecule}, not {batch.alphabet.molecule}.",
            file=batch.source,
        )
    by_byte = np.full(256, np.nan)
    for letter, number in numbers.items():
        by_byte[alphabet.codes == alphabet.codes[ord(letter)]] = number
    return (by_byte[batch.letters_of(record)] for record in range(len(batch)))
