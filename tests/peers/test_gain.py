import random
import re
from pathlib import Path

import pytest

import seqentropy as se
from support import DATA, near

pytestmark = [pytest.mark.peers, pytest.mark.filterwarnings("ignore")]
WEKA = Path("/usr/share/java/weka.jar")


def noisy_table(seed):
    """Numbers and categories with holes, and a class that follows some of them loosely."""
    chance, lines = random.Random(seed), ["a,b,c,d,class"]
    for row in range(300):
        a, b, c, d = (
            round(chance.gauss(0, 1), 2),
            chance.randrange(9),
            chance.choice("pqrs"),
            chance.choice("uv"),
        )
        label = (
            chance.choice("xyz")
            if chance.random() < 0.25
            else "xyz"[(a > 0.3) + (c in "pq" and b > 3)]
        )
        lines.append(
            ",".join(
                ["?" if row and chance.random() < 0.08 else str(x) for x in (a, b, c, d)] + [label]
            )
        )
    return "\n".join(lines) + "\n"


def test_gain_and_cluster_entropy_are_scikit_learns():
    metrics, table = pytest.importorskip("sklearn.metrics"), se.read_table(DATA / "tennis.csv")
    values, labels = table["outlook"], table["play"]
    assert se.information_gain(values, labels, base="e") == near(
        metrics.mutual_info_score(values, labels)
    )
    assert se.conditional_entropy(values, labels) == near(
        (1 - metrics.homogeneity_score(labels, values)) * se.symbol_entropy(labels)
    )


def test_the_best_threshold_is_a_stumps():
    trees, table = pytest.importorskip("sklearn.tree"), se.read_table(DATA / "synthetic_assay.csv")
    stump = (
        trees.DecisionTreeClassifier(criterion="entropy", max_depth=1)
        .fit(table["dose"][:, None], table["outcome"])
        .tree_
    )
    ours = se.attribute_gains({"dose": table["dose"]}, table["outcome"])
    gain = stump.impurity[0] - stump.impurity[1:] @ stump.n_node_samples[1:] / table.rows
    assert [ours.threshold[0], ours.gain[0]] == near([stump.threshold[0], gain], 1e-6)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ([], []),
        (["--no-prune"], ["-U"]),
        (["--confidence", 0.1, "--min-cases", 4], ["-C", 0.1, "-M", 4]),
    ],
)
@pytest.mark.skipif(not WEKA.exists(), reason="needs weka")
def test_trees_are_j48s_line_for_line(seed, ours, theirs, peer, run, save):
    path = save("a.csv", noisy_table(seed))
    printed = peer(
        "java",
        "-cp",
        WEKA,
        "weka.classifiers.trees.J48",
        "-no-cv",
        "-t",
        path,
        *theirs,
        package="weka",
    )
    branches = [
        line
        for line in printed.splitlines()
        if re.match(r"[| ]*[abcd] [=<>]", line) and not line.endswith("(0.0)")
    ]
    assert run("tree", path, "--target", "class", *ours).out.splitlines() == branches
