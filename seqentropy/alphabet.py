"""What each letter is: a residue, a gap or missing data. No other module knows the letters."""

import functools
import string
from dataclasses import dataclass

import numpy as np

from seqentropy._support.arrays import Bytes, Ints, Texts, text_array
from seqentropy.errors import require_choice

GAPS = "-.~"
FRAMESHIFT_MARKS = "#!$"
"""What codon aligners and translators write for a broken codon or a stop. They are missing data."""
LETTERS = frozenset(string.ascii_letters + GAPS + "?*" + FRAMESHIFT_MARKS)
"""Everything that a sequence may hold."""

PROTEIN_ONLY = frozenset("EFIJLOPQZefijlopqz")
_BASES = "ACGTU"
_UNTELLING = GAPS + "NX?*" + FRAMESHIFT_MARKS
_FEW_LETTERS = 100


@dataclass(frozen=True)
class Alphabet:
    """Residues are coded 0 to ``size - 1`` in the order given, then come `gap` and `missing`."""

    name: str
    residues: str
    unknown: str
    """The letter that stands for any residue."""
    molecule: str
    """The name as prose, and Biopython's ``molecule_type``, spell it."""

    @property
    def size(self) -> int:
        return len(self.residues)

    @property
    def gap(self) -> int:
        return self.size

    @property
    def missing(self) -> int:
        return self.size + 1

    @functools.cached_property
    def codes(self) -> Bytes:
        """The code of each of the 256 bytes.

        >>> DNA.codes[list(b"acgU-N")]
        array([0, 1, 2, 3, 4, 5], dtype=uint8)
        """
        codes = np.full(256, self.missing, np.uint8)
        codes[bytes_of(GAPS)] = self.gap
        for code, residue in enumerate(self.residues):
            codes[bytes_of("TU" if self == DNA and residue == "T" else residue)] = code
        return codes

    def spell(self, letters: Bytes) -> Texts:
        """Give each letter its one spelling: upper case, U as T in DNA, `None` for a gap."""
        symbols = [*self.residues, None]
        spellings = (
            symbols[code] if code != self.missing else chr(byte).upper()
            for byte, code in enumerate(self.codes.tolist())
        )
        return text_array(spellings)[letters]


DNA = Alphabet("dna", "ACGT", "N", "DNA")
PROTEIN = Alphabet("protein", "ACDEFGHIKLMNPQRSTVWY", "X", "protein")
ALPHABETS = {"auto": None, "dna": DNA, "protein": PROTEIN}


def alphabet_named(name: str) -> Alphabet | None:
    """Return the alphabet, or `None` for "auto"."""
    require_choice("alphabet", name, ALPHABETS)
    return ALPHABETS[name]


def bytes_of(letters: str) -> list[int]:
    """Return the bytes of some letters in both cases."""
    return sorted({*letters.upper().encode(), *letters.lower().encode()})


def is_rna(seen: frozenset[str]) -> bool:
    """Say whether nucleotides were written with U throughout."""
    return not seen.isdisjoint("Uu") and seen.isdisjoint("Tt")


@dataclass(frozen=True)
class LetterCounts:
    """What a sample of letters says about its alphabet."""

    telling: int = 0
    """All letters but gaps, N, X and marks, which both alphabets use freely."""
    bases: int = 0
    protein_only: int = 0

    def including(self, byte_counts: Ints) -> "LetterCounts":
        def total(letters: str) -> int:
            return int(byte_counts[bytes_of(letters)].sum())

        return LetterCounts(
            self.telling + int(byte_counts.sum()) - total(_UNTELLING),
            self.bases + total(_BASES),
            self.protein_only + total("".join(PROTEIN_ONLY)),
        )

    @property
    def base_share(self) -> float:
        return self.bases / self.telling if self.telling else 1.0

    @property
    def could_be_either(self) -> bool:
        """Whether a few letters pass for DNA only with over a quarter of ambiguity codes."""
        return self.alphabet == DNA and self.telling < _FEW_LETTERS and self.base_share < 0.75

    @property
    def alphabet(self) -> Alphabet:
        """The best guess.

        Nine letters in ten being bases outweighs a protein letter, which is then more likely a
        slip than proof. The caller refuses it.
        """
        return DNA if self.base_share >= (0.9 if self.protein_only else 0.5) else PROTEIN
