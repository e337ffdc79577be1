from typing import TypedDict

import click

import seqentropy as se
from seqentropy.cli.command import InputFile, Summary, subcommand
from seqentropy.cli.options import common, figures, sequences
from seqentropy.complexity.read_filter import PAIR_RULES, SCORE_METHODS
from seqentropy.errors import plural
from seqentropy.io.outputs import Output
from seqentropy.sequence.records import RECORD_FORMATS


class _Settings(TypedDict):
    threshold: float
    method: str | None
    window: int | None
    k: int | None
    interleaved: bool
    drop_pair: str
    threads: int | None


class _MoreOutputs(TypedDict):
    output_mates: Output | None
    rejected: Output | None
    scores: Output | None
    report: Output | None
    sample: str | None
    threads: int | None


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
    help="Scoring method. bbduk is exactly BBDuk's score. dust and seg give the share that mask "
    "would leave.  [default: entropy for DNA, seg for protein]",
)
@common.integer("-w", "--window", help="Width of a window.  [default: 50, dust 64, seg 12]")
@common.integer("-k", help="Length of the k-mers of entropy and bbduk.  [default: 5]")
@common.flag("--interleaved", "READS holds pairs, each mate after the other.")
@common.choice(
    "--drop-pair",
    of=PAIR_RULES,
    default="either",
    help="Drop a pair if either mate fails, or only if both do.",
)
@sequences.sequence_input
@common.output_in(*RECORD_FORMATS)
@common.output_file(
    "-O",
    "--output-mates",
    help="Write second mates here. Without it, pairs are interleaved.",
    formats=RECORD_FORMATS,
)
@common.output_file(
    "--rejected",
    help="Write the dropped reads here, with pairs interleaved.",
    formats=RECORD_FORMATS,
)
@common.output_file("--scores", help="Write a table of every read's score.")
@common.output_file(
    "--report", help="Write a summary for MultiQC. Name it SAMPLE_mqc.json.", formats=["multiqc"]
)
@common.option(
    "--sample", metavar="NAME", help="Name of the sample in the report, if not the report's own."
)
@figures.plot("a histogram of the scores, with the threshold")
@common.threads
def command(
    reads: str,
    mates: str | None,
    settings: _Settings,
    source: common.InputOptions,
    output: Output,
    more: _MoreOutputs,
    plot: Output | None,
    figure: figures.FigureOptions,
) -> Summary:
    """Drop the reads, pairs or proteins of low complexity.

    The default score of a read is the mean normalized entropy of its windows. It equals BBDuk's
    on ordinary reads, but is fair to short ones and does not read N as A. FASTQ records pass byte
    for byte.
    """
    if not (mates or settings["interleaved"]):
        common.warn_unused("drop_pair", when="without the mates' file or --interleaved")
    if not more["report"]:
        common.warn_unused("sample", when="without --report")
    seconds = None if mates is None else se.read_sequences(mates, **source)
    blocks = se.stream_filter(se.read_sequences(reads, **source), seconds, **settings)
    stats = se.write_filtered(blocks, output, **more)
    if plot:
        se.write(se.plot.scores(stats, **figure), plot)
    total, kept = sum(stats.counts.values()), stats.counts["Kept"]
    dropped = [f"{why.lower()} {n:,}" for why, n in stats.counts.items() if n and why != "Kept"]
    noun = "protein record" if stats.method == "seg" else "DNA read"
    return plural(total, noun), ", ".join([f"kept {kept:,} ({kept / max(total, 1):.2%})", *dropped])
