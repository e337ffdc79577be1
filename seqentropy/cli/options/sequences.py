"""The options of commands that read sequences."""

from seqentropy.cli.options import common
from seqentropy.io.formats import SEQUENCE_FORMATS

sequence_input = common.sequence_input(SEQUENCE_FORMATS)
k = common.integer("-k", default=1, help="Count overlapping k-mers of this length.")
regions = common.together(
    common.region(
        "Use only this region (from 1, end included), or those of a BED or VCF file. "
        "It can be repeated."
    ),
    common.integer(
        "--flank", default=0, help="Widen each region by this many letters on either side."
    ),
)
