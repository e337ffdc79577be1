"""Parsing GFF3 and GTF, and joining the lines that make up one feature."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from seqentropy.alignment.genes import Part
from seqentropy.errors import InputError
from seqentropy.io.annotations.joined_features import (
    GENE_KEYS,
    AnnotatedRecord,
    JoinedFeature,
    first_value,
    phase_of,
)
from seqentropy.io.streams import Text

_ATTRIBUTE = re.compile(r'\s*([^=;\s]+)\s*[= ]\s*(?:"([^"]*)"|([^;]*?))\s*(?:;|$)')
_LENGTH = re.compile(r"##sequence-region\s+(\S+)\s+1\s+(\d+)")


class GffLine(NamedTuple):
    sequence: str
    type: str
    part: Part
    phase: int
    attributes: dict[str, str]


def numbered_lines(text: Text) -> Iterator[tuple[int, str]]:
    """Yield the lines before any appended FASTA, but for blank ones and a browser's settings."""
    for number, line in enumerate(map(str.strip, text.stream), 1):
        if line.startswith("##FASTA") or (number > 1 and line.startswith(">")):
            return
        if line and not line.startswith(("track ", "browser ")):
            yield number, line


def split_fields(line: str, most: int) -> list[str]:
    """Split at tabs or, in a line that was typed without any, at blanks."""
    return [x.strip() for x in (line.split("\t") if "\t" in line else line.split(None, most - 1))]


def parse_gff_line(line: str, source: str, number: int) -> GffLine:
    fields = split_fields(line, 9)
    ends = [int(end) for end in fields[3:5] if end.isdecimal() and len(end) < 12]
    if len(fields) < 8 or len(ends) < 2 or not 1 <= ends[0] <= ends[1]:
        raise InputError(
            "expected the nine columns of GFF3 or GTF, with a start from 1 and an end at or "
            f"after it, but found {line[:60]!r}.",
            file=source,
            line=number,
        )
    pairs = _ATTRIBUTE.findall("".join(fields[8:9]))
    attributes = {key: quoted or unquote(bare) for key, quoted, bare in pairs}
    phase = int(fields[7]) if fields[7] in ("0", "1", "2") else phase_of(attributes)
    part = Part(ends[0], ends[1], fields[6] == "-")
    return GffLine(unquote(fields[0]), fields[2], part, phase, attributes)


def gff_records(text: Text) -> Iterator[AnnotatedRecord]:
    lengths: dict[str, int] = {}
    lines: dict[str, list[GffLine]] = defaultdict(list)
    for number, line in numbered_lines(text):
        if declared := _LENGTH.fullmatch(line):
            lengths[unquote(declared[1])] = int(declared[2])
        elif not line.startswith("#"):
            parsed = parse_gff_line(line, text.source, number)
            lines[parsed.sequence].append(parsed)
    if list(lines) == ["."] and len(lengths) == 1:
        # Some files name their one sequence in the header alone.
        lines = dict.fromkeys(lengths, lines["."])
    for name, own in lines.items():
        features = list(_joined(own, lengths.get(name)))
        yield AnnotatedRecord(name, lengths.get(name), _with_stop_codons(features))


def _joined(lines: list[GffLine], length: int | None) -> Iterator[JoinedFeature]:
    by_id = {x.attributes["ID"]: x for x in lines if "ID" in x.attributes}
    circles = (x.part.last for x in lines if x.attributes.get("Is_circular") == "true")
    circle = next((length or last for last in circles), None)
    for parent, listed in _grouped(lines):
        pieces = _in_reading_order(listed, circle)
        first = pieces[0]
        exceptions = ",".join(x.attributes.get("transl_except", "") for x in pieces)
        yield JoinedFeature(
            first.type,
            tuple(x for piece in pieces for x in _split_at_origin(piece.part, circle)),
            first.attributes | {"Parent": parent, "transl_except": exceptions},
            first.phase,
            _lacks_start(first),
            _ancestors(parent, by_id),
        )


def _grouped(lines: list[GffLine]) -> Iterator[tuple[str, list[GffLine]]]:
    """Gather the lines of each feature, with the ID of its parent."""
    lines_with_id = Counter(x.attributes["ID"] for x in lines if x.attributes.get("ID"))
    genes = {x.attributes.get("ID") for x in lines if x.type == "gene"}
    groups: dict[tuple[str, str, object], list[GffLine]] = defaultdict(list)
    for number, line in enumerate(lines):
        own, name, gene, protein = (
            line.attributes.get(key, "") for key in ("ID", "Name", "gene_id", "protein_id")
        )
        for parent in first_value(line.attributes, ("Parent", "transcript_id")).split(","):
            key: object = own or number
            if line.type == "exon":
                key = (parent, gene) if parent else first_value(line.attributes, GENE_KEYS) or key
            elif line.type == "CDS" and lines_with_id[own] < 2:
                if parent and parent not in genes:
                    # NCBI's GTF may give all the CDSs of a genome one transcript_id.
                    key = gene, protein
                elif not own and (parent or gene):
                    # A viral gene may be the parent of several CDSs.
                    key = gene, protein, name, line.attributes.get("product")
            groups[parent, line.type, key].append(line)
    for (parent, kind, key), group in groups.items():
        is_whole = kind != "CDS" or isinstance(key, str) or _are_parts(group)
        yield from [(parent, group)] if is_whole else ((parent, [line]) for line in group)


def _are_parts(lines: list[GffLine]) -> bool:
    """An intron lies between the parts of a CDS or, under one name, a ribosome's slip."""
    for before, after in itertools.pairwise(sorted(lines, key=lambda line: line.part)):
        has_same_name = before.attributes.get("Name") == after.attributes.get("Name")
        if after.part.first - before.part.last - 1 < (-3 if has_same_name else 1):
            return False
    return True


def _with_stop_codons(features: list[JoinedFeature]) -> list[JoinedFeature]:
    """GTF leaves the stop codon out of a CDS, and lists it apart. GFF3 and GenBank include it."""
    features, stops = list(features), []
    cds_indexes: dict[tuple[str, str, bool], list[int]] = defaultdict(list)
    for index, feature in enumerate(features):
        parent, gene = feature.attributes["Parent"], feature.attributes.get("gene_id", "")
        owner = parent, gene, feature.parts[-1].minus
        if feature.type == "CDS" and (parent or gene):
            cds_indexes[owner].append(index)
        elif feature.type == "stop_codon":
            stops += [(part, owner, feature.attributes.get("protein_id")) for part in feature.parts]
    # An intron may split a stop codon, whose parts are then added in reading order.
    stops.sort(key=lambda stop: -stop[0].first if stop[0].minus else stop[0].first)
    for part, owner, protein in stops:
        gaps = {
            index: _bases_between(features[index].parts[-1], part)
            for index in cds_indexes[owner]
            if protein is None or features[index].attributes.get("protein_id", protein) == protein
        }
        nearest = min(gaps, key=lambda index: abs(gaps[index]), default=None)
        if nearest is None or gaps[nearest] < 0:
            continue
        parts = list(features[nearest].parts)
        if gaps[nearest] == 0:
            last = parts.pop()
            part = Part(min(last.first, part.first), max(last.last, part.last), part.minus)
        features[nearest] = features[nearest]._replace(parts=(*parts, part))
    return features


def _bases_between(upstream: Part, downstream: Part) -> int:
    """Count along the strand. The count is negative if the second part begins too early."""
    if upstream.minus:
        return upstream.first - downstream.last - 1
    return downstream.first - upstream.last - 1


def _ancestors(parent: str, by_id: dict[str, GffLine]) -> tuple[JoinedFeature, ...]:
    if parent not in by_id:
        return ()
    found = (by_id.get(by_id[parent].attributes.get("Parent", "")), by_id[parent])
    return tuple(JoinedFeature(x.type, (x.part,), x.attributes) for x in found if x)


def _in_reading_order(listed: list[GffLine], circle: int | None) -> list[GffLine]:
    """Sort a feature's lines along its strand, unless the file states another order."""
    if len(listed) == 1:
        return listed
    stated = [x.attributes.get("part", "").partition("/")[0] for x in listed]
    if all(map(str.isdecimal, stated)):
        return [listed[i] for i in sorted(range(len(listed)), key=lambda i: int(stated[i]))]
    minus = listed[0].part.minus
    # Positions say nothing about the order of trans-spliced parts.
    if any(
        x.part.minus != minus or "trans-splicing" in x.attributes.get("exception", "")
        for x in listed
    ):
        return listed
    pieces = sorted(listed, key=lambda piece: piece.part.first)
    is_listed_across = (
        not minus and listed[0] is not pieces[0] and listed[0].phase == 0 != pieces[0].phase
    )
    if pieces[0].part.first == 1 and (pieces[-1].part.last == circle or is_listed_across):
        # It crosses the origin of a circle, and so begins after its widest gap.
        gaps = [after.part.first - before.part.last for before, after in itertools.pairwise(pieces)]
        start = 1 + gaps.index(max(gaps))
        pieces = pieces[start:] + pieces[:start]
    return pieces[::-1] if minus else pieces


def _lacks_start(line: GffLine) -> bool:
    """NCBI marks an open end with a range, and Prodigal with a digit for each end."""
    partial, minus = line.attributes.get("partial"), line.part.minus
    if open_ends := {"start_range", "end_range"} & line.attributes.keys():
        return ("end_range" if minus else "start_range") in open_ends
    return partial in ("true", "11", "01" if minus else "10")


def _split_at_origin(part: Part, circle: int | None) -> list[Part]:
    """GFF3 lets a feature that crosses a circle's origin run on past its length."""
    if not circle or part.last <= circle:
        return [part]
    before = part._replace(last=circle)
    after = Part(max(part.first - circle, 1), part.last - circle, part.minus)
    return [x for x in ([after, before] if part.minus else [before, after]) if x.first <= x.last]
