"""A filter's outcome as MultiQC custom content."""

import json

from seqentropy.complexity.outcome import Outcome


def multiqc_report(sample: str, outcome: Outcome) -> str:
    """Return one bar of a section that MultiQC merges over all samples' ``*_mqc.json`` files."""
    sieve = outcome.sieve
    report = {
        "id": "seqentropy_filter",
        "section_name": "seqentropy filter",
        "description": f"Reads kept if their {sieve.method} score is at least {sieve.threshold:g}.",
        "plot_type": "bargraph",
        "pconfig": {
            "id": "seqentropy_filter_plot",
            "title": "seqentropy: low-complexity filter",
            "ylab": "Reads",
        },
        "data": {sample: outcome.fates},
    }
    return json.dumps(report, indent=2) + "\n"
