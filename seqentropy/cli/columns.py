import dataclasses
import functools
import itertools
from collections.abc import Iterator
from typing import Any

import seqentropy as se
from seqentropy._support.cluster import for_each_file
from seqentropy.alignment.columns import GAP_RULES, SCORES, Census, Profile, Profiler
from seqentropy.alignment.scan import Reading
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.inputs import background_of
from seqentropy.cli.labels import groups_of
from seqentropy.cli.options import alignments, common, figures, tables
from seqentropy.cli.run import Run, format_for
from seqentropy.cli.summaries import rows_read
from seqentropy.errors import InputError, OptionError
from seqentropy.io.alignments import stream_alignment, stream_alignments
from seqentropy.io.annotations import read_genes
from seqentropy.io.streams import StrPath
from seqentropy.io.writers.jalview import jalview_annotations
from seqentropy.measures.units import unit_name
from seqentropy.results import TABLE_FORMATS

_MOST_DRAWN = 12


@subcommand("globins.sto --reference HBB_HUMAN --weights henikoff --plot conservation.pdf")
@common.files
@alignments.numbering
@alignments.weights
@common.choice(
    "--gaps",
    of=GAP_RULES,
    default="ignore",
    help="symbol counts the gap as one more residue in entropy and information.",
)
@alignments.keep_end_gaps
@common.estimator
@common.background
@common.flag("--jsd", "Add Capra and Singh's score, for proteins.")
@alignments.smooth
@common.flag("--stack", "Take the files as pieces of one alignment.")
@alignments.groups
@tables.target
@common.base
@alignments.alignment_input
@common.output_as(*TABLE_FORMATS, "jalview")
@figures.plot_of("the conservation figure")
@common.choice("--score", of=SCORES, help="What the figure shows")
@figures.scheme
@figures.hide_insertions
@alignments.genes
@common.threads
@common.scheduler
@tables.dialect
def command(
    run: Run, files: tuple[str, ...], output: str, plot: str | None, **given: Any
) -> Summary:
    """Measure the entropy and conservation of each column of an alignment.

    Only residues are counted: N, X and gaps neither vary nor conserve. Conservation runs from 0
    to 1, falls with the share of gaps, and has no value where over half the rows are missing.
    """
    figures.require_reference_for(given["hide_insertions"], given["reference"] or given["genes"])
    profiler = Profiler(
        Reading(**{field.name: given[field.name] for field in dataclasses.fields(Reading)}),
        **{name: given[name] for name in ("gaps", "estimator", "smooth", "base")},
        jsd=given["jsd"] or given["score"] == "jsd",
        background=background_of(given["background"], 1, given["alphabet"]),
        groups=groups_of(given["groups"], given["target"], given["dialect"]),
        genes=read_genes(given["genes"]) if given["genes"] else None,
    )
    if not profiler.jsd:
        common.warn_if_typed("smooth", idle="without --jsd")
    if not plot:
        common.warn_if_typed("scheme", "hide_insertions", idle="without --plot")
    count_files = _stacked if given["stack"] else _separate
    censuses = count_files(profiler, files, given["input_format"], given["scheduler"])
    kept: list[Profile] = []
    count = 0

    def profiles() -> Iterator[Profile]:
        nonlocal count
        for profile in map(profiler.profile, censuses):
            count += 1
            if len(kept) < _MOST_DRAWN:
                kept.append(profile.without_insertions() if given["hide_insertions"] else profile)
            yield profile

    format = format_for(output, given["format"], {".jva": "jalview"})
    if format == "jalview":
        first, *others = itertools.islice(profiles(), 2)
        if others:
            raise InputError("A Jalview file annotates one alignment, but there are several.")
        run.text(jalview_annotations(first), output)
    else:
        run.table(map(Profile.to_dict, profiles()), output, format)
    if plot:
        figure = se.plot.conservation(kept, score=given["score"], scheme=given["scheme"])
        if count > len(kept):
            figure.suptitle(f"The first {len(kept)} of {count:,} alignments", size=9)
        run.figure(figure, plot)
    molecules = " and ".join(dict.fromkeys(profile.alphabet.molecule for profile in kept))
    read = rows_read(kept[0], molecules) if count == 1 else f"{count:,} {molecules} alignments"
    return read, f"entropy in {unit_name(profiler.base)}"


def _separate(
    profiler: Profiler, files: tuple[str, ...], input_format: str, scheduler: str | None
) -> Iterator[Census]:
    return for_each_file(functools.partial(_count_each, profiler, input_format), files, scheduler)


def _stacked(
    profiler: Profiler, files: tuple[str, ...], input_format: str, scheduler: str | None
) -> Iterator[Census]:
    if scheduler is None:
        pieces = (
            x
            for file in files
            for x in stream_alignment(file, profiler.reading.alphabet, input_format)
        )
        yield profiler.census(pieces)
    elif profiler.adds_up:
        job = functools.partial(_count_only, profiler, input_format)
        yield functools.reduce(Census.including, for_each_file(job, files, scheduler))
    else:
        raise OptionError(
            "Weights and --jsd need all rows together: with --stack, leave out --scheduler."
        )


def _count_each(profiler: Profiler, input_format: str, file: StrPath) -> Iterator[Census]:
    return map(profiler.census, stream_alignments(file, profiler.reading.alphabet, input_format))


def _count_only(profiler: Profiler, input_format: str, file: StrPath) -> Iterator[Census]:
    yield profiler.census(stream_alignment(file, profiler.reading.alphabet, input_format))
