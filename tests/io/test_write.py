"""What `write` does with a file's suffix."""

import gzip
import io
import json
import random
from pathlib import Path

import pandas as pd
import pysam
import pytest
from xopen import xopen

import seqentropy as se
from seqentropy.io.compressors import compressing
from seqentropy.io.write import FORMATS, choose_format
from support import fasta, random_text

TABLE = {"id": ["a"], "entropy": [1.5]}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "id\tentropy\na\t1.5\n"),
        ("a.k3", "id\tentropy\na\t1.5\n"),
        ("a.CSV.gz", "id,entropy\na,1.5\n"),
        ("a.csv.bz2", "id,entropy\na,1.5\n"),
        ("a.csv.xz", "id,entropy\na,1.5\n"),
        ("a.ndjson.zst", '{"id": "a", "entropy": 1.5}\n'),
    ],
)
def test_the_suffix_picks_the_format(name, text, save):
    se.write(TABLE, name)
    with xopen(name, threads=0) as file:
        assert file.read() == text


@pytest.mark.parametrize(
    "name", ["a.json", "a.wig", "a.gff.gz", "a.bdg", "a.XLSX", "a.tsv.lz4", "a.gz.xz", "a.png"]
)
def test_the_suffix_of_another_format_is_refused(name, save):
    with pytest.raises(se.OptionError, match=r"End its name in \.tsv or \.csv or \.jsonl"):
        se.write(TABLE, name)
    assert list(Path().iterdir()) == []


def test_a_stated_format_cannot_contradict_the_suffix(save):
    with pytest.raises(se.OptionError, match=r"End its name in \.csv"):
        se.write(TABLE, "a.tsv", format="csv")


def test_every_suffix_of_a_format_picks_it_over_the_default():
    for name, format in FORMATS.items():
        for suffix in format.suffixes:
            assert choose_format(f"a{suffix}", None, ["text", name]) == name


@pytest.mark.parametrize(
    ("thing", "kind"), [("ACGT", "str"), (pd.DataFrame(TABLE), "DataFrame"), ([1.5], "float")]
)
def test_what_is_no_result_is_named(thing, kind, save):
    with pytest.raises(se.InputError, match=f"not a {kind}"):
        se.write(thing, "a.tsv")


def test_damage_to_a_zstd_file_is_noticed(save):
    se.write({"x": list(range(50))}, "a.tsv.zst")
    data = bytearray(Path("a.tsv.zst").read_bytes())
    data[-12] ^= 1
    assert data[4] & 4, "the frame's header announces a checksum"
    with pytest.raises(se.InputError, match="damaged"):
        se.read_table(save("b.tsv.zst", bytes(data)))


@pytest.mark.parametrize("size", [0, 1, 65_280, 65_281, 200_000])
def test_gzip_holds_the_same_bytes_however_they_were_handed_over(size):
    data, files = random.Random(size).randbytes(size), []
    for step in (999, 100_000):
        with compressing(file := io.BytesIO(), "gz") as stream:
            for start in range(0, size, step):
                stream.write(data[start : start + step])
        files.append(file.getvalue())
    assert (gzip.decompress(files[0]), files[0]) == (data, files[1])


def test_samtools_indexes_our_gzip(run, save):
    letters = random_text("ACGT", 150_000)
    run("mask", save("a.fa", fasta("ACGT", letters)), "-o", "b.fa.gz")
    with pysam.FastaFile("b.fa.gz") as genome:
        assert genome.fetch("s2", 140_000, 140_050).upper() == letters[140_000:140_050]


def test_tabix_indexes_our_gzip(run, save):
    run(
        "window",
        save("a.fa", fasta("ACGT" * 30_000)),
        "-w",
        4,
        "--step",
        4,
        "--format",
        "bedgraph",
        "-o",
        "a.bdg.gz",
    )
    with pysam.TabixFile(pysam.tabix_index("a.bdg.gz", preset="bed")) as track:
        assert list(track.fetch("s1", 100_000, 100_001)) == ["s1\t100000\t100004\t2"]


def test_a_report_loses_no_sample_to_another_of_its_name(save):
    se.write([se.FilterStats("a"), se.FilterStats("b")], "both_mqc.json")
    assert list(json.loads(Path("both_mqc.json").read_text())["data"]) == ["a", "b"]
    with pytest.raises(se.InputError, match="same name"):
        se.write([se.FilterStats("R1"), se.FilterStats("R1")], "both_mqc.json")
