import numpy as np
import pandas as pd
import pytest

import seqentropy as se
from support import DATA, near

TENNIS = pd.read_csv(DATA / "tennis.csv")
TENNIS_TREE = """\
outlook = sunny
|   humidity = high: no (3.0)
|   humidity = normal: yes (2.0)
outlook = overcast: yes (4.0)
outlook = rain
|   wind = weak: yes (3.0)
|   wind = strong: no (2.0)"""


@pytest.mark.parametrize("algorithm", ["c4.5", "id3"])
@pytest.mark.parametrize("criterion", ["ratio", "gain", "gini"])
def test_tennis_roots_at_outlook(algorithm, criterion):
    assert (
        str(se.DecisionTree.fit(TENNIS, target="play", algorithm=algorithm, criterion=criterion))
        == TENNIS_TREE
    )


def test_a_missing_or_unseen_value_asks_every_branch():
    tree = se.DecisionTree.fit(TENNIS.drop(columns="play"), TENNIS["play"])
    with pytest.warns(se.InputWarning, match="'fog'"):
        found = tree.predict(
            {"outlook": [None, "fog"], "humidity": ["high"] * 2, "wind": ["strong"] * 2}
        )
    assert (found.predicted.tolist(), found.probability.tolist()) == (
        ["no"] * 2,
        near([10 / 14] * 2),
    )


def test_a_training_row_with_an_unknown_is_shared_out():
    tree = se.DecisionTree.fit({"x": [*"pppqqqqqq", None]}, list("aaabbbbbba"))
    assert str(tree) == "x = p: a (3.33)\nx = q: b (6.67/0.67)"


def test_pruning_finds_the_planted_rule_and_drops_the_noise():
    assay = se.read_table(DATA / "synthetic_assay.csv")
    pruned, grown = (
        se.DecisionTree.fit(assay, target="outcome", prune=x, min_cases=1) for x in (True, False)
    )
    assert {attribute.name for attribute in pruned.attributes} == {"dose", "strain"}
    assert pruned.leaves <= grown.leaves


def test_a_matrix_and_numeric_labels_work_as_in_scikit_learn():
    rows, labels = np.array([[0, 5], [1, 5], [8, 5], [9, 5]]), np.array([0, 0, 1, 1])
    assert se.DecisionTree.fit(rows, labels).predict(rows).predicted.tolist() == [0, 0, 1, 1]


def test_a_value_of_training_is_never_a_mark_of_missing(save):
    tree = se.DecisionTree.fit({"region": ["EU", "EU", "NA", "NA"]}, list("aabb"))
    assert tree.predict(se.read_table(save("a", "id,region\n1,NA\n2,EU\n"))).predicted.tolist() == [
        "b",
        "a",
    ]


def test_huge_numbers_are_cut_and_printed_exactly():
    low = 1700000000000009.0
    tree = se.DecisionTree.fit({"t": [low, low, *[np.nextafter(low, np.inf)] * 2]}, list("aabb"))
    assert str(tree).startswith("t <= 1700000000000009: a")


def test_a_tree_finds_its_reference_among_domains_of_one_protein(save):
    rows = se.read_alignment(save("a.fa", ">P/1-2\nAC\n>P/11-12\nAC\n>Q/1-2\nGC\n>R/1-2\nGC\n"))
    tree = se.DecisionTree.fit(rows, list("xxyy"), reference="P/1-2")
    assert tree.predict(rows).predicted.tolist() == list("xxyy")


def test_tiny_numbers_can_be_split():
    assert str(se.DecisionTree.fit({"p": [1e-12, 2e-12, 8e-12, 9e-12]}, list("aabb"))).startswith(
        "p <= 2e-12: a"
    )


def test_folds_go_by_row_number():
    found = se.cross_validate({"x": list("ppqqrr")}, list("aabbcc"), folds=2, algorithm="id3")
    assert (found.rows[0], found.correct[0]) == (6, 6)


@pytest.mark.parametrize("column", [[1, 2, 3, 4], ["p", "q", None, "q"]])
def test_id3_points_to_c45(column):
    with pytest.raises(se.InputError, match=r"c4\.5"):
        se.DecisionTree.fit({"x": column}, list("aabb"), algorithm="id3")


def test_a_table_must_have_what_the_tree_tests():
    with pytest.raises(se.InputError, match="'wind'"):
        se.DecisionTree.fit(TENNIS, target="play").predict(TENNIS.drop(columns="wind"))


def test_a_tree_follows_its_reference_into_another_alignment():
    tree = se.DecisionTree.fit(["ACGT", "ACGT", "ACAT", "ACAT"], list("xxyy"), reference="1")
    assert tree.predict(["A--CGT", "AGGCAT"]).predicted.tolist() == ["x", "y"]


def test_only_a_reference_without_gaps_can_be_left_out():
    rows, groups = ["ACGT", "ACGT", "ACAT", "ACAT"], list("xxyy")
    tree = se.DecisionTree.fit(rows, groups, reference="4")
    assert tree.predict(["ACAT", "ACGT"]).predicted.tolist() == ["y", "x"]
    tree = se.DecisionTree.fit([f"-{row}" for row in rows], groups, reference="4")
    with pytest.raises(se.InputError, match="'4'"):
        tree.predict(["AACGT"])


@pytest.mark.parametrize(
    ("reference", "rows", "cause"),
    [(None, ["ACGTA"], "4 columns"), ("4", ["ACGTA"], "'4'"), ("1", ["AACGT"], "1-5")],
)
def test_another_numbering_is_refused(reference, rows, cause):
    tree = se.DecisionTree.fit(["ACGT", "ACGT", "ACAT", "ACAT"], list("xxyy"), reference=reference)
    with pytest.raises(se.InputError, match=cause):
        tree.predict(rows)


def test_one_fit_gives_the_tree_and_its_validation():
    # Without its fold, the lone row of class b cannot be learned.
    tree = se.DecisionTree.fit({"x": list("ppppq")}, list("aaaab"), folds=5, algorithm="id3")
    found = tree.validation
    assert (tree.leaves, found.rows, found.correct, found.accuracy) == (2, 5, 4, 0.8)


def test_the_text_gives_the_textbooks_entropies_on_request():
    lines = str(se.DecisionTree.fit(TENNIS, target="play").with_entropy()).splitlines()
    assert lines[:3] == [
        "all rows [entropy 0.940, gain 0.247]",
        "outlook = sunny [entropy 0.971, gain 0.971]",
        "|   humidity = high: no (3.0) [entropy 0.000]",
    ]


def test_a_tree_is_written_as_text_or_saved(tmp_path):
    tree = se.DecisionTree.fit(TENNIS, target="play")
    se.write(tree, tmp_path / "a.txt")
    se.write(tree, tmp_path / "a.json")
    assert (tmp_path / "a.txt").read_text() == TENNIS_TREE + "\n"
    assert str(se.read_tree(tmp_path / "a.json")) == TENNIS_TREE


def test_pruning_raises_a_subtree_into_its_parents_place():
    """The trees are those of Weka's J48, without and with subtree raising."""
    columns, labels = (
        {"u": list("qqqpqpqqqq"), "v": list("pppqqpppqq"), "w": list("qppqqpqqqq")},
        list("aaabaababb"),
    )
    assert str(se.DecisionTree.fit(columns, labels, prune=False)).splitlines() == [
        "w = q",
        "|   v = p: a (3.0/1.0)",
        "|   v = q: b (4.0/1.0)",
        "w = p: a (3.0)",
    ]
    assert str(se.DecisionTree.fit(columns, labels)) == "v = p: a (6.0/1.0)\nv = q: b (4.0/1.0)"


def test_of_two_equally_heavy_branches_the_last_is_tried_for_raising():
    """The tree is that of Weka's J48."""
    columns = {
        name: list(values)
        for name, values in {
            "u": "pqpqpqpqpqpqpq",
            "v": "ppqpqqpqppqpqq",
            "w": "qqqppqppqqppqp",
        }.items()
    }
    tree = se.DecisionTree.fit(columns, list("baaabaaabbbbab"))
    assert str(tree).splitlines() == [
        "u = p",
        "|   v = p: b (3.0/1.0)",
        "|   v = q",
        "|   |   w = q: a (2.0)",
        "|   |   w = p: b (2.0)",
        "u = q: a (7.0/3.0)",
    ]
