"""From whatever a caller holds (text, any library's records, a file's records) to batches."""

import dataclasses
import itertools
import os
import re
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

from seqentropy._support.arrays import is_missing
from seqentropy.alphabet import DNA, PROTEIN, Alphabet, alphabet_named
from seqentropy.errors import InputError
from seqentropy.sequence.batch import Batch, batches_of

if TYPE_CHECKING:
    from Bio.Seq import MutableSeq, Seq
    from Bio.SeqRecord import SeqRecord

SequenceLike: TypeAlias = "str | bytes | Seq | MutableSeq | SeqRecord"
Sequences: TypeAlias = "SequenceLike | Iterable[Any]"
Read = tuple[str, str, str | None]
"""A title, the letters and any qualities."""
StrPath = str | os.PathLike[str]

RECORD_FORMATS = ("records", "fasta", "fastq")
"""The first writes FASTQ as FASTQ, and anything else as FASTA."""

_FILE_NAME = re.compile(
    r".{1,300}[^.]\.(fa|fas|fasta|fna|faa|fq|fastq|gb|gbk|embl|aln|sto|phy|nex|a2m|a3m|txt|csv|tsv)"
    r"(\.(gz|bz2|xz|zst))?"
)
_LONGEST_PATH = 4096

# Other libraries' objects are known by what they offer, so that none of them is imported.
_LETTERS = ("seq", "sequence", "query_sequence")  # Biopython, pyfaidx, pyfastx; dnaio, pysam
_NAMES = ("id", "name", "query_name")
_QUALITIES = ("qual", "quality", "qualities")
# Biopython's Seq, scikit-bio, Biotite and pyfaidx have these, and give their letters to `str`.
_SIGNS_OF_LETTERS = ("reverse_complement", "iter_kmers", "symbols", "unpadded_len")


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
        """Yield the records that no loop has taken yet."""
        self.unread_file = None
        if self._batch is not None:
            rest, self._batch = self._batch.after(self._taken), None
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
        yield batch.read_as(chosen or batch.alphabet)
        del batch  # a chromosome must not wait here while the next is parsed
    if empty:
        yield from batches_of([], alphabet=chosen)


def as_batch(sequence: SequenceLike, alphabet: str = "auto") -> Batch:
    """Pack exactly one sequence. A missing value is an empty one."""
    if not (is_sequence(sequence) or _is_hole(sequence)):
        raise _not_a_sequence(sequence)
    return next(as_batches([sequence], alphabet))


def is_sequence(thing: object) -> bool:
    if isinstance(thing, str | bytes | bytearray):
        return True
    if hasattr(type(thing), "shape") or hasattr(type(thing), "items"):  # a table or an alignment
        return False
    # The type is asked first, since a property may read a chromosome from the disk.
    return any(hasattr(type(thing), x) or hasattr(thing, x) for x in _LETTERS + _SIGNS_OF_LETTERS)


class _Named(NamedTuple):
    id: str
    seq: Any


def several(sequences: Any) -> Iterable[Any]:
    """Take one sequence, an iterable of them, or a mapping from id to sequence."""
    if is_sequence(sequences):
        return [sequences]
    if hasattr(sequences, "columns") or not isinstance(sequences, Iterable):
        raise _not_a_sequence(sequences)
    if not hasattr(sequences, "items"):
        return sequences
    # Biotite maps a read's name to its letters and its scores.
    return (_Named(str(name), x[0] if isinstance(x, tuple) else x) for name, x in sequences.items())


def carried_alphabet(sequence: Any) -> Alphabet | None:
    """Return the alphabet that a record states, if it does."""
    if isinstance(sequence, _Named):
        return carried_alphabet(sequence.seq)
    if isinstance(annotations := getattr(sequence, "annotations", None), dict):
        molecule = str(annotations.get("molecule_type", "")).lower()
        return PROTEIN if "protein" in molecule else DNA if "na" in molecule else None
    if hasattr(type(sequence), "alphabet"):
        return PROTEIN if "L" in set(sequence.alphabet) else DNA
    return None


def name_of(sequence: Any, number: int) -> str:
    """Return a record's id. A sequence with none goes by its number."""
    if type(sequence) is str:
        return str(number)
    names = [getattr(sequence, "metadata", {}).get("id"), *_offered(sequence, _NAMES)]
    return next(
        (x for x in names if isinstance(x, str) and x and not x.startswith("<unknown")), str(number)
    )


def letters_of(sequence: Any) -> str:
    if isinstance(sequence, str):
        if len(sequence) < _LONGEST_PATH and ("." in sequence or "/" in sequence):
            _refuse_file_name(sequence)
        return sequence
    if isinstance(sequence, bytes | bytearray):
        return sequence.decode(errors="replace")
    if _is_hole(sequence):
        return ""
    if not is_sequence(sequence):
        raise _not_a_sequence(sequence)
    try:
        return letters_of(inner[0]) if (inner := _offered(sequence, _LETTERS)) else str(sequence)
    except ValueError as error:
        if "Undefined" not in type(error).__name__:
            raise
        raise InputError("a record has no letters: its sequence is undefined.") from None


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
            raise InputError("a read does not have one quality for each letter.", file=source)
        return dataclasses.replace(batch, qualities=qualities)

    return map(with_qualities, batches_of(entries(), source, alphabet, presumed))


def _packed(
    sequences: Iterable[Any], chosen: Alphabet | None, presumed: Alphabet | None, verbatim: bool
) -> Iterator[Batch]:
    carried: Alphabet | None = None

    def kind_and_entry(sequence: Any, number: int) -> tuple[tuple[Alphabet | None, bool], Read]:
        nonlocal carried
        entry = _entry(sequence, number, verbatim)
        if entry[1]:  # a missing value belongs with its neighbours
            carried = None if type(sequence) is str else carried_alphabet(sequence)
        return (carried, entry[2] is None), entry

    entries = map(kind_and_entry, sequences, itertools.count(1))
    for (own, _), alike in itertools.groupby(entries, lambda pair: pair[0]):
        yield from batches_of_reads((x for _, x in alike), "", chosen or own, presumed)


def _entry(sequence: Any, number: int, verbatim: bool) -> Read:
    if type(sequence) is tuple and len(sequence) in (2, 3):  # from pyfastx or Biopython's iterators
        title, letters, *rest = sequence
        qualities = rest[0] if rest and verbatim else None
    else:
        title, letters, qualities = name_of(sequence, number), sequence, None
        if verbatim:
            record = sequence.seq if isinstance(sequence, _Named) else sequence
            title, qualities = _with_description(title, record), _qualities_of(record)
    return " ".join(str(title).splitlines()), letters_of(letters), qualities


def _with_description(name: str, record: Any) -> str:
    for text in _offered(record, ("description", "comment", "long_name")):
        if isinstance(text, str) and text and not text.startswith("<unknown"):
            return text if text.split()[:1] == [name] else f"{name} {text}"
    return name


def _qualities_of(record: Any) -> str | None:
    if (scores := getattr(record, "letter_annotations", {}).get("phred_quality")) is not None:
        return "".join(chr(33 + min(round(score), 93)) for score in scores)
    return next((x for x in _offered(record, _QUALITIES) if isinstance(x, str)), None)


def _offered(thing: object, names: Iterable[str]) -> list[Any]:
    return [getattr(thing, name) for name in names if hasattr(thing, name)]


def _is_hole(thing: object) -> bool:
    return not hasattr(thing, "__len__") and is_missing(thing)


def _refuse_file_name(text: str) -> None:
    if _FILE_NAME.fullmatch(text) or ("\0" not in text and os.path.isfile(text)):  # noqa: PTH113
        raise InputError(
            f"'{text}' is a file's name, not a sequence. "
            "Pass it to read_sequences or read_alignment first."
        )


def _not_a_sequence(thing: object) -> InputError:
    advice = (
        "Pass the column that holds the sequences, or read a file with read_sequences."
        if hasattr(thing, "columns")
        else "To measure a file, pass it to read_sequences or read_alignment first."
    )
    return InputError(
        f"A sequence is a str, bytes or a record, not a {type(thing).__name__}. {advice}"
    )
