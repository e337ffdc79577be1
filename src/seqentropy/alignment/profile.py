"""What is known of each column of an alignment."""

from dataclasses import dataclass

import numpy as np

from seqentropy.alignment.genes import Gene
from seqentropy.alignment.reference import Numbering
from seqentropy.alphabet import Alphabet
from seqentropy.arrays import Floats, Ints, Texts, ratio
from seqentropy.errors import OptionError
from seqentropy.measures.units import Base, nats_per_unit
from seqentropy.results import Result

SCORES = ("conservation", "entropy", "information", "jsd")


@dataclass(frozen=True, eq=False, repr=False)
class Profile(Result):
    """A row for each column of an alignment, or for each column and group."""

    columns = (
        *("column", "position", "residue", "consensus", "counted", "gaps", "missing"),
        *("entropy", "information", "conservation", "alignment"),
        *("relative_entropy", "cross_entropy", "jsd", "group", "divergence"),
    )

    column: Ints
    position: Floats
    """The reference's position, or NaN."""
    residue: Texts
    """The reference's letter, or `None`."""
    consensus: Texts
    counted: Ints
    gaps: Ints
    missing: Ints
    entropy: Floats
    information: Floats
    conservation: Floats
    alignment: Texts
    relative_entropy: Floats | None
    cross_entropy: Floats | None
    jsd: Floats | None
    group: Texts | None
    divergence: Floats | None
    weighted: Floats
    """How many rows' worth of each residue the column holds: a matrix."""

    alphabet: Alphabet
    rna: bool
    base: Base
    numbering: Numbering
    rows: int
    effective_rows: float | None
    """How many independent rows they are worth, if they were weighted."""
    genes: tuple[Gene, ...]

    def without_insertions(self) -> "Profile":
        """Leave out the columns in which the reference has a gap."""
        if self.numbering.reference is None:
            raise OptionError("Insertions are relative to a row, which --reference must name.")
        return self.take(~np.isnan(self.position))


def letter_heights(profile: Profile, *, correction: bool) -> Floats:
    """Share each column's information among its residues, as a logo does.

    The correction is Schneider's (1986): (A - 1) / 2n nats for n residues, weighted if they are.
    """
    residues = profile.weighted.sum(axis=1)
    bias = ratio(np.full(len(profile), profile.alphabet.size - 1.0), 2 * residues)
    information = profile.information - correction * bias / nats_per_unit(profile.base)
    return np.nan_to_num(ratio(np.maximum(information, 0), residues))[:, None] * profile.weighted
