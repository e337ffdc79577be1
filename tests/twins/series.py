import itertools
import math
from collections import Counter
from statistics import fmean

import numpy as np

from twins.counts import bits


def templates(values, length, delay):
    starts = range(len(values) - (length - 1) * delay)
    found = (values[i : i + length * delay : delay] for i in starts)
    return [template for template in found if not any(map(math.isnan, template))]


def distance(a, b):
    return max(abs(x - y) for x, y in zip(a, b, strict=True))


def matching_pairs(values, m, delay, tolerance):
    pairs = list(itertools.combinations(templates(values, m + 1, delay), 2))
    return tuple(sum(distance(a[:n], b[:n]) <= tolerance for a, b in pairs) for n in (m, m + 1))


def neighbours(values, m, delay, tolerance):
    """Count each template's matches, itself too, at lengths m and m + 1."""
    every = np.array(templates(values.tolist(), m + 1, delay)).T.copy()
    close = (np.abs(every - own[:, None]) <= tolerance for own in every.T)
    return np.transpose([(x[:m].all(axis=0).sum(), x.all(axis=0).sum()) for x in close])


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
