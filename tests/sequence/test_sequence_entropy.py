import math
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import seqentropy as se
from seqentropy.sequence import kmers
from support import AMINO_ACIDS, near, random_text, repetitive
from twins import sequences as twins
from twins.counts import bits


@given(
    st.lists(repetitive("ACGTacguN-"), min_size=1, max_size=4), st.sampled_from([1, 2, 3, 9, 31])
)
def test_dna_follows_the_formula(records, k):
    table, counts = (
        se.sequence_table(records, k=k, alphabet="dna"),
        [twins.kmers(x, k) for x in records],
    )
    assert table.counted.tolist() == [own.total() for own in counts]
    assert table.entropy.tolist() == near([bits(own.values()) for own in counts])


@given(repetitive(AMINO_ACIDS + "xU*"), st.sampled_from([1, 2, 12]))
def test_protein_follows_the_formula(text, k):
    expected = bits(twins.kmers(text, k, AMINO_ACIDS).values())
    assert se.sequence_entropy(text, k=k, alphabet="protein") == near(expected)


@pytest.mark.parametrize("k", [1, 3, 8, 20])
def test_a_long_record_counted_in_pieces_or_passes_is_the_same(k, monkeypatch):
    monkeypatch.setattr(kmers, "KMERS_AT_ONCE", 1000)
    text = random_text("ACGT" * 20 + "N", 9000) * 2
    assert se.sequence_entropy(text, k=k) == near(bits(twins.kmers(text, k).values()))


def test_normalized_allows_for_short_records():
    assert se.sequence_table(["AC", "A", "AACC" * 9]).normalized.tolist() == near(
        [1, math.nan, 0.5]
    )


def test_no_kmer_of_a_pool_spans_two_records():
    pooled = se.sequence_table(["AAA", "CCC"], k=2, pool=True)
    assert (pooled.id[0], pooled.length[0], pooled.counted[0], pooled.entropy[0]) == ("*", 6, 4, 1)


def test_a_background_of_sequences():
    table = se.sequence_table(["AAAA", "GGGG"], background=["ACCC"])
    assert table.cross_entropy.tolist() == near([2, math.inf])


def test_a_doubtful_guess_warns():
    with pytest.warns(se.InputWarning, match="`alphabet"):
        se.sequence_entropy("ACGTACGTRY")


@pytest.mark.parametrize(("text", "k"), [("ACGT", 32), ("MEELP", 13), ("ACGT", 0), ("ACGT", 1.5)])
def test_k_has_limits(text, k):
    with pytest.raises(se.InputError, match=r"k`? "):
        se.sequence_entropy(text, k=k)


def test_every_column_by_hand(save):
    path = save("a.fa", ">a one\nAAAC-NGT\n")
    row = se.sequence_table(se.read_sequences(path), k=2, base="e", background="uniform").to_dict()
    nats = 1.5 * math.log(2)  # AA twice, AC and GT
    assert {name: column[0] for name, column in row.items()} == {
        "id": "a", "alphabet": "dna", "length": 8, "counted": 4, "entropy": near(nats),
        "normalized": near(0.75), "metric": near(nats / 4), "file": "a.fa",
        "relative_entropy": near(math.log(16) - nats), "cross_entropy": near(math.log(16)),
    }  # fmt: skip


def test_metric_divides_by_what_was_counted():
    assert se.sequence_table(["ACGTNNNNNN"]).metric.tolist() == [0.5]


def test_blosum62_draws_letters_independently():
    w, leucine = -math.log2(0.014 / 1.002), -math.log2(0.092 / 1.002)
    singles, pairs = (se.sequence_table(["WLLL"], k=k, background="blosum62") for k in (1, 2))
    assert singles.cross_entropy[0] == near((w + 3 * leucine) / 4)
    assert singles.relative_entropy[0] == near((w + 3 * leucine) / 4 - bits([1, 3]))
    assert pairs.cross_entropy[0] == near((w + 5 * leucine) / 3)
    with pytest.raises(se.InputError, match="background is protein"):
        se.sequence_table(["ACGT"], background="blosum62")


def test_each_residue_has_its_own_blosum62_frequency():
    published = dict(zip("ARNDCQEGHILKMFPSTWYV", [78, 51, 41, 52, 24, 34, 59, 83, 25, 62, 92, 56, 24, 44, 43, 59, 55, 14, 34, 72], strict=True))  # fmt: skip
    table = se.sequence_table(list(published), background="blosum62", alphabet="protein")
    assert table.cross_entropy.tolist() == near([math.log2(1002 / x) for x in published.values()])


def test_a_correction_leaves_relative_entropy_alone():
    table = se.sequence_table(["AACC"], estimator="miller-madow", background="uniform")
    assert (table.entropy[0], table.relative_entropy[0]) == near((1 + 1 / 8 / math.log(2), 1))


def test_a_background_is_counted_in_passes_too(monkeypatch):
    monkeypatch.setattr(kmers, "KMERS_AT_ONCE", 100)
    table = se.sequence_table([random_text("ACGT", 900)], k=9, background="uniform")
    assert table.cross_entropy[0] == near(18)


def test_no_count_overflows_in_a_long_run():
    assert se.sequence_entropy("A" * 200_000 + "C" * 70_000) == near(bits([20, 7]))


def outcome(measure):
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            return repr(float(measure())), len(caught)
        except se.InputError as error:
            return str(error)


@settings(max_examples=400)
@given(
    st.sampled_from(
        ["ACGTacgtuN-", "ACGTRYKMN", "ACGT" * 4 + "E", AMINO_ACIDS + "x*", "AC 1.é>"]
    ).flatmap(lambda x: st.text(st.sampled_from(x), max_size=30)),
    st.sampled_from(["auto", "auto", "dna", "protein"]),
    st.sampled_from([2, "e"]),
)
def test_one_short_sequence_gets_the_checks_and_the_bits_of_a_table(text, alphabet, base):
    options = {"alphabet": alphabet, "base": base}
    alone = outcome(lambda: se.sequence_entropy(text, **options))
    assert alone == outcome(lambda: se.sequence_table([text], **options).entropy[0])


@pytest.mark.parametrize("kind", [np.int8, np.uint8])
@pytest.mark.parametrize(
    ("measure", "options"),
    [
        (lambda x, **o: se.sequence_table(x, background=[x], **o).cross_entropy, {"k": 9}),
        (
            lambda x, **o: se.sequence_table(x, region=("1", o.pop("start"), 300), **o).entropy,
            {"start": 100, "flank": 120},
        ),
        (lambda x, **o: se.window_entropy(x, **o).normalized, {"k": 9, "window": 120, "step": 70}),
        (lambda x, **o: se.low_complexity(x, method="entropy", **o), {"k": 5, "window": 127}),
        (lambda x, **o: se.low_complexity(x, **o), {"window": 127, "threshold": 100}),
        (lambda x, **o: se.low_complexity(x, alphabet="protein", **o), {"window": 127}),
        (lambda x, **o: se.read_scores([x], **o).score, {"k": 5, "window": 127, "threads": 100}),
    ],
)
def test_numpys_small_integers_cannot_overflow(measure, options, kind):
    text = random_text("ACGT", 200) + "A" * 200
    small = {name: kind(value) for name, value in options.items()}
    assert measure(text, **small).tolist() == measure(text, **options).tolist() != []
