"""The options of commands that read sequences."""

from typing import TypedDict

from seqentropy.cli.command import InputFile
from seqentropy.cli.options.common import input_as, integer, option, together
from seqentropy.io.formats import SEQUENCE_FORMATS


class SequenceInput(TypedDict):
    """The keywords of `read_sequences`."""

    alphabet: str
    input_format: str
    column: str | None


sequence_input = together(
    input_as(SEQUENCE_FORMATS),
    option(
        "--column",
        metavar="NAME|N",
        help="In a table, the column that holds the sequences, by name or counted from 1.",
    ),
)
k = integer("-k", default=1, help="Count overlapping k-mers of this length.")
regions = together(
    option(
        "--region",
        type=InputFile(or_text=True),
        multiple=True,
        metavar="ID:FIRST-LAST|FILE",
        help="Use only this region (from 1, end included), or those of a BED or VCF file. "
        "It can be repeated.",
    ),
    integer("--flank", default=0, help="Widen each region by this many letters on either side."),
)
