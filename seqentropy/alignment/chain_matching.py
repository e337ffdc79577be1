"""Aligning a chain of residues with the row of an alignment that is most like it."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from seqentropy._support.arrays import Ints
from seqentropy.alignment.models import Residue
from seqentropy.alignment.rows import Alignment
from seqentropy.alphabet import DNA, PROTEIN, Alphabet

_MIN_IDENTITY = 0.25
_MAX_E_VALUE = 1 / 128
_ROWS_TRIED = 20
_MAX_UNRESOLVED = 200
_UNKNOWN = "?"


class _Scoring(NamedTuple):
    matrix: str
    gap_opening: int
    gap_extension: int
    karlin_lambda: float
    karlin_k: float
    """Karlin and Altschul's λ and K for these scores, which turn a score into an E-value."""
    kmer: int


_SCORINGS = {
    DNA: _Scoring("NUC.4.4", -16, -6, 0.17, 0.1, kmer=8),
    PROTEIN: _Scoring("BLOSUM62", -12, -1, 0.267, 0.041, kmer=3),
}


class Match(NamedTuple):
    score: float
    row: str
    identity: float
    placed: list[tuple[Residue, int]]
    """Each residue that lines up with a column, and that column's index."""


class ChainAligner:
    """Finds the row of an alignment that a chain is most like, by local alignment."""

    def __init__(self, rows: Alignment) -> None:
        self._rows, self._scoring = rows, _SCORINGS[rows.alphabet]
        self._aligner = _aligner(rows.alphabet, self._scoring)
        symbols = np.frombuffer(f"{rows.alphabet.residues}-{_UNKNOWN}".encode(), np.uint8)
        self._spelling = symbols[rows.alphabet.codes].tobytes()

    def match(self, chain: Sequence[Residue]) -> Match | None:
        """Return the best match that is better than chance."""
        rows = self._likely_rows(self._spell(chain))
        tried = (
            self._align(residues, row)
            for residues in _with_and_without_unresolved(chain)
            for row in rows
        )
        return max(filter(None, tried), key=lambda match: match.score, default=None)

    def _spell(self, chain: Sequence[Residue | None]) -> str:
        letters = "".join(residue.letter if residue else _UNKNOWN for residue in chain)
        return letters.encode().translate(self._spelling).decode()

    def _row(self, row: int) -> tuple[str, Ints]:
        """Return a row's letters, and the column of each: -1 for an insertion of A2M."""
        if self._rows.unaligned is None:
            written, columns = self._rows.letters[row].tobytes(), np.arange(self._rows.width)
        else:
            written = self._rows.unaligned[row].replace(".", "").encode()
            is_match = ~np.strings.islower(np.frombuffer(written, "S1"))
            columns = np.where(is_match, np.cumsum(is_match) - 1, -1)
        spelled = written.translate(self._spelling)
        return spelled.decode().replace("-", ""), columns[np.frombuffer(spelled, "S1") != b"-"]

    def _likely_rows(self, letters: str) -> list[int]:
        """Pick the rows that share the most k-mers with a chain."""

        def kmers(text: str) -> set[tuple[str, ...]]:
            return set(zip(*(text[start:] for start in range(self._scoring.kmer)), strict=False))

        own = kmers(letters)
        shared = [len(own & kmers(self._row(row)[0])) for row in range(len(self._rows))]
        return sorted(range(len(shared)), key=lambda row: -shared[row])[:_ROWS_TRIED]

    def _align(self, chain: Sequence[Residue | None], row: int) -> Match | None:
        own, (letters, columns) = self._spell(chain), self._row(row)
        best = next(iter(self._aligner.align(own, letters)), None) if own and letters else None
        if best is None:
            return None
        pairs = [(i, j) for i, j in best.indices.T.tolist() if min(i, j) >= 0 and chain[i]]
        same, resolved = sum(own[i] == letters[j] for i, j in pairs), sum(map(bool, chain))
        # A short peptide can be a copy of part of a row, and still not be significant.
        is_copy = same >= 0.9 * max(resolved, min(len(letters), 8))
        is_homologue = same >= _MIN_IDENTITY * len(pairs) and self._is_significant(
            best.score, resolved * len(letters)
        )
        if not (is_copy or is_homologue):
            return None
        placed = [
            (residue, int(columns[j]))
            for i, j in pairs
            if (residue := chain[i]) and columns[j] >= 0
        ]
        return Match(best.score, self._rows.ids[row], same / len(pairs), placed)

    def _is_significant(self, score: float, cells: int) -> bool:
        searched = self._scoring.karlin_k * cells * len(self._rows)
        return searched * math.exp(-self._scoring.karlin_lambda * score) < _MAX_E_VALUE


def _with_and_without_unresolved(chain: Sequence[Residue]) -> list[Sequence[Residue | None]]:
    """Return the chain as it is and, if its numbers jump, with `None` for the unresolved residues.

    The second form settles on which side of a missing loop a repeated letter lies.
    """
    spaced: list[Residue | None] = []
    for before, residue in zip([*chain[:1], *chain], chain, strict=False):
        missing = residue.number - before.number - 1
        spaced += [None] * (missing if missing <= _MAX_UNRESOLVED else 0) + [residue]
    return [chain, spaced] if len(spaced) > len(chain) else [chain]


def _aligner(alphabet: Alphabet, scoring: _Scoring) -> Any:
    """Return a local aligner for which an unknown letter scores 0 against any."""
    from Bio.Align import PairwiseAligner, substitution_matrices

    known = np.asarray(substitution_matrices.load(scoring.matrix).select(alphabet.residues))
    scores = substitution_matrices.Array(alphabet.residues + _UNKNOWN, 2, np.pad(known, (0, 1)))
    return PairwiseAligner(
        mode="local",
        substitution_matrix=scores,
        open_gap_score=scoring.gap_opening,
        extend_gap_score=scoring.gap_extension,
    )
