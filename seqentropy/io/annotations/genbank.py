"""The features of GenBank and EMBL records, which Biopython parses."""

from collections.abc import Iterator
from typing import Any

from seqentropy.alignment.genes import Part
from seqentropy.errors import warn
from seqentropy.io.annotations.joined_features import (
    GENE_KEYS,
    AnnotatedRecord,
    JoinedFeature,
    first_value,
    phase_of,
)
from seqentropy.io.entries import annotated
from seqentropy.io.streams import Text


def genbank_records(text: Text, kind: str) -> Iterator[AnnotatedRecord]:
    for record in annotated(text, kind):
        remote = [x for x in record.features if x.type == "CDS" and not _is_local(x)]
        if remote:
            problem = f"{len(remote)} CDS left out, as not lying within '{record.id}'."
            warn(problem, file=text.source)
        # A gene is no stand-in for its CDS where that runs into another record.
        remote_genes = set(map(_gene_of, remote))
        features = [
            _converted(x)
            for x in record.features
            if _is_local(x) and (x.type == "CDS" or _gene_of(x) not in remote_genes)
        ]
        yield AnnotatedRecord(record.id or record.name, len(record), _with_exons_joined(features))


def _is_local(feature: Any) -> bool:
    return feature.location is not None and not any(x.ref for x in feature.location.parts)


def _gene_of(feature: Any) -> str:
    return first_value(_attributes(feature), GENE_KEYS)


def _attributes(feature: Any) -> dict[str, str]:
    return {
        key: ",".join(values) if key == "transl_except" else values[0]
        for key, values in feature.qualifiers.items()
    }


def _converted(feature: Any) -> JoinedFeature:
    from Bio.SeqFeature import ExactPosition

    attributes, locations = _attributes(feature), feature.location.parts
    parts = tuple(Part(int(x.start) + 1, int(x.end), x.strand == -1) for x in locations)
    start = locations[0].end if parts[0].minus else locations[0].start
    lacks_start = type(start) is not ExactPosition
    return JoinedFeature(feature.type, parts, attributes, phase_of(attributes), lacks_start)


def _with_exons_joined(features: list[JoinedFeature]) -> list[JoinedFeature]:
    """Give each gene's exons as one feature. Its mRNA, if it has one, is that already."""
    transcribed = {first_value(x.attributes, GENE_KEYS) for x in features if x.type == "mRNA"}
    joined: dict[int | str, JoinedFeature] = {}
    for number, feature in enumerate(features):
        gene = first_value(feature.attributes, GENE_KEYS)
        if feature.type != "exon":
            joined[number] = feature._replace(type="exon") if feature.type == "mRNA" else feature
        elif gene not in transcribed:
            parts = feature.parts + (joined[gene].parts if gene in joined else ())
            joined[gene] = feature._replace(parts=tuple(sorted(parts, reverse=parts[0].minus)))
    return list(joined.values())
