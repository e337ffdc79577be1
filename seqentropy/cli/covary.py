from typing import Any

import seqentropy as se
from seqentropy.alignment.covariation import covariation
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.options import alignments, common, figures
from seqentropy.cli.run import Run
from seqentropy.cli.summaries import rows_read
from seqentropy.io.alignments import stream_alignment
from seqentropy.measures.units import unit_name


@subcommand("family.sto --weights identity --top 20 --plot pairs.png")
@common.file
@common.number(
    "--max-gaps",
    default=0.5,
    help="Leave out columns with a greater share of gaps or missing letters.",
)
@common.integer("--top", help="Write only the best pairs.")
@alignments.numbering
@alignments.weights
@alignments.keep_end_gaps
@common.base
@alignments.alignment_input
@common.table_output
@figures.plot_of("a heat map of all pairs")
@common.threads
def command(
    run: Run,
    file: str,
    input_format: str,
    output: str,
    format: str | None,
    plot: str | None,
    **settings: Any,
) -> Summary:
    """Measure the mutual information of each pair of columns, best first.

    mi_apc has the average product correction. The gap is a symbol, and a row that is missing
    either letter is left out of that pair.
    """
    pairs = covariation(stream_alignment(file, settings["alphabet"], input_format), **settings)
    run.table([pairs.to_dict()], output, format)
    if plot:
        run.figure(se.plot.covariation(pairs), plot)
    return (
        rows_read(pairs, pairs.molecule),
        f"{len(pairs.grid.column):,} paired",
        f"information in {unit_name(pairs.base)}",
    )
