"""Files of alignments, and of their reference, that are read only when they are measured."""

import functools
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from seqentropy.alignment.sources import AlignmentFiles
from seqentropy.io.alignments import stream_alignments
from seqentropy.io.sequences import read_sequences
from seqentropy.io.streams import StrPath

if TYPE_CHECKING:
    from Bio.SeqRecord import SeqRecord


def open_alignments(
    paths: StrPath | Iterable[StrPath],
    *,
    stack: bool = False,
    alphabet: str = "auto",
    input_format: str = "auto",
) -> AlignmentFiles:
    """Name files of alignments, to be streamed by whichever function measures them.

    Aligned FASTA is never held in memory, however many rows it has.

    Parameters
    ----------
    paths
        One file or several. "-" is stdin.
    stack
        Take the files as pieces of one alignment.
    alphabet, input_format
        As for `read_alignment`.

    Returns
    -------
    AlignmentFiles
        For `column_entropy`, `diversity` and every other function of an alignment.

    Examples
    --------
    >>> import seqentropy as se
    >>> se.diversity(open_alignments("data/globins.sto")).rows
    array([46])
    """
    paths = [paths] if isinstance(paths, str | os.PathLike) else paths
    read = functools.partial(stream_alignments, alphabet=alphabet, input_format=input_format)
    return AlignmentFiles(tuple(paths), stack, read)


@dataclass(frozen=True)
class ReferenceFile:
    """A file of reference sequences. Each loop over it reads its records anew."""

    path: StrPath

    def __iter__(self) -> Iterator["SeqRecord"]:
        # Only the letters matter, and any letters may be protein.
        return read_sequences(self.path, alphabet="protein")


def open_reference(path: StrPath) -> ReferenceFile:
    """Name a sequence file as the `reference` of an alignment, or of aligned reads.

    Parameters
    ----------
    path
        For an alignment, it must hold one record as long as the alignment is wide.

    Returns
    -------
    ReferenceFile

    Examples
    --------
    >>> import seqentropy as se
    >>> genome = open_reference("data/lambda.fa")
    >>> se.column_entropy(se.open_alignments("data/lambda.fa"), reference=genome).residue[:3]
    array(['G', 'G', 'G'], dtype=object)
    """
    return ReferenceFile(path)
