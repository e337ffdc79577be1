"""What only the command line does. The examples of the manual cover the ordinary runs."""

import math
import statistics
from pathlib import Path

import pytest

import seqentropy as se
from support import DATA, VARIED, fasta, near, random_text
from twins import series as twins


def test_series_and_sequences_share_a_table(run, save):
    found = run(
        "mse",
        save("a.txt", "1\n2\n" * 9),
        save("b.fa", fasta(VARIED)),
        "--scales",
        1,
        "--summary",
        "s.tsv",
    )
    assert [cell == "NA" for cell in found.column("shuffled_mean")] == [True, False]
    assert Path("s.tsv").read_text().splitlines()[1] == "a\t18\t0\ta.txt"


def test_a_hole_is_placed_by_value_and_line(run):
    assert "value 3 (line 4)" in run("mse", stdin="rr\n1\n2\n\n3\n4\n", status=1).err


def test_each_column_has_its_own_value(run, save):
    values = [int(digit) for digit in random_text("0123456789", 201)]
    path = save("a.csv", "x\n" + "\n".join(map(str, values)))
    found = run("mse", path, "--scales", "1,2", "-r", 0.5, "--summary", "s.tsv")
    tolerance = 0.5 * statistics.stdev(values)
    means = [(a + b) / 2 for a, b in zip(values[::2], values[1::2], strict=False)]
    pairs = [twins.matching_pairs(x, 2, 1, tolerance) for x in (values, means)]
    entropies = [math.log(b / a) for b, a in pairs]
    assert [(x["series"], x["scale"], x["points"], x["file"]) for x in found.rows] == [
        ("x", "1", "201", path),
        ("x", "2", "100", path),
    ]
    assert list(zip(found.numbers("pairs_m"), found.numbers("pairs_next"), strict=True)) == pairs
    assert found.numbers("entropy") + found.numbers("tolerance") == near(
        [*entropies, tolerance, tolerance], 1e-5
    )
    name, points, index, file = Path("s.tsv").read_text().splitlines()[1].split("\t")
    assert (name, points, float(index), file) == ("x", "201", near(sum(entropies), 1e-5), path)


def test_a_measure_with_no_tolerance_has_no_pairs_either(run):
    [row] = run("mse", "--measure", "permutation", "--scales", 1, stdin="1\n2\n" * 9).rows
    assert [row[name] for name in ("pairs_m", "pairs_next", "tolerance")] == ["NA"] * 3


def test_a_call_writes_what_the_command_writes(run):
    path = DATA / "synthetic_noise.tsv.gz"
    printed = run("mse", path, "--column", "all", "--scales", "1-3", "--summary", "command.csv").out
    files = se.stream_series(path, column="all")
    se.write(se.stream_multiscale_entropy(files, scales="1-3"), "call.tsv")
    se.write(se.multiscale_entropy(files, scales="1-3").summary(), "call.csv")
    assert Path("call.tsv").read_text() == printed
    assert Path("call.csv").read_text() == Path("command.csv").read_text()


@pytest.mark.parametrize(
    ("content", "option"),
    [
        ("1\n2\n" * 9, "--mapping gc"),
        ("1\n2\n" * 9, "--alphabet dna"),
        (fasta(VARIED), "--column 1"),
        (fasta(VARIED), "--decimal ,"),
    ],
)
def test_an_option_for_another_kind_of_file_is_pointed_out(content, option, run, save):
    warned = run("mse", save("a", content), "--scales", 1, *option.split()).err
    assert f"a: {option.split()[0]} has no effect" in warned
