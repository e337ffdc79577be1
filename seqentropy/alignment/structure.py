"""A profile's scores on a structure, whose chains are matched by sequence and never by number."""

import dataclasses
import functools
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from seqentropy._support.arrays import Floats, Ints, Texts, text_array
from seqentropy.alignment.chain_matching import ChainAligner
from seqentropy.alignment.models import ModelFile, ResidueId, chains_of
from seqentropy.alignment.profile import SCORES, Profile
from seqentropy.alignment.rows import Alignment, AlignmentLike
from seqentropy.alphabet import DNA, PROTEIN
from seqentropy.errors import InputError, quoted_list, require_choice, warn
from seqentropy.results import TABLE_FORMATS, Columns, Result

if TYPE_CHECKING:
    from Bio.PDB.Structure import Structure

MODEL_FORMATS = ("pdb", "mmcif", "pymol", "chimerax", "defattr")


class ChainMatch(NamedTuple):
    """The row that a chain was aligned with.

    Attributes
    ----------
    chain, row
        Their names.
    identity
        The share of the aligned residues that are the same in both.
    aligned
        How many residues of the chain line up with a column.
    """

    chain: str
    row: str
    identity: float
    aligned: int


@dataclass(frozen=True, eq=False, repr=False)
class ResidueScores(Result):
    """A row for each residue that lines up with a column of the alignment.

    `write` writes it as a table, as the model with the scores for B-factors, or as a script that
    colours the model in PyMOL or ChimeraX.
    """

    columns = ("chain", "number", "residue", "column", "score", "insertion")

    chain: Texts
    number: Ints
    """The model's own number for the residue."""
    insertion: Texts
    """Its insertion code. Tables have this column only if some residue has one."""
    residue: Texts
    column: Ints
    score: Floats

    name: str
    """Which of the profile's scores these are."""
    matches: tuple[ChainMatch, ...]
    model: ModelFile | None = None

    @property
    def formats(self) -> tuple[str, ...]:  # type: ignore[override]
        """The formats that `write` can give it. The default is the model's own."""
        default = self.model.format if self.model else "tsv"
        return tuple(dict.fromkeys((default, *MODEL_FORMATS, *TABLE_FORMATS)))

    def to_dict(self) -> Columns:
        columns = super().to_dict()
        if not any(self.insertion):
            del columns["insertion"]
        return columns

    def by_residue(self) -> dict[ResidueId, float]:
        """Look up scores by residue.

        Returns
        -------
        dict
            From chain, number and insertion code to the score, where there is one.

        Examples
        --------
        >>> import seqentropy as se
        >>> globins = se.read_alignment("data/globins.sto")
        >>> model = se.read_model("data/haemoglobin.pdb.gz")
        >>> scores = se.structure_scores(globins, se.column_entropy(globins), model)
        >>> scores.by_residue()["B", 92, ""]
        1.0
        """
        places = zip(self.chain, self.number.tolist(), self.insertion, strict=True)
        scores = zip(places, self.score.tolist(), strict=True)
        return {place: score for place, score in scores if not math.isnan(score)}


def structure_scores(
    alignment: AlignmentLike,
    profile: Profile,
    model: "ModelFile | Structure",
    *,
    score: str = "conservation",
) -> ResidueScores:
    """Give the residues of a 3D model the scores of the columns that they line up with.

    Each chain is aligned with the profile's reference or, if it has none, with the row that is
    most like the chain. A chain that matches no better than chance is left out, with a warning.

    Parameters
    ----------
    alignment
        The alignment that was measured.
    profile
        What `column_entropy` returned for it, without groups. If that translated a gene, the
        chains are matched to the gene's amino acids.
    model
        What `read_model` returned. A Bio.PDB structure serves too, but `write` cannot then write
        the model itself.
    score
        "conservation", "entropy", "information" or, if the profile has it, "jsd".

    Returns
    -------
    ResidueScores
        A row for each residue that lines up with a column. Its score is NaN if the column has none.

    Examples
    --------
    >>> import seqentropy as se
    >>> globins = se.read_alignment("data/globins.sto")
    >>> model = se.read_model("data/haemoglobin.pdb.gz")
    >>> scores = se.structure_scores(globins, se.column_entropy(globins), model)
    >>> scores.matches[1]
    ChainMatch(chain='B', row='HBB_HUMAN', identity=1.0, aligned=146)
    >>> se.write(scores, "conservation.pml")
    """
    file, structure = (model, model.structure) if isinstance(model, ModelFile) else (None, model)
    if not hasattr(structure, "get_chains"):
        raise InputError("`model` must be what read_model returns, or a Bio.PDB structure.")
    require_choice("score", score, [name for name in SCORES if getattr(profile, name) is not None])
    rows = _rows_to_match(alignment, profile)
    by_column = np.full(rows.width, np.nan)
    by_column[profile.column - 1] = getattr(profile, score)

    match = functools.cache(ChainAligner(rows).match)
    found = {name: match(chain) for name, chain in chains_of(structure, rows.alphabet)}
    matches = {name: own for name, own in found.items() if own and own.placed}
    if rows.alphabet == DNA and not matches and any(x for _, x in chains_of(structure, PROTEIN)):
        raise InputError(
            "the alignment holds nucleotides, and no chain of the model matches them. To score a "
            "protein, use `genes` and `gene`, or `translate=True`."
        )
    reference = profile.numbering.reference
    wanted = f"the reference '{reference}'" if reference else "any row of the alignment"
    _report_unmatched(list(found), list(matches), wanted, file.source if file else "")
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
        model=file,
    )


def _rows_to_match(alignment: AlignmentLike, profile: Profile) -> Alignment:
    """Return the reference alone if there is one, and otherwise every row."""
    rows, numbering = profile.rows_as_counted(alignment), profile.numbering
    if profile.group is not None or profile.variable_only or numbering.width != rows.width:
        raise InputError(
            "`profile` must be that of this alignment, without `groups` or `variable`."
        )
    if numbering.reference is None or numbering.letters is None:
        return rows
    is_reference = (rows.ids == numbering.reference) | (rows.titles == numbering.reference)
    if rows.unaligned is not None and is_reference.any():
        return rows.take(is_reference)  # with its insertions, which a chain has too
    titles = text_array([numbering.reference])
    return dataclasses.replace(rows, titles=titles, letters=numbering.letters[None], unaligned=None)


def _report_unmatched(chains: list[str], matched: list[str], wanted: str, source: str) -> None:
    if not matched:
        listed = f"Its chains are {quoted_list(chains)}." if chains else "It has no chains."
        raise InputError(f"no chain of the model matches {wanted}. {listed}", file=source)
    if unmatched := [name for name in chains if name not in matched]:
        names = quoted_list(unmatched, 20)
        warn(f"chains left unscored, as they do not match {wanted}: {names}.", file=source)
