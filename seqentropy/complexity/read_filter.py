"""Scoring reads by their complexity, from 0 to 1, and deciding which to keep."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from seqentropy._support.arrays import Bytes, Floats, Ints, divide_or_nan
from seqentropy._support.read_ahead import read_ahead
from seqentropy._support.threads import thread_map
from seqentropy.alphabet import DNA, PROTEIN
from seqentropy.complexity._kmer_entropy import mean_of_windows
from seqentropy.complexity._spans import sum_by_record
from seqentropy.complexity.filtered import FilteredReads, ReadScores
from seqentropy.complexity.mates import Mates, deinterleaved, paired, unpaired
from seqentropy.complexity.methods import (
    Method,
    masking_method,
    require_alphabet,
    require_reachable,
    require_window_and_k,
)
from seqentropy.errors import OptionError, require_between, require_choice
from seqentropy.sequence.batch import Batch
from seqentropy.sequence.records import RecordStream, Sequences, as_batches
from seqentropy.sequence.windows import fixed_point

SCORE_METHODS = ("entropy", "bbduk", "dust", "seg")
PAIR_RULES = ("either", "both")


def read_scores(
    reads: Sequences,
    mates: "Sequences | None" = None,
    *,
    interleaved: bool = False,
    method: str | None = None,
    window: int | None = None,
    k: int | None = None,
    threshold: float = 0.5,
    drop_pair: str = "either",
    alphabet: str = "auto",
    threads: int | None = None,
) -> ReadScores:
    """Score reads or proteins from 0 to 1, and say which `filter` would keep.

    Parameters
    ----------
    reads
        What `read_sequences` returns, or any iterable of sequences.
    mates
        The second reads of the pairs, in the same order.
    interleaved
        `reads` holds pairs, each mate after the other.
    method
        "entropy", the default for DNA, is the mean normalized entropy of the windows that have a
        value. "bbduk" is BBDuk's score to the last bit. "dust" and "seg", the default for protein,
        are the share of letters that `mask` would leave.
    window, k
        By default 50 and 5. The window is 64 for "dust" and 12 for "seg", which take no `k`.
    threshold
        The lowest score that is kept.
    drop_pair
        Drop a pair if "either" mate fails, or only if "both" do.
    alphabet, threads
        As for `sequence_table`.

    Returns
    -------
    ReadScores

    Examples
    --------
    >>> read_scores(["GATCCTAGGCATTGCAACGT", "GGGGGGGGGGGGGGGGGGGG", "NNNN"]).score
    array([ 1.,  0., nan])
    """
    rule = ReadFilter(method, window, k, threshold, drop_pair)
    blocks = thread_map(rule.apply, _mates(reads, mates, interleaved, alphabet, False), threads)
    return ReadScores.joined(block.scores for block in blocks)


def stream_filter(
    reads: Sequences,
    mates: "Sequences | None" = None,
    *,
    interleaved: bool = False,
    method: str | None = None,
    window: int | None = None,
    k: int | None = None,
    threshold: float = 0.5,
    drop_pair: str = "either",
    alphabet: str = "auto",
    threads: int | None = None,
) -> Iterator[FilteredReads]:
    """Filter reads in blocks, which hold the reads that are kept, the others, and their scores.

    Parameters
    ----------
    reads, mates, interleaved, method, window, k, threshold, drop_pair, alphabet, threads
        As for `read_scores`.

    Returns
    -------
    iterator of FilteredReads
        At least one block. `write` writes the kept reads, and `write_filtered` all the rest too.

    Examples
    --------
    >>> import seqentropy as se
    >>> se.write(se.stream_filter(se.read_sequences("data/synthetic_R1.fq.gz")), "clean.fq.gz")
    >>> len(list(se.read_sequences("clean.fq.gz")))
    975
    """
    rule = ReadFilter(method, window, k, threshold, drop_pair)
    return thread_map(rule.apply, _mates(reads, mates, interleaved, alphabet, True), threads)


def _mean_entropy(letters: Bytes, offsets: Ints, window: int, k: int) -> Floats:
    """A window with n k-mers and the counts c has (n log n - Σ c log c) / (n log min(n, 4ᵏ))."""
    c_log_c, rise, unit = fixed_point(window)
    n = np.arange(window - k + 2)
    scale = 1 / (unit * np.maximum(n, 1) * np.log2(np.clip(n, 2, 4**k)))
    means = mean_of_windows(
        letters, offsets, DNA.codes, window, k, c_log_c, rise, c_log_c, scale, False
    )
    return means.round(12)  # so that a score of exactly the threshold passes


def _bbduk_entropy(letters: Bytes, offsets: Ints, window: int, k: int) -> Floats:
    """BBDuk reads all that is no base as A, and scales a short read as if it filled a window."""
    c_log_c, rise, unit = fixed_point(window)
    n = np.arange(window - k + 2)
    codes = np.where(DNA.codes < DNA.size, DNA.codes, 0)
    most = np.rint(n * (math.log2(n[-1]) * unit)).astype(np.int64)
    most[-1] = c_log_c[n[-1]]
    scale = np.full(len(n), 1 / most[-1])
    means = mean_of_windows(letters, offsets, codes, window, k, c_log_c, rise, most, scale, True)
    return np.nan_to_num(means).astype(np.float32).astype(np.float64)


def _share_unmasked(letters: Bytes, offsets: Ints, method: Method) -> Floats:
    marks, lengths, alphabet = np.zeros(len(letters), np.uint8), np.diff(offsets), method.alphabet
    method.mark(letters, offsets, marks)
    masked = sum_by_record(marks, offsets, np.arange(256, dtype=np.uint8))
    residues = sum_by_record(letters, offsets, (alphabet.codes < alphabet.size).view(np.uint8))
    return divide_or_nan(lengths - masked, lengths * (residues > 0))


@dataclass(frozen=True)
class ReadFilter:
    """The settings of `read_scores`."""

    method: str | None
    window: int | None
    k: int | None
    threshold: float
    drop_pair: str

    def __post_init__(self) -> None:
        require_choice("drop_pair", self.drop_pair, PAIR_RULES)
        require_between("threshold", self.threshold, 0, 1)
        if self.method is not None:
            require_choice("method", self.method, SCORE_METHODS)

    def apply(self, mates: Mates) -> FilteredReads:
        one, last = mates[0], mates[-1]
        method = self.method or ("seg" if one.batch.alphabet == PROTEIN else "entropy")
        if one.batch is last.batch:  # single reads, or interleaved ones
            rows = range(one.numbers.start, one.numbers.start + len(one) * len(mates))
            scores = self._scores(method, one.batch, rows).reshape(-1, len(mates))
        else:
            scores = np.column_stack([self._scores(method, x.batch, x.numbers) for x in mates])
        least = float(np.float32(self.threshold) if method == "bbduk" else self.threshold)
        passed = scores >= least
        kept = passed.sum(axis=1) >= (len(mates) if self.drop_pair == "either" else 1)
        return FilteredReads(mates, kept, scores, passed, method, float(self.threshold))

    def _scores(self, method: str, batch: Batch, rows: range) -> Floats:
        reads = batch.letters, batch.offsets[rows.start : rows.stop + 1]
        require_alphabet(method, batch)
        if method in ("dust", "seg"):
            masking = masking_method(batch.alphabet.name, method, window=self.window, k=self.k)
            return _share_unmasked(*reads, masking)
        window, k = require_window_and_k(
            50 if self.window is None else self.window, 5 if self.k is None else self.k
        )
        if method == "entropy":
            return _mean_entropy(*reads, window, k)
        require_reachable(self.threshold, window, k)
        return _bbduk_entropy(*reads, window, k)


def _mates(
    reads: Sequences, mates: "Sequences | None", interleaved: bool, alphabet: str, verbatim: bool
) -> Iterator[Mates]:
    if mates is not None and interleaved:
        raise OptionError("Pairs come in two files or `interleaved` in one, not both.")
    firsts = as_batches(reads, alphabet, verbatim=verbatim)
    if mates is None:
        return deinterleaved(firsts) if interleaved else unpaired(firsts)
    seconds = as_batches(mates, alphabet, verbatim=verbatim)
    if isinstance(reads, RecordStream) and isinstance(mates, RecordStream):
        firsts, seconds = read_ahead(firsts), read_ahead(seconds)
    return paired(firsts, seconds)
