import io
from unittest import mock

import pytest
from Bio.SeqIO.QualityIO import FastqGeneralIterator
from hypothesis import given
from hypothesis import strategies as st

import seqentropy as se
from seqentropy.io.sequences import fastq as scanner
from support import fastq

READ = st.tuples(st.text("aé@+ ", max_size=5), st.text("ACGTN", max_size=9), st.sampled_from("F@+"))


def batches(folder, text, size, encoding="utf-8"):
    (folder / "a").write_bytes(text.encode(encoding))
    with mock.patch.object(scanner, "CHUNK_BYTES", size):
        return list(se.read_sequences(folder / "a").batches())


def reads_of(found):
    return [
        (title, batch.letters_of(i).tobytes().decode(), quality)
        for batch in found
        for i, (title, quality) in enumerate(zip(batch.titles, batch.qualities, strict=True))
    ]


@given(st.lists(READ, min_size=1, max_size=8), st.sampled_from(["\n", "\r\n"]), st.integers(1, 80))
def test_the_scanner_finds_what_biopython_finds_and_keeps_it_whole(
    tmp_path_factory, reads, line_end, size
):
    text = "".join(
        f"@r{title}\n{bases}\n+\n{quality * len(bases)}\n" for title, bases, quality in reads
    )
    found = batches(tmp_path_factory.mktemp("reads"), (text + "\n").replace("\n", line_end), size)
    assert reads_of(found) == list(FastqGeneralIterator(io.StringIO(text)))
    assert "".join(record for x in found for record in x.raw) == text.replace("\n", line_end)


@given(st.integers(1, 21))
def test_a_file_cut_anywhere_in_its_last_read_is_refused(tmp_path_factory, cut):
    text = fastq({"a": "ACGT", "b": "ACGTACGT"})[: -1 - cut]
    with pytest.raises(se.InputError, match=r"read 2.*truncated"):
        batches(tmp_path_factory.mktemp("reads"), text, 16)


@pytest.mark.parametrize("size", [1, 20, 999])
@pytest.mark.parametrize("wrapped", ["@b\nAC\nGT\nA\n+\n@@\n++\n@\n", "@b\nACGTA\n+\n@@\n++\n@\n"])
def test_wrapping_may_begin_at_any_read(wrapped, size, tmp_path):
    found = batches(tmp_path, fastq({"a": "G"}) + wrapped + fastq({"c": "TT"}), size)
    assert reads_of(found) == [("a", "G", "F"), ("b", "ACGTA", "@@++@"), ("c", "TT", "FF")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_titles_read_alike_in_every_encoding(encoding, tmp_path):
    [batch] = batches(tmp_path, fastq({"Zürich one": "AC", "b": "G"}), 999, encoding)
    assert (batch.ids.tolist(), batch.titles[0]) == (["Zürich", "b"], "Zürich one")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("@a\nACGT\n+\nFF\n" + fastq({"b": "AC"}), "'a'.* 4 bases but 2 qualities"),
        (fastq({"a": "AC"}) + "b\nAC\n+\nFF\n", "read 2 should begin with '@'"),
        (fastq({"a": "AC#T"}), "'a' has '#' at position 3"),
        (fastq({"a": "AC T"}), "'a' has ' ' at position 3"),
        (fastq({"a": "MEEL"}), "no nucleotide"),
    ],
)
def test_damage_names_the_read(text, cause, tmp_path):
    with pytest.raises(se.InputError, match=cause):
        batches(tmp_path, text, 999)


def test_a_loop_gets_the_qualities_and_a_function_the_rest(save):
    records = se.read_sequences(save("a", "@a x\nAC\n+\n!I\n" + fastq({"b": "G", "c": "T"})))
    assert next(records).letter_annotations["phred_quality"] == [0, 40]
    [rest] = records.batches()
    assert (reads_of([rest]), rest.raw[0]) == ([("b", "G", "F"), ("c", "T", "F")], "@b\nG\n+\nF\n")
