"""An alignment as a matrix of letters, and a long one as a stream of such pieces."""

import dataclasses
import functools
import itertools
import numbers
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

import numpy as np

from seqentropy._support.arrays import Bytes, Ints, Texts, text_array
from seqentropy.alignment.foreign_alignments import foreign_rows
from seqentropy.alphabet import DNA, Alphabet, alphabet_named, is_rna
from seqentropy.errors import InputError, errors_in_file
from seqentropy.sequence.batch import BATCH_BYTES, Batch, batch_of_rows, ids_of
from seqentropy.sequence.records import RecordStream, as_batches

if TYPE_CHECKING:
    from Bio.SeqRecord import SeqRecord

AlignmentLike: TypeAlias = "Alignment | Iterable[Any]"
"""What `read_alignment` returns, sequences of one length, a matrix of letters, or an alignment of
Biopython, scikit-bio or Biotite."""


@dataclass(frozen=True, eq=False, repr=False)
class Alignment:
    """Rows of equal length. `letters` has a byte for each row and column, as written.

    A loop gets the rows as Biopython records. ``alignment[rows]`` and ``alignment[rows, columns]``
    take slices, masks or lists of indexes, counted from 0, and give an alignment. One row alone
    is a record.

    Examples
    --------
    >>> import seqentropy as se
    >>> part = se.read_alignment("data/globins.sto")[:2, 10:15]
    >>> len(part), part.width, len(part[0].seq)
    (2, 5, 5)
    """

    formats: ClassVar = ("fasta", "clustal", "phylip", "stockholm", "nexus")

    name: str
    source: str
    """The file's name, or nothing for rows from memory."""
    alphabet: Alphabet
    titles: Texts
    letters: Bytes
    rna: bool = False
    unaligned: Texts | None = None
    """From A2M and A3M, each row as written, with the small letters and dots of its insertions."""
    secondary_structure: str | None = None
    """Stockholm's SS_cons line: a character for each column."""
    remarks: tuple[str, ...] = ()
    """How the file was interpreted, where the summary should say so."""

    def __len__(self) -> int:
        return len(self.titles)

    def __iter__(self) -> Iterator["SeqRecord"]:
        return RecordStream(iter([self.to_batch()]))

    def __getitem__(self, index: Any) -> Any:
        rows, columns = index if isinstance(index, tuple) else (index, None)
        is_one_row = isinstance(rows, numbers.Integral)
        part = self.take([rows] if is_one_row else rows)
        if columns is not None:
            part = part._take_columns(np.atleast_1d(np.arange(self.width)[columns]))
        return next(iter(part)) if is_one_row else part

    def __repr__(self) -> str:
        size = f"{len(self):,} rows of {self.width:,} {self.alphabet.molecule} columns"
        return f"<Alignment '{self.name}': {size}>"

    @functools.cached_property
    def ids(self) -> Texts:
        """The first word of each title."""
        return ids_of(self.titles)

    @property
    def width(self) -> int:
        return int(self.letters.shape[1])

    def take(self, rows: Any) -> "Alignment":
        """Choose rows.

        Parameters
        ----------
        rows
            A slice, a mask or their indexes.

        Returns
        -------
        Alignment

        Examples
        --------
        >>> import seqentropy as se
        >>> len(se.read_alignment("data/globins.sto").take([0, 2]))
        2
        """
        unaligned = None if self.unaligned is None else self.unaligned[rows]
        return dataclasses.replace(
            self, titles=self.titles[rows], letters=self.letters[rows], unaligned=unaligned
        )

    def to_batch(self) -> Batch:
        """Lay the rows end to end, as the functions that take sequences need them.

        Returns
        -------
        Batch
            A copy, with the gaps.

        Examples
        --------
        >>> import seqentropy as se
        >>> se.read_alignment("data/globins.sto")[:2, :5].to_batch().lengths.tolist()
        [5, 5]
        """
        return batch_of_rows(self.source, self.alphabet, self.titles.tolist(), self.letters)

    def _take_columns(self, columns: Ints) -> "Alignment":
        structure = self.secondary_structure
        return dataclasses.replace(
            self,
            letters=np.take(self.letters, columns, axis=1),
            unaligned=None,
            secondary_structure=structure and "".join(structure[i] for i in columns.tolist()),
        )

    @classmethod
    def joined(cls, pieces: Iterable["Alignment"]) -> "Alignment":
        """Join the pieces of an alignment.

        Parameters
        ----------
        pieces
            Rows of one width, as from `stream_alignment`.

        Returns
        -------
        Alignment
            All the rows, under the first piece's name.

        Examples
        --------
        >>> import seqentropy as se
        >>> globins = se.read_alignment("data/globins.sto")
        >>> len(Alignment.joined([globins[:2], globins[-1:]]))
        3
        """
        first, *_ = parts = list(pieces)
        if len(parts) == 1:
            return first
        unaligned = [part.unaligned for part in parts if part.unaligned is not None]
        return dataclasses.replace(
            first,
            titles=np.concatenate([part.titles for part in parts]),
            letters=np.concatenate([part.letters for part in parts]),
            unaligned=np.concatenate(unaligned) if len(unaligned) == len(parts) else None,
            remarks=tuple(dict.fromkeys(remark for part in parts for remark in part.remarks)),
        )


def batches_as_pieces(
    batches: Iterable[Batch], name: str, secondary_structure: str | None = None
) -> Iterator[Alignment]:
    """Take batches of records as rows, which must exist and be equally long."""
    model: tuple[str, int] | None = None
    for batch in batches:
        if len(batch):
            model = model or (batch.ids[0], int(batch.lengths[0]))
            if (odd := np.flatnonzero(batch.lengths != model[1])).size:
                raise _unequal(batch.source, (batch.ids[odd[0]], batch.lengths[odd[0]]), model)
            if not model[1]:
                raise InputError(f"'{model[0]}' has no letters.", file=batch.source)
            letters = batch.letters.reshape(len(batch), -1)
            yield Alignment(
                name,
                batch.source,
                batch.alphabet,
                text_array(batch.titles),
                letters,
                batch.alphabet == DNA and is_rna(batch.seen),
                secondary_structure=secondary_structure,
                remarks=batch.remarks,
            )
    if model is None:
        raise InputError("the alignment is empty: it has no rows.", file=batch.source)


def stacked(pieces: Iterable[Alignment]) -> Iterator[Alignment]:
    """Check that pieces, perhaps of several files, belong to one alignment."""
    first = None
    for piece in pieces:
        first = piece.take(slice(1)) if first is None else first
        with errors_in_file(piece.source):
            require_stackable(first, piece)
        yield piece


def require_stackable(first: Alignment, piece: Alignment) -> None:
    if piece.width != first.width:
        raise _unequal(piece.source, (piece.ids[0], piece.width), (first.ids[0], first.width))
    if piece.alphabet != first.alphabet:
        problem = (
            f"'{piece.ids[0]}' reads as {piece.alphabet.molecule} but '{first.ids[0]}' as "
            f"{first.alphabet.molecule}. Use `alphabet` to say which is right."
        )
        raise InputError(problem, file=piece.source)


def as_pieces(alignment: Any, alphabet: str = "auto") -> Iterator[Alignment]:
    """Take any kind of alignment as at least one piece, each with at least one row."""
    if isinstance(alignment, RecordStream):
        return batches_as_pieces(as_batches(alignment, alphabet), "alignment")
    rows: Iterator[Any] = (
        iter([alignment]) if isinstance(alignment, Alignment) else foreign_rows(alignment)
    )
    first = list(itertools.islice(rows, 1))
    rows = itertools.chain(first, rows)
    if not (first and isinstance(first[0], Alignment)):
        return batches_as_pieces(as_batches(rows, alphabet), "alignment")
    chosen = alphabet_named(alphabet)
    return stacked(cut for piece in rows for cut in _cut(piece, chosen or piece.alphabet))


def _cut(alignment: Alignment, alphabet: Alphabet) -> Iterator[Alignment]:
    if not alignment.letters.size:
        raise InputError("the alignment is empty: it has no rows.", file=alignment.source)
    rows = 2 * BATCH_BYTES // alignment.width + 2
    alignment = dataclasses.replace(alignment, alphabet=alphabet)
    return (alignment.take(slice(i, i + rows)) for i in range(0, len(alignment), rows))


def _unequal(source: str, row: tuple[str, int], model: tuple[str, int]) -> InputError:
    problem = (
        f"'{row[0]}' has {row[1]:,} columns but '{model[0]}' has {model[1]:,}. "
        "Align the sequences first, with seqentropy align or MAFFT. "
        "For A3M, use `input_format='a3m'`."
    )
    return InputError(problem, file=source)
