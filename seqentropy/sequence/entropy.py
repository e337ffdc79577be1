"""The entropy of whole records: H = -Σ p log p over the shares p of their k-mers."""

from typing import NamedTuple

import numpy as np

from seqentropy._support.arrays import Floats, Ints, divide_or_nan, snap_to_zero
from seqentropy.alphabet import DNA, PROTEIN
from seqentropy.measures.estimators import entropy_in_nats
from seqentropy.measures.units import Base, nats_per_unit
from seqentropy.sequence._letters import letter_entropies, letter_entropy
from seqentropy.sequence.background import Background
from seqentropy.sequence.batch import Batch
from seqentropy.sequence.kmers import require_kmer_size
from seqentropy.sequence.record_counts import RecordCounts, count_by_record
from seqentropy.sequence.records import SequenceLike
from seqentropy.sequence.short import one_batch, short_sequence

_CODES = {alphabet.name: (alphabet.codes.tobytes(), alphabet.size) for alphabet in (DNA, PROTEIN)}


def sequence_entropy(
    sequence: SequenceLike,
    *,
    k: int = 1,
    base: Base = 2,
    estimator: str = "plugin",
    alphabet: str = "auto",
) -> float:
    """Return the entropy of a sequence's letters or overlapping k-mers, in bits by default.

    Case is ignored and U is T. A k-mer that holds a gap, N or any other non-residue is skipped.

    Parameters
    ----------
    sequence
        Text, or a record of Biopython, pysam, pyfaidx, pyfastx, dnaio, scikit-bio or Biotite.
    k
        Length of the k-mers: at most 31 for DNA and 12 for protein.
    base
        Base of the logarithm: 2 gives bits, and "e" nats.
    estimator
        "plugin", or for small samples "miller-madow", "chao-shen", "shrinkage" or "nsb".
    alphabet
        "dna" or "protein". By default a record's own, or else a guess from the letters.

    Returns
    -------
    float
        NaN if no k-mer is left to count.

    Examples
    --------
    >>> sequence_entropy("ACGTacgtNN")
    2.0
    >>> sequence_entropy("ACACA", k=2)
    1.0
    """
    is_plain = type(k) is int and k == 1 and estimator == "plugin"
    if is_plain and (short := short_sequence(sequence, alphabet)):
        codes, size = _CODES[short[1].name]
        return letter_entropy(short[0], codes, size) / nats_per_unit(base)
    entropies = record_entropies(one_batch(sequence, alphabet), k, estimator, None, None)
    return float(entropies.nats[0]) / nats_per_unit(base)


class Entropies(NamedTuple):
    counted: Ints
    nats: Floats
    cross: Floats | None = None
    relative: Floats | None = None


def entropies_of(counts: RecordCounts, estimator: str) -> Entropies:
    """Cross entropy is the mean of -ln q, and relative entropy is its excess over the entropy."""
    counted = counts.kmers.total.astype(np.int64)
    nats = entropy_in_nats(counts.kmers, estimator)
    if counts.background_cost is None:
        return Entropies(counted, nats)
    cross = divide_or_nan(counts.background_cost, counted)
    return Entropies(counted, nats, cross, snap_to_zero(cross - entropy_in_nats(counts.kmers)))


def record_entropies(
    batch: Batch, k: int, estimator: str, background: Background | None, threads: int | None
) -> Entropies:
    k, alphabet = require_kmer_size(k, batch.alphabet), batch.alphabet
    if k == 1 and estimator == "plugin" and background is None:
        letters = batch.letters, batch.offsets, alphabet.codes, alphabet.size
        return Entropies(*letter_entropies(*letters))
    parts = [entropies_of(x, estimator) for x in count_by_record(batch, k, background, threads)]
    return Entropies(*(np.concatenate(x) for x in zip(*parts, strict=True) if x[0] is not None))
