import dataclasses
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from Bio import AlignIO

import seqentropy as se
from support import random_text

FORMATS = {
    "fa": "fasta",
    "aln": "clustal",
    "phy": "phylip-relaxed",
    "sto": "stockholm",
    "nex": "nexus",
}


@pytest.fixture
def written(save):
    def write(rows, suffix, **options):
        text = "".join(f">{name}\n{row}\n" for name, row in rows)
        se.write(se.stream_alignment(save("in", text), **options), f"out.{suffix}")
        return f"out.{suffix}"

    return write


@pytest.mark.parametrize("letters", ["ACGTacgtNn-", "ACGUacgu-", "MKVLEFmkvXx*-"])
@pytest.mark.parametrize("suffix", FORMATS)
def test_names_and_letters_come_back_as_they_were(suffix, letters, written):
    names = ["virus/Peru/" + "long" * 12 + x for x in "12"] + ["sp|P1|(a,b):c", "O'Hara", "7"]
    rows = [(name, random_text(letters, 130, seed)) for seed, name in enumerate(names)]
    path = written(rows, suffix)
    if suffix == "nex":  # IQ-TREE refuses small ambiguity codes there
        rows = [(name, row.replace("n", "N").replace("x", "X")) for name, row in rows]
    assert [(x.id, str(x.seq)) for x in AlignIO.read(path, FORMATS[suffix])] == rows
    ours = se.read_alignment(path)
    assert [(x, y.tobytes().decode()) for x, y in zip(ours.ids, ours.letters, strict=True)] == rows


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_piece_of_a_stream_is_written(suffix, save):
    whole = se.read_alignment(save("in", ">a\nACGT\n>b\nAC-T\n>c\nTTTT\n"))
    se.write(iter([whole.take(slice(1)), whole.take(slice(1, 3))]), f"out.{suffix}")
    assert [x.seq for x in AlignIO.read(f"out.{suffix}", FORMATS[suffix])] == [
        "ACGT",
        "AC-T",
        "TTTT",
    ]


@pytest.mark.parametrize("suffix", ["aln", "phy", "nex"])
def test_a_dot_is_not_left_to_mean_the_first_rows_letter(suffix, written):
    path = written([("a", "ACGTA"), ("b", "AC.~A")], suffix)
    assert AlignIO.read(path, FORMATS[suffix])[1].seq == "AC--A"


def test_descriptions_are_kept_or_their_loss_is_told(written):
    rows = [("a Homo sapiens", "ACGT"), ("b", "ACGA")]
    assert AlignIO.read(written(rows, "nex"), "nexus")[0].id == "a Homo sapiens"
    assert AlignIO.read(written(rows, "sto"), "stockholm")[0].description == "Homo sapiens"
    with pytest.warns(se.InputWarning, match="first word.*'a Homo sapiens'"):
        assert AlignIO.read(written(rows, "phy"), "phylip")[0].id == "a"


def test_nexus_declares_the_alphabet(written):
    path = written([("a", "ACGT"), ("b", "ACGA")], "nex", alphabet="protein")
    assert "datatype=protein" in Path(path).read_text()


def test_stockholm_keeps_the_secondary_structure(save):
    text = "# STOCKHOLM 1.0\na GCAAGC\nb GCUUGC\n#=GC SS_cons <<..>>\n//\n"
    se.write(se.read_alignment(save("in", text)), "out.sto")
    assert (
        AlignIO.read("out.sto", "stockholm").column_annotations["secondary_structure"] == "<<..>>"
    )


@pytest.mark.parametrize(
    ("suffix", "names"),
    [
        *((x, ["virus/Hong Kong/1", "virus/Hong Kong/2"]) for x in ("aln", "phy", "sto")),
        ("nex", ["Mus_musculus", "mus musculus"]),
        ("sto", ["#1", "b"]),
        ("phy", ["", "b"]),
    ],
)
def test_names_that_a_format_would_merge_or_lose_are_refused(suffix, names, written):
    with pytest.raises(se.InputError, match="write FASTA"):
        written([(name, "ACGT") for name in names], suffix)
    assert not Path(f"out.{suffix}").exists()


@pytest.mark.parametrize("format", ["phylip", "stockholm", "nexus"])
def test_a_stream_is_written_without_holding_its_letters(format, monkeypatch, save):
    monkeypatch.setattr("seqentropy._support.spool._BYTES_IN_MEMORY", 100_000)
    letters = np.random.default_rng(1).choice(np.frombuffer(b"ACGT", np.uint8), (60, 2, 50_000))
    model = se.trim(["ACGT"])
    pieces = (
        dataclasses.replace(model, titles=np.array([f"a{n}", f"b{n}"], object), letters=rows.copy())
        for n, rows in enumerate(letters)
    )
    se.write(model, "warm", format=format)
    tracemalloc.start()
    se.write(pieces, "out", format=format)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < letters.size / 3
    np.testing.assert_array_equal(se.read_alignment("out").letters, letters.reshape(120, -1))
