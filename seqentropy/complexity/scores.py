"""Scoring reads by their complexity, and deciding which to keep."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seqentropy._support.arrays import Bools, Floats, Ints, Texts, divide_or_nan, text_array
from seqentropy._support.threads import thread_map
from seqentropy.alphabet import DNA
from seqentropy.complexity._kmer_entropy import mean_of_windows
from seqentropy.complexity._spans import sum_spans
from seqentropy.complexity.methods import Dust, require_reachable, require_words
from seqentropy.complexity.reads import Chunk, Reads, paired
from seqentropy.errors import OptionError, require_between, require_choice
from seqentropy.results import Result
from seqentropy.sequence.records import Sequences, as_batches
from seqentropy.sequence.windows import fixed_point

SCORE_METHODS = ("entropy", "bbduk", "dust")
PAIR_RULES = ("either", "both")


@dataclass(frozen=True, eq=False, repr=False)
class ReadScores(Result):
    """A row for each read, with mates one after the other."""

    columns = ("id", "mate", "score", "kept")

    id: Texts
    mate: Ints
    score: Floats
    """From 0 to 1, or NaN for a read with too few bases to judge."""
    kept: Bools
    method: str
    threshold: float


def read_scores(
    reads: Sequences,
    mates: "Sequences | None" = None,
    *,
    method: str = "entropy",
    window: int | None = None,
    k: int | None = None,
    threshold: float = 0.5,
    drop_pair: str = "either",
    alphabet: str = "auto",
    threads: int | None = None,
) -> ReadScores:
    """Score any number of reads from 0 to 1, and say which `filter` would keep.

    Parameters
    ----------
    mates
        The second reads of the pairs, in the same order.
    method
        "entropy" is the mean normalized entropy of all windows (`window` 50, `k` 5) that have
        a value. "bbduk" is BBDuk's score to the last bit. "dust" is the share left unmasked.
    drop_pair
        Drop a pair if "either" mate fails, or only if "both" do.

    Examples
    --------
    >>> read_scores(["GATCCTAGGCATTGCAACGT", "GGGGGGGGGGGGGGGGGGGG", "NNNN"]).score
    array([ 1.,  0., nan])
    """
    sieve = ReadFilter(method, window, k, threshold, drop_pair)

    firsts, seconds = (
        map(Reads.of, as_batches(x, alphabet, DNA)) for x in (reads, [] if mates is None else mates)
    )
    chunks = zip(firsts) if mates is None else paired(firsts, seconds)
    tables = thread_map(lambda chunk: sieve.table(chunk, sieve.judge(chunk)), chunks, threads)
    return ReadScores.joined([sieve.no_scores(), *tables])


class Verdict(NamedTuple):
    scores: Floats
    """A row for each read or pair, and a column for each mate."""
    kept: Bools


@dataclass(frozen=True)
class ReadFilter:
    """The settings of `read_scores`."""

    method: str = "entropy"
    window: int | None = None
    k: int | None = None
    threshold: float = 0.5
    drop_pair: str = "either"

    def __post_init__(self) -> None:
        require_choice("method", self.method, SCORE_METHODS)
        require_choice("drop_pair", self.drop_pair, PAIR_RULES)
        require_between("threshold", self.threshold, 0, 1)
        if self.method == "dust":
            if self.k is not None:
                raise OptionError("The dust method has no setting 'k': its words are triplets.")
            self._dust()
        else:
            require_words(*self._words())
        if self.method == "bbduk":
            require_reachable(self.threshold, *self._words())

    def judge(self, chunk: Chunk) -> Verdict:
        scores = np.column_stack([self.score(reads) for reads in chunk])
        passed = self.passes(scores)
        needed = len(chunk) if self.drop_pair == "either" else 1
        return Verdict(scores, passed.sum(axis=1) >= needed)

    def passes(self, scores: Floats) -> Bools:
        return scores >= (
            float(np.float32(self.threshold)) if self.method == "bbduk" else self.threshold
        )

    def score(self, reads: Reads) -> Floats:
        if self.method == "dust":
            return self._share_unmasked(reads)
        window, k = self._words()
        c_log_c, rise, unit = fixed_point(window)
        words, spans = np.arange(window - k + 2), (reads.letters, reads.starts, reads.lengths)
        if self.method == "entropy":
            scale = 1 / (unit * np.maximum(words, 1) * np.log2(np.clip(words, 2, 4**k)))
            means = mean_of_windows(
                *spans, DNA.codes, window, k, c_log_c, rise, c_log_c, scale, False
            )
            return means.round(12)  # so that a score of exactly the threshold passes
        # BBDuk reads all that is no base as A, and scales a short read as if it filled a window.
        codes = np.where(DNA.codes < DNA.size, DNA.codes, 0)
        most = np.rint(words * (math.log2(words[-1]) * unit)).astype(np.int64)
        most[-1] = c_log_c[words[-1]]
        scale = np.full(len(words), 1 / most[-1])
        means = mean_of_windows(*spans, codes, window, k, c_log_c, rise, most, scale, True)
        return np.nan_to_num(means).astype(np.float32).astype(np.float64)

    def table(self, chunk: Chunk, verdict: Verdict) -> ReadScores:
        ids = np.column_stack([reads.ids for reads in chunk]).ravel()
        mate = np.tile(np.arange(1, len(chunk) + 1), len(verdict.kept))
        kept = verdict.kept.repeat(len(chunk))
        return ReadScores(ids, mate, verdict.scores.ravel(), kept, self.method, self.threshold)

    def no_scores(self) -> ReadScores:
        mate, kept = np.empty(0, np.int64), np.empty(0, bool)
        return ReadScores(text_array([]), mate, np.empty(0), kept, self.method, self.threshold)

    def _words(self) -> tuple[int, int]:
        return 50 if self.window is None else self.window, 5 if self.k is None else self.k

    def _dust(self) -> Dust:
        return Dust() if self.window is None else Dust(self.window)

    def _share_unmasked(self, reads: Reads) -> Floats:
        spans, marks = (reads.starts, reads.lengths), np.zeros(len(reads.letters), np.uint8)
        self._dust().mark(reads.letters, *spans, marks)
        masked = sum_spans(marks, *spans, np.arange(256, dtype=np.uint8))
        has_bases = sum_spans(reads.letters, *spans, (DNA.codes < DNA.size).view(np.uint8)) > 0
        return divide_or_nan(reads.lengths - masked, reads.lengths * has_bases)
