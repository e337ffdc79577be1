"""The figures of `diversity`, `conserved_regions` and `trim`."""

import pytest
from drawn import drawn_lines, drawn_texts, records, spikes

import seqentropy as se
from seqentropy import plot
from seqentropy.plot.style import ORANGE


def from_the_top(figure, word):
    lines = sorted(drawn_lines(figure), key=lambda line: -line.centre[1])
    return [line.text for line in lines if word in line.text]


def test_windows_are_a_line_at_their_middles():
    figure = plot.diversity(se.diversity(["AAAAAAAA", "AAAAACCC"], window=4, step=2))
    (line,) = figure.axes[0].lines
    assert line.get_xydata().tolist() == [[2.5, 0], [4.5, 0.25], [6.5, 0.75]]
    assert "Mean entropy (bits)" in drawn_texts(figure)


def test_groups_are_compared_by_pi_each_in_the_colour_of_its_legend():
    rows = ["AA", "AC", "AG", "AA", "AA"]
    figure = plot.diversity(se.diversity(rows, window=2, groups=list("pppqq")))
    key = {x.get_color(): x.get_label() for x in figure.legends[0].legend_handles}
    drawn = {key[line.get_color()]: line.get_ydata().tolist() for line in figure.axes[0].lines}
    assert drawn == {"p, n = 3": [0.5], "q, n = 2": [0]}
    assert "Nucleotide diversity, π" in drawn_texts(figure)


def test_months_are_in_order_and_one_without_sequences_keeps_its_place():
    rows = records(a="AAAA", b="AACC", c="AAAA", d="AAAC", e="AAAC")
    dates = {
        "a": "2021-02-01",
        "b": "2021-02-09",
        "c": "2020-12-01",
        "d": "2020-12-31",
        "e": "2020-12-05",
    }
    lines, sizes = plot.diversity(se.diversity(rows, groups=dates, by="month")).axes
    (december, low), (february, high) = lines.lines[0].get_xydata()
    assert (february - december, low, high) == pytest.approx((2, 1 / 6, 0.5))
    assert [bar.get_height() for bar in sizes.patches] == [3, 2]
    assert {x.get_text(): x.get_position()[0] for x in sizes.get_xticklabels()} == {
        "2020-12": december,
        "2021-02": february,
    }


def test_a_time_course_says_what_it_leaves_out():
    dates = ["2020-12-01", "2020-12-02"]
    figure = plot.diversity(se.diversity(["AA", "AC"], groups=dates, by="month") for _ in range(9))
    assert "the 8 most diverse of 9 alignments" in " ".join(drawn_texts(figure))


def test_groups_are_ranked_from_the_top():
    rows = ["AAAA", "AAAC", "AAAA", "ACCC", "AAAA", "AACC"]
    figure = plot.diversity(se.diversity(rows, groups=list("ppqqrr")))
    (ax,) = figure.axes
    bars = sorted(ax.patches, key=lambda bar: -bar.get_window_extent().y0)
    assert [bar.get_width() for bar in bars] == [0.75, 0.5, 0.25]
    assert from_the_top(figure, "n =") == ["q, n = 2", "r, n = 2", "p, n = 2"]


def test_of_too_many_alignments_the_highest_are_drawn_and_the_figure_says_so():
    figure = plot.diversity(se.diversity(["A" * 100, "C" * i + "A" * (100 - i)]) for i in range(70))
    assert [bar.get_width() for bar in figure.axes[0].patches] == pytest.approx(
        [i / 100 for i in range(69, 9, -1)]
    )
    assert "(the 60 highest of 70)" in " ".join(drawn_texts(figure))


def test_conserved_windows_are_listed_best_first_over_their_places():
    rows = ["AAGGGTAACCCA", "CCGGGTCCCCCC", "TTGGGTGGCCTG"]
    figure = plot.conserved(se.conserved_regions(rows, window=4, top=2))
    listed, profile, _ = figure.axes
    assert [(bar.get_x(), bar.get_width()) for bar in listed.patches] == [(2.5, 4), (7.5, 4)]
    assert from_the_top(figure, ".  ") == ["1.  3–6  GGGT", "2.  8–11  VCCY"]
    assert [x.get_extents().intervalx.tolist() for x in profile.collections[-1].get_paths()] == [
        [2.5, 6.5],
        [7.5, 11.5],
    ]


def test_trimming_shows_what_went_and_the_limits():
    trimmed = se.trim(["A--AA", "A--CA", "A-AGA", "AAATA"], max_gaps=0.6, max_entropy=1.5)
    figure = plot.trim(trimmed)
    gaps, entropy, columns = figure.axes
    assert (spikes(gaps, ORANGE), spikes(gaps), spikes(entropy, ORANGE)) == (
        {2: 0.75},
        {3: 0.5},
        {4: 2},
    )
    assert (gaps.lines[0].get_ydata()[0], entropy.lines[0].get_ydata()[0]) == (0.6, 1.5)
    assert [x.get_extents().intervalx.tolist() for x in columns.collections[0].get_paths()] == [
        [1.5, 2.5],
        [3.5, 4.5],
    ]
    assert {"Kept (3)", "Removed (2)"} <= set(drawn_texts(figure))


def test_each_alignment_has_a_panel_of_windows_on_one_scale():
    pairs = [["AAAA", "AAAC"], ["AAAAAA", "CCAAAA"]]
    figure = plot.diversity(se.diversity(rows, window=2, step=2) for rows in pairs)
    assert [ax.lines[0].get_ydata().tolist() for ax in figure.axes] == [[0, 0.5], [1, 0, 0]]
    assert len({ax.get_ylim() for ax in figure.axes}) == 1


def test_the_windows_of_many_groups_are_a_heat_map():
    rows = [row for i in range(10) for row in ("A" * 20, "C" * i + "A" * (20 - i))]
    groups = [f"g{i // 2}" for i in range(20)]
    figure = plot.diversity(se.diversity(rows, window=10, step=10, groups=groups))
    cells = figure.axes[0].images[0].get_array()
    assert cells[:, 0].tolist() == pytest.approx([i / 10 for i in range(10)])
    assert cells[:, -1].tolist() == [0] * 10
    assert from_the_top(figure, "n =") == [f"g{i}, n = 2" for i in range(10)]
    key = {x.get_label(): x.get_facecolor() for x in figure.legends[0].legend_handles}
    assert key["0"] == (1, 1, 1, 1)
    assert figure.axes[0].get_facecolor() == key["No data"]


@pytest.mark.parametrize(("size", "shares_a_row"), [("double", True), ("single", False)])
def test_a_heat_maps_heading_stands_before_its_keys_or_above_them_all(size, shares_a_row):
    rows = [row for i in range(10) for row in ("A" * 20, "C" * i + "A" * (20 - i))]
    groups = [f"g{i // 2}" for i in range(20)]
    figure = plot.diversity(se.diversity(rows, window=10, step=10, groups=groups), size=size)
    figure.draw_without_rendering()
    texts = [*figure.texts, *figure.legends[0].get_texts()]
    [heading] = [x.get_window_extent() for x in texts if x.get_text().endswith("π:")]
    keys = [x.get_window_extent() for x in texts if x.get_text().startswith(("0", "≤", "No data"))]
    assert len(keys) == 7
    if shares_a_row:
        assert all(key.x0 > heading.x1 and key.y1 > heading.y0 for key in keys)
    else:
        assert all(figure.axes[0].bbox.y1 < key.y0 < key.y1 <= heading.y0 for key in keys)
