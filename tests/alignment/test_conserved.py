from pathlib import Path

import pytest

import seqentropy as se
from support import near
from twins.counts import bits


def by_column(*columns):
    return list(map("".join, zip(*columns, strict=True)))


def test_the_best_windows_come_first_and_never_overlap():
    rows = by_column("ACGT", "AAAC", "AAAA", "AAAA", "AAAA", "ACGT", "AACC", "AAAA")
    found = se.conserved_regions(rows, window=2)
    assert list(zip(found.start, found.end, strict=True)) == [(2, 4), (6, 8), (4, 6), (0, 2)]
    assert found.conservation.tolist() == near([1, 0.75, 0.5, (1 - bits([3, 1]) / 2) / 2])


def test_of_equal_windows_the_better_covered_wins_and_an_unscored_one_is_never_taken():
    found = se.conserved_regions(by_column("AAAN", "ANNN", "CCCC", "GGGG"), window=1)
    assert found.start.tolist() == [2, 3, 0]


@pytest.mark.parametrize(
    ("cover", "consensus", "matching"), [(0.5, "ACG", 2), (0.8, "RCG", 4), (0.95, "RYG", 5)]
)
def test_the_consensus_covers_each_site_and_says_how_many_rows_match(cover, consensus, matching):
    found = se.conserved_regions(by_column("AAGGGA", "CCCCCT", "GGGGNG"), window=3, cover=cover)
    assert (found.consensus[0], found.rows[0], found.matching[0]) == (consensus, 5, matching / 5)


def test_proteins_list_up_to_three_residues():
    found = se.conserved_regions(by_column("DDEEE", "FILMW", "STVVS"), window=3, alphabet="protein")
    assert (found.consensus[0], found.matching[0]) == ("[DE]x[SV]", 0.8)


def test_a_gap_or_an_insertion_never_matches():
    found = se.conserved_regions(["AC-GT", "AC-GT", "ACAGT", "A--GT"], window=4)
    assert (found.start[0], found.end[0], found.consensus[0]) == (0, 5, "ACGT")
    assert (found.rows[0], found.matching[0]) == (4, 0.5)


def test_weights_bear_on_the_consensus():
    rows = ["AAAAAAAAAC"] * 3 + ["CGTCGTCGTG", "GTCGTCGTCG"]
    plain, weighted = (
        se.conserved_regions(rows, window=1, range="10-10", cover=0.5, weights=x).consensus[0]
        for x in ("none", "identity")
    )
    assert (plain, weighted) == ("C", "G")


def test_windows_are_written_in_the_references_positions(save):
    found = se.conserved_regions({"r/101-104": "GA-CU", "b": "CAGCU"}, reference="r", window=3)
    for name in ("a.bed", "a.fa"):
        se.write(found, name)
    assert Path("a.bed").read_text() == "r\t101\t104\tACU\n"
    assert Path("a.fa").read_text() == ">r:102-104\nACU\n"


def test_a_window_wider_than_the_alignment_is_refused():
    with pytest.raises(se.InputError, match="only 4 main columns"):
        se.conserved_regions(["ACGT"])


def test_a_reference_that_counts_down_marks_the_minus_strand(save):
    found = se.conserved_regions({"r/104-101": "GACT", "b": "CACT"}, reference="r", window=3)
    for name in ("a.bed", "a.fa"):
        se.write(found, name)
    assert Path("a.bed").read_text() == "r\t100\t103\tACT\t0\t-\n"
    assert Path("a.fa").read_text() == ">r:103-101\nACT\n"


def test_codons_are_never_written_as_positions_of_the_genome(save):
    genes = se.read_genes(save("a.gff", "g\t.\tCDS\t4\t9\t.\t+\t0\tgene=S\n"))
    se.write(se.conserved_regions({"g": "CCCATGTGG"}, genes=genes, gene="S", window=2), "a.bed")
    assert Path("a.bed").read_text() == "S\t0\t2\tMW\n"
