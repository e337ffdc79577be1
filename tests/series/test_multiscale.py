import itertools
import math
import operator
import pickle
import statistics
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pytest

import seqentropy as se
from seqentropy.series.inputs import as_series
from support import DATA, fasta, near, random_text
from twins import series as twins
from twins.counts import bits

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


def test_the_control_is_the_mean_and_sd_of_seeded_shuffles_that_leave_missing_values_in_place():
    values, random, each = (
        np.array([*DIGITS[:99], math.nan, *DIGITS[99:]]),
        np.random.default_rng(0),
        [],
    )
    for _ in range(4):
        shuffled = np.insert(random.permutation(np.array(DIGITS, float)), 99, math.nan).tolist()
        shorter, longer = twins.matching_pairs(shuffled, 2, 1, 1)
        each.append(math.log2(shorter / longer))
    curve = se.multiscale_entropy(
        values, scales=1, tolerance=1, shuffles=4, skip_missing=True, base=2
    )
    assert [*curve.shuffled_mean, *curve.shuffled_sd] == near(
        [statistics.mean(each), statistics.stdev(each)]
    )


# From the most hydrophobic to the least, as in Kyte and Doolittle's table.
HYDROPATHY = "I 4.5 V 4.2 L 3.8 F 2.8 C 2.5 M 1.9 A 1.8 G -.4 T -.7 S -.8 W -.9 Y -1.3 P -1.6 H -3.2 E -3.5 Q -3.5 D -3.5 N -3.5 K -3.9 R -4.5 X nan"


@pytest.mark.parametrize(
    ("mapping", "table"),
    [
        ("purine", "A 1 G 1 C -1 T -1 a 1 N nan - nan"),
        ("gc", "A -1 G 1 C 1 T -1 g 1 U -1 N nan"),
        ("hydropathy", HYDROPATHY),
    ],
)
def test_each_letter_gets_its_number(mapping, table):
    letters, numbers = table.split()[::2], table.split()[1::2]
    series = as_series("".join(letters), mapping, "protein" if mapping == "hydropathy" else "dna")
    assert series.tolist() == near(list(map(float, numbers)))


A, B = NOISE[:400], NOISE[400:800] * 3


@pytest.mark.parametrize(
    ("many", "names"),
    [
        ([A, B], "12"),
        ((x for x in (A, B)), "12"),
        ({"a": A.tolist(), "b": B}, "ab"),
        ([pd.Series(A, name="a"), pl.Series("b", B)], "ab"),
        (pd.DataFrame({"a": A, "b": B}), "ab"),
        (pl.DataFrame({"a": A, "b": B}), "ab"),
    ],
)
def test_many_series_give_one_table_in_which_each_has_its_own_tolerance(many, names):
    curves = se.multiscale_entropy(many, scales="1-2")
    alone = [se.multiscale_entropy(x, scales="1-2") for x in (A, B)]
    assert curves.series.tolist() == [name for name in names for _ in range(2)]
    assert curves.entropy.tolist() == [*alone[0].entropy, *alone[1].entropy]
    assert curves.summary().complexity_index.tolist() == near([x.complexity_index for x in alone])
    with pytest.raises(se.InputError, match="summary"):
        _ = curves.complexity_index


def test_curves_of_unequal_length_are_pointed_out():
    with pytest.warns(se.InputWarning, match="max_points=300"):
        se.multiscale_entropy([A, B[:300]], scales=1)


def test_a_stream_reads_a_file_only_when_it_gets_there(save):
    files = se.stream_series([save("a.txt", "1\n2\n" * 9), "absent.txt"])
    curves = se.stream_multiscale_entropy(files, scales=1)
    assert next(curves).file.tolist() == ["a.txt"]
    with pytest.raises(FileNotFoundError):
        next(curves)


def test_a_stream_keeps_its_columns():
    with pytest.raises(se.InputError, match="shuffles"):
        list(se.stream_multiscale_entropy([A, random_text("ACGT", 400)], scales=1))


@pytest.mark.parametrize("read", [se.stream_series, se.read_sequences])
def test_a_mapping_reaches_the_records_of_a_file(read, save):
    text = random_text("ACGT", 400)
    curve = se.multiscale_entropy(read(save("a.fa", fasta(text))), mapping="gc", scales=1)
    expected = se.sample_entropy([int(x in "GC") for x in text])
    assert (curve.series[0], curve.file[0], curve.entropy[0]) == ("s1", "a.fa", expected)


def test_a_series_from_a_file_keeps_its_name_and_is_still_an_array():
    rr = se.read_series(DATA / "synthetic_rr.csv", column="rr")
    for same in (rr, rr[:900], rr / 1000, pickle.loads(pickle.dumps(rr))):
        curve = se.multiscale_entropy(same, scales=1)
        assert (curve.series[0], curve.file[0]) == ("rr", str(DATA / "synthetic_rr.csv"))
    assert type(rr.mean()) is type(rr.max()) is np.float64


def test_small_numpy_integers_do_not_overflow():
    found = se.dispersion_entropy(A, np.int8(3), np.int8(100), delay=np.int8(100))
    assert found == se.dispersion_entropy(A, 3, 100, delay=100)


@pytest.mark.parametrize(
    ("series", "cause"),
    [
        (DATA / "lambda.fa", "read_series"),
        (str(DATA / "synthetic_rr.csv"), "read_series"),
        (pd.DataFrame({"x": [1, 2] * 9, "note": "a"}), "'note': .*numbers"),
    ],
)
def test_what_is_no_series_is_named(series, cause):
    with pytest.raises(se.InputError, match=cause):
        se.multiscale_entropy(series, scales=1)


@pytest.mark.parametrize("method", ["coarse", "composite"])
@pytest.mark.parametrize(
    "measure",
    ["sample", "approximate", "fuzzy", "permutation", "weighted-permutation", "dispersion"],
)
def test_every_measure_at_a_larger_scale_keeps_the_settings_of_scale_1(measure, method):
    values = (5 + NOISE[:151]).tolist()
    normal = statistics.NormalDist.from_samples(values)
    tolerance = 0.5 * normal.stdev

    def dispersion(means):
        classes = [int(6 * normal.cdf(x)) for x in means]
        return bits(Counter(itertools.pairwise(classes)).values()) * math.log(2)

    twin = {
        "sample": lambda x: math.log(operator.truediv(*twins.matching_pairs(x, 2, 1, tolerance))),
        "approximate": lambda x: twins.approximate_entropy(x, 2, 1, tolerance),
        "fuzzy": lambda x: twins.fuzzy_entropy(x, 2, 1, tolerance),
        "permutation": lambda x: twins.permutation_bits(x, 3, 1) * math.log(2),
        "weighted-permutation": lambda x: (
            twins.permutation_bits(x, 3, 1, statistics.pvariance) * math.log(2)
        ),
        "dispersion": dispersion,
    }[measure]
    offsets = range(3 if method == "composite" else 1)
    means = [[statistics.mean(values[i : i + 3]) for i in range(x, 149, 3)] for x in offsets]
    r = {"r": 0.5} if measure in ("sample", "approximate", "fuzzy") else {}
    curve = se.multiscale_entropy(values, scales=3, measure=measure, method=method, **r)
    assert curve.entropy[0] == near(statistics.mean(map(twin, means)))
    if measure == "sample":
        pairs = np.sum([twins.matching_pairs(x, 2, 1, tolerance) for x in means], axis=0)
        assert [*curve.pairs_m, *curve.pairs_next] == pairs.tolist()
