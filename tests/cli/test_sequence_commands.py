"""What only the command line does. The examples of the manual cover the ordinary runs."""

import json
from pathlib import Path

import pytest

from examples import shell
from support import VARIED, fasta, fastq


def test_regions_come_from_bed_and_must_exist_in_some_file(run, save):
    files = save("a.fa", ">a\nAAAACGT\n"), save("b.fa", ">b\nCCGG\n")
    found = run(
        "seq", *files, "--region", save("r.bed", "track name=x\na\t3\t7\n"), "--region", "b"
    )
    assert (found.column("id"), found.numbers("entropy")) == (["a:4-7", "b:1-4"], [2, 1])
    assert "'c'" in run("seq", *files, "--region", "c:1-2", status=1).err


def test_a_stray_byte_in_a_late_header_survives(run):
    assert run("mask", stdin=fasta(VARIED * 2000).encode() + b">caf\xe9\nAC\n").out.endswith(
        ">caf\udce9\nAC\n"
    )


def test_a_track_has_a_step_for_each_window_with_a_value(run, save):
    path = save("a.fa", fasta("ACGTAAAANNNNNNAC", "CG", ""))
    expected = [
        ("s1", 1, 3, 2),
        ("s1", 3, 5, 1.5),
        ("s1", 5, 7, 0),
        ("s1", 7, 9, 0),
        ("s1", 13, 15, 1),
        ("s2", 0, 2, 1),
    ]
    lines = run("window", path, "-w", 4, "--step", 2, "--format", "bedgraph").out
    assert lines == "".join("\t".join(map(str, row)) + "\n" for row in expected)
    pybigtools = pytest.importorskip("pybigtools")
    run("window", path, "-w", 4, "--step", 2, "-o", "a.bw")
    with pybigtools.open("a.bw") as track:
        assert [(name, *row) for name in ("s1", "s2") for row in track.records(name)] == expected


def test_a_bigwig_with_no_value_still_opens(run):
    pybigtools = pytest.importorskip("pybigtools")
    run("window", "-o", "a.bw", stdin=fasta("N" * 300))
    with pybigtools.open("a.bw") as track:
        assert track.chroms() == {"s1": 300}


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (">a\nAC\n>a\nGT\n", [], "two records"),
        (">a\nACGT\n", ["--region", "a:1-3", "--region", "a:2-4"], "overlap"),
    ],
)
def test_a_track_refuses_what_a_browser_would_misread(text, options, cause, run):
    assert cause in run("window", "-o", "a.bg", *options, stdin=text, status=1).err


@pytest.mark.parametrize("width", [70, 10**7])
@pytest.mark.parametrize("copies", [3, 50_000])
def test_mask_keeps_headers_and_line_widths(width, copies, run):
    def record(text):
        return f">a  some words\n{''.join(text[i : i + width] + chr(10) for i in range(0, len(text), width))}"

    assert run("mask", stdin=record(VARIED * copies + "A" * 9)).out == record(
        VARIED * copies + "a" * 9
    )


def test_filter_accounts_for_every_read(run, save):
    firsts, seconds = (
        {"p/1": VARIED, "q/1": VARIED, "r/1": "N" * 50},
        {"p/2": VARIED, "q/2": "G" * 50, "r/2": "A" * 50},
    )
    files = save("1.fq", fastq(firsts)), save("2.fq", fastq(seconds))
    kept = run(
        "filter", *files, "--rejected", "no.fq", "--scores", "s.csv", "--report", "liver_mqc.json"
    ).out
    assert kept == fastq({"p/1": VARIED, "p/2": VARIED})
    assert Path("no.fq").read_text().split()[::4] == ["@q/1", "@q/2", "@r/1", "@r/2"]
    assert Path("s.csv").read_text().split()[3:6] == ["q/1,1,1,0", "q/2,2,0,0", "r/1,1,NA,0"]
    fates = {"Kept": 2, "Low complexity": 2, "No value": 1, "Dropped with mate": 1}
    assert json.loads(Path("liver_mqc.json").read_text())["data"] == {"liver": fates}


@pytest.mark.parametrize(
    "content",
    [
        lambda x: x.encode("utf-16"),
        lambda x: x.replace("\n", "\r"),
        lambda x: f"\ufeff# run 1\n\n{x[:-1]}",
    ],
)
def test_filter_takes_fastq_as_editors_save_it(content, run):
    assert run("filter", stdin=content(fastq({"a": "A" * 50, "b": VARIED}))).out == fastq(
        {"b": VARIED}
    )


def test_filter_takes_fasta_and_protein(run):
    assert run("filter", stdin=fasta(VARIED, "A" * 50)).out == fasta(VARIED)
    proteins = run("filter", stdin=fasta("MEELPQ", "Q" * 30))
    assert (proteins.out, "2 protein records" in proteins.err) == (fasta("MEELPQ"), True)
    assert "'E' at position 2" in run("filter", stdin=fastq({"a": "MEELPQ"}), status=1).err


def test_filter_passes_fastq_byte_for_byte(run):
    kept = f"@a  x \r\n{VARIED}\r\n+a  x\r\n{'@' * 50}\r\n"
    assert run("filter", stdin=kept + fastq({"b": "A" * 50}) + kept).out == kept * 2


@pytest.mark.parametrize(("options", "sample"), [([], "liver.2"), (["--sample", "s 1"], "s 1")])
def test_a_sample_is_named_by_its_report(options, sample, run, save):
    run("filter", save("R1.fq", fastq({"a": VARIED})), "--report", "liver.2_mqc.json", *options)
    assert list(json.loads(Path("liver.2_mqc.json").read_text())["data"]) == [sample]


@pytest.mark.parametrize("command", ["mask", "filter"])
def test_a_suffix_gets_its_format_or_a_refusal(command, run):
    run(command, "-o", "a.fa", stdin=fastq({"s1": VARIED}))
    assert Path("a.fa").read_text() == fasta(VARIED)
    assert "no qualities" in run(command, "-o", "a.fq", stdin=fasta(VARIED), status=1).err
    assert not Path("a.fq").exists()


@pytest.mark.parametrize("command", ["seq", "window", "mask", "filter"])
def test_a_column_of_a_table_is_chosen(command, run):
    table = f"name,forward,reverse\ns1,ACGTACGTACGTAAAA,{VARIED}\n"
    assert (
        run(command, "--column", "reverse", stdin=table).out
        == run(command, stdin=fasta(VARIED)).out
    )


@pytest.mark.parametrize("arguments", [["seq"], ["seq", "--pool"], ["window", "-w", 2], ["mask"]])
def test_the_summary_counts_what_was_measured(arguments, run):
    said = run(
        *arguments, "--region", "s1:1-4", "--region", "s1:3-8", stdin=fasta(VARIED, "AC")
    ).err
    assert "2 DNA regions, 10 letters" in said


def test_a_named_background_and_a_file(run, save):
    assert run("seq", "--background", "Uniform", stdin=fasta("AACC")).numbers(
        "relative_entropy"
    ) == [1]
    own = run("seq", "--background", save("b.fa", fasta("AACG")), stdin=fasta("AACC"))
    assert own.numbers("cross_entropy") == [1.5]


def test_mates_may_come_and_go_through_pipes_that_are_served_in_step(save):
    save("1.fq", fastq({"r": VARIED}) * 30_000)
    save("2.fq", fastq({"r": VARIED * 4}) * 30_000)
    script = """mkfifo a b c d
        paste 1.fq 2.fq | awk -F '\t' '{print $1 > "a"; print $2 > "b"}' &
        seqentropy filter a b -o c -O d -q &
        paste c d | wc -l; wait"""
    assert shell(script, Path()).split() == ["120000"]


def test_mates_must_be_of_one_format(run, save):
    assert (
        "FASTQ"
        in run("filter", save("1", fastq({"s1": VARIED})), save("2", fasta(VARIED)), status=1).err
    )


def test_a_missing_mate_leaves_no_output(run, save):
    files = save("1.fq", fastq({"a": VARIED, "b": VARIED})), save("2.fq", fastq({"a": VARIED}))
    assert "'b' has no mate" in run("filter", *files, "-o", "x", "-O", "y", status=1).err
    assert sorted(map(str, Path().iterdir())) == list(files)
