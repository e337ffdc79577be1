"""Reading SAM, BAM and CRAM, and what is refused."""

import gzip
import http.server
import os
import subprocess
import sys
import threading
from pathlib import Path

import pandas as pd
import pysam
import pytest

import seqentropy as se
from support import DATA
from twins.reads import Read, sam

GENOME = ">c\nATGAAACCCTAA\n>d\nGGGG\n"
READS = [Read(f"r{n}", 0, 1, "4M", "ATGC" if n < 10 else "ATGA", "????") for n in range(20)]
READS += [Read("s", 0, 2, "2M", "GT", "??", sequence="d")]
SAM = sam(READS, c=12, d=4)


@pytest.fixture
def written(save):
    """Convert SAM, and leave nothing but the result."""

    def converted(form, text=SAM):
        save("made.fa", GENOME)
        pysam.view(
            "-h",
            "-O",
            form,
            "-T",
            "made.fa",
            "-o",
            f"a.{form}",
            save("made.sam", text),
            catch_stdout=False,
        )
        for made in Path().glob("made.*"):
            made.unlink()
        return Path(f"a.{form}")

    return converted


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize("form", ["sam", "bam", "cram"])
def test_each_format_reads_alike_and_nothing_is_written_beside_it(run, save, written, form, piped):
    path, genome = written(form), save("genome.fa.gz", gzip.compress(GENOME.lower().encode()))
    done = run("columns", "-" if piped else path, "--reference", genome, stdin=path.read_bytes())
    assert done.column("residue") == list("ATGAGG")
    assert done.column("entropy") == ["0", "0", "0", "1", "NA", "NA"]
    assert set(done.column("file")) == {"stdin" if piped else str(path)}
    assert done.err == "columns: 1 sample of reads aligned to 2 sequences; entropy in bits\n"
    assert {x.name for x in Path().iterdir()} == {genome, path.name}


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(SAM.encode()),
        SAM.replace("\n", "\r\n").encode("utf-8-sig"),
        SAM.encode("utf-16"),
        SAM.replace("\n", "\n\n"),
        SAM.rstrip(),
        f"@CO\t{'x' * 500_000}\n{SAM}",
    ],
    ids=["gzip", "Windows", "PowerShell", "blank lines", "no last newline", "long header"],
)
def test_sam_as_people_save_it(run, content):
    assert run("columns", stdin=content).out == run("columns", stdin=SAM).out


@pytest.mark.parametrize("cut", [1, 28, 38, 60, 200])
@pytest.mark.parametrize("form", ["bam", "cram"])
@pytest.mark.parametrize("way", ["file", "pipe", "index"])
def test_truncated_input_is_refused(run, save, written, form, cut, way):
    path = written(form)
    pysam.index(str(path))
    path.write_bytes(content := path.read_bytes()[:-cut])
    os.utime(path, (0, 0))
    arguments = {"file": [path], "pipe": ["-"], "index": [path, "--region", "c"]}[way]
    done = run(
        "columns",
        *arguments,
        "--reference",
        save("g.fa", GENOME),
        "-o",
        "out.tsv",
        stdin=content,
        status=1,
    )
    assert "truncated" in done.err
    assert not Path("out.tsv").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            sam([READS[0]._replace(position=2), READS[1]], c=12),
            "'r1' at c:1 is out of order. Sort the file by position with samtools sort",
        ),
        (sam(READS[::-1], c=12, d=4), "samtools sort"),
        (sam(READS, c=12), "'s' is on a sequence that has no @SQ line"),
        (sam(READS), "its option -h"),
        ("@HD\tVN:1.6\nr\t4\t*\t0\t0\t*\t*\t0\t0\tAC\t??\n", "not aligned"),
        (SAM[:-2], "a line is truncated or damaged"),
        (sam([Read("r", 0, 1, "2M", "A=")], c=12), "Give the genome as --reference"),
    ],
)
def test_bad_reads_are_refused(run, save, text, message):
    err = run("columns", save("a.sam", text), status=1).err
    assert err.startswith("Error: a.sam: ")
    assert message in err


@pytest.mark.parametrize("form", ["bam", "cram"])
@pytest.mark.parametrize(
    ("genome", "message"),
    [
        (GENOME + "A\n", "'d', of 4 bases, but g.fa has 5 there"),
        (GENOME.replace(">c", ">chr"), "'c', of 12 bases, but g.fa has only 'chr', 'd'"),
        (GENOME + GENOME, "two sequences that are named 'c'"),
    ],
)
def test_another_genome_is_refused(run, save, written, form, genome, message):
    assert (
        message in run("columns", written(form), "--reference", save("g.fa", genome), status=1).err
    )


def test_cram_needs_the_letters_that_it_was_written_with(run, save, written):
    other = save("g.fa", GENOME.replace("ATG", "CCC"))
    assert (
        "--reference is not the genome"
        in run("columns", written("cram"), "--reference", other, status=1).err
    )


def test_cram_never_fetches_its_genome(run, save, written, monkeypatch):
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address, path = f"http://127.0.0.1:{server.server_port}", written("cram")
        monkeypatch.setenv("REF_PATH", f"{address}/%s")
        monkeypatch.setenv("REF_CACHE", f"{Path.cwd()}/cache/%s")
        save("made.fa", GENOME)  # where the header says that the genome is
        assert "never fetched" in run("columns", path, status=1).err
        assert (
            "has only 'd'"
            in run("columns", path, "--reference", save("d.fa", ">d\nGGGG\n"), status=1).err
        )
        run("columns", path, "--reference", save("g.fa", GENOME))
        server.shutdown()
    assert asked == []
    assert {x.name for x in Path().iterdir()} == {"a.cram", "made.fa", "d.fa", "g.fa"}


def test_indexes_that_are_out_of_date_are_not_trusted(run, save, written):
    pysam.faidx(save("g.fa", ">c with a longer title\n" + GENOME[3:]))
    pysam.index(str(written("bam", sam(READS[:1], c=12, d=4))))
    os.utime("a.bam.bai", (0, 0))
    done = run("columns", written("bam"), "--reference", save("g.fa", GENOME), "--region", "d")
    assert (done.column("residue"), done.column("counted")) == (list("GGGG"), list("0110"))
    assert "its .fai does not fit" in done.err


def test_a_damaged_index_is_ignored(run, save, written):
    path = written("bam")
    save("a.bam.bai", "not an index")
    done = run("columns", path, "--region", "d")
    assert done.column("counted") == list("0110")
    assert "cannot be read through a.bam.bai" in done.err


def test_regions_of_one_sequence_share_a_track(run):
    regions = ["--region", "c:1-2", "--region", "c:3-4"]
    done = run("diversity", *regions, "-w", 2, "--step", 2, "--format", "bedgraph", stdin=SAM)
    assert done.out == "c\t0\t2\t0\nc\t2\t4\t0.5\n"


def test_samples_are_told_apart_and_share_their_genes(run, save):
    genes = save("g.gff", "##gff-version 3\nc\t.\tCDS\t1\t3\t.\t+\t0\tID=g\n")
    samples = save("a.sam", sam(READS[:20], c=12)), save("control.sam", sam([], c=12))
    done = run("codons", *samples, "--genes", genes, "--plot", "a.png")
    assert (done.column("file"), done.column("counted")) == (list(samples), ["20", "0"])
    assert "2 samples of reads aligned to 'c'; 1 gene;" in done.err


def test_reads_of_one_letter_keep_their_qualities(run):
    reads = [Read("r", 0, 1, "1M", "A", "+")] * 3
    assert run("columns", stdin=sam(reads, c=4)).column("missing") == ["3"]


def test_qualities_that_only_bam_can_hold(save):
    header = pysam.AlignmentHeader.from_references(["c"], [4])
    with pysam.AlignmentFile("a.bam", "wb", header=header) as out:
        read = pysam.AlignedSegment.fromstring(str(READS[0]).strip(), header)
        read.query_qualities = [100, 5, 240, 5]
        out.write(read)
    with pytest.warns(se.InputWarning):
        assert se.column_entropy(se.open_alignments("a.bam")).counted.tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize(
    "options",
    [
        *(
            "--weights henikoff",
            "--jsd",
            "-k 3",
            "--exclude r1",
            "--min-coverage 0.5",
            "--name-field 1",
        ),
        *(
            "--keep-end-gaps",
            "--alphabet protein",
            "--input-format fasta",
            "--column 1",
            "--genetic-code 2",
        ),
        *("--reference c", "--range 1-2 --region c", "--min-frequency 2", "--min-quality -1"),
        "--show-rows 3 --plot a.png",
    ],
)
def test_options_that_reads_cannot_take_are_bad_usage(run, options):
    err = run("columns", *options.split(), stdin=SAM, status=2).err
    assert options.split()[0] in err.splitlines()[-1]


@pytest.mark.parametrize(
    "option", ["--min-quality", "--min-mapq", "--min-depth", "--min-frequency", "--region"]
)
def test_options_for_reads_are_bad_usage_on_an_alignment(run, option):
    assert (
        f"{option} is for SAM, BAM and CRAM"
        in run("diversity", option, 0, stdin=">a\nAC\n>b\nAC\n", status=2).err
    )


@pytest.mark.parametrize(
    "command",
    ["logo -o a.png", "covary", "conserved", "trim", "gain --name-field 1", "columns --stack"],
)
@pytest.mark.parametrize("form", ["sam", "bam", "cram"])
def test_other_commands_say_what_takes_reads(run, written, command, form):
    err = run(*command.split(), written(form), status=1).err
    assert f"a.{form}: this is {form.upper()}. Only columns, codons and diversity" in err


def test_a_region_must_be_on_the_reference(run, save):
    assert "no record is named 'x'" in run("columns", "--region", "x:1-2", stdin=SAM, status=1).err
    assert (
        "holds no position"
        in run("columns", "--region", save("a.bed", "c\t3\t3\n"), stdin=SAM, status=1).err
    )


def test_a_program_can_leave_a_stream_unfinished():
    stream = f"se.stream_column_entropy(se.open_alignments({str(DATA / 'synthetic_day1.bam')!r}))"
    smaller = "from seqentropy.alignment.sources import pileup; pileup.SITES_PER_BLOCK = 256"
    program = f"import seqentropy as se; {smaller}; blocks = {stream}; next(blocks)"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_column_of_a_table_is_an_alignment(run):
    done = run("columns", "--column", "b", stdin="a,b\nAAAA,ACGT\nAAAA,ACGA\n")
    assert done.numbers("entropy") == [0, 0, 0, 1]


def test_regions_come_from_stdin_a_table_or_a_list(run, save):
    reads = save("a.sam", SAM)
    assert run("columns", reads, "--region", "-", stdin="c\t1\t3\n").column("column") == ["2", "3"]
    save("c", "a file that has the sequence's name")
    table = pd.DataFrame({"chrom": ["c"], "start": [1], "end": [3]})
    for region in (table, ["c", 1, 3], ("c", 1, 3), Path(save("a.bed", "c 1 3"))):
        assert se.column_entropy(se.open_alignments(reads, region=region)).column.tolist() == [2, 3]


@pytest.mark.parametrize("track", ["a.bedgraph", "a.bw"])
def test_two_samples_cannot_share_a_track(run, save, track):
    if track == "a.bw":
        pytest.importorskip("pybigtools")
    samples = save("day1.sam", SAM), save("day2.sam", SAM)
    done = run("diversity", *samples, "-w", 2, "-o", track, status=1)
    assert "day1.sam and day2.sam both have values on 'c'" in done.err
    assert not Path(track).exists()
