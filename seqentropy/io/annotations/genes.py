"""Which features of an annotation are translated, how, and under what names."""

import dataclasses
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from seqentropy.alignment.genes import AnnotatedSequence, Annotation, Gene
from seqentropy.errors import InputError, warn
from seqentropy.io.annotations.genbank import genbank_records
from seqentropy.io.annotations.gff import gff_records
from seqentropy.io.annotations.joined_features import (
    GENE_KEYS,
    PEPTIDE_TYPES,
    JoinedFeature,
    first_value,
)
from seqentropy.io.formats import detect_format, refuse_foreign_format
from seqentropy.io.streams import StrPath, open_text

_NAME_KEYS = ("gene", "gene_name", "Name", "locus_tag", "ID", "product", "gene_id")
_BIOTYPE_KEYS = ("biotype", "gene_biotype", "gene_type", "transcript_biotype", "transcript_type")
_EXCEPTION = re.compile(r"pos:(.+?),\s*aa:\s*(\w+)")


def read_genes(path: StrPath, *, peptides: bool = False) -> Annotation:
    """Read the protein-coding genes of a GFF3, GTF, GenBank or EMBL file.

    Each CDS is a gene. A gene with no CDS is read from its exons or, if it has none, as a whole.
    RNA genes are left out.

    Parameters
    ----------
    path
        The file, which may be compressed, or "-" for stdin. Its content shows its format.
    peptides
        Put a polyprotein's mature peptides in its place.

    Returns
    -------
    Annotation
        The genes of each sequence, for the `genes` of `codon_entropy` and other functions.

    Examples
    --------
    >>> annotation = read_genes("data/synthetic_virus.gff")
    >>> [gene.name for gene in annotation.sequences["reference"].genes]
    ['pol', 'cap', 'env', 'vpA', 'vpB', 'nuc']
    """
    with open_text(path) as text:
        refuse_foreign_format(text, "an annotation")
        kind = detect_format(text.head)
        if kind in ("fasta", "fastq"):
            problem = f"this is {kind.upper()}, which has no genes. Use GFF3, GTF, GenBank or EMBL."
            raise InputError(problem, file=text.source)
        if kind in ("genbank", "embl"):
            records = list(genbank_records(text, kind))
        else:
            records = list(gff_records(text))
    if peptides and not any(x.type in PEPTIDE_TYPES for r in records for x in r.features):
        warn("`peptides=True` has no effect, since no mature peptide is listed.", file=text.source)
    sequences = {
        name: AnnotatedSequence(genes, length)
        for name, length, features in records
        if (genes := _genes(features, peptides))
    }
    if not sequences:
        raise InputError("there is no CDS or protein-coding gene.", file=text.source)
    return Annotation(sequences, text.source)


def _genes(features: list[JoinedFeature], peptides: bool) -> tuple[Gene, ...]:
    coding = [(_gene(feature), _own_name(feature)) for feature in _coding(features)]
    uses = Counter(gene.name for gene, _ in set(coding))
    genes = [
        dataclasses.replace(gene, name=own) if own and uses[gene.name] > 1 else gene
        for gene, own in coding
    ]
    if peptides:
        genes = _with_peptides(genes, [x for x in features if x.type in PEPTIDE_TYPES])
    return tuple(_numbered(genes))


def _coding(features: list[JoinedFeature]) -> list[JoinedFeature]:
    """Choose each CDS, then the exons of genes with none, then the genes with neither."""
    chosen = {i for i, x in enumerate(features) if x.type == "CDS"}
    noncoding = {i for i, x in enumerate(features) if _is_noncoding(x)}
    for kind in ("exon", "gene"):
        described = [features[i] for i in chosen | noncoding]
        links = {link for feature in described for link in _links(feature)}
        spans = np.array([(x.first, x.last) for x in described if not x.ancestors]).reshape(-1, 2)
        for i, feature in enumerate(features):
            if feature.type != kind or i in noncoding:
                continue
            own_links = _links(feature)
            if not links.isdisjoint(own_links) or (kind == "exon" and not own_links):
                continue
            # A CDS that neither points to its gene nor shares its name still fills most of it.
            inside = spans[(feature.first <= spans[:, 0]) & (spans[:, 1] <= feature.last)]
            if not inside.size or 2 * np.ptp(inside) <= feature.last - feature.first:
                chosen.add(i)
    return [features[i] for i in sorted(chosen)]


def _links(feature: JoinedFeature) -> list[str]:
    """Return the names and IDs that tie a feature to its gene."""
    own = ("ID", "Name") if feature.type != "exon" else ()
    return feature.values((*GENE_KEYS, "Parent", *own))


def _is_noncoding(feature: JoinedFeature) -> bool:
    return any(
        re.search(r"(?<!\bm)RNA|pseudo", f"{x.type} {x.attributes.get('gbkey')}")
        or not {"pseudo", "pseudogene"}.isdisjoint(x.attributes)
        or first_value(x.attributes, _BIOTYPE_KEYS) not in ("", "protein_coding")
        for x in (feature, *feature.ancestors)
    )


def _gene(feature: JoinedFeature) -> Gene:
    # An exon's own Name and ID say which exon it is, and not which gene.
    named = feature
    if feature.type == "exon":
        kept = {key: x for key, x in feature.attributes.items() if key in GENE_KEYS}
        named = feature._replace(attributes=kept)
    positions = f"{feature.first}-{feature.last}"
    name = next(iter(named.values(_NAME_KEYS)), feature.attributes.get("Parent") or positions)
    table = feature.attributes.get("transl_table", "")
    code = int(table) if table.isdecimal() else None
    has_start = not (feature.lacks_start or feature.phase)
    gene = Gene(name, feature.parts, feature.phase, code, has_start and code not in (None, 1))
    for location, amino_acid in _EXCEPTION.findall(feature.attributes.get("transl_except", "")):
        gene = _with_exception(gene, location, amino_acid)
    return gene


def _own_name(feature: JoinedFeature) -> str:
    """NCBI fills `Name` with the protein's accession, which says less than the gene's name."""
    name = feature.attributes.get("Name", "")
    return "" if feature.type == "exon" or name == feature.attributes.get("protein_id") else name


def _with_exception(gene: Gene, location: str, amino_acid: str) -> Gene:
    from Bio.SeqUtils import seq1

    positions = gene.bases()[0]
    found = np.flatnonzero(np.isin(positions, list(map(int, re.findall(r"\d{1,12}", location)))))
    if not found.size:
        # Such as a polyprotein's exception, repeated on a peptide that does not hold it.
        return gene
    codon = int(found[0]) // 3
    if amino_acid.upper() not in ("TERM", "TER"):
        letter = seq1(amino_acid) if len(amino_acid) == 3 else "X"
        exceptions = tuple(sorted({*gene.exceptions, (codon, letter)}))
        return dataclasses.replace(gene, exceptions=exceptions)
    if codon < len(positions) // 3:
        return gene
    # The poly(A) tail completes this stop codon, so the genome holds only one or two of its bases.
    *others, last = gene.parts
    extra = len(positions) % 3
    if last.minus:
        last = last._replace(first=last.first + extra)
    else:
        last = last._replace(last=last.last - extra)
    return dataclasses.replace(gene, parts=(*others, last))


def _with_peptides(genes: list[Gene], features: list[JoinedFeature]) -> list[Gene]:
    """Replace each gene by the peptides that lie in its reading frame, if there are any."""
    peptides = [
        dataclasses.replace(gene, name=first_value(x.attributes, ("Name", "product")) or gene.name)
        for x, gene in zip(features, map(_gene, features), strict=True)
    ]
    replaced: list[Gene] = []
    placed: set[Gene] = set()
    for gene in genes:
        cut = {x: within for x in peptides if (within := _cut_from(gene, x))}
        replaced += list(cut.values()) or [gene]
        placed |= cut.keys()
    return replaced + [x for x in peptides if x not in placed]


def _cut_from(polyprotein: Gene, peptide: Gene) -> Gene | None:
    """Return a peptide with the translation rules of a polyprotein, if it is part of that."""
    whole, own = polyprotein.bases()[0], peptide.bases()[0]
    for codon in np.flatnonzero(np.isin(whole[::3], own[:1])).tolist():
        if np.array_equal(whole[3 * codon :][: len(own)], own):
            shifted = ((index - codon, letter) for index, letter in polyprotein.exceptions)
            return dataclasses.replace(
                peptide,
                genetic_code=polyprotein.genetic_code,
                reads_start_as_m=polyprotein.reads_start_as_m and codon == 0,
                exceptions=tuple(x for x in shifted if 0 <= x[0] < len(own) // 3),
            )
    return None


def _numbered(genes: list[Gene]) -> Iterator[Gene]:
    """Drop repeats of a gene, and tell apart different ones of one name as x, x#2, x#3."""
    uses = Counter[str]()
    for gene in dict.fromkeys(genes):
        uses[gene.name] += 1
        suffix = f"#{uses[gene.name]}" if uses[gene.name] > 1 else ""
        yield dataclasses.replace(gene, name=gene.name + suffix)
