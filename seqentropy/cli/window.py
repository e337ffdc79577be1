from collections.abc import Iterator
from typing import Any

import seqentropy as se
from seqentropy._support.threads import peek
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.inputs import regions_of
from seqentropy.cli.options import common, figures, sequences
from seqentropy.cli.run import Run, format_for
from seqentropy.cli.summaries import Tally
from seqentropy.io.sequences import read_batches
from seqentropy.io.streams import source_name
from seqentropy.io.writers.tracks import write_bedgraph, write_bigwig
from seqentropy.measures.units import unit_name
from seqentropy.results import TABLE_FORMATS
from seqentropy.sequence.overviews import Tracks
from seqentropy.sequence.windows import WindowOptions, Windows, window_blocks


@subcommand("genome.fa -w 200 -k 3 -o entropy.bw --plot entropy.png")
@common.file
@common.integer("-w", "--window", help="In letters.  [default: 100 for DNA, 12 for protein]")
@common.integer("--step", help="[default: a tenth of the window]")
@sequences.k
@common.flag("--partial", "Add a last, shorter window if letters are left over.")
@sequences.region
@common.base
@sequences.sequence_input
@common.output_as(*TABLE_FORMATS, "bedgraph", "bigwig")
@figures.plot_of("a track for each record")
@common.threads
def command(
    run: Run, file: str, output: str, plot: str | None, threads: int | None, **given: Any
) -> Summary:
    """Measure entropy in sliding windows.

    Coordinates are 0-based and half-open, as in BED. A window in which under half the words
    count has no value. In bedGraph and bigWig, a value covers the step at its window's middle.
    """
    format = format_for(
        output, given["format"], {".bedgraph": "bedgraph", ".bg": "bedgraph", ".bw": "bigwig"}
    )
    regions, tally = regions_of(given["region"]), Tally()
    tracks = Tracks()
    first, batches = peek(read_batches(file, given["alphabet"], given["input_format"]))
    sliding = WindowOptions.of(
        first.alphabet, *(given[x] for x in ("window", "step", "k", "partial", "base"))
    )
    del first  # it may be a chromosome

    def blocks() -> Iterator[Windows]:
        found: set[int] = set()
        for spans in map(regions.select, map(tally.add, batches)):
            found.update(spans.regions_found)
            windows = window_blocks(spans, sliding, threads)
            yield from map(tracks.add, windows) if plot else windows
        regions.require_found(found, source_name(file))

    if format == "bedgraph":
        write_bedgraph(blocks(), run.outputs[output].stream, threads)
    elif format == "bigwig":
        write_bigwig(blocks(), run.outputs[output].stream, threads)
    else:
        run.table((windows.to_dict() for windows in blocks()), output, format)
    if plot:
        run.figure(se.plot.windows(tracks), plot)
    return (
        tally,
        f"windows of {sliding.window:,}, step {sliding.step:,}",
        f"entropy in {unit_name(sliding.base)}",
    )
