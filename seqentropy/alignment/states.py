"""The states that a site can be in, and which letter is which."""

import functools
import itertools
from dataclasses import dataclass

import numpy as np

from seqentropy._support.arrays import Bytes, Texts, text_array
from seqentropy.alphabet import DNA, PROTEIN, Alphabet, bytes_of

END_GAP = ord(" ")
"""Replaces the gaps at a row's ends, unless they are kept. Like any odd byte, it is missing."""

AMINO_ACIDS = PROTEIN.residues + "UO*"
"""Selenocysteine, pyrrolysine and a stop are rare, but they are variation where they occur."""


@dataclass(frozen=True, eq=False)
class States:
    """Residues are numbered in the order of `symbols`. Then come `gap` and `missing`."""

    symbols: tuple[str, ...]
    codes: Bytes
    """The state of each of the 256 bytes."""
    possible: int
    """The size of the alphabet, A, against which information is measured."""

    @property
    def gap(self) -> int:
        return len(self.symbols)

    @property
    def missing(self) -> int:
        return len(self.symbols) + 1

    @property
    def in_alphabetical_order(self) -> list[int]:
        """The residues' states in the order that settles ties, with a stop last."""
        return sorted(range(self.gap), key=lambda x: (self.symbols[x] == "*", self.symbols[x]))

    def spell(self, letters: Bytes) -> Texts:
        """Give each letter its one spelling: upper case, and `None` for a gap."""
        return self._spellings[letters]

    @functools.cached_property
    def _spellings(self) -> Texts:
        symbols = [*self.symbols, None]
        return text_array(
            chr(byte).upper() if code == self.missing else symbols[code]
            for byte, code in enumerate(self.codes.tolist())
        )


@functools.cache
def states_of(alphabet: Alphabet, rna: bool = False) -> States:
    if alphabet == DNA:
        return States(tuple("ACGU" if rna else "ACGT"), DNA.codes, DNA.size)
    codes = np.where(PROTEIN.codes == PROTEIN.gap, len(AMINO_ACIDS), len(AMINO_ACIDS) + 1)
    for state, letter in enumerate(AMINO_ACIDS):
        codes[bytes_of(letter)] = state
    return States(tuple(AMINO_ACIDS), codes.astype(np.uint8), PROTEIN.size)


TRIPLETS = States(
    tuple(map("".join, itertools.product(DNA.residues, repeat=3))),
    np.minimum(np.arange(256), 65).astype(np.uint8),
    possible=64,
)
"""A triplet's byte is its own state: 0 to 63 for three bases, 64 for three gaps, else missing."""
