"""Reading sequence files."""

import itertools
from collections.abc import Iterator

from seqentropy.alphabet import DNA, PROTEIN, Alphabet, alphabet_named
from seqentropy.io.blocks import alignments_in
from seqentropy.io.entries import entries_in
from seqentropy.io.formats import BLOCK_FORMATS, SEQUENCE_FORMATS, format_of
from seqentropy.io.streams import StrPath, Text, open_text, suffix_of
from seqentropy.sequence.batch import Batch, batches_of
from seqentropy.sequence.records import RecordStream


def read_sequences(
    path: StrPath, *, alphabet: str = "auto", input_format: str = "auto"
) -> RecordStream:
    """Iterate over a file's records as Biopython `SeqRecord` objects, in one pass.

    FASTA, FASTQ, GenBank, EMBL, bare letters and the alignment formats are told by their content,
    compressed or not. Each record carries the file's alphabet, so that measuring it gives the
    command line's number. Damage raises `InputError` when the loop reaches it.
    """
    return RecordStream(read_batches(path, alphabet, input_format))


def read_batches(path: StrPath, alphabet: str, input_format: str) -> Iterator[Batch]:
    with open_text(path) as text:
        yield from batches_in(text, alphabet, input_format)


def batches_in(text: Text, alphabet: str, input_format: str) -> Iterator[Batch]:
    kind = format_of(text, input_format, SEQUENCE_FORMATS, "sequences")
    entries = (
        itertools.chain.from_iterable(rows for _, rows in alignments_in(text, kind))
        if kind in BLOCK_FORMATS
        else entries_in(text, kind)
    )
    return batches_of(entries, text.source, alphabet_named(alphabet), presumed(text, kind))


def presumed(text: Text, kind: str) -> Alphabet | None:
    """Return the alphabet that a file's format or name implies."""
    if kind == "fastq":
        return DNA
    return PROTEIN if kind == "swiss" or suffix_of(text.source) in (".faa", ".pep") else None
