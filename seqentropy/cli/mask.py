from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.options import common, sequences
from seqentropy.cli.run import Run, format_for
from seqentropy.cli.summaries import Tally
from seqentropy.complexity.masks import Masker, apply_mask, warn_of_lower_case
from seqentropy.complexity.methods import METHODS
from seqentropy.errors import OptionError, plural
from seqentropy.io.sequences import batches_in
from seqentropy.io.streams import open_text
from seqentropy.io.writers.delimited import write_table
from seqentropy.io.writers.records import line_width, record_texts
from seqentropy.sequence.regions import Spans


@subcommand("genome.fa -o masked.fa", "proteins.faa -o low_complexity.bed")
@common.file
@common.choice("--method", of=METHODS, help="[default: dust for DNA, seg for protein]")
@common.integer("-w", "--window", help="[default: dust 64, seg 12, entropy 80]")
@common.integer("-k", help="The entropy method's word length.  [default: 5]")
@common.number("--threshold", help="[default: dust 20, seg 2.2, entropy 0.7]")
@common.number(
    "--extend", help="SEG widens a region over windows up to this entropy.  [default: 2.5]"
)
@common.flag("--hard", "Write N or X, not lower case.")
@sequences.sequence_input
@common.output_as("records", "fasta", "fastq", "bed")
@common.threads
def command(
    run: Run,
    file: str,
    hard: bool,
    alphabet: str,
    input_format: str,
    output: str,
    format: str | None,
    **settings: Any,
) -> Summary:
    """Mask the regions of low complexity, or list them as BED.

    FASTQ is written back as FASTQ, and anything else as FASTA. Other letters, headers and
    qualities stay as they were. A run of N is not a region.
    """
    masker, tally, methods = Masker(**settings), Tally(), set[str]()
    as_bed = format_for(output, format, {".bed": "bed"}) == "bed"
    if as_bed and hard:
        raise OptionError("BED lists regions and masks no letters, so --hard would do nothing.")
    regions = masked = 0

    with open_text(file) as text:

        def found() -> Iterator[Spans]:
            nonlocal regions, masked
            for spans in masker.all_regions(
                map(tally.add, batches_in(text, alphabet, input_format))
            ):
                methods.add(masker.name_for(spans.batch.alphabet))
                regions, masked = regions + len(spans), masked + int(spans.lengths.sum())
                yield spans

        if as_bed:
            blocks = ({"id": x.ids, "start": x.start, "end": x.end} for x in found())
            write_table(blocks, run.outputs[output].stream, header=False, threads=1)
        else:
            _write_masked(found(), hard, line_width(text.head), run.outputs[output].stream)
    share = masked / max(tally.letters, 1)
    return (
        tally,
        f"{' and '.join(methods)} masks {masked:,} ({share:.2%})",
        plural(regions, "region"),
    )


def _write_masked(found: Iterable[Spans], hard: bool, width: int, stream: BinaryIO) -> None:
    warned = hard
    for spans in found:
        warned = warned or warn_of_lower_case(spans.batch)
        apply_mask(spans, hard=hard)
        stream.writelines(record_texts(spans.batch, width))
