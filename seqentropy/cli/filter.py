import contextlib
from collections.abc import Generator, Iterator
from typing import Any, NamedTuple

import click

import seqentropy as se
from seqentropy._support.arrays import Bytes
from seqentropy._support.threads import thread_map
from seqentropy.cli.command import InputFile, Summary, subcommand
from seqentropy.cli.options import common, figures, sequences
from seqentropy.cli.run import Run
from seqentropy.complexity.outcome import Outcome
from seqentropy.complexity.reads import Chunk, deinterleaved, paired
from seqentropy.complexity.scores import PAIR_RULES, SCORE_METHODS, ReadFilter, Verdict
from seqentropy.errors import InputError, OptionError, plural, warn
from seqentropy.io.in_step import WriteBehind, read_ahead
from seqentropy.io.reads import chosen_text, read_reads, require_bases
from seqentropy.io.streams import uncompressed_name
from seqentropy.io.writers.multiqc import multiqc_report
from seqentropy.results import Columns


@subcommand(
    "reads.fq.gz -o clean.fq.gz --plot scores.png",
    "R1.fq.gz R2.fq.gz -o clean_R1.fq.gz -O clean_R2.fq.gz",
)
@click.argument("reads", type=InputFile(), default="-")
@click.argument("mates", type=InputFile(), required=False)
@common.number("--threshold", default=0.5, help="Keep reads that score at least this, from 0 to 1.")
@common.choice(
    "--method",
    of=SCORE_METHODS,
    default="entropy",
    help="bbduk is BBDuk's score exactly. dust is the share left unmasked.",
)
@common.integer("-w", "--window", help="[default: 50, or 64 for dust]")
@common.integer("-k", help="The word length.  [default: 5]")
@common.flag("--interleaved", "READS holds pairs, each mate after the other.")
@common.choice(
    "--drop-pair",
    of=PAIR_RULES,
    default="either",
    help="Drop a pair if either mate fails, or only if both do.",
)
@sequences.sequence_input
@common.output_in("records", "fasta", "fastq")
@common.writes(
    "-O",
    "--output-mates",
    help="Write second mates here. Without it, pairs are interleaved.",
    formats=("records", "fasta", "fastq"),
)
@common.writes(
    "--rejected",
    help="Write the dropped reads here, with pairs interleaved.",
    formats=("records", "fasta", "fastq"),
)
@common.writes("--scores", help="Write a table of every read's score.")
@common.writes(
    "--report", help="Write a summary for MultiQC. End its name in _mqc.json.", formats=["multiqc"]
)
@figures.plot_of("the scores' histogram with the threshold")
@common.threads
def command(
    run: Run, reads: str, mates: str | None, plot: str | None, report: str | None, **given: Any
) -> Summary:
    """Drop the reads, or pairs, of low complexity.

    The default score is the mean normalized entropy of a read's windows. It equals BBDuk's on
    ordinary reads, but is fair to short ones and does not read N as A. FASTQ records pass byte
    for byte.
    """
    sieve = ReadFilter(
        *(given[name] for name in ("method", "window", "k", "threshold", "drop_pair"))
    )
    outcome = Outcome(sieve, with_histogram=bool(plot))
    sorter = _Sorter(sieve, *(given[name] for name in _Sorter._fields[1:]))
    chunks = _chunks(reads, mates, given)

    def score_blocks(writers: dict[str, WriteBehind]) -> Generator[Columns, None, None]:
        yield sieve.no_scores().to_dict()
        try:
            for chunk, verdict, texts in thread_map(sorter.sort, chunks, given["threads"]):
                outcome.add(verdict)
                for path, text in texts.items():
                    writers[path].write(text.data)
                if given["scores"]:
                    yield sieve.table(chunk, verdict).to_dict()
        finally:
            for writer in writers.values():
                writer.flush()

    # The blocks close first, so that every stream is flushing before any is waited for.
    with contextlib.ExitStack() as stack:
        paths = filter(None, [sorter.output, sorter.output_mates, sorter.rejected])
        blocks = score_blocks(
            {x: stack.enter_context(WriteBehind(run.outputs[x].stream)) for x in paths}
        )
        stack.callback(blocks.close)
        if given["scores"]:
            run.table(blocks, given["scores"])
        else:
            list(blocks)
    if report:
        if not report.endswith("_mqc.json"):
            warn(f"MultiQC will find {report} only if its name ends in _mqc.json.")
        named = (
            reads
            if reads != "-" and not reads.startswith("/dev/")
            else report.replace("_mqc.", ".")
        )
        run.text(multiqc_report(uncompressed_name(named).stem, outcome), report)
    if plot:
        run.figure(se.plot.scores(outcome), plot)
    total = sum(outcome.fates.values())
    dropped = "".join(
        f", {fate.lower()} {count:,}" for fate, count in list(outcome.fates.items())[1:] if count
    )
    return plural(
        total, "DNA read"
    ), f"kept {outcome.kept:,} ({outcome.kept / max(total, 1):.2%}){dropped}"


def _chunks(reads: str, mates: str | None, given: dict[str, Any]) -> Iterator[Chunk]:
    if mates and given["interleaved"]:
        raise OptionError("Pairs come in two files or --interleaved in one, not both.")
    if not (mates or given["interleaved"]):
        if given["output_mates"]:
            raise OptionError("-O takes second mates: give their file too, or --interleaved.")
        common.warn_if_typed("drop_pair", idle="without the mates' file or --interleaved")
    if given["alphabet"] == "protein":
        raise InputError("Reads must be nucleotides. For proteins, use mask.")
    firsts = read_reads(reads, given["alphabet"], given["input_format"])
    if mates:
        seconds = read_reads(mates, given["alphabet"], given["input_format"])
        return paired(read_ahead(firsts), read_ahead(seconds))
    return deinterleaved(firsts) if given["interleaved"] else zip(firsts)


class _Sorter(NamedTuple):
    sieve: ReadFilter
    alphabet: str
    output: str
    output_mates: str | None
    rejected: str | None

    def sort(self, chunk: Chunk) -> tuple[Chunk, Verdict, dict[str, Bytes]]:
        """Judge a chunk, and gather the text that each output gets."""
        for reads in chunk:
            require_bases(reads, self.alphabet)
        verdict = self.sieve.judge(chunk)
        parts = (
            {self.output: chunk[:1], self.output_mates: chunk[1:]}
            if self.output_mates
            else {self.output: chunk}
        )
        texts = {path: chosen_text(own, verdict.kept) for path, own in parts.items()}
        if self.rejected:
            texts[self.rejected] = chosen_text(chunk, ~verdict.kept)
        return chunk, verdict, texts
