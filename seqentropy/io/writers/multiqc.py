"""A filter's counts as MultiQC custom content."""

import json
from collections.abc import Iterable
from typing import BinaryIO

from seqentropy.complexity.filtered import FilterStats
from seqentropy.errors import InputError


def write_multiqc(samples: Iterable[FilterStats], stream: BinaryIO, threads: int | None) -> None:
    """Write a bar for each sample. MultiQC merges the section over all ``*_mqc.json`` files."""
    first, *others = samples
    counts = {stats.sample: stats.counts for stats in [first, *others]}
    if len(counts) <= len(others):
        raise InputError("Two samples have the same name. Set the `sample` of each to its own.")
    report = {
        "id": "seqentropy_filter",
        "section_name": "seqentropy filter",
        "description": f"Reads kept if their {first.method} score is at least {first.threshold:g}.",
        "plot_type": "bargraph",
        "pconfig": {
            "id": "seqentropy_filter_plot",
            "title": "seqentropy: low-complexity filter",
            "ylab": "Reads",
        },
        "data": counts,
    }
    stream.write(json.dumps(report, indent=2).encode() + b"\n")
