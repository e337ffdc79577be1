import random
from collections import Counter

import pysam
import pytest

import seqentropy as se
from support import DATA
from twins.reads import Read, sam

pytestmark = [pytest.mark.peers, pytest.mark.filterwarnings("ignore:.*over half of what")]

MPILEUP = "mpileup -B -A -d 0 --ff 0xF04 --no-output-ends" + " --no-output-ins --no-output-del" * 2


def pairs():
    """The example's reads, with no ties between mates: samtools settles those by the name."""
    with pysam.AlignmentFile(DATA / "synthetic_day10.bam") as file:
        reads = list(file)
        for read in reads:
            read.query_qualities = [x - read.is_read2 for x in read.query_qualities]
        return str(file.header) + "".join(f"{read.to_string()}\n" for read in reads)


def long_reads(seed):
    """Single reads with clips, insertions, deletions and skips."""
    chance, reads = random.Random(seed), []
    for number in range(600):
        operations = [(chance.randint(1, 9), "S"), (chance.randint(1, 60), "M")]
        for _ in range(chance.randrange(12)):
            operations += [
                (chance.randint(1, 5), chance.choice("IDDN")),
                (chance.randint(1, 60), "M"),
            ]
        size = sum(n for n, kind in operations if kind in "MIS")
        cigar = "".join(f"{n}{kind}" for n, kind in operations)
        letters, qualities = ("".join(chance.choices(x, k=size)) for x in ("AAACGTN", "#+45?I"))
        flag, mapq = chance.choice([0, 0, 16, 16, 256, 1024, 2048]), chance.choice([5, 60])
        reads.append(
            Read(f"r{number}", flag, chance.randint(1, 1500), cigar, letters, qualities, mapq)
        )
    return sam(sorted(reads, key=lambda read: read.position), c=3000)


@pytest.mark.parametrize(("min_quality", "min_mapq"), [(20, 0), (7, 30), (30, 0)])
@pytest.mark.parametrize("reads", ["pairs", "long"])
def test_counts_are_those_of_samtools_mpileup(peer, save, reads, min_quality, min_mapq):
    path = save("a.sam", pairs() if reads == "pairs" else long_reads(1))
    lines = peer(
        "samtools", *MPILEUP.split(), "-Q", min_quality, "-q", min_mapq, path, package="samtools"
    )
    sites = (line.split("\t") for line in lines.splitlines())
    theirs = {int(x[1]): Counter(x[4].upper() if x[3] != "0" else "") for x in sites}
    theirs = {at: [counts[x] for x in "ACGT*"] for at, counts in theirs.items()}
    opened = se.open_alignments(path, min_quality=min_quality, min_mapq=min_mapq, min_depth=1)
    profile = se.column_entropy(opened, counts=True)
    ours = {
        int(at): [*counts, gaps]
        for at, counts, gaps in zip(profile.position, profile.counts, profile.gaps, strict=True)
    }
    assert len(ours) > 1000
    assert {at: x for at, x in ours.items() if any(x)} == {
        at: x for at, x in theirs.items() if any(x)
    }
