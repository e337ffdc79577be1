"""The rule for counting aligned reads, a position at a time."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple


class Read(NamedTuple):
    name: str
    flag: int
    position: int
    cigar: str
    letters: str
    qualities: str = "*"
    mapq: int = 30
    sequence: str = "c"

    def __str__(self):
        place = f"{self.sequence}\t{self.position}\t{self.mapq}\t{self.cigar}"
        return f"{self.name}\t{self.flag}\t{place}\t*\t0\t0\t{self.letters}\t{self.qualities}\n"


def sam(reads, **lengths):
    header = "".join(f"@SQ\tSN:{name}\tLN:{size}\n" for name, size in lengths.items())
    return header + "".join(map(str, reads))


def symbols_of(read, genome):
    """Return the symbol and the quality at each position, and the position that follows the read."""
    scores = (
        [255] * len(read.letters)
        if read.qualities == "*"
        else [ord(x) - 33 for x in read.qualities]
    )
    found, position, used = {}, read.position, 0
    for size, operation in re.findall(r"(\d+)(\D)", read.cigar):
        for _ in range(int(size)):
            if operation in "M=X":
                letter = read.letters[used]
                found[position] = genome[position - 1] if letter == "=" else letter, scores[used]
            if operation == "D":
                found[position] = "-", [*scores, 0][used]
            used += operation in "MIS=X"
            position += operation in "MDN=X"
    return found, position


def overlap(one, other):
    if one[0] == other[0]:
        return one[0], one[1] + other[1]
    symbol, quality = max(one, other, key=lambda x: x[1])
    return "?" if one[1] == other[1] else symbol, quality * 4 // 5


def rows_of(reads, genome, min_quality=20, min_mapq=0):
    """Return each row's letters by position, with ? for what is missing."""
    rows, unpaired = [], {}
    for read in reads:
        if read.flag & 0xF04 or read.letters == "*" or read.mapq < min_mapq:
            continue
        own, end = symbols_of(read, genome)
        mate, mate_end = unpaired.pop(read.name, ({}, 0)) if read.flag & 1 else ({}, 0)
        if mate_end >= read.position:
            mate |= {at: overlap(mate[at], x) if at in mate else x for at, x in own.items()}
            continue
        rows.append(own)
        if read.flag & 1:
            unpaired[read.name] = own, end
    return [
        {
            at: x if x in "ACGT-" and quality >= min_quality else "?"
            for at, (x, quality) in row.items()
        }
        for row in rows
    ]


def without_rare(counts, min_frequency):
    total = counts.total() - counts["?"]
    return Counter(
        x if x != "?" and counts[x] / total >= min_frequency else "?" for x in counts.elements()
    )


def base_counts(rows, min_frequency=0):
    counts = defaultdict(Counter)
    for row in rows:
        for position, symbol in row.items():
            counts[position][symbol] += 1
    return {at: without_rare(counts[at], min_frequency) for at in sorted(counts)}


def triplet_counts(rows, positions, minus, min_frequency=0):
    triplets = (
        "".join(row.get(at, "?") for at in positions) for row in rows if row.keys() & positions
    )
    whole = (x if re.fullmatch("[ACGT]{3}|---", x) else "?" for x in triplets)
    other_strand = str.maketrans("ACGT", "TGCA") if minus else {}
    return without_rare(Counter(x.translate(other_strand) for x in whole), min_frequency)
