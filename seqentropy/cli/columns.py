import seqentropy as se
from seqentropy.alignment.profile import SCORES
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.options import alignments, common, figures, tables
from seqentropy.cli.summaries import AlignmentSummary
from seqentropy.io.outputs import Output
from seqentropy.measures.units import unit_name
from seqentropy.results import TABLE_FORMATS


class _Scores(alignments.Weighting):
    gaps: str
    estimator: str
    smooth: int
    k: int | None
    counts: bool
    variable: bool
    show_rows: int
    base: str
    scheduler: str | None


@subcommand(
    "globins.sto --reference HBB_HUMAN --weights henikoff --plot conservation.pdf",
    "genomes.fa --genes reference.gb --gene S --variable --counts",
)
@common.files
@alignments.selection
@alignments.weights
@alignments.gaps
@alignments.counts
@alignments.variable
@common.integer("-k", help="Measure the words of this many residues that start at each column.")
@common.estimator
@common.background
@common.flag("--jsd", "Add Capra and Singh's Jensen-Shannon score, for proteins.")
@alignments.smooth
@alignments.grouping
@common.base
@alignments.alignment_or_reads
@common.output_as(*TABLE_FORMATS, "jalview")
@figures.plot("the conservation figure")
@common.choice("--score", of=SCORES, help="Score that the figure shows")
@figures.show_rows
@figures.features
@figures.columns
@common.threads
@common.scheduler
def command(
    files: tuple[str, ...],
    source: alignments.InputOrReads,
    selection: alignments.Selection,
    grouping: alignments.Grouping,
    table: tables.TableOptions,
    scores: _Scores,
    background: str | None,
    jsd: bool,
    output: Output,
    format: str | None,
    plot: Output | None,
    score: str | None,
    features: str | None,
    figure: figures.ColumnOptions,
) -> Summary:
    """Measure the entropy and conservation of each column of an alignment.

    Only residues are counted, so N, X and gaps neither vary nor conserve. Conservation runs from
    0 to 1 and falls with the share of gaps. It has no value where few rows have data.

    The input may also be aligned reads: SAM, BAM or CRAM, sorted by position.
    """
    if not (jsd or score == "jsd"):
        common.warn_unused("smooth", when="without --jsd")
    if not plot and score != "jsd":
        common.warn_unused("score", when="without --plot")
    domains = se.read_features(features) if features else None
    selected = alignments.read_selection(selection, uses_all_genes=bool(plot))
    profiles = se.stream_column_entropy(
        se.open_alignments(files, **source),
        jsd=jsd or score == "jsd",
        background=common.read_background(background, source["alphabet"]),
        **scores,
        **alignments.read_grouping(selected, grouping, table),
    )
    summary = AlignmentSummary[se.Profile](keep=bool(plot))
    se.write(summary.count(profiles), output, format=format, threads=selection["threads"])
    if plot:
        drawn = se.plot.conservation(summary.blocks, score=score, features=domains, **figure)
        se.write(drawn, plot)
    return summary, f"entropy in {unit_name(scores['base'])}"
