"""The Python side of each race: ``python programs.py NAME FILE``.

Each program imports what it needs itself, since that is part of its time. A `call` is timed from
inside, after a warm-up that lets numba compile, and prints its seconds and then its values.
"""

import sys
import time


def warm_memory():
    """Use and free a gigabyte, in an orphan so that it does not count as our peak.

    A virtual machine's host takes back memory that lies free for seconds, and returning it can
    take longer than a fast call.
    """
    import subprocess

    orphan = ["sh", "-c", '"$0" -c "import numpy; numpy.ones(1 << 27)" &', sys.executable]
    subprocess.run(orphan, stdout=subprocess.PIPE)  # the pipe stays open until the orphan ends


def call(function, data):
    function(data[:6000])
    warm_memory()
    start = time.perf_counter()
    values = function(data)
    seconds = time.perf_counter() - start
    print(seconds, *values[:: len(values) // 1000 + 1], sep="\n")


def first_record(path):
    from Bio import SeqIO

    return str(next(SeqIO.parse(path, "fasta")).seq)


def series(path):
    import numpy as np

    return np.loadtxt(path)


def biopython(path):
    from Bio import SeqIO

    for record in SeqIO.parse(path, "fasta"):
        print(len(record))


def our_windows(path):
    from seqentropy import window_entropy

    call(lambda text: window_entropy(text, window=100, step=1, base=4).entropy, first_record(path))


def lcc_mult(path):
    from Bio.SeqUtils.lcc import lcc_mult

    call(lambda text: lcc_mult(text, 100), first_record(path))


def pydustmasker(path):
    from Bio.SeqIO.FastaIO import SimpleFastaParser
    from pydustmasker import DustMasker

    with open(path) as lines:  # noqa: PTH123
        for title, text in SimpleFastaParser(lines):
            print(f">{title}\n{DustMasker(text).mask()}")


def prody_entropy(path):
    from prody import calcShannonEntropy, parseMSA

    print(*calcShannonEntropy(parseMSA(path)), sep="\n")


def prody_weights(path):
    from prody import calcMeff, parseMSA

    print(calcMeff(parseMSA(path), seqid=0.8))


def prody_information(path):
    from prody import applyMutinfoCorr, buildMutinfoMatrix, parseMSA

    information = buildMutinfoMatrix(parseMSA(path))
    applyMutinfoCorr(information)
    print(information[200, 300])


def our_sample_entropy(path):
    from seqentropy import sample_entropy

    call(lambda x: [sample_entropy(x)], series(path))


def our_million(path):
    import numpy as np

    from seqentropy import sample_entropy

    call(lambda x: [sample_entropy(x)], np.random.default_rng(2026).normal(size=1_000_000))


def antropy(path):
    from antropy import sample_entropy

    call(lambda x: [sample_entropy(x, order=2, tolerance=0.2 * x.std(ddof=1))], series(path))


def our_multiscale(path):
    from seqentropy import multiscale_entropy

    call(lambda x: multiscale_entropy(x).entropy, series(path))


def neurokit2(path):
    import numpy as np
    from neurokit2 import entropy_multiscale

    np.trapz = np.trapezoid  # noqa: NPY201 (NeuroKit2 still uses the name that NumPy dropped)

    def curve(x):
        settings = {"scale": list(range(1, 21)), "dimension": 2, "tolerance": 0.15 * x.std(ddof=1)}
        return entropy_multiscale(x, **settings)[1]["Value"]

    call(curve, series(path))


if __name__ == "__main__":
    globals()[sys.argv[1]](sys.argv[2])
