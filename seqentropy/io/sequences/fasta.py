"""FASTA, and its relatives A2M and A3M, read by Biopython."""

import itertools
import re
from collections.abc import Iterable, Iterator

from seqentropy.errors import InputError, quoted_list
from seqentropy.io.entries import first_line
from seqentropy.io.streams import Text, decoding
from seqentropy.sequence._batch import split_lines
from seqentropy.sequence.batch import UNWRAPPED, Entry

_BLOCK = 1 << 18
# '#' is also a letter, for a broken codon, but then it stands among capitals and gaps.
_COMMENT = re.compile(r"(?m)^(?:#+ *$|#.*[a-z\d].*|#.* \S.*|[^>\n].*[ \t]#.*[a-z].*)")
_HHSUITE_ROW = r"(?:ss|sa|aa)_(?:pred|conf|dssp)\b"
_HHSUITE_ROW_IN_A3M = r"(?:ss|sa|aa)_\S*"


def fasta_entries(text: Text) -> Iterator[Entry]:
    """Return each record's title and text. Packing takes the layout out of that text."""
    from Bio.SeqIO.FastaIO import SimpleFastaParser

    entries: Iterator[Entry] = SimpleFastaParser(itertools.chain.from_iterable(_lines(text)))
    return entries


def _lines(text: Text) -> Iterator[Iterable[str]]:
    """Yield the file's lines from its first header on, many at a time."""
    with decoding(text.source):
        block = first_line(text)
        if block and not block.startswith(">"):
            raise InputError(
                f"FASTA begins with '>', but this begins {block[:40]!r}.", file=text.source
            )
        while block:
            if "\0" in block:  # MMseqs2 and ColabFold end each alignment with one
                block = re.sub(r"(?m)^\0(?=>|$)", "", block)
            if "#" in block and (comment := _COMMENT.search(block)):
                raise InputError(
                    f"{comment[0][:40]!r} stands among the records. "
                    "Comments may come only before the first record.",
                    file=text.source,
                )
            # The middle of a chromosome passes as one long line, which halves time and memory.
            yield split_lines(block) if ">" in block else [block]
            block = text.stream.read(_BLOCK) + text.stream.readline()


def line_width(head: str) -> int:
    """Return the width at which a file wraps its sequences."""
    full_lines = re.findall(r"(?m)^([^>#;\s]\S*)\n(?=[^>\s])", head)
    return max(map(len, full_lines), default=UNWRAPPED)


def without_hhsuite_rows(
    entries: Iterator[Entry], head: str, *, is_a3m: bool
) -> tuple[Iterator[Entry], tuple[str, ...]]:
    """Leave out the predictions and the consensus that HH-suite writes as if they were rows.

    Returns the other entries, and a remark that names those left out.
    """
    annotation = re.compile(_HHSUITE_ROW_IN_A3M if is_a3m else _HHSUITE_ROW)
    if not (is_a3m or re.search(f">{_HHSUITE_ROW}", head)):
        return entries, ()
    names = re.findall(r"(?m)^>(\S*)", head)
    left_out = [name for name in names if annotation.match(name)]
    rows = [name for name in names if not annotation.match(name)]
    # HH-suite's consensus comes first. Samples that are called so come in numbers, unannotated.
    consensus = [name for name in rows if name.endswith("_consensus") or name == "Consensus"]
    entries = (entry for entry in entries if not annotation.match(entry[0]))
    if len(rows) > 1 and consensus[: 1 if left_out else None] == rows[:1]:
        left_out, entries = left_out + consensus, itertools.islice(entries, 1, None)
    remark = f"HH-suite's annotation is left out: {quoted_list(dict.fromkeys(left_out))}"
    return entries, (remark,) if left_out else ()
