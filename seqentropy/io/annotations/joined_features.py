"""What the annotation formats have in common, once each has been parsed."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from seqentropy.alignment.genes import Part

GENE_KEYS = ("gene", "gene_name", "locus_tag", "gene_id")
"""The attributes by which a feature says which gene it is part of."""
PEPTIDE_TYPES = (
    "mat_peptide",
    "mature_peptide",
    "mature_protein_region",
    "mature_protein_region_of_CDS",
)


class JoinedFeature(NamedTuple):
    """A feature with all its parts, in reading order. The exons of one transcript are one."""

    type: str
    parts: tuple[Part, ...]
    attributes: Mapping[str, str]
    phase: int = 0
    lacks_start: bool = False
    """Whether the file marks its 5' end as partial."""
    ancestors: tuple["JoinedFeature", ...] = ()
    """Its gene, and then its transcript."""

    @property
    def first(self) -> int:
        return min(part.first for part in self.parts)

    @property
    def last(self) -> int:
        return max(part.last for part in self.parts)

    def values(self, keys: Iterable[str]) -> list[str]:
        """Return what it and its ancestors have for these attributes, in the order of the keys."""
        found = (x.attributes.get(key) for key in keys for x in (self, *self.ancestors))
        return [value for value in found if value]


class AnnotatedRecord(NamedTuple):
    name: str
    length: int | None
    features: list[JoinedFeature]


def first_value(attributes: Mapping[str, str], keys: Iterable[str]) -> str:
    """Return the first of these attributes that is there, or an empty string."""
    return next(filter(None, map(attributes.get, keys)), "")


def phase_of(attributes: Mapping[str, str]) -> int:
    return {"2": 1, "3": 2}.get(attributes.get("codon_start", ""), 0)
