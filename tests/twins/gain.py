import math
from collections import Counter


def entropy(items):
    return -sum(n / len(items) * math.log2(n / len(items)) for n in Counter(items).values())


def gini(items):
    return 1 - sum((n / len(items)) ** 2 for n in Counter(items).values())


def conditional(values, labels, impurity=entropy):
    known = [(x, label) for x, label in zip(values, labels, strict=True) if x is not None]
    branches = ([label for x, label in known if x == value] for value in {x for x, _ in known})
    return sum(len(branch) * impurity(branch) for branch in branches) / len(known)


def gain(values, labels, impurity=entropy):
    known = [label for x, label in zip(values, labels, strict=True) if x is not None]
    return (impurity(known) - conditional(values, labels, impurity)) * len(known) / len(values)


def impurity_after_cuts(labels, weights, gini):
    def total(rows):
        counts = [sum(weight for x, weight in rows if x == label) for label in {x for x, _ in rows}]
        n = sum(counts)
        return sum(c * (1 - c / n if gini else math.log2(n / c)) for c in counts)

    rows = list(zip(labels, weights, strict=True))
    return [total(rows[:cut]) + total(rows[cut:]) for cut in range(1, len(rows))]
