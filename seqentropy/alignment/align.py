"""Aligning genes or proteins with Kalign."""

import importlib.util
import subprocess
import sys

import numpy as np

from seqentropy._support.arrays import text_array
from seqentropy._support.threads import thread_count
from seqentropy.alignment.rows import Alignment
from seqentropy.alphabet import DNA, GAPS, Alphabet, is_rna
from seqentropy.errors import InputError, errors_in_file, plural, quoted_list, warn
from seqentropy.sequence.batch import Batch, ids_of
from seqentropy.sequence.records import Sequences, as_batches

MAX_SEQUENCES = 10_000
MAX_LENGTH = 10_000
MAX_SQUARED_LENGTHS = 10**10
"""Kalign's time goes with the sum of the squared lengths, and this takes a few minutes."""

_KALIGN = (
    "import sys, kalign; rows = sys.stdin.read().split(); "
    "print(*kalign.align(rows, seq_type=sys.argv[1], n_threads=int(sys.argv[2])))"
)
_MAFFT = "mafft sequences.fa > aligned.fa"
_NEXTCLADE = "nextclade run -r reference.fa -o aligned.fa sequences.fa"
_STRAND_KMER = 12


def align(sequences: Sequences, *, alphabet: str = "auto", threads: int | None = None) -> Alignment:
    """Align homologous genes or proteins with Kalign, in its default mode.

    The rows keep their order, names, letters and case. Gaps in the input are removed first. There
    may be up to 10,000 sequences of up to 10,000 letters, whose squared lengths sum to 10¹⁰.

    Parameters
    ----------
    sequences
        What `read_sequences` returns, a list of sequences, or a mapping from name to sequence.
    alphabet
        "dna" or "protein", where the letters should not decide.
    threads
        By default the CPUs granted, at most four. It never changes the result.

    Returns
    -------
    Alignment
        For `column_entropy` and the other functions of an alignment, or for `write`.

    Examples
    --------
    >>> aligned = align({"a": "MKVLEFWHIPQYD", "b": "mkvlefwpqyd"})
    >>> [row.tobytes().decode() for row in aligned.letters]
    ['MKVLEFWHIPQYD', 'mkvlefw--pqyd']
    """
    threads = thread_count(threads)
    if not importlib.util.find_spec("kalign"):
        raise InputError(
            "Aligning needs the package kalign-python, which is not installed. It is built only "
            f"for Python up to 3.14, on macOS and x86-64 Linux. Use MAFFT: {_MAFFT}"
        )
    titles, rows, first = _ungapped(sequences, alphabet)
    if empty := [name for name, row in zip(ids_of(titles), rows, strict=True) if not row]:
        warn(f"rows of gaps stand for {quoted_list(empty)}, with no letters.", file=first.source)
    # Kalign would score letters such as J, * and ? as A, so it sees them as unknown.
    symbols = (first.alphabet.residues + 2 * first.alphabet.unknown).encode()
    spelling = np.frombuffer(symbols, np.uint8)[first.alphabet.codes].tobytes()
    plain = [row.translate(spelling) for row in rows]
    if first.alphabet == DNA:
        _warn_of_reversed(titles, plain, first.source)
    with errors_in_file(first.source):
        aligned = _run_kalign(list(filter(None, plain)), first.alphabet, threads)

    letters = np.full((len(rows), len(aligned[0])), ord("-"), np.uint8)
    letters[list(map(bool, rows))] = [np.frombuffer(row, np.uint8) for row in aligned]
    joined = b"".join(rows)
    letters[letters != ord("-")] = np.frombuffer(joined, np.uint8)
    rna = first.alphabet == DNA and is_rna(frozenset(map(chr, set(joined))))
    return Alignment("alignment", first.source, first.alphabet, text_array(titles), letters, rna)


def _ungapped(sequences: Sequences, alphabet: str) -> tuple[list[str], list[bytes], Batch]:
    """Return the titles, the letters and the first batch. Stop as soon as a limit is passed."""
    titles: list[str] = []
    rows: list[bytes] = []
    first = None
    for batch in as_batches(sequences, alphabet):
        first = batch if first is None else first
        if batch.alphabet != first.alphabet:
            raise InputError("DNA and protein cannot be aligned together.", file=batch.source)
        titles += batch.titles
        rows += (
            batch.letters_of(i).tobytes().translate(None, GAPS.encode()) for i in range(len(batch))
        )
        _require_within_limits(list(map(len, rows)), batch)
    if first is None or not any(rows):
        raise InputError(
            "there is no sequence to align.", file="" if first is None else first.source
        )
    return titles, rows, first


def _require_within_limits(lengths: list[int], batch: Batch) -> None:
    advice = f"Use MAFFT: {_MAFFT}"
    if (longest := max(lengths, default=0)) > MAX_LENGTH:
        problem = f"a sequence has {longest:,} letters, and at most {MAX_LENGTH:,} can be aligned."
    elif len(lengths) > MAX_SEQUENCES:
        problem = f"at most {MAX_SEQUENCES:,} sequences can be aligned."
    elif sum(length**2 for length in lengths) > MAX_SQUARED_LENGTHS:
        problem = "these sequences would take too long: their squared lengths sum to over 10^10."
    else:
        return
    if batch.alphabet == DNA:
        advice += f"\nOr, for viral genomes, Nextclade: {_NEXTCLADE}"
    raise InputError(f"{problem} {advice}", file=batch.source)


def _warn_of_reversed(titles: list[str], rows: list[bytes], source: str) -> None:
    """Kalign aligns a sequence from the other strand as it is, which gives nonsense."""

    def kmers(row: bytes) -> set[bytes]:
        found = (row[i : i + _STRAND_KMER] for i in range(len(row) - _STRAND_KMER + 1))
        return {kmer for kmer in found if b"N" not in kmer}

    longest = max(rows, key=len)
    forward = kmers(longest)
    reverse = kmers(longest[::-1].translate(bytes.maketrans(b"ACGT", b"TGCA")))
    names = ids_of(titles)
    # The margin is for the few k-mers that chance or a hairpin puts on the other strand.
    if reversed_names := [
        name
        for name, own in zip(names, map(kmers, rows), strict=True)
        if len(own & reverse) > 2 * len(own & forward) + 20
    ]:
        warn(
            f"{plural(len(reversed_names), 'sequence')} on the other strand than "
            f"'{names[rows.index(longest)]}' will not align: {quoted_list(reversed_names, 5)}. "
            "Reverse-complement one side first.",
            file=source,
        )


def _run_kalign(rows: list[bytes], alphabet: Alphabet, threads: int) -> list[bytes]:
    """Run Kalign in a process of its own, since it holds the GIL and would not heed Ctrl-C."""
    if len(rows) == 1:
        return rows
    command = [sys.executable, "-P", "-c", _KALIGN, alphabet.name, str(threads)]
    done = subprocess.run(command, input=b"\n".join(rows), capture_output=True, check=False)
    aligned = done.stdout.split()
    if done.returncode or [row.replace(b"-", b"") for row in aligned] != rows:
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        cause = said or f"exit status {done.returncode}"
        raise InputError(f"Kalign failed ({cause}). Use MAFFT: {_MAFFT}")
    return aligned
