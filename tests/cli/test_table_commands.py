"""What only the command line does. The examples of the manual cover the ordinary runs."""

import pytest

from support import fasta, near


def test_text_counts_bytes_or_characters(run):
    assert [
        run("text", *flag, stdin="é\r\n").numbers("length") for flag in ([], ["--characters"])
    ] == [[4], [3]]


def test_one_slip_does_not_turn_measurements_into_categories(run):
    table = "x,y\n1.5,a\n2.5,a\n3.S,b\n4.5,b\n5.5,b\n"
    assert "'3.S' on line 4" in run("gain", "--target", "y", stdin=table, status=1).err
    assert run("gain", "--target", "y", "--na", "3.S", stdin=table).numbers("threshold") == near(
        [3.5]
    )


def test_each_column_of_text(run, save):
    found = run("text", save("a.txt", "aabc"), save("b.txt", "xy"))
    assert found.out.splitlines()[1:] == ["4\t3\t1.5\t0.375\ta.txt", "2\t2\t1\t0.5\tb.txt"]
    assert run("text", "a.txt", "b.txt", "--metric").out == "0.375\n0.5\n"
    assert run("text", "--string", "ab", "--shannon", "--base", "e").out == "0.693147\n"


def test_discretize_writes_bins_or_cuts_with_every_digit(run):
    table = "t,y\n" + "".join(f"{1234567 + row},{'ab'[row > 4]}\n" for row in range(10))
    assert run("discretize", "--target", "y", "--cuts", stdin=table).column("cut") == ["1234571.5"]
    bins = run("discretize", "--target", "y", stdin=table).column("t")
    assert bins == ["(-inf, 1234571.5]"] * 5 + ["(1234571.5, inf)"] * 5


def test_two_common_spellings_name_both_options(run):
    table = "strain,y\n" + "Lac,p\nlac,n\n" * 3
    message = run("table", stdin=table, status=1).err
    assert "--nominal" in message
    assert "--ignore-case" in message
    assert run("table", "--ignore-case", stdin=table).numbers("distinct") == [1, 2]


def test_tree_prints_entropies_saves_and_draws_in_one_run(run, tmp_path):
    table = "x,y\n" + "p,a\nq,b\n" * 2
    figure = "--plot", "t.svg", "--title", "My rule"
    printed = run("tree", "--target", "y", "--entropy", "--save", "t.json", *figure, stdin=table)
    assert printed.out.splitlines()[0] == "all rows [entropy 1.000, gain 1.000]"
    assert ">My rule<" in (tmp_path / "t.svg").read_text()
    found = run("predict", "t.json", stdin="id,x\n7,q\n8,\n")
    assert found.out.splitlines()[1:] == ["1\tb\t1", "2\ta\t0.5"]


@pytest.mark.parametrize("command", [["gain"], ["gain", "--select", 1], ["tree"]])
def test_the_summary_describes_the_alignment(command, run, save):
    groups = save("g.csv", "id,host\ns1,pig\ns2,pig\ns3,cow\ns4,cow\n")
    rows = fasta("ACGT", "ACGT", "ACGA", "ACGA")
    summary = run(*command, "--groups", groups, "--reference", "s1", stdin=rows).err
    assert "4 DNA sequences, 4 columns, numbered by s1" in summary


def test_a_saved_tree_types_the_rows_of_an_alignment(run, save):
    groups = save("g.csv", "id,host\ns1,pig\ns2,pig\ns3,cow\ns4,cow\n")
    run("tree", "--groups", groups, "--save", "t.json", stdin=fasta("ACGT", "ACGT", "ACGA", "ACGA"))
    found = run("predict", "t.json", save("new.fa", fasta("TCGA", "AGGT")))
    assert found.column("predicted") == ["cow", "pig"]
