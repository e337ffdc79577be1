"""Run each job at its size and at ten times that, under a memory cap, with the shapes that hurt."""

import argparse
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from timing import arguments_of, measure
from workloads import prepare

STREAM = 150
GENOME = STREAM + 5 * 300
SERIES = STREAM + 200
MOST_GROWTH = 12
# The cap counts memory that is reserved and never touched, such as the threads' stacks.
RESERVED = 300

JOBS = [
    ("seq genome.fasta", GENOME),
    ("window genome.fasta --format bedgraph", GENOME),
    ("mask genome.fasta", GENOME),
    ("mask genome.fasta --method entropy", GENOME),
    ("mask proteins.fasta", STREAM),
    ("filter reads.fastq", STREAM),
    ("columns viral.fasta", STREAM),
    ("codons viral.fasta --genetic-code 27", STREAM),
    ("gain viral.fasta --groups hosts.tsv", STREAM),
    ("columns family.fasta --jsd", STREAM),
    ("seq short_records.fasta", STREAM),
    ("window short_records.fasta", STREAM),
    ("mask short_records.fasta", STREAM),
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
]


def heed_ctrl_c():
    """A shell has its background jobs ignore it, and their children too."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def seconds_to_stop(job, folder):
    """Press Ctrl-C in the middle of a job, which must leave no file."""
    before = set(folder.iterdir())
    process = subprocess.Popen(
        arguments_of(f"seqentropy {job} -o interrupted.out"), cwd=folder, preexec_fn=heed_ctrl_c
    )
    time.sleep(3)
    start = time.perf_counter()
    process.send_signal(signal.SIGINT)
    is_clean = process.wait() == 130 and set(folder.iterdir()) == before
    return time.perf_counter() - start if is_clean else float("inf")


def main():
    parser = argparse.ArgumentParser(prog="scripts/benchmark --scale", description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the jobs that hold one of these words")
    parser.add_argument(
        "--folder", type=Path, default=Path("build/benchmark"), help="for the inputs: 12 GB"
    )
    options = parser.parse_args()
    folders, verdicts = {1: options.folder, 10: options.folder / "tenfold"}, []
    print("| Job | Seconds | At ten times the size | Growth | MB there | Bound |")
    print("|---|--:|--:|--:|--:|--:|")
    for job, bound in JOBS:
        if any(word in job for word in options.words or [""]):
            arguments, runs = arguments_of(f"seqentropy {job}"), []
            for scale, folder in folders.items():
                prepare(arguments, folder, scale)
                runs.append(measure(arguments, folder, Path(os.devnull), bound + RESERVED))
            small, large = runs
            growth = large.seconds / small.seconds
            verdicts.append(growth <= MOST_GROWTH and large.megabytes <= bound)
            times = f"{small.seconds:.3g} | {large.seconds:.3g} | {growth:.1f}"
            print(
                f"| `{job}` | {times} | {large.megabytes:,.0f} | {bound:,}",
                "|" if verdicts[-1] else "MISSED |",
                flush=True,
            )
    for job in [] if options.words else INTERRUPTED:
        seconds = seconds_to_stop(job, folders[10])
        verdicts.append(seconds < 2)
        print(f"Ctrl-C stops `{job}` in {seconds:.2f} s.", flush=True)
    return not all(verdicts)


if __name__ == "__main__":
    sys.exit(main())
