import numpy as np
import pytest
from drawn import drawn_texts, text_faults
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import seqentropy as se
from seqentropy import plot
from seqentropy.sequence import window_layout
from support import VARIED, fasta, near, random_text

AWKWARD = "_$\\frac{x$"
NAMED = {f"{AWKWARD}{i}": random_text("ACGT", 300 + i, i) for i in range(40)}
REPEAT = {"a": VARIED * 2 + "A" * 40 + VARIED}
FIGURES = {
    "bars": lambda **x: plot.distribution(se.sequence_table(NAMED).take(slice(3)), **x),
    "histogram": lambda **x: plot.distribution(se.sequence_table(NAMED), **x),
    "no records": lambda **x: plot.distribution(se.sequence_table([]), **x),
    "one record": lambda **x: plot.windows(se.window_entropy({AWKWARD: VARIED * 9}), **x),
    "three records": lambda **x: plot.windows(se.window_entropy([VARIED * 999, VARIED, ""]), **x),
    "masked": lambda **x: plot.windows(se.stream_mask(REPEAT), **x),
    "scores": lambda **x: plot.scores(se.read_scores([*NAMED.values(), "A" * 60, "N"]), **x),
    "no scores": lambda **x: plot.scores(se.read_scores([]), **x),
}


@pytest.mark.parametrize("size", [None, "single", (120, 80)])
@pytest.mark.parametrize("name", FIGURES)
def test_all_text_can_be_read(name, size):
    figure = FIGURES[name](size=size, title=size and "Mine")
    assert text_faults(figure) == []
    assert ("Mine" in drawn_texts(figure)) == bool(size)


def test_bars_are_the_records_entropies():
    (ax,) = plot.distribution(se.sequence_table({"a": "ACGT", "b": "AACC"}, base=4)).axes
    assert [bar.get_width() for bar in ax.patches] == near([1, 0.5])
    assert [x.get_text() for x in ax.get_yticklabels()] == ["a", "b"]
    assert ax.get_xlabel() == "Entropy (base-4 units)"


def test_one_record_in_a_tail_of_thousands_shows():
    (ax,) = plot.distribution(se.sequence_table(["ACGT"] * 9000 + ["AAAA"])).axes
    counts, edges, _ = ax.patches[0].get_data()
    assert (counts[0], counts[-1], counts.sum(), edges[0], edges[-1]) == (1, 9000, 9001, 0, 2)
    assert ax.transLimits.transform(ax.transScale.transform((0, 1)))[1] > 0.04


def test_a_large_file_does_not_flatten_a_small_one(save):
    files = save("a.fa", fasta(*["ACGT"] * 5000)), save("b.fa", fasta("AAAA", "AACC"))
    figure = plot.distribution(se.stream_sequence_table(map(se.read_sequences, files)))
    assert [x.get_data().values.max() for x in figure.axes[0].patches] == near([100, 50])
    assert {"a.fa (n = 5,000)", "b.fa (n = 2)"} <= set(drawn_texts(figure))


def test_scores_are_split_at_the_threshold():
    figure = plot.scores(se.read_scores([VARIED] * 3 + ["A" * 50, "N"], threshold=0.7))
    every, below = (x.get_data().values for x in figure.axes[0].patches)
    assert (every[0], every[-1], every.sum(), below[0], below.sum()) == (1, 3, 4, 1, 1)
    assert figure.axes[0].lines[0].get_xdata() == [0.7, 0.7]
    assert {"Below: 1 (25.0%)", "5 reads, 1 with no value"} <= set(drawn_texts(figure))


def test_a_window_is_drawn_at_its_middle():
    (ax,) = plot.windows(se.window_entropy("ACGTAAAACCGG", window=4, step=4, base="e")).axes
    assert ax.lines[0].get_xdata().tolist() == [2, 6, 10]
    assert ax.lines[0].get_ydata().tolist() == near([np.log(4), 0, np.log(2)])
    assert ax.get_ylabel() == "Entropy (nats)"


def test_panels_follow_their_records_lengths_and_units():
    genome = {"chromosome": VARIED * 60_000, "half": VARIED * 30_000, "plasmid": VARIED * 26}
    figure = plot.windows(se.stream_window_entropy(genome, window=1000, step=1000))
    whole, half, plasmid = (ax.get_position().width for ax in figure.axes)
    assert (half / whole, plasmid < whole / 4) == (near(0.5), True)
    assert {"3 Mb", "1,000 bp"} <= set(drawn_texts(figure))
    assert "short records enlarged" in figure.get_suptitle()


def test_only_the_longest_records_are_drawn_and_the_figure_says_so():
    figure = plot.windows(se.window_entropy(NAMED))
    assert [ax.get_title("left")[-2:] for ax in figure.axes] == list(map(str, range(16, 40)))
    assert "24 longest of 40" in figure.get_suptitle()
    assert text_faults(figure) == []
    with pytest.raises(se.OptionError, match="too small"):
        plot.windows(se.window_entropy(NAMED), size=(120, 60))


def test_a_narrow_dip_survives_in_the_band(monkeypatch):
    monkeypatch.setattr(window_layout, "LETTERS_AT_ONCE", 5000)
    text = random_text("ACGT", 100_000)
    (ax,) = plot.windows(se.stream_window_entropy(text + "A" * 110 + text)).axes
    assert ax.get_ylim()[0] < ax.dataLim.y0 == 0


def test_masked_regions_lie_under_the_entropy_of_the_unmasked_letters():
    axes = plot.windows(se.stream_mask({"none": VARIED, **REPEAT}, hard=True)).axes
    spans = [
        [x.get_extents().intervalx.tolist() for x in ax.collections[-1].get_paths()] for ax in axes
    ]
    assert spans == [[], [[100, 140]]]
    assert not np.isnan(axes[1].lines[0].get_ydata()).any()


def test_many_regions_are_drawn_as_a_share():
    figure = plot.windows(se.stream_mask((VARIED * 2 + "N" + "A" * 25) * 600))
    assert "up to 20%" in drawn_texts(figure)


@pytest.mark.parametrize("name", ["bars", "histogram", "one record", "scores"])
def test_a_second_call_on_the_users_axes_gets_its_own_colour(name):
    ax = Figure((3.5, 2.6), layout="constrained").subplots()
    ax.set_title("Mine")

    def colours():
        patches = {
            to_hex(x.get_facecolor() if x.get_fill() else x.get_edgecolor()) for x in ax.patches
        }
        return patches | {to_hex(x.get_color()) for x in ax.lines}

    assert FIGURES[name](ax=ax) is ax.figure
    before = colours()
    FIGURES[name](ax=ax)
    assert len(colours() - before) == 1
    assert text_faults(ax.figure) == []
    assert "Mine" in drawn_texts(ax.figure)
    if legend := ax.get_legend():
        assert len({x.get_text() for x in legend.texts}) == len(legend.texts)


@pytest.mark.parametrize("start", [0, 2_000_000, 1_234_567])
def test_the_long_positions_of_regions_stay_apart(start):
    regions = [("1", start + 1000 * i, start + 1000 * (i + 1)) for i in range(24)]
    figure = plot.windows(se.window_entropy(VARIED * 41_000, region=regions), size=(160, 240))
    assert text_faults(figure) == []
    assert all(ax.get_xticklabels()[-1].get_text().endswith(" bp") for ax in figure.axes)
