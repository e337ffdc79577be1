import math
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.special import digamma, gammaln, polygamma

import seqentropy as se
from support import near


@pytest.mark.parametrize("symbols", [1, 2, 4, 20])
def test_equal_counts_reach_the_maximum(symbols):
    assert se.shannon([3] * symbols) == near(math.log2(symbols))


def test_counts_shares_and_mappings_agree():
    assert [se.shannon([1, 3]), se.shannon([0.25, 0.75]), se.shannon(Counter("abbb"))] == near(
        [0.811278124] * 3
    )


def test_base_sets_the_unit():
    assert [se.shannon([1] * 10, base=base) for base in ("e", 10, "100")] == near(
        [math.log(10), 1, 0.5]
    )


def test_nothing_counted_has_no_value():
    assert all(
        map(
            math.isnan,
            [se.shannon([]), se.gini([0]), se.symbol_entropy([None]), se.cross_entropy([0], [1])],
        )
    )


def test_order_is_zero_with_no_sign():
    assert math.copysign(1, se.shannon([9, 0])) == 1


def test_pandas_counts_are_matched_by_label():
    assert se.relative_entropy(pd.Series({"a": 9, "b": 1}), pd.Series({"b": 1, "a": 9})) == 0


@pytest.mark.parametrize("observations", [pd.DataFrame({"a": [1], "b": [2]}), [[1], [2]]])
def test_observations_must_be_flat(observations):
    with pytest.raises(se.InputError, match="flat"):
        se.symbol_entropy(observations)


def test_an_impossible_symbol_costs_infinitely_much():
    assert se.relative_entropy({"a": 1, "b": 1}, {"a": 5}) == math.inf


@pytest.mark.parametrize("counts", [[1, -1], [1, math.nan], [math.inf], "ACGT", [[1], [1, 2]]])
def test_what_cannot_be_counts_is_refused(counts):
    with pytest.raises(se.InputError):
        se.shannon(counts)


@pytest.mark.parametrize("base", [1, 0, -2, "two"])
def test_what_cannot_be_a_base_is_refused(base):
    with pytest.raises(se.InputError, match="base"):
        se.shannon([1, 2], base=base)


@pytest.mark.parametrize(
    ("estimator", "nats"),
    [
        ("miller-madow", math.log(4) - 0.75 * math.log(3) + 1 / 8),
        ("chao-shen", sum(-q * math.log(q) / (1 - (1 - q) ** 4) for q in (9 / 16, 3 / 16))),
        ("shrinkage", sum(-q * math.log(q) for q in (7 / 12, 1 / 4, 1 / 12, 1 / 12))),
    ],
)
def test_estimators_match_a_case_worked_out(estimator, nats):
    assert se.shannon([3, 1, 0, 0], base="e", estimator=estimator) == near(nats)


@pytest.mark.parametrize(
    "counts", [[3, 1, 0, 0], [40, 25, 9, 1, 1, 0, 0, 0], [9, 4, 1, 1, 0, 0, 0, 0] * 500]
)
def test_nsb_is_its_integral(counts):
    n, states = np.array(counts), len(counts)

    beta = np.exp(np.linspace(-20, 14, 4001))
    boosted = n + beta[:, None]
    evidence = gammaln(states * beta) - gammaln(n.sum() + states * beta)
    evidence += (gammaln(boosted) - gammaln(beta)[:, None]).sum(axis=1)
    prior = beta * (states * polygamma(1, states * beta + 1) - polygamma(1, beta + 1))
    strength = boosted.sum(axis=1)
    entropy = digamma(strength + 1) - (boosted * digamma(boosted + 1)).sum(axis=1) / strength
    mean = np.average(entropy, weights=prior * np.exp(evidence - evidence.max()))
    assert se.shannon(counts, base="e", estimator="nsb") == near(mean, 1e-6)


@pytest.mark.parametrize("estimator", ["plugin", "miller-madow", "chao-shen", "shrinkage", "nsb"])
def test_a_set_of_counts_has_the_same_entropy_among_others(estimator):
    random = np.random.default_rng(0)
    sets = random.poisson(random.gamma(0.5, 1, (1100, 300)) * random.integers(0, 9, (1100, 1)))
    alone = [se.shannon(counts, estimator=estimator) for counts in sets[::50]]
    assert list(se.shannon(sets.T, axis=0, estimator=estimator)[::50]) == near(alone, 1e-12)


def test_divergences_match_a_case_worked_out():
    relative = 0.75 * math.log10(0.75 / 0.2) + 0.25 * math.log10(0.25 / 0.4)
    cross = -0.75 * math.log10(0.2) - 0.25 * math.log10(0.4)
    assert se.relative_entropy([3, 1, 0], [1, 2, 2], base=10) == near(relative)
    assert se.cross_entropy([3, 1, 0], [1, 2, 2], base=10) == near(cross)


def test_gini_is_the_chance_that_two_draws_differ():
    assert list(se.gini([[3, 1], [2, 0]], axis=1)) == near([2 * 0.75 * 0.25, 0])


def test_chao_shen_leaves_some_coverage_when_every_symbol_was_seen_once():
    share = 1 / 3 * 1 / 3
    nats = -3 * share * math.log(share) / (1 - (1 - share) ** 3)
    assert se.shannon([1, 1, 1], base="e", estimator="chao-shen") == near(nats)


def test_estimators_refuse_shares():
    with pytest.raises(se.InputError, match="whole counts"):
        se.shannon([0.5, 0.5], estimator="miller-madow")
