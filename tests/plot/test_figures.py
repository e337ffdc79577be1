import io

import matplotlib
import pytest
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from drawn import drawn_texts, text_faults
from matplotlib.figure import Figure

import seqentropy as se
from seqentropy import plot
from seqentropy.sequence import windows
from support import DATA, random_text

AWKWARD = "_$\\frac{x$"
GLOBINS = se.read_alignment(DATA / "globins.sto")
VIRUS = se.read_alignment(DATA / "synthetic_virus.fa.gz")
GENES, HOSTS = (
    se.read_genes(DATA / "synthetic_virus.gff"),
    se.read_groups(DATA / "synthetic_hosts.tsv"),
)
NAMED = [SeqRecord(Seq(random_text("ACGT", 300 + i, i)), f"{AWKWARD}{i}") for i in range(40)]
LABELLED = {AWKWARD: list("pq$pq$"), "y": [AWKWARD, "b", "c"] * 2}

FIGURES = {
    "conservation": lambda: plot.conservation(se.column_entropy(GLOBINS, reference="HBB_HUMAN")),
    "one row": lambda: plot.conservation(
        se.column_entropy(GLOBINS, range="90-95"), score="entropy"
    ),
    "one column": lambda: plot.conservation(se.column_entropy(["N"])),
    "several": lambda: plot.conservation([se.column_entropy(GLOBINS), se.column_entropy(VIRUS)]),
    "genome": lambda: plot.conservation(se.column_entropy(VIRUS, genes=GENES)),
    "flat genome": lambda: plot.genome(se.column_entropy(["A" * 2000])),
    "groups": lambda: plot.genome(se.codon_entropy(VIRUS, GENES, groups=HOSTS)),
    "logo": lambda: plot.logo(se.column_entropy(GLOBINS, range="1-70")),
    "covariation": lambda: plot.covariation(se.covariation(GLOBINS)),
    "named bars": lambda: plot.distribution(se.sequence_table(NAMED[:3])),
    "histogram": lambda: plot.distribution(se.sequence_table(NAMED)),
    "no records": lambda: plot.distribution(se.sequence_table([])),
    "track": lambda: plot.windows(se.window_entropy(NAMED[0])),
    "tracks": lambda: plot.windows(map(se.window_entropy, NAMED)),
    "scores": lambda: plot.scores(se.read_scores([*NAMED, "A" * 60, "N"])),
    "no scores": lambda: plot.scores(se.read_scores([])),
    "curves": lambda: plot.multiscale(se.multiscale_entropy(x, scales="1-2") for x in NAMED[:2]),
    "gains": lambda: plot.gains(se.attribute_gains(LABELLED, target="y")),
    "sites": lambda: plot.gains(se.attribute_gains(VIRUS, groups=HOSTS)),
    "tree": lambda: plot.tree(se.DecisionTree.fit(LABELLED, target="y")),
    "one leaf": lambda: plot.tree(se.DecisionTree.fit({"x": [1, 1]}, ["a", "b"])),
}


@pytest.mark.parametrize("name", FIGURES)
def test_no_text_is_clipped_or_overlaps(name):
    assert text_faults(FIGURES[name]()) == []


@pytest.mark.parametrize("name", ["named bars", "track", "curves", "gains", "tree"])
def test_names_are_drawn_as_written(name):
    assert any(AWKWARD in text for text in drawn_texts(FIGURES[name]()))


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_the_same_input_gives_the_same_bytes(kind):
    files = [io.BytesIO(), io.BytesIO()]
    for file in files:
        FIGURES["one row"]().savefig(file, format=kind)
    assert files[0].getvalue() == files[1].getvalue()
    assert b"/Type3" not in files[0].getvalue()


def test_axes_name_their_unit():
    assert (
        plot.windows(se.window_entropy(NAMED[0], base="e")).axes[0].get_ylabel() == "Entropy (nats)"
    )


def test_only_the_longest_records_are_drawn_and_the_figure_says_so():
    figure = FIGURES["tracks"]()
    assert [ax.get_title("left")[-2:] for ax in figure.axes] == list(map(str, range(16, 40)))
    assert "24 longest of 40" in figure.get_suptitle()


def test_a_narrow_dip_survives_in_the_band(monkeypatch):
    monkeypatch.setattr(windows, "LETTERS_AT_ONCE", 5000)
    text = random_text("ACGT", 100_000)
    assert plot.windows(se.window_entropy(text + "A" * 110 + text)).axes[0].dataLim.y0 == 0


def test_the_planted_peak_is_named():
    assert "7277" in drawn_texts(FIGURES["genome"]())


def test_a_callers_axes_and_style_are_respected():
    before, ax = dict(matplotlib.rcParams), Figure().subplots()
    assert plot.distribution(se.sequence_table(NAMED), ax=ax) is ax.figure
    assert ax.patches
    assert dict(matplotlib.rcParams) == before
