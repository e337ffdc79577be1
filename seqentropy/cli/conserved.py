import seqentropy as se
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.options import alignments, common, figures
from seqentropy.cli.summaries import describe
from seqentropy.errors import plural
from seqentropy.io.outputs import Output
from seqentropy.results import TABLE_FORMATS


class _Windows(alignments.Weighting):
    window: int | None
    top: int
    cover: float | None


@subcommand("16s.fasta --reference Ecoli --top 6 --plot primers.png", "kinases.sto --format fasta")
@common.file
@common.integer("-w", "--window", help="Width of a window.  [default: 20 for DNA, 9 for protein]")
@common.integer("--top", default=10, help="Number of windows to report.")
@common.number(
    "--cover",
    help="Share of a site that the consensus covers.  [default: 0.95 for DNA, 0.8 for protein]",
)
@alignments.selection
@alignments.weights
@alignments.alignment_input
@common.output_as(*TABLE_FORMATS, "bed", "fasta")
@figures.plot("the windows on the conservation profile")
@common.threads
def command(
    file: str,
    source: common.InputOptions,
    selection: alignments.Selection,
    windows: _Windows,
    output: Output,
    format: str | None,
    plot: Output | None,
    figure: figures.FigureOptions,
) -> Summary:
    """Find the most conserved windows: sites for primers, probes and peptides, and motifs.

    The windows do not overlap. Each comes with a degenerate consensus, and with the share of rows
    that match it.
    """
    alignment = se.open_alignments(file, **source)
    regions = se.conserved_regions(alignment, **windows, **alignments.read_selection(selection))
    se.write(regions, output, format=format)
    if plot:
        se.write(se.plot.conserved(regions, **figure), plot)
    return describe(regions.info), plural(len(regions), "window")
