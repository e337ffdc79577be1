"""Reading genes from GFF3, GenBank and EMBL."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote

from seqentropy.alignment.genes import Annotated, Annotation, Gene, Part
from seqentropy.errors import InputError, warn
from seqentropy.io.entries import annotated
from seqentropy.io.formats import detect_format
from seqentropy.io.streams import StrPath, Text, open_text

_NAME_KEYS = ("gene", "gene_name", "Name", "locus_tag", "ID")
_ATTRIBUTE = re.compile(r'\s*([^=;\s]+)\s*[= ]\s*"?([^;]*?)"?\s*(?:;|$)')


def read_genes(path: StrPath) -> Annotation:
    """Read the CDS features of a GFF3, GenBank or EMBL file or, if it has none, its genes."""
    with open_text(path) as text:
        kind = detect_format(text.head)
        found = _flat_file(text, kind) if kind in ("genbank", "embl") else _gff(text)
        sequences = {name: sequence for name, sequence in found if sequence.genes}
    if not sequences:
        raise InputError("there is no CDS or gene feature.", file=text.source)
    return Annotation(sequences, text.source)


def _name(lineage: Iterable[Mapping[str, str]], parts: tuple[Part, ...]) -> str:
    names = (attributes.get(key) for key in _NAME_KEYS for attributes in lineage)
    return next(filter(None, names), f"{min(x.first for x in parts)}-{max(x.last for x in parts)}")


def _number(attributes: Mapping[str, str], key: str) -> int | None:
    return int(attributes[key]) if attributes.get(key, "").isdecimal() else None


def _flat_file(text: Text, kind: str) -> Iterator[tuple[str, Annotated]]:
    def gene(feature: Any) -> Gene:
        qualifiers = {key: values[0] for key, values in feature.qualifiers.items()}
        parts = tuple(
            Part(int(part.start) + 1, int(part.end), part.strand == -1)
            for part in feature.location.parts
        )
        phase = (_number(qualifiers, "codon_start") or 1) - 1
        return Gene(_name([qualifiers], parts), parts, phase, _number(qualifiers, "transl_table"))

    def is_local(location: Any) -> bool:
        return location is not None and not any(part.ref for part in location.parts)

    for record in annotated(text, kind):
        wanted = "CDS" if any(feature.type == "CDS" for feature in record.features) else "gene"
        features = [feature for feature in record.features if feature.type == wanted]
        genes = [gene(feature) for feature in features if is_local(feature.location)]
        if left_out := len(features) - len(genes):
            warn(
                f"{left_out} {wanted} left out, as not lying within '{record.id}'.",
                file=text.source,
            )
        yield record.id or record.name, Annotated.of(genes, len(record))


class _Feature(NamedTuple):
    sequence: str
    type: str
    part: Part
    phase: int
    attributes: dict[str, str]


def _gff(text: Text) -> Iterator[tuple[str, Annotated]]:
    lengths: dict[str, int] = {}
    features: dict[str, list[_Feature]] = defaultdict(list)
    for number, line in enumerate(map(str.strip, text.stream), 1):
        if line.startswith("##FASTA") or (features and line.startswith(">")):
            break
        if declared := re.fullmatch(r"##sequence-region\s+(\S+)\s+1\s+(\d+)", line):
            lengths[unquote(declared[1])] = int(declared[2])
        elif line and not line.startswith(("#", "track ", "browser ")):
            feature = _feature(line, f"{text.source}, line {number}")
            features[feature.sequence].append(feature)
    if len(features) == len(lengths) == 1:
        # Some files name their one sequence in the header alone, and "." in every line.
        features = {
            (name if name != "." else next(iter(lengths))): x for name, x in features.items()
        }
    for name, own in features.items():
        yield name, Annotated.of(_genes(own, lengths.get(name)), lengths.get(name))


def _feature(line: str, place: str) -> _Feature:
    fields = [x.strip() for x in (line.split("\t") if "\t" in line else line.split(None, 8))]
    ends = [int(end) for end in fields[3:5] if end.isdecimal() and len(end) < 12]
    if len(fields) < 8 or len(ends) < 2 or not 1 <= ends[0] <= ends[1]:
        raise InputError(
            f"{place}: expected GenBank, or GFF3's nine columns with a start and an end at or "
            f"after it, but found {line[:60]!r}."
        )
    attributes = {key: unquote(value) for key, value in _ATTRIBUTE.findall("".join(fields[8:9]))}
    phase = int(fields[7]) if fields[7] in ("1", "2") else 0
    part = Part(ends[0], ends[1], fields[6] == "-")
    return _Feature(unquote(fields[0]), fields[2], part, phase, attributes)


def _genes(features: list[_Feature], length: int | None) -> Iterator[Gene]:
    by_id = {x.attributes["ID"]: x for x in features if "ID" in x.attributes}
    circles = (x.part.last for x in features if x.attributes.get("Is_circular") == "true")
    circle = next((length or last for last in circles), None)
    for listed in _coding_sequences(features, by_id):
        pieces = _in_reading_order(listed, circle)
        first = pieces[0]
        parts = tuple(x for piece in pieces for x in _wrapped(piece.part, circle))
        parent = by_id.get(first.attributes.get("Parent", "").partition(",")[0], first)
        lineage = [first, by_id.get(parent.attributes.get("Parent", ""), parent), parent]
        name = _name([feature.attributes for feature in lineage], parts)
        yield Gene(name, parts, first.phase, _number(first.attributes, "transl_table"))


def _in_reading_order(listed: list[_Feature], circle: int | None) -> list[_Feature]:
    """Sort a CDS's lines along its strand, from the far side of the origin if it crosses that."""
    pieces, minus = sorted(listed, key=lambda piece: piece.part.first), listed[0].part.minus
    is_listed_across = (
        not minus and listed[0] is not pieces[0] and listed[0].phase == 0 != pieces[0].phase
    )
    if (
        len(pieces) > 1
        and pieces[0].part.first == 1
        and (pieces[-1].part.last == circle or is_listed_across)
    ):
        gaps = [after.part.first - before.part.last for before, after in itertools.pairwise(pieces)]
        start = 1 + gaps.index(max(gaps))
        pieces = pieces[start:] + pieces[:start]
    return pieces[::-1] if minus else pieces


def _coding_sequences(features: list[_Feature], by_id: dict[str, _Feature]) -> list[list[_Feature]]:
    """Gather the lines that make up each joined CDS."""
    wanted = "CDS" if any(feature.type == "CDS" for feature in features) else "gene"
    lines_with = Counter(feature.attributes.get("ID") for feature in features)
    joined: dict[object, list[_Feature]] = defaultdict(list)
    for number, feature in enumerate(x for x in features if x.type == wanted):
        own, parents = feature.attributes.get("ID"), feature.attributes.get("Parent", "")
        for parent in (parents or feature.attributes.get("transcript_id", "")).split(","):
            # Lines that share an ID are one CDS, as are those of one transcript. A gene is not
            # enough: a viral one may be the parent of several.
            is_transcript = parent and (parent not in by_id or by_id[parent].type != "gene")
            by_own_id = own and (lines_with[own] > 1 or not is_transcript)
            joined[(parent, own) if by_own_id else parent or number].append(feature)
    return list(joined.values())


def _wrapped(part: Part, circle: int | None) -> list[Part]:
    """GFF3 lets a feature that crosses a circle's origin run on past its length."""
    if not circle or part.last <= circle:
        return [part]
    before = part._replace(last=circle)
    after = Part(max(part.first - circle, 1), part.last - circle, part.minus)
    return [x for x in ([after, before] if part.minus else [before, after]) if x.first <= x.last]
