"""A profile's scores on a structure, whose chains are matched by sequence and never by number."""

import functools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from seqentropy._support.arrays import Floats, Ints, Texts, text_array
from seqentropy.alignment.chain_matching import Matcher, Residue
from seqentropy.alignment.columns import SCORES, Profile
from seqentropy.alignment.rows import Alignment, AlignmentLike, as_pieces
from seqentropy.alphabet import DNA, Alphabet
from seqentropy.errors import InputError, quoted_list, require_choice, warn
from seqentropy.results import Result

if TYPE_CHECKING:
    from Bio.PDB.Structure import Structure

# Simulation packages rename residues by their protonation.
_RENAMED = {"HSD": "H", "HSE": "H", "HSP": "H", "HID": "H", "HIE": "H", "HIP": "H", "CYX": "C"}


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
        rows = rows.take((rows.ids == reference) | (rows.titles == reference))
    by_column = np.full(rows.width, np.nan)
    by_column[profile.column - 1] = getattr(profile, score)

    match = functools.cache(Matcher(rows).match)
    found = {name: match(chain) for name, chain in _chains(model, rows.alphabet)}
    matches = {name: own for name, own in found.items() if own and own.placed}
    _report([name for name in found if name not in matches], bool(matches), rows, reference)
    placed = [
        (name, residue, column) for name, own in matches.items() for residue, column in own.placed
    ]
    columns = np.array([column for _, _, column in placed])
    return ResidueScores(
        chain=text_array(name for name, _, _ in placed),
        number=np.array([residue.number for _, residue, _ in placed]),
        insertion=text_array(residue.insertion for _, residue, _ in placed),
        residue=text_array(residue.letter for _, residue, _ in placed),
        column=columns + 1,
        score=by_column[columns],
        name=score,
        matches=tuple(
            ChainMatch(name, x.row, x.identity, len(x.placed)) for name, x in matches.items()
        ),
    )


def _report(
    unmatched: list[str], any_matched: bool, rows: Alignment, reference: str | None
) -> None:
    wanted = f"the reference '{reference}'" if reference else "any row"
    if not any_matched:
        chains = f"Its chains are {quoted_list(unmatched)}." if unmatched else "It has no chains."
        raise InputError(f"no chain of the model matches {wanted} of '{rows.name}'. {chains}")
    if unmatched:
        left = f"chains left unscored, as they do not match {wanted}: {quoted_list(unmatched, 20)}."
        warn(left, file=rows.source)


def _chains(model: "Structure", alphabet: Alphabet) -> Iterator[tuple[str, tuple[Residue, ...]]]:
    """Yield every chain that holds a polymer, with those of its residues that fit the alphabet."""
    chains: dict[str, Any] = {}
    for chain in model.get_chains():
        chains.setdefault(chain.id, chain)  # the models of an ensemble repeat their chains
    for name, chain in chains.items():
        if not all(map(_is_hetero, chain)):
            letters = ((residue.id, _letter(residue, alphabet)) for residue in chain)
            yield (
                name,
                tuple(Residue(number, code.strip(), x) for (_, number, code), x in letters if x),
            )


def _is_hetero(residue: Any) -> bool:
    return bool(residue.id[0].strip())


def _letter(residue: Any, alphabet: Alphabet) -> str | None:
    """A modified residue counts as its parent, provided that it has a backbone."""
    from Bio.Data.PDBData import nucleic_letters_3to1_extended, protein_letters_3to1_extended

    name = f"{residue.resname.strip():3}"
    if _is_hetero(residue) and ("P" if alphabet == DNA else "CA") not in residue:
        return None
    if alphabet == DNA:
        return nucleic_letters_3to1_extended.get(name)
    return _RENAMED.get(name) or protein_letters_3to1_extended.get(name)
