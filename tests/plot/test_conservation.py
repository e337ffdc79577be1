import math

import numpy as np
import pytest
from drawn import drawn_lines, drawn_texts, letters_beside, millimetres, records, text_faults
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_hex

import seqentropy as se
from seqentropy import plot
from seqentropy.alignment.features import Feature
from support import DATA, random_text

GLOBINS = se.read_alignment(DATA / "globins.sto")
AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"


def polygons(ax):
    """Return the middle, width, bottom, top and colour of each shape in a panel."""
    return [
        (*(round(x, 6) for x in (box.intervalx.mean(), box.width, box.y0, box.y1)), to_hex(colour))
        for shapes in ax.collections
        if type(shapes) is PolyCollection and shapes.zorder > 0
        for path, colour in zip(shapes.get_paths(), shapes.get_facecolors(), strict=False)
        for box in [path.get_extents()]
    ]


def bar_panels(figure):
    return [ax for ax in figure.axes if len(ax.get_yticks()) and polygons(ax)]


def heights(ax):
    return [top for *_, top, _ in polygons(ax)]


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        ("conservation", [1, 0.5, 0, 0.5, 1]),
        ("entropy", [0, 1, 2, 0, 0]),
        ("information", [2, 1, 0, 2, 2]),
    ],
)
def test_bars_rise_to_the_score(score, expected):
    profile = se.column_entropy(["AAAAC", "AACAC", "ACG-C", "ACT-C"])
    (ax,) = bar_panels(plot.conservation(profile, score=score))
    assert heights(ax) == expected
    assert [(middle, bottom) for middle, _, bottom, *_ in polygons(ax)] == [
        (x, 0) for x in range(5)
    ]
    assert ax.get_ylim() == (0, max(expected))


def test_wrapped_rows_hold_every_column_once_under_its_own_number():
    profile = se.column_entropy(GLOBINS, reference="HBB_HUMAN")
    figure = plot.conservation(profile, size="single", hide_insertions=True)
    drawn = [height for ax in bar_panels(figure) for height in heights(ax)]
    assert len(bar_panels(figure)) > 2
    assert drawn == pytest.approx(profile.conservation[~np.isnan(profile.position)], abs=1e-6)
    ticks = {x.get_text(): x.get_position()[0] for ax in figure.axes for x in ax.get_xticklabels()}
    assert (ticks["10"], ticks["140"]) == (9, 139)
    assert letters_beside(figure, "HBB_HUMAN").startswith("VHLTPEEKSAVTALWGKVNVDEVGGEALGRLLVVYPWTQ")


def test_bars_take_the_colour_that_the_legend_gives_their_consensus():
    figure = plot.conservation(se.column_entropy(["KDF", "KEF", "RDF"], alphabet="protein"))
    key = {x.get_label(): to_hex(x.get_facecolor()) for x in figure.legends[0].legend_handles}
    colours = [colour for *_, colour in polygons(bar_panels(figure)[0])]
    assert colours == [key["Basic"], key["Acidic"], key["Aromatic"]]
    assert letters_beside(figure, "Consensus") == "KDF"


@pytest.mark.parametrize("score", ["conservation", "entropy", "information"])
def test_an_insertion_and_an_overhang_in_one_row_are_thin_and_not_spelled(score):
    profile = se.column_entropy(["MWKW"] + ["M-K-"] * 29, alphabet="protein")
    figure = plot.conservation(profile, score=score)
    full, inserted, _, overhanging = (width for _, width, *_ in polygons(bar_panels(figure)[0]))
    assert max(inserted, overhanging) < full / 10
    assert letters_beside(figure, "Consensus") == "M·K·"


def test_fragments_that_are_deep_enough_are_narrower_but_still_spelled():
    figure = plot.conservation(se.column_entropy(["ACGT"] * 25 + ["AC--"] * 200))
    full, _, reached_by_few, _ = (width for _, width, *_ in polygons(bar_panels(figure)[0]))
    assert reached_by_few == pytest.approx(full / 3, abs=1e-5)
    assert letters_beside(figure, "Consensus") == "ACGT"


def test_occupancy_shows_residues_from_below_and_missing_letters_from_above():
    figure = plot.conservation(se.column_entropy(["AAA", "A-A", "ANA", "ANA"]))
    counted, missing = (steps.get_data() for steps in figure.axes[-1].patches)
    assert counted.values.tolist() == [1, 0.25, 1]
    assert (missing.baseline - missing.values).tolist() == [0, 0.5, 0]


def test_the_first_rows_are_spelled_and_coloured_where_they_agree():
    rows = records(one="MKDW", two="mr-W", three="MDDW", four="MKDW")
    figure = plot.conservation(se.column_entropy(rows, show_rows=3, alphabet="protein"))
    assert [letters_beside(figure, x) for x in ("one", "two", "three")] == ["MKDW", "MR–W", "MDDW"]
    assert "four" not in drawn_texts(figure)
    coloured = {(x, bottom + 0.5) for x, _, bottom, *_ in polygons(figure.axes[2])}
    assert {(x, y) for x in range(4) for y in range(3)} - coloured == {(2, 1), (1, 2)}


def test_max_gaps_hides_only_the_columns_over_it():
    profile = se.column_entropy(["ACGTA", "ACG-A", "AC--A", "A---A"])
    assert letters_beside(plot.conservation(profile, max_gaps=0.5), "Consensus") == "ACGA"
    with pytest.raises(se.InputError, match="Every column has more gaps"):
        plot.conservation(se.column_entropy(["A-", "-A"]), max_gaps=0.1)


def test_features_lie_over_the_references_positions():
    profile = se.column_entropy(records(a="AC--GTAC", b="ACTTGTAC"), reference="a")
    features = [Feature("a", "Stem", "domain", 2, 4), Feature("a", "Nick", "site", 6, 6)]
    figure = plot.conservation(profile, features=features)
    (stem, stem_width, *_), (nick, *_) = polygons(figure.axes[0])
    assert (stem - stem_width / 2, stem + stem_width / 2, nick) == (0.5, 5.5, 7)
    assert {"Stem", "Nick"} <= set(drawn_texts(figure))


def test_of_several_sequences_features_only_the_references_are_drawn():
    profile = se.column_entropy(records(**{"sp|P1|X/11-18": "ACGTACGT"}), reference="sp|P1|X")
    features = [Feature("P1", "Own", "", 12, 16), Feature("sp|P2|Y", "Other", "", 12, 16)]
    assert {"Own", "Other"} & set(drawn_texts(plot.conservation(profile, features=features))) == {
        "Own"
    }


@pytest.mark.parametrize("draw", [plot.conservation, plot.logo, plot.genome])
@pytest.mark.parametrize(
    ("features", "message"),
    [
        (
            [Feature("x", "Far", "", 500, 600)],
            "between 500 and 600, and none fits the positions 1-146",
        ),
        ([Feature("x", "A", "", 5, 6), Feature("y", "B", "", 5, 6)], "describes 'x', 'y'"),
        ("domains.gff", "what `read_features` returns"),
    ],
)
def test_features_that_fit_nothing_are_refused(draw, features, message):
    with pytest.raises(se.InputError, match=message):
        draw(se.column_entropy(GLOBINS, reference="HBB_HUMAN"), features=features)


def test_secondary_structure_is_drawn_unasked(tmp_path):
    path = tmp_path / "a.sto"
    path.write_text("# STOCKHOLM 1.0\na MKDWLLEEFPQS\n#=GC SS_cons CHHHHCEE.ECC\n//\n")
    ax = plot.conservation(se.column_entropy(se.read_alignment(path))).axes[0]
    assert ax.lines[0].get_xdata()[[0, -1]].tolist() == [0.5, 4.5]
    assert polygons(ax)[0][:2] == (7.5, 4)


def test_each_group_has_its_bars_and_letters_and_the_divergent_site_is_marked():
    profile = se.column_entropy(["AAC", "AAG", "ATC", "ATC", "ATC"], groups=list("ppqqq"))
    figure = plot.conservation(profile)
    assert [heights(ax) for ax in bar_panels(figure)] == [[1, 1, 0.5], [1, 1, 1]]
    assert figure.axes[0].lines[0].get_xdata().tolist() == [1]
    texts = drawn_texts(figure)
    assert [x for x in texts if x in ("p", "q") or x.startswith("n =")] == [
        "p",
        "n = 2",
        "q",
        "n = 3",
    ]
    letters = [x.text for x in drawn_lines(figure) if "Mono" in x.font]
    assert "".join(letters) == "AAC" + "ATC"


def test_a_site_that_only_leans_towards_one_group_is_not_marked():
    rows = ["AA", "AA", "AA", "AA", "TC", "TC", "TC", "TA"]
    figure = plot.conservation(se.column_entropy(rows, groups=list("ppppqqqq")))
    assert figure.axes[0].lines[0].get_xdata().tolist() == [0]
    assert "Divergence ≥ 0.9" in drawn_texts(figure)


def long_protein():
    return se.column_entropy(
        [random_text(AMINO_ACIDS, 953, seed) for seed in (1, 1, 2)], reference="1"
    )


def test_a_long_protein_fits_a_page_with_its_letters():
    figure = plot.conservation(long_protein())
    assert millimetres(figure)[1] < 240
    assert len(letters_beside(figure, "Consensus")) == 953
    assert text_faults(figure) == []


def test_a_size_that_cannot_hold_the_letters_gets_the_overview_of_the_same_score():
    texts = drawn_texts(plot.conservation(long_protein(), size=(89, 60)))
    assert "Consensus" not in texts
    assert "Conservation (0–1)" in texts


def test_rows_that_have_no_room_are_not_dropped_silently():
    with pytest.warns(se.InputWarning, match="no room for `show_rows`"):
        plot.conservation(se.column_entropy(GLOBINS, show_rows=40), size=(89, 60))


def test_the_axis_follows_the_base():
    figure = plot.conservation(se.column_entropy(["AC", "AG"], base="e"), score="entropy")
    assert bar_panels(figure)[0].get_ylim() == pytest.approx((0, math.log(4)))
    assert "(nats)" in drawn_texts(figure)
