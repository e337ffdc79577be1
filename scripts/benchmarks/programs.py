"""The Python side of each race: ``python programs.py NAME FILE``.

Each program imports what it needs itself, since that is part of its time. A `call` is timed from
inside, after a warm-up that lets numba compile, and prints a line with its seconds. Values
follow as 64-bit floats.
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


def print_values(values):
    import numpy as np

    sys.stdout.flush()
    sys.stdout.buffer.write(np.ascontiguousarray(values, np.float64).data)


def call(function, data):
    function(data[:6000])
    warm_memory()
    start = time.perf_counter()
    values = function(data)
    print(time.perf_counter() - start)
    print_values(values)


def call_on_each(function, items):
    """Print the seconds of one call in a loop over short inputs, and return the last results."""
    function(items[0])
    calls, start = 0, time.perf_counter()
    while time.perf_counter() - start < 0.3:
        results = [function(item) for item in items]
        calls += len(items)
    print((time.perf_counter() - start) / calls)
    return results


def twenty_bases(path):
    text = first_record(path)
    return [text[start : start + 20] for start in range(len(text) - 19)]


def three_hundred_points(path):
    return list(series(path)[:9000].reshape(-1, 300))


def first_record(path):
    from Bio import SeqIO

    return str(next(SeqIO.parse(path, "fasta")).seq)


def series(path):
    import numpy as np

    return np.load(path) if path.endswith(".npy") else np.loadtxt(path)


def parse(path):
    from Bio.SeqIO.FastaIO import SimpleFastaParser

    with open(path) as lines:  # noqa: PTH123
        for _ in SimpleFastaParser(lines):
            pass


def lcc_simp(path):
    from Bio.SeqUtils.lcc import lcc_simp

    print_values([2 * base_4 for base_4 in call_on_each(lcc_simp, twenty_bases(path))])


def our_short_call(name, path):
    import seqentropy

    results = call_on_each(getattr(seqentropy, name), twenty_bases(path))
    if name == "sequence_entropy":
        print_values(results)
    elif name == "window_entropy":
        print_values([windows.entropy[0] for windows in results])


def our_short_series(path):
    from seqentropy import sample_entropy

    print_values(call_on_each(sample_entropy, three_hundred_points(path)))


def antropy_short_series(path):
    from antropy import sample_entropy

    # Its default tolerance has the SD of a population, where ours has that of a sample.
    def measure(x):
        return sample_entropy(x, order=2, tolerance=0.2 * x.std(ddof=1))

    print_values(call_on_each(measure, three_hundred_points(path)))


def scikit_allel(path):
    import allel
    import numpy as np
    from Bio import SeqIO

    codes = bytes(b"ACGT".find(byte) % 256 for byte in range(256))
    rows = [bytes(record.seq).translate(codes) for record in SeqIO.parse(path, "fasta")]
    matrix = np.frombuffer(b"".join(rows), np.int8).reshape(len(rows), -1)
    counts = allel.HaplotypeArray(matrix.T.copy()).count_alleles(max_allele=3)
    positions = np.arange(1, len(counts) + 1)
    print_values(allel.windowed_diversity(positions, counts, size=500, step=50)[0])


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

    print_values(calcShannonEntropy(parseMSA(path)))


def prody_weights(path):
    from prody import calcMeff, parseMSA

    print_values([calcMeff(parseMSA(path), seqid=0.8)])


def prody_information(path):
    from prody import applyMutinfoCorr, buildMutinfoMatrix, parseMSA

    information = buildMutinfoMatrix(parseMSA(path))
    applyMutinfoCorr(information)
    print_values(information)


def our_sample_entropy(path):
    from seqentropy import sample_entropy

    call(lambda x: [sample_entropy(x)], series(path))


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
    globals()[sys.argv[1]](*sys.argv[2:])
