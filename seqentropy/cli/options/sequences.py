"""The options of commands that read sequences."""

from seqentropy.cli.command import InputFile
from seqentropy.cli.options.common import input_as, integer, option
from seqentropy.io.formats import SEQUENCE_FORMATS

sequence_input = input_as(SEQUENCE_FORMATS)
k = integer("-k", default=1, help="Count overlapping words of so many letters.")
region = option(
    "--region",
    type=InputFile(or_text=True),
    multiple=True,
    metavar="ID:FIRST-LAST|BED",
    help="Measure only here (from 1, end included), or in a BED file's regions. Repeatable.",
)
