import math

import pandas as pd
import pytest
from Bio.Seq import MutableSeq, Seq
from Bio.SeqRecord import SeqRecord
from hypothesis import given
from hypothesis import strategies as st

import seqentropy as se
from seqentropy.sequence import kmers
from support import AMINO_ACIDS, fasta, near, random_text, repetitive
from twins import sequences as twins
from twins.counts import bits


@given(
    st.lists(repetitive("ACGTacguN-"), min_size=1, max_size=4), st.sampled_from([1, 2, 3, 9, 31])
)
def test_dna_follows_the_formula(records, k):
    table, counts = (
        se.sequence_table(records, k=k, alphabet="dna"),
        [twins.words(x, k) for x in records],
    )
    assert table.counted.tolist() == [own.total() for own in counts]
    assert table.entropy.tolist() == near([bits(own.values()) for own in counts])


@given(repetitive(AMINO_ACIDS + "xU*"), st.sampled_from([1, 2, 12]))
def test_protein_follows_the_formula(text, k):
    expected = bits(twins.words(text, k, AMINO_ACIDS).values())
    assert se.sequence_entropy(text, k=k, alphabet="protein") == near(expected)


@pytest.mark.parametrize("k", [1, 3, 8, 20])
def test_a_long_record_counted_in_pieces_or_passes_is_the_same(k, monkeypatch):
    monkeypatch.setattr(kmers, "WORDS_AT_ONCE", 1000)
    text = random_text("ACGT" * 20 + "N", 9000) * 2
    assert se.sequence_entropy(text, k=k) == near(bits(twins.words(text, k).values()))


@pytest.mark.parametrize(
    "kind", [str, str.encode, Seq, MutableSeq, lambda text: SeqRecord(Seq(text))]
)
def test_every_kind_of_sequence_is_taken(kind):
    assert se.sequence_entropy(kind("AACC")) == 1


def test_normalized_allows_for_short_records():
    assert se.sequence_table(["AC", "A", "AACC" * 9]).normalized.tolist() == near(
        [1, math.nan, 0.5]
    )


def test_no_word_of_a_pool_spans_two_records():
    pooled = se.sequence_table(["AAA", "CCC"], k=2, pool=True)
    assert (pooled.id[0], pooled.length[0], pooled.counted[0], pooled.entropy[0]) == ("*", 6, 4, 1)


def test_a_background_of_sequences():
    table = se.sequence_table(["AAAA", "GGGG"], background=["ACCC"])
    assert table.cross_entropy.tolist() == near([2, math.inf])


def test_regions_come_in_the_order_asked_and_stop_at_the_end():
    table = se.sequence_table(["AAAACGTA", "CCGG"], region=["2:1-99", ("1", 3, 7)])
    assert list(zip(table.id, table.entropy, strict=True)) == [("2:1-4", 1), ("1:4-7", 2)]


def test_a_record_keeps_the_alphabet_of_its_file(save):
    records = list(se.read_sequences(save("p.fa", fasta("MEELPQ", "ACGTN"))))
    assert se.sequence_entropy(records[1]) == near(math.log2(5))


def test_a_table_goes_on_where_a_loop_stopped(save):
    records = se.read_sequences(save("a.fa", fasta("AC", "GG", "ACGT")))
    next(records)
    assert pd.DataFrame(se.sequence_table(records).to_dict())["id"].tolist() == ["s2", "s3"]


@pytest.mark.parametrize("thing", ["lambda.fa", pd.DataFrame({"name": ["a"], "seq": ["ACGT"]}), 7])
def test_what_is_no_sequence_is_not_measured_as_one(thing):
    with pytest.raises(se.InputError, match="read_sequences"):
        se.sequence_table(thing)


def test_a_doubtful_guess_warns():
    with pytest.warns(se.InputWarning, match="`alphabet"):
        se.sequence_entropy("ACGTACRYKM")


@pytest.mark.parametrize(("text", "k"), [("ACGT", 32), ("MEELP", 13), ("ACGT", 0), ("ACGT", 1.5)])
def test_k_has_limits(text, k):
    with pytest.raises(se.InputError, match=r"k`? "):
        se.sequence_entropy(text, k=k)
