import itertools
import math
import re
from collections import Counter
from fractions import Fraction
from statistics import fmean

import numpy as np

from support import AMINO_ACIDS
from twins.counts import bits


def plain(text):
    return text.upper().replace("U", "T")


def kmers(text, k, residues="ACGT"):
    text = plain(text) if residues == "ACGT" else text.upper()
    return Counter(
        kmer for i in range(len(text) - k + 1) if set(kmer := text[i : i + k]) <= set(residues)
    )


def window(text, k):
    """Return the counted k-mers and the entropy of one window."""
    counts = kmers(text, k)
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
    return np.float32(sum(c / n * math.log(n / c) for c in kmers(text, k).values()) / math.log(n))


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
        counts = kmers(text[i : i + width], 1, AMINO_ACIDS)
        return math.inf if width - counts.total() > 2 else bits(counts.values()) if counts else 0

    def micro_ln_factorial(n):
        return round(1e6 * math.lgamma(n + 1))

    def ln_p(span):
        counts = kmers(text[span[0] : span[1]], 1, AMINO_ACIDS)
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
