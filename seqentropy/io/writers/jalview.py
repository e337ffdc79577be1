"""A profile as a Jalview annotation file."""

import math
from collections.abc import Iterable
from typing import BinaryIO

import numpy as np

from seqentropy._support.arrays import Floats, Ints
from seqentropy.alignment.profile import Profile
from seqentropy.errors import InputError
from seqentropy.io.writers.delimited import encode_text
from seqentropy.measures.units import unit_name


def jalview_annotations(profile: Profile) -> str:
    """Give each score a bar graph, with a place for every column that Jalview shows.

    Information is multiplied by the column's occupancy, since Jalview's bars are all equally
    wide, and an insertion in one row would otherwise stand as tall as a catalytic residue.

    Parameters
    ----------
    profile
        From `column_entropy`. A translated gene's scores stand on the columns of its codons.

    Returns
    -------
    str
        The text of the file. `write` saves the same for a name that ends in .jva.

    Examples
    --------
    >>> import seqentropy as se
    >>> jalview_annotations(se.column_entropy(["AC", "AT"])).splitlines()[1].split("\\t")[-1]
    '0.000000|1.000000'
    """
    if profile.info.is_reads:
        raise InputError("Jalview annotates an alignment's columns, and aligned reads have none.")
    unit, (places, width) = unit_name(profile.base), _places_in_file(profile)
    groups = list(profile.group_rows) or [""]
    information = profile.information * profile.occupancy
    # Jalview computes a row of its own named "Conservation", and would overwrite ours.
    graphs: list[tuple[Floats | None, str, str, str]] = [
        (profile.entropy, "Entropy", f"Shannon entropy ({unit})", "D55E00"),
        (information, "Information", f"Information ({unit}) times occupancy", "009E73"),
        (profile.conservation, "Entropy conservation", "Conservation (0 to 1)", "0072B2"),
        (profile.jsd, "JSD", "Jensen-Shannon score of Capra and Singh", "CC79A7"),
    ]
    lines = ["JALVIEW_ANNOTATION"]
    for group in groups:
        own = slice(None) if profile.group is None else profile.group == group
        for scores, label, description, colour in graphs:
            if scores is not None:
                label = f"{label} ({' '.join(group.split())})" if group else label
                values = np.full(width, np.nan)
                values[places[profile.column[own] - 1]] = scores[own, None]
                bars = "|".join("" if math.isnan(x) else f"{x:.6f}" for x in values.tolist())
                lines.append(f"BAR_GRAPH\t{label}\t{description}\t{bars}")
                lines.append(f"COLOUR\t{label}\t{colour}")
    return "".join(f"{line}\n" for line in lines)


def write_jalview(blocks: Iterable[Profile], stream: BinaryIO, threads: int | None) -> None:
    profiles: list[Profile] = []
    for block in blocks:
        profiles.append(block)
        if block.numbering is not profiles[0].numbering:
            raise InputError("A Jalview file annotates one alignment, but there are several.")
    stream.write(encode_text(jalview_annotations(Profile.joined(profiles))))


def _places_in_file(profile: Profile) -> tuple[Ints, int]:
    """Return the file's columns under each site, and its width with the insertions of A2M."""
    translation, written = profile.info.translation, profile.info.first_row_as_written
    width = (translation.genome if translation else profile.numbering).width
    places = translation.columns if translation else np.arange(width)[:, None]
    if written is None:
        return places, width
    match_columns = np.flatnonzero([not (x.islower() or x == ".") for x in written])
    return match_columns[places], len(written)
