"""From a file's records, or sequences in memory, to batches."""

import dataclasses
import itertools
import os
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

import numpy as np

from seqentropy._support.arrays import Bytes, Ints, offsets_of
from seqentropy.alphabet import Alphabet, alphabet_named
from seqentropy.errors import InputError
from seqentropy.sequence.batch import Batch, TextSpans, batches_of, read_as, without_first
from seqentropy.sequence.foreign_records import (
    Read,
    as_read,
    carried_alphabet,
    is_missing_value,
    not_a_sequence,
)
from seqentropy.sequence.foreign_records import is_sequence as is_sequence
from seqentropy.sequence.foreign_records import several as several

if TYPE_CHECKING:
    from Bio.Seq import MutableSeq, Seq
    from Bio.SeqRecord import SeqRecord

SequenceLike: TypeAlias = "str | bytes | Seq | MutableSeq | SeqRecord"
Sequences: TypeAlias = "SequenceLike | Iterable[Any]"
StrPath = str | os.PathLike[str]

RECORD_FORMATS = ("records", "fasta", "fastq")
"""The first writes FASTQ as FASTQ, and anything else as FASTA."""


class RecordIndex(Protocol):
    """Access to any stretch of some records."""

    source: str
    lengths: dict[str, int]

    def batches(self, stretches: Iterable[tuple[str, str, int, int]]) -> Iterator[Batch]:
        """Make a record of each title, id, start and end, and yield them in at least one batch."""


class SequenceFile(NamedTuple):
    """A file and the ways to read it. It can be sent to a cluster's worker."""

    path: StrPath
    read: Callable[[StrPath], Iterator[Batch]]
    open_index: Callable[[StrPath, Collection[str]], RecordIndex | None] | None = None
    """Takes the ids that will be asked for, and returns `None` if there is no index that fits."""


class RecordStream(Iterator["SeqRecord"]):
    """A file's records, read once as they are needed.

    A loop gets Biopython records. The functions of this package take them in batches instead, and
    so run at the speed of the command line.
    """

    formats = RECORD_FORMATS

    def __init__(self, source: SequenceFile | Iterator[Batch]) -> None:
        self.unread_file = source if isinstance(source, SequenceFile) else None
        self._batches = source.read(source.path) if isinstance(source, SequenceFile) else source
        self._batch: Batch | None = None
        self._taken = 0

    def __next__(self) -> "SeqRecord":
        while self._batch is None or self._taken == len(self._batch):
            self.unread_file, self._batch, self._taken = None, None, 0
            self._batch = next(self._batches)
        self._taken += 1
        return seq_record(self._batch, self._taken - 1)

    def batches(self) -> Iterator[Batch]:
        """Yield the records that no loop has taken yet, packed end to end.

        Returns
        -------
        iterator of Batch

        Examples
        --------
        >>> import seqentropy as se
        >>> [len(batch) for batch in se.read_sequences("data/globins.sto").batches()]
        [46]
        """
        self.unread_file = None
        if self._batch is not None:
            rest, self._batch = without_first(self._batch, self._taken), None
            yield rest
        yield from self._batches


def as_batches(
    sequences: Sequences,
    alphabet: str = "auto",
    presumed: Alphabet | None = None,
    *,
    verbatim: bool = False,
) -> Iterator[Batch]:
    """Pack one sequence or many into at least one batch.

    The alphabet is the one asked for, else a record's own, else `presumed`, else a guess. With
    `verbatim`, records from memory keep their descriptions and qualities, to be written again.
    """
    chosen = alphabet_named(alphabet)
    batches: Iterator[Batch]
    if isinstance(sequences, RecordStream):
        batches = sequences.batches()
    elif hasattr(type(sequences), "to_batch"):
        batches = iter([sequences.to_batch()])  # type: ignore[union-attr]
    else:
        batches = _packed(several(sequences), chosen, presumed, verbatim)
    empty = True
    for batch in batches:
        empty = False
        yield read_as(batch, chosen or batch.alphabet)
        del batch  # a chromosome must not wait here while the next is parsed
    if empty:
        yield from batches_of([], alphabet=chosen)


def as_batch(sequence: SequenceLike, alphabet: str = "auto") -> Batch:
    """Pack exactly one sequence. A missing value is an empty one."""
    if not (is_sequence(sequence) or is_missing_value(sequence)):
        raise not_a_sequence(sequence)
    return next(as_batches([sequence], alphabet))


def seq_record(batch: Batch, index: int) -> "SeqRecord":
    from Bio.Seq import Seq
    from Bio.SeqRecord import SeqRecord

    name = batch.ids[index]
    record = SeqRecord(Seq(batch.letters_of(index).tobytes()), name, name, batch.titles[index])
    record.annotations["molecule_type"] = batch.alphabet.molecule
    if batch.qualities:
        record.letter_annotations["phred_quality"] = [ord(x) - 33 for x in batch.qualities[index]]
    return record


def batches_of_reads(
    reads: Iterable[Read], source: str, alphabet: Alphabet | None, presumed: Alphabet | None = None
) -> Iterator[Batch]:
    """Do as `batches_of`, for records of which all or none have qualities."""
    waiting: deque[str] = deque()

    def entries() -> Iterator[tuple[str, str]]:
        for title, letters, qualities in reads:
            if qualities is not None:
                waiting.append(qualities)
            yield title, letters

    def with_qualities(batch: Batch) -> Batch:
        if not waiting:
            return batch
        qualities = [waiting.popleft() for _ in range(len(batch))]
        if list(map(len, qualities)) != batch.lengths.tolist():
            problem = "a read does not have one quality for each letter."
            raise InputError(f"{problem} A tuple is a name, letters and qualities.", file=source)
        return dataclasses.replace(batch, qualities=qualities)

    return map(with_qualities, batches_of(entries(), source, alphabet, presumed))


def text_spans(texts: Sequence[str]) -> tuple[Bytes, Ints, Ints]:
    """Return titles or qualities as bytes, with where each starts and ends, for a kernel."""
    if isinstance(texts, TextSpans):
        return texts.text, texts.starts, texts.starts + texts.lengths
    joined = "".join(texts)
    sized = texts if joined.isascii() else [x.encode(errors="surrogateescape") for x in texts]
    bounds = offsets_of(np.fromiter(map(len, sized), np.int64, len(sized)))
    return np.frombuffer(joined.encode(errors="surrogateescape"), np.uint8), bounds[:-1], bounds[1:]


def _packed(
    sequences: Iterable[Any], chosen: Alphabet | None, presumed: Alphabet | None, verbatim: bool
) -> Iterator[Batch]:
    carried: Alphabet | None = None

    def kind_and_entry(sequence: Any, number: int) -> tuple[tuple[Alphabet | None, bool], Read]:
        nonlocal carried
        entry = as_read(sequence, number, verbatim)
        if entry[1]:  # a missing value belongs with its neighbours
            carried = None if type(sequence) is str else carried_alphabet(sequence)
        return (carried, entry[2] is None), entry

    entries = map(kind_and_entry, sequences, itertools.count(1))
    for (own, _), alike in itertools.groupby(entries, lambda pair: pair[0]):
        yield from batches_of_reads((x for _, x in alike), "", chosen or own, presumed)
