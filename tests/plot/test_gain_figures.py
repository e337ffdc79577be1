import numpy as np
import pytest
from drawn import drawn_lines, drawn_texts, millimetres, records, spikes, text_faults
from matplotlib.figure import Figure

import seqentropy as se
from seqentropy.plot.spikes import PALE_BLUE, PALE_INK
from support import DATA, near

TENNIS = se.read_table(DATA / "tennis.csv")
RANDOM = np.random.default_rng(0)
NOISE = {f"measurement {number}": RANDOM.normal(size=300) for number in range(40)}
CLASSES = np.digitize(sum(list(NOISE.values())[:4]), [-1, 1])
SIZES = [None, "single", "double", (120, 80)]


def test_a_tree_gives_each_nodes_entropy_and_each_splits_gain():
    lines = drawn_lines(se.plot.tree(se.DecisionTree.fit(TENNIS, target="play")))
    texts = [line.text for line in lines]
    assert texts[texts.index("outlook") :][:3] == ["outlook", "H = 0.940", "gain = 0.247"]
    assert texts[texts.index("wind") :][:3] == ["wind", "H = 0.971", "gain = 0.971"]
    leaves = [line for line in lines if "), H" in line.text]

    def leaf_after(test):
        height = lines[texts.index(test)].centre[1]
        return min(leaves, key=lambda leaf: abs(leaf.centre[1] - height)).text

    assert list(map(leaf_after, ["= high", "= overcast", "= strong"])) == [
        "no (3), H = 0.000",
        "yes (4), H = 0.000",
        "no (2), H = 0.000",
    ]


def test_a_tree_of_one_leaf_keeps_its_users_text():
    tree = se.DecisionTree.fit({"x": [1, 1, 1]}, ["$a$", "$a$", "b"])
    assert drawn_texts(se.plot.tree(tree))[-1] == "$a$ (3/1), H = 0.918"


@pytest.mark.parametrize("size", SIZES)
def test_a_large_tree_is_cut_to_its_size_and_accounts_for_every_leaf(size):
    tree = se.DecisionTree.fit(NOISE, CLASSES)
    figure = se.plot.tree(tree, size=size)
    texts = drawn_texts(figure)
    hidden = sum(int(text.split()[1]) for text in texts if text.startswith("…"))
    assert hidden + sum("), H" in text for text in texts) == tree.leaves
    assert text_faults(figure) == []
    assert size != (120, 80) or millimetres(figure) == size


def test_a_size_that_holds_no_split_is_refused():
    with pytest.raises(se.OptionError, match="too small"):
        se.plot.tree(se.DecisionTree.fit(TENNIS, target="play"), size=(30, 30))


def test_a_tree_fits_a_users_axes():
    ax = Figure((8, 3)).subplots(1, 2)[1]
    figure = se.plot.tree(se.DecisionTree.fit(TENNIS, target="play"), ax=ax, title="Tennis")
    assert figure is ax.figure
    assert {"Tennis", "outlook"} <= set(drawn_texts(figure))
    assert text_faults(figure) == []


def test_bars_are_the_gains_with_the_highest_on_top():
    [ax] = se.plot.gains(se.attribute_gains(TENNIS, target="play")).axes
    names = [label.get_text() for label in ax.get_yticklabels()]
    assert names == ["outlook", "humidity", "wind", "temperature"]
    assert [bar.get_width() for bar in ax.patches] == near([0.247, 0.152, 0.048, 0.029], 5e-4)
    assert ax.yaxis_inverted()


@pytest.mark.parametrize("size", SIZES)
def test_bars_fit_their_size_and_star_what_is_significant(size):
    gains = se.attribute_gains(NOISE, CLASSES, permutations=999)
    figure = se.plot.gains(gains, size=size)
    assert text_faults(figure) == []
    assert sum(text.endswith("*") for text in drawn_texts(figure)) == 4


@pytest.mark.parametrize("size", SIZES)
def test_a_marker_is_named_and_tied_sites_are_not(size):
    rows = ["A" * 40 + "A", "A" * 40 + "A", "A" * 40 + "G", "G" * 40 + "G"]
    figure = se.plot.gains(se.attribute_gains(rows, list("xxyy")), size=size)
    assert [x.get_text() for x in figure.axes[0].texts if x.get_text().isdigit()] == ["41"]
    assert text_faults(figure) == []


def test_significant_sites_are_counted_where_none_has_room_for_a_star():
    rows = ["A" * 30] * 10 + ["G" * 20 + "A" * 10] * 10
    gains = se.attribute_gains(rows, list("x" * 10 + "y" * 10), permutations=999)
    assert "* q < 0.05: 20 of 30 sites" in drawn_texts(se.plot.gains(gains))


def test_dense_gain_and_divergence_are_a_mean_over_pale_spikes_with_the_marker_named():
    rows = ["A" * 601, "A" * 601, "A" * 600 + "G", "G" * 601]
    groups = dict(zip("abcd", "xxyy", strict=True))
    profile = se.column_entropy(records(**dict(zip("abcd", rows, strict=True))), groups=groups)
    for figure, pale, name in [
        (se.plot.gains(se.attribute_gains(rows, list("xxyy"))), PALE_BLUE, "601"),
        (se.plot.genome(profile), PALE_INK, "601 A/G"),
    ]:
        ax = figure.axes[0]
        # One of the two groups is split evenly: H(1/4) - 1/2.
        assert set(spikes(ax, pale).values()) == {0.311, 1}
        assert ax.lines[0].get_ydata()[:500] == near([0.311] * 500, 5e-4)
        assert [text.get_text() for text in ax.texts] == [name]
        assert any("ean of 10 positions" in text for text in drawn_texts(figure))
        assert text_faults(figure) == []


def test_a_tree_uses_the_room_that_a_layout_gives_its_axes():
    ax = Figure((8, 3), layout="constrained").subplots(1, 2)[1]
    figure = se.plot.tree(se.DecisionTree.fit(TENNIS, target="play"), ax=ax)
    assert {"humidity", "wind"} <= set(drawn_texts(figure))


def test_figures_of_an_alignments_sites_are_titled_by_its_groups():
    rows, groups = ["AAA", "AAC", "GGA", "GGC"], list("xxyy")
    tree = se.plot.tree(se.DecisionTree.fit(rows, groups))
    assert "Decision tree for 2 groups of sequences" in drawn_texts(tree)
    [ax] = se.plot.gains(se.select_attributes(rows, groups, select=2)).axes
    assert ax.get_title("left").endswith(": 4 sequences in 2 groups")
    assert [label.get_text() for label in ax.get_yticklabels()] == ["site 1"]
    assert text_faults(ax.figure) == []


@pytest.mark.parametrize("side", ["left", "center", "right"])
def test_a_users_title_stays_wherever_it_stands(side):
    ax = Figure().subplots()
    ax.set_title("Mine", loc=side)
    se.plot.gains(se.attribute_gains(TENNIS, target="play"), ax=ax)
    assert "".join(map(ax.get_title, ["left", "center", "right"])) == "Mine"
