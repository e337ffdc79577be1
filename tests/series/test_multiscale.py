import math

import numpy as np
import pandas as pd
import pytest

import seqentropy as se
from support import near, random_text
from twins import series as twins

NOISE = np.random.default_rng(0).normal(size=30_000)
DIGITS = np.random.default_rng(0).integers(0, 10, 300).tolist()


def test_white_noise_falls_along_its_theoretical_curve():
    curve = se.multiscale_entropy(NOISE)
    assert curve.entropy.tolist() == near(
        [-math.log(math.erf(0.15 * math.sqrt(s) / 2)) for s in range(1, 21)], 0.06
    )
    assert curve.complexity_index == near(curve.entropy.sum())


def test_the_methods_combine_offsets_as_defined_and_whole_numbers_tie_exactly():
    sums = [
        [sum(DIGITS[i : i + 3]) for i in range(offset, len(DIGITS) - 2, 3)] for offset in range(3)
    ]
    pairs = np.array([twins.matching_pairs(own, 2, 1, 3) for own in sums])
    each = np.log(pairs[:, 0] / pairs[:, 1])
    expected = {
        "coarse": each[0],
        "composite": each.mean(),
        "refined": math.log(pairs[:, 0].sum() / pairs[:, 1].sum()),
    }
    assert {
        x: se.multiscale_entropy(DIGITS, scales=3, tolerance=1, method=x).entropy[0]
        for x in expected
    } == near(expected)


def test_counts_pass_32_bits():
    assert se.multiscale_entropy([0, 1, 2] * 100_000, scales=1).pairs_m[0] == math.comb(
        100_000, 2
    ) + 2 * math.comb(99_999, 2)


@pytest.mark.parametrize(
    ("values", "value", "reason"),
    [
        ([1, 2, 3, 1, 2, 9], math.inf, "still match"),
        ([1, 20, 40, 80, 160], math.nan, "no two templates match"),
        ([1, 2], math.nan, "too few points"),
        ([0.1] * 9, 0, "constant"),
    ],
)
def test_every_odd_value_says_why(values, value, reason):
    with pytest.warns(se.InputWarning, match=reason):
        assert se.sample_entropy(values, tolerance=0.5) == near(value)


def test_the_warning_names_the_largest_usable_scale():
    with pytest.warns(se.InputWarning, match=r"NA at scales 4-6 .* largest usable scale is 3"):
        se.multiscale_entropy([1, 2, 2, 1, 2, 1] * 2, scales="1-6", r=4)


def test_a_hole_is_refused_by_position_or_never_bridged():
    values = pd.Series([1, 2, 1, None, 2, 1, 2, 1])
    with pytest.raises(se.InputError, match="value 4"):
        se.sample_entropy(values)
    assert se.multiscale_entropy(values, scales=1, skip_missing=True).pairs_m[0] == 1


def test_max_points_cuts_before_the_tolerance_is_set():
    assert se.sample_entropy([*NOISE[:500], 1e6], max_points=500) == se.sample_entropy(NOISE[:500])


def test_a_sequence_gets_a_seeded_control():
    text = random_text("ACGT", 3000) + "AC" * 1500
    first, again = (se.multiscale_entropy(text, scales=1, threads=threads) for threads in (1, 2))
    assert (
        first.entropy[0] == se.sample_entropy([1 if x in "AG" else -1 for x in text], r=0.15) < 0.6
    )
    assert first.shuffled_mean[0] == again.shuffled_mean[0] == near(math.log(2), 0.01)


@pytest.mark.parametrize(
    ("series", "settings"),
    [
        (DIGITS, {"measure": "fuzzy", "method": "refined"}),
        (DIGITS, {"scales": "0-3"}),
        (DIGITS, {"scales": "1-99999999999"}),
        (DIGITS, {"measure": "permutation", "m": 1}),
        ([1, math.inf, 2], {}),
        ([[1, 2], [3, 4]], {}),
        ("MEELP", {"mapping": "gc"}),
        (np.zeros(2_000_001), {"measure": "fuzzy"}),
    ],
)
def test_what_is_not_defined_is_refused(series, settings):
    with pytest.raises(se.InputError):
        se.multiscale_entropy(series, **settings)
