"""Run each job at its size and at ten times that, under a memory cap, with the shapes that hurt."""

import argparse
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from races import STREAM
from timing import Failure, arguments_of, measure
from workloads import prepare

GENOME = STREAM + 5 * 300
SERIES = STREAM + 200
MOST_GROWTH = 12
# For jobs that must hold all their rows, or all their distinct words.
WHOLE_INPUT = 1000
# The cap counts memory that is reserved and never touched, such as the threads' stacks.
RESERVED = 300

JOBS = [
    ("seq genome.fasta", GENOME),
    ("window genome.fasta --format bedgraph", GENOME),
    ("mask genome.fasta", GENOME),
    ("mask genome.fasta --method entropy", GENOME),
    ("mask proteins.fasta", STREAM),
    ("filter reads.fastq", STREAM),
    ("seq reads.fastq", STREAM),
    ("mask reads.fastq", STREAM),
    ("columns viral.fasta", STREAM),
    ("diversity viral.fasta -w 500", STREAM),
    ("diversity genes/*", STREAM),
    ("conserved viral.fasta", STREAM),
    ("trim viral.fasta", STREAM),
    ("align homologues.fasta", WHOLE_INPUT),
    ("columns family.fasta -k 9", WHOLE_INPUT),
    ("columns reads.bam", STREAM),
    ("diversity reads.bam", STREAM),
    ("columns wide.fasta --variable", 500),
    ("columns wide.fasta --range 1000-2000 --groups clades.tsv", 200),
    ("gain wide.fasta --groups clades.tsv", 1000),
    ("codons viral.fasta --genetic-code 27", STREAM),
    ("gain viral.fasta --groups hosts.tsv", STREAM),
    ("columns family.fasta --jsd", STREAM),
    ("seq short.fasta", STREAM),
    ("window short.fasta", STREAM),
    ("mask short.fasta", STREAM),
    ("columns short_rows.fasta", STREAM),
    ("seq one_chromosome.fasta -k 12", GENOME),
    ("mask one_repeat.fasta", STREAM + 5 * 60),
    ("mse constant.txt", SERIES),
    ("mse tied.txt", SERIES),
    ("mse noise.txt --measure permutation", SERIES),
]
INTERRUPTED = [
    "mask genome.fasta",
    "mse noise.txt --measure fuzzy",
    "columns family.fasta --weights identity",
    "covary family.fasta",
    "columns family.fasta -k 9",
    "columns reads.bam",
    "diversity viral.fasta -w 500",
    "conserved viral.fasta",
    "trim viral.fasta",
    "align homologues.fasta",
]


def heed_ctrl_c():
    """A shell has its background jobs ignore it, and their children too."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def interrupt(job, folder):
    """Press Ctrl-C a second into a job. Return what happened, and whether that is right."""
    before = set(folder.iterdir())
    arguments = arguments_of(f"seqentropy {job} -q -o interrupted.out", folder)
    process = subprocess.Popen(
        arguments, cwd=folder, preexec_fn=heed_ctrl_c, stderr=subprocess.DEVNULL
    )
    while process.poll() is None and set(folder.iterdir()) == before:
        time.sleep(0.05)
    time.sleep(1)
    start = time.perf_counter()
    process.send_signal(signal.SIGINT)
    status, seconds = process.wait(), time.perf_counter() - start
    left = set(folder.iterdir()) - before
    (folder / "interrupted.out").unlink(missing_ok=True)
    if status != 130 or left:
        return f"Ctrl-C MISSED `{job}`: exit status {status}, {len(left)} files left.", False
    return f"Ctrl-C stops `{job}` in {seconds:.2f} s." + " MISSED" * (seconds >= 2), seconds < 2


def row_for(job, bound, folders):
    """Return a row of the table, and whether all is well."""
    runs = []
    for scale, folder in folders.items():
        prepare(job, folder, scale)
        arguments = arguments_of(f"seqentropy {job}", folder)
        try:
            runs.append(measure(arguments, folder, Path(os.devnull), bound + RESERVED))
        except Failure as failure:
            return f"| `{job}` | FAILED: {failure} | | | | {bound:,} |", False
    small, large = runs
    growth = large.seconds / small.seconds
    is_well = growth <= MOST_GROWTH and large.megabytes <= bound
    times = f"{small.seconds:.3g} | {large.seconds:.3g} | {growth:.1f}"
    memory = f"{large.megabytes:,.0f} | {bound:,}" + " MISSED" * (not is_well)
    return f"| `{job}` | {times} | {memory} |", is_well


def main():
    parser = argparse.ArgumentParser(prog="scripts/benchmark --scale", description=__doc__)
    add = parser.add_argument
    add("words", nargs="*", default=[""], help="run only the jobs that hold one of these words")
    add("--folder", type=Path, default=Path("build/benchmark"), help="for the inputs: 20 GB")
    add("--size", type=float, default=1, help="scale the inputs; the bounds are for 1")
    options = parser.parse_args()
    small, large = options.size, 10 * options.size
    folders = {x: options.folder / ("" if x == 1 else f"size-{x:g}") for x in (small, large)}
    verdicts = []

    def report(line, is_well):
        verdicts.append(is_well)
        print(line, flush=True)

    print("| Job | Seconds | At ten times the size | Growth | MB there | Bound |")
    print("|---|--:|--:|--:|--:|--:|")
    for job, bound in JOBS:
        if any(word in job for word in options.words):
            report(*row_for(job, bound, folders))
    for job in INTERRUPTED:
        if any(word in job for word in options.words):
            prepare(job, folders[large], large)
            report(*interrupt(job, folders[large]))
    return not all(verdicts)


if __name__ == "__main__":
    sys.exit(main())
