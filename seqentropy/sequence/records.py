"""From whatever a caller holds (str, bytes, Seq, SeqRecord, a file's records) to batches."""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from seqentropy.alphabet import DNA, PROTEIN, Alphabet, alphabet_named
from seqentropy.errors import InputError
from seqentropy.sequence.batch import Batch, batches_of

if TYPE_CHECKING:
    from Bio.Seq import MutableSeq, Seq
    from Bio.SeqRecord import SeqRecord

SequenceLike: TypeAlias = "str | bytes | Seq | MutableSeq | SeqRecord"
Sequences: TypeAlias = "SequenceLike | Iterable[SequenceLike]"

_FILE_NAME = re.compile(r".{1,300}\.(fa|fasta|fna|faa|fq|fastq|gb|gbk|embl|txt|csv|tsv)(\.gz)?")


class RecordStream(Iterator["SeqRecord"]):
    """A file's records, read once as they are needed.

    A loop gets Biopython records. Our own functions take the batches behind them instead, and
    so run at the speed of the command line.
    """

    def __init__(self, batches: Iterator[Batch]) -> None:
        self._batches = batches
        self._batch: Batch | None = None
        self._taken = 0

    def __next__(self) -> "SeqRecord":
        while self._batch is None or self._taken == len(self._batch):
            self._batch, self._taken = None, 0
            self._batch = next(self._batches)
        self._taken += 1
        return _seq_record(self._batch, self._taken - 1)

    def batches(self) -> Iterator[Batch]:
        """Yield the records that no loop has taken yet."""
        if self._batch is not None:
            rest, self._batch = self._batch.after(self._taken), None
            yield rest
        yield from self._batches


def as_batches(
    sequences: Sequences, alphabet: str = "auto", presumed: Alphabet | None = None
) -> Iterator[Batch]:
    """Pack one sequence or many into at least one batch.

    The alphabet is the one asked for, else a record's own, else `presumed`, else a guess.
    """
    chosen = alphabet_named(alphabet)
    batches: Iterator[Batch]
    if isinstance(sequences, RecordStream):
        batches = (batch.read_as(chosen or batch.alphabet) for batch in sequences.batches())
    else:
        batches = _packed(several(sequences), chosen, presumed)
    empty = True
    for batch in batches:
        empty = False
        yield batch
    if empty:
        yield from batches_of([], alphabet=chosen)


def as_batch(sequence: SequenceLike, alphabet: str = "auto") -> Batch:
    """Pack exactly one sequence."""
    if not is_sequence(sequence):
        raise _not_a_sequence(sequence)
    return next(as_batches(sequence, alphabet))


def is_sequence(thing: object) -> bool:
    # Asking by attribute spares callers with plain strings the import of Biopython.
    return isinstance(thing, str | bytes | bytearray) or hasattr(type(thing), "reverse_complement")


class _Named(NamedTuple):
    id: str
    seq: Any
    annotations: dict[str, Any]


def several(sequences: Any) -> Iterable[Any]:
    """Take one sequence, an iterable of them, or a mapping from id to sequence."""
    if isinstance(sequences, str) and _FILE_NAME.fullmatch(sequences):
        raise InputError(
            f"'{sequences}' looks like a file's name. Pass it to read_sequences first."
        )
    if is_sequence(sequences):
        return [sequences]
    if hasattr(sequences, "columns") or not isinstance(sequences, Iterable):
        raise _not_a_sequence(sequences)
    if not hasattr(sequences, "items"):
        return sequences
    return (_Named(str(name), x, getattr(x, "annotations", {})) for name, x in sequences.items())


def _packed(
    sequences: Iterable[Any], chosen: Alphabet | None, presumed: Alphabet | None
) -> Iterator[Batch]:
    numbers = itertools.count(1)
    for carried, alike in itertools.groupby(sequences, _carried_alphabet):
        entries = (_entry(sequence, next(numbers)) for sequence in alike)
        yield from batches_of(entries, alphabet=chosen or carried, presumed=presumed)


def _carried_alphabet(sequence: object) -> Alphabet | None:
    molecule = str(getattr(sequence, "annotations", {}).get("molecule_type", "")).lower()
    return PROTEIN if "protein" in molecule else DNA if "na" in molecule else None


def _entry(sequence: Any, number: int) -> tuple[str, str]:
    """Return a title and a text. A sequence with no name of its own goes by its number."""
    if isinstance(sequence, _Named):
        return sequence.id, _entry(sequence.seq, number)[1]
    if isinstance(sequence, str):
        return str(number), sequence
    if not is_sequence(sequence):
        raise _not_a_sequence(sequence)
    name = getattr(sequence, "id", None)
    name = str(number) if name in (None, "<unknown id>") else name
    try:
        return name, bytes(getattr(sequence, "seq", sequence)).decode(errors="replace")
    except (TypeError, ValueError):
        raise InputError(f"'{name}' has no letters: its sequence is undefined.") from None


def _not_a_sequence(thing: object) -> InputError:
    return InputError(
        f"A sequence is a str, bytes, Seq or SeqRecord, not a {type(thing).__name__}. "
        "To measure a file, pass it to read_sequences or read_alignment first."
    )


def _seq_record(batch: Batch, index: int) -> "SeqRecord":
    from Bio.Seq import Seq
    from Bio.SeqRecord import SeqRecord

    name = batch.ids[index]
    record = SeqRecord(Seq(batch.letters_of(index).tobytes()), name, name, batch.titles[index])
    record.annotations["molecule_type"] = batch.alphabet.molecule
    if batch.qualities:
        record.letter_annotations["phred_quality"] = [ord(x) - 33 for x in batch.qualities[index]]
    return record
