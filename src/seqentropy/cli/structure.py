from typing import Any

import click

from seqentropy.alignment.chains import structure_scores
from seqentropy.alignment.profile import SCORES
from seqentropy.alignment.profiler import column_entropy
from seqentropy.cli import options
from seqentropy.cli.run import InputFile, Run, Summary, subcommand
from seqentropy.cli.summaries import rows_read
from seqentropy.errors import blaming
from seqentropy.io.alignments import read_alignment
from seqentropy.io.models import MODEL_FORMATS, MODEL_SUFFIXES, read_model
from seqentropy.io.streams import suffix_of
from seqentropy.measures.units import unit_name


@subcommand("globins.sto 2hhb.pdb --weights henikoff -o conservation.pdb")
@click.argument("file", type=InputFile())
@click.argument("model_file", type=InputFile(), metavar="MODEL")
@options.choice("--score", of=SCORES, default="conservation", help="What to put on the model")
@options.numbering
@options.weights
@options.keep_end_gaps
@options.smooth
@options.base
@options.alignment_input
@options.output_as(*MODEL_FORMATS)
@options.threads
def command(
    run: Run,
    file: str,
    model_file: str,
    score: str,
    input_format: str,
    output: str,
    output_format: str | None,
    **settings: Any,
) -> Summary:
    """Put an alignment's scores on a PDB or mmCIF model, as B-factors or ChimeraX attributes.

    Each chain is matched by its sequence, never by its numbers, to the reference or else to the
    row most like it. Atoms with no score get the B-factor -1.
    """
    model = read_model(model_file)
    alignment = read_alignment(file, alphabet=settings["alphabet"], input_format=input_format)
    profile = column_entropy(alignment, jsd=score == "jsd", **settings)
    with blaming(model.source):
        scores = structure_scores(alignment, profile, model.structure, score=score)
    run.text(model.scored(scores, output_format or MODEL_SUFFIXES.get(suffix_of(output))), output)
    chains = ", ".join(
        f"{x.chain} to {x.row} ({x.identity:.0%} of {x.aligned:,})" for x in scores.matches
    )
    unit = f" in {unit_name(profile.base)}" if score in ("entropy", "information") else ""
    return rows_read(profile, profile.alphabet.molecule), score + unit, f"chains matched: {chains}"
