"""What only the command line does. The examples of the manual cover the ordinary runs."""

from support import near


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
