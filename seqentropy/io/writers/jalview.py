"""A profile as a Jalview annotation file."""

import math

import numpy as np

from seqentropy.alignment.columns import Profile
from seqentropy.measures.units import unit_name


def jalview_annotations(profile: Profile) -> str:
    """Give each score a bar graph with a place for every column, left empty if it has no value."""
    unit = unit_name(profile.base)
    # Jalview computes a row of its own named "Conservation", and would overwrite ours.
    graphs = [
        ("entropy", "Entropy", f"Shannon entropy ({unit})", "D55E00"),
        ("information", "Information", f"Information ({unit})", "009E73"),
        ("conservation", "Entropy conservation", "Conservation (0 to 1)", "0072B2"),
        ("jsd", "JSD", "Jensen-Shannon score of Capra and Singh", "CC79A7"),
    ]
    groups = [None] if profile.group is None else list(dict.fromkeys(profile.group))
    lines = ["JALVIEW_ANNOTATION"]
    for group in groups:
        own = profile if group is None else profile.take(profile.group == group)
        for field, label, description, colour in graphs:
            if (scores := getattr(own, field)) is not None:
                label = label if group is None else f"{label} ({' '.join(group.split())})"
                values = np.full(profile.numbering.width, np.nan)
                values[own.column - 1] = scores
                bars = "|".join("" if math.isnan(x) else f"{x:.6f}" for x in values.tolist())
                lines += [
                    f"BAR_GRAPH\t{label}\t{description}\t{bars}",
                    f"COLOUR\t{label}\t{colour}",
                ]
    return "".join(f"{line}\n" for line in lines)
