"""Reading reads in chunks, and writing the chosen ones byte for byte."""

from collections.abc import Iterator, Sequence

import numpy as np

from seqentropy._support.arrays import Bools, Bytes, offsets_of
from seqentropy.alphabet import FRAMESHIFT_MARKS, LETTERS, PROTEIN_ONLY
from seqentropy.complexity._spans import first_foreign
from seqentropy.complexity.reads import Reads
from seqentropy.errors import InputError
from seqentropy.io._records import copy_spans
from seqentropy.io.formats import SEQUENCE_FORMATS, format_of
from seqentropy.io.sequences import batches_in
from seqentropy.io.sequences.fastq import fastq_chunks
from seqentropy.io.streams import StrPath, open_text
from seqentropy.io.writers.records import line_width, record_texts


def read_reads(
    path: StrPath, alphabet: str, input_format: str, column: str | None = None
) -> Iterator[Reads]:
    """Yield chunks of reads. Those of FASTQ still need `require_bases`, which threads can share."""
    with open_text(path) as text:
        if format_of(text, input_format, SEQUENCE_FORMATS, "reads", column) == "fastq":
            for x in fastq_chunks(text):
                yield Reads(text.source, x.text, x.first, x.end, x.text, x.base_starts, x.lengths)
        else:
            width = line_width(text.head)
            for batch in batches_in(text, alphabet, input_format, column):
                if len(batch):
                    yield Reads.of(batch, record_texts(batch, width))


def require_bases(reads: Reads, alphabet: str) -> None:
    allowed = LETTERS if alphabet == "dna" else LETTERS - PROTEIN_ONLY
    table = np.zeros(256, np.uint8)
    table[list(map(ord, allowed - set(FRAMESHIFT_MARKS)))] = 1
    if fault := first_foreign(reads.letters, reads.starts, reads.lengths, table):
        read, position = reads[fault[0] : fault[0] + 1], fault[1]
        found = chr(read.letters[read.starts[0] + position])
        advice = " If it is not protein, use `alphabet='dna'`." if found in PROTEIN_ONLY else ""
        raise InputError(
            f"'{read.ids[0]}' has {found!r} at position {position + 1:,}, "
            f"which is no nucleotide.{advice}",
            file=read.source,
        )


def chosen_text(mates: Sequence[Reads], chosen: Bools) -> Bytes:
    """Return the text of the chosen reads, with mates one after the other."""
    starts, ends = [x.first[chosen] for x in mates], [x.end[chosen] for x in mates]
    places = offsets_of((np.array(ends) - starts).T.ravel())
    text = np.empty(places[-1], np.uint8)
    for mate, reads in enumerate(mates):
        copy_spans(reads.text, starts[mate], ends[mate], text, places[mate :: len(mates)].copy())
    return text
