from typing import TypedDict

import seqentropy as se
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.options import common, figures, sequences
from seqentropy.cli.summaries import RecordSummary
from seqentropy.complexity.methods import MASK_METHODS
from seqentropy.errors import plural
from seqentropy.io.outputs import Output
from seqentropy.sequence.records import RECORD_FORMATS


class _Settings(TypedDict):
    method: str | None
    window: int | None
    k: int | None
    threshold: float | None
    extend: float | None
    hard: bool
    flank: int
    threads: int | None


@subcommand("genome.fa -o masked.fa", "proteins.faa -o low_complexity.bed --plot masked.png")
@common.file
@common.choice(
    "--method", of=MASK_METHODS, help="Masking method.  [default: dust for DNA, seg for protein]"
)
@common.integer(
    "-w", "--window", help="Width of a window in letters.  [default: dust 64, seg 12, entropy 80]"
)
@common.integer("-k", help="Length of the k-mers of the entropy method.  [default: 5]")
@common.number(
    "--threshold",
    help="Mask above this DUST score, or below this entropy.  "
    "[default: dust 20, seg 2.2, entropy 0.7]",
)
@common.number(
    "--extend", help="SEG widens a region over windows up to this entropy.  [default: 2.5]"
)
@common.flag("--hard", "Write N or X instead of lower case.")
@sequences.regions
@sequences.sequence_input
@common.output_as(*RECORD_FORMATS, "bed")
@common.output_file("--summary", help="Write a table of how much of each record is masked.")
@figures.plot("the masked regions under the entropy")
@common.threads
def command(
    file: str,
    region: tuple[str, ...],
    settings: _Settings,
    source: common.InputOptions,
    output: Output,
    format: str | None,
    summary: Output | None,
    plot: Output | None,
    figure: figures.FigureOptions,
) -> Summary:
    """Mask the regions of low complexity, or list them as BED.

    FASTQ is written back as FASTQ, and anything else as FASTA. Other letters, headers and
    qualities stay as they were. A run of N is not a region.
    """
    records, overview = RecordSummary("region" if region else "record"), se.WindowOverview()
    method, masked, regions = "", 0, 0

    def counted(block: se.MaskedRecords) -> se.MaskedRecords:
        nonlocal method, masked, regions
        records.add(block.alphabet, len(block.lengths), int(block.lengths.sum()))
        found = block.region_lengths
        method, masked, regions = block.method, masked + int(found.sum()), regions + len(found)
        return overview.add(block) if plot else block

    blocks = se.stream_mask(
        se.read_sequences(file, **source),
        region=se.read_regions(region) if region else None,
        **settings,
    )
    threads = settings["threads"]
    se.write_masked(map(counted, blocks), output, format=format, summary=summary, threads=threads)
    if plot:
        se.write(se.plot.windows(overview, **figure), plot)
    share = masked / max(records.letters, 1)
    return records, f"{method} masks {masked:,} ({share:.2%})", plural(regions, "region")
