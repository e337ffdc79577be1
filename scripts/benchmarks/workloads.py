"""Seeded inputs for the benchmark. Each function yields a file's bytes, at any scale."""

import numpy as np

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
    for part in range(int(100 * scale)):
        rows = _random_letters(random, BASES, (10_000, 30))
        yield b"".join(b">r%d_%d\n%b\n" % (part, i, row.tobytes()) for i, row in enumerate(rows))


def short_rows(random, scale):
    return short_records(random, scale / 10)


def one_chromosome(random, scale):
    yield _fasta("chr1", _with_tandem_repeats(random, BASES, int(30_000_000 * scale)))


def one_repeat(random, scale):
    yield _fasta("satellite", np.resize(np.frombuffer(b"GGAAT", np.uint8), int(6_000_000 * scale)))


def constant(random, scale):
    yield b"800\n" * int(100_000 * scale)


def tied(random, scale):
    yield b"".join(b"%d\n" % x for x in random.integers(780, 790, int(100_000 * scale)).tolist())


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
    "short_records.fasta": short_records,
    "short_rows.fasta": short_rows,
    "one_chromosome.fasta": one_chromosome,
    "one_repeat.fasta": one_repeat,
    "constant.txt": constant,
    "tied.txt": tied,
}


def prepare(arguments, folder, scale=1):
    """Write the inputs that a command names, unless the folder has them already."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, workload in WORKLOADS.items():
        if name in " ".join(arguments) and not (folder / name).exists():
            with (folder / "partial").open("wb") as file:
                file.writelines(workload(np.random.default_rng(2026), scale))
            (folder / "partial").rename(folder / name)
