from pathlib import Path
from unittest import mock

import pytest
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from hypothesis import given
from hypothesis import strategies as st

import seqentropy as se
from seqentropy.complexity import masks
from support import AMINO_ACIDS, VARIED, fasta, fastq, near, random_text, repetitive
from twins import sequences as twins

DNA = repetitive("ACGT" * 8 + "acuN-")


def regions_of_each(records, alphabet, piece, **settings):
    """Mask records as one batch, cut into pieces of any size."""
    with mock.patch.multiple(masks, LETTERS_AT_ONCE=piece, _REACHES_PER_PIECE=0):
        found = se.low_complexity(records, alphabet=alphabet, **settings)
    rows = list(zip(found.id, found.start.tolist(), found.end.tolist(), strict=True))
    return [
        [[start, end] for own, start, end in rows if own == str(record + 1)]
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
        ("ACGT", {"k": 3}, "no setting `k`"),
    ],
)
def test_settings_of_another_method_are_refused(text, settings, cause):
    with pytest.raises(se.InputError, match=cause):
        se.low_complexity(text, **settings)


def test_many_records_keep_their_annotations():
    records = [SeqRecord(Seq("T" * 9), "a", annotations={"organism": "x"}), "GGGGGGGG"]
    masked = list(se.mask(iter(records)))
    assert [str(x.seq) for x in masked] == ["t" * 9, "g" * 8]
    assert masked[0].annotations == {"organism": "x"}


def test_every_column_of_the_summary_by_hand():
    records = {"a": VARIED + "A" * 20 + "N" + "T" * 9, "b": VARIED, "c": ""}
    summary = next(se.stream_mask(records)).summary
    assert {name: column.tolist() for name, column in summary.to_dict().items()} == {
        "id": ["a", "b", "c"], "length": [80, 50, 0], "masked": [29, 0, 0],
        "share": near([29 / 80, 0, float("nan")]), "regions": [2, 0, 0],
    }  # fmt: skip


def test_a_region_is_masked_by_its_own_letters_and_keeps_its_positions():
    records, regions = {"a": VARIED + "A" * 20}, ["a:61-70", "a:46-56"]
    found = se.low_complexity(records, region=regions)
    assert (found.id.tolist(), found.start.tolist(), found.end.tolist()) == (["a"], [60], [70])
    masked = [(x.id, str(x.seq)) for x in se.mask(records, region=regions)]
    assert masked == [("a:61-70", "a" * 10), ("a:46-56", "CAGCGAAAAAA")]


def test_a_region_of_a_read_keeps_its_qualities(run):
    out = run("mask", "--region", "r:3-10", stdin="@r\nCGTTTTTTTT\n+\n0123456789\n").out
    assert out == "@r:3-10\ntttttttt\n+\n23456789\n"


@pytest.mark.parametrize("text", [fasta(VARIED + "A" * 30, "CC"), fastq({"a x": "T" * 9})])
@pytest.mark.parametrize("name", ["out", "out.fa", "out.bed"])
def test_a_call_writes_what_the_command_writes(text, name, run, save):
    run("mask", save("in", text), "-o", f"command_{name}")
    call = se.low_complexity if name.endswith("bed") else se.mask
    se.write(call(se.read_sequences("in")), name)
    assert Path(name).read_text() == Path(f"command_{name}").read_text() != ""


def test_bed_cannot_be_hard(run):
    assert "--hard" in run("mask", "--hard", "--format", "bed", stdin=fasta(VARIED), status=2).err


def test_the_command_writes_the_summary_beside_the_records(run):
    out = run("mask", "--summary", "s.csv", stdin=fasta(VARIED + "A" * 50)).out
    assert out == fasta(VARIED + "a" * 50)
    assert Path("s.csv").read_text() == "id,length,masked,share,regions\ns1,100,50,0.5,1\n"


@pytest.mark.parametrize("sequences", ["ACGT", ["ACGT"]])
def test_regions_cannot_be_hard(sequences):
    with pytest.raises(se.OptionError, match="`hard`"):
        se.low_complexity(sequences, hard=True)


def test_seg_keeps_the_first_of_equally_improbable_parts():
    assert se.low_complexity("QEAEALAAAQKAALAKQ", alphabet="protein").tolist() == [[0, 16]]
