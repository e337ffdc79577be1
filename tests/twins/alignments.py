import itertools
import math
import re
from collections import Counter
from fractions import Fraction

from twins.counts import bits
from twins.sequences import plain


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


def main_columns(rows, residues):
    columns = states(rows, residues)
    return [i for i, x in enumerate(columns) if sum(map(x.count, residues)) > x.count("-")]


def words(rows, residues, k):
    """Map each column at which a word starts to every row's word, or to None."""
    main, letters = main_columns(rows, residues), list(zip(*states(rows, residues), strict=True))

    def word(row, columns):
        between = [row[i] for i in range(columns[0], columns[-1]) if i not in columns]
        text = "".join(row[i] for i in columns)
        return text if set(text) <= set(residues) and set(between) <= {"-"} else None

    return {
        main[i]: [word(row, main[i : i + k]) for row in letters] for i in range(len(main) - k + 1)
    }


def diversity(columns, residues):
    """Return the sites, the variable sites, the mean entropy and π, by comparing every pair."""
    sites = [own for column in columns if len(own := [x for x in column if x in residues]) > 1]
    pairs = [a != b for site in sites for a, b in itertools.combinations(site, 2)]
    if not sites:
        return 0, 0, math.nan, math.nan
    entropy = sum(len(x) * bits(Counter(x).values()) for x in sites) / sum(map(len, sites))
    return len(sites), sum(len(set(x)) > 1 for x in sites), entropy, sum(pairs) / len(pairs)
