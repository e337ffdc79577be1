from unittest import mock

import numpy as np
import pytest
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from hypothesis import given
from hypothesis import strategies as st

import seqentropy as se
from seqentropy.sequence import window_layout
from support import VARIED, fasta, near, random_text, repetitive
from twins import sequences as twins
from twins.counts import bits


@given(
    repetitive("ACGTaN", 20),
    st.integers(10, 70),
    st.integers(1, 90),
    st.sampled_from([1, 2, 5, 10]),
    st.booleans(),
)
def test_windows_follow_the_formula(text, width, step, k, partial):
    found = se.window_entropy(text, window=width, step=step, k=k, partial=partial, alphabet="dna")
    starts = list(range(0, len(text) - width + 1, step)) or [0]
    if partial and starts[-1] + max(width, step) < len(text):
        starts.append(starts[-1] + step)
    counted, entropy = zip(*(twins.window(text[i : i + width], k) for i in starts), strict=True)
    assert (found.start.tolist(), found.end.tolist()) == (
        starts,
        [min(i + width, len(text)) for i in starts],
    )
    assert found.counted.tolist() == list(counted)
    assert found.entropy.tolist() == near(entropy)


@pytest.mark.parametrize(("width", "k"), [(4, 1), (100, 1), (5000, 6)])
def test_no_digit_depends_on_the_step(width, k):
    text = random_text("ACGT", 9000) + "A" * 6000 + "N" + random_text("AC", 2000)
    every, seventh = (se.window_entropy(text, window=width, step=x, k=k) for x in (1, 7))
    assert np.array_equal(every.entropy[::7], seventh.entropy)


@pytest.mark.parametrize("step", [1, 7, 600])
def test_no_digit_depends_on_how_the_work_is_cut(step, monkeypatch):
    text = random_text("ACGT" * 9 + "N", 20_000)
    whole = se.window_entropy(text, window=50, step=step, k=2, threads=1)
    monkeypatch.setattr(window_layout, "LETTERS_AT_ONCE", 333)
    assert np.array_equal(
        se.window_entropy(text, window=50, step=step, k=2, threads=3).entropy,
        whole.entropy,
        equal_nan=True,
    )
    assert whole.entropy[-1] == near(twins.window(text[whole.start[-1] :][:50], 2)[1])


def test_a_repeat_is_exactly_zero_after_any_history():
    assert se.window_entropy(random_text("ACGT", 5000) + "A" * 100, step=1).entropy[-1] == 0


def test_protein_has_its_own_defaults():
    found = se.window_entropy("MEELPQWKHHHHSD")
    assert (found.start.tolist(), found.end[0]) == ([0, 1, 2], 12)


def test_rows_can_be_taken():
    found = se.window_entropy("ACGTAAAACCGG", window=4, step=4)
    assert found.take(found.entropy > 0).start.tolist() == [0, 8]


@pytest.mark.parametrize(
    "settings", [{"window": 0}, {"step": 0}, {"window": 3, "k": 4}, {"window": 10**8}]
)
def test_impossible_settings_are_refused(settings):
    with pytest.raises(se.InputError):
        se.window_entropy("ACGT", **settings)


def test_every_column_by_hand():
    found = se.window_entropy({"a": "AAACNGTT", "b": "CG"}, window=5, step=3, k=2, base=4)
    assert {name: column.tolist() for name, column in found.to_dict().items()} == {
        "id": ["a", "a", "b"], "start": [0, 3, 0], "end": [5, 8, 2], "counted": [3, 2, 1],
        "entropy": near([bits([2, 1]) / 2, 0.5, 0]),
        "normalized": near([bits([2, 1]) / np.log2(3), 1, np.nan]),
    }  # fmt: skip


def columns(result):
    return {name: repr(column.tolist()) for name, column in result.to_dict().items()}


@given(st.lists(repetitive("ACGTN"), min_size=1, max_size=3), st.integers(1, 40), st.booleans())
def test_one_record_many_records_and_a_stream_agree(texts, step, partial):
    options = {"window": 20, "step": step, "partial": partial, "alphabet": "dna"}
    records = [SeqRecord(Seq(text), f"r{i}") for i, text in enumerate(texts)]
    one_by_one = se.Windows.joined(se.window_entropy(x, **options) for x in records)
    with mock.patch.object(window_layout, "LETTERS_AT_ONCE", 50):
        streamed = se.Windows.joined(se.stream_window_entropy(records, **options))
    assert (
        columns(one_by_one) == columns(se.window_entropy(records, **options)) == columns(streamed)
    )


def test_any_rows_keep_all_their_columns():
    found, rows = se.window_entropy(["ACGTNAAACC", "GGCA"], window=4, step=3), np.array([3, 1, -2])
    assert columns(found.take(rows)) == {
        x: repr(y[rows].tolist()) for x, y in found.to_dict().items()
    }


def test_windows_of_other_widths_are_not_joined():
    with pytest.raises(se.InputError, match="different"):
        se.Windows.joined(se.window_entropy(VARIED, window=x) for x in (10, 20))


@pytest.mark.parametrize("rows", [["AC-GT", "ACCGT"], [VARIED, VARIED[:-1] + "A", VARIED]])
def test_an_alignment_is_pointed_to_diversity(rows, save):
    with pytest.warns(se.InputWarning, match="use diversity"):
        se.window_entropy(se.read_sequences(save("a.fa", fasta(*rows))))


@pytest.mark.parametrize("rows", [["AC-GT"], ["AC-GT", "ACGT"], [VARIED, VARIED[::-1]]])
def test_other_records_are_not(rows, save, recwarn):
    se.window_entropy(se.read_sequences(save("a.fa", fasta(*rows))))
    assert not recwarn


def test_a_step_that_cannot_be_centred_lies_to_the_left():
    track = se.window_entropy("ACGTAAA", window=5, step=2).track()
    assert (track.start.tolist(), track.end.tolist(), track.lengths) == ([1, 3], [3, 5], {"1": 7})
