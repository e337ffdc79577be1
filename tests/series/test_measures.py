import math
from collections import Counter
from statistics import NormalDist, pvariance
from unittest import mock

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import seqentropy as se
from seqentropy.series import fuzzy, matching
from support import near
from twins import series as twins
from twins.counts import bits

VALUES = st.integers(0, 5).map(float) | st.integers(0, 50).map(lambda x: x / 10) | st.floats(0, 5)
WITH_HOLES = st.lists(st.one_of(*[VALUES] * 4, st.just(math.nan)), max_size=90)
SERIES = st.lists(VALUES, min_size=14, max_size=50, unique=False).map(lambda values: [*values, 6.0])
M, DELAY = st.integers(1, 4), st.integers(1, 3)


@given(WITH_HOLES, M, DELAY, st.sampled_from([0, 0.1, 0.3, 1, 9]), st.sampled_from([1, 7, 2048]))
def test_matching_pairs_agree_with_all_pairs(values, m, delay, tolerance, block):
    with mock.patch.multiple(matching, _BLOCK=block, _BOXES_AT_ONCE=16):
        found = matching.count_pairs(np.array(values), m, delay, tolerance, threads=2)
    assert found == twins.matching_pairs(values, m, delay, tolerance)


@pytest.mark.parametrize("decimals", [0, 1, 9])
def test_matching_agrees_with_all_pairs_over_full_blocks(decimals):
    values = np.random.default_rng(1).normal(size=4500).round(decimals)
    close = np.abs(values[:, None] - values) <= 0.4
    shorter = np.triu(close[:-2, :-2] & close[1:-1, 1:-1], 1)
    assert matching.count_pairs(values, 2, 1, 0.4, None) == (
        shorter.sum(),
        (shorter & close[2:, 2:]).sum(),
    )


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
