"""The options of figures reach the figure of every command on alignments."""

import re
from pathlib import Path

import pytest

from support import DATA

GLOBINS = DATA / "globins.sto"
GENE = ">a\nATGGATCTT\n>b\nATGGGTCTA\n"


def texts(path="a.svg"):
    return re.findall(r">([^<]+)</text>", Path(path).read_text())


@pytest.mark.parametrize(
    "command", ["columns", "codons", "covary", "diversity", "conserved -w 3", "trim"]
)
def test_title_font_and_size(run, command):
    options = ["--title", "Mine", "--font", "DejaVu Serif", "--size", "127x254"]
    run(*command.split(), "--plot", "a.svg", *options, stdin=GENE)
    assert "Mine" in texts()
    assert 'width="360pt" height="720pt"' in (svg := Path("a.svg").read_text())
    assert "font-family: 'DejaVu Serif'" in svg


@pytest.mark.parametrize(("command", "flag"), [("columns", "--plot"), ("logo", "-o")])
def test_features_and_hidden_columns(run, command, flag):
    features = DATA / "globin_features.gff"
    run(
        command,
        GLOBINS,
        flag,
        "a.svg",
        "--reference",
        "HBB_HUMAN",
        "--range",
        "57-106",
        "--features",
        features,
        "--max-gaps",
        0.5,
        "--scheme",
        "charge",
        "--title",
        "Mine",
    )
    assert {"Mine", "Distal His", "Neutral", "Position in HBB_HUMAN (insertions hidden)"} <= set(
        texts()
    )


def test_hiding_columns_leaves_the_table_whole(run):
    plain = run("columns", GLOBINS).out
    assert (
        run("columns", GLOBINS, "--plot", "a.svg", "--max-gaps", 0, "--show-rows", 2).out == plain
    )
    assert [x for x in texts() if "_" in x][:2] == ["HBB_HUMAN", "MYG_ESCGI"]


def test_codons_draws_the_chosen_score(run):
    run("codons", "--plot", "a.svg", "--score", "codon_entropy", stdin=GENE)
    assert "Codon entropy (bits)" in texts()


@pytest.mark.parametrize(
    "option",
    [
        "--title x",
        "--font x",
        "--size single",
        "--max-gaps 0.5",
        "--show-rows 2",
        "--scheme plain",
        "--score entropy",
    ],
)
def test_an_option_that_is_idle_without_a_plot_warns(run, option):
    assert (
        f"{option.split()[0]} has no effect without --plot"
        in run("columns", *option.split(), stdin=GENE).err
    )


@pytest.mark.parametrize(("option", "value"), [("--size", "7x5"), ("--font", "No such font")])
def test_a_wrong_size_or_font_is_refused_before_any_output(run, option, value):
    outcome = run("columns", GLOBINS, "--plot", "a.svg", option, value, status=2)
    assert option in outcome.err
    assert outcome.out == ""
    assert not Path("a.svg").exists()
