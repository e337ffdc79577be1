"""The k-mer frequencies that relative and cross entropy are measured against."""

from dataclasses import dataclass
from typing import Protocol, TypeAlias

import numpy as np

from seqentropy._support.arrays import Floats
from seqentropy.alphabet import DNA, PROTEIN, Alphabet
from seqentropy.errors import InputError, OptionError
from seqentropy.sequence.kmers import KmerPool, Kmers, require_kmer_size
from seqentropy.sequence.records import Sequences, as_batches

NAMED_BACKGROUNDS = ("uniform", "blosum62")

# In the order of PROTEIN.residues, as Capra and Singh (2007) round them: they sum to 1.002.
BLOSUM62 = np.array([
    0.078, 0.024, 0.052, 0.059, 0.044, 0.083, 0.025, 0.062, 0.056, 0.092,
    0.024, 0.041, 0.043, 0.034, 0.051, 0.059, 0.055, 0.072, 0.014, 0.034,
])  # fmt: skip


class Background(Protocol):
    def cost(self, kmers: Kmers, alphabet: Alphabet) -> Floats:
        """Return -ln q for each k-mer."""


BackgroundLike: TypeAlias = "Background | Sequences"


@dataclass(frozen=True)
class _Uniform:
    k: int

    def cost(self, kmers: Kmers, alphabet: Alphabet) -> Floats:
        return np.full(len(kmers), self.k * np.log(alphabet.size))


@dataclass(frozen=True)
class _Blosum62:
    """Letters drawn independently."""

    k: int

    def cost(self, kmers: Kmers, alphabet: Alphabet) -> Floats:
        _require_same(PROTEIN, alphabet)
        costs = np.log(BLOSUM62.sum() / BLOSUM62)
        digits = (kmers // alphabet.size**place % alphabet.size for place in range(self.k))
        return sum((costs[digit] for digit in digits), np.zeros(len(kmers)))


@dataclass(frozen=True, eq=False)
class _Observed:
    """The k-mers of other sequences. One that they lack costs infinitely much."""

    alphabet: Alphabet
    kmers: Kmers
    costs: Floats

    def cost(self, kmers: Kmers, alphabet: Alphabet) -> Floats:
        _require_same(self.alphabet, alphabet)
        slot = np.minimum(np.searchsorted(self.kmers, kmers), len(self.kmers) - 1)
        return np.where(self.kmers[slot] == kmers, self.costs[slot], np.inf)


def as_background(background: BackgroundLike, k: int, alphabet: str = "auto") -> Background:
    """Take "uniform", "blosum62", or sequences whose k-mers are counted."""
    if isinstance(background, _Uniform | _Blosum62 | _Observed):
        return background
    k = require_kmer_size(k, DNA)
    if isinstance(background, str):
        if background not in NAMED_BACKGROUNDS:
            raise OptionError(
                "`background` must be 'uniform', 'blosum62' or a list of sequences, "
                f"not {background[:40]!r}."
            )
        return _Uniform(k) if background == "uniform" else _Blosum62(k)
    pool = KmerPool(k, threads=1)
    for batch in as_batches(background, alphabet):  # type: ignore[arg-type]
        pool.add(batch)
    kmers, counts = pool.merged()
    if not len(kmers):
        raise InputError(f"the background holds no k-mer of {k} residues.", file=batch.source)
    return _Observed(batch.alphabet, kmers, np.log(counts.sum() / counts))


def _require_same(background: Alphabet, measured: Alphabet) -> None:
    if background != measured:
        raise InputError(
            f"the background is {background.molecule} but the sequences are {measured.molecule}. "
            "Choose another `background`, or set `alphabet`."
        )
