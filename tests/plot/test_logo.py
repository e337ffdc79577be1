import math

import numpy as np
import pytest
from drawn import drawn_texts, text_faults
from matplotlib.collections import PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextPath

import seqentropy as se
from seqentropy import plot

FONT = FontProperties(family="DejaVu Sans Mono", weight="bold")


def shape(path):
    """Return an outline scaled to the unit square."""
    box = path.get_extents()
    return (path.vertices[path.codes != path.CLOSEPOLY] - box.p0) / box.size


SHAPES = {x: shape(TextPath((0, 0), x, size=100, prop=FONT)) for x in "ACDEFGHIKLMNOPQRSTUVWY*"}


def letters(ax):
    """Recognise each outline of a panel, and return its column, letter, bottom, height and width."""
    found = []
    for collection in ax.collections:
        for path in collection.get_paths() if isinstance(collection, PathCollection) else ():
            own, box = shape(path), path.get_extents()
            (letter,) = (
                x
                for x, known in SHAPES.items()
                if own.shape == known.shape and np.allclose(own, known)
            )
            found.append((round(box.intervalx.mean()), letter, box.y0, box.height, box.width))
    return found


def spelled(ax):
    return [(column, letter) for column, letter, *_ in letters(ax)]


def test_letters_share_their_columns_information_with_the_commonest_on_top():
    (ax,) = plot.logo(["GA", "GA", "GA", "GC"], correction=False).axes
    information = 2 + 0.75 * math.log2(0.75) + 0.25 * math.log2(0.25)
    assert spelled(ax) == [(0, "G"), (1, "C"), (1, "A")]
    assert [x[2] for x in letters(ax)] == pytest.approx([0, 0, information / 4], abs=1e-9)
    assert [x[3] for x in letters(ax)] == pytest.approx(
        [2, information / 4, 3 * information / 4], rel=0.03
    )
    assert ax.get_ylim() == (0, 2)


def test_every_amino_acid_is_drawn_as_itself():
    sequence = "WYVTSRQPNMLKIHGFEDCAUO*"
    (ax,) = plot.logo(se.column_entropy([sequence], alphabet="protein"), correction=False).axes
    assert spelled(ax) == list(enumerate(sequence))


def test_rna_is_drawn_with_u():
    assert spelled(plot.logo(["ACGU"] * 30).axes[0]) == list(enumerate("ACGU"))


def test_the_correction_is_schneiders():
    ((*_, corrected, _),), ((*_, plain, _),) = (
        letters(plot.logo(["A"] * 4, correction=x).axes[0]) for x in (True, False)
    )
    assert corrected / plain == pytest.approx((2 - 3 / (2 * 4 * math.log(2))) / 2)


def test_a_stack_is_as_wide_as_its_column_is_full():
    full, quarter, _ = (x[4] for x in letters(plot.logo(["ACG"] * 10 + ["A-G"] * 30).axes[0]))
    assert quarter == pytest.approx(full / 4)


def test_each_group_has_a_logo_on_the_same_positions():
    profile = se.column_entropy(["AC", "AC", "AT", "AT"], groups=list("ppqq"))
    divergence, first, second = plot.logo(profile, correction=False).axes
    assert (spelled(first), spelled(second)) == ([(0, "A"), (1, "C")], [(0, "A"), (1, "T")])
    assert first.get_position().intervalx.tolist() == second.get_position().intervalx.tolist()
    assert divergence.lines[0].get_xdata().tolist() == [1]


def test_a_logo_that_the_correction_empties_says_so():
    with pytest.warns(se.InputWarning, match="`correction=False`"):
        plot.logo(se.column_entropy(["MKWF", "MKWF"]))


def test_too_many_columns_are_refused():
    with pytest.raises(se.InputError, match="limited to 2,000 columns"):
        plot.logo(["A" * 2001])
    with pytest.raises(se.OptionError, match="89 x 40 mm is too small"):
        plot.logo(["A" * 500] * 9, size=(89, 40))


def test_the_note_in_a_narrow_panel_keeps_clear_of_its_axis():
    with pytest.warns(se.InputWarning, match="so few sequences"):
        figure = plot.logo(se.column_entropy(["W", "W"], groups="xy", alphabet="protein"))
    assert "Too few rows" in drawn_texts(figure)
    assert text_faults(figure) == []
