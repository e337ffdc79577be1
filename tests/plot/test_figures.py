"""What holds for every figure of an alignment."""

import functools
import io
import re
from pathlib import Path

import matplotlib
import pytest
from drawn import drawn_lines, drawn_texts, millimetres, records, text_faults
from matplotlib.figure import Figure

import seqentropy as se
from seqentropy import plot
from support import DATA

AWKWARD = "_$\\frac{x$<b>"
GLOBINS = se.read_alignment(DATA / "globins.sto")
VIRUS = se.read_alignment(DATA / "synthetic_virus.fa.gz")
GENES = se.read_genes(DATA / "synthetic_virus.gff")
HOSTS = se.read_groups(DATA / "synthetic_hosts.tsv")
CHAINS = se.read_groups(DATA / "globin_chains.tsv")
FEATURES = se.read_features(DATA / "globin_features.gff")
globins = functools.partial(se.column_entropy, GLOBINS, reference="HBB_HUMAN")

FIGURES = {
    "conservation": lambda **x: plot.conservation(globins(), features=FEATURES, **x),
    "rows": lambda **x: plot.conservation(globins(range="80-100", show_rows=5), **x),
    "one column": lambda **x: plot.conservation(se.column_entropy(["N"]), **x),
    "subfamilies": lambda **x: plot.conservation(globins(groups=CHAINS), **x),
    "words": lambda **x: plot.conservation(globins(k=3), **x),
    "several": lambda **x: plot.conservation([globins(), se.column_entropy(VIRUS)], **x),
    "genome": lambda **x: plot.conservation(se.column_entropy(VIRUS, genes=GENES), **x),
    "flat genome": lambda **x: plot.genome(se.column_entropy(["A" * 2000]), **x),
    "groups": lambda **x: plot.genome(se.codon_entropy(VIRUS, GENES, groups=HOSTS), **x),
    "logo": lambda **x: plot.logo(globins(range="1-70"), **x),
    "covariation": lambda **x: plot.covariation(se.covariation(GLOBINS), **x),
    "windows": lambda **x: plot.diversity(
        se.diversity(VIRUS, window=500, genes=GENES, groups=HOSTS), **x
    ),
    "ranked": lambda **x: plot.diversity(se.diversity(VIRUS, genes=GENES), **x),
    "conserved": lambda **x: plot.conserved(se.conserved_regions(GLOBINS), **x),
    "trim": lambda **x: plot.trim(se.trim(GLOBINS, max_entropy=2.5), **x),
}


@pytest.mark.parametrize("name", FIGURES)
def test_no_text_is_clipped_overlaps_or_is_too_small(name):
    assert text_faults(FIGURES[name]()) == []


@pytest.mark.parametrize("name", FIGURES)
def test_title_font_and_size_are_the_users(name):
    title = f"{AWKWARD} and enough other words to need a second line in one column of a journal"
    figure = FIGURES[name](title=title, font="STIXGeneral", size=(89, 100))
    assert millimetres(figure) == (89, 100)
    assert text_faults(figure) == []
    lines = drawn_lines(figure)
    assert " ".join(line.text for line in lines if line.points == 9) == title
    assert {line.font for line in lines if len(line.text) > 1} == {"STIXGeneral"}


@pytest.mark.parametrize(("size", "width"), [("single", 89), ("double", 183), ("120 x 80 mm", 120)])
def test_a_size_is_in_millimetres_or_a_journals_column(size, width):
    assert millimetres(FIGURES["rows"](size=size))[0] == width


@pytest.mark.parametrize(
    "name", ["conservation", "genome", "groups", "logo", "covariation", "trim"]
)
def test_a_size_too_small_to_read_is_refused(name):
    with pytest.raises(se.OptionError, match="25 x 20 mm is too small for this figure"):
        FIGURES[name](size=(25, 20))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": "7x5"}, "too small: 7 x 5 mm"),
        ({"size": (2000, 90)}, "too large"),
        ({"size": "wide"}, "such as 120x80"),
        ({"size": (float("nan"), 90)}, "such as 120x80"),
        ({"font": "DejaVu Sanz"}, "'DejaVu Sanz', which matplotlib does not find.*'DejaVu Sans'"),
        ({"size": "single", "ax": Figure().subplots()}, "cannot be used with `ax`"),
    ],
)
def test_wrong_options_are_refused(options, message):
    with pytest.raises(se.OptionError, match=message):
        FIGURES["one column"](**options)


def test_a_misspelt_keyword_is_refused():
    with pytest.raises(TypeError, match="titel"):
        FIGURES["one column"](titel="x")


def test_a_pipe_is_not_named_in_a_title(run):
    run("columns", "--plot", "piped.svg", stdin=">a\nATGAAA\n>b\nATGAAA\n")
    assert ">2 sequences<" in Path("piped.svg").read_text()


def test_an_empty_title_leaves_it_out():
    assert [x for x in drawn_texts(FIGURES["rows"](title="")) if "sequences" in x] == []


@pytest.mark.parametrize("draw", [plot.conservation, plot.logo, plot.genome])
def test_names_are_drawn_as_written(draw):
    rows = records(**{AWKWARD: "ACGT"}, **{f"r{i}": "ACGA" for i in range(19)})
    profile = se.column_entropy(rows, reference=AWKWARD, groups=["$a$", "b"] * 10)
    assert {f"Position in {AWKWARD}", "$a$"} <= set(drawn_texts(draw(profile)))


def saved(figure, kind):
    figure.savefig(file := io.BytesIO(), format=kind)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_the_same_input_gives_the_same_bytes_whatever_the_users_settings(kind):
    plain = saved(FIGURES["rows"](), kind)
    settings = {
        "savefig.bbox": "tight",
        "savefig.dpi": 50,
        "figure.facecolor": "black",
        "savefig.transparent": True,
        "figure.autolayout": True,
        "axes.grid": True,
        "font.weight": "bold",
        "svg.fonttype": "path",
    }
    with matplotlib.rc_context(settings):
        before = dict(matplotlib.rcParams)
        assert saved(FIGURES["rows"](), kind) == plain
        assert dict(matplotlib.rcParams) == before


def test_text_stays_text():
    figure = FIGURES["rows"]()
    texts = re.findall(r">([^<]+)</text>", saved(figure, "svg").decode())
    assert "Position in HBB_HUMAN" in texts
    assert "NLKGTFATLSELHCDKLHVDP" in "".join(texts)
    assert b"/FontFile2" in (pdf := saved(figure, "pdf"))
    assert b"/Type3" not in pdf


@pytest.mark.parametrize("layout", ["constrained", None])
def test_figures_are_placed_within_a_users_axes(layout):
    figure = Figure((8, 8), layout=layout)
    (first, second), (third, fourth) = figure.subplots(2, 2)
    second.set_title("Mine")
    for name, ax in [("rows", first), ("logo", second), ("genome", third), ("ranked", fourth)]:
        assert FIGURES[name](ax=ax) is figure
    assert text_faults(figure) == []
    assert drawn_texts(figure).count("globins: 46 sequences") == 1
    for ax in figure.axes:
        assert ax.child_axes
        assert all(ax.bbox.contains(*x) for own in ax.child_axes for x in own.bbox.corners())


def test_letters_that_the_font_lacks_get_one_warning():
    profile = se.column_entropy(records(人类="ACGT", 人="ACGA"), show_rows=2)
    with pytest.warns(se.InputWarning, match="font lacks '人', '类', and") as caught:
        plot.conservation(profile, size="single").savefig(io.BytesIO(), format="pdf")
    assert len(caught) == 1


def test_a_letter_that_only_the_chosen_font_has_is_not_missing():
    profile, title = se.column_entropy(["ACGT"]), "\N{SCRIPT SMALL G}"
    assert title in drawn_texts(plot.conservation(profile, title=title, font="STIXGeneral"))
    with pytest.warns(se.InputWarning, match="font lacks"):
        plot.conservation(profile, title=title)


def test_features_that_cannot_be_named_get_a_warning(tmp_path):
    (tmp_path / "a.bed").write_text("".join(f"HBB_HUMAN\t{x}\t{x + 1}\ts{x}\n" for x in range(99)))
    features = se.read_features(tmp_path / "a.bed")
    with pytest.warns(se.InputWarning, match="no room to name 's0', 's1', 's2' and 96 more"):
        figure = plot.genome(globins(), features=features)
    assert "s0" not in drawn_texts(figure)


FAR = records(**{"chr6/113836283-113836209": "ACGTT" * 15, "b": "AGGTA" * 15, "c": "TCGAT" * 15})


@pytest.mark.parametrize("size", ["single", (75, 60)])
def test_long_positions_are_numbered_twice_at_least_and_never_overlap(size):
    profile = se.column_entropy(FAR, reference="chr6")
    figure = plot.genome(profile, size=size)
    assert sum(text.startswith("113,836,") for text in drawn_texts(figure)) >= 2
    assert text_faults(figure) == []


def test_long_positions_fit_a_narrow_map_of_covariation():
    assert text_faults(plot.covariation(se.covariation(FAR, reference="chr6"), size="single")) == []


def test_a_map_of_covariation_keeps_its_type_in_a_users_axes():
    figure = plot.covariation(se.covariation(GLOBINS), ax=Figure().subplots(), title="")
    assert {line.points for line in drawn_lines(figure)} == {7}


def test_the_axis_says_that_words_were_counted():
    assert "3-mer entropy (bits)" in drawn_texts(FIGURES["words"]())


def test_a_logo_that_the_correction_empties_says_why():
    groups = dict(zip("abcdef", "xxxxxy", strict=True))
    profile = se.column_entropy(records(**dict.fromkeys(groups, "ACGT")), groups=groups)
    assert drawn_texts(plot.logo(profile)).count("Too few rows") == 1
    assert "Too few rows" not in drawn_texts(plot.logo(profile, correction=False))


def test_a_logo_of_gaps_says_so():
    assert "No residue" in drawn_texts(plot.logo(se.column_entropy(["--", "--"], alphabet="dna")))
