import math
from collections import Counter
from unittest import mock

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import seqentropy as se
from seqentropy.alignment.sources import kmer_counts as kmers
from support import AMINO_ACIDS, alignments, near
from twins import alignments as twins
from twins.counts import bits


@given(alignments("ACGT" * 2 + "---N"), st.integers(1, 5), st.integers(1, 200))
def test_words_agree_with_their_twin(rows, k, at_once):
    expected = twins.words(rows, "ACGT", k)
    assume(expected)
    with mock.patch.object(kmers, "_WORDS_AT_ONCE", at_once):
        profile = se.column_entropy(rows, k=k, alphabet="dna")
    found = [Counter(filter(None, expected.get(i, ()))) for i in range(len(rows[0]))]
    assert profile.counted.tolist() == [x.total() for x in found]
    assert (profile.counted + profile.gaps + profile.missing == len(rows)).all()
    assert profile.entropy.tolist() == near([bits(x.values()) for x in found])
    assert profile.information.tolist() == near([2 * k - bits(x.values()) for x in found])
    assert profile.distinct.tolist() == near([len(x) or math.nan for x in found])
    assert profile.consensus.tolist() == [max(sorted(x), key=x.get, default=None) for x in found]
    shares = [max(x.values()) / x.total() if x else math.nan for x in found]
    assert profile.consensus_share.tolist() == near(shares)


@given(alignments(AMINO_ACIDS + "-", most_rows=9))
def test_words_take_groups_and_weights(rows):
    rows = [f"MK{row}" for row in [*rows, rows[0]]]
    groups, weights = ("yx" * 5)[: len(rows)], twins.henikoff(rows, AMINO_ACIDS)
    profile = se.column_entropy(rows, k=2, groups=groups, weights="henikoff", alphabet="protein")
    for column, words in twins.words(rows, AMINO_ACIDS, 2).items():
        own = [
            [x if g == group else None for x, g in zip(words, groups, strict=True)]
            for group in "yx"
        ]
        expected = [twins.weighted_bits(x, weights, set(x) - {None}) for x in own]
        assert profile.entropy[profile.column == column + 1].tolist() == near(expected)


def test_the_share_of_the_commonest_word_follows_the_weights():
    profile = se.column_entropy(["ACGT"] * 3 + ["TGCA", "TGTT"], k=2, weights="identity")
    assert (profile.consensus[0], profile.consensus_share[0]) == ("TG", near(2 / 3))


def test_a_word_may_reach_past_the_range_and_follows_the_reference():
    profile = se.column_entropy(["AC-GTA", "ACTGTA", "AC-GCA"], k=3, reference="1", range="2-3")
    assert profile.consensus.tolist() == ["CGC", None, "GTA"]
    assert (profile.counted.tolist(), profile.gaps.tolist()) == ([2, 0, 3], [1, 0, 0])


def test_the_longest_words_are_told_apart():
    assert se.column_entropy(["T" * 31, "T" * 30 + "G"], k=31).entropy[0] == 1
    assert se.column_entropy(["Y" * 12, "Y" * 11 + "*"], k=12, alphabet="protein").entropy[0] == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"k": 13}, "at most 12"),
        ({"k": 5}, "only 4"),
        ({"k": 2, "counts": True}, "single residues"),
    ],
)
def test_words_that_cannot_be_counted_are_refused(options, cause):
    with pytest.raises(se.InputError, match=cause):
        se.column_entropy(["MKWE"], **options)
