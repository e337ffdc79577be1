"""An alignment as a matrix of letters, and a long one as a stream of such pieces."""

import dataclasses
import functools
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from seqentropy._support.arrays import Bytes, Texts, text_array
from seqentropy.alphabet import Alphabet, alphabet_named, is_rna
from seqentropy.errors import InputError, errors_in_file
from seqentropy.sequence.batch import BATCH_BYTES, Batch, ids_of
from seqentropy.sequence.records import RecordStream, as_batches, is_sequence, several

AlignmentLike: TypeAlias = "Alignment | Iterable[Any]"
"""What `read_alignment` returns, either of Biopython's alignments, or sequences of one length."""


@dataclass(frozen=True, eq=False, repr=False)
class Alignment:
    """Rows of equal length. `letters` has a byte for each row and column, as written."""

    name: str
    source: str
    """The file's name, or nothing for rows from memory."""
    alphabet: Alphabet
    titles: Texts
    letters: Bytes
    rna: bool = False
    unaligned: Texts | None = None
    """From A2M and A3M, each row with its insertions, which count in its numbering."""
    secondary_structure: str | None = None
    """Stockholm's SS_cons line: a character for each column."""
    remarks: tuple[str, ...] = ()
    """How the file was interpreted, where the summary should say so."""

    def __len__(self) -> int:
        return len(self.titles)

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
        """Return the given rows: a slice, a mask or their indexes."""
        unaligned = None if self.unaligned is None else self.unaligned[rows]
        return dataclasses.replace(
            self, titles=self.titles[rows], letters=self.letters[rows], unaligned=unaligned
        )

    def codes(self, keep_end_gaps: bool) -> Bytes:
        """Return the letters' codes, with gaps at a row's ends as missing unless they are kept."""
        codes = self.alphabet.codes[self.letters]
        if not keep_end_gaps:
            for view in (codes, codes[:, ::-1]):
                end_gap = np.logical_and.accumulate(view == self.alphabet.gap, axis=1)
                view[end_gap] = self.alphabet.missing
        return codes

    @classmethod
    def joined(cls, pieces: Iterable["Alignment"]) -> "Alignment":
        first, *_ = parts = list(pieces)
        if len(parts) == 1:
            return first
        unaligned = [part.unaligned for part in parts if part.unaligned is not None]
        return dataclasses.replace(
            first,
            titles=np.concatenate([part.titles for part in parts]),
            letters=np.concatenate([part.letters for part in parts]),
            unaligned=np.concatenate(unaligned) if len(unaligned) == len(parts) else None,
        )


def pieces_of(batches: Iterable[Batch], name: str) -> Iterator[Alignment]:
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
            rna = is_rna(batch.seen)
            yield Alignment(
                name, batch.source, batch.alphabet, text_array(batch.titles), letters, rna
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
    is_list = isinstance(alignment, Iterable | Alignment) and not is_sequence(alignment)
    if not (is_list or hasattr(alignment, "coordinates")):
        raise InputError(
            f"An alignment is a list of sequences or a Biopython alignment, not a "
            f"{type(alignment).__name__}. To measure a file, pass it to read_alignment first."
        )
    if isinstance(alignment, RecordStream):
        return pieces_of(as_batches(alignment, alphabet), "alignment")
    rows: Iterator[Any] = (
        iter([alignment]) if isinstance(alignment, Alignment) else _rows(alignment)
    )
    first = list(itertools.islice(rows, 1))
    rows = itertools.chain(first, rows)
    if not (first and isinstance(first[0], Alignment)):
        return pieces_of(as_batches(rows, alphabet), "alignment")
    chosen = alphabet_named(alphabet)
    return stacked(cut for piece in rows for cut in _cut(piece, chosen or piece.alphabet))


def _rows(alignment: Any) -> Iterator[Any]:
    if not hasattr(alignment, "coordinates"):
        return iter(several(alignment))
    # Bio.Align.Alignment keeps its records without their gaps.
    from Bio.Seq import Seq
    from Bio.SeqRecord import SeqRecord

    return (
        SeqRecord(
            Seq(row), getattr(record, "id", None), annotations=getattr(record, "annotations", {})
        )
        for row, record in zip(alignment, alignment.sequences, strict=True)
    )


def _cut(alignment: Alignment, alphabet: Alphabet) -> Iterator[Alignment]:
    if not alignment.letters.size:
        raise InputError("the alignment is empty: it has no rows.", file=alignment.source)
    rows = 2 * BATCH_BYTES // alignment.width + 2
    alignment = dataclasses.replace(alignment, alphabet=alphabet)
    return (alignment.take(slice(i, i + rows)) for i in range(0, len(alignment), rows))


def _unequal(source: str, row: tuple[str, int], model: tuple[str, int]) -> InputError:
    problem = (
        f"'{row[0]}' has {row[1]:,} columns but '{model[0]}' has {model[1]:,}. "
        "Align the sequences first, for example with MAFFT, or for A3M use `input_format='a3m'`."
    )
    return InputError(problem, file=source)
