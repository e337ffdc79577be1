"""Each kernel's slow twin, written to read like its formula."""

import itertools
import math
import re
from collections import Counter
from fractions import Fraction
from statistics import fmean

import numpy as np

from support import AMINO_ACIDS


def bits(counts):
    counts = [count for count in counts if count]
    return sum(c / sum(counts) * math.log2(sum(counts) / c) for c in counts) if counts else math.nan


def plain(text):
    return text.upper().replace("U", "T")


def words(text, k, residues="ACGT"):
    text = plain(text) if residues == "ACGT" else text.upper()
    return Counter(
        word for i in range(len(text) - k + 1) if set(word := text[i : i + k]) <= set(residues)
    )


def window(text, k):
    """Return the counted words and the entropy of one window."""
    counts = words(text, k)
    return counts.total(), bits(counts.values()) if 2 * counts.total() >= len(
        text
    ) - k + 1 else math.nan


def regions(marked):
    runs = itertools.groupby(enumerate(sorted(marked)), lambda pair: pair[1] - pair[0])
    return [[run[0][1], run[-1][1] + 1] for run in (list(run) for _, run in runs)]


def dust(text, width, threshold):
    marked = set()
    for run in re.finditer("[ACGT]+", plain(text)):
        triplets, best = [run[0][i : i + 3] for i in range(len(run[0]) - 2)], Counter()
        for length in range(2, width - 1):
            for i in range(len(triplets) - length + 1):
                pairs = sum(math.comb(c, 2) for c in Counter(triplets[i : i + length]).values())
                score, inside = (
                    Fraction(pairs, length - 1),
                    max(best[i, length - 1], best[i + 1, length - 1]),
                )
                best[i, length] = max(score, inside)
                if 10 * score > threshold and score >= inside:
                    marked.update(range(run.start() + i, run.start() + i + length + 2))
    return regions(marked)


def bbmap_value(text, width, k):
    n = width - k + 1
    return np.float32(sum(c / n * math.log(n / c) for c in words(text, k).values()) / math.log(n))


def entropy_mask(text, width, k, threshold):
    starts = (
        i for i in range(len(text) - width + 1) if set(plain(text[i : i + width])) <= set("ACGT")
    )
    low = (i for i in starts if bbmap_value(text[i : i + width], width, k) < np.float32(threshold))
    return regions({i + j for i in low for j in range(width)})


def windows_of(read, width):
    return [read[i : i + width] for i in range(max(len(read) - width + 1, 1))]


def bbduk_score(read, width, k):
    as_a = re.sub("[^ACGT]", "A", plain(read))
    return np.float32(fmean(float(bbmap_value(x, width, k)) for x in windows_of(as_a, width)))


def read_score(read, width, k):
    measured = (window(text, k) for text in windows_of(read, width))
    values = [h / math.log2(min(4**k, n)) for n, h in measured if n > 1 and not math.isnan(h)]
    return fmean(values) if values else math.nan


def seg(text, width=12, low=2.2, high=2.5):
    def entropy(i):
        counts = words(text[i : i + width], 1, AMINO_ACIDS)
        return math.inf if width - counts.total() > 2 else bits(counts.values()) if counts else 0

    def micro_ln_factorial(n):
        return round(1e6 * math.lgamma(n + 1))

    def ln_p(span):
        counts = words(text[span[0] : span[1]], 1, AMINO_ACIDS)
        alike = Counter(counts[residue] for residue in AMINO_ACIDS).values() if counts else []
        ways = sum(map(micro_ln_factorial, [20, span[1] - span[0]])) - sum(
            map(micro_ln_factorial, [*alike, *counts.values()])
        )
        return ways / 1e6 - (span[1] - span[0]) * math.log(20)

    def segments(floor, end):
        i = floor
        while i + width <= end:
            if entropy(i) > low + 1e-12:
                i += 1
                continue
            a = b = i
            while a > floor and entropy(a - 1) <= high + 1e-12:
                a -= 1
            while b + width < end and entropy(b + 1) <= high + 1e-12:
                b += 1
            size = b + width - a
            parts = (
                (s, s + n)
                for n in range(size, max(1, size - 50), -1)
                for s in range(a, a + size - n + 1)
            )
            start, stop = min(parts, key=ln_p)
            if i + width <= start:
                yield from segments(a, start)
            yield from range(start, stop)
            i = floor = min(b, stop - 1) + 1

    return regions(set(segments(0, len(text))))


def states(rows, residues, keep_end_gaps=False):
    """Return the columns, with "-" for a gap and "?" for missing data."""

    def row_states(row):
        row = re.sub("[.~]", "-", plain(row) if residues == "ACGT" else row.upper())
        row = re.sub(f"[^{residues}-]", "?", row)
        return row if keep_end_gaps else re.sub("^-+|-+$", lambda ends: "?" * len(ends[0]), row)

    return list(zip(*map(row_states, rows), strict=True))


def weighted_bits(column, weights, symbols):
    return bits(
        sum(w for x, w in zip(column, weights, strict=True) if x == symbol) for symbol in symbols
    )


def henikoff(rows, residues):
    columns = [
        (column, Counter(x for x in column if x in residues)) for column in states(rows, residues)
    ]
    return [
        sum(1 / (len(n) * n[c[row]]) for c, n in columns if c[row] in n) for row in range(len(rows))
    ]


def identity_weights(rows, residues, identity):
    rows = [re.sub(f"[^{residues}]", "-", row.upper()) for row in rows]

    def alike(a, b):
        return sum(x == y for x, y in zip(a, b, strict=True)) > Fraction(str(identity)) * len(a)

    return [1 / sum(alike(row, other) for other in rows) for row in rows]


def mutual_information(first, second, weights):
    left, right, joint = Counter(), Counter(), Counter()
    for a, b, weight in zip(first, second, weights, strict=True):
        if "?" not in (a, b):
            left[a], right[b], joint[a, b] = (
                left[a] + weight,
                right[b] + weight,
                joint[a, b] + weight,
            )
    return bits(left.values()) + bits(right.values()) - bits(joint.values())


def templates(values, length, delay):
    starts = range(len(values) - (length - 1) * delay)
    found = (values[i : i + length * delay : delay] for i in starts)
    return [template for template in found if not any(map(math.isnan, template))]


def distance(a, b):
    return max(abs(x - y) for x, y in zip(a, b, strict=True))


def matching_pairs(values, m, delay, tolerance):
    pairs = list(itertools.combinations(templates(values, m + 1, delay), 2))
    return tuple(sum(distance(a[:n], b[:n]) <= tolerance for a, b in pairs) for n in (m, m + 1))


def approximate_entropy(values, m, delay, tolerance):
    def phi(length):
        every = templates(values, length, delay)
        return fmean(math.log(fmean(distance(a, b) <= tolerance for b in every)) for a in every)

    return phi(m) - phi(m + 1)


def fuzzy_entropy(values, m, delay, tolerance):
    def similarity(length):
        centred = [
            [x - fmean(t[:length]) for x in t[:length]] for t in templates(values, m + 1, delay)
        ]
        return sum(
            math.exp(-((distance(a, b) / tolerance) ** 2))
            for a, b in itertools.combinations(centred, 2)
        )

    return math.log(similarity(m) / similarity(m + 1))


def permutation_bits(values, m, delay, weigh=lambda template: 1):
    patterns = Counter()
    for template in templates(values, m, delay):
        patterns[tuple(sorted(range(m), key=template.__getitem__))] += weigh(template)
    return bits(patterns.values())


def gain(values, labels):
    known = [
        (value, label) for value, label in zip(values, labels, strict=True) if value is not None
    ]
    return (
        mutual_information(*zip(*known, strict=True), [1] * len(known)) * len(known) / len(values)
    )
