import itertools
from typing import TypedDict

import seqentropy as se
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.options import alignments, common, figures
from seqentropy.cli.summaries import describe
from seqentropy.io.outputs import Output


class _Limits(TypedDict):
    max_gaps: float
    max_entropy: float | None
    ends: bool
    codons: bool


@subcommand("family.aln --max-gaps 0.5 -o trimmed.phy", "gene.fa --codons --kept columns.txt")
@common.file
@common.number(
    "--max-gaps",
    default=0.9,
    help="Remove columns with a greater share of gaps and missing letters.",
)
@common.number("--max-entropy", help="Also remove columns with more bits of entropy than this.")
@common.flag("--ends", "Trim only from the two ends.")
@common.flag("--codons", "Remove whole triplets, which keeps the reading frame.")
@alignments.selection
@alignments.alignment_input
@common.output_as("fasta", "clustal", "phylip", "stockholm", "nexus")
@common.output_file(
    "--kept", help="List the old numbers of the kept columns here.", formats=["text"]
)
@figures.plot("which columns went")
@common.threads
def command(
    file: str,
    source: common.InputOptions,
    selection: alignments.Selection,
    limits: _Limits,
    output: Output,
    format: str | None,
    kept: Output | None,
    plot: Output | None,
    figure: figures.FigureOptions,
) -> Summary:
    """Remove an alignment's gappy or noisy columns, as before building a tree.

    Every row is written, with its name and its letters as they were.
    """
    alignment = se.open_alignments(file, **source)
    pieces = se.stream_trim(alignment, **limits, **alignments.read_selection(selection))
    first = next(pieces)
    se.write(itertools.chain([first], pieces), output, format=format, threads=selection["threads"])
    if kept:
        se.write(first.trimming, kept)
    if plot:
        se.write(se.plot.trim(first, **figure), plot)
    return describe(first.trimming.info), f"{first.width:,} kept"
