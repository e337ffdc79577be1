"""Reading alignments."""

import dataclasses
import itertools
import string
from collections import deque
from collections.abc import Iterator

from seqentropy._support.arrays import text_array
from seqentropy._support.threads import peek
from seqentropy.alignment.rows import Alignment, batches_as_pieces
from seqentropy.alphabet import Alphabet, alphabet_named
from seqentropy.errors import InputError, errors_in_file, quoted_list
from seqentropy.io.alignments.blocks import Rows
from seqentropy.io.alignments.clustal import read_clustal
from seqentropy.io.alignments.msf import read_msf
from seqentropy.io.alignments.nexus import read_nexus
from seqentropy.io.alignments.phylip import read_phylip
from seqentropy.io.alignments.stockholm import read_stockholm
from seqentropy.io.formats import ALIGNMENT_FORMATS, BLOCK_FORMATS, format_of
from seqentropy.io.sequences import presumed_alphabet, record_entries
from seqentropy.io.sequences.dots import fill_dots
from seqentropy.io.streams import StrPath, Text, decoding, open_text, source_name, uncompressed_name
from seqentropy.sequence.batch import Batch, Entry, batches_of, locate_letter

_READERS = {
    "clustal": read_clustal,
    "stockholm": read_stockholm,
    "nexus": read_nexus,
    "msf": read_msf,
}
_NO_LAYOUT = str.maketrans("", "", string.whitespace + string.digits)
_NO_INSERTIONS = str.maketrans("", "", string.ascii_lowercase + ".")


def read_alignment(
    path: StrPath, *, alphabet: str = "auto", input_format: str = "auto", column: str | None = None
) -> Alignment:
    """Read a file's one alignment into memory.

    Parameters
    ----------
    path
        The file, compressed or not, or "-" for standard input.
    alphabet
        "dna" or "protein". By default the file's declaration, name or letters decide.
    input_format
        By default it is told from the content: FASTA, Clustal, Stockholm, PHYLIP, NEXUS, MSF, PIR
        or one row a line. A2M and A3M are told by their suffix, and give their match columns alone.
    column
        In a table of sequences, the column that holds them: its name, or its number from 1.

    Returns
    -------
    Alignment
        A file that holds several is refused.

    Examples
    --------
    >>> read_alignment("data/globins.sto").alphabet.name
    'protein'
    """
    return Alignment.joined(stream_alignment(path, alphabet, input_format, column))


def read_alignments(
    path: StrPath, *, alphabet: str = "auto", input_format: str = "auto", column: str | None = None
) -> Iterator[Alignment]:
    """Iterate over the alignments of a file that may hold several, as Stockholm and NEXUS can.

    Parameters
    ----------
    path, alphabet, input_format, column
        As for `read_alignment`.

    Returns
    -------
    iterator of Alignment
        Each has the name that the file gives it, or else the file's own.

    Examples
    --------
    >>> len(list(read_alignments("data/globins.sto")))
    1
    """
    return map(Alignment.joined, stream_alignments(path, alphabet, input_format, column))


def stream_alignment(
    path: StrPath, alphabet: str = "auto", input_format: str = "auto", column: str | None = None
) -> Iterator[Alignment]:
    """Read a file's one alignment a few rows at a time, for one that is too large to hold.

    Parameters
    ----------
    path, alphabet, input_format, column
        As for `read_alignment`.

    Returns
    -------
    iterator of Alignment
        Consecutive rows. A function that takes an alignment takes this iterator too, once.

    Examples
    --------
    >>> rows = sum(len(piece) for piece in stream_alignment("data/globins.sto"))
    >>> rows == len(read_alignment("data/globins.sto"))
    True
    """
    names: list[str] = []
    with errors_in_file(source_name(path)):
        for pieces in stream_alignments(path, alphabet, input_format, column):
            first, whole = peek(pieces)
            names.append(first.name)
            if len(names) > 1:
                raise InputError(
                    f"the file holds more than one alignment ({quoted_list(names)}). "
                    "Save the one that you want in a file of its own."
                )
            yield from whole


def stream_alignments(
    path: StrPath, alphabet: str = "auto", input_format: str = "auto", column: str | None = None
) -> Iterator[Iterator[Alignment]]:
    """Read each alignment of a file a few rows at a time.

    Parameters
    ----------
    path, alphabet, input_format, column
        As for `read_alignment`.

    Returns
    -------
    iterator of iterators of Alignment
        For each alignment, what `stream_alignment` gives. Use up each before taking the next.

    Examples
    --------
    >>> [next(pieces).alphabet.name for pieces in stream_alignments("data/globins.sto")]
    ['protein']
    """
    with open_text(path) as text:
        yield from alignments_in(text, uncompressed_name(path).stem, alphabet, input_format, column)


def alignments_in(
    text: Text, name: str, alphabet: str, input_format: str, column: str | None
) -> Iterator[Iterator[Alignment]]:
    """`name` is for the alignments that the file does not name."""
    chosen = alphabet_named(alphabet)
    kind = format_of(text, input_format, ALIGNMENT_FORMATS, "an alignment", column)
    if kind in BLOCK_FORMATS:
        for number, rows in enumerate(_read_blocks(text, kind), 1):
            own = rows.name or (name if number == 1 else f"{name}#{number}")
            yield batches_as_pieces(
                _batches(rows, text, kind, chosen), own, rows.secondary_structure
            )
    elif kind in ("a2m", "a3m"):
        yield _match_columns(text, name, chosen)
    else:
        entries, remarks = record_entries(text, kind, column, aligned=True)
        batches = batches_of(entries, text.source, chosen, presumed_alphabet(text, kind), remarks)
        yield batches_as_pieces(fill_dots(batches), name)


def block_batches(text: Text, kind: str, chosen: Alphabet | None) -> Iterator[Batch]:
    """Return the rows of all the alignments in a file in one of `BLOCK_FORMATS`."""
    each = (_batches(rows, text, kind, chosen) for rows in _read_blocks(text, kind))
    return itertools.chain.from_iterable(each)


def _read_blocks(text: Text, kind: str) -> Iterator[Rows]:
    with decoding(text.source):
        yield from _READERS[kind](text) if kind in _READERS else read_phylip(text, kind)


def _batches(rows: Rows, text: Text, kind: str, chosen: Alphabet | None) -> Iterator[Batch]:
    presumed = rows.alphabet or presumed_alphabet(text, kind)
    for batch in fill_dots(batches_of(rows.entries, text.source, chosen, presumed, rows.remarks)):
        if "." in batch.seen and kind.startswith("phylip") and "." not in rows.entries[0][1]:
            raise InputError(
                f"{locate_letter(batch, frozenset('.'))}. In PHYLIP a dot may be a gap or "
                "may repeat the first row. Write gaps as '-', and letters in full.",
                file=text.source,
            )
        if "." in batch.seen and kind in ("clustal", "stockholm", "msf"):
            # These formats have two ways to write a gap, and other formats may have one.
            batch.letters[batch.letters == ord(".")] = ord("-")
            batch = dataclasses.replace(batch, seen=batch.seen - {"."} | {"-"})
        yield batch


def _match_columns(text: Text, name: str, chosen: Alphabet | None) -> Iterator[Alignment]:
    """Read A2M or A3M, where small letters and dots are insertions, and have no column."""
    unaligned: deque[str] = deque()
    entries, remarks = record_entries(text, "a3m", None)

    def matches() -> Iterator[Entry]:
        for title, letters in entries:
            unaligned.append(letters.translate(_NO_LAYOUT))
            yield title, unaligned[-1].translate(_NO_INSERTIONS)

    batches = batches_of(matches(), text.source, chosen, presumed_alphabet(text, "a3m"), remarks)
    for piece in batches_as_pieces(batches, name):
        written = text_array(unaligned.popleft() for _ in piece.titles)
        yield dataclasses.replace(piece, unaligned=written)
