from typing import Any

from seqentropy import plot as figures
from seqentropy.cli import options
from seqentropy.cli.labels import labelled_data
from seqentropy.cli.run import Run, Summary, subcommand
from seqentropy.errors import OptionError, listing, plural
from seqentropy.gain.ranking import attribute_gains
from seqentropy.gain.selection import select_attributes
from seqentropy.measures.units import Base, unit_name


@subcommand(
    "patients.csv --target outcome",
    "genomes.fa --groups hosts.tsv --permutations 999 --plot sites.png",
)
@options.file
@options.target
@options.attributes
@options.groups
@options.integer(
    "--permutations", default=0, help="Shuffle the labels so many times, for p- and q-values."
)
@options.integer("--select", help="Instead, pick so many attributes greedily by their joint gain.")
@options.numbering
@options.keep_end_gaps
@options.base
@options.alignment_input
@options.table_output
@options.plot_of("the gain by attribute or position")
@options.threads
@options.dialect
def command(
    run: Run,
    file: str,
    permutations: int,
    select: int | None,
    base: Base,
    input_format: str,
    dialect: dict[str, Any],
    output: str,
    output_format: str | None,
    plot: str | None,
    **source: Any,
) -> Summary:
    """Rank a table's columns, or an alignment's sites, by their information gain.

    FILE is a table with --target, or an alignment with --groups. Gains are computed on the known
    rows and scaled by their share. A column of numbers is cut at its best threshold.
    """
    if permutations and select is not None:
        raise OptionError("Use --permutations or --select: a chosen set has no honest p-value.")
    data = labelled_data(file, input_format, dialect, source)
    if select is None:
        gains = attribute_gains(data, permutations=permutations, base=base, **source)
    else:
        gains = select_attributes(data, select=select, base=base, **source)
    run.table([gains.to_dict()], output, output_format, in_full=["threshold"])
    if plot:
        run.figure(figures.gains(gains), plot)
    return (
        plural(gains.rows, "row"),
        f"classes {listing(gains.classes, 5)}",
        f"gain in {unit_name(base)}",
    )
