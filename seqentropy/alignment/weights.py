"""Sequence weights, which keep a crowd of near copies from outvoting the rest of a family."""

import functools
import math
from fractions import Fraction

import numpy as np

from seqentropy._support import progress
from seqentropy._support.arrays import Bytes, Floats, Ints
from seqentropy._support.threads import thread_map
from seqentropy.alignment._weights import ROWS_PER_BLOCK, count_neighbours, sum_earnings
from seqentropy.alignment.counts import Coding
from seqentropy.alphabet import PROTEIN, Alphabet, bytes_of

WEIGHTS = ("none", "henikoff", "identity")
MAX_IDENTITY_ROWS = 250_000


def capra_coding(alphabet: Alphabet) -> Coding:
    """Read letters as score_conservation does: B is D, Z is Q, and any other oddity is a gap."""
    codes = np.minimum(alphabet.codes, alphabet.gap)
    if alphabet == PROTEIN:
        codes[bytes_of("B")], codes[bytes_of("Z")] = codes[ord("D")], codes[ord("Q")]
    return Coding(codes, alphabet.size)


class Henikoff:
    """Each column is shared equally among its residues, and each share among the rows with it."""

    def __init__(self, counts: Ints, coding: Coding) -> None:
        residues = counts[:, : coding.size]
        shares = residues * np.count_nonzero(residues, axis=1, keepdims=True) * len(counts)
        self._codes = coding.codes
        self._earnings = np.zeros(counts.shape)
        np.divide(1, shares, out=self._earnings[:, : coding.size], where=shares > 0)

    def weights(self, letters: Bytes) -> Floats:
        """Return the weights of some rows. Those of all rows add up to at most 1."""
        return sum_earnings(np.ascontiguousarray(letters), self._codes, self._earnings)


def identity_weights(
    letters: Bytes, alphabet: Alphabet, identity: float, threads: int | None
) -> Floats:
    """Give each row one over the number of rows, itself too, that are over `identity` like it.

    As in ProDy, gaps and missing letters are one state, which matches itself.
    """
    rows, width = letters.shape
    allowed = max(width - math.floor(Fraction(str(identity)) * width) - 1, 0)
    states = np.minimum(alphabet.codes, alphabet.gap)[letters]
    # The most varied columns go first, so that a distant pair is given up soonest.
    sample = states[:: max(1, rows // 500)]
    order = np.argsort((sample == np.roll(sample, 1, axis=0)).sum(axis=0), kind="stable")
    varies = states.min(axis=0) != states.max(axis=0)
    varies[0] = True
    states = states.take(order[varies[order]], axis=1)
    padded = np.pad(states, ((0, -rows % ROWS_PER_BLOCK), (0, 0)))
    blocks = padded.reshape(-1, ROWS_PER_BLOCK, states.shape[1]).transpose(0, 2, 1).copy()
    count = functools.partial(count_neighbours, states, blocks, allowed=allowed)
    counts = thread_map(count, range(len(blocks)), threads)
    neighbours = sum(progress.tracked(counts, "weights", len(blocks), "block"), np.ones(rows))
    return 1 / neighbours


def whole_weights(weights: Floats, most_in_all: float) -> Ints:
    """Scale weights to whole numbers, as large as their sum allows."""
    return np.rint(weights * (2.0**61 / most_in_all)).astype(np.int64)
