from collections import Counter

import pytest
from Bio.Seq import Seq
from hypothesis import given

import seqentropy as se
from support import DATA, alignments, near
from twins.counts import bits


@pytest.fixture
def genes(save):
    def read(*features, header=""):
        lines = (
            "\t".join(["1", ".", kind, str(a), str(b), ".", strand, "0", notes])
            for kind, a, b, strand, notes in features
        )
        return se.read_genes(save("a.gff", header + "\n".join(lines)))

    return read


@given(alignments("ACG" * 5 + "-N"))
def test_codons_follow_the_formula(rows):
    rows = [row * 3 for row in rows]
    found = se.codon_entropy(rows, alphabet="dna")
    whole = [
        [row[i : i + 3] for row in rows if set(row[i : i + 3]) <= set("ACG")]
        for i in range(0, len(rows[0]), 3)
    ]
    assert found.codon_entropy.tolist() == near([bits(Counter(x).values()) for x in whole])
    assert found.entropy.tolist() == near(
        [bits(Counter(Seq("".join(x)).translate()).values()) for x in whole]
    )


def test_insertions_relative_to_the_reference_are_skipped(genes):
    found = se.codon_entropy(["CA-TGTGG", "CAATGTGC"], genes(("CDS", 2, 7, "+", "Name=g")))
    assert (found.consensus.tolist(), found.entropy.tolist()) == (["M", "C"], [0, 1])


def test_exons_of_the_minus_strand_join_across_a_codon(genes):
    exons = [("CDS", 1, 2, "-", "ID=a;Parent=t"), ("CDS", 6, 9, "-", "ID=b;Parent=t")]
    found = se.codon_entropy(["CCTTTACAT"], genes(("mRNA", 1, 9, "-", "ID=t;gene=g"), *exons))
    assert list(zip(found.gene, found.consensus, strict=True)) == [("g", "M"), ("g", "W")]


def test_overlapping_coding_sequences_of_one_gene_stay_apart(genes):
    annotation = genes(
        ("gene", 1, 7, "+", "ID=p;gene=g"),
        ("CDS", 1, 6, "+", "ID=a;Parent=p"),
        ("CDS", 2, 7, "+", "ID=b;Parent=p"),
    )
    found = se.codon_entropy(["ATGGCCA"], annotation)
    assert list(zip(found.gene, found.consensus, strict=True)) == [
        ("g", "M"),
        ("g", "A"),
        ("g#2", "W"),
        ("g#2", "P"),
    ]


@pytest.mark.parametrize("parts", [[(6, 11)], [(6, 8), (1, 3)]])
def test_a_gene_may_cross_the_origin_of_a_circle(parts, genes):
    annotation = genes(
        ("region", 1, 8, "+", "Is_circular=true"), *(("CDS", *x, "+", "ID=g") for x in parts)
    )
    assert se.codon_entropy(["TGGCCATG"], annotation).consensus.tolist() == ["M", "W"]


def test_genbank_gives_joins_frames_and_the_genetic_code(save):
    record = (
        "LOCUS       1                         12 bp    DNA     linear   UNK 01-JAN-1980\n"
        "FEATURES             Location/Qualifiers\n"
        "     CDS             join(1..5,8..12)\n"
        '                     /gene="g"\n                     /codon_start=2\n                     /transl_table=2\n'
        "ORIGIN\n        1 catgtccgaa aa\n//\n"
    )
    assert se.codon_entropy(
        ["CATGTCCGAAAA"], se.read_genes(save("a.gb", record))
    ).consensus.tolist() == list("MWK")


def test_a_cds_that_runs_into_another_record_is_left_out(save):
    record = (
        "LOCUS       1                          6 bp    DNA     linear   UNK 01-JAN-1980\n"
        "FEATURES             Location/Qualifiers\n"
        "     CDS             join(X1.1:5..9,1..4)\n     CDS             1..6\n"
        "ORIGIN\n        1 atgtgg\n//\n"
    )
    with pytest.warns(se.InputWarning, match="1 CDS left out"):
        assert [gene.name for gene in se.read_genes(save("a.gb", record)).sequences["1"].genes] == [
            "1-6"
        ]


def test_the_planted_host_marker_diverges_most():
    found = se.codon_entropy(
        se.read_sequences(DATA / "synthetic_virus.fa.gz"),
        se.read_genes(DATA / "synthetic_virus.gff"),
        groups=se.read_groups(DATA / "synthetic_hosts.tsv"),
    )
    best = found.divergence.argmax()
    assert (found.gene[best], found.codon[best], found.divergence[best]) == ("env", 226, 1)


def test_a_stop_in_one_gene_of_several_warns(genes):
    with pytest.warns(se.InputWarning, match="b codon 1"):
        se.codon_entropy(
            ["ATGAAATAAAAA"], genes(("CDS", 1, 6, "+", "gene=a"), ("CDS", 7, 12, "+", "gene=b"))
        )


def test_stops_in_most_genes_are_a_wrong_frame():
    with pytest.raises(se.InputError, match="frame"):
        se.codon_entropy(["ATGTAAAAA"])


def test_a_gene_outside_the_alignment_is_refused(genes):
    with pytest.raises(se.InputError, match=r"'g'.*outside"):
        se.codon_entropy(["ATGAAA"], genes(("CDS", 1, 9, "+", "gene=g")))


def test_an_excerpt_of_the_genome_takes_the_genes_that_it_holds(genes):
    annotation = genes(("CDS", 1, 9, "+", "gene=a"), ("CDS", 11, 16, "+", "gene=b"))
    with pytest.warns(se.InputWarning, match="'a' left out"):
        assert se.codon_entropy({"1/11-16": "ATGTGG"}, annotation).gene.tolist() == ["b", "b"]


def test_columns_are_positions_only_at_the_declared_length(save):
    annotation = se.read_genes(
        save("a.gff", "##sequence-region x 1 6\nx\t.\tCDS\t1\t6\t.\t+\t0\tgene=g\n")
    )
    with pytest.raises(se.InputError, match="`reference"):
        se.codon_entropy(["ATG-AAA"], annotation)


def test_weights_make_two_copies_count_as_one():
    found = se.codon_entropy(["ATGAAA", "ATGAAA", "ATGGAA"], weights="identity", identity=1)
    assert found.entropy.tolist() == near([0, 1])


@pytest.mark.parametrize(("span", "expected"), [("4-5", "MK"), ("5-7", "K"), ("8-11", "P")])
def test_a_range_of_the_genome_keeps_each_codon_that_it_touches(genes, span, expected):
    annotation = genes(("CDS", 2, 10, "+", "Name=g"))
    found = se.codon_entropy(["C-ATGAAACCCT", "CGATGAAACCCT"], annotation, range=span)
    assert "".join(found.consensus) == expected


def test_coverage_is_that_of_the_chosen_gene(genes):
    annotation = genes(("CDS", 1, 6, "+", "Name=g"), ("CDS", 7, 18, "+", "Name=h"))
    rows = ["ATGAAA" + "ATGCCC" * 2, "ATGGAA" + "N" * 12, "ATGNNN" + "ATGCCC" * 2]
    found = se.codon_entropy(rows, annotation, gene="g", min_coverage=0.8)
    assert (found.counted.tolist(), found.entropy.tolist()) == ([2, 2], [0, 1])


@pytest.mark.parametrize(
    ("rows", "exception", "consensus", "entropy"),
    [
        (["ATGTGAAAA", "ATGTGAAAA"], "(pos:4..6%2Caa:Sec)", "MUK", [0, 0, 0]),
        (["ATGTGAAAA"] * 3 + ["ATGTGTAAA"], "(pos:4..6%2Caa:Sec)", "MUK", [0, bits([3, 1]), 0]),
        (["ACGACGAAA", "ATGACGAAA"], "(pos:1..3%2Caa:Met)", "MTK", [0, 0, 0]),
        (["ACGACGAAA"] * 3 + ["CCCACGAAA"], "(pos:1..3%2Caa:Met)", "MTK", [bits([3, 1]), 0, 0]),
    ],
)
def test_an_exception_changes_one_codon_and_hides_no_mutation(
    genes, rows, exception, consensus, entropy
):
    found = se.codon_entropy(rows, genes(("CDS", 1, 9, "+", f"Name=g;transl_except={exception}")))
    assert ("".join(found.consensus), found.entropy.tolist()) == (consensus, near(entropy))
