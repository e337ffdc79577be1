import statistics

import numpy as np
import pytest
from drawn import drawn_texts, text_faults
from matplotlib.figure import Figure

import seqentropy as se
from seqentropy.series.inputs import named_series
from support import near

NOISE = np.random.default_rng(0).normal(size=(20, 600))


def curves(rows=slice(2), **options):
    return se.multiscale_entropy(NOISE[rows], axis=1, **{"scales": "1-3", "r": 0.4, **options})


def channels(count, file="", first=0):
    return [named_series(NOISE[(first + n) % 20], f"C{n}", file, rate=2.0) for n in range(count)]


def study(count):
    series = [x for n in range(6) for x in channels(count, f"{n}.edf", 3 * n)]
    return se.multiscale_entropy(series, scales="1-3", r=0.4, groups=dict(enumerate("aabbbb")))


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def band(collection):
    """Return the lowest and the highest point at each scale."""
    x, y = collection.get_paths()[0].vertices.T
    return [[edge(y[x == scale]) for scale in np.unique(x)] for edge in (min, max)]


def cells(ax):
    return np.concatenate([mesh.get_array() for mesh in ax.collections]).tolist()


def test_each_curve_is_its_entropy_against_its_scale_under_its_own_name():
    both = curves(base=2)
    [ax] = se.plot.multiscale(both, labels=["_a", "$b$"]).axes
    assert [line.get_xydata().tolist() for line in ax.lines] == [
        np.c_[x.scale, x.entropy].tolist() for x in both.split()
    ]
    assert [x.get_color() for x in ax.get_legend().legend_handles] == [
        x.get_color() for x in ax.lines
    ]
    assert {"_a", "$b$", "Sample entropy (bits)"} <= set(drawn_texts(ax.figure))
    assert not ax.xaxis_inverted()
    assert not ax.yaxis_inverted()


def test_the_control_is_a_band_of_two_standard_deviations():
    curve = curves(slice(1), shuffles=3)
    [ax] = se.plot.multiscale(curve).axes
    assert band(ax.collections[0]) == [
        near(curve.shuffled_mean + n * curve.shuffled_sd) for n in (-2, 2)
    ]
    assert legend(ax) == ["Shuffled (mean ± 2 SD)"]


def test_a_value_that_is_not_finite_is_a_gap_and_is_counted():
    with pytest.warns(se.InputWarning):
        figure = se.plot.multiscale(curves(slice(1), scales=[1, 2, 300]))
    assert np.isnan(figure.axes[0].lines[0].get_ydata()).tolist() == [False, False, True]
    assert "1 of 3 values are not finite" in drawn_texts(figure)


def test_equal_labels_share_a_colour_and_an_entry():
    [ax] = se.plot.multiscale(curves(slice(20)), labels=["ill", "well"] * 10).axes
    colours = [line.get_color() for line in ax.lines]
    assert legend(ax) == ["ill", "well"]
    assert colours == colours[:2] * 10
    assert colours[0] != colours[1]
    with pytest.raises(se.OptionError, match="1 name for 2 series"):
        se.plot.multiscale(curves(), labels=["a"])


def test_a_second_call_adds_a_colour_and_a_legend_in_place_of_the_title():
    ax = Figure((3, 2.5), layout="constrained").subplots()
    se.plot.multiscale(se.multiscale_entropy(NOISE[0], scales="1-5"), ax=ax)
    assert ax.get_title("left") == "series"
    se.plot.multiscale(se.multiscale_entropy(NOISE[1].cumsum(), scales="1-2"), ax=ax)
    assert (ax.get_title("left"), legend(ax)) == ("", ["series", "series (2)"])
    assert ax.lines[0].get_color() != ax.lines[1].get_color()
    assert ax.get_xlim()[1] > 5
    assert ax.get_ylim()[1] > ax.lines[0].get_ydata().max()


@pytest.mark.parametrize("side", ["left", "center"])
def test_a_users_title_stays_and_the_legend_stays_inside(side):
    figure = Figure((7, 4))
    ax = figure.subplots(1, 2)[0]
    ax.set_title("Mine", loc=side)
    se.plot.multiscale(
        curves(slice(16)), labels=[f"a subject with a long name {n}" for n in range(16)], ax=ax
    )
    assert "Mine" in drawn_texts(figure)
    assert text_faults(figure) == []
    assert ax.bbox.count_contains(ax.get_legend().get_window_extent().corners()) == 4


def test_many_series_are_a_heat_map_with_the_first_on_top():
    many = curves(slice(17))
    ax = se.plot.multiscale(many).axes[0]
    assert cells(ax) == many.entropy.reshape(17, 3).tolist()
    assert [x.get_text() for x in ax.get_yticklabels()] == [str(n) for n in range(1, 18)]
    assert ax.yaxis_inverted()


def test_epochs_are_drawn_at_their_middles_in_time():
    one = se.multiscale_entropy(channels(1), scales="1-2", r=0.4, epoch="100s")
    top, bottom = se.plot.multiscale(one).axes[:2]
    assert top.lines[0].get_xdata().tolist() == near([50 / 60, 150 / 60, 250 / 60])
    assert top.lines[0].get_ydata().tolist() == near(one.entropy[::2] + one.entropy[1::2])
    assert cells(bottom) == [one.entropy[::2].tolist(), one.entropy[1::2].tolist()]
    assert bottom.get_xlabel() == "Time (min)"


def test_the_epochs_of_many_channels_are_a_heat_map():
    many = curves(slice(5), scales=1, epoch=200)
    ax = se.plot.multiscale(many).axes[0]
    assert cells(ax) == many.entropy.reshape(5, 3).tolist()
    assert (ax.get_xlim(), ax.get_xlabel()) == ((0, 600), "Position in the series (points)")


def test_groups_are_mean_curves_in_a_band_beside_their_indices():
    grouped = study(1)
    left, right = se.plot.multiscale(grouped).axes
    values = grouped.entropy.reshape(6, 3)
    assert legend(left) == ["a (n = 2)", "b (n = 4)"]
    for index, own in enumerate((values[:2], values[2:])):
        mean, sem = (
            own.mean(axis=0),
            np.array([statistics.stdev(x) for x in own.T]) / len(own) ** 0.5,
        )
        assert left.lines[index].get_ydata().tolist() == near(mean)
        assert band(left.collections[index]) == [near(mean - sem), near(mean + sem)]
        assert right.lines[index].get_ydata().tolist() == near(own.sum(axis=1))
        assert right.lines[index].get_color() == left.lines[index].get_color()
    assert right.get_title() == f"p = {se.compare_groups(grouped).p_value[-1]:.2g}"


def test_groups_of_many_channels_are_heat_maps_on_one_colour_scale():
    grouped = study(5)
    a, b = se.plot.multiscale(grouped).axes[:2]
    values = grouped.entropy.reshape(6, 5, 3)
    assert np.allclose([cells(a), cells(b)], [values[:2].mean(axis=0), values[2:].mean(axis=0)])
    assert a.collections[0].get_clim() == b.collections[0].get_clim()


@pytest.mark.parametrize("size", ["single", (120, 80)])
@pytest.mark.parametrize(
    "result",
    [
        lambda: curves(slice(16)),
        lambda: curves(slice(20)),
        lambda: curves(slice(1), epoch=200),
        lambda: study(1),
        lambda: study(5),
    ],
)
def test_the_text_fits_a_journals_sizes(result, size):
    figure = se.plot.multiscale(result(), size=size, title="Sleep")
    assert text_faults(figure) == []
    assert "Sleep" in drawn_texts(figure)


@pytest.mark.parametrize("count", [1, 4])
def test_groups_at_one_scale_are_drawn_as_their_subjects(count):
    every = study(count)
    first = every.take(every.scale == 1)
    figure = se.plot.multiscale(first, size="double")
    assert len(figure.axes) == count
    assert text_faults(figure) == []
    drawn = [y for line in figure.axes[0].lines for y in line.get_ydata()]
    assert drawn == near(first.entropy[first.series == "C0"].tolist())
    assert {"a (n = 2)", "b (n = 4)"} <= set(drawn_texts(figure))


def test_the_shuffles_of_epochs_are_drawn():
    epochs = curves(epoch=300, shuffles=2)
    [ax] = se.plot.multiscale(epochs).axes
    drawn = [y for line in ax.lines[1::2] for y in line.get_ydata()]
    assert drawn == near([sum(curve.shuffled_mean) for curve in epochs.split()])
    assert legend(ax) == ["1", "2", "Shuffled"]
