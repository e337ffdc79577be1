import gzip
from pathlib import Path

import pysam
import pytest
from hypothesis import given
from hypothesis import strategies as st

import seqentropy as se
from seqentropy.sequence import records as records_module
from support import fasta, near, random_text
from twins import sequences as twins
from twins.counts import bits

GENOME = {"a": "AAAACGTACCGG", "b": "ACGTAAAA"}
VARIANTS = "b\t1\trs1\tA\tC\t.\t.\t.\na\t5\t.\tCGT\tC\t.\t.\t.\n"


def places(table):
    return list(zip(table.chrom, table.start.tolist(), table.end.tolist(), table.name, strict=True))


@pytest.mark.parametrize(
    ("region", "start", "end"),
    [("a", 0, 12), ("a:9", 8, 12), ("a:9-", 8, 12), ("a:-4", 0, 4), ("{a}:5-8", 4, 8), ("{a}", 0, 12), ("a:1,0-99", 9, 12), (("a", 2, 7), 2, 7), ([["a", 2, 7]], 2, 7)],
)  # fmt: skip
def test_the_forms_of_a_region(region, start, end):
    table = se.sequence_table(GENOME, region=region)
    assert (places(table), table.id[0]) == ([("a", start, end, None)], f"a:{start + 1}-{end}")


@pytest.mark.parametrize(
    "region", ["a:0-4", "a:5-4", ("a", 5, 4), ("a", -1, 4), ("a", 1.5, 4), [7]]
)
def test_an_impossible_region_is_refused(region):
    with pytest.raises(se.OptionError):
        se.sequence_table(GENOME, region=region)


def test_an_id_may_look_like_a_region_unless_it_could_be_both():
    assert se.sequence_table({"HLA*01:02": "ACGT"}, region="HLA*01:02").length.tolist() == [4]
    both = {"HLA*01:02": "ACGT", "HLA*01": "ACGTAC"}
    with pytest.raises(se.InputError, match=r"'\{HLA\*01:02\}' or '\{HLA\*01\}:02'"):
        se.sequence_table(both, region="HLA*01:02")
    assert se.sequence_table(both, region=["{HLA*01:02}", "{HLA*01}:02"]).length.tolist() == [4, 5]


def test_a_region_on_a_repeated_id_is_refused(run):
    assert "two records" in run("seq", "--region", "a", stdin=">a\nAC\n>a\nGT\n", status=1).err


def test_a_region_past_the_end_is_empty_whatever_its_flank():
    with pytest.warns(se.InputWarning, match="'b:9-20' is past"):
        assert se.sequence_table(GENOME, region="b:9-20", flank=3).length.tolist() == [0]


def test_a_flank_needs_a_region():
    with pytest.raises(se.OptionError, match="`region`"):
        se.window_entropy("ACGT", flank=3)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("v", "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n" + VARIANTS),
        ("v", VARIANTS),
        ("v.vcf.gz", gzip.compress(VARIANTS.replace("\t", " ").encode())),
        ("r", "track name=x\r\n\r\nb\t0\t1\trs1\r\na\t4\t7\t.\r\n"),
        ("r", '"chrom" "start" "end"\n"b" 0 1e+00 "rs1"\n"a" 4.0 7\n'),
    ],
)
def test_variants_and_intervals_get_their_flanks_and_names(name, text, save):
    table = se.sequence_table(GENOME, region=se.read_regions(save(name, text)), flank=2)
    assert places(table) == [("b", 0, 3, "rs1"), ("a", 2, 9, None)]
    assert table.entropy.tolist() == near([bits([1, 1, 1]), bits([3, 2, 1, 1])])


def test_a_variants_numeric_id_is_no_end(save):
    text = "#CHROM\tPOS\tID\tREF\tALT\na\t5\t11\tC\tT\n"
    assert se.read_regions(save("v", text)) == [("a", 4, 5)]


def test_bed_as_r_writes_it(save):
    (region,) = se.read_regions(save("r", "a\t1e+05\t1.5e+07\tfirst exon\n"))
    assert (region, region.name) == (("a", 100_000, 15_000_000), "first exon")


@pytest.mark.parametrize(
    "line",
    ["a\t5", "a\t7\t5", "a\t-1\t5", "a\t1\t2.5", "a\t0\t1.23457e+08", "a\tsource\tgene\t1\t9"],
)
def test_a_bad_line_is_refused_by_its_number(line, save):
    with pytest.raises(se.InputError, match="r, line 2: expected BED"):
        se.read_regions(save("r", f"a\t0\t1\n{line}\n"))


@pytest.mark.parametrize("command", ["seq", "window", "mask"])
def test_a_file_with_no_regions_gives_no_rows(command, run, save):
    out = run(command, "--region", save("v", "##fileformat=VCFv4.2\n"), stdin=fasta("ACGT")).out
    assert out.count("\n") == (command != "mask")


def test_windows_keep_the_order_and_names_of_regions():
    regions = [("b", 0, 8, "late"), ["a", 4, 8, "early"], "a:1-4"]
    found = se.window_entropy(GENOME, region=regions, window=4, step=4)
    assert list(zip(found.id, found.start, found.entropy, found.region, strict=True)) == [
        ("b", 0, 2, "late"), ("b", 4, 0, "late"), ("a", 4, 2, "early"), ("a", 0, 0, "a:1-4"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    "order", ["s1:5-8 s2:1-4 s1:1-4", "s1:5-8 s1:1-4 s2:1-4", "s1:1-4 s2:1-4 s1:5-8"]
)
def test_a_track_puts_regions_in_order(order, run, save):
    regions = (f"--region={x}" for x in order.split())
    out = run("window", save("a.fa", fasta(*GENOME.values())), *regions, "--format", "bedgraph").out
    assert out == "s1\t0\t4\t0\ns1\t4\t8\t2\ns2\t0\t4\t2\n"


TEXTS = {name: random_text("ACGTacN", 500, seed) for seed, name in enumerate("abc")}


def wrapped(texts, width=60, ending="\n"):
    lines = (
        [f">{name} x", *(x[i : i + width] for i in range(0, len(x), width))]
        for name, x in texts.items()
    )
    return "".join(line + ending for record in lines for line in record)


@pytest.fixture(scope="module")
def genomes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("genomes")
    for name, ending in {"plain.fa": "\n", "indexed.fa": "\n", "windows.fa": "\r\n"}.items():
        (folder / name).write_bytes(wrapped(TEXTS, ending=ending).encode())
    pysam.tabix_compress(str(folder / "plain.fa"), str(folder / "packed.fa.gz"))
    for name in ("indexed.fa", "windows.fa", "packed.fa.gz"):
        pysam.faidx(str(folder / name))
    return folder


@pytest.mark.parametrize("name", ["plain.fa", "indexed.fa", "windows.fa", "packed.fa.gz"])
@given(
    st.lists(
        st.tuples(st.sampled_from("abc"), st.integers(0, 499), st.integers(0, 200)), max_size=6
    ),
    st.integers(0, 30),
)
def test_any_regions_are_their_slices_in_the_order_given(genomes, name, regions, flank):
    before = sorted(genomes.iterdir())
    given_regions = [(own, start, start + size) for own, start, size in regions]
    table = se.sequence_table(se.read_sequences(genomes / name), region=given_regions, flank=flank)
    slices = [TEXTS[own][max(start - flank, 0) : end + flank] for own, start, end in given_regions]
    assert table.length.tolist() == list(map(len, slices))
    assert table.entropy.tolist() == near([bits(twins.kmers(x, 1).values()) for x in slices])
    assert sorted(genomes.iterdir()) == before


@pytest.mark.parametrize("name", ["indexed.fa", "packed.fa.gz"])
def test_an_index_spares_reading_the_file(genomes, name, monkeypatch):
    monkeypatch.delattr(records_module.RecordStream, "batches")
    assert se.sequence_table(se.read_sequences(genomes / name), region="c:1-9").length == [9]


@pytest.mark.parametrize(
    "changed",
    [
        wrapped(TEXTS, 70),
        wrapped(TEXTS, 61),
        wrapped(TEXTS, ending="\r\n"),
        wrapped(dict(zip("bac", TEXTS.values(), strict=True))),
        wrapped(TEXTS | {"a": TEXTS["a"][3:]}),
        wrapped(TEXTS | {"c": TEXTS["c"][:-1]}),
        wrapped(TEXTS | {"c": TEXTS["c"] + "A"}),
        wrapped(TEXTS | {"d": "ACGT"}),
    ],
    ids=range(8),
)
def test_an_index_that_does_not_fit_is_ignored(changed, genomes, run, save):
    expected = run("seq", save("a.fa", changed), "--region", "b:50-130", "--region", "c").out
    index = save("a.fa.fai", (genomes / "indexed.fa.fai").read_bytes())
    found = run("seq", "a.fa", "--region", "b:50-130", "--region", "c")
    assert (found.out, "does not fit" in found.err) == (expected, True)
    assert Path(index).read_bytes() == (genomes / "indexed.fa.fai").read_bytes()


def test_the_file_and_not_the_region_decides_the_alphabet(save):
    pysam.faidx(save("p.fa", fasta("MEELPQWKHACGT")))
    assert se.sequence_table(se.read_sequences("p.fa"), region="s1:10-13").alphabet[0] == "protein"


@pytest.mark.parametrize(
    "text",
    [
        wrapped(TEXTS, 70),
        wrapped(TEXTS, 999),
        ">b\n" + "".join(f"{i}{'ACGTTGCAAC' * 5}\n" for i in range(9)),
    ],
    ids=["wrapped", "unwrapped", "numbered"],
)
def test_an_index_changes_no_byte(text, run, save):
    arguments = "mask", save("a.fa", text), "--region", "b:3-300", "--hard"
    without = run(*arguments)
    pysam.faidx("a.fa")
    assert run(*arguments) == without


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_table_gives_regions(library):
    columns = {"Name": ["x", None], "chrom": ["b", "a"], "start": [1, 0], "end": [3, 4]}
    table = se.sequence_table(GENOME, region=pytest.importorskip(library).DataFrame(columns))
    assert places(table) == [("b", 1, 3, "x"), ("a", 0, 4, None)]


def test_a_result_gives_regions():
    records = {"r": "GATCCTGAAAAAAAAAAAACGTTAGC"}
    table = se.sequence_table(records, region=se.low_complexity(records))
    assert (places(table), table.entropy[0]) == ([("r", 7, 19, None)], 0)


@pytest.mark.parametrize("region", ["r.bed", Path("r.bed")])
def test_a_file_of_regions_must_be_read_first(region, save):
    save("r.bed", "a 0 4")
    with pytest.raises(ValueError, match="read_regions"):
        se.sequence_table(GENOME, region=region)


def test_a_mistyped_file_of_regions_is_called_absent(run):
    assert "no such file" in run("seq", "--region", "r.bed", stdin=">a\nAC\n", status=1).err


@pytest.mark.parametrize(
    ("line", "region", "name"),
    [
        ("a\t5\t2205837\tCG\tC\t.\t.\tALLELEID=7\n", ("a", 4, 6), "2205837"),
        ("a\t5\t9\tCAG\t0\t.\t5\tx=1\n", ("a", 5, 9), "CAG"),
        ("track name=x\ntrack\t5\t9\n", ("track", 5, 9), None),
    ],
)
def test_lines_that_resemble_another_kind(line, region, name, save):
    save("regions.txt", line)
    assert [(x, x.name) for x in se.read_regions("regions.txt")] == [(region, name)]


def test_an_index_that_leaves_out_an_empty_record_fits(save):
    save("e.fa", ">empty\n>a\nACGTAC\n")
    save("e.fa.fai", "a\t6\t10\t6\t7\n")
    assert se.sequence_table(se.read_sequences("e.fa"), region="a:1-4").entropy.tolist() == [2]


def test_regions_fetched_by_position_come_back_in_their_own_order(save, monkeypatch):
    monkeypatch.setattr("seqentropy.io.fasta_index._LETTERS_AT_ONCE", 10)
    save("g.fa", "".join(f">{name}\n{text}\n" for name, text in GENOME.items()))
    pysam.tabix_compress("g.fa", "g.fa.gz")
    pysam.faidx("g.fa.gz")
    regions = [("b", 2, 5), ("a", 8, 12), ("a", 3, 3), ("a", 0, 12), ("b", 2, 5), ("b", 0, 2)]
    found = se.mask(se.read_sequences("g.fa.gz"), region=regions)
    assert [x.seq for x in found] == [GENOME[name][start:end] for name, start, end in regions]
