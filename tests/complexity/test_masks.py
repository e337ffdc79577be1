from unittest import mock

import pytest
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from hypothesis import given
from hypothesis import strategies as st

import seqentropy as se
from seqentropy.complexity import masks
from seqentropy.sequence.records import as_batches
from support import AMINO_ACIDS, VARIED, random_text, repetitive
from twins import sequences as twins

DNA = repetitive("ACGT" * 8 + "acuN-")


def regions_of_each(records, alphabet, piece, **settings):
    """Mask records as one batch, cut into pieces of any size."""
    with mock.patch.multiple(masks, LETTERS_AT_ONCE=piece, _REACHES_PER_PIECE=0):
        spans = masks.Masker(**settings).regions(next(as_batches(records, alphabet)))
    rows = list(zip(spans.record.tolist(), spans.start.tolist(), spans.end.tolist(), strict=True))
    return [
        [[start, end] for own, start, end in rows if own == record]
        for record in range(len(records))
    ]


@given(
    st.lists(DNA, max_size=3),
    st.integers(5, 400),
    st.sampled_from([(64, 20), (16, 12), (33, 27.5)]),
)
def test_dust_agrees_with_its_twin_across_any_borders(records, piece, settings):
    found = regions_of_each(records, "dna", piece, window=settings[0], threshold=settings[1])
    assert found == [twins.dust(text, *settings) for text in records]


@pytest.mark.parametrize("before", [960, 1000, 1020, 1080])
def test_dust_sees_a_repeat_at_the_edge_of_its_block(before):
    text = random_text("ACGT", before) + "CAG" * 12 + "A" * 8 + VARIED
    assert se.low_complexity(text).tolist() == twins.dust(text, 64, 20) != []


@given(
    st.lists(DNA, max_size=3),
    st.integers(5, 400),
    st.sampled_from([(30, 3, 0.6), (20, 5, 0.5), (9, 2, 1)]),
)
def test_the_entropy_rule_agrees_with_its_twin_across_any_borders(records, piece, settings):
    width, k, threshold = settings
    found = regions_of_each(
        records, "dna", piece, method="entropy", window=width, k=k, threshold=threshold
    )
    assert found == [twins.entropy_mask(text, *settings) for text in records]


@given(st.lists(repetitive(AMINO_ACIDS + "qX", 4), max_size=3), st.integers(5, 400))
def test_seg_agrees_with_its_twin_across_any_borders(records, piece):
    assert regions_of_each(records, "protein", piece) == [twins.seg(text) for text in records]


def test_a_run_of_n_is_no_region_and_nothing_crosses_it():
    assert se.low_complexity("A" * 9 + "N" * 99 + "A" * 5).tolist() == [[0, 9]]


def test_a_masked_record_keeps_all_but_its_case():
    record = SeqRecord(Seq(VARIED + "A" * 20), "r", letter_annotations={"phred_quality": [7] * 70})
    masked = se.mask(record)
    assert (masked.id, masked.seq, masked.letter_annotations) == (
        "r",
        VARIED + "a" * 20,
        record.letter_annotations,
    )
    assert record.seq.isupper()


def test_hard_masks_use_the_alphabets_unknown():
    assert se.mask(b"T" * 9, hard=True) + se.mask(b"Q" * 12, hard=True) == b"N" * 9 + b"X" * 12


def test_an_older_soft_mask_warns():
    with pytest.warns(se.InputWarning, match="lower case"):
        se.mask("acgt")


@pytest.mark.parametrize(
    ("text", "settings", "cause"),
    [
        ("ACGT", {"threshold": 0.7}, "`method="),
        ("ACGT", {"method": "seg"}, "for protein"),
        ("MEELP", {"method": "dust"}, "for DNA"),
        ("ACGT", {"method": "entropy", "k": 1}, "0.316"),
        ("ACGT", {"k": 3}, "no setting 'k'"),
    ],
)
def test_settings_of_another_method_are_refused(text, settings, cause):
    with pytest.raises(se.InputError, match=cause):
        se.low_complexity(text, **settings)
