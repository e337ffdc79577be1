import io

import pytest
from drawn import drawn_texts, text_faults

import seqentropy as se
from seqentropy import plot
from support import DATA

AWKWARD = "_$\\frac{x$"
GLOBINS = se.read_alignment(DATA / "globins.sto")
VIRUS = se.read_alignment(DATA / "synthetic_virus.fa.gz")
GENES, HOSTS = (
    se.read_genes(DATA / "synthetic_virus.gff"),
    se.read_groups(DATA / "synthetic_hosts.tsv"),
)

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
}


@pytest.mark.parametrize("name", FIGURES)
def test_no_text_is_clipped_or_overlaps(name):
    assert text_faults(FIGURES[name]()) == []


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_the_same_input_gives_the_same_bytes(kind):
    files = [io.BytesIO(), io.BytesIO()]
    for file in files:
        FIGURES["one row"]().savefig(file, format=kind)
    assert files[0].getvalue() == files[1].getvalue()
    assert b"/Type3" not in files[0].getvalue()


def test_the_planted_peak_is_named():
    assert "7277" in drawn_texts(FIGURES["genome"]())
