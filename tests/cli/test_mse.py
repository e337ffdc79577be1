"""What only the command line does. The examples of the manual cover the ordinary runs."""

from pathlib import Path

from support import VARIED, fasta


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
