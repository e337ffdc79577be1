import seqentropy as se
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.options import alignments, common, figures
from seqentropy.cli.summaries import describe
from seqentropy.io.outputs import Output
from seqentropy.measures.units import unit_name


class _Pairs(alignments.Weighting):
    max_gaps: float
    top: int | None
    base: str


@subcommand("family.sto --weights identity --top 20 --plot pairs.png")
@common.file
@common.number(
    "--max-gaps",
    default=0.5,
    help="Leave out columns with a greater share of gaps or missing letters.",
)
@common.integer("--top", help="Write only this many of the best pairs.")
@alignments.selection
@alignments.weights
@common.base
@alignments.alignment_input
@common.table_output
@figures.plot("a heat map of all pairs")
@common.threads
def command(
    file: str,
    source: common.InputOptions,
    selection: alignments.Selection,
    settings: _Pairs,
    output: Output,
    format: str | None,
    plot: Output | None,
    figure: figures.FigureOptions,
) -> Summary:
    """Measure the mutual information of each pair of columns, best first.

    mi_apc has the average product correction. The gap is a symbol, and a row that is missing
    either letter is left out of that pair.
    """
    alignment = se.open_alignments(file, **source)
    pairs = se.covariation(alignment, **settings, **alignments.read_selection(selection))
    se.write(pairs, output, format=format, threads=selection["threads"])
    if plot:
        se.write(se.plot.covariation(pairs, **figure), plot)
    paired = f"{len(pairs.grid.column):,} paired"
    return describe(pairs.info), paired, f"information in {unit_name(pairs.base)}"
