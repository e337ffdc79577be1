"""Reading sequence files."""

import dataclasses
import functools
from collections.abc import Iterable, Iterator

from seqentropy.alphabet import PROTEIN, Alphabet, alphabet_named
from seqentropy.errors import warn
from seqentropy.io.entries import annotated_entries
from seqentropy.io.fasta_index import open_index
from seqentropy.io.formats import BLOCK_FORMATS, SEQUENCE_FORMATS, format_of
from seqentropy.io.sequences.dots import fill_dots
from seqentropy.io.sequences.fasta import fasta_entries, line_width, without_hhsuite_rows
from seqentropy.io.sequences.fastq import fastq_batches
from seqentropy.io.sequences.plain import plain_entries
from seqentropy.io.streams import StrPath, Text, open_text, suffix_of
from seqentropy.sequence.batch import Batch, Entry, batches_of
from seqentropy.sequence.records import RecordStream, SequenceFile


def read_sequences(
    path: StrPath, *, alphabet: str = "auto", input_format: str = "auto", column: str | None = None
) -> RecordStream:
    """Iterate over a file's records as Biopython `SeqRecord` objects, in one pass.

    Parameters
    ----------
    path
        The file, compressed or not, or "-" for standard input.
    alphabet
        "dna" or "protein". By default the file's format, name or letters decide.
    input_format
        By default it is told from the content: FASTA, FASTQ, GenBank, EMBL, Swiss-Prot, PIR, an
        alignment format, one sequence a line ("lines"), or one bare sequence ("letters").
    column
        In a table of sequences, the column that holds them: its name, or its number from 1.

    Returns
    -------
    RecordStream
        Each record carries the file's alphabet, so that measuring it gives the command line's
        number. Damage raises `InputError` when the loop reaches it.

    Examples
    --------
    >>> [len(record) for record in read_sequences("data/lambda.fa")]
    [48502]
    """
    read = functools.partial(
        read_batches, alphabet=alphabet, input_format=input_format, column=column
    )
    could_be_indexed = input_format in ("auto", "fasta") and column is None
    index = functools.partial(open_index, alphabet=alphabet) if could_be_indexed else None
    return RecordStream(SequenceFile(path, read, index))


def read_batches(
    path: StrPath, alphabet: str, input_format: str, column: str | None = None
) -> Iterator[Batch]:
    with open_text(path) as text:
        yield from batches_in(text, alphabet, input_format, column)


def batches_in(
    text: Text, alphabet: str, input_format: str, column: str | None = None
) -> Iterator[Batch]:
    chosen = alphabet_named(alphabet)
    kind = format_of(text, input_format, SEQUENCE_FORMATS, "sequences", column)
    if kind == "fastq":
        return fastq_batches(text, chosen)
    if kind in BLOCK_FORMATS:
        # The alignment readers are built on this package.
        from seqentropy.io.alignments import block_batches

        return _warning_of_remarks(block_batches(text, kind, chosen))
    entries, remarks = record_entries(text, kind, column)
    batches = batches_of(entries, text.source, chosen, presumed_alphabet(text, kind), remarks)
    if kind in ("fasta", "a2m", "a3m"):
        width = line_width(text.head)
        batches = (dataclasses.replace(batch, line_width=width) for batch in batches)
    return _warning_of_remarks(fill_dots(batches))


def record_entries(
    text: Text, kind: str, column: str | None, *, aligned: bool = False
) -> tuple[Iterator[Entry], tuple[str, ...]]:
    """Return the records of a format that holds one after another, and remarks on reading it."""
    if kind in ("fasta", "a2m", "a3m"):
        return without_hhsuite_rows(fasta_entries(text), text.head, is_a3m=kind != "fasta")
    if kind in ("plain", "lines", "letters"):
        return plain_entries(text, kind, column, aligned=aligned), ()
    return annotated_entries(text, kind), ()


def presumed_alphabet(text: Text, kind: str) -> Alphabet | None:
    """Return the alphabet that a file's format or name implies."""
    return PROTEIN if kind == "swiss" or suffix_of(text.source) in (".faa", ".pep") else None


def _warning_of_remarks(batches: Iterable[Batch]) -> Iterator[Batch]:
    """An alignment keeps its remarks for the summary. Records have nowhere to keep them."""
    said = set[str]()
    for batch in batches:
        for remark in sorted(set(batch.remarks) - said):
            warn(f"{remark}.", file=batch.source)
            said.add(remark)
        yield batch
