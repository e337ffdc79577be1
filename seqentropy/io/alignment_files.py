"""Files of alignments or aligned reads, and of their reference, read only when measured."""

import functools
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from numbers import Number
from typing import Any

from seqentropy._support.cluster import SharedPath
from seqentropy.alignment.rows import Alignment
from seqentropy.alignment.sources.aligned_reads import ReadFile, ReadOptions
from seqentropy.alignment.sources.each_alignment import AlignmentFiles
from seqentropy.errors import OptionError
from seqentropy.io.aligned_reads import read_file
from seqentropy.io.alignments import alignments_in
from seqentropy.io.formats import SAM_START
from seqentropy.io.reference_genome import ReferenceFile as ReferenceFile
from seqentropy.io.regions import read_regions
from seqentropy.io.streams import (
    StrPath,
    as_text,
    is_bam,
    open_bytes,
    source_name,
    uncompressed_name,
)
from seqentropy.sequence.regions import Regions, RegionsLike

_BINARY_READS = re.compile(rb"BAM(?=\x01)|CRAM(?=[\x01-\x04])")


def open_alignments(
    paths: StrPath | Iterable[StrPath],
    *,
    stack: bool = False,
    alphabet: str = "auto",
    input_format: str = "auto",
    column: str | None = None,
    min_quality: int | None = None,
    min_mapq: int | None = None,
    min_depth: int | None = None,
    min_frequency: float | None = None,
    region: RegionsLike | None = None,
) -> AlignmentFiles:
    """Name files of alignments or aligned reads, to be streamed by the function that measures them.

    Aligned FASTA is never held in memory, however many rows it has. SAM, BAM and CRAM are told by
    their content, and must be sorted by position. Each of their reference sequences is an
    alignment whose rows are the reads. The last five keywords are for them alone.

    Parameters
    ----------
    paths
        One file or several. "-" is stdin.
    stack
        Take the files as pieces of one alignment.
    alphabet, input_format, column
        As for `read_alignment`.
    min_quality : int, default 20
        A base of lower quality is missing.
    min_mapq : int, default 0
        A read of lower mapping quality is left out.
    min_depth : int, default 20
        A site with fewer bases and gaps keeps its counts, and has no scores.
    min_frequency : float, default 0
        A base or a gap with a smaller share of its site is missing.
    region
        One region or several, each as "ID:FIRST-LAST", as a `Region`, or as the name of a BED or
        VCF file. All their positions are measured, whether reads cover them or not.

    Returns
    -------
    AlignmentFiles
        For every function of an alignment. Aligned reads go to `column_entropy`, `codon_entropy`
        and `diversity`, with the genome, where it is needed, as ``reference=open_reference(path)``.

    Examples
    --------
    >>> import seqentropy as se
    >>> se.diversity(open_alignments("data/globins.sto")).rows
    array([46])
    >>> reads = open_alignments("data/synthetic_day10.bam", region="reference:7276-7278")
    >>> se.column_entropy(reads).entropy.round(1)
    array([0., 1., 0.])
    """
    paths = (paths,) if isinstance(paths, str | os.PathLike) else tuple(paths)
    for_reads: dict[str, Any] = {
        "min_quality": min_quality,
        "min_mapq": min_mapq,
        "min_depth": min_depth,
        "min_frequency": min_frequency,
        "region": _as_regions(region),
    }
    given = {name: value for name, value in for_reads.items() if value is not None}
    options = ReadOptions(**given)
    stems = Counter(uncompressed_name(path).stem for path in paths)
    shared = frozenset(stem for stem, files in stems.items() if files > 1 and not stack)
    read = functools.partial(_read, alphabet, input_format, column, options, tuple(given), shared)
    return AlignmentFiles(paths, stack, read)


def _read(
    alphabet: str,
    input_format: str,
    column: str | None,
    options: ReadOptions,
    given_for_reads: tuple[str, ...],
    shared_stems: frozenset[str],
    path: StrPath,
) -> Iterator[Iterator[Alignment] | ReadFile]:
    source, stem = source_name(path), uncompressed_name(path).stem
    with open_bytes(path, keep_bam=True) as content:
        if is_bam(content.peek()):
            reads = read_file(path, "BAM", content, options)
        elif binary := _BINARY_READS.match(content.peek()):
            reads = read_file(path, binary[0].decode(), content, options)
        elif re.match(SAM_START, (text := as_text(content, source)).head):
            reads = read_file(path, "SAM", text, options)
        elif given_for_reads:
            problem = f"`{given_for_reads[0]}` is for SAM, BAM and CRAM, and this is none."
            if given_for_reads[0] == "region":
                problem += " To choose its columns, use `range`."
            raise OptionError(problem, file=source)
        else:
            name = source if stem in shared_stems else stem
            yield from alignments_in(text, name, alphabet, input_format, column)
            return
        for_alignments = {
            "input_format": input_format != "auto",
            "column": column is not None,
            "alphabet": alphabet not in ("auto", "dna"),
        }
        if option := next((name for name, is_given in for_alignments.items() if is_given), None):
            problem = f"this is {reads.format}, whose reads are DNA. Leave out `{option}`."
            raise OptionError(problem, file=source)
        yield reads


def _as_regions(given: RegionsLike | None) -> Regions | None:
    if given is None or (isinstance(given, tuple) and not given):
        return None
    if isinstance(given, str | os.PathLike):
        given = [given]
    is_table = hasattr(given, "columns")
    is_one_interval = isinstance(given, tuple | list) and any(isinstance(x, Number) for x in given)
    return Regions(given if is_table or is_one_interval else read_regions(given), flank=0)


def open_reference(path: StrPath) -> ReferenceFile:
    """Name a sequence file as the `reference` of an alignment, or of aligned reads.

    Parameters
    ----------
    path
        For an alignment, it must hold one record as long as the alignment is wide. For aligned
        reads it is the genome, and a .fai beside it is used but never written.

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
    # A worker of a cluster may be in another folder.
    return ReferenceFile(SharedPath(str(path), os.path.abspath(path)))  # noqa: PTH100
