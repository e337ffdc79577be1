import math
from collections import Counter
from statistics import NormalDist, pvariance
from unittest import mock

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import seqentropy as se
from seqentropy._support.arrays import pattern_numbers
from seqentropy.series import fuzzy, matching
from support import near
from twins import series as twins
from twins.counts import bits

VALUES = st.integers(0, 5).map(float) | st.integers(0, 50).map(lambda x: x / 10) | st.floats(0, 5)
WITH_HOLES = st.lists(st.one_of(*[VALUES] * 4, st.just(math.nan)), max_size=90)
SERIES = st.lists(VALUES, min_size=14, max_size=50, unique=False).map(lambda values: [*values, 6.0])
M, DELAY = st.integers(1, 4), st.integers(1, 3)


@given(WITH_HOLES, M, DELAY, st.sampled_from([0, 0.1, 0.3, 1, 9]), st.sampled_from([-1, 99]))
def test_matching_pairs_agree_with_all_pairs(values, m, delay, tolerance, short):
    with mock.patch.multiple(matching, _SHORT_SERIES=short, _TEMPLATES_AT_ONCE=7):
        found = matching.count_pairs(np.array(values), m, delay, tolerance, threads=2)
    assert found == twins.matching_pairs(values, m, delay, tolerance)


def long_series(kind):
    random = np.random.default_rng(1)
    noise = random.normal(size=6000)
    return {
        "noise": noise,
        "ties": noise.round(1),
        "few values": noise.round(),
        "smooth": np.sin(np.arange(6000) / 50) + 0.1 * noise,
        "spikes": np.where(random.random(6000) < 0.05, 100 * noise, noise / 5),
        "missing": np.where(random.random(6000) < 0.05, np.nan, noise),
    }[kind]


@pytest.mark.parametrize("kind", ["noise", "ties", "few values", "smooth", "spikes", "missing"])
@pytest.mark.parametrize(
    ("m", "delay", "tolerance"), [(1, 1, 0.3), (2, 1, 0.4), (2, 3, 1), (2, 1, 0.01), (6, 1, 1)]
)
def test_matching_agrees_with_all_pairs_where_cells_are_split(kind, m, delay, tolerance):
    values = long_series(kind)
    shorter, longer = twins.neighbours(values, m, delay, tolerance)
    with mock.patch.object(matching, "_TEMPLATES_AT_ONCE", 150):
        pairs = matching.count_pairs(values, m, delay, tolerance, threads=2)
        neighbours = matching.count_neighbours(values, m + 1, delay, tolerance, threads=2)
    assert pairs == ((shorter - 1).sum() // 2, (longer - 1).sum() // 2)
    assert sorted(neighbours) == sorted(longer)


@pytest.mark.parametrize("measure", [se.sample_entropy, se.approximate_entropy])
def test_a_long_series_with_no_known_value_has_no_entropy(measure):
    with pytest.warns(se.InputWarning, match="too few points"):
        assert math.isnan(measure([math.nan] * 5000, skip_missing=True))


SINGLE = [
    se.sample_entropy,
    se.approximate_entropy,
    se.fuzzy_entropy,
    se.permutation_entropy,
    se.weighted_permutation_entropy,
    se.dispersion_entropy,
]


@pytest.mark.parametrize("measure", SINGLE)
def test_axis_measures_each_series_apart(measure):
    trials = np.random.default_rng(4).normal(size=(2, 2100, 3)) * [1, 5, 9]
    expected = [[measure(channel) for channel in trial.T] for trial in trials]
    assert measure(trials, axis=1, threads=2).tolist() == expected
    assert measure(trials[0].T, axis=-1).tolist() == expected[0]
    assert measure(pd.DataFrame(trials[0]), axis=0).tolist() == expected[0]
    with pytest.raises(se.InputError, match="`axis`"):
        measure(trials[0])
    with pytest.raises(se.OptionError, match="`axis`"):
        measure(trials[0], axis=2)


HOLED = [1, 2, 1, 2, None, 1, 2, 1, 2, 3]


@pytest.mark.parametrize(
    "holed",
    [
        HOLED,
        pl.Series(HOLED),
        pd.Series(HOLED, dtype="Int64"),
        pd.Series([pd.NA if x is None else x for x in HOLED]),
        np.ma.masked_equal([x or 0 for x in HOLED], 0),
    ],
)
def test_every_librarys_missing_value_is_one(holed):
    assert se.sample_entropy(holed, tolerance=0.5, skip_missing=True) == near(math.log(2))
    with pytest.raises(se.InputError, match="missing value 5"):
        se.sample_entropy(holed)


def test_normalize_divides_by_the_greatest_value():
    values = np.random.default_rng(5).normal(size=300)
    assert se.permutation_entropy(values, 4, normalize=True) == near(
        se.permutation_entropy(values, 4) / math.log(24)
    )
    assert se.dispersion_entropy(values, 3, 4, normalize=True) == near(
        se.dispersion_entropy(values, 3, 4) / math.log(64)
    )
    with pytest.raises(se.OptionError, match="normalize"):
        se.sample_entropy(values, normalize=True)


@given(SERIES, M, DELAY)
def test_approximate_entropy_agrees_with_its_twin(values, m, delay):
    expected = twins.approximate_entropy(values, m, delay, 1)
    assert se.approximate_entropy(values, m, tolerance=1, delay=delay) == near(expected)


@given(SERIES, M, DELAY)
def test_fuzzy_entropy_agrees_with_its_twin(values, m, delay):
    with mock.patch.object(fuzzy, "_PAIRS_AT_ONCE", 99):
        assert se.fuzzy_entropy(values, m, tolerance=0.7, delay=delay) == near(
            twins.fuzzy_entropy(values, m, delay, 0.7)
        )


def test_fuzzy_entropy_reaches_across_its_chunks():
    values = np.random.default_rng(2).normal(size=560).tolist()
    assert se.fuzzy_entropy(values, tolerance=0.2) == near(twins.fuzzy_entropy(values, 2, 1, 0.2))


@given(SERIES, st.integers(2, 5), DELAY)
def test_permutation_entropies_agree_with_their_twin_on_ties_too(values, m, delay):
    values = [round(value, 1) for value in values]
    assert se.permutation_entropy(values, m, delay=delay, base=2) == near(
        twins.permutation_bits(values, m, delay)
    )
    weighted = twins.permutation_bits(values, m, delay, pvariance)
    assume(not math.isnan(weighted))
    assert se.weighted_permutation_entropy(values, m, delay=delay, base=2) == near(weighted)


def test_dispersion_entropy_follows_the_formula():
    values = np.random.default_rng(3).normal(size=500).tolist()
    classes = [min(int(6 * NormalDist.from_samples(values).cdf(x)), 5) for x in values]
    words = Counter(map(tuple, twins.templates(classes, 2, 1)))
    assert se.dispersion_entropy(values, base=2) == near(bits(words.values()))


def test_patterns_too_long_for_one_number_stay_apart():
    first, same = np.array([0, 1, 0]), np.array([255, 255, 255])
    a, b, c = pattern_numbers([first, *[same] * 9])
    assert a == c != b
