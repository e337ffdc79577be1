"""Seeded inputs for the benchmark. Most functions yield a file's bytes, at any scale."""

import io
import re
from functools import partial

import numpy as np
import pysam

BASES = np.frombuffer(b"ACGT", np.uint8)
AMINO_ACIDS = np.frombuffer(b"ACDEFGHIKLMNPQRSTVWY", np.uint8)


def _random_letters(random, letters, size):
    return letters[random.integers(len(letters), size=size, dtype=np.uint8)]


def _with_tandem_repeats(random, letters, size):
    """About every 2,000 letters, 12 to 160 of them repeat a unit of up to six, with 4% slips."""
    text = _random_letters(random, letters, size)
    for _ in range(size // 2000):
        length, unit = random.integers(12, 160), random.integers(1, 7)
        stretch = text[random.integers(size - length) :][:length]
        np.copyto(stretch, stretch[np.arange(length) % unit], where=random.random(length) > 0.04)
    return text


def _fasta(name, letters, width=60):
    whole = len(letters) // width * width
    lines = np.pad(letters[:whole].reshape(-1, width), ((0, 0), (0, 1)), constant_values=10)
    last = letters[whole:].tobytes()
    return b">%b\n%b%b" % (name.encode(), lines.tobytes(), last + b"\n" if last else b"")


def genome(random, scale):
    for name in ("chr1", "chr2"):
        yield _fasta(name, _with_tandem_repeats(random, BASES, int(30_000_000 * scale)))


def reads(random, scale):
    for part in range(int(200 * scale)):
        bases = _with_tandem_repeats(random, BASES, 10_000 * 150).reshape(-1, 150)
        record = b"@read%d_%%d\n%%b\n+\n%b\n" % (part, b"F" * 150)
        yield b"".join(record % (number, read.tobytes()) for number, read in enumerate(bases))


def proteins(random, scale):
    residues = _with_tandem_repeats(random, AMINO_ACIDS, 400 * int(25_000 * scale))
    return (_fasta(f"protein{i}", one) for i, one in enumerate(residues.reshape(-1, 400)))


def viral(random, scale):
    """Aligned genomes of 30,000 bases, each with 40 changes and a dropout of 300."""
    founder = _random_letters(random, BASES, 30_000)
    for number in range(int(10_000 * scale)):
        isolate = founder.copy()
        isolate.put(random.integers(30_000, size=40), _random_letters(random, BASES, 40))
        isolate[random.integers(29_700) :][:300] = ord("N")
        yield _fasta(f"isolate{number}", isolate, 30_000)


def family(random, scale):
    """Aligned proteins of 500 columns. Each descends from an earlier one, at its columns' rates."""
    rates, symbols = (
        random.uniform(0, 0.25, 500),
        np.frombuffer(bytes(AMINO_ACIDS) + b"--", np.uint8),
    )
    rows = np.tile(_random_letters(random, AMINO_ACIDS, 500), (int(10_000 * scale), 1))
    for number, row in enumerate(rows):
        row[:] = rows[random.integers(max(number, 1))]
        np.copyto(row, _random_letters(random, symbols, 500), where=random.random(500) < rates)
        yield _fasta(f"member{number}", row, 500)


def noise(random, scale):
    yield b"".join(b"%.9f\n" % x for x in random.normal(size=int(100_000 * scale)).tolist())


def small(random, scale):
    yield _fasta("gene", _random_letters(random, BASES, 1_000))


def hosts(random, scale):
    yield b"id\thost\n" + b"".join(
        b"isolate%d\thost%d\n" % (i, i % 3) for i in range(int(10_000 * scale))
    )


def junctions(random, scale):
    """A table of 3,190 rows by 60 bases, whose class a few middle columns mostly give away."""
    classes = random.choice(3, 3190, p=[0.25, 0.25, 0.5])
    bases = _random_letters(random, BASES, (3190, 60))
    for label, (start, signal) in enumerate([(29, b"GGTAAG"), (25, b"TTCAG")]):
        holds = (classes == label)[:, None] & (random.random((3190, len(signal))) < 0.85)
        np.copyto(
            bases[:, start : start + len(signal)], np.frombuffer(signal, np.uint8), where=holds
        )
    yield ",".join([*(f"p{i}" for i in range(1, 61)), "class\n"]).encode()
    for row, label in zip(bases, classes, strict=True):
        yield f"{','.join(map(chr, row))},{('donor', 'acceptor', 'neither')[label]}\n".encode()


def short_records(random, scale):
    for part in range(max(int(200 * scale), 1)):
        rows = _random_letters(random, BASES, (10_000, 30))
        yield b"".join(b">r%d_%d\n%b\n" % (part, i, row.tobytes()) for i, row in enumerate(rows))


def short_rows(random, scale):
    return short_records(random, scale / 20)


def one_chromosome(random, scale):
    yield _fasta("chr1", _with_tandem_repeats(random, BASES, int(30_000_000 * scale)))


def one_repeat(random, scale):
    yield _fasta("satellite", np.resize(np.frombuffer(b"GGAAT", np.uint8), int(6_000_000 * scale)))


def constant(random, scale):
    yield b"800\n" * int(100_000 * scale)


def tied(random, scale):
    yield b"".join(b"%d\n" % x for x in random.integers(780, 790, int(100_000 * scale)).tolist())


def wide(random, scale):
    """Aligned bacterial genomes of 5 Mb, each with 2,000 changes."""
    founder = _random_letters(random, BASES, 5_000_000)
    for number in range(max(int(40 * scale), 8)):
        strain = founder.copy()
        strain.put(random.integers(len(strain), size=2000), _random_letters(random, BASES, 2000))
        yield _fasta(f"strain{number}", strain)


def clades(random, scale):
    yield b"id\tclade\n"
    yield from (b"strain%d\tclade%d\n" % (i, i % 4) for i in range(max(int(40 * scale), 8)))


def many_classes(random, scale):
    """A table of two numbers and a label with 1,000 classes, which the first number follows."""
    labels = random.integers(1000, size=int(100_000 * scale))
    xs, ys = labels + random.normal(0, 50, len(labels)), random.normal(size=len(labels))
    yield b"x,y,label\n"
    yield from (b"%.6f,%.6f,c%d\n" % row for row in zip(xs, ys, labels, strict=True))


def many_columns(random, scale):
    """A table of 100 rows by 20,000 genotypes."""
    width = int(20_000 * scale)
    yield b",".join(b"snp%d" % i for i in range(width)) + b"\n"
    yield from (b",".join(random.choice([b"AA", b"AG", b"GG"], width)) + b"\n" for _ in range(100))


def _related(random, letters, rows, columns, rate):
    matrix = np.tile(_random_letters(random, letters, columns), (rows, 1))
    changes = _random_letters(random, letters, matrix.shape)
    return np.where(random.random(matrix.shape) < rate, changes, matrix)


def _nexus(random, scale, matchchar):
    rows = _related(random, BASES, int(500 * scale), 10_000, 0.02)
    if matchchar:
        rows[1:][rows[1:] == rows[0]] = ord(".")
    yield b"#NEXUS\nbegin data;\ndimensions ntax=%d nchar=%d;\n" % rows.shape
    yield b"format datatype=dna%b;\nmatrix\n" % (b" matchchar=." * matchchar)
    yield from (b"taxon%d %b\n" % (i, row.tobytes()) for i, row in enumerate(rows))
    yield b";\nend;\n"


def homologues(random, scale):
    """Related proteins of about 300 residues, unaligned."""
    for number, row in enumerate(_related(random, AMINO_ACIDS, int(1000 * scale), 300, 0.3)):
        yield _fasta(f"homologue{number}", row[random.random(300) > 0.02])


def _npy(points, random, scale):
    np.save(file := io.BytesIO(), random.normal(size=int(points * scale)))
    yield file.getvalue()


def _paired_reads(random, scale):
    """SAM of a million reads of 150 bases on 30 kb, in which half the pairs overlap.

    Where mates overlap they have no deletion and never the same quality, since samtools settles
    those two cases by the read's name.
    """
    strains = _related(random, BASES, 200, 30_000, 0.001)
    yield b"@SQ\tSN:virus\tLN:30000\n"
    for part in range(int(100 * scale)):
        sizes, strain = random.integers(200, 400, 5000), random.integers(200, size=(5000, 1))
        lefts = random.integers(29_997 - sizes)
        rights = lefts + sizes - 150
        for flag, starts, others, sign in [(99, lefts, rights, 1), (147, rights, lefts, -1)]:
            deletion = (sizes > 310) & (random.random(5000) < 0.04)
            shift = 3 * deletion[:, None] * (np.arange(150) >= 75)
            bases = strains[strain, starts[:, None] + np.arange(150) + shift]
            phred = random.choice([36, 24, 12], bases.shape, p=[0.9, 0.05, 0.05]) + (sign > 0)
            errors = random.random(bases.shape) < 10 ** (-phred / 10)
            bases[errors] = _random_letters(random, BASES, errors.sum())
            qualities = (phred + 33).astype(np.uint8)
            for i in range(5000):
                cigar = b"75M3D75M" if deletion[i] else b"150M"
                place = starts[i] + 1, cigar, others[i] + 1, sign * sizes[i]
                yield b"pair%d_%d\t%d\tvirus\t%d\t60\t%b\t=\t%d\t%d\t%b\t%b\n" % (
                    (part, i, flag, *place, bases[i].tobytes(), qualities[i].tobytes())
                )


def _write(workload, path, random, scale):
    with path.open("wb") as file:
        file.writelines(workload(random, scale))


def write_bam(path, random, scale):
    _write(_paired_reads, sam := path.with_suffix(".sam"), random, scale)
    pysam.sort("-@", "2", "-O", "bam", "-o", str(path), str(sam))
    pysam.index(str(path), str(path.with_suffix(".bai")))
    sam.unlink()


def write_genes(path, random, scale):
    """A folder of 500 alignments, each of 40 rows by 900 columns."""
    path.mkdir(exist_ok=True)
    for gene in range(int(500 * scale)):
        rows = enumerate(_related(random, BASES, 40, 900, 0.02))
        fasta = b"".join(_fasta(f"taxon{number}", row) for number, row in rows)
        (path / f"gene{gene:05}.fasta").write_bytes(fasta)


def _write_indexed(chromosomes, megabases, path, random):
    """Chromosomes that repeat one megabase, so that a region has the same letters in any genome."""
    lines = _fasta("", _random_letters(random, BASES, 1_000_020)).removeprefix(b">\n")
    with path.open("wb") as file:
        for chromosome in chromosomes:
            file.writelines([b">chr%d\n" % chromosome, *[lines] * megabases])
    pysam.faidx(str(path), "--fai-idx", str(path.with_suffix(".fai")))


def write_gigabase(path, random, scale):
    _write_indexed([1, 2, 3, 4], max(int(250 * scale), 1), path, random)


def write_megabase(path, random, scale):
    _write_indexed([4], 1, path, random)


WORKLOADS = {
    "genome.fasta": genome,
    "reads.fastq": reads,
    "proteins.fasta": proteins,
    "viral.fasta": viral,
    "family.fasta": family,
    "noise.txt": noise,
    "small.fasta": small,
    "hosts.tsv": hosts,
    "junctions.csv": junctions,
    "short.fasta": short_records,
    "short_rows.fasta": short_rows,
    "one_chromosome.fasta": one_chromosome,
    "one_repeat.fasta": one_repeat,
    "constant.txt": constant,
    "tied.txt": tied,
    "million.txt": lambda random, scale: noise(random, 10 * scale),
    "long.npy": partial(_npy, 300_000),
    "longer.npy": partial(_npy, 3_000_000),
    "wide.fasta": wide,
    "clades.tsv": clades,
    "classes.csv": many_classes,
    "genotypes.csv": many_columns,
    "plain.nex": partial(_nexus, matchchar=False),
    "matchchar.nex": partial(_nexus, matchchar=True),
    "homologues.fasta": homologues,
}
WRITERS = {
    **{name: partial(_write, workload) for name, workload in WORKLOADS.items()},
    "reads.bam": write_bam,
    "genes": write_genes,
    "gigabase.fasta": write_gigabase,
    "megabase.fasta": write_megabase,
}


def prepare(command, folder, scale=1):
    """Write the inputs that a command names, unless the folder has them already."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in re.findall(r"[\w.]+", command):
        if name in WRITERS and not (folder / name).exists():
            WRITERS[name](unfinished := folder / f"{name}.part", np.random.default_rng(2026), scale)
            unfinished.rename(folder / name)
