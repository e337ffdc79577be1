"""Write data/synthetic_day*.bam: seeded read pairs of the synthetic virus, from one host.

The reads cover the start of the gene env in three amplicons, of which the last amplifies poorly.
Variants gain ground from day to day. Two of them are in one codon, and never on one molecule.
"""

import gzip
from pathlib import Path

import numpy as np
import pysam
from Bio import SeqIO

DATA = Path(__file__).parents[2] / "data"
READ = 150
AMPLICONS = {(6560, 7100): 330, (7020, 7560): 420, (7480, 8020): 70}
"""The start and end, and the number of fragments."""
DAYS = (1, 5, 10)
VARIANTS = {
    6722: (0.02, 0.10, 0.22),
    6903: (0.00, 0.08, 0.15),
    7277: (0.03, 0.20, 0.48),
    7336: (0.00, 0.06, 0.25),
    7337: (0.00, 0.10, 0.20),
    7412: (0.10, 0.09, 0.11),
    7700: (0.00, 0.05, 0.30),
}
"""Each position's share of another base on each day."""
QUALITIES, QUALITY_SHARES = np.array([37, 11]), [0.97, 0.03]


def molecule(random: np.random.Generator, genome: np.ndarray, day: int) -> np.ndarray:
    bases = genome.copy()
    for position, shares in VARIANTS.items():
        is_excluded = position == 7337 and bases[7335] != genome[7335]
        if random.random() < shares[DAYS.index(day)] and not is_excluded:
            bases[position - 1] ^= 2  # a transition
    return bases


def pairs(random: np.random.Generator, genome: np.ndarray, day: int) -> list[tuple[int, str]]:
    lines: list[tuple[int, str]] = []
    for (low, high), fragments in AMPLICONS.items():
        for _ in range(fragments):
            size, name = int(random.integers(200, 340)), f"r{len(lines) // 2}"
            left, bases = int(random.integers(low, high - size)), molecule(random, genome, day)
            right = left + size - READ
            for flag, start, other, span in [(99, left, right, size), (147, right, left, -size)]:
                quality = random.choice(QUALITIES, READ, p=QUALITY_SHARES)
                wrong = (random.random(READ) < 10 ** (quality / -10)) * random.integers(1, 4, READ)
                letters = "".join("ACGT"[x] for x in bases[start : start + READ] ^ wrong)
                scores = "".join(chr(33 + x) for x in quality)
                place = f"reference\t{start + 1}\t60\t{READ}M\t=\t{other + 1}\t{span}"
                lines.append((start, f"{name}\t{flag}\t{place}\t{letters}\t{scores}"))
    return sorted(lines)


def main() -> None:
    with gzip.open(DATA / "synthetic_virus.fa.gz", "rt") as file:
        genome = np.array(["ACGT".index(x) for x in next(SeqIO.parse(file, "fasta"))])
    random = np.random.default_rng(11)
    header = {
        "HD": {"VN": "1.6", "SO": "coordinate"},
        "SQ": [{"SN": "reference", "LN": len(genome)}],
    }
    for day in DAYS:
        with pysam.AlignmentFile(DATA / f"synthetic_day{day}.bam", "wb", header=header) as out:
            for _, line in pairs(random, genome, day):
                out.write(pysam.AlignedSegment.fromstring(line, out.header))


if __name__ == "__main__":
    main()
