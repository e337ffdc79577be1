import itertools

import seqentropy as se
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.options import alignments, common, figures, labelled, tables
from seqentropy.errors import OptionError
from seqentropy.io.outputs import Output
from seqentropy.measures.units import unit_name


@subcommand(
    "patients.csv --target outcome",
    "genomes.fa --groups hosts.tsv --permutations 999 --plot sites.png",
)
@common.file
@labelled.options
@common.integer(
    "--permutations", default=0, help="Shuffle the labels this many times, for p- and q-values."
)
@common.integer("--select", help="Instead, pick this many attributes greedily by their joint gain.")
@common.base
@common.table_output
@figures.plot("the gain by attribute or position")
@common.threads
def command(
    file: str,
    source: common.InputOptions,
    selection: alignments.Selection,
    grouping: alignments.Grouping,
    table: tables.TableOptions,
    ignore: tuple[str, ...],
    permutations: int,
    select: int | None,
    base: str,
    output: Output,
    format: str | None,
    plot: Output | None,
    figure: figures.FigureOptions,
) -> Summary:
    """Rank a table's columns, or an alignment's sites, by their information gain.

    FILE is a table with --target, or an alignment with --groups or --name-field. Gains are
    computed on the known rows and scaled by their share. Numbers are cut at their best threshold.
    """
    if permutations and select is not None:
        raise OptionError("Use --permutations or --select: a chosen set has no valid p-value.")
    data, options = labelled.read_labelled(file, source, selection, grouping, table)
    if select is None:
        blocks = se.stream_attribute_gains(
            data, permutations=permutations, base=base, ignore=ignore, **options
        )
        gains = se.Gains.joined(blocks) if plot else next(blocks)
    else:
        blocks = iter(())
        gains = se.select_attributes(data, select=select, base=base, ignore=ignore, **options)
    se.write(itertools.chain([gains], blocks), output, format=format, threads=selection["threads"])
    if plot:
        se.write(se.plot.gains(gains, **figure), plot)
    return *labelled.summary(gains), f"gain in {unit_name(base)}"
