from typing import Any

from seqentropy import plot as figures
from seqentropy.alignment.pairs import covariation
from seqentropy.cli import options
from seqentropy.cli.run import Run, Summary, subcommand
from seqentropy.cli.summaries import rows_read
from seqentropy.io.alignments import stream_alignment
from seqentropy.measures.units import unit_name


@subcommand("family.sto --weights identity --top 20 --plot pairs.png")
@options.file
@options.number(
    "--max-gaps",
    default=0.5,
    help="Leave out columns with a greater share of gaps or missing letters.",
)
@options.integer("--top", help="Write only the best pairs.")
@options.numbering
@options.weights
@options.keep_end_gaps
@options.base
@options.alignment_input
@options.table_output
@options.plot_of("a heat map of all pairs")
@options.threads
def command(
    run: Run,
    file: str,
    input_format: str,
    output: str,
    output_format: str | None,
    plot: str | None,
    **settings: Any,
) -> Summary:
    """Measure the mutual information of each pair of columns, best first.

    mi_apc has the average product correction. The gap is a symbol, and a row that is missing
    either letter is left out of that pair.
    """
    pairs = covariation(stream_alignment(file, settings["alphabet"], input_format), **settings)
    run.table([pairs.to_dict()], output, output_format)
    if plot:
        run.figure(figures.covariation(pairs), plot)
    return (
        rows_read(pairs, pairs.molecule),
        f"{len(pairs.grid.column):,} paired",
        f"information in {unit_name(pairs.base)}",
    )
