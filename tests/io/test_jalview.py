import pytest

import seqentropy as se


def graph(profile, label):
    lines = [line.split("\t") for line in se.jalview_annotations(profile).splitlines()]
    [bars] = [line[-1] for line in lines if line[:2] == ["BAR_GRAPH", label]]
    return [float(bar) if bar else None for bar in bars.split("|")]


def test_values_stand_on_the_columns_that_jalview_shows_of_a2m(save):
    rows = se.read_alignment(save("a.a2m", ">a\nMK..VLWE\n>b\nMRaaVIWE\n"))
    assert graph(se.column_entropy(rows), "Entropy") == [0, 1, None, None, 0, 1, 0, 0]


def test_a_codons_value_stands_on_its_three_columns():
    profile = se.column_entropy(["ATGAAA", "ATGGAA"], translate=True)
    assert graph(profile, "Entropy") == [0, 0, 0, 1, 1, 1]


def test_an_insertion_or_overhang_of_one_row_has_a_low_bar():
    profile = se.column_entropy(["GAGA"] + ["-A-A"] * 3)
    assert graph(profile, "Information") == [0.5, 2, 0.5, 2]


def test_each_group_has_graphs_of_its_own():
    profile = se.column_entropy(["A", "C", "G", "G"], groups="xxyy")
    assert (graph(profile, "Entropy (x)"), graph(profile, "Entropy (y)")) == ([1], [0])


def test_several_alignments_are_refused(save):
    files = se.open_alignments([save("a.fa", ">a\nAC\n"), save("b.fa", ">b\nAC\n")])
    with pytest.raises(se.InputError, match="several"):
        se.write(se.stream_column_entropy(files), "a.jva")
