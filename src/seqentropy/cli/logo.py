from typing import Any

import click

from seqentropy import plot as figures
from seqentropy.alignment.profiler import column_entropy
from seqentropy.cli import options
from seqentropy.cli.run import OutputFile, Run, Summary, subcommand
from seqentropy.cli.summaries import rows_read
from seqentropy.errors import blaming
from seqentropy.io.alignments import stream_alignment
from seqentropy.measures.units import unit_name
from seqentropy.parallel import peeked


@subcommand("globins.sto --reference HBB_HUMAN --range 57-106 -o logo.pdf")
@options.file
@click.option(
    "-o",
    "--output",
    type=OutputFile(figure=True),
    required=True,
    metavar="IMAGE",
    help="A png, svg or pdf file.",
)
@options.numbering
@options.weights
@options.flag("--no-correction", "Keep the information that few sequences show by chance.")
@options.scheme
@options.hide_insertions
@options.keep_end_gaps
@options.base
@options.alignment_input
@options.threads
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
    from seqentropy.plot.letters import require_drawable

    options.require_reference_for(hide_insertions, settings["reference"])
    first, pieces = peeked(stream_alignment(file, settings["alphabet"], input_format))
    if not (settings["range"] or hide_insertions):
        with blaming(first.source):
            require_drawable(first.width)
    profile = column_entropy(pieces, **settings)
    shown = profile.without_insertions() if hide_insertions else profile
    with blaming(first.source):
        run.figure(figures.logo(shown, correction=not no_correction, scheme=scheme), output)
    return rows_read(
        profile, profile.alphabet.molecule
    ), f"information in {unit_name(profile.base)}"
