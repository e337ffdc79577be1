import pytest

import seqentropy as se
from seqentropy.alignment.genes import Part


def gff(*lines):
    """Each line is: type, start, end, strand, attributes."""
    fields = (line.split(" ", 4) for line in lines)
    return "".join("s\t.\t{}\t{}\t{}\t.\t{}\t.\t{}\n".format(*x) for x in fields)


def genbank(*features):
    """Each feature is: type, location, qualifiers."""
    lines = (
        f"     {kind:16}{location}\n" + "".join(f"{'':21}/{x}\n" for x in qualifiers)
        for kind, location, *qualifiers in map(str.split, features)
    )
    return (
        "LOCUS       s                         60 bp    DNA     linear   UNK 01-JAN-1980\n"
        f"FEATURES             Location/Qualifiers\n{''.join(lines)}"
        f"ORIGIN\n        1 {'a' * 60}\n//\n"
    )


@pytest.fixture
def genes(save):
    return lambda text, **options: se.read_genes(save("a", text), **options).sequences["s"].genes


def spans(genes):
    return {x.name: " ".join(f"{a}{'<' if m else '>'}{b}" for a, b, m in x.parts) for x in genes}


LAYOUTS = {
    "a shared gene gives way to each Name": (
        gff(
            "gene 1 21 + ID=g;gene=poly",
            "CDS 1 9 + ID=a;Parent=g;Name=nsp1",
            "CDS 10 21 + ID=b;Parent=g;Name=nsp2",
            "CDS 22 30 + gene=S;Name=spike",
        ),
        {"nsp1": "1>9", "nsp2": "10>21", "S": "22>30"},
    ),
    "an accession is no better than the gene": (
        gff(*(f"CDS 1 {n} + gene=P;Name=YP_{n};protein_id=YP_{n}" for n in (21, 9))),
        {"P": "1>21", "P#2": "1>9"},
    ),
    "product and gene_id come last": (
        gff("CDS 1 9 + product=p;ID=i", "CDS 10 21 + gene_id=g;product=p", "CDS 22 30 + note=n"),
        {"i": "1>9", "p": "10>21", "22-30": "22>30"},
    ),
    "GTF": (
        gff(
            'gene 1 30 - gene_id "g1"; transcript_id "";',
            'exon 1 30 - gene_id "g1"; transcript_id "t1";',
            'CDS 4 9 - gene_id "g1"; transcript_id "t1"; note "a; gene x";',
            'CDS 16 21 - gene_id "g1"; transcript_id "t1";',
            'exon 31 36 + gene_id "g2"; transcript_id "t2"; gene_name "NEP";',
            'exon 40 45 + gene_id "g2"; transcript_id "t2"; gene_name "NEP";',
            'exon 50 58 + gene_id "g3"; transcript_id "t3"; gene_biotype "lncRNA";',
        ),
        {"g1": "16<21 4<9", "NEP": "31>36 40>45"},
    ),
    "NCBI's GTF with one transcript_id for all": (
        gff(
            'CDS 1 9 + gene_id "a"; transcript_id "unknown"; protein_id "long";',
            'CDS 9 20 + gene_id "a"; transcript_id "unknown"; protein_id "long";',
            'CDS 1 12 + gene_id "a"; transcript_id "unknown"; protein_id "short";',
            'CDS 31 39 + gene_id "b"; transcript_id "unknown";',
            'exon 41 49 + gene_id "t"; transcript_id "t"; gbkey "tRNA";',
        ),
        {"a": "1>9 9>20", "a#2": "1>12", "b": "31>39"},
    ),
    "GTF's stop codon ends its CDS, even across an intron": (
        gff(
            *(f'{x} + gene_id "a"; transcript_id "a";' for x in ["CDS 1 9", "stop_codon 10 12"]),
            *(f'{x} - gene_id "b"; transcript_id "b";' for x in ["stop_codon 1 3", "CDS 4 12"]),
            *(f'{x} + gene_id "c"; transcript_id "c";' for x in ["CDS 1 9", "stop_codon 21 23"]),
            *(
                f'{x} - gene_id "d"; transcript_id "d";'
                for x in ["stop_codon 1 2", "stop_codon 21 21", "CDS 22 30"]
            ),
        ),
        {"a": "1>12", "b": "1<12", "c": "1>9 21>23", "d": "21<30 1<2"},
    ),
    "each protein of a gene gets its own stop codon": (
        gff(
            'CDS 1 30 + gene_id "a"; transcript_id "unknown"; protein_id "long";',
            'CDS 1 12 + gene_id "a"; transcript_id "unknown"; protein_id "short";',
            'CDS 4 12 + gene_id "a"; transcript_id "unknown"; protein_id "open";',
            'stop_codon 31 33 + gene_id "a"; transcript_id "unknown"; protein_id "long";',
            'stop_codon 13 15 + gene_id "a"; transcript_id "unknown"; protein_id "short";',
        ),
        {"a": "1>33", "a#2": "1>15", "a#3": "4>12"},
    ),
    "a stop codon within its CDS is not added again": (
        gff("CDS 1 12 + Parent=t", "stop_codon 10 12 + Parent=t", "stop_codon 13 15 + Parent=u"),
        {"t": "1>12"},
    ),
    "GTF with no transcripts": (
        gff('CDS 1 9 + gene_id "a%20";', 'CDS 19 30 + gene_id "a%20";'),
        {"a%20": "1>9 19>30"},
    ),
    "a gene's lines with no ID are joined if they share a Name": (
        gff(
            "gene 1 30 + ID=g;Name=poly",
            "CDS 1 9 + Parent=g;Name=nsp1",
            "CDS 10 21 + Parent=g;Name=RdRp",
            "CDS 21 29 + Parent=g;Name=RdRp",
        ),
        {"nsp1": "1>9", "RdRp": "10>21 21>29"},
    ),
    "lines that overlap are not parts": (
        gff("gene 1 30 + ID=g;Name=P", "CDS 1 30 + Parent=g", "CDS 5 16 + Parent=g"),
        {"P": "1>30", "P#2": "5>16"},
    ),
    "named parts of a transcript need an intron between them": (
        gff(
            *(f"CDS {x} + Parent=m;Name=HA{n}" for n, x in enumerate(["1 9", "10 21"], 1)),
            *(f"CDS {x} + Parent=t;gene=N;Name=N:{x}" for x in ["31 39", "50 58"]),
        ),
        {"HA1": "1>9", "HA2": "10>21", "N": "31>39 50>58"},
    ),
    "a parent that is not listed still gives a name": (
        gff("exon 1 9 + Parent=cox1"),
        {"cox1": "1>9"},
    ),
    "exons with no CDS are spliced": (
        gff(
            "gene 1 21 - ID=g;Name=NEP",
            "mRNA 1 21 - ID=t;Parent=g",
            "exon 1 6 - ID=e1;Name=last;Parent=t",
            "exon 13 21 - ID=e2;Name=first;Parent=t",
        ),
        {"NEP": "13<21 1<6"},
    ),
    "a transcript with no CDS is left out beside one with": (
        gff(
            "gene 1 60 + ID=g;Name=A",
            *("mRNA 1 60 + ID=t;Parent=g", "exon 1 60 + Parent=t", "CDS 4 9 + Parent=t"),
            *("mRNA 1 30 + ID=u;Parent=g", "exon 1 30 + Parent=u"),
        ),
        {"A": "4>9"},
    ),
    "genes beside, within and around a CDS": (
        gff(
            *("gene 1 30 + gene_name=A", "CDS 5 13 + Name=B"),
            *("CDS 31 60 + Name=C", "gene 35 43 + gene_name=D"),
        ),
        {"A": "1>30", "B": "5>13", "C": "31>60", "D": "35>43"},
    ),
    "a gene that its CDSs fill is not read again": (
        genbank("gene 1..32 gene=ORF1ab", "CDS 1..15 gene=ORF1a", "CDS 15..32 gene=ORF1b"),
        {"ORF1a": "1>15", "ORF1b": "15>32"},
    ),
    "RNA genes and pseudogenes in GFF3": (
        gff(
            *("gene 1 9 + ID=a;Name=trnK", "tRNA 1 9 + ID=t;Parent=a", "exon 1 9 + Parent=t"),
            *("gene 10 18 + Name=rrn;gene_biotype=rRNA", "gene 19 27 + Name=y;pseudo=true"),
            "gene 31 39 + Name=A;gene_biotype=protein_coding",
        ),
        {"A": "31>39"},
    ),
    "RNA genes, pseudogenes and exons in GenBank": (
        genbank(
            *("gene 1..20 gene=trnK", "tRNA 1..5 gene=trnK", "gene 21..29 gene=y pseudo"),
            "gene complement(31..45) gene=A",
            *("exon complement(31..33) gene=A", "exon complement(40..45) gene=A"),
            *("mRNA join(46..48,55..60) gene=B", "exon 46..48 gene=B", "exon 2..4 number=1"),
        ),
        {"A": "40<45 31<33", "B": "46>48 55>60"},
    ),
    "part orders the parts": (
        gff(*(f"CDS {a} {a + 2} + ID=c;part={n}/10" for a, n in [(16, 2), (7, 10), (1, 1)])),
        {"c": "1>3 16>18 7>9"},
    ),
    "parts on both strands stay as listed": (
        gff("CDS 10 15 - ID=c", "CDS 31 36 + ID=c", "CDS 40 42 + ID=c"),
        {"c": "10<15 31>36 40>42"},
    ),
    "trans-spliced parts stay as listed": (
        gff(*(f"CDS {a} {a + 2} - ID=c;exception=trans-splicing" for a in (10, 40, 30))),
        {"c": "10<12 40<42 30<32"},
    ),
    "a stop codon that the poly(A) tail completes": (
        genbank(
            "CDS 1..7 gene=A transl_except=(pos:7,aa:TERM)",
            "CDS complement(11..18) gene=B transl_except=(pos:complement(11..12),aa:TERM)",
        ),
        {"A": "1>6", "B": "13<18"},
    ),
}


@pytest.mark.parametrize("case", LAYOUTS)
def test_genes_are_found_and_named(case, genes):
    text, expected = LAYOUTS[case]
    assert list(spans(genes(text)).items()) == list(expected.items())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (genbank("CDS 1..9 transl_table=11"), True),
        (genbank("CDS 1..>9 transl_table=11"), True),
        (genbank("CDS complement(<1..9) transl_table=11"), True),
        (genbank("CDS 1..9 transl_table=1"), False),
        (genbank("CDS 1..9"), False),
        (genbank("CDS <1..9 transl_table=11"), False),
        (genbank("CDS complement(1..>9) transl_table=11"), False),
        (genbank("CDS 1..10 transl_table=11 codon_start=2"), False),
        (gff("CDS 1 9 + transl_table=2"), True),
        (gff("CDS 1 9 - transl_table=2;partial=true;start_range=.,1"), True),
        (gff("CDS 1 9 + transl_table=2;partial=true;start_range=.,1"), False),
        (gff("CDS 1 9 - transl_table=11;partial=01"), False),
    ],
)
def test_only_a_true_start_under_another_code_is_methionine(text, expected, genes):
    assert genes(text)[0].reads_start_as_m is expected


@pytest.mark.parametrize(
    "text",
    [
        genbank(
            "CDS complement(join(1..8,21..28)) codon_start=2 "
            "transl_except=(pos:complement(join(7..8,21)),aa:Sec) "
            "transl_except=(pos:complement(4..6),aa:Pyl)"
        ),
        gff(
            "CDS 1 8 - ID=c;transl_except=(pos:complement(join(7..8%2C21))%2Caa:Sec),"
            "(pos:complement(4..6)%2Caa:Pyl)",
            "CDS 21 27 - ID=c",
        ),
    ],
)
def test_exceptions_are_numbered_by_codon(text, genes):
    assert genes(text)[0].exceptions == ((2, "U"), (3, "O"))


def test_peptides_replace_their_polyproteins_and_keep_their_rules(genes):
    text = genbank(
        "CDS join(1..15,15..29) gene=P transl_table=6 transl_except=(pos:18..20,aa:Trp)",
        "mat_peptide 1..9 gene=P product=nsp1",
        "mat_peptide join(10..15,15..26) gene=P product=nsp3",
        "CDS 1..21 gene=P transl_table=6",
        "mat_peptide 1..9 gene=P product=nsp1",
        "mat_peptide 10..18 gene=P product=nsp2",
        "CDS 2..31 gene=overlapping",
    )
    assert list(spans(genes(text))) == ["P", "P#2", "overlapping"]
    assert [
        (x.name, x.genetic_code, x.reads_start_as_m, x.exceptions)
        for x in genes(text, peptides=True)
    ] == [
        ("nsp1", 6, True, ()),
        ("nsp3", 6, False, ((3, "W"),)),
        ("nsp2", 6, False, ()),
        ("overlapping", None, False, ()),
    ]


def test_peptides_of_gff3_are_joined_by_their_id(genes):
    text = gff(
        *("CDS 1 15 + ID=c;gene=P", "CDS 15 29 + ID=c;gene=P"),
        "mature_protein_region_of_CDS 10 15 + ID=m;Parent=c;product=RdRp",
        "mature_protein_region_of_CDS 15 26 + ID=m;Parent=c;product=RdRp",
    )
    assert [(x.name, x.parts) for x in genes(text, peptides=True)] == [
        ("RdRp", (Part(10, 15), Part(15, 26)))
    ]


def test_asking_for_peptides_that_are_not_listed_warns(genes):
    with pytest.warns(se.InputWarning, match="no mature peptide"):
        assert spans(genes(gff("CDS 1 9 + gene=A"), peptides=True)) == {"A": "1>9"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (">s\nACGT\n", "FASTA, which has no genes"),
        ("##fileformat=VCFv4.2\n", "VCF"),
        ("#\n" + gff("CDS 9 1 + ID=a"), "line 2"),
        (gff("tRNA 1 9 + ID=a"), "no CDS"),
    ],
)
def test_a_file_without_genes_is_refused(text, message, genes):
    with pytest.raises(se.InputError, match=message):
        genes(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "##gff-version 3\nP1\tUniProtKB\tBinding site\t93\t93\t.\t.\t.\tNote=proximal%3B haem\t\n"
            "P1\tUniProtKB\tHelix\t5\t16\t.\t.\t.\t\n##FASTA\n>P1\nMV\n",
            [("P1", "proximal; haem", "Binding site", 93, 93), ("P1", "", "Helix", 5, 16)],
        ),
        (
            "track name=x\nchrom\tstart\tend\nP1\t92\t93\tHis 92\t0\t+\t92\t93\t0\nP1\t0\t1e+05\n",
            [("P1", "His 92", "", 93, 93), ("P1", "", "", 1, 100_000)],
        ),
        (
            "P1 4 16 helix 1\nP1 20 30 B 0 +\n",
            [("P1", "helix 1", "", 5, 16), ("P1", "B", "", 21, 30)],
        ),
    ],
)
def test_features_count_from_one_in_either_format(text, expected, save):
    assert list(se.read_features(save("a", text))) == expected


@pytest.mark.parametrize(
    ("text", "message"), [("# x\n", "no feature"), ("P1 5 5\n", "line 1.*from 0")]
)
def test_features_that_cover_nothing_are_refused(text, message, save):
    with pytest.raises(se.InputError, match=message):
        se.read_features(save("a", text))


def test_the_phase_is_that_of_the_part_read_first(genes):
    lines = "s\t.\tCDS\t1\t4\t.\t-\t1\tID=c\ns\t.\tCDS\t11\t14\t.\t-\t2\tID=c\n"
    assert genes(lines)[0].bases()[0].tolist() == [12, 11, 4, 3, 2, 1]


def test_codon_start_stands_in_for_a_phase(genes):
    assert genes(gff("gene 1 10 + gene=E;codon_start=2"))[0].phase == 1
