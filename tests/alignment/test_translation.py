"""A gene's amino acids as a source of counts, for every view."""

import random

import numpy as np
import pytest
from Bio.Seq import Seq, reverse_complement

import seqentropy as se
from seqentropy.alignment.genes import Gene, Part
from support import DATA, fasta, near
from twins.counts import bits

CODONS = ["GCT", "GAA", "AAA", "TGG", "CTT", "CAT", "ATG", "GGT", "---", "ANA", "A-A"]
_chance = random.Random(1)
GENES = [
    "ATG"
    + "".join(_chance.choices(CODONS[i % 5 :][: 3 + 4 * (i % 2)], k=1)[0] for i in range(20))
    + "TGG"
    for _ in range(12)
]
PROTEINS = [
    "".join(
        "-" if x == "---" else str(Seq(x).translate()) if set(x) <= set("ACGT") else "X"
        for x in (gene[i : i + 3] for i in range(0, len(gene), 3))
    )
    for gene in GENES
]
GENOMES = ["CC" + reverse_complement(gene) + "GGGA" for gene in GENES]
GROUPS = "xy" * 6
VIEWS = {
    "columns": lambda rows, **x: se.column_entropy(rows, weights="henikoff", **x).conservation,
    "words": lambda rows, **x: se.column_entropy(rows, k=3, **x).entropy,
    "coverage": lambda rows, **x: se.column_entropy(rows, min_coverage=0.85, **x).counted,
    "diversity": lambda rows, **x: se.diversity(rows, window=5, groups=GROUPS, **x).pi,
    "conserved": lambda rows, **x: se.conserved_regions(rows, window=3, **x).matching,
    "covary": lambda rows, **x: se.covariation(rows, range="3-12", **x).mi,
    "gain": lambda rows, **x: se.attribute_gains(rows, GROUPS, **x).gain,
    "trim": lambda rows, **x: se.trim(rows, max_gaps=0.1, **x).letters.ravel(),
}


@pytest.fixture
def minus_gene(save):
    return se.read_genes(save("a.gff", "g\t.\tCDS\t3\t68\t.\t-\t0\tgene=back\n"))


@pytest.mark.parametrize("view", VIEWS)
def test_a_gene_gives_what_its_protein_alignment_gives(view, minus_gene):
    expected = VIEWS[view](PROTEINS, alphabet="protein").tolist()
    assert np.nanmax(expected) > np.nanmin(expected)
    assert VIEWS[view](GENOMES, genes=minus_gene, gene="back").tolist() == near(expected)
    assert VIEWS[view](GENES, translate=True).tolist() == near(expected)


def test_positions_are_codons_and_residues_the_references():
    profile = se.column_entropy(["ATGC--TT", "ATGCAATT"], translate=True, reference="1")
    assert (profile.position.tolist(), profile.residue.tolist()) == ([1, 2], ["M", "L"])


def test_only_a_whole_deleted_codon_is_a_gap():
    rows = [f"ATG{x}TGG" for x in ("AAA", "AAG", "GAA", "---", "A-A", "ANA")] + ["------TGG"]
    found = se.codon_entropy(rows, reference="3", counts=True, variable=True, gaps="symbol")
    assert [found[x].tolist() for x in ("codon", "position", "residue", "gaps", "K", "E")] == [
        [2], [4], ["E"], [1], [2], [1],
    ]  # fmt: skip
    assert (found.entropy[0], found.codon_entropy[0]) == near((bits([2, 1, 1]), 2))
    assert se.codon_entropy(rows, keep_end_gaps=True).gaps.tolist() == [1, 2, 0]


def test_a_deleted_codon_tells_lineages_apart():
    found = se.codon_entropy(["ATGAAAGGT"] * 3 + ["ATG---GGT"] * 3, groups="xxxyyy")
    assert found.divergence.tolist() == [0, 0, 1, 1, 0, 0]


def test_a_reference_on_the_minus_strand_is_complemented(save):
    genes = se.read_genes(save("a.gff", "g\t.\tCDS\t11\t19\t.\t+\t0\tgene=g\n"))
    found = se.codon_entropy({"g/19-11": reverse_complement("ATGAAACAT")}, genes)
    assert ("".join(found.consensus), "".join(found.residue)) == ("MKH", "MKH")
    assert found.position.tolist() == [11, 14, 17]


def test_a_range_of_one_gene_is_in_codons(minus_gene):
    found = se.codon_entropy(GENOMES, genes=minus_gene, gene="BACK", range="21-22")
    assert (found.codon.tolist(), found.position.tolist()) == ([21, 22], [8, 5])


def test_one_lost_gene_warns_but_a_wrong_frame_is_refused(save):
    genes = se.read_genes(save("a.gff", "g\t.\tCDS\t1\t15\t.\t+\t0\tgene=g\n"))
    with pytest.warns(se.InputWarning, match="stop at 'g codon 2'"):
        assert se.column_entropy(["ATGTAAAAAAAAAAA"], genes=genes, gene="g").consensus[1] == "*"
    with pytest.raises(se.InputError, match="frame"):
        se.column_entropy(["ATGTAATAGTGAAAA"], genes=genes, gene="g")


def test_an_unknown_gene_lists_those_there_are(minus_gene):
    with pytest.raises(se.InputError, match=r"no gene 'S'.*'back'"):
        se.column_entropy(GENOMES, genes=minus_gene, gene="S")


def test_a_phase_skips_bases_of_the_first_part_whichever_strand_the_next_is_on():
    gene = Gene("x", (Part(1, 3), Part(7, 10, minus=True)), phase=1)
    positions, is_complemented = gene.bases()
    assert positions.tolist() == [2, 3, 10, 9, 8, 7]
    assert is_complemented.tolist() == [False] * 2 + [True] * 4


def test_segments_find_their_own_genes(save):
    files = save("ha.fa", ">h\nATGAAA\n>x\nATGGAA\n"), save("na.fa", ">n\nCTGG\n")
    gff = "h\t.\tCDS\t1\t6\t.\t+\t0\tgene=HA\nn\t.\tCDS\t2\t4\t.\t+\t0\tgene=NA1\n"
    found = se.codon_entropy(se.open_alignments(files), se.read_genes(save("a.gff", gff)))
    assert list(zip(found.alignment, found.gene, found.residue, found.entropy, strict=True)) == [
        ("ha", "HA", "M", 0), ("ha", "HA", "K", 1), ("na", "NA1", "W", 0),
    ]  # fmt: skip


def test_one_gene_is_measured_in_the_segment_that_has_it(run, save):
    ha, na = save("ha.fa", ">h\nATGAAA\n>x\nATGGAA\n"), save("na.fa", ">n\nCTGG\n")
    gff = save("a.gff", "h\t.\tCDS\t1\t6\t.\t+\t0\tgene=HA\nn\t.\tCDS\t2\t4\t.\t+\t0\tgene=NA1\n")
    for command in ("columns", "codons", "diversity"):
        alone = run(command, ha, "--genes", gff, "--gene", "HA").out.splitlines()
        among = run(command, na, ha, "--genes", gff, "--gene", "HA").out.splitlines()
        assert [x[: len(y)] for x, y in zip(among, alone, strict=True)] == alone
    for files, gene, cause in [
        ([na], "HA", "'HA' lies on 'h', and not within the positions 1-4 of 'n'"),
        ([na, na], "HA", "none of the files is the segment that has 'HA'"),
        ([ha, na], "PB2", "no gene 'PB2', as --gene asks. The genes are 'HA', 'NA1'."),
    ]:
        assert cause in run("columns", *files, "--genes", gff, "--gene", gene, status=1).err


def test_a_tree_of_one_gene_applies_to_new_genomes_with_other_insertions(save):
    virus = se.read_alignment(DATA / "synthetic_virus.fa.gz")
    genes, hosts = (
        se.read_genes(DATA / "synthetic_virus.gff"),
        se.read_groups(DATA / "synthetic_hosts.tsv"),
    )
    se.write(se.DecisionTree.fit(virus, groups=hosts, genes=genes, gene="env"), "host.json")
    tree = se.read_tree("host.json")
    assert str(tree) == "226 = A: pig (33.0)\n226 = G: bird (27.0)"
    rows = {
        name: row.tobytes().decode() for name, row in zip(virus.ids, virus.letters, strict=True)
    }
    shifted = {
        x: row[:9] + ("--" if x == "reference" else "GG") + row[9:] for x, row in rows.items()
    }
    new = save("new.fa", "".join(f">{x}\n{row}\n" for x, row in shifted.items()))
    assert tree.predict(se.open_alignments(new)).predicted.tolist() == [hosts[x] for x in rows]


def test_a_tree_numbered_by_a_reference_file_needs_no_such_row(save):
    reference = se.open_reference(save("r.fa", ">r/11-13\nA-CT\n"))
    tree = se.DecisionTree.fit(["AACT"] * 2 + ["AAGT"] * 2, "xxyy", reference=reference)
    se.write(tree, "tree.json")
    assert str(tree).startswith("12 = C")
    for rows in (["TTGT", "TTCT"], {"r/11-13": "ACT", "new": "AGT"}.items()):
        text = fasta(*rows) if isinstance(rows, list) else "".join(f">{x}\n{y}\n" for x, y in rows)
        found = se.read_tree("tree.json").predict(se.open_alignments(save("new.fa", text)))
        assert sorted(found.predicted) == ["x", "y"]
        assert found.predicted[0] == ("y" if isinstance(rows, list) else "x")


def test_a_tree_of_dna_applies_to_rna():
    tree = se.DecisionTree.fit(["AT", "AT", "AC", "AC"], "xxyy")
    assert tree.predict(["AU", "AC"]).probability.tolist() == [1, 1]
