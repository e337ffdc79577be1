"""Matching a structure's chains to an alignment's rows, by sequence and never by number."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from seqentropy.alignment.profile import SCORES, Profile
from seqentropy.alignment.rows import Alignment, AlignmentLike, as_pieces
from seqentropy.alphabet import DNA, Alphabet
from seqentropy.arrays import Floats, Ints, Texts, texts
from seqentropy.errors import InputError, listing, located, require_choice, warn
from seqentropy.results import Result

if TYPE_CHECKING:
    from Bio.PDB.Structure import Structure

_LEAST_IDENTITY = 0.25
_BITS_BEYOND_CHANCE = 7
_ROWS_TRIED = 20
_LONGEST_HOLE = 200
_HOLE = "?"


class ChainMatch(NamedTuple):
    chain: str
    row: str
    identity: float
    """The share of equal letters among the `aligned` residues."""
    aligned: int


@dataclass(frozen=True, eq=False, repr=False)
class ResidueScores(Result):
    """A row for each residue that lines up with a column of the alignment."""

    columns = ("chain", "number", "insertion", "residue", "column", "score")

    chain: Texts
    number: Ints
    """The structure's own number for the residue."""
    insertion: Texts
    """Its insertion code, mostly empty."""
    residue: Texts
    column: Ints
    score: Floats

    name: str
    """Which of the profile's scores these are."""
    matches: tuple[ChainMatch, ...]

    def by_residue(self) -> dict[tuple[str, int, str], float]:
        """Map chain, number and insertion code to the score, where there is one."""
        places = zip(self.chain, self.number.tolist(), self.insertion, strict=True)
        scores = zip(places, self.score.tolist(), strict=True)
        return {place: score for place, score in scores if not math.isnan(score)}


def structure_scores(
    alignment: AlignmentLike, profile: Profile, model: "Structure", *, score: str = "conservation"
) -> ResidueScores:
    """Give the residues of a Bio.PDB structure the scores of the columns that they line up with.

    Each chain is aligned with the profile's reference or, if it has none, with the row that is
    most like the chain. A chain that matches no better than chance is left out, with a warning.

    Parameters
    ----------
    profile
        What `column_entropy` returned for this alignment.
    score
        "conservation", "entropy", "information" or, if the profile has it, "jsd".
    """
    require_choice("score", score, [name for name in SCORES if getattr(profile, name) is not None])
    rows = Alignment.joined(as_pieces(alignment, profile.alphabet.name))
    if profile.group is not None or profile.numbering.width != rows.width:
        raise InputError("The profile must be that of the whole alignment, without groups.")
    if (reference := profile.numbering.reference) is not None:
        rows = rows.take(rows.ids == reference)
    by_column = np.full(rows.width, np.nan)
    by_column[profile.column - 1] = getattr(profile, score)

    matcher, matches, placed, unmatched = _Matcher(rows), [], [], []
    for name, residues in _chains(model, rows.alphabet):
        if (found := matcher.match(residues)) is None:
            unmatched.append(name)
            continue
        matches.append(ChainMatch(name, found.row, found.identity, len(found.residues)))
        placed += [
            (name, *residues[i], j) for i, j in zip(found.residues, found.columns, strict=True)
        ]
    wanted = f"the reference '{reference}'" if reference else "any row"
    if not matches:
        chains = f"Its chains are {listing(unmatched)}." if unmatched else "It has no chains."
        raise InputError(f"no chain of the model matches {wanted} of '{rows.name}'. {chains}")
    if unmatched:
        left = f"chains left unscored, as they do not match {wanted}: {listing(unmatched, 20)}."
        warn(located(rows.source, left))
    chain, number, insertion, letter, column = zip(*placed, strict=True)
    columns = np.array(column)
    return ResidueScores(
        *(texts(chain), np.array(number), texts(insertion), texts(letter)),
        *(columns + 1, by_column[columns], score, tuple(matches)),
    )


class _Residue(NamedTuple):
    number: int
    insertion: str
    letter: str


class _Match(NamedTuple):
    score: float
    row: str
    identity: float
    residues: list[int]
    columns: list[int]


def _chains(model: "Structure", alphabet: Alphabet) -> Iterator[tuple[str, list[_Residue]]]:
    """Yield every chain that holds a polymer, with those of its residues that fit the alphabet."""
    from Bio.Data.PDBData import nucleic_letters_3to1_extended, protein_letters_3to1_extended

    def spelled(residue: Any, as_dna: bool) -> str | None:
        table = nucleic_letters_3to1_extended if as_dna else protein_letters_3to1_extended
        is_hetero, name = bool(residue.id[0].strip()), f"{residue.resname.strip():3}"
        if is_hetero and ("P" if as_dna else "CA") not in residue:
            return None
        # Simulation packages rename residues by their protonation, as HSD for HIS.
        variants = {"HSD": "H", "HSE": "H", "HSP": "H", "HID": "H", "HIE": "H", "CYX": "C"}
        return table.get(name) if as_dna else variants.get(name) or table.get(name)

    chains: dict[str, Any] = {}
    for chain in model.get_chains():
        chains.setdefault(chain.id, chain)  # the models of an ensemble repeat their chains
    for name, chain in chains.items():
        if any(not residue.id[0].strip() for residue in chain):
            letters = ((residue.id, spelled(residue, alphabet == DNA)) for residue in chain)
            yield name, [_Residue(at[1], at[2].strip(), x) for at, x in letters if x]


class _Matcher:
    def __init__(self, rows: Alignment) -> None:
        from Bio.Align import PairwiseAligner, substitution_matrices

        self._rows, alphabet = rows, rows.alphabet
        self._symbols = np.frombuffer(f"{alphabet.residues}-{_HOLE}".encode(), np.uint8)
        scores = substitution_matrices.Array(alphabet.residues + _HOLE, dims=2)
        known = substitution_matrices.load("NUC.4.4" if alphabet == DNA else "BLOSUM62")
        for a in alphabet.residues:
            for b in alphabet.residues:
                scores[a, b] = known[a, b]
        # Karlin and Altschul's λ and K for these scores and gap costs turn a score into bits.
        opening, extension, self._lambda, self._k = (
            (-16, -6, 0.17, 0.1) if alphabet == DNA else (-12, -1, 0.267, 0.041)
        )
        self._aligner = PairwiseAligner(
            mode="local",
            substitution_matrix=scores,
            open_gap_score=opening,
            extend_gap_score=extension,
        )
        self._known: dict[tuple[_Residue, ...], _Match | None] = {}

    def match(self, residues: list[_Residue]) -> _Match | None:
        key = tuple(residues)
        if key not in self._known:
            self._known[key] = self._best(residues) if residues else None
        return self._known[key]

    def _best(self, residues: list[_Residue]) -> _Match | None:
        chain = self._spell("".join(residue.letter for residue in residues))
        # Where the numbers jump, residues are probably unresolved. Holding their places settles
        # on which side of the hole a repeated letter lies. It is kept only if it aligns better.
        jumps = np.diff([residue.number for residue in residues], prepend=residues[0].number - 1)
        spaced = np.cumsum(np.where((jumps > 1) & (jumps <= _LONGEST_HOLE), jumps, 1)) - 1
        layouts = [np.arange(len(chain))] + [spaced] * bool(spaced[-1] >= len(chain))
        tried = (self._align(chain, x, row) for row in self._likely_rows(chain) for x in layouts)
        return max(filter(None, tried), key=lambda match: match.score, default=None)

    def _spell(self, text: str) -> str:
        codes = self._rows.alphabet.codes[np.frombuffer(text.encode(), np.uint8)]
        return self._symbols[codes].tobytes().decode()

    def _row(self, row: int) -> tuple[str, Ints]:
        """Return a row's letters, and the column of each: -1 for an insertion of A2M."""
        rows = self._rows
        if rows.unaligned is None:
            written, columns = rows.letters[row].tobytes().decode(), np.arange(rows.width)
        else:
            written = rows.unaligned[row].replace(".", "")
            is_match = np.array([not letter.islower() for letter in written])
            columns = np.where(is_match, np.cumsum(is_match) - 1, -1)
        spelled = self._spell(written)
        return spelled.replace("-", ""), columns[
            np.frombuffer(spelled.encode(), np.uint8) != ord("-")
        ]

    def _likely_rows(self, chain: str) -> list[int]:
        """Pick the rows that share the most short words with a chain."""
        size = 8 if self._rows.alphabet == DNA else 3

        def words(text: str) -> set[tuple[str, ...]]:
            return set(zip(*(text[start:] for start in range(size)), strict=False))

        own = words(chain)
        shared = [len(own & words(self._row(row)[0])) for row in range(len(self._rows))]
        return sorted(range(len(shared)), key=lambda row: -shared[row])[:_ROWS_TRIED]

    def _align(self, chain: str, places: Ints, row: int) -> _Match | None:
        letters, columns = self._row(row)
        residue_at = {place: index for index, place in enumerate(places.tolist())}
        spaced = "".join(
            chain[residue_at[i]] if i in residue_at else _HOLE for i in range(places[-1] + 1)
        )
        best = next(iter(self._aligner.align(spaced, letters)), None) if letters else None
        if best is None:
            return None
        pairs = [
            (residue_at[i], j) for i, j in best.indices.T.tolist() if i in residue_at and j >= 0
        ]
        same = sum(chain[i] == letters[j] for i, j in pairs)
        bits = (self._lambda * best.score - math.log(self._k)) / math.log(2)
        chance = math.log2(len(chain) * len(letters) * len(self._rows))
        is_copy = same >= 0.9 * max(len(chain), min(len(letters), 8))  # too short to beat chance
        if not is_copy and (
            bits < chance + _BITS_BEYOND_CHANCE or same < _LEAST_IDENTITY * len(pairs)
        ):
            return None
        kept = [(i, int(columns[j])) for i, j in pairs if columns[j] >= 0]
        residues, columns_kept = [i for i, _ in kept], [j for _, j in kept]
        return _Match(best.score, self._rows.ids[row], same / len(pairs), residues, columns_kept)
