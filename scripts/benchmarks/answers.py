"""Whether two runs gave the same answer. Where the peer gives none, NumPy works it out here."""

import csv
import json
import math
import re

import numpy as np
from Bio.SeqIO.FastaIO import SimpleFastaParser
from scipy.stats import entropy


def column(run, name):
    with run.output.open() as lines:
        index = next(lines).rstrip("\n").split("\t").index(name)
        return np.array([float(line.split("\t")[index].replace("NA", "nan")) for line in lines])


def values(run):
    return np.frombuffer(run.output.read_bytes())


def records(path):
    with path.open() as lines:
        yield from SimpleFastaParser(lines)


def matrix(path):
    return np.array([np.frombuffer(text.encode(), np.uint8) for _, text in records(path)])


def close(ours, theirs, tolerance=1e-5):
    return (
        np.shape(ours) == np.shape(theirs)
        and np.size(ours) > 0
        and np.allclose(ours, theirs, atol=tolerance, equal_nan=True)
    )


def same_calls(ours, peer):
    return close(*(np.frombuffer(x.output.read_bytes().partition(b"\n")[2]) for x in (ours, peer)))


def same_entropy(ours, peer):
    return close(column(ours, "entropy"), column(peer, "entropy"), 0)


def entropy_of_records(file):
    def agree(ours, peer):
        counts = [[*map(text.count, "ACGT")] for _, text in records(ours.output.with_name(file))]
        return close(column(ours, "entropy"), entropy(counts, base=2, axis=1))

    return agree


def same_as_seqkit(ours, peer):
    """It measures no entropy, so the reads' names and lengths are compared."""
    with ours.output.open() as lines:
        rows = [(row["id"], row["length"]) for row in csv.DictReader(lines, delimiter="\t")]
    return rows == [tuple(line.split("\t")[:2]) for line in peer.output.read_text().splitlines()]


def same_letters(ours, peer):
    first, second = (run.output.read_bytes().replace(b"\n", b"") for run in (ours, peer))
    return first == second


def same_as_clipkit(ours, peer):
    return same_letters(ours, peer._replace(output=peer.output.with_name("clipkit.out")))


def same_reads(ours, peer):
    def names(run):
        with run.output.open("rb") as lines:
            return sorted(line for number, line in enumerate(lines) if number % 4 == 0)

    return names(ours) == names(peer)


def same_with_n_as_a_residue(ours, peer):
    """ProDy counts N as a residue, so ours is compared after adding N back as one."""
    counts = np.array([column(ours, "counted"), column(ours, "missing")])
    nats = column(ours, "entropy") * math.log(2) * counts[0] / counts.sum(axis=0)
    return close(nats + entropy(counts), values(peer))


def same_jsd(ours, peer):
    theirs = np.loadtxt(peer.output, usecols=1)
    return close(np.nan_to_num(column(ours, "jsd"), nan=-1000), theirs, 2e-5)


def same_effective_number(ours, peer):
    effective = re.search(r"([\d,.]+) effective", ours.messages)[1].replace(",", "")
    return abs(float(effective) - values(peer)[0]) <= 0.051


def same_information(ours, peer):
    """Compare every pair. The correction is an average over pairs, so it needs the same columns."""
    information = values(peer).reshape(500, 500) / math.log(2)
    i, j = (column(ours, name).astype(int) - 1 for name in ("column_i", "column_j"))
    kept = np.union1d(i, j)
    means = information[:, kept].sum(axis=1) / (len(kept) - 1)
    corrected = information[i, j] - means[i] * means[j] / means[kept].mean()
    return (
        len(i) == math.comb(len(kept), 2)
        and close(column(ours, "mi"), information[i, j])
        and close(column(ours, "mi_apc"), corrected)
    )


def same_leaves(ours, peer):
    def leaves(run):
        return sorted(re.findall(r"(?m)^(.*: \w+ \((?!0\.0\))[\d./]+\))$", run.output.read_text()))

    return leaves(ours) == leaves(peer) != []


def variable_sites_of_wide(ours, peer):
    rows = matrix(ours.output.with_name("wide.fasta"))
    sites = np.flatnonzero((rows != rows[0]).any(axis=0))
    counts = [(rows[:, sites] == base).sum(axis=0) for base in b"ACGT"]
    return np.array_equal(column(ours, "column"), sites + 1) and close(
        column(ours, "entropy"), entropy(counts, base=2)
    )


def nearly_same_pi(ours, peer):
    """scikit-allel weighs sites alike, and we by their pairs of bases, which N makes vary by 2%."""
    pi, theirs = column(ours, "pi"), values(peer)
    return len(pi) == len(theirs) and np.allclose(pi, theirs, rtol=0.01, atol=0)


def same_as_amas(ours, peer):
    with peer.output.with_name("amas.out").open() as lines:
        rows = sorted(csv.DictReader(lines, delimiter="\t"), key=lambda row: row["Alignment_name"])
    return close(column(ours, "variable"), [int(row["No_variable_sites"]) for row in rows])


def same_as_dima(ours, peer):
    """DiMA resamples for its entropy, so its counts of words are compared instead.

    It also takes adjacent columns, where we step over a column that is mostly gaps.
    """
    is_main = (matrix(ours.output.with_name("family.fasta")) == ord("-")).mean(axis=0) < 0.5
    starts = np.flatnonzero(np.convolve(is_main, np.ones(9), "valid") == 9)
    sites = json.loads(peer.output.with_name("dima.out").read_text())["results"]
    counts = [[word["count"] for word in sites[start]["diversity_motifs"]] for start in starts]
    return close(column(ours, "entropy")[starts], [entropy(x, base=2) for x in counts])


def same_as_mpileup(ours, peer):
    with peer.output.open("rb") as lines:
        piles = (line.split(b"\t")[4].upper() for line in lines)
        counts = np.array([[pile.count(symbol) for symbol in b"ACGT*"] for pile in piles])
    bases, is_deep = counts[:, :4], counts.sum(axis=1) >= 20
    return (
        np.array_equal(column(ours, "counted"), bases.sum(axis=1))
        and np.array_equal(column(ours, "gaps"), counts[:, 4])
        and close(column(ours, "entropy")[is_deep], entropy(bases[is_deep], base=2, axis=1))
    )
