from typing import Any

import seqentropy as se
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.labels import labelled_data
from seqentropy.cli.options import alignments, common, figures, tables
from seqentropy.cli.run import Run
from seqentropy.errors import OptionError, plural, quoted_list
from seqentropy.gain.ranking import attribute_gains
from seqentropy.gain.selection import select_attributes
from seqentropy.measures.units import Base, unit_name


@subcommand(
    "patients.csv --target outcome",
    "genomes.fa --groups hosts.tsv --permutations 999 --plot sites.png",
)
@common.file
@tables.target
@tables.attributes
@alignments.groups
@common.integer(
    "--permutations", default=0, help="Shuffle the labels so many times, for p- and q-values."
)
@common.integer("--select", help="Instead, pick so many attributes greedily by their joint gain.")
@alignments.numbering
@alignments.keep_end_gaps
@common.base
@alignments.alignment_input
@common.table_output
@figures.plot_of("the gain by attribute or position")
@common.threads
@tables.dialect
def command(
    run: Run,
    file: str,
    permutations: int,
    select: int | None,
    base: Base,
    input_format: str,
    dialect: dict[str, Any],
    output: str,
    format: str | None,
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
    run.table([gains.to_dict()], output, format, in_full=["threshold"])
    if plot:
        run.figure(se.plot.gains(gains), plot)
    return (
        plural(gains.rows, "row"),
        f"classes {quoted_list(gains.classes, 5)}",
        f"gain in {unit_name(base)}",
    )
