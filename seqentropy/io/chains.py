"""Telling apart the chains of a model, which simulation packages often leave without ids."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from seqentropy.alignment.models import is_polymer


class FileResidue(NamedTuple):
    """A residue as a PDB or mmCIF file lists it."""

    model: str
    chain: str
    segment: str
    number: int
    insertion: str
    name: str
    is_hetero: bool
    chain_ends: int = 0
    """How many TER records come before it."""


def chain_names(residues: Sequence[FileResidue]) -> tuple[list[str], str | None]:
    """Return the name of each residue's chain, and the field that tells the chains apart, if any.

    A chain is named by its id or, where one id covers several segments, by its segment id. If a
    name's residue numbers start again, the second copy is `name#2`.
    """
    is_standard = [not x.is_hetero and is_polymer(x.name) for x in residues]
    lengths = Counter(
        (x.chain, x.segment) for x, ok in zip(residues, is_standard, strict=True) if ok
    )
    segments = [pair for pair, length in lengths.items() if length > 1]
    field: str | None = "segment" if len(dict(segments)) < len(segments) else "chain"
    given = [(field == "segment" and x.segment) or x.chain for x in residues]

    names = list(given)
    copies = Counter[tuple[str, str]]()
    used: dict[tuple[str, str], set[tuple[int, str]]] = defaultdict(set)
    for run in _rising_runs(residues, given):
        chain = residues[run[0]].model, given[run[0]]
        numbers = {(residues[i].number, residues[i].insertion) for i in run if is_standard[i]}
        if not used[chain].isdisjoint(numbers):
            copies[chain], used[chain], field = copies[chain] + 1, set(), None
        used[chain] |= numbers
        if copies[chain]:
            names[run.start : run.stop] = [f"{chain[1].strip()}#{copies[chain] + 1}"] * len(run)
    return names, field


def _rising_runs(residues: Sequence[FileResidue], names: list[str]) -> Iterator[range]:
    """Cut the residues wherever a chain ends or the numbers fall."""
    start = 0
    for i in range(1, len(residues)):
        before, after = residues[i - 1], residues[i]
        is_same = (before.model, before.chain_ends) == (after.model, after.chain_ends)
        if not is_same or names[i - 1] != names[i] or after.number < before.number:
            yield range(start, i)
            start = i
    yield range(start, len(residues))
