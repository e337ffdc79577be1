"""Sequence weights, which keep a crowd of near copies from outvoting the rest of a family."""

import dataclasses
import functools
import math
from fractions import Fraction

import numpy as np

from seqentropy._support import progress
from seqentropy._support.arrays import Bytes, Floats
from seqentropy._support.threads import thread_map
from seqentropy.alignment._counts import states_at
from seqentropy.alignment.sources._weights import ROWS_PER_BLOCK, count_neighbours, sum_earnings
from seqentropy.alignment.sources.row_source import Rows
from seqentropy.alignment.states import States
from seqentropy.alphabet import PROTEIN, Alphabet, bytes_of
from seqentropy.errors import InputError, OptionError, require_between, require_choice

WEIGHTS = ("none", "henikoff", "identity")
MAX_IDENTITY_ROWS = 250_000
TOTAL_WEIGHT = 2.0**61
"""Weights become whole numbers that add up to at most this."""


def weighted(rows: Rows, weights: str, identity: float = 0.8) -> Rows:
    """Make the passes that the weights need, and return the rows with them."""
    if weights == "none":
        return rows
    rows = dataclasses.replace(rows.replayable(), weights=None)
    if weights == "henikoff":
        each, most = _henikoff_weights(rows), 1.0
        # These have no scale of their own, so use Kish's effective sample size, (Σw)² / Σw².
        effective = each.sum() ** 2 / (np.square(each).sum() or 1)
    else:
        each = _identity_weights(rows, identity)
        effective = most = each.sum()
    return dataclasses.replace(
        rows,
        weights=np.rint(each * (TOTAL_WEIGHT / most)).astype(np.int64),
        info=dataclasses.replace(rows.info, effective_rows=float(effective)),
    )


def check_weights(weights: str, identity: float) -> None:
    require_choice("weights", weights, WEIGHTS)
    require_between("identity", identity, 0, 1)
    if identity != 0.8 and weights != "identity":
        raise OptionError("`identity` has no effect without `weights='identity'`.")


def capra_singh_states(alphabet: Alphabet) -> States:
    """Read letters as score_conservation does: B is D, Z is Q, and any other oddity is a gap."""
    codes = np.minimum(alphabet.codes, alphabet.gap)
    if alphabet == PROTEIN:
        codes[bytes_of("B")], codes[bytes_of("Z")] = codes[ord("D")], codes[ord("Q")]
    return States(tuple(alphabet.residues), codes, alphabet.size)


def _henikoff_weights(rows: Rows) -> Floats:
    """In a column with r different residues, each of the c rows that share one earns 1 / rc."""
    states = capra_singh_states(rows.info.alphabet)
    counts, _ = rows.count(lambda letters: letters, states)
    residues = counts.residues.sum(axis=1)
    shares = residues * np.count_nonzero(residues, axis=1, keepdims=True) * len(counts)
    earnings = np.zeros((len(shares), states.gap + 1))
    np.divide(1, shares, out=earnings[:, : states.gap], where=shares > 0)
    by_column = earnings[counts.pattern]
    blocks = (np.ascontiguousarray(block.piece.letters) for block in rows)
    earned = functools.partial(sum_earnings, codes=states.codes, earnings=by_column)
    return np.concatenate(list(thread_map(earned, blocks, rows.selection.threads)))


def _identity_weights(rows: Rows, identity: float) -> Floats:
    """Give each row one over the number of rows, itself too, that are over `identity` like it.

    As in ProDy, gaps and missing letters are one state, which matches itself.
    """
    states = _rows_to_compare(rows)
    size, width = len(states), rows.info.numbering.width
    allowed = max(width - math.floor(Fraction(str(identity)) * width) - 1, 0)
    padded = np.pad(states, ((0, -size % ROWS_PER_BLOCK), (0, 0)))
    blocks = padded.reshape(-1, ROWS_PER_BLOCK, states.shape[1]).transpose(0, 2, 1).copy()
    count = functools.partial(count_neighbours, states, blocks, allowed=allowed)
    counts = thread_map(count, range(len(blocks)), rows.selection.threads)
    return 1 / sum(progress.tracked(counts, "weights", len(blocks), "block"), np.ones(size))


def _rows_to_compare(rows: Rows) -> Bytes:
    """Return the columns that vary, the most varied first, so that a far pair is given up soon."""
    alphabet = rows.info.alphabet
    states = States(tuple(alphabet.residues), np.minimum(alphabet.codes, alphabet.gap), 0)
    counts, info = rows.count(lambda letters: letters, states)
    if info.rows > MAX_IDENTITY_ROWS:
        raise InputError(
            f"identity weights compare every pair of rows, and are limited to "
            f"{MAX_IDENTITY_ROWS:,} rows. Use `weights='henikoff'`."
        )
    agreements = np.square(counts.plain.sum(axis=1)).sum(axis=1)[counts.pattern]
    varied = max(np.count_nonzero(agreements < info.rows**2), 1)
    columns = np.argsort(agreements, kind="stable")[:varied]
    return np.concatenate([states_at(x.piece.letters, columns, states.codes) for x in rows])
