"""From whatever a caller holds to a source of counts for each alignment in it."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from seqentropy._support.cluster import StrPath, for_each_file
from seqentropy._support.threads import peek
from seqentropy.alignment.alignment_options import Selection
from seqentropy.alignment.rows import Alignment, AlignmentLike, as_pieces
from seqentropy.alignment.sites import AlignmentResult, CountSource
from seqentropy.alignment.sources.aligned_reads import ReadFile
from seqentropy.alignment.sources.opening import open_rows
from seqentropy.alignment.sources.row_selection import require_excluded
from seqentropy.alignment.sources.row_source import Rows
from seqentropy.errors import InputError, OptionError, OtherSegmentError, errors_in_file

Measured = TypeVar("Measured", bound=AlignmentResult)
View: TypeAlias = Callable[[CountSource], Iterable[Measured]]


@dataclass(frozen=True)
class AlignmentFiles:
    """Files of alignments that are not opened until they are measured. See `open_alignments`."""

    paths: tuple[StrPath, ...]
    stack: bool
    read: Callable[[StrPath], Iterator[Iterator[Alignment] | ReadFile]]
    """Yields each alignment of a file as a stream of pieces, or else its aligned reads."""

    @property
    def are_several(self) -> bool:
        return len(self.paths) > 1 and not self.stack


AnyAlignment: TypeAlias = "AlignmentLike | AlignmentFiles"


def pieces_of(alignment: AnyAlignment, alphabet: str) -> Iterator[Alignment]:
    if not isinstance(alignment, AlignmentFiles):
        return as_pieces(alignment, alphabet)
    if alignment.are_several:
        raise OptionError("This takes one alignment. If the files are its pieces, use `stack`.")
    return as_pieces((x for path in alignment.paths for x in _pieces_in(alignment, path)), alphabet)


@contextlib.contextmanager
def rows_of(
    alignment: AnyAlignment,
    selection: Selection,
    *,
    as_codons: bool = False,
    is_one_of_several: bool = False,
) -> Iterator[Rows]:
    """Open one alignment's rows. Any error about its data names its file."""
    first, pieces = peek(pieces_of(alignment, selection.alphabet))
    with errors_in_file(first.source), contextlib.ExitStack() as cleanup:
        del first
        yield open_rows(
            pieces, selection, cleanup, as_codons=as_codons, is_one_of_several=is_one_of_several
        )


def measure_each(
    view: View[Measured],
    alignment: AnyAlignment,
    selection: Selection,
    scheduler: str | None,
    *,
    as_codons: bool = False,
    by_gene: bool = False,
) -> Iterator[Measured]:
    """Apply a view to each alignment in turn, here or on a cluster.

    `by_gene` says that, given an annotation, the view has no use for a sequence without genes.
    """
    if isinstance(alignment, AlignmentFiles) and not alignment.stack:
        job = functools.partial(_measure_file, view, alignment, selection, as_codons, by_gene)
        excluded, is_measured = set[str](), False
        for result in for_each_file(job, alignment.paths, scheduler):
            excluded.update(result.info.excluded_ids)
            is_measured = True
            yield result
        if selection.gene is not None and not is_measured:
            raise InputError(f"none of the files is the segment that has '{selection.gene}'.")
        require_excluded(selection.excluded_ids, excluded)  # each may be in only one of the files
        return
    with rows_of(alignment, selection, as_codons=as_codons) as rows:
        if scheduler is None:
            yield from view(rows)
        elif isinstance(alignment, AlignmentFiles):
            from seqentropy.alignment.sources.stacked_files import on_cluster

            pieces_in = functools.partial(_pieces_in, alignment)
            yield from view(on_cluster(rows, alignment.paths, pieces_in, scheduler))
        else:
            raise OptionError("`scheduler` spreads files: give it what open_alignments returns.")


def require_rows(source: CountSource, option: str) -> Rows:
    """Refuse an option that needs whole rows, which aligned reads are not."""
    if not isinstance(source, Rows):
        raise OptionError(f"`{option}` needs an alignment's rows, and cannot take aligned reads.")
    return source


def _measure_file(
    view: View[Measured],
    files: AlignmentFiles,
    selection: Selection,
    as_codons: bool,
    by_gene: bool,
    path: StrPath,
) -> Iterator[Measured]:
    for pieces in files.read(path):
        if isinstance(pieces, ReadFile):
            from seqentropy.alignment.sources.pileup_sources import pileup_sources

            sources = pileup_sources(pieces, selection, as_codons=as_codons, by_gene=by_gene)
            with errors_in_file(pieces.file), contextlib.closing(sources):
                for source in sources:
                    yield from view(source)
        else:
            other_segments = [OtherSegmentError] if files.are_several else []
            with (
                contextlib.suppress(*other_segments),
                rows_of(
                    pieces, selection, as_codons=as_codons, is_one_of_several=files.are_several
                ) as rows,
            ):
                yield from view(rows)


def _pieces_in(files: AlignmentFiles, path: StrPath) -> Iterator[Alignment]:
    """Yield the pieces of a file that must hold one alignment."""
    for number, pieces in enumerate(files.read(path)):
        if isinstance(pieces, ReadFile):
            raise InputError(
                f"this is {pieces.format}. Only columns, codons and diversity measure aligned "
                "reads, with each file as a sample. To pool files, use samtools merge.",
                file=pieces.file,
            )
        if number:
            advice = "Save the one that you want in a file of its own."
            raise InputError(f"the file holds more than one alignment. {advice}", file=str(path))
        yield from pieces
