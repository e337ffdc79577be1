"""Counting aligned reads."""

import itertools
import math
import random
import tracemalloc
from collections import Counter

import pysam
import pytest
from Bio.Seq import translate
from hypothesis import given, settings
from hypothesis import strategies as st

import seqentropy as se
from seqentropy.alignment.sources import overlapping_mates as mates
from seqentropy.alignment.sources import pileup, pileup_genes
from seqentropy.alignment.sources._mates import pack_reads
from seqentropy.alignment.sources._pileup import BaseTally, count_rows
from seqentropy.io import aligned_reads
from support import near, random_text
from twins import reads as twin
from twins.reads import Read, sam

pytestmark = pytest.mark.filterwarnings("ignore::seqentropy.InputWarning")

GENOME = random_text("ACGT", 900)
GFF = "##gff-version 3\n"
GENES = {
    "late": ("+", [(601, 840)]),
    "minus": ("-", [(31, 330)]),
    "spliced": ("+", [(250, 260), (500, 599)]),
    "shifted": ("+", [(300, 310), (310, 340)]),
    "outer": ("+", [(101, 130), (861, 890)]),
}


def random_reads(seed, count=150, letters="AACCGGTTN="):
    """Reads with every operation and flag, whose few names make pairs of all kinds."""
    chance, reads = random.Random(seed), []
    centres = [chance.randrange(1, 500) for _ in range(count // 2 + 1)]
    for _ in range(count):
        name = chance.randrange(len(centres))
        operations = [(chance.randint(1, 30), "M")]
        operations += [
            (chance.randint(1, 9), chance.choice("MM=XIDDNP")) for _ in range(chance.randrange(6))
        ]
        operations += [(240, "N"), (20, "M")] * (chance.random() < 0.1)
        operations = (
            [(2, "H"), (3, "S")][chance.randrange(3) :]
            + operations
            + [(2, "S")][chance.randrange(2) :]
        )
        size = sum(n for n, kind in operations if kind in "MIS=X")
        reads.append(
            Read(
                f"r{name}",
                chance.choice([0, 16, 4, 256, 512, 1025, 2049, *[65, 99, 147, 145] * 4]),
                centres[name] + chance.randrange(35),
                "".join(f"{n}{kind}" for n, kind in operations),
                "".join(chance.choices(letters, k=size)),
                "*" if chance.random() < 0.1 else "".join(chance.choices("!+45:???I~", k=size)),
                chance.choice([0, 30, 60]),
            )
        )
    return sorted(reads, key=lambda read: read.position)


def counts_in(profile):
    columns = {x: profile[x] for x in profile.symbols} | {"-": profile.gaps, "?": profile.missing}
    return [
        (int(at), +Counter({symbol: int(x[row]) for symbol, x in columns.items()}))
        for row, at in enumerate(profile.position)
    ]


def measured(path, region=None, **thresholds):
    reads = se.open_alignments(path, region=region, **thresholds)
    return counts_in(se.column_entropy(reads, reference={"c": GENOME}, counts=True))


def annotation(save, genes, sequence="c"):
    lines = (
        f"{sequence}\t.\tCDS\t{first}\t{last}\t.\t{strand}\t0\tID={name};gene={name}\n"
        for name, (strand, parts) in genes.items()
        for first, last in parts
    )
    return se.read_genes(save("genes.gff", GFF + "".join(lines)))


@pytest.fixture(params=["as usual", "in small pieces", "on disk"])
def _sizes(request, monkeypatch):
    if request.param != "as usual":
        monkeypatch.setattr(aligned_reads, "_LETTERS_PER_BATCH", 900)
        monkeypatch.setattr(pileup, "SITES_PER_BLOCK", 256)
        monkeypatch.setattr(pileup_genes, "_BASES_PER_GROUP", 1)
    if request.param == "on disk":
        monkeypatch.setattr(mates, "_MOST_BYTES", 600)
        monkeypatch.setattr(mates, "_BITS_PER_LEVEL", 1)
        monkeypatch.setattr(mates, "_MOST_POSITIONS", 60)


thresholds = st.fixed_dictionaries(
    {"min_quality": st.sampled_from([0, 20, 21, 24, 40]), "min_mapq": st.sampled_from([0, 30, 31])}
)
frequencies = st.sampled_from([0, 0.25, 0.4])


@pytest.mark.usefixtures("_sizes")
@settings(max_examples=25)
@given(st.integers(0, 9999), thresholds, frequencies)
def test_bases_are_counted_as_the_rule_reads(save, seed, limits, min_frequency):
    reads = random_reads(seed)
    expected = twin.base_counts(twin.rows_of(reads, GENOME, **limits), min_frequency)
    found = measured(save("a.sam", sam(reads, c=900)), min_frequency=min_frequency, **limits)
    assert found == list(expected.items())


@pytest.mark.usefixtures("_sizes")
@pytest.mark.parametrize("seed", range(4))
def test_codons_are_counted_as_the_rule_reads(save, seed):
    reads, min_frequency = random_reads(seed, 400, "AAAC"), seed % 2 / 5
    opened = se.open_alignments(
        save("a.sam", sam(reads, c=900)), min_frequency=min_frequency, min_depth=2
    )
    reference, rows = {"c": GENOME}, twin.rows_of(reads, GENOME)
    options = {
        "genes": annotation(save, GENES),
        "reference": reference,
        "counts": True,
        "genetic_code": 6,
    }
    codons = se.codon_entropy(opened, **options)
    assert sorted(x.name for x in codons.genes) == sorted(GENES)
    for name, (strand, parts) in GENES.items():
        own, minus = codons.take(codons.gene == name), strand == "-"
        positions = [x for first, last in parts for x in range(first, last + 1)][
            :: -1 if minus else 1
        ]
        assert len(own) == len(positions) // 3
        protein = dict(counts_in(se.column_entropy(opened, gene=name, **options)))
        for row in range(len(own)):
            places = positions[3 * row : 3 * row + 3]
            counts = twin.triplet_counts(rows, places, minus, min_frequency)
            meaning = {x: translate(x, 6, gap="-") if x != "?" else x for x in counts}
            amino_acids = Counter(map(meaning.get, counts.elements()))
            assert protein.get(row + 1) == (amino_acids or None)
            gaps, _ = counts.pop("---", 0), counts.pop("?", 0)
            assert (own.counted[row], own.gaps[row], own.position[row]) == (
                counts.total(),
                gaps,
                places[0],
            )
            is_scored = counts and counts.total() + gaps >= 2
            assert own.codon_entropy[row] == near(
                se.shannon(list(counts.values())) if is_scored else math.nan
            )
            [triplet] = twin.triplet_counts([dict(enumerate(GENOME, 1))], places, minus)
            assert own.residue[row] == translate(triplet, 6)


@pytest.mark.usefixtures("_sizes")
@pytest.mark.parametrize("form", ["sam", "bam", "cram"])
def test_regions_list_all_their_positions_with_or_without_an_index(save, form):
    reads = random_reads(1, 300, "ACGT")
    reads = [x for x in reads if x.qualities != "*" and x.flag != 4 and "P" not in x.cigar]
    expected, path = twin.base_counts(twin.rows_of(reads, GENOME)), save("a.sam", sam(reads, c=900))
    if form != "sam":
        genome = save("c.fa", f">c\n{GENOME}\n")
        pysam.view("-O", form, "-T", genome, "-o", path := f"a.{form}", "a.sam", catch_stdout=False)
        pysam.index(path)
    spans = [(1, 700), (20, 30), (250, 520), (260, 270), (510, 515), (880, 900)]
    found = measured(path, [f"c:{first}-{last}" for first, last in reversed(spans)])
    assert found == [
        (x, expected.get(x, {})) for first, last in spans for x in range(first, last + 1)
    ]


def test_a_read_in_two_distant_regions_of_an_indexed_file_counts_once(save):
    reads = [Read("a", 0, 10, "1M90000N1M", "AC"), Read("b", 0, 90011, "1M", "G")]
    pysam.view("-b", "-o", "a.bam", save("a.sam", sam(reads, c=10**5)), catch_stdout=False)
    pysam.index("a.bam")
    opened = se.open_alignments("a.bam", region=["c:10-10", "c:90011-90011"])
    assert counts_in(se.column_entropy(opened, counts=True)) == [
        (10, {"A": 1}),
        (90011, {"C": 1, "G": 1}),
    ]


def test_a_codon_at_the_edge_of_a_region_has_its_other_exon(save):
    reads = [Read("p", 65, 1, "4M", "ATGG"), Read("p", 129, 5, "1M95N2M", "TCA")]
    opened = se.open_alignments(save("a.sam", sam(reads, c=900)), region="c:102-102", min_depth=1)
    codons = se.codon_entropy(opened, annotation(save, {"g": ("+", [(1, 4), (101, 105)])}))
    assert (codons.codon.tolist(), codons.consensus.tolist()) == ([2], ["A"])


@pytest.fixture
def two_strains(save):
    """Fifteen reads of MKP and five of MEP on the second of three sequences, and one on the third."""
    letters = ["ATGAAACCC"] * 15 + ["ATGGAACCT"] * 5
    reads = [Read(f"r{n}", 0, 4, "9M", x, sequence="b") for n, x in enumerate(letters)]
    return save("a.sam", sam([*reads, Read("r", 0, 1, "2M", "AC")], a=20, b=15, c=5))


BITS = -(0.75 * math.log2(0.75) + 0.25 * math.log2(0.25))
PI = 15 * 5 / math.comb(20, 2)


def test_a_shallow_site_has_counts_and_no_scores(two_strains):
    profile = se.column_entropy(se.open_alignments(two_strains))
    assert profile.alignment.tolist() == [*"b" * 9, "c", "c"]
    assert profile.counted.tolist() == [*[20] * 9, 1, 1]
    assert profile.consensus.tolist() == [*"ATGAAACCC", None, None]
    assert profile.entropy == near([0, 0, 0, BITS, 0, 0, 0, 0, BITS, math.nan, math.nan])
    assert set(profile.file) == {"a.sam"}
    assert se.column_entropy(se.open_alignments(two_strains), variable=True).position.tolist() == [
        7,
        12,
    ]
    assert se.column_entropy(se.open_alignments(two_strains), range="2-5").position.tolist() == [
        4,
        5,
        2,
    ]


def test_diversity_by_sequence_region_window_and_gene(two_strains, save):
    def rows(region=None, **options):
        found = se.diversity(se.open_alignments(two_strains, region=region), **options)
        return list(
            zip(
                found.alignment,
                found.start,
                found.end,
                found.rows,
                found.sites,
                found.pi,
                strict=True,
            )
        )

    assert rows() == [("b", 0, 15, 20, 9, near(2 * PI / 9)), ("c", 0, 5, 1, 0, near(math.nan))]
    assert rows(save("r.bed", "b\t5\t8\na\t0\t2\nb\t6\t7\n")) == [
        ("a", 0, 2, 0, 0, near(math.nan)),
        ("b", 5, 8, 20, 3, near(PI / 3)),
        ("b", 6, 7, 20, 1, near(PI)),
    ]
    assert [x[-1] for x in rows("b", window=5, step=5)] == near([0, PI / 5, PI / 2])
    genes = annotation(save, {"g": ("+", [(4, 12)])}, "b")
    assert rows(genes=genes) == [("b", 3, 12, 20, 9, near(2 * PI / 9))]
    assert rows(genes=genes, gene="g") == [("b", 0, 3, 20, 3, near(PI / 3))]
    assert rows(genes=genes, gene="g", range="2-3") == [("b", 1, 3, 20, 2, near(PI / 2))]
    assert rows("b", translate=True) == [("b", 0, 5, 20, 3, near(PI / 3))]


def test_genes_belong_to_the_sequence_that_they_name(two_strains, save):
    opened, genes = se.open_alignments(two_strains), {"g": ("+", [(4, 12)])}
    with pytest.warns(se.InputWarning, match="the reads on 'c' are left out"):
        codons = se.codon_entropy(opened, annotation(save, genes, "b"))
    assert (codons.entropy, codons.codon_entropy) == (near([0, BITS, 0]), near([0, BITS, BITS]))
    assert len(se.column_entropy(opened, genes=annotation(save, genes, "b"))) == 11
    with pytest.raises(
        se.InputError, match="genes on 'x', but the reads are aligned to 'a', 'b', 'c'"
    ):
        se.codon_entropy(opened, annotation(save, genes, "x"))


def test_a_wrong_reading_frame_is_refused(save):
    path = save("a.sam", sam([Read("r", 0, 1, "9M", "TAATAACCC")] * 20, c=9))
    with pytest.raises(se.InputError, match="reading frame looks wrong"):
        se.codon_entropy(se.open_alignments(path))


def test_a_chromosome_streams_but_is_no_reading_frame(save):
    path = save("a.sam", sam([Read("r", 0, 7, "1M200000000N1M", "AC")], c=2 * 10**9))
    assert se.column_entropy(se.open_alignments(path)).position.tolist() == [7, 200_000_008]
    with pytest.raises(se.InputError, match="not taken as one reading frame"):
        se.codon_entropy(se.open_alignments(path))


@pytest.mark.parametrize(
    ("reads", "message"),
    [
        ([], "no read was counted"),
        ([Read("r", 0, 1, "2M", "AC", "++")], "missing, at `min_quality=20`"),
        ([Read("r", 0, 1, "2M", "AC")] * 19, "the deepest has 19 reads"),
        ([Read("r", 0, 2, "3M", "ACG")] * 20, "past the end of 'c'"),
    ],
)
def test_a_result_that_says_little_warns_why(save, reads, message):
    with pytest.warns(se.InputWarning, match=message):
        profile = se.column_entropy(se.open_alignments(save("a.sam", sam(reads, c=3))))
    assert len(profile) == (2 if reads else 0)


def depths(batches):
    """Count reads of nine bases, each given as its name and its start."""
    packed = (
        pack_reads([(name, start, start + 9, "9M", "ACGTACGTA", None) for name, start in own], None)
        for own in batches
    )
    tally = BaseTally()
    for rows, _ in mates.rows_of_reads(packed):
        count_rows(rows, tally, 200, 0)
    return tally.pages[0].counts.sum(axis=1)


def test_memory_does_not_grow_with_depth(monkeypatch):
    monkeypatch.setattr(mates, "_MOST_BYTES", 100_000)

    def peak(pairs):
        reads = ((f"r{n}", start) for start in (0, 5) for n in range(pairs))
        tracemalloc.start()
        found = depths(iter(lambda: list(itertools.islice(reads, 500)), []))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert found[:15].tolist() == [pairs] * 14 + [0]
        return most

    assert peak(25_000) - peak(5_000) < 500_000  # holding them takes 1.6 MB more


def test_reads_that_have_been_passed_do_not_go_to_disk(monkeypatch):
    """Ten positions' reads must wait, which fit, though twenty positions' would not."""
    monkeypatch.setattr(mates, "_MOST_BYTES", 1_500 * 80)
    monkeypatch.delattr(mates.tempfile, "TemporaryFile")
    found = depths([(f"r{start}.{n}", start) for n in range(100)] for start in range(100))
    assert found[8:100].tolist() == [900] * 92


def test_a_read_too_long_for_the_limit_waits_in_memory(monkeypatch):
    monkeypatch.setattr(mates, "_MOST_BYTES", 10)
    assert depths([[("a", 0), ("b", 0)], [("b", 2), ("a", 3)]])[:13].tolist() == [2] * 11 + [1, 0]


def test_reads_of_one_name_pair_off_in_turn():
    assert depths([[("same", 0)] * 1_001])[0] == 501


def test_a_cluster_gives_the_same_rows(two_strains, save):
    distributed = pytest.importorskip("distributed")
    genome = se.open_reference(save("g.fa", f">b\n{GENOME[:15]}\n>c\n{GENOME[:5]}\n"))
    opened = se.open_alignments([two_strains] * 2, region="b:6-8")
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **settings) as cluster:
        address = cluster.scheduler_address
        blocks = se.stream_column_entropy(opened, reference=genome, scheduler=address)
        profile = se.Profile.joined(blocks)
    assert profile.entropy == near([0, BITS, 0] * 2)
    assert "".join(profile.residue) == GENOME[5:8] * 2


def test_a_range_limits_diversity(two_strains):
    found = se.diversity(se.open_alignments(two_strains), range="5-8")
    assert (found.start[0], found.end[0], found.sites[0], found.pi[0]) == (4, 8, 4, near(PI / 4))


def test_a_lone_sequence_takes_the_genes_of_another_name_if_it_is_as_long(save):
    path = save("a.sam", sam([Read("r", 0, 1, "9M", "ATGAAACCC")] * 20, c=9))

    def codons(length):
        text = f"##sequence-region x 1 {length}\nx\t.\tCDS\t1\t9\t.\t+\t0\tName=g\n"
        return se.codon_entropy(se.open_alignments(path), se.read_genes(save("a.gff", text)))

    with pytest.warns(se.InputWarning, match="its 'x' is taken for 'c'"):
        assert "".join(codons(9).consensus) == "MKP"
    with pytest.raises(se.InputError, match="genes on 'x'"):
        codons(10)


def test_an_indexed_genome_gives_the_residues(two_strains, save):
    genome = save("g.fa", f">a\n{'A' * 20}\n>b\nTTTATGCA\nACCGTTT\n>c\nGGGGG\n")
    pysam.faidx(genome)
    profile = se.column_entropy(
        se.open_alignments(two_strains), reference=se.open_reference(genome)
    )
    assert "".join(profile.residue) == "ATGCAACCG" + "GG"
