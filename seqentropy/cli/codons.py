import seqentropy as se
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.options import alignments, common, figures, tables
from seqentropy.cli.summaries import AlignmentSummary
from seqentropy.errors import plural
from seqentropy.io.outputs import Output
from seqentropy.measures.units import unit_name


class _Scores(alignments.Weighting):
    gaps: str
    counts: bool
    variable: bool
    base: str
    scheduler: str | None


@subcommand(
    "genomes.fa --genes reference.gb --plot genes.png", "segment*.fa --genes flu.gff --variable"
)
@common.files
@alignments.selection
@alignments.weights
@alignments.gaps
@alignments.counts
@alignments.variable
@alignments.grouping
@common.base
@alignments.alignment_or_reads
@common.table_output
@figures.plot("entropy along the genome, above its genes")
@common.choice(
    "--score",
    of=["entropy", "codon_entropy"],
    default="entropy",
    help="Score that the figure shows.",
)
@figures.features
@common.threads
@common.scheduler
def command(
    files: tuple[str, ...],
    source: alignments.InputOrReads,
    selection: alignments.Selection,
    grouping: alignments.Grouping,
    table: tables.TableOptions,
    scores: _Scores,
    output: Output,
    format: str | None,
    plot: Output | None,
    score: str,
    features: str | None,
    figure: figures.FigureOptions,
) -> Summary:
    """Measure the entropy of amino acids and of triplets, gene by gene.

    A row named as the annotated sequence is the default reference. Without --genes, the alignment
    is one reading frame. A triplet is counted only if it is three bases.

    The input may also be aligned reads: SAM, BAM or CRAM, sorted by position.
    """
    if not plot:
        common.warn_unused("score", when="without --plot")
    domains = se.read_features(features) if features else None
    selected = alignments.read_selection(selection, uses_all_genes=True)
    codons = se.stream_codon_entropy(
        se.open_alignments(files, **source),
        **scores,
        **alignments.read_grouping(selected, grouping, table),
    )
    summary = AlignmentSummary[se.Codons](keep=bool(plot))
    se.write(summary.count(codons), output, format=format, threads=selection["threads"])
    if plot:
        se.write(se.plot.genome(summary.blocks, score=score, features=domains, **figure), plot)
    return summary, plural(summary.genes, "gene"), f"entropy in {unit_name(scores['base'])}"
