from typing import TypedDict

import seqentropy as se
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.options import common, figures, sequences
from seqentropy.cli.summaries import RecordSummary
from seqentropy.io.outputs import Output
from seqentropy.measures.units import unit_name
from seqentropy.results import TABLE_FORMATS


class _Settings(TypedDict):
    window: int | None
    step: int | None
    k: int
    partial: bool
    flank: int
    base: str
    threads: int | None


@subcommand("genome.fa -w 200 -k 3 -o entropy.bw --plot entropy.png")
@common.file
@common.integer(
    "-w", "--window", help="Width of a window in letters.  [default: 100 for DNA, 12 for protein]"
)
@common.integer("--step", help="Distance between windows.  [default: a tenth of the window]")
@sequences.k
@common.flag("--partial", "Add a last, shorter window if letters are left over.")
@sequences.regions
@common.base
@sequences.sequence_input
@common.output_as(*TABLE_FORMATS, "bedgraph", "bigwig")
@figures.plot("the entropy along each record")
@common.threads
def command(
    file: str,
    region: tuple[str, ...],
    settings: _Settings,
    source: common.InputOptions,
    output: Output,
    format: str | None,
    plot: Output | None,
    figure: figures.FigureOptions,
) -> Summary:
    """Measure entropy in sliding windows.

    Coordinates are 0-based and half-open, as in BED. A window in which under half the k-mers
    count has no value. In bedGraph and bigWig, a value covers the step at its window's middle.
    For the variation between the rows of an alignment, use diversity instead.
    """
    records = RecordSummary("region" if region else "record")
    overview, layout = se.WindowOverview(), ""

    def counted(windows: se.Windows) -> se.Windows:
        nonlocal layout
        layout = f"windows of {windows.options.window:,}, step {windows.options.step:,}"
        records.add(windows.options.alphabet.name, len(windows.lengths), int(windows.lengths.sum()))
        return overview.add(windows) if plot else windows

    blocks = se.stream_window_entropy(
        se.read_sequences(file, **source),
        region=se.read_regions(region) if region else None,
        **settings,
    )
    se.write(map(counted, blocks), output, format=format, threads=settings["threads"])
    if plot:
        se.write(se.plot.windows(overview, **figure), plot)
    return records, layout, f"entropy in {unit_name(settings['base'])}"
