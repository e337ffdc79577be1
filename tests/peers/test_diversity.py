import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import seqentropy as se
from support import DATA, near

pytestmark = [pytest.mark.peers, pytest.mark.filterwarnings("ignore")]


def test_pi_agrees_with_scikit_allel():
    allel = pytest.importorskip("allel")
    virus = se.read_alignment(DATA / "synthetic_virus.fa.gz")
    haplotypes = np.full(virus.letters.shape, -1, np.int8)
    for allele, base in enumerate(b"ACGT"):
        haplotypes[virus.letters == base] = allele
    alleles = allel.HaplotypeArray(haplotypes.T).count_alleles(max_allele=3)
    n = alleles.sum(axis=1)
    pairs, differing = n * (n - 1), allel.mean_pairwise_difference(alleles, fill=0)
    found = se.diversity(virus, window=600, step=300)
    windows = list(map(slice, found.start, found.end))
    assert found.pi.tolist() == near([np.average(differing[x], weights=pairs[x]) for x in windows])
    assert found.variable.tolist() == [alleles[x].count_segregating() for x in windows]


@pytest.mark.parametrize("max_gaps", [0.03, 0.31, 0.7])
def test_trim_agrees_with_clipkit(max_gaps, tmp_path):
    pytest.importorskip("clipkit")
    globins = se.read_alignment(DATA / "globins.sto")
    se.write(globins, path := tmp_path / "globins.fa")
    path.write_text(path.read_text().replace(".", "-"))
    options = ["-m", "gappy", "-g", str(max_gaps), "-o", str(tmp_path / "out.fa"), "-l", "-q"]
    subprocess.run([sys.executable, "-m", "clipkit", str(path), *options], check=True)
    log = [line.split() for line in Path(tmp_path / "out.fa.log").read_text().splitlines()]
    kept = [int(column) for column, verdict, *_ in log if verdict == "keep"]
    assert len(kept) < globins.width
    assert se.trim(globins, max_gaps=max_gaps).kept.tolist() == kept
