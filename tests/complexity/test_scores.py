import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import seqentropy as se
from support import VARIED, near, random_text, repetitive
from twins import sequences as twins

READS = st.lists(repetitive("ACGT" * 4 + "auN", 4), max_size=4)
SETTINGS = st.sampled_from([(50, 5), (25, 3), (8, 2)])


@given(READS, SETTINGS)
def test_the_default_score_agrees_with_its_twin(reads, settings):
    found = se.read_scores(reads, window=settings[0], k=settings[1])
    assert found.score.tolist() == near([twins.read_score(read, *settings) for read in reads])


@given(READS, SETTINGS)
def test_bbduks_score_agrees_with_its_twin_to_the_last_bit(reads, settings):
    found = se.read_scores(reads, method="bbduk", window=settings[0], k=settings[1])
    assert found.score.tolist() == [twins.bbduk_score(read, *settings) for read in reads]


def test_a_long_read_is_scored_across_stretches():
    read = random_text("ACGT", 700) + "AC" * 400
    assert se.read_scores([read]).score[0] == near(twins.read_score(read, 50, 5))


def test_a_short_varied_read_fails_only_bbduk():
    assert [se.read_scores([VARIED[:20]], method=x).kept[0] for x in ("entropy", "bbduk")] == [
        True,
        False,
    ]


def test_a_perfect_read_passes_the_highest_threshold():
    assert se.read_scores([VARIED], threshold=1).kept[0]


def test_dust_scores_the_share_left_unmasked():
    assert se.read_scores([VARIED + "A" * 50, "NNN"], method="dust").score.tolist() == near(
        [0.5, math.nan]
    )


@pytest.mark.parametrize(("rule", "kept"), [("either", [False, False]), ("both", [True, False])])
def test_mates_share_their_fate(rule, kept):
    found = se.read_scores([VARIED, "A" * 50], ["G" * 50, "C" * 50], drop_pair=rule)
    assert found.kept[found.mate == 1].tolist() == found.kept[found.mate == 2].tolist() == kept


def test_protein_is_refused():
    with pytest.raises(se.InputError, match="nucleotide"):
        se.read_scores(["MEELPQ"])
