"""Outliers, epochs and groups."""

import math
import statistics
from pathlib import Path

import numpy as np
import pytest

import seqentropy as se
from seqentropy.series.inputs import named_series
from support import near

EVEN = [i * 29 % 97 for i in range(970)]
"""The quartiles are 24 and 72, so an outlier lies above 1032 or below -936."""
NOISE = np.random.default_rng(0).normal(size=(12, 900))


def lines(values):
    return "".join(f"{value}\n" for value in values)


@pytest.mark.parametrize(
    ("added", "options", "outcome"),
    [
        ([1032], "", "pass"),
        ([1033], "", "warn"),
        ([-937], "", "warn"),
        ([1500], "", "warn"),  # leaves 52% of the standard deviation
        ([1650], "", "stop"),  # leaves 48%
        ([-9000], "", "stop"),
        ([9000] * 9, "", "stop"),
        ([9000] * 10, "", "warn"),  # over 1% of the points
        (EVEN * 5 + [1050], "", "pass"),  # leaves 91%
        (EVEN * 4 + [1050], "", "warn"),  # leaves 89%
        ([9000, "NA"], "--skip-missing", "stop"),
        ([9000], "--measure fuzzy", "stop"),
        ([9000], "--keep-outliers", "pass"),
        ([9000], "--tolerance 5", "pass"),
        ([9000], "--measure permutation", "pass"),
        ([9000], "--valid 0-100", "pass"),
        ([9000], "--max-points 970", "pass"),
        ([9000], "--valid 0-9000", "warn"),
        ([9000], "--epoch 971", "warn"),
        ([9000], "--measure dispersion", "warn"),
        ([9000], "--measure weighted-permutation", "warn"),
    ],
)
def test_a_few_outliers_stop_the_command_and_others_warn(added, options, outcome, run):
    arguments = ["mse", "--scales", 1, "-q", *options.split()]
    told = run(*arguments, stdin=lines(EVEN + added), status=int(outcome == "stop")).err
    assert ("--valid" in told and "--keep-outliers" in told) if outcome != "pass" else not told


def test_a_call_only_warns_and_places_the_farthest_value_in_the_whole_series():
    values = [-1, -1, *EVEN[:500], 5000, -1, 7000, *EVEN[500:]]
    with pytest.warns(se.InputWarning, match="2 outliers.* 7000, at value 505.*keep_outliers=True"):
        se.sample_entropy(values, start=1, valid=(0, math.inf))


def test_equal_quartiles_make_no_outliers():
    assert se.sample_entropy([0] * 99 + [500] + [0] * 99) > 0


def test_times_are_no_series(run):
    times = np.cumsum(np.add(EVEN, 700))
    assert "intervals" in run("mse", stdin=lines(times[:10]), status=1).err
    assert "intervals" not in run("mse", stdin=lines(times[:9])).err
    assert "intervals" not in run("mse", stdin=lines([*times[:20], times[19]])).err


def test_start_valid_max_points_and_epoch_apply_in_that_order():
    values = NOISE[0]
    kept = [(i, x) for i, x in enumerate(values) if i >= 5 and -1.5 <= x <= 2][:700]
    curves = se.multiscale_entropy(
        values, scales="1-2", start=5, valid="-1.5-2", max_points=700, epoch=300, r=0.5
    )
    alone = [
        se.multiscale_entropy([x for _, x in kept[n : n + 300]], scales="1-2", r=0.5)
        for n in (0, 300)
    ]
    assert curves.epoch.tolist() == [1, 1, 2, 2]
    assert curves.summary().start.tolist() == [kept[0][0], kept[300][0]]
    assert curves.summary().complexity_index.tolist() == near([x.complexity_index for x in alone])
    for column in ("scale", "points", "entropy", "pairs_m", "pairs_next", "tolerance"):
        assert curves[column].tolist() == [*alone[0][column], *alone[1][column]]
    assert curves.invalid_points == kept[-1][0] + 1 - 5 - 700


def test_each_epoch_has_its_own_shuffles_whatever_the_threads():
    values = NOISE.ravel()[:5000]
    curves = se.multiscale_entropy(values, scales="1-2", epoch=2500, shuffles=2, threads=2)
    second = se.multiscale_entropy(values[2500:], scales="1-2", shuffles=2, threads=1)
    assert curves.shuffled_mean[2:].tolist() == second.shuffled_mean.tolist()


def test_valid_keeps_its_ends_and_the_missing_values():
    with pytest.raises(se.InputError, match="missing value 4"):
        se.sample_entropy([1, 9, 2, None, 1], valid=(1, 2))
    assert se.multiscale_entropy([1, 2, 9] * 5, valid=(1, 2), scales=1).points[0] == 10


def test_epochs_get_one_warning_for_their_series():
    with pytest.warns(se.InputWarning, match="in 9 of 9 epochs") as told:
        se.multiscale_entropy(NOISE[0], epoch=100, scales=[1, 50])
    assert len(told) == 1


def test_the_summary_says_what_was_left_out(run):
    told = run("mse", "--epoch", 400, "--valid", "1-96", "--scales", 1, stdin=lines(EVEN)).err
    assert "2 epochs of 400 points in 1 series; 1 incomplete last epoch left out; 10 values" in told


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"epoch": 901}, "900 points"),
        ({"epoch": "30s"}, "sampling rate"),
        ({"epoch": "soon"}, "such as 30s"),
        ({"epoch": 0}, "`epoch`"),
        ({"start": 900}, "skips them all"),
        ({"valid": "300-2000"}, "units"),
        ({"valid": "2-1"}, "lowest"),
        ({"valid": "0,3-2"}, "lowest"),
        ({"valid": 2}, "lowest"),
    ],
)
def test_a_selection_that_leaves_nothing_names_its_cause(options, cause):
    with pytest.raises(se.InputError, match=cause):
        se.multiscale_entropy(NOISE[0], **options)


def test_the_comparison_has_each_groups_statistics(run, save):
    smooth = [np.cumsum(x) for x in NOISE[:3]]
    files = [save(f"{n}.txt", lines(x)) for n, x in enumerate([*smooth, *NOISE[3:7]])]
    groups = save(
        "g.csv",
        "age,id,group\n9,0,Walk\n9,1,Walk\n9,2.txt,Walk\n9,3,noise\n9,4,noise\n9,./5,noise\n",
    )
    found = run(
        "mse",
        *files,
        "--scales",
        "1-2",
        "--groups",
        groups,
        "--id-column",
        "id",
        "--target",
        "group",
        "--compare",
        "c.csv",
    )
    assert found.column("group")[::2] == ["Walk"] * 3 + ["noise"] * 3 + ["NA"]
    assert "not compared: '6.txt'" in found.err
    curves = np.reshape(found.numbers("entropy"), (7, 2))
    values = np.column_stack([curves, curves.sum(axis=1)])
    samples = [
        values[rows, scale].tolist() for scale in range(3) for rows in (slice(3, 6), slice(3))
    ]
    table = se.read_table("c.csv")
    assert [row.split(",")[:3] for row in Path("c.csv").read_text().split()[1:]] == [
        [scale, group, "3"] for scale in ("1", "2", "index") for group in ("noise", "Walk")
    ]
    assert table["mean"].tolist() == near([statistics.mean(x) for x in samples], 1e-4)
    assert table["sd"].tolist() == near([statistics.stdev(x) for x in samples], 1e-4)
    assert table["sem"].tolist() == near([statistics.stdev(x) / 3**0.5 for x in samples], 1e-4)
    # Two of the 20 ways to choose three of six separate the groups completely.
    assert table["p_value"].tolist() == near([2 / 20] * 6)
    assert set(table["series"]) == {"*"}


def test_three_groups_are_tested_by_their_ranks():
    curves = se.multiscale_entropy(
        NOISE[:6], axis=1, scales=1, groups=dict(zip(range(1, 7), "aabbcc", strict=True))
    )
    sums = (curves.entropy.argsort().argsort() + 1).reshape(3, 2).sum(axis=1)
    h = 12 / (6 * 7) * (sums**2 / 2).sum() - 3 * 7
    assert se.compare_groups(curves).p_value.tolist() == near([math.exp(-h / 2)] * 6)


def test_equal_values_or_one_group_have_no_p_value():
    for groups in ("ab", "aa"):
        curves = se.multiscale_entropy(
            [NOISE[0]] * 2, scales=1, groups=dict(zip("12", groups, strict=True))
        )
        assert np.isnan(se.compare_groups(curves).p_value).all()


def test_a_file_counts_once_with_the_mean_of_its_finite_epochs():
    apart = np.arange(300) * 7 % 307  # no two of these match
    series = {
        "long": np.r_[NOISE[0], apart],
        "short": NOISE[1, :300],
        "none": apart,
        "other": NOISE[2],
    }
    groups = {"long": "a", "short": "a", "none": "a", "other": "b"}
    with pytest.warns(se.InputWarning, match="NA at scale 1"):
        curves = se.multiscale_entropy(series, scales=1, epoch=300, tolerance=0.5, groups=groups)
    with pytest.warns(se.InputWarning, match="without 2 inf or NA values.*'long', 'none'"):
        found = se.compare_groups(curves)
    assert found.counted.tolist() == [2, 1, 2, 1]
    assert found.mean[[0, 2]].tolist() == near(
        [(curves.entropy[:3].mean() + curves.entropy[4]) / 2] * 2
    )


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Fp1 Cz", "CZ FP1", {"Fp1": [0, 3], "Cz": [1, 2]}),
        ("p P", "P p", {"p": [0, 3], "P": [1, 2]}),
    ],
)
def test_names_that_differ_in_case_are_one_channel_unless_a_file_has_both(first, second, expected):
    names = f"{first} {second}".split()
    series = [named_series(NOISE[n], name, "ab"[n // 2]) for n, name in enumerate(names)]
    found = se.compare_groups(se.multiscale_entropy(series, scales=1, groups={"a": 1, "b": 2}))
    for name, rows in expected.items():
        means = found.mean[(found.series == name) & (found.scale == "1")]
        assert means.tolist() == near([se.sample_entropy(NOISE[n], r=0.15) for n in rows])


def test_a_channel_at_two_sampling_rates_is_pointed_out():
    def channel(name, file, rate):
        return named_series(NOISE[0], name, file, rate=rate)

    se.multiscale_entropy([channel("Cz", "a", 100), channel("Resp", "a", 25)], scales=1)
    with pytest.warns(se.InputWarning, match="at 100 and at 256 Hz"):
        se.multiscale_entropy([channel("Cz", "a", 256), channel("CZ", "b", 100)], scales=1)


@pytest.mark.parametrize(
    ("options", "unused"),
    [
        ({"measure": "permutation", "r": 0.3}, "r"),
        ({"measure": "dispersion", "tolerance": 1}, "tolerance"),
        ({"classes": 3}, "classes"),
        ({"measure": "permutation", "normalize": True, "base": 2}, "base"),
    ],
)
def test_a_keyword_that_the_measure_does_not_use_is_pointed_out(options, unused):
    with pytest.warns(se.InputWarning, match=f"`{unused}` has no effect"):
        se.multiscale_entropy(NOISE[0], scales=1, **options)


def test_each_channel_is_compared_apart(save):
    rows = (lines(f"{a},{b}" for a, b in NOISE[n : n + 2].T) for n in (0, 2))
    files = [save(f"{name}.csv", "Pz,Cz\n" + text) for name, text in zip("ab", rows, strict=True)]
    curves = se.multiscale_entropy(
        se.stream_series(files, column="all"), scales=1, groups={"a": 1, "b": 2}
    )
    found = se.compare_groups(curves)
    assert found.series.tolist() == ["Pz"] * 4 + ["Cz"] * 4
    assert found.mean[[0, 4, 1, 5]].tolist() == near(
        [se.sample_entropy(x, r=0.15) for x in NOISE[:4]]
    )


@pytest.mark.parametrize(
    "id", ["a", "a.1", "a.1.txt", "a.1.txt.gz", "ill/a.1", "ill\\a.1.txt", "HERE/ill/a.1.txt.gz"]
)
def test_an_id_is_a_files_name_with_or_without_folder_and_suffix(id, save):
    Path("ill").mkdir()
    files = se.stream_series([save("ill/a.1.txt.gz", lines(EVEN))])
    groups = {id.replace("HERE", str(Path.cwd())): "x"}
    if id == "a":
        with pytest.raises(se.InputError, match=r"group 'x'.*'a'.*'ill/a\.1\.txt\.gz'"):
            se.multiscale_entropy(files, scales=1, groups=groups)
    else:
        assert se.multiscale_entropy(files, scales=1, groups=groups).group.tolist() == ["x"]


def test_an_id_that_fits_two_files_is_refused_before_either_is_read():
    with pytest.raises(se.InputError, match="fits both"):
        se.multiscale_entropy(se.stream_series(["ill/1.txt", "well/1.txt"]), groups={"1": "x"})


def test_compare_needs_groups(run):
    assert "--groups" in run("mse", "--compare", "c.tsv", stdin=lines(EVEN), status=2).err
