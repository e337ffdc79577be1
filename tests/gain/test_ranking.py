import itertools
import math
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import seqentropy as se
from seqentropy.gain.dataset import from_table
from seqentropy.gain.permutations import GainKernel
from seqentropy.gain.splits import impurity_after_cuts
from support import DATA, near
from twins import gain as twins

ROWS = st.lists(st.tuples(st.none() | st.integers(0, 6), st.sampled_from("abc")), max_size=30).map(
    lambda rows: [(0, "a"), (0, "b"), *rows]
)


def best_cut_gain(values, labels):
    return max(
        twins.gain([None if x is None else x > cut for x in values], labels) for cut in range(7)
    )


@given(ROWS, st.booleans())
def test_gains_agree_with_their_twin(rows, nominal):
    values, labels = zip(*rows, strict=True)
    expected = (twins.gain if nominal else best_cut_gain)(values, labels)
    dataset = from_table({"x": values}, labels, None)
    kernel = GainKernel(dataset)
    assert se.information_gain(values, labels, nominal=nominal) == near(expected)
    assert kernel.of(dataset.codes[0], kernel.observed, numeric=not nominal)[0] == near(expected)


@given(ROWS, st.booleans())
def test_each_column_of_the_gains_agrees_with_its_definition(rows, nominal):
    values, labels = zip(*rows, (6, "a"), strict=True)
    gains = se.attribute_gains({"x": values}, labels, nominal=["x"] * nominal, base="e")
    if not nominal:
        distinct = sorted(set(values) - {None})
        splits = {
            (low + high) / 2: [None if x is None else x > low for x in values]
            for low, high in itertools.pairwise(distinct)
        }
        best = max(splits, key=lambda cut: round(twins.gain(splits[cut], labels), 9))
        assert gains.threshold == best
        values = splits[best]
    bits = twins.gain(values, labels)
    assert gains.known == len(values) - values.count(None)
    assert gains.gain == near(bits * math.log(2))
    assert gains.gain_ratio == near(bits / twins.entropy(values))
    assert gains.gini_gain == near(twins.gain(values, labels, twins.gini))
    assert gains.conditional_entropy == near(twins.conditional(values, labels) * math.log(2))


@given(st.lists(st.tuples(st.integers(0, 4), st.floats(0.01, 1)), min_size=2), st.booleans())
def test_cuts_of_weighted_rows_agree_with_their_twin(rows, gini):
    labels, weights = map(np.array, zip(*rows, strict=True))
    expected = twins.impurity_after_cuts(labels, weights, gini)
    assert impurity_after_cuts(labels, weights, gini=gini).tolist() == near(expected)


def test_detail_counts_each_class_by_value():
    columns = {"x": [1, 2, 8, 9, None], "site": ["C", "A", "A", "G", "A"]}
    assert se.attribute_gains(columns, list("pppqq")).detail.tolist() == [
        "p: low=3; q: high=1",
        "p: A=2, C=1; q: A=1, G=1",
    ]


def test_many_classes_take_memory_in_proportion_to_the_rows():
    labels = np.arange(20_000) // 20
    columns = {"x": np.arange(20_000) / 2, "id": [f"s{row // 2}" for row in range(20_000)]}
    tracemalloc.start()
    gains, cuts = se.attribute_gains(columns, labels), se.discretize(columns["x"], labels)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert gains.gain.tolist() == near([math.log2(1000), 1])
    assert cuts.tolist() == (np.arange(1, 1000) * 10 - 0.25).tolist()
    assert peak < 40e6  # one table of values by classes takes 160 MB


def test_each_column_of_a_tables_entropy():
    columns = {"x": [1, 2, 4, 8, 16, None], "y": [1, 3, 9, 27, 81, 243], "z": [*"aaabb", None]}
    found = se.table_entropy(columns | {"void": pd.Series([None] * 6, dtype="category")})
    assert (found.known.tolist(), found.distinct.tolist()) == ([5, 6, 5, 0], [5, 6, 2, 0])
    assert found.entropy.tolist() == near([math.log2(5), math.log2(6), 0.970951, math.nan], 1e-6)
    assert found.gini.tolist() == near([4 / 5, 5 / 6, 12 / 25, math.nan])
    # Van Es's estimate with a window of 2, from the spacings 4 - 1, 8 - 2 and 16 - 4.
    nats = math.log(6 / 2 * 6) + 1 / 2 + 1 / 3 + 1 / 4 + 1 / 5 + math.log(2 / 6)
    assert found.differential_entropy[[0, 2]].tolist() == near([nats / math.log(2), math.nan])


def test_the_textbook_cases():
    balls = se.attribute_gains(se.read_table(DATA / "balls.csv"), target="colour")
    tennis = se.attribute_gains(pd.read_csv(DATA / "tennis.csv"), target="PLAY")
    assert balls.gain.tolist() == near([0.197], 5e-4)
    assert dict(zip(tennis.attribute, tennis.gain, strict=True)) == near(
        {"outlook": 0.247, "humidity": 0.152, "wind": 0.048, "temperature": 0.029}, 5e-4
    )


def test_a_constant_gains_nothing_and_an_unknown_attribute_comes_last():
    gains = se.attribute_gains(
        {"void": [None] * 4, "same": [1] * 4, "x": [1, 2, 4, 8]}, list("aabb")
    )
    assert gains.attribute.tolist() == ["x", "same", "void"]
    assert [*gains.gain, *gains.threshold] == near([1, 0, math.nan, 3, math.nan, math.nan])


def test_an_id_column_warns():
    with pytest.warns(se.InputWarning, match="'id'.*`ignore"):
        se.attribute_gains({"id": list("pqrs")}, list("aabb"))


def test_permutations_approach_the_exact_test():
    values, labels = [1, 2, 3, 4, 5, 6], list("aaabbb")
    exact = np.mean(
        [best_cut_gain(values, order) > 1 - 1e-9 for order in itertools.permutations(labels)]
    )
    first, again = (
        se.attribute_gains({"x": values, "y": [1, 2] * 3}, labels, permutations=4000, threads=n)
        for n in (1, 2)
    )
    assert first.p_value.tolist() == again.p_value.tolist() == near([exact, 1], 0.02)
    assert first.q_value[0] == near(2 * first.p_value[0])


def test_sites_are_named_by_the_reference_and_only_inner_gaps_are_values():
    gains = se.attribute_gains(
        ["AC--T-", "AC--T-", "ACGGTA", "ACGGTA"], list("xxyy"), reference="1"
    )
    assert dict(zip(gains.attribute, gains.gain, strict=True)) == {
        "2+1": 1,
        "2+2": 1,
        "1": 0,
        "2": 0,
        "3": 0,
        "3+1": 0,
    }


def test_selection_passes_over_a_copy_and_stops_when_nothing_is_left():
    chosen = se.select_attributes(["AAA", "AAC", "GGA", "GGC"], list("pqrs"), select=3)
    assert (chosen.attribute.tolist(), chosen.gain.tolist()) == (["1", "3"], near([1, 2]))


def test_bins_need_evidence():
    assert se.discretize(range(60), "a" * 20 + "b" * 20 + "a" * 20).tolist() == [19.5, 39.5]
    assert se.discretize(range(6), "ababab").tolist() == []


def test_a_cut_must_gain_more_than_it_costs():
    # One odd row in n gains n H(1/n) bits, and costs log(n - 1) + log 7 - 2 H(1/n).
    assert se.discretize(range(6), "abbbbb").tolist() == [0.5]  # 3.90 against 3.83
    assert se.discretize(range(7), "abbbbbb").tolist() == []  # 4.14 against 4.21


def test_a_value_at_a_cut_goes_below_it():
    cuts = se.discretize_table({"x": range(10), "y": list("aaaaabbbbb")}, target="y")
    assert cuts.apply({"x": [4.5, 4.6, None]})["x"].tolist() == ["(-inf, 4.5]", "(4.5, inf)", None]


def test_differential_entropy_is_a_normals_or_says_why_not():
    columns = {"normal": np.random.default_rng(0).normal(size=20_000), "tied": [1, 2] * 10_000}
    with pytest.warns(se.InputWarning, match="'tied'.*tied"):
        found = se.table_entropy(columns, base="e")
    assert found.differential_entropy.tolist() == near(
        [math.log(2 * math.pi * math.e) / 2, math.nan], 0.03
    )


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"target": "z"}, "'x', 'y'"),
        ({"target": "y"}, "holds 'a'"),
        ({}, "`target"),
        ({"labels": [1]}, "1 labels"),
    ],
)
def test_a_wrong_target_lists_what_was_found(settings, cause):
    with pytest.raises(se.InputError, match=cause):
        se.attribute_gains({"x": [1, 2], "y": ["a", "a"]}, **settings)


def test_a_p_value_counts_the_observed_labels_among_the_shuffles():
    gains = se.attribute_gains({"x": range(40)}, list("a" * 20 + "b" * 20), permutations=9)
    assert gains.p_value == 1 / 10


def test_cuts_are_scored_among_very_many_classes():
    labels = np.r_[np.arange(80_000) // 2, np.zeros(80_000, int)]
    left = impurity_after_cuts(labels, np.ones(len(labels)))
    assert left[79_999] / 80_000 == near(math.log2(40_000))


@pytest.mark.parametrize("data", [{"x": "ab"}, ["A", "C"]])
def test_a_misspelled_keyword_is_named(data):
    with pytest.raises(TypeError, match="unexpected keyword argument 'nominl'"):
        se.attribute_gains(data, ["p", "q"], nominl="x")


@pytest.mark.parametrize(("permutations", "sizes"), [(0, [2, 2, 1]), (19, [5])])
def test_the_blocks_of_a_stream_are_the_ranking(monkeypatch, permutations, sizes):
    monkeypatch.setattr("seqentropy.gain.ranking._SITES_AT_ONCE", 2)
    rows = ["A-AAC", "ACAGC", "AGGGT", "AGGAT"]
    options = {"reference": "1", "permutations": permutations}
    blocks = list(se.stream_attribute_gains(rows, list("xxyy"), **options))
    whole = se.attribute_gains(rows, list("xxyy"), **options)
    assert list(map(len, blocks)) == sizes
    assert list(whole.attribute) == ["1+1", "2", "4", "1", "3"]
    pd.testing.assert_frame_equal(se.Gains.joined(blocks).to_pandas(), whole.to_pandas())
