"""Each job, its peer, its target, and how the two answers are compared."""

import csv
import math
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np


class Race(NamedTuple):
    """Commands run in the inputs' folder. Those that begin with ``py:`` name a program."""

    name: str
    job: str
    ours: str
    peer_name: str
    peer: str
    needs: str | None
    """How to install the peer: ``apt:PACKAGE:PROGRAM`` or ``pip:PACKAGE``."""
    target: float
    """The least ratio of the peer's time to ours."""
    agree: Callable | None = None
    is_call: bool = False
    megabytes: int | None = None


def column(run, name):
    with run.output.open() as lines:
        return np.array(
            [float(row[name].replace("NA", "nan")) for row in csv.DictReader(lines, delimiter="\t")]
        )


def numbers(run):
    return np.loadtxt(run.output, ndmin=1)


def same_values(ours, peer):
    return np.allclose(numbers(ours)[1:], numbers(peer)[1:], atol=1e-6)


def same_lengths(ours, peer):
    return np.array_equal(column(ours, "length"), numbers(peer))


def same_letters(ours, peer):
    return ours.output.read_bytes().replace(b"\n", b"") == peer.output.read_bytes().replace(
        b"\n", b""
    )


def same_reads(ours, peer):
    def names(run):
        with run.output.open("rb") as lines:
            return sorted(line for number, line in enumerate(lines) if number % 4 == 0)

    return names(ours) == names(peer)


def same_where_all_read(ours, peer):
    """ProDy counts N as a residue, so ours is compared after adding N back as one."""
    counted, missing = column(ours, "counted"), column(ours, "missing")
    shares = np.array([counted, missing]) / (counted + missing)
    of_shares = -(shares * np.log(np.where(shares > 0, shares, 1))).sum(axis=0)
    return np.allclose(
        column(ours, "entropy") * math.log(2) * shares[0] + of_shares, numbers(peer), atol=1e-5
    )


def same_jsd(ours, peer):
    theirs = np.loadtxt(peer.output, usecols=1)
    return np.allclose(np.nan_to_num(column(ours, "jsd"), nan=-1000), theirs, atol=2e-5)


def same_effective_number(ours, peer):
    effective = re.search(r"([\d,.]+) effective", ours.messages)[1].replace(",", "")
    return abs(float(effective) - numbers(peer)[0]) <= 0.051


def same_information(ours, peer):
    pair = (column(ours, "column_i") == 201) & (column(ours, "column_j") == 301)
    return np.allclose(column(ours, "mi")[pair][0] * math.log(2), numbers(peer), atol=1e-5)


def same_leaves(ours, peer):
    def leaves(run):
        return sorted(re.findall(r"(?m)^(.*: \w+ \((?!0\.0\))[\d./]+\))$", run.output.read_text()))

    return leaves(ours) == leaves(peer) != []


BBMAP, PRODY = "apt:bbmap:bbduk.sh", "pip:prody"
RACES = [
    Race(
        "seq",
        "`seq`, 60 Mb",
        "seqentropy seq genome.fasta",
        "Biopython, only parsing",
        "py:biopython genome.fasta",
        None,
        1 / 1.3,
        same_lengths,
        megabytes=300,
    ),
    Race(
        "window",
        "`window_entropy`, step 1, 30 Mb (call)",
        "py:our_windows genome.fasta",
        "Biopython `lcc_mult`",
        "py:lcc_mult genome.fasta",
        None,
        100,
        same_values,
        True,
    ),
    Race(
        "bedgraph",
        "`window` to bedGraph, 6 million rows",
        "seqentropy window genome.fasta --format bedgraph",
        "Biopython, only parsing",
        "py:biopython genome.fasta",
        None,
        1 / 3,
        megabytes=300,
    ),
    Race(
        "dust",
        "`mask`, DUST, 60 Mb",
        "seqentropy mask genome.fasta",
        "pydustmasker",
        "py:pydustmasker genome.fasta",
        "pip:pydustmasker",
        5,
        same_letters,
        megabytes=300,
    ),
    Race(
        "bbmask",
        "`mask --method entropy`, 60 Mb",
        "seqentropy mask genome.fasta --method entropy",
        "BBMask",
        "/usr/share/bbmap/bbmask.sh -Xmx2g in=genome.fasta out=stdout.fa entropy=0.7 lowercase=t",
        BBMAP,
        1.7,
        same_letters,
        megabytes=300,
    ),
    Race(
        "seg",
        "`mask`, SEG, 25,000 proteins",
        "seqentropy mask proteins.fasta",
        "segmasker",
        "segmasker -in proteins.fasta -outfmt fasta",
        "apt:ncbi-blast+:segmasker",
        3,
        same_letters,
        megabytes=150,
    ),
    Race(
        "filter",
        "`filter`, 2 million reads",
        "seqentropy filter reads.fastq --threshold 0.7",
        "BBDuk",
        "bbduk.sh -Xmx1g qin=33 int=f in=reads.fastq out=stdout.fq entropy=0.7",
        BBMAP,
        3,
        same_reads,
        megabytes=150,
    ),
    Race(
        "columns",
        "`columns`, 10,000 genomes of 30 kb",
        "seqentropy columns viral.fasta",
        "ProDy",
        "py:prody_entropy viral.fasta",
        PRODY,
        5,
        same_where_all_read,
        megabytes=150,
    ),
    Race(
        "jsd",
        "`columns --jsd`, 10,000 × 500",
        "seqentropy columns family.fasta --jsd",
        "score_conservation",
        "score_conservation family.fasta",
        "apt:conservation-code:score_conservation",
        12,
        same_jsd,
        megabytes=150,
    ),
    Race(
        "weights",
        "`columns --weights identity`, 10,000 × 500",
        "seqentropy columns family.fasta --weights identity",
        "ProDy",
        "py:prody_weights family.fasta",
        PRODY,
        50,
        same_effective_number,
    ),
    Race(
        "covary",
        "`covary`, 10,000 × 500",
        "seqentropy covary family.fasta --keep-end-gaps",
        "ProDy",
        "py:prody_information family.fasta",
        PRODY,
        3,
        same_information,
    ),
    Race(
        "sample",
        "`sample_entropy`, 100,000 points (call)",
        "py:our_sample_entropy noise.txt",
        "antropy",
        "py:antropy noise.txt",
        "pip:antropy",
        30,
        same_values,
        True,
    ),
    Race(
        "multiscale",
        "`multiscale_entropy`, 100,000 points (call)",
        "py:our_multiscale noise.txt",
        "NeuroKit2",
        "py:neurokit2 noise.txt",
        "pip:neurokit2",
        50,
        same_values,
        True,
    ),
    Race(
        "million",
        "`sample_entropy`, 1,000,000 points (call)",
        "py:our_million noise.txt",
        "antropy, on a tenth of them",
        "py:antropy noise.txt",
        "pip:antropy",
        1,
        None,
        True,
        350,
    ),
    Race(
        "gain",
        "`gain`, 10,000 genomes in 3 groups",
        "seqentropy gain viral.fasta --groups hosts.tsv",
        "our `columns`",
        "seqentropy columns viral.fasta",
        None,
        1 / 2,
        megabytes=150,
    ),
    Race(
        "tree",
        "`tree`, 3,190 × 60",
        "seqentropy tree junctions.csv --target class",
        "Weka J48",
        "java -cp /usr/share/java/weka.jar weka.classifiers.trees.J48 -no-cv -t junctions.csv",
        "apt:weka:weka",
        1,
        same_leaves,
    ),
    Race(
        "help",
        "`--help`",
        "seqentropy --help",
        "importing NumPy",
        "python -c 'import numpy'",
        None,
        1 / 1.5,
    ),
    Race(
        "start",
        "`seq`, one gene",
        "seqentropy seq small.fasta",
        "importing NumPy",
        "python -c 'import numpy'",
        None,
        1 / 5,
    ),
]
