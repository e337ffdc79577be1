import math


def bits(counts):
    counts = [count for count in counts if count]
    return sum(c / sum(counts) * math.log2(sum(counts) / c) for c in counts) if counts else math.nan
