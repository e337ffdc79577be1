"""The options of commands that read an alignment."""

import click

from seqentropy.cli.options.common import choice, flag, input_as, integer, number, reads, together
from seqentropy.io.formats import ALIGNMENT_FORMATS

alignment_input = input_as(ALIGNMENT_FORMATS)
numbering = together(
    click.option(
        "--reference", metavar="ID", help="Number by this row: its id, name or a unique prefix."
    ),
    click.option(
        "--range",
        metavar="FIRST-LAST",
        help="Keep these positions, or columns without a reference.",
    ),
)
weights = together(
    choice(
        "--weights",
        of=["none", "henikoff", "identity"],
        default="none",
        help="Give near copies less say.",
    ),
    number("--identity", default=0.8, help="Rows more alike than this share one identity weight."),
)
smooth = integer("--smooth", default=3, help="Average jsd over so many columns on each side.")
keep_end_gaps = flag("--keep-end-gaps", "Take gaps at a row's ends as gaps, not as missing.")
groups = reads("--groups", help="A table with the rows' ids in its first column, and their groups.")
genes = reads("--genes", help="GFF3 or GenBank, in the reference's positions.")
