from typing import TypedDict

import seqentropy as se
from seqentropy.alignment.diversity import DIVERSITY_SCORES
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.options import alignments, common, figures, tables
from seqentropy.cli.summaries import AlignmentSummary
from seqentropy.io.outputs import Output
from seqentropy.io.write import FORMATS
from seqentropy.measures.units import unit_name
from seqentropy.results import TABLE_FORMATS

_TRACKS = ("bedgraph", "bigwig")
_TRACK_SUFFIXES = [suffix for name in _TRACKS for suffix in FORMATS[name].suffixes]


class _Intervals(TypedDict):
    window: int | None
    step: int | None
    permutations: int
    score: str | None
    base: str
    scheduler: str | None


@subcommand(
    "16s.fasta -w 50 --plot variable_regions.png",
    "genomes.fa --genes reference.gff",
    "genomes.fa --groups metadata.tsv --target date --by month --plot months.png",
)
@common.files
@common.integer("-w", "--window", help="Give a row for each window of this many positions.")
@common.integer("--step", help="Distance between windows.  [default: a tenth of the window]")
@alignments.selection
@alignments.grouping
@common.integer(
    "--permutations",
    default=0,
    help="Test whether two groups differ in entropy, by this many shuffles of their rows.",
)
@common.base
@alignments.alignment_or_reads
@common.output_as(*TABLE_FORMATS, *_TRACKS)
@figures.plot("diversity along the alignment, through time, or ranked")
@common.choice("--score", of=DIVERSITY_SCORES, help="Score that a track or the figure shows.")
@common.threads
@common.scheduler
def command(
    files: tuple[str, ...],
    source: alignments.InputOrReads,
    selection: alignments.Selection,
    grouping: alignments.Grouping,
    table: tables.TableOptions,
    intervals: _Intervals,
    output: Output,
    format: str | None,
    plot: Output | None,
    figure: figures.FigureOptions,
) -> Summary:
    """Measure mean entropy and nucleotide diversity (pi) by alignment, gene, window and group.

    --genes gives a row for each gene, and --window for each window. Entropy rises with the number
    of rows and pi does not, so compare groups of different sizes by pi.

    The input may also be aligned reads: SAM, BAM or CRAM, sorted by position.
    """
    is_track = format in _TRACKS or any(x in output.path.lower() for x in _TRACK_SUFFIXES)
    if not (plot or is_track):
        common.warn_unused("score", when="on a table, which has both scores")
    selected = alignments.read_selection(selection, uses_all_genes=True)
    found = se.stream_diversity(
        se.open_alignments(files, **source),
        **intervals,
        **alignments.read_grouping(selected, grouping, table),
    )
    summary = AlignmentSummary[se.Diversity](keep=bool(plot))
    se.write(summary.count(found), output, format=format, threads=selection["threads"])
    if plot:
        se.write(se.plot.diversity(summary.blocks, **figure), plot)
    return summary, f"entropy in {unit_name(intervals['base'])}"
