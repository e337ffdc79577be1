from typing import Any

import click

import seqentropy as se
from seqentropy._support.threads import peek
from seqentropy.alignment.columns import column_entropy
from seqentropy.cli.command import OutputFile, Summary, subcommand
from seqentropy.cli.options import alignments, common, figures
from seqentropy.cli.run import Run
from seqentropy.cli.summaries import rows_read
from seqentropy.errors import errors_in_file
from seqentropy.io.alignments import stream_alignment
from seqentropy.io.write import FIGURE_FORMATS
from seqentropy.measures.units import unit_name


@subcommand("globins.sto --reference HBB_HUMAN --range 57-106 -o logo.pdf")
@common.file
@click.option(
    "-o",
    "--output",
    type=OutputFile(FIGURE_FORMATS),
    required=True,
    metavar="IMAGE",
    help="A png, svg or pdf file.",
)
@alignments.numbering
@alignments.weights
@common.flag("--no-correction", "Keep the information that few sequences show by chance.")
@figures.scheme
@figures.hide_insertions
@alignments.keep_end_gaps
@common.base
@alignments.alignment_input
@common.threads
def command(
    run: Run,
    file: str,
    output: str,
    no_correction: bool,
    scheme: str,
    hide_insertions: bool,
    input_format: str,
    **settings: Any,
) -> Summary:
    """Draw a sequence logo.

    A stack is as high as its column's information, and as wide as its share of residues.
    """
    from seqentropy.plot.logo import require_drawable

    figures.require_reference_for(hide_insertions, settings["reference"])
    first, pieces = peek(stream_alignment(file, settings["alphabet"], input_format))
    if not (settings["range"] or hide_insertions):
        with errors_in_file(first.source):
            require_drawable(first.width)
    profile = column_entropy(pieces, **settings)
    shown = profile.without_insertions() if hide_insertions else profile
    with errors_in_file(first.source):
        run.figure(se.plot.logo(shown, correction=not no_correction, scheme=scheme), output)
    return rows_read(
        profile, profile.alphabet.molecule
    ), f"information in {unit_name(profile.base)}"
