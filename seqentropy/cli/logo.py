import click

import seqentropy as se
from seqentropy.cli.command import OutputFile, Summary, subcommand
from seqentropy.cli.options import alignments, common, figures, tables
from seqentropy.cli.summaries import describe
from seqentropy.io.outputs import Output
from seqentropy.io.write import FIGURE_FORMATS
from seqentropy.measures.units import unit_name


@subcommand(
    "globins.sto --reference HBB_HUMAN --range 57-106 -o logo.pdf",
    "genomes.fa --genes reference.gb --gene S --range 438-506 -o spike.png",
)
@common.file
@click.option(
    "-o",
    "--output",
    type=OutputFile(FIGURE_FORMATS),
    required=True,
    metavar="IMAGE",
    help="Write the logo to this png, svg or pdf file.",
)
@alignments.selection
@alignments.weights
@click.option(
    "--no-correction",
    "correction",
    flag_value=False,
    default=True,
    help="Do not subtract the information that a few sequences show by chance.",
)
@alignments.grouping
@figures.features
@figures.columns
@figures.appearance
@common.base
@alignments.alignment_input
@common.threads
def command(
    file: str,
    source: common.InputOptions,
    selection: alignments.Selection,
    grouping: alignments.Grouping,
    table: tables.TableOptions,
    weighting: alignments.Weighting,
    base: str,
    output: Output,
    correction: bool,
    features: str | None,
    figure: figures.ColumnOptions,
) -> Summary:
    """Draw a sequence logo.

    A stack is as high as its column's information, and as wide as its share of residues. With
    groups, each gets a row of its own.
    """
    domains = se.read_features(features) if features else None
    options = alignments.read_grouping(alignments.read_selection(selection), grouping, table)
    alignment = se.open_alignments(file, stack=True, **source)
    profile = se.column_entropy(alignment, base=base, **weighting, **options)
    se.write(se.plot.logo(profile, correction=correction, features=domains, **figure), output)
    return describe(profile.info), f"information in {unit_name(base)}"
