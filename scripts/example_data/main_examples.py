"""Rebuild data/. Needs Debian's bowtie2-examples, emboss-test, hmmer and hmmer-examples."""

import gzip
import subprocess
from pathlib import Path

import numpy as np
from Bio.Seq import Seq

DATA = Path(__file__).parents[2] / "data"
HMMER = Path("/usr/share/doc/hmmer/examples/tutorial")
LAMBDA = Path("/usr/share/doc/bowtie2/examples/reference/lambda_virus.fa.gz")
HAEMOGLOBIN = Path("/usr/share/EMBOSS/test/data/structure/2hhb.ent")

GENES = [
    ("pol", 121, 5220, "+"),
    ("cap", 5301, 6500, "+"),
    ("env", 6601, 8700, "+"),
    ("vpA", 8761, 9030, "+"),
    ("vpB", 9002, 9241, "+"),
    ("nuc", 9401, 10600, "-"),
]
VIRUS_LENGTH = 10_800


def save(name, text):
    content = text.encode()
    (DATA / name).write_bytes(gzip.compress(content, mtime=0) if name.endswith(".gz") else content)


def public_records():
    save("lambda.fa", gzip.decompress(LAMBDA.read_bytes()).decode())
    save("haemoglobin.pdb.gz", HAEMOGLOBIN.read_text())
    proteins = (HMMER / "HBB_HUMAN").read_text() + (HMMER / "globins45.fa").read_text()
    command = ["hmmalign", "--outformat", "Pfam", HMMER / "globins4.hmm", "-"]
    aligned = subprocess.run(
        command, input=proteins, text=True, capture_output=True, check=True
    ).stdout
    rows = [line for line in aligned.splitlines() if line and not line.startswith(("#", "//"))]
    save("globins.sto", "\n".join(["# STOCKHOLM 1.0", "#=GF ID globins", *rows, "//\n"]))
    chains = {"MYG": "myoglobin", "HBA": "alpha", "HBB": "beta", "HBE": "beta"}
    save(
        "globin_chains.tsv",
        "id\tchain\n" + "".join(f"{x.split()[0]}\t{chains[x[:3]]}\n" for x in rows),
    )
    entry = (
        (HMMER / "7LESS_DROME").read_text().partition("\nSQ ")[2].partition("\n")[2].strip("/\n")
    )
    save(
        "sevenless.fa",
        ">7LESS_DROME Protein sevenless\n"
        + "".join(f"{x.replace(' ', '')}\n" for x in entry.splitlines()),
    )


def virus(random):
    """Sixty genomes from two hosts. Three changes go with the host, and the rest are drift."""
    founder = random.choice(list("ACGT"), VIRUS_LENGTH)

    def stops(genome):
        for _, first, last, strand in GENES:
            gene = Seq("".join(genome[first - 1 : last]))
            protein = (gene if strand == "+" else gene.reverse_complement()).translate()
            inner = (3 * codon + 1 for codon, letter in enumerate(protein[:-1]) if letter == "*")
            yield from (first - 1 + at if strand == "+" else last - 1 - at for at in inner)

    while found := list(stops(founder)):
        founder[found] = random.choice(list("ACGT"), len(found))

    def changed(genome, place):
        for base in random.permutation([x for x in "ACGT" if x != founder[place]]):
            trial = genome.copy()
            trial[place] = base
            if not list(stops(trial)):
                return base
        return genome[place]

    genomes, is_bird = np.tile(founder, (60, 1)), np.arange(60) >= 33
    for place, in_birds, elsewhere in [(7276, 1, 0), (1999, 0.85, 0.1), (10063, 0.6, 0)]:
        genomes[random.random(60) < np.where(is_bird, in_birds, elsewhere), place] = changed(
            founder, place
        )
    for place in random.choice(VIRUS_LENGTH, 150, replace=False):
        carriers = 1 + random.choice(59, min(random.zipf(2.2), 9), replace=False)
        genomes[carriers, place] = changed(founder, place)
    genomes[0] = founder
    for genome in genomes[1:]:
        genome[: random.integers(60)] = genome[VIRUS_LENGTH - random.integers(1, 90) :] = "-"
        if random.random() < 0.35:
            genome[random.choice([3400, 3400, 8100]) :][:280] = "N"
    names = ["reference", *(f"isolate{number}" for number in range(1, 60))]
    save(
        "synthetic_virus.fa.gz",
        "".join(f">{x}\n{''.join(y)}\n" for x, y in zip(names, genomes, strict=True)),
    )
    hosts = np.where(is_bird, "bird", "pig")
    save(
        "synthetic_hosts.tsv",
        "id\thost\n" + "".join(f"{x}\t{y}\n" for x, y in zip(names, hosts, strict=True)),
    )
    features = (
        f"reference\t.\tCDS\t{a}\t{b}\t.\t{strand}\t0\tID=cds-{x};gene={x}\n"
        for x, a, b, strand in GENES
    )
    save(
        "synthetic_virus.gff",
        f"##gff-version 3\n##sequence-region reference 1 {VIRUS_LENGTH}\n{''.join(features)}",
    )


def reads(random):
    """A thousand pairs from phage lambda. In one of twelve, a mate runs into a simple repeat."""
    genome, files = "".join((DATA / "lambda.fa").read_text().splitlines()[1:]), [[], []]
    for number in range(1, 1001):
        fragment = genome[random.integers(len(genome) - 300) :][:300]
        mates = [fragment[:100], str(Seq(fragment[-100:]).reverse_complement())]
        if random.random() < 1 / 12:
            unit, mate = random.choice(["G", "G", "A", "AC", "CAG", "TTAGGG"]), random.integers(2)
            mates[mate] = (mates[mate][: random.integers(60)] + unit * 100)[:100]
        for mate, bases in enumerate(mates):
            files[mate].append(f"@pair{number}/{mate + 1}\n{bases}\n+\n{'F' * 100}\n")
    for mate, records in enumerate(files, 1):
        save(f"synthetic_R{mate}.fq.gz", "".join(records))


def one_over_f(random, size):
    frequencies = np.maximum(np.fft.rfftfreq(size), 1 / size)
    noise = np.fft.irfft(np.fft.rfft(random.normal(size=size)) / np.sqrt(frequencies))
    return (noise - noise.mean()) / noise.std()


def series(random):
    rows = zip(random.normal(size=20_000), one_over_f(random, 20_000), strict=True)
    save("synthetic_noise.tsv.gz", "white\t1/f\n" + "".join(f"{a:.3f}\t{b:.3f}\n" for a, b in rows))
    breathing = 18 * np.sin(np.cumsum(random.normal(1.4, 0.15, 3000)))
    intervals = np.rint(820 + 45 * one_over_f(random, 3000) + breathing)
    rows = zip(intervals.cumsum() / 1000, intervals, strict=True)
    save("synthetic_rr.csv", "time,rr\n" + "".join(f"{time:.3f},{rr:.0f}\n" for time, rr in rows))


def assay(random):
    """Cultures die at a high dose, or at a middle one if they are mutant, with 5% of exceptions."""
    lines = ["dose,temperature,strain,outcome"]
    for _ in range(120):
        dose, strain = random.uniform(0, 10), random.choice(["wild", "mutant"])
        dies = (dose > (3 if strain == "mutant" else 7)) != (random.random() < 0.05)
        lines.append(
            f"{dose:.2f},{random.normal(37, 1.5):.2f},{strain},{'dies' if dies else 'grows'}"
        )
    save("synthetic_assay.csv", "\n".join(lines) + "\n")


if __name__ == "__main__":
    public_records()
    for make in (virus, reads, series, assay):
        make(np.random.default_rng(2026))
