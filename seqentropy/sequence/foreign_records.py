"""The name, letters and alphabet of whatever a caller holds as a sequence."""

import os
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from seqentropy._support.arrays import is_missing
from seqentropy.alphabet import DNA, PROTEIN, Alphabet
from seqentropy.errors import InputError

Read = tuple[str, str, str | None]
"""A title, the letters and any qualities."""

_FILE_NAME = re.compile(
    r".{0,300}[^.]\.(fa|fas|fasta|fna|faa|ffn|afa|pep|fq|fastq|gb|gbk|gbff|embl|aln|sto|phy|nex"
    r"|a2m|a3m|bam|cram|bed|pdb|txt|csv|tsv|FASTA|FASTQ)(\.(gz|bz2|xz|zst))?"
)
_LONGEST_PATH = 4096

# Other libraries' objects are known by what they offer, so that none of them is imported.
_LETTERS = ("seq", "sequence", "query_sequence")  # Biopython, pyfaidx, pyfastx; dnaio, pysam
_NAMES = ("id", "name", "query_name")
_QUALITIES = ("qual", "quality", "qualities")
# Biopython's Seq, scikit-bio, Biotite and pyfaidx have these, and give their letters to `str`.
_SIGNS_OF_LETTERS = ("reverse_complement", "iter_kmers", "symbols", "unpadded_len")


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
    scores: Any = None


def several(sequences: Any) -> Iterable[Any]:
    """Take one sequence, an iterable of them, or a mapping from id to sequence."""
    if is_sequence(sequences):
        return [sequences]
    if hasattr(sequences, "columns") or not isinstance(sequences, Iterable):
        raise not_a_sequence(sequences)
    if not hasattr(sequences, "items"):
        return sequences
    # Biotite maps a read's name to its letters and its scores.
    return (_Named(str(k), *(x[:2] if type(x) is tuple else [x])) for k, x in sequences.items())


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
        return letters_of(sequence.decode(errors="replace"))
    if is_missing_value(sequence):
        return ""
    if not is_sequence(sequence):
        raise not_a_sequence(sequence)
    try:
        return letters_of(inner[0]) if (inner := _offered(sequence, _LETTERS)) else str(sequence)
    except ValueError as error:
        if "Undefined" not in type(error).__name__:
            raise
        raise InputError("a record has no letters: its sequence is undefined.") from None


def as_read(sequence: Any, number: int, verbatim: bool) -> Read:
    """With `verbatim`, keep the description and the qualities."""
    if type(sequence) is tuple and 2 <= len(sequence) <= 4:  # from pyfastx or Biopython's iterators
        title, letters, qualities, comment = (*sequence, None, None)[:4]
        title = f"{title} {comment}" if comment else title
    else:
        title, letters, qualities = name_of(sequence, number), sequence, None
        if verbatim and type(sequence) is not str:
            title, qualities = _with_description(title, sequence), _qualities_of(sequence)
    return " ".join(str(title).splitlines()), letters_of(letters), qualities if verbatim else None


def _with_description(name: str, record: Any) -> str:
    record = record.seq if isinstance(record, _Named) else record
    of_skbio = getattr(record, "metadata", {}).get("description")
    for text in [*_offered(record, ("description", "comment", "long_name")), of_skbio]:
        if isinstance(text, str) and text and not text.startswith("<unknown"):
            # Some hold the whole header, and pyfastx's reads even its @.
            whole = (x for x in (text, text.removeprefix("@")) if x.split()[:1] == name.split()[:1])
            return next(whole, f"{name} {text}")
    return name


def _qualities_of(record: Any) -> str | None:
    if isinstance(record, _Named):
        if (scores := record.scores) is None:
            return _qualities_of(record.seq)
    elif hasattr(type(record), "positional_metadata"):  # scikit-bio
        scores = record.positional_metadata.get("quality")
    else:
        scores = getattr(record, "letter_annotations", {}).get("phred_quality")
    if scores is None or isinstance(scores, str):
        return scores or next((x for x in _offered(record, _QUALITIES) if isinstance(x, str)), None)
    return "".join(chr(33 + min(round(score), 93)) for score in scores)


def _offered(thing: object, names: Iterable[str]) -> list[Any]:
    return [getattr(thing, name) for name in names if hasattr(thing, name)]


def is_missing_value(thing: object) -> bool:
    return not hasattr(thing, "__len__") and is_missing(thing)


def _refuse_file_name(text: str) -> None:
    if _FILE_NAME.fullmatch(text) or ("\0" not in text and os.path.isfile(text)):  # noqa: PTH113
        raise InputError(
            f"'{text}' is a file's name, not a sequence. "
            "Pass it to read_sequences or read_alignment first."
        )


def not_a_sequence(thing: object) -> InputError:
    advice = "To measure a file, pass it to read_sequences or read_alignment first."
    if hasattr(thing, "columns"):
        advice = "Pass the column that holds the sequences, or read a file with read_sequences."
    elif isinstance(thing, Iterable):
        advice = "Join single letters into a str. For many sequences, use sequence_table."
    return InputError(
        f"A sequence is a str, bytes or a record, not a {type(thing).__name__}. {advice}"
    )
