import numpy as np
import pytest
from drawn import drawn_lines, drawn_texts, records, spikes, text_faults
from matplotlib.collections import PolyCollection

import seqentropy as se
from seqentropy import plot
from seqentropy.plot.style import INK
from support import random_text


def changed(text, letter, *positions):
    return "".join(letter if at in positions else x for at, x in enumerate(text, 1))


def names(ax):
    return [text.get_text() for text in ax.texts]


def genes_of(tmp_path, **spans):
    lines = (
        f"ref\t.\tCDS\t{a}\t{b}\t.\t{strand}\t0\tName={x}\n" for x, (a, b, strand) in spans.items()
    )
    (tmp_path / "a.gff").write_text("##gff-version 3\n" + "".join(lines))
    return se.read_genes(tmp_path / "a.gff")


PLAIN = "A" * 2000
RARE = records(
    ref=PLAIN,
    b=changed(PLAIN, "G", 500),
    c=changed(PLAIN, "G", 500),
    d=changed(changed(PLAIN, "G", 500), "T", 1500),
    e=changed(PLAIN, "T", 1500),
    f=changed(PLAIN, "T", 1500),
    g=PLAIN,
    h=changed(PLAIN, "T", 1500),
)


def test_rare_variation_is_spikes_named_as_changes_from_the_reference():
    ax = plot.conservation(se.column_entropy(RARE, reference="ref")).axes[0]
    assert spikes(ax) == {500: 0.954, 1500: 1}
    assert names(ax) == ["A500G", "A1500T"]
    assert ax.get_ylim()[0] == 0 < 1 < ax.get_ylim()[1]


def test_without_a_reference_a_change_has_no_direction():
    assert names(plot.genome(se.column_entropy(RARE)).axes[0])[0] == "500 A/G"


def test_codons_are_named_by_gene_and_by_the_references_amino_acid_even_if_it_is_rare(tmp_path):
    gene = "ATG" + "GAT" * 9
    rows = records(ref=gene * 2, b=changed(gene * 2, "G", 41), c=changed(gene * 2, "G", 41))
    figure = plot.genome(
        se.codon_entropy(rows, genes_of(tmp_path, R=(1, 30, "+"), S=(31, 60, "+")))
    )
    assert names(figure.axes[0]) == ["S D4G"]
    assert list(spikes(figure.axes[0])) == [pytest.approx(41, abs=1)]


def test_one_gene_is_drawn_on_its_own_codons(tmp_path):
    genome = "CCCCCC" + "ATC" * 9 + "CAT"
    rows = records(ref=genome, b=changed(genome, "C", 26))
    figure = plot.genome(se.codon_entropy(rows, genes_of(tmp_path, S=(7, 36, "-"))))
    assert (spikes(figure.axes[0]), names(figure.axes[0])) == ({4: 1}, ["D4G"])
    assert "Codon of S in ref" in drawn_texts(figure)


def test_genes_point_the_way_that_they_are_read(tmp_path):
    genes = genes_of(tmp_path, left=(1, 900, "+"), right=(1101, 2000, "-"))
    ax = plot.genome(se.column_entropy(RARE, genes=genes)).axes[1]
    (arrows,) = (x for x in ax.collections if isinstance(x, PolyCollection))
    assert [(x.vertices[0, 0], x.vertices[2, 0]) for x in arrows.get_paths()] == [
        (0.5, 900.5),
        (2000.5, 1100.5),
    ]
    assert {x.get_text(): x.get_position()[0] for x in ax.texts} == {"left": 450.5, "right": 1550.5}


@pytest.mark.parametrize("panels", [1, 2])
def test_the_variable_sites_alone_get_no_running_mean(panels):
    rows = [PLAIN, changed(PLAIN, "C", *range(1, 2000, 4))]
    texts = drawn_texts(plot.genome([se.column_entropy(rows, variable=True)] * panels))
    assert "Alignment column (variable sites only)" in texts
    assert not [text for text in texts if text.startswith("Mean")]


def test_the_variable_sites_of_a_genome_are_drawn_in_their_places():
    figure = plot.conservation(se.column_entropy(RARE, variable=True))
    assert spikes(figure.axes[0]) == {500: 0.954, 1500: 1}


def test_tied_peaks_are_named_all_or_not_at_all():
    tied = range(100, 2000, 100)
    rows = [PLAIN, PLAIN, changed(PLAIN, "C", *tied), changed(PLAIN, "C", *tied)]
    assert names(plot.genome(se.column_entropy(rows)).axes[0]) == [
        "19 sites are tied for the highest value"
    ]
    rows[3] = changed(rows[3], "G", 700)
    assert names(plot.genome(se.column_entropy(rows)).axes[0]) == ["700 A/C"]


def test_a_thin_site_is_neither_a_full_spike_nor_named():
    rows = (
        [changed(PLAIN, x, 300) for x in "ACGT"]
        + [changed(PLAIN, "-", 300)] * 15
        + [changed(changed(PLAIN, "-", 300), "C", 900)]
    )
    ax = plot.genome(se.column_entropy(rows)).axes[0]
    assert (list(spikes(ax)), names(ax)) == ([900], ["900 A/C"])


def test_dense_variation_is_a_running_mean():
    """Every other site of the first half has one bit, and every site of the second."""
    figure = plot.genome(se.column_entropy(["A" * 6000, "AC" * 1500 + "C" * 3000]))
    (mean,) = figure.axes[0].lines
    assert np.interp([1000, 3000, 5000], *mean.get_data()) == pytest.approx(
        [0.5, 0.75, 1], abs=0.02
    )
    assert spikes(figure.axes[0]) == {}
    assert "Mean of 100 positions" in drawn_texts(figure)


def test_thin_sites_hardly_move_the_running_mean():
    """Every other site has one bit. The rest are insertions in one row, with none."""
    rows = ["AA" * 1000, *["A-" * 1000] * 9, *["C-" * 1000] * 10]
    (mean,) = plot.genome(se.column_entropy(rows)).axes[0].lines
    assert np.interp(1000, *mean.get_data()) == pytest.approx(1 / (1 + 1 / 20))


def test_a_long_number_at_the_end_of_the_axis_is_not_cut_off():
    profile = se.column_entropy(records(**{"a/1999001-2000000": "A" * 1000}), reference="a")
    assert text_faults(plot.genome(profile)) == text_faults(plot.conservation(profile)) == []


@pytest.mark.parametrize("reference", ["ref", None])
def test_a_narrow_dropout_shows_in_the_coverage_and_an_insertion_does_not(reference):
    usual = changed("A" * 9000, "-", 100)
    rows = records(
        ref=usual, b=changed(usual, "N", 5001), c=usual, d=changed("A" * 9000, "N", 5001)
    )
    figure = plot.genome(se.column_entropy(rows, reference=reference))
    values, edges, _ = figure.axes[-1].patches[0].get_data()
    (low,) = np.flatnonzero(values < 100)
    assert values[low] == 50
    assert edges[low] < 5000 < edges[low + 1]


def test_groups_have_a_panel_each_with_their_size_under_their_divergence():
    figure = plot.conservation(se.column_entropy(RARE, groups=list("pqqqpppp"), reference="ref"))
    divergence, p, q, _ = figure.axes
    assert (spikes(p), spikes(q)) == ({1500: 0.971}, {1500: 0.918})
    assert spikes(divergence, INK)[500] == 0.954
    assert names(divergence) == ["A500G"]
    assert {"n = 5", "n = 3"} <= set(drawn_texts(figure))


def many_groups(count):
    """Group g varies at position 20 g + 10, and the last has a third row."""
    rows = [x for g in range(count) for x in (PLAIN, changed(PLAIN, "C", 20 * g + 10))]
    return se.column_entropy(
        [*rows, PLAIN], groups=[f"g{i // 2:02}" for i in range(2 * count)] + [f"g{count - 1:02}"]
    )


def test_all_of_72_groups_are_rows_of_a_heat_map():
    figure = plot.genome(many_groups(72))
    (image,) = figure.axes[1].images
    rows, cells = np.nonzero(image.get_array())
    labels = sorted(
        (x for x in drawn_lines(figure) if ", n = " in x.text), key=lambda x: -x.centre[1]
    )
    groups = [int(label.text[1:3]) for label in labels]
    assert sorted(groups) == rows.tolist() == list(range(72))
    assert cells.tolist() == [(20 * group + 9) // 8 for group in groups]
    assert text_faults(figure) == []


def test_where_groups_must_be_left_out_the_largest_stay_and_the_figure_says_so():
    texts = drawn_texts(plot.genome(many_groups(72), size=(180, 90)))
    assert "g71, n = 3" in texts
    assert f"the {sum(', n = ' in x for x in texts)} largest of 72 groups" in " ".join(texts)


def test_segments_share_the_score_and_the_scales_of_one_alone():
    segments = [
        se.column_entropy(RARE),
        se.column_entropy(["A" * 1000, changed("A" * 1000, "C", 7)]),
    ]
    figure = plot.conservation(segments)
    long, _, short, _ = figure.axes
    assert (spikes(long), spikes(short)) == ({500: 0.954, 1500: 1}, {7: 1})
    assert long.get_ylim() == short.get_ylim()
    assert long.bbox.width == pytest.approx(2 * short.bbox.width)


def test_segments_count_codons_only_if_each_has_one_gene(save):
    spans = [("a", 1, 600, "P"), ("b", 1, 600, "N"), ("c", 1, 300, "M1"), ("c", 301, 600, "M2")]
    lines = (f"{on}\t.\tCDS\t{a}\t{b}\t.\t+\t0\tName={x}\n" for on, a, b, x in spans)
    genes = se.read_genes(save("a.gff", "".join(lines)))
    rows = ["A" * 600, changed("A" * 600, "C", 448)]
    a, b, c = (se.codon_entropy(records(**{x: rows[0], "y": rows[1]}), genes) for x in "abc")
    for segments, site, label in [([a, b], 150, "Codon"), ([a, c], 448, "Position")]:
        figure = plot.genome(segments)
        first, second = (ax for ax in figure.axes if spikes(ax))
        assert spikes(first) == spikes(second) == {site: 1}
        assert first.bbox.width == pytest.approx(second.bbox.width)
        assert label in drawn_texts(figure)


def test_a_file_named_after_its_gene_is_not_named_twice(save, tmp_path):
    rows = se.read_alignment(save("HA.fa", ">ref\nATGAAA\n>b\nATGGAA\n"))
    profile = se.column_entropy(rows, genes=genes_of(tmp_path, HA=(1, 6, "+")), gene="HA")
    assert "HA: 2 sequences" in drawn_texts(plot.genome(profile))


def test_of_many_alignments_the_first_are_drawn_and_the_title_says_so():
    profiles = (se.column_entropy([random_text("ACGT", 50, i), "A" * 50]) for i in range(30))
    assert "The first 12 of 30 alignments" in drawn_texts(plot.conservation(profiles))


def sample(path, *reads):
    """Write a SAM file of reads, each given as its position and its bases."""
    lines = (
        f"r{i}\t0\tvirus\t{at}\t60\t{len(x)}M\t*\t0\t0\t{x}\t*\n" for i, (at, x) in enumerate(reads)
    )
    path.parent.mkdir()
    path.write_text("@SQ\tSN:virus\tLN:5000\n" + "".join(lines))
    return path


def test_samples_of_reads_share_their_axes_and_show_their_depth(tmp_path):
    early = sample(tmp_path / "a" / "reads.sam", *[(101, "AAAA")] * 50, *[(101, "ACAA")] * 50)
    late = sample(tmp_path / "b" / "reads.sam", *[(103, "AAAA")] * 1000)
    figure = plot.conservation(se.stream_column_entropy(se.open_alignments([early, late])))
    first, first_depth, second, second_depth = figure.axes
    assert (spikes(first), spikes(second)) == ({102: 1}, {})
    assert first.get_xlim() == second.get_xlim() == (100.5, 106.5)
    assert first_depth.patches[0].get_data().values.tolist() == [2, 2, 2, 2, 0, 0]
    assert second_depth.patches[0].get_data().values.tolist() == [0, 0, 3, 3, 3, 3]
    assert first_depth.get_ylim() == (0, 3)
    assert [x[-11:] for x in drawn_texts(figure) if ".sam" in x] == ["a/reads.sam", "b/reads.sam"]
    windows = se.stream_diversity(se.open_alignments([early, late]), window=2)
    assert len(plot.diversity(windows).axes[0].lines) == 2


def test_the_covariation_map_puts_a_pair_at_its_two_columns():
    rows = ["AAAC", "AACC", "CAAG", "CACG"]
    (image,) = plot.covariation(se.covariation(rows)).axes[0].images
    cells = image.get_array()
    assert np.argwhere(cells.filled(-1) == cells.max()).tolist() == [[0, 3], [3, 0]]
    assert image.get_clim() == (0, cells.max())


def test_gappy_stretches_do_not_make_dense_variation_look_rare():
    rows = [letter * 200 + "-" * 300 + letter for letter in "ACG"] + ["T" * 501]
    assert "Mean of 10 positions" in drawn_texts(plot.genome(se.column_entropy(rows)))


def test_a_heat_map_with_no_value_is_drawn_without_numpys_warning():
    rows = [letters for _ in range(7) for letters in ("ACD", "XXX", "XXX", "XXX")]
    profile = se.column_entropy(rows, groups=np.arange(7).repeat(4), alphabet="protein")
    assert "No data" in drawn_texts(se.plot.genome(profile))


def test_a_heat_map_of_codons_says_that_white_may_be_no_gene(save):
    lines = "1\t.\tCDS\t1\t6\t.\t+\t0\tName=g\n1\t.\tCDS\t13\t18\t.\t+\t0\tName=h\n"
    rows, genes = ["ATGAAA" * 3, "ATGGAA" * 3] * 7, se.read_genes(save("a.gff", lines))
    codons = se.codon_entropy(rows, genes, groups=np.arange(7).repeat(2))
    assert "0, or no gene" in drawn_texts(se.plot.genome(codons))
