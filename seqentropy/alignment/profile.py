"""The table that `column_entropy` returns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np

from seqentropy._support.arrays import Floats, Ints, Texts
from seqentropy.alignment.rows import Alignment, AlignmentLike, as_pieces
from seqentropy.alignment.scores import ENOUGH_ROWS
from seqentropy.alignment.sites import AlignmentResult
from seqentropy.alignment.states import states_of
from seqentropy.errors import InputError, OptionError
from seqentropy.measures.units import Base
from seqentropy.results import TABLE_FORMATS, Columns

SCORES = ("conservation", "entropy", "information", "jsd")
Table = TypeVar("Table", bound=AlignmentResult)


@dataclass(frozen=True, eq=False, repr=False)
class Profile(AlignmentResult):
    """A row for each column of an alignment, or for each column and group.

    Its columns are those of the `columns` command. With `counts`, each residue has one more,
    as in ``profile["A"]``.
    """

    columns = (
        *("column", "position", "residue", "consensus", "counted", "gaps", "missing"),
        *("entropy", "information", "conservation", "alignment"),
        *("relative_entropy", "cross_entropy", "jsd", "group", "divergence"),
        *("distinct", "consensus_share", "file"),
    )
    formats = (*TABLE_FORMATS, "jalview")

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
    distinct: Floats | None
    consensus_share: Floats | None
    file: Texts | None
    counts: Ints | None
    """How many rows have each of `symbols`: a matrix."""
    weighted: Floats | None
    """How many rows' worth of each of `symbols` there is: a matrix. Words have none."""

    base: Base
    k: int
    variable_only: bool
    """Whether the constant sites were left out."""

    @property
    def symbols(self) -> str:
        return "".join(states_of(self.alphabet, self.rna).symbols)

    @property
    def occupancy(self) -> Floats:
        """The share of residues among the rows with data, or among enough rows if those are few."""
        with_data = self.counted + self.gaps
        enough = np.minimum(with_data + self.missing, ENOUGH_ROWS)
        return np.asarray(self.counted / np.maximum(np.maximum(with_data, enough), 1))

    @property
    def gene(self) -> str | None:
        """The gene whose amino acids these are."""
        return self.numbering.gene

    @property
    def rows(self) -> int:
        return self.info.rows

    @property
    def first_rows(self) -> Alignment | None:
        return self.info.first_rows

    @property
    def secondary_structure(self) -> str | None:
        return self.info.secondary_structure

    def to_dict(self) -> Columns:
        return with_counts(super().to_dict(), self.symbols, self.counts)

    def without_insertions(self) -> Self:
        """Leave out the columns in which the reference has a gap.

        Returns
        -------
        Profile

        Examples
        --------
        >>> import seqentropy as se
        >>> se.column_entropy(["A-T", "ACT"], reference="1").without_insertions().column
        array([1, 3])
        """
        if self.numbering.reference is None:
            raise OptionError("Insertions are relative to a row, which `reference` must name.")
        return self.take(~np.isnan(self.position))

    def rows_as_counted(self, alignment: AlignmentLike) -> Alignment:
        """Return the rows of the alignment that was measured, translated if the profile was.

        Parameters
        ----------
        alignment
            The one that this profile is of.

        Returns
        -------
        Alignment
            All its rows, even those that were not counted.

        Examples
        --------
        >>> import seqentropy as se
        >>> se.column_entropy(["ATGTGG"], translate=True).rows_as_counted(["ATGTGG"]).width
        2
        """
        if (translation := self.info.translation) is None:
            return Alignment.joined(as_pieces(alignment, self.alphabet.name))
        return Alignment.joined(map(translation.apply, as_pieces(alignment, "dna")))


def with_counts(columns: Columns, symbols: str, counts: Ints | None) -> Columns:
    """Add a column for each residue, before `file`, which always comes last."""
    if counts is None:
        return columns
    last = {"file": columns.pop("file")} if "file" in columns else {}
    return columns | dict(zip(symbols, counts.T, strict=True)) | last


def with_same_columns(results: Iterable[Table]) -> Iterator[Table]:
    """Refuse alignments that could not share a header, as DNA and protein with counts cannot."""
    first: tuple[str, list[str]] | None = None
    for result in results:
        first = first or (result.name, list(result.take(slice(0)).to_dict()))
        if list(result.take(slice(0)).to_dict()) != first[1]:
            raise InputError(
                f"'{result.name}' and '{first[0]}' are of different kinds, and their tables have "
                "different columns. Measure them apart.",
                file=result.info.file,
            )
        yield result
