"""Telling apart the chains of a model, which simulation packages often leave without ids."""

import itertools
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

    @property
    def is_standard(self) -> bool:
        return not self.is_hetero and is_polymer(self.name)


def chain_names(atoms: Sequence[FileResidue]) -> tuple[list[str], str | None]:
    """Given each atom's residue, name its chain. Also return the field that tells chains apart.

    A chain is named by its id or, where one id covers several segments, by its segment id. If a
    name's residue numbers start again, the second copy is `name#2`, and no field tells them apart.
    """
    residues = (residue for residue, _ in itertools.groupby(atoms))
    lengths = Counter((x.chain, x.segment) for x in residues if x.is_standard)
    segments = [chain for (chain, _), length in lengths.items() if length > 1]
    has_segments = len(set(segments)) < len(segments)
    field: str | None = "segment" if has_segments else "chain"
    given = [x.segment if has_segments and x.segment else x.chain for x in atoms]

    names: list[str] = []
    repeats = Counter[tuple[str, str]]()
    used: dict[tuple[str, str], set[tuple[int, str]]] = defaultdict(set)
    for run in _rising_runs(atoms, given):
        name = given[run.start]
        chain = atoms[run.start].model, name
        numbers = {(x.number, x.insertion) for x in set(atoms[run]) if x.is_standard}
        if not used[chain].isdisjoint(numbers):
            repeats[chain] += 1
            used[chain].clear()
            field = None
        used[chain] |= numbers
        if repeats[chain]:
            name = f"{name.strip()}#{repeats[chain] + 1}"
        names += [name] * (run.stop - run.start)
    return names, field


def _rising_runs(residues: Sequence[FileResidue], names: list[str]) -> Iterator[slice]:
    """Cut the residues wherever a chain ends or the numbers fall."""
    start = 0
    for i in range(1, len(residues)):
        before, after = residues[i - 1], residues[i]
        is_same = (before.model, before.chain_ends) == (after.model, after.chain_ends)
        if not is_same or names[i - 1] != names[i] or after.number < before.number:
            yield slice(start, i)
            start = i
    yield slice(start, len(residues))
