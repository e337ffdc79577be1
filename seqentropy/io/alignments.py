"""Reading alignments."""

import dataclasses
import string
from collections import deque
from collections.abc import Iterator

from seqentropy._support.arrays import text_array
from seqentropy._support.threads import peek
from seqentropy.alignment.rows import Alignment, pieces_of
from seqentropy.alphabet import Alphabet, alphabet_named
from seqentropy.errors import InputError, errors_in_file, quoted_list
from seqentropy.io.blocks import alignments_in
from seqentropy.io.entries import entries_in
from seqentropy.io.formats import ALIGNMENT_FORMATS, BLOCK_FORMATS, format_of
from seqentropy.io.sequences import presumed
from seqentropy.io.streams import (
    StrPath,
    Text,
    open_text,
    source_name,
    suffix_of,
    uncompressed_name,
)
from seqentropy.sequence.batch import Entry, batches_of

_LAYOUT = str.maketrans("", "", string.whitespace + string.digits + "\0")
_INSERTIONS = str.maketrans("", "", string.ascii_lowercase + ".")
_HHSUITE_TRACKS = ("ss_pred", "ss_conf", "ss_dssp", "sa_dssp")


def read_alignment(
    path: StrPath, *, alphabet: str = "auto", input_format: str = "auto"
) -> Alignment:
    """Read a file's one alignment into memory.

    FASTA, Clustal, Stockholm, PHYLIP, NEXUS and MSF are told by their content. A2M and A3M are
    told by their suffix, and give their match columns alone.
    """
    first, *others = read_alignments(path, alphabet=alphabet, input_format=input_format)
    if others:
        raise _several(path, [first.name, *(other.name for other in others)])
    return first


def read_alignments(
    path: StrPath, *, alphabet: str = "auto", input_format: str = "auto"
) -> Iterator[Alignment]:
    """Iterate over the alignments of a file that may hold several, as Stockholm can."""
    return map(Alignment.joined, stream_alignments(path, alphabet, input_format))


def stream_alignment(
    path: StrPath, alphabet: str = "auto", input_format: str = "auto"
) -> Iterator[Alignment]:
    """Yield the pieces of a file's one alignment."""
    names: list[str] = []
    with errors_in_file(source_name(path)):
        for pieces in stream_alignments(path, alphabet, input_format):
            first, whole = peek(pieces)
            names.append(first.name)
            if len(names) > 1:
                raise _several(path, names)
            yield from whole


def stream_alignments(
    path: StrPath, alphabet: str = "auto", input_format: str = "auto"
) -> Iterator[Iterator[Alignment]]:
    """Yield each alignment of a file as a stream of pieces, to be used up before the next."""
    chosen, name = alphabet_named(alphabet), uncompressed_name(path).stem
    with open_text(path) as text:
        kind = format_of(text, input_format, ALIGNMENT_FORMATS, "an alignment")
        implied = presumed(text, kind)
        if input_format == "auto" and kind == "fasta" and suffix_of(path) in (".a2m", ".a3m"):
            kind = "a3m"
        if kind in ("a2m", "a3m"):
            yield _match_columns(text, name, chosen, implied)
        elif kind in BLOCK_FORMATS:
            for number, rows in enumerate(alignments_in(text, kind), 1):
                own = rows.name or (name if number == 1 else f"{name}#{number}")
                yield pieces_of(batches_of(rows.entries, text.source, chosen, implied), own)
        else:
            yield pieces_of(batches_of(entries_in(text, kind), text.source, chosen, implied), name)


def _match_columns(
    text: Text, name: str, chosen: Alphabet | None, implied: Alphabet | None
) -> Iterator[Alignment]:
    unaligned: deque[str] = deque()

    def entries() -> Iterator[Entry]:
        for title, letters, *_ in entries_in(text, "fasta"):
            if not title.startswith(_HHSUITE_TRACKS):
                unaligned.append(letters.translate(_LAYOUT))
                yield title, unaligned[-1].translate(_INSERTIONS)

    for piece in pieces_of(batches_of(entries(), text.source, chosen, implied), name):
        yield dataclasses.replace(
            piece, unaligned=text_array(unaligned.popleft() for _ in piece.titles)
        )


def _several(path: StrPath, names: list[str]) -> InputError:
    return InputError(
        f"the file holds more than one alignment ({quoted_list(names)}). "
        "Save the one that you want in a file of its own.",
        file=source_name(path),
    )
